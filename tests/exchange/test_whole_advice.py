"""A piece holds all that its advice needs, and what is not advice makes no piece."""

from textwrap import dedent

import pytest

from acquis.exchange.readers import Advice, read_advice


def read(text):
    found = read_advice(dedent(text).removeprefix("\n"), "CLAUDE.md")
    advice = [item for item in found if isinstance(item, Advice)]
    return advice, [item.reason for item in found if item not in advice]


def lessons(text):
    return [advice.lesson for advice in read(text)[0]]


TOUR = "".join(f"## Service {n}\nService {n} is written in Go.\n" for n in range(6))
WARNING = (
    "**Never start the worker by hand.**\n\nIt fails with:\n\n```\nError: queue is locked\n```"
)


@pytest.mark.parametrize("heading", ["", "## Gotchas\n", "## Background worker\n"])
@pytest.mark.parametrize(
    "remedy",
    [
        "Run `make worker` instead.",
        "Stop the scheduler first:\n\n```sh\nmake stop\n```",
        "Fix: wait.",
    ],
)
def test_a_warning_its_error_and_its_remedy_are_one_lesson(heading, remedy):
    (lesson,) = lessons(f"{heading}{WARNING}\n\n{remedy}")
    assert WARNING in lesson and remedy in lesson


def test_so_are_bullets_that_refer_back():
    items = ["Never start the worker by hand.", "It locks the queue.", "Run `make worker` instead."]
    other = "Don't poll the queue; subscribe instead."
    assert lessons("\n".join(f"- {it}" for it in [*items, other])) == ["\n\n".join(items), other]


def test_a_reason_joins_its_rule_and_the_next_rule_does_not():
    first = "Round prices once, at the end.\n\nEarlier rounding cost us a cent on each line."
    assert lessons(f"## Money\n{first}\n\nNever store a price as a float.") == [
        first,
        "Never store a price as a float.",
    ]


@pytest.mark.parametrize("heading", ["## Gotchas\n", ""])
def test_traps_that_follow_one_another_stay_apart(heading):
    traps = ["The staging clock runs in UTC.", "Thumbnails lag behind uploads."]
    assert lessons(heading + "\n\n".join(traps)) == traps


def test_rules_written_one_a_line_stay_apart_in_any_language():
    rules = ["Hinnat tallennetaan sentteinä.", "Päivämäärät kirjoitetaan ISO-muodossa."]
    assert lessons("## Raha ja aika\n" + "\n".join(rules)) == rules


NOTE = """\
## Context
Two deploys ran the same migration.
## Guidance
Take the advisory lock before migrating.

- Release it in a `finally` block.
- Wait a minute at most.

```sh
# one holder at a time
bin/migrate --lock
```
## Why This Matters
A half-applied migration needs a restore.
## Rollout
The flag is on everywhere.
## When to Apply
Any deploy with several replicas
## Related
- docs/locks.md
"""


@pytest.mark.parametrize(
    "head", ["# Migrations race\n", "---\ntitle: Migrations race\ntags: [db]\n---\n"]
)
def test_a_solution_note_is_one_lesson_that_opens_with_its_guidance(head):
    (advice,), left_out = read(head + NOTE)
    assert (advice.title, left_out) == ("Migrations race", [])
    assert advice.lesson.startswith("Take the advisory lock before migrating.\n\n- Release it")
    assert "```sh\n# one holder at a time\nbin/migrate --lock\n```" in advice.lesson
    assert "Context: Two deploys" in advice.lesson and "Rollout: The flag" in advice.lesson
    assert advice.context.endswith("Any deploy with several replicas")
    assert advice.note == "Related:\n- docs/locks.md"


def test_a_note_too_long_for_one_lesson_is_read_by_its_sections():
    examples = "## Examples\n" + "```\n" + "x = 1\n" * 4000 + "```\n"
    assert "Release it in a `finally` block." in lessons(f"# Migrations race\n{NOTE}{examples}")


@pytest.mark.parametrize(
    "heading",
    [
        "Never deploy on a Friday",
        "Important: do not cache prices",
        "Regenerate the client after a schema change",
        "The registry needs lowercase names",
        "Ne jamais modifier une migration",
    ],
)
def test_a_heading_that_is_the_rule_is_kept_with_its_bullets(heading):
    bullets = "- It cost us a whole weekend in March\n- Nobody noticed until the invoices went out"
    (advice,), _ = read(f"## {heading}\n{bullets}")
    assert (advice.title, advice.lesson) == (heading, f"{heading}\n\n{bullets}")


