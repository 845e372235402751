"""What names a mistake, or was to be done once, is never imported as an order."""

import pytest

from acquis.exchange.readers import Advice, read_advice

DEED = "Store uploads on the web server"


def read(text):
    return [item for item in read_advice(text, "CLAUDE.md") if isinstance(item, Advice)]


def lessons(text):
    return [advice.lesson for advice in read(text)]


REGRETS = [
    "Bad habits",
    "Worst practices",
    "Tried and dropped",
    "Failed approaches",
    "Failed strategies",
    "Rejected alternatives",
    "Abandoned ideas",
    "Things we tried that didn't work",
    "What doesn’t work",
    "What we got wrong",
    "What went wrong",
    "Things that broke production",
    "Past incidents",
    "Post-mortems",
    "Dead ends",
    "Deprecated",
    "The old way (obsolete)",
    "Mauvaises pratiques",
]


@pytest.mark.parametrize("heading", REGRETS)
@pytest.mark.parametrize(
    "shape",
    [
        "## {}\n- {}",
        "## {}\n1. **{}** - the disk filled up.\n2. Skip the backups",
        "## {}\n{}.",
        "## {}\n### {}\nHalf of them vanished.",
        "## {}\n### {}",
        "## {}\n### Always do it: {}",
        "## {}\n- No backups. {}",
        "## {}\n### Storage\n#### Files\n##### Large\n- {}",
        "## {}\n### When the bucket is slow\n- {}",
        "## {}\n| Approach | Result |\n|---|---|\n| {} | gone |",
        "## Storage\n**{}:**\n- {}",
        "---\nname: {}\ntype: project\n---\n{}.",
    ],
)
def test_a_mistake_says_that_it_is_one_before_it_is_named(heading, shape):
    (advice,) = [it for it in read(shape.format(heading, DEED)) if DEED in it.lesson]
    for text in (advice.lesson, advice.title):
        before, named, _ = text.partition(DEED)
        assert not named or heading in before or before == "Pitfall: "


def test_so_does_an_instruction(brain, tmp_path):
    (tmp_path / "notes.md").write_text(f"# Shop\n## Bad habits\n- {DEED}\n")
    brain.import_files(tmp_path / "notes.md", project="shop", instructions=True)
    assert f"- [Shop] Bad habits: {DEED}\n" in brain.context(project="shop").text


def test_so_does_one_in_a_file_of_records():
    (advice,) = read_advice(f'{{"failed_approaches": [{{"rule": "{DEED}"}}]}}', "rules.json")
    assert advice.lesson == f"failed approaches: {DEED}"


@pytest.mark.parametrize("heading", ["Hall of shame", "War stories", "Pitfalls"])
@pytest.mark.parametrize("shape", ["- **{}** - we lost them all.", "### {}\nWe lost them all."])
def test_an_order_that_ended_badly_keeps_a_heading_of_any_words(heading, shape):
    (advice,) = read(f"## {heading}\n{shape.format(DEED)}")
    assert advice.lesson.startswith(f"{heading}: ") and advice.title.startswith(heading)


@pytest.mark.parametrize(
    "above",
    [
        "## Past incidents\n### Lessons learned",
        "## Error handling",
        "## Past incidents\n### What worked",
        "## Bad habits\n### Good habits\n#### Builds",
    ],
)
def test_advice_on_trouble_is_no_mistake(above):
    assert lessons(f"{above}\n- Clear the cache of the runner") == ["Clear the cache of the runner"]


@pytest.mark.parametrize(
    "heading",
    ["Failed builds", "Incident response", "Deprecated APIs", "Known bad", "Does not work"],
)
@pytest.mark.parametrize("shape", ["- {}", "### Runners\n- {}", "### {}"])
def test_a_heading_that_may_be_over_mistakes_or_cures_is_quoted_and_not_judged(heading, shape):
    order = "Clear the cache of the runner"
    assert lessons(f"## {heading}\n{shape.format(order)}") == [f"{heading}: {order}"]


def test_a_rule_that_was_drawn_from_a_mistake_stays_a_rule():
    assert lessons("## Past incidents\n- Never prune the volumes") == ["Never prune the volumes"]
    rule = "Take a snapshot first. We lost a day without one."
    assert lessons(f"## Database\n- {rule}") == [rule]