@pytest.mark.parametrize("heading", ["Build and test", "Test data setup", "Follow these rules"])
def test_a_heading_that_names_a_subject_leaves_its_bullets_apart(heading):
    rules = ["Seed the database with the factories", "Keep each test under a second"]
    assert lessons(f"## {heading}\n- {rules[0]}\n- {rules[1]}") == rules


@pytest.mark.parametrize(
    "entry",
    [
        "## Common mistakes\n### Editing generated files\nChange the schema and regenerate.",
        "## Anti-patterns\n### Editing generated files\n- Change the schema and regenerate.",
        "## ❌ Editing generated files\nChange the schema and regenerate.",
        "## Editing generated files\n**Problem:** Lost.\n**Fix:** Change the schema and regenerate.",
    ],
)
def test_an_entry_headed_by_the_mistake_says_so_and_its_remedy_is_not_negated(entry):
    (advice,), _ = read(entry)
    assert advice.title == "Pitfall: Editing generated files"
    assert any(line.lstrip("- ").startswith("Change the") for line in advice.lesson.split("\n"))


def test_an_order_that_may_be_the_mistake_gives_way_to_the_remedy():
    (advice,), _ = read(
        "## Commit the lock file\n**Mistake:** I did.\n**Rule:** Leave it untracked."
    )
    assert advice.title == "Leave it untracked"


@pytest.mark.parametrize("heading", ["", "## Git\n"])
def test_paragraphs_under_a_prohibition_are_never_read_without_it(heading):
    forbidden = "Never:\n\nCommit to the trunk.\n\nSkip the hooks."
    first, second = lessons(f"{heading}{forbidden}\n\nAlways:\n\nSign each tag.")
    assert first == forbidden and second.endswith("Sign each tag.")


@pytest.mark.parametrize("above", ["Do's and don'ts", "Never release without a review"])
def test_not_every_heading_under_a_negation_is_a_mistake(above):
    advice, _ = read(f"## {above}\n### Ask the owner first\nThey know what depends on it.")
    assert advice[-1].title == "Ask the owner first"


@pytest.mark.parametrize("heading", ["## Never do this", "## Never\n### Git and its hooks"])
def test_a_list_of_things_not_to_do_is_not_one_entry(heading):
    first, second = lessons(
        f"{heading}\n- Commit straight to the trunk\n- Skip the hooks to save time"
    )
    assert first.startswith("Never") and second.startswith("Never")


def test_an_item_with_its_fix_below_it_is_one_lesson():
    item = "**Uploads time out on staging**\n- The proxy waits ten seconds.\n- Fix: send in chunks."
    assert lessons("- " + item.replace("\n", "\n  ")) == [item]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "## Implementation plan\n### Phase 1\n- Add a cache to the search page",
            "status or history",
        ),
        ("## Current focus\n- Move the checkout to the new API", "status or history"),
        ("# 進捗\n## 第一段階\n- 検索画面を作成した", "status or history"),
        (
            "## Architecture\n### Queue\nThe worker never blocks the API.",
            "description of the project",
        ),
        ("## Arquitectura\nLa tienda tiene tres servicios.", "description of the project"),
        ("## Orders\n```mermaid\ngraph TD\n  cart --> paid\n```", "diagram"),
        ("## Orders\n```\n┌──────┐\n│ cart │\n└──────┘\n```", "diagram"),
    ],
)
def test_plans_progress_description_and_diagrams_are_left_out(text, reason):
    assert read(text) == ([], [reason])


@pytest.mark.parametrize(
    "text",
    [
        "## Roadmap\n- Never promise a date to a customer",
        "## Architecture\n- Keep the worker free of HTTP calls",
        "# Active context\n## Learnings\n- The sandbox rounds prices down",
        "## Changelog\n- Add an entry for each visible change",
    ],
)
def test_advice_among_them_is_kept(text):
    assert lessons(text) == [text.rpartition("- ")[2]]


def test_facts_are_advice_in_a_file_of_rules_and_not_in_a_description():
    fact, trap = "The staging database is reset each night.", "The venv has no pip."
    assert lessons(f"## Staging\n{fact}") == [fact]
    assert lessons(f"{TOUR}## Staging\n{fact}\n## Python\n{trap}") == [trap]


def test_a_title_that_is_cut_inside_code_closes_it():
    (advice,), _ = read(f"- Run `make {'check ' * 30}`")
    assert advice.title.endswith("check`…")


@pytest.mark.parametrize(
    "rule", ["Never push", "Never embed keys", "Don't push", "Do not push", "No force pushes"]
)
@pytest.mark.parametrize(
    "shape",
    [
        "{}",
        "## {}",
        "## Git\n**{}**",
        "## Git\n**{}**\n## Next",
        "## Git\n**{}**\n\nThe trunk is shared.",
        "## Architecture\n{}.",
        "## Roadmap\n- Sell hats in the spring\n- {}",
        "## Overview\n- React\n- Vite\n- {}",
        "## Overview\n1. The cart is filled\n2. {}",
        "## Files\n- `a/b.py`: the cart\n- `a/c.py`: the till\n- {}",
    ],
)
def test_a_short_prohibition_is_never_lost(rule, shape):
    assert rule in "\n".join(lessons(TOUR + shape.format(rule)))


def test_a_numbered_list_is_a_procedure_unless_it_is_of_rules():
    steps = "1. Write the plan down before any code\n2. Tick each item off as it is finished"
    assert lessons(f"## Tasks\n{steps}") == [steps]
    assert len(lessons(steps)) == 2
    assert len(lessons("## Git\n1. Never push to the trunk\n2. Always sign your tags")) == 2


def test_a_few_items_stay_with_their_condition_and_orders_under_a_label_do_not():
    items = "- Run the binary on a clean machine\n- Check that the styles are loaded"
    assert lessons(f"After the build:\n{items}") == [f"After the build:\n\n{items}"]
    assert len(lessons(f"Testing:\n{items}")) == 2


def test_a_glossary_is_one_piece():
    terms = "- **Database:** Postgres 16 on a managed host\n- **Queue:** Redis with one worker"
    assert lessons(f"## Hosting\n{terms}") == [terms]


def test_a_file_of_terse_rules_is_no_description():
    rules = [f"Small functions with one job in layer {n}" for n in range(8)]
    assert lessons("## Code\n" + "\n".join(f"- {rule}" for rule in rules)) == rules


def test_a_language_without_cues_loses_nothing():
    rules = [f"Palvelu {n}: tallenna hinnat aina sentteinä." for n in range(8)]
    assert lessons("".join(f"## Osa {n}\n{rule}\n" for n, rule in enumerate(rules))) == rules


def test_the_title_of_a_file_does_not_make_all_of_it_description():
    rule = "Rajapinta ei tuo mitään tietokantakerroksesta"
    assert lessons(f"# Architecture reviewer\n## Kerrokset\n- {rule}") == [rule]


def test_listed_commands_are_no_glossary():
    commands = ["`tool lint` - the linter and the types", "`tool pack` - an archive for release"]
    assert lessons("## Commands\n" + "\n".join(f"- {it}" for it in commands)) == commands


PORT = "The preview hangs if its port is taken.\n\n```\nlisten EADDRINUSE :::4000\n```"
TOKEN = "Tokens expire at night. You get:\n\n```\n401 token revoked\n```\n\nRun `make login`."


@pytest.mark.parametrize("heading", ["## Troubleshooting\n", "## Preview\n", TOUR + "## Preview\n"])
@pytest.mark.parametrize(
    "remedy", ["Kill it with `bin/halt`.", "`bin/halt` frees the port.", "The cure is a reboot."]
)
def test_what_follows_an_error_is_its_remedy_and_the_next_error_is_another_lesson(heading, remedy):
    assert lessons(f"{heading}{PORT}\n\n{remedy}\n\n{TOKEN}") == [f"{PORT}\n\n{remedy}", TOKEN]


def test_an_error_without_a_remedy_does_not_take_the_next_warning_for_one():
    assert lessons(f"## Troubleshooting\n{PORT}\n\n{WARNING}") == [PORT, WARNING]


def test_two_faces_of_one_error_share_their_remedy():
    text = f"{PORT}\n\nYou may also see:\n\n```\nError: bind failed\n```\n\nKill the old one."
    assert lessons(f"## Troubleshooting\n{text}") == [text]


@pytest.mark.parametrize(
    "advice",
    [
        "Key lessons: the till expects cents",
        "Install packages: `CC=clang pip install -e .`",
        "The till is on Ruby 3.3, NOT the system's",
        "Jobs have separate scopes — can't share variables",
    ],
)
def test_advice_in_a_list_of_facts_is_kept(advice):
    facts = "- The till is a Rails app\n- **Boot verified**: 3-stage test in CI\n- Jobs are queued"
    assert lessons(f"{TOUR}## Till\n{facts}\n- {advice}") == [advice]


def test_an_item_without_a_subject_stays_with_the_one_before():
    items = ["A literal in a signature narrows it", "Works in nested clauses too"]
    assert lessons(f"## Constraints\n- {items[0]}\n- {items[1]}") == ["\n\n".join(items)]