@pytest.mark.parametrize(
    "text",
    [
        "## Phase 2\n- [ ] Drop the `carts_old` table",
        "## Phase 3\n- Drop the `carts_old` table",
        "## Release 4.1\n- [ ] Old endpoints gone from the docs",
        "## Release 4.1 checklist\n- [ ] Remove the old endpoints",
        "## Sprint 14\n- Remove the old endpoints",
        "# Shop rules\n## Billing rewrite\n- [ ] Remove the old endpoints\n- [ ] Add a queue",
        "## Billing\n- [X] New tables in place\n- [ ] Old tables out of the schema",
        "## Billing\n1. [ ] Remove the old endpoints\n2. [ ] Add a queue",
        "## Billing\nStill open:\n- [ ] Remove the old endpoints\n- [ ] Add a queue",
        "## Session 2031-05-06\n12 of 15 tests pass. Delete the old parser.",
        "## 2031-05-06\n- Finished the parser\n- Delete the old one",
        "## Parser\nFinished the lexer. Next, delete the old parser.",
    ],
)
def test_tasks_and_progress_are_left_out(text):
    assert {item.reason for item in read_advice(text, "CLAUDE.md")} == {"status or history"}


@pytest.mark.parametrize(
    "text",
    [
        "## Before you commit\n- [ ] Run the linter",
        "## Git\nBefore each push:\n- [ ] Run the linter",
        "## Release checklist\n### Phase 2\n- [ ] Run the linter",
        "## Definition of done\n- [ ] Run the linter",
        "## Our workflow\n### Phase 2\n- Run the linter",
        "## Session 2031-05-06\n- Run the linter",
        "## Session 2031-05-06\n- Finished the parser\n- Run the linter twice, or it fails",
        "## Phase 2\n- [ ] Never push. Run the linter",
    ],
)
def test_a_standing_checklist_and_a_dated_lesson_are_advice(text):
    assert "Run the linter" in lessons(text)[-1]


FORBIDDEN, WANTED = ("Push to main", "Delete migrations"), ("Run the tests", "Write docs")


@pytest.mark.parametrize("is_never_first", [True, False])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("never", "always", "marker"),
    [
        ("**Never:**\n{}", "**Always:**\n{}", "- "),
        ("**Don't**\n\n{}", "**Do**\n\n{}", "* "),
        ("Do not:\n{}", "Do:\n{}", "1. "),
        ("never:\n{}", "always:\n{}", "  - "),
        ("NEVER\n{}", "ALWAYS\n{}", "- "),
        ("❌ DON’T\n{}", "✅ DO\n{}", "- "),
        ("<never>\n{}\n</never>", "{}", "- "),
        ("<do_not>\n{}\n</do_not>", "<always>\n{}\n</always>", "- "),
        ("<details>\n<summary>Never do these</summary>\n\n{}\n</details>", "Do:\n{}", "- "),
    ],
)
def test_each_of_two_lists_keeps_its_own_label(never, always, marker, between, is_never_first):
    lists = [
        shape.format("\n".join(marker + item for item in items))
        for shape, items in ((never, FORBIDDEN), (always, WANTED))
    ]
    found = lessons(between.join(lists if is_never_first else reversed(lists)))
    assert sorted(lesson.rpartition(": ")[2] for lesson in found) == sorted(FORBIDDEN + WANTED)
    assert {lesson for lesson in found if ": " not in lesson} == set(WANTED)


@pytest.mark.parametrize(
    "lead",
    [
        "Do not do any of the following.",
        "These are forbidden.",
        "Never do these things",
        "We were burned. Under no circumstances should you do any of the following in this repository:",
        "## Off limits",
        "## Requires approval",
        "## Was man vermeiden sollte",
        "## Qué no hacer",
        "## O que não fazer",
        "## Чего не делать",
        "## 하지 말 것",
    ],
)
@pytest.mark.parametrize("count", [2, 6])
def test_a_prohibition_stays_before_each_item(lead, count):
    item = f"{DEED} of the shop in the folder that the last release happened to leave there"
    found = lessons(f"{lead}\n\n" + "".join(f"- {item}, {n}\n" for n in range(count)))
    assert "".join(found).count(DEED) == count
    words = lead.rpartition(". ")[2].strip("# .:")
    assert all(words in lesson.partition(DEED)[0] for lesson in found if DEED in lesson)


def test_a_bare_never_holds_for_the_lines_under_it():
    never, *rest = lessons(
        "NEVER\nPush to main\nDelete migrations\n\nALWAYS\nRun the tests\nWrite docs"
    )
    assert never == "NEVER:\n\nPush to main\n\nDelete migrations" and "NEVER" not in str(rest)


def test_a_bad_example_says_that_it_is_one():
    assert lessons(f"<bad-example>\n{DEED}.\n</bad-example>") == [f"bad example: {DEED}."]


def test_a_short_rule_in_a_list_of_records_is_no_metadata():
    found = read_advice('{"never": ["Edit vendor"], "stack": ["Node 22"]}', "rules.json")
    assert [it.lesson for it in found if isinstance(it, Advice)] == ["never: Edit vendor"]


def test_an_incident_whose_heading_reads_as_an_order_is_titled_by_its_remedy():
    story = "**What happened:** it wiped a table.\n**Fix:** Point it at the test instance."
    (advice,) = read(f"# Lessons\n## Run tests against production\n{story}")
    assert advice.title == "Point it at the test instance"
