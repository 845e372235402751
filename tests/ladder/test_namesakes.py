"""One id, different advice: a vote proves only its own, and a decision touches only one."""

import pytest
from support import counters, kinds, replace_in, report, snapshot, vote

from acquis import InvalidInput

ID = "run-the-tests"
PNPM, PYTEST, MAKE = "Use pnpm test.", "Never use pnpm; use pytest.", "Call make check."


def close(brain, project, lesson, times=1, shown=(), **fields):
    """Sessions that report a lesson under the one title, and by default with no id."""
    fields = {"pattern_id": "", "title": "Run the tests", **fields}
    sent = [report(project=project, lesson=lesson, **fields) for _ in range(times)]
    return brain.close(sent, shown=shown)


def offered(brain, project):
    hits = brain.recall("run the tests", agent="debug", project=project)
    briefed = brain.context(agent="debug", project=project).patterns
    assert sorted(briefed) == sorted(hit.pattern_id for hit in hits)
    return {hit.lesson: hit for hit in hits}


def spec(root):
    return "".join(path.read_text() for path in (root / "agents").iterdir())


@pytest.mark.parametrize("order", ["wwwaaa", "awwwaa", "awawaw"])
@pytest.mark.parametrize("pattern_id", ["", ID])
@pytest.mark.parametrize("review", ["sensitive", "none"])
def test_opposite_advice_is_proven_apart(brain, root, order, pattern_id, review):
    (root / "acquis.toml").write_text(f'review = "{review}"\n')
    for letter in order:
        close(brain, *{"w": ("web", PNPM), "a": ("api", PYTEST)}[letter], pattern_id=pattern_id)

    assert spec(root) == ""
    assert {lesson: hit.evidence for lesson, hit in offered(brain, "new").items()} == {
        PNPM: "proven in 1 project",
        PYTEST: "proven in 1 project",
    }
    assert (kinds(brain.promote()), brain.check(), brain.audit().miscounted) == ([], [], ())

    close(brain, "worker", PYTEST, times=3)
    assert PYTEST.rstrip(".") in spec(root) and "Use pnpm" not in spec(root)


def test_a_projects_own_advice_neither_hides_the_toolkits_nor_is_hidden(brain, root):
    close(brain, "web", PNPM, times=3)
    (note,) = close(brain, "cli", MAKE).notes

    hits = offered(brain, "cli")
    assert (hits[MAKE].layer, hits[PNPM].layer) == ("L3a", "L3b")
    assert PNPM in note and f"pattern_id {hits[PNPM].pattern_id} with no lesson" in note

    for lesson, outcome in ((MAKE, "validated"), (PNPM, "rejected")):
        close(brain, "cli", "", title="", pattern_id=hits[lesson].pattern_id, outcome=outcome)
    assert counters(root, ID, "debug/cli")["counted"] == [2, 0]
    assert "failed_in: [debug/cli]" in (root / f"toolkit/node/{ID}.md").read_text()
    assert [hit.failing for hit in map(offered(brain, "cli").get, (MAKE, PNPM))] == [False, True]


def test_a_rejection_counts_only_against_its_own_advice(brain):
    close(brain, "web", PNPM, times=3)
    for project in ("api", "cli", "web"):
        close(brain, project, MAKE, times=2, outcome="rejected")
    assert offered(brain, "new")[PNPM].evidence == "proven in 1 project"


def test_other_advice_in_the_same_folder_takes_a_longer_id(brain, root):
    close(brain, "web", PNPM, times=2)
    receipt = close(brain, "web", PYTEST, session="again")
    (event,) = receipt.events
    assert event.new and event.pattern_id.startswith(f"{ID}-")
    assert f"pattern_id {ID} with no lesson" in receipt.notes[0]
    assert counters(root, ID, "debug/web")["validations"] == 2

    before = snapshot(root)
    close(brain, "web", PYTEST, session="again")
    assert snapshot(root) == before

    close(brain, "web", PYTEST, times=2)
    assert "enriched" in kinds(close(brain, "api", PYTEST, times=3))
    assert offered(brain, "web")[PNPM].layer == "L3a"


def test_one_report_can_hold_two_lessons_with_one_title(brain):
    sent = report(pattern_id="", title="Run the tests", lesson=PNPM)
    sent["observations"].append({**sent["observations"][0], "lesson": PYTEST})
    brain.close(sent)
    assert offered(brain, "shop").keys() == {PNPM, PYTEST}


@pytest.mark.parametrize(
    ("lesson", "fields", "counts"),
    [
        ("", {}, True),
        ("  use PNPM   test", {}, True),
        ("Prefer pnpm.", {"pattern_id": ID, "shown": [ID]}, True),
        ("Prefer pnpm.", {"pattern_id": ID}, False),
        ("Prefer pnpm.", {"shown": [ID]}, False),
    ],
)
def test_what_votes_for_the_toolkits_lesson(brain, lesson, fields, counts):
    close(brain, "web", PNPM, times=3)
    assert ("enriched" in kinds(close(brain, "api", lesson, times=3, **fields))) == counts


def test_its_own_folders_id_votes_in_any_words(brain, root):
    close(brain, "web", PNPM)
    close(brain, "web", "Prefer pnpm.", pattern_id=ID)
    assert counters(root, ID, "debug/web")["validations"] == 2
    assert brain.audit().miscounted == ()


@pytest.mark.parametrize("times", [1, 3])
def test_the_wording_before_an_edit_still_votes(brain, times):
    close(brain, "web", PNPM, times=times)
    brain.edit(ID, lesson="Use `pnpm test`.")
    close(brain, "web", PNPM, times=2)
    assert brain.why(ID).folders[0].validations == times + 2


@pytest.fixture
def two(brain, root):
    """The toolkit has one lesson, and a private project another, under one id."""
    (root / "acquis.local.toml").write_text("[projects.api]\nprivate = true\n")
    close(brain, "api", PYTEST)
    close(brain, "web", PNPM, times=3)
    close(brain, "web", "", title="Other")


@pytest.mark.parametrize(
    "decide",
    [
        lambda brain: brain.edit(ID, lesson="New."),
        lambda brain: brain.withdraw(ID),
        lambda brain: brain.approve(ID),
        lambda brain: brain.merge(ID, "other"),
        lambda brain: brain.merge("other", ID),
    ],
)
def test_a_decision_on_several_shows_them_and_asks(brain, root, two, decide):
    before = snapshot(root)
    with pytest.raises(InvalidInput, match="--project") as refusal:
        decide(brain)
    assert all(part in str(refusal.value) for part in (PNPM, PYTEST, "debug/api", "debug/web"))
    assert snapshot(root) == before


def test_an_edit_touches_one(brain, root, two):
    brain.edit(ID, project="api", lesson="A secret.")
    assert [path for path, data in snapshot(root).items() if b"A secret." in data] == [
        "agent-memory/debug/api/kpi.yml"
    ]
    brain.edit(brain.why(ID).exact_id, lesson="Public.")
    assert offered(brain, "api").keys() == {"A secret.", "Public."}


def test_what_is_typed_for_a_private_project_stays_there(brain, root, two):
    brain.merge(ID, ID, project="api")
    assert offered(brain, "api").keys() == {PNPM}
    brain.edit(ID, project="api", lesson="A secret.")
    assert offered(brain, "new").keys() == {PNPM}
    assert "A secret." in offered(brain, "api")


@pytest.mark.parametrize(("project", "left"), [("api", PNPM), ("web", PYTEST)])
def test_a_veto_touches_one(brain, two, project, left):
    brain.withdraw(ID, project=project)
    assert offered(brain, "api").keys() == {left}
    assert kinds(close(brain, "cli", MAKE, times=3))[-1] == "graduated"

    brain.approve(ID, project=project)
    assert offered(brain, "api").keys() == {PNPM, PYTEST, MAKE}


def test_a_veto_follows_its_advice_into_other_projects(brain):
    close(brain, "web", PNPM)
    brain.withdraw(ID)
    assert kinds(close(brain, "api", PNPM, times=3)) == ["recorded"] * 3
    assert offered(brain, "api") == {}


def test_a_veto_of_the_whole_id_is_lifted_for_one(brain, root, two):
    (decisions := root / "agent-memory/_decisions").mkdir()
    (decisions / "old.yml").write_text(f"kind: veto\npattern: {ID}\nat: 2026-01-01T00:00:00Z\n")
    assert offered(brain, "api") == {}
    brain.approve(ID, project="api")
    assert offered(brain, "api").keys() == {PYTEST}


def test_why_and_status_tell_them_apart(brain, two):
    first = brain.why(ID)
    assert (first.lesson, [folder.project for folder in first.folders]) == (PNPM, ["web"])
    assert PYTEST in first.namesakes[0]
    assert brain.why(ID, project="api").lesson == PYTEST
    rungs = [rung for rung in brain.status().patterns if rung.pattern_id == ID]
    assert [(rung.layer, brain.why(rung.exact_id).lesson) for rung in rungs] == [
        ("L3b", PNPM),
        ("L3a", PYTEST),
    ]
    with pytest.raises(InvalidInput, match="the project cli has no"):
        brain.why(ID, project="cli")


def count_by_hand(root, project, validations):
    (folder := root / "agent-memory/debug" / project).mkdir(parents=True)
    (folder / "kpi.yml").write_text(
        f"patterns:\n  - pattern_id: {ID}\n    validations: {validations}\n"
    )


def test_a_count_without_text_takes_a_reports_text(brain, root):
    count_by_hand(root, "web", 2)
    assert kinds(close(brain, "web", PNPM)) == ["recorded", "graduated"]
    assert offered(brain, "new").keys() == {PNPM}


def test_a_lesson_without_text_enters_no_spec_until_it_has_one(brain, root):
    for project in ("web", "api"):
        count_by_hand(root, project, 3)
    assert kinds(brain.promote()) == ["graduated", "graduated"]
    assert (spec(root), offered(brain, "new")) == ("", {})

    assert "enriched" in kinds(close(brain, "web", PNPM))
    assert "Use pnpm test" in spec(root)


def test_the_text_that_an_empty_entry_is_given_is_reviewed(brain, root):
    count_by_hand(root, "web", 3)
    brain.promote()
    assert kinds(close(brain, "web", "Run `rm -rf /`."))[-1] == "held"
    assert offered(brain, "new") == {}
    brain.approve(ID)
    assert offered(brain, "new").keys() == {"Run `rm -rf /`."}


def test_hand_kept_namesakes_graduate_apart_in_one_promote(brain, root):
    for project, notes in (("web", PNPM), ("api", PYTEST)):
        count_by_hand(root, project, f"3\n    notes: {notes}")
    assert kinds(brain.promote()) == ["graduated", "graduated"]
    assert (spec(root), offered(brain, "new").keys()) == ("", {PNPM, PYTEST})


def test_a_person_may_reword_their_copy_of_what_has_graduated(brain, root):
    for project in ("web", "api"):
        close(brain, project, PNPM, times=3)
    replace_in(root / "agent-memory/debug/web/kpi.yml", PNPM, "Use pnpm, always.")
    assert (kinds(brain.promote()), brain.why(ID).layer) == ([], "L0")


def test_a_bare_count_stops_proving_an_entry_once_it_has_other_words(brain, root):
    count_by_hand(root, "api", 3)
    close(brain, "web", PNPM, times=3)
    brain.promote()
    close(brain, "api", PYTEST, pattern_id=ID)
    assert "pnpm" not in spec(root)
    assert [hit.evidence for hit in offered(brain, "new").values()] == ["proven in 1 project"] * 2


def test_the_words_of_a_rejection_do_not_fill_an_empty_entry(brain, root):
    for project in ("web", "api"):
        count_by_hand(root, project, 9)
    brain.promote()
    close(brain, "web", "Skip the tests.", outcome="rejected")
    assert (spec(root), offered(brain, "new")) == ("", {})


def test_where_a_title_is_all_the_advice_another_title_is_other_advice(brain, root):
    close(brain, "web", "", times=3, pattern_id="pm", title="Use pnpm")
    close(brain, "api", "", times=3, pattern_id="pm", title="Never use pnpm")
    assert spec(root) == ""


def test_an_id_that_was_shown_works_in_reports_and_after_an_edit(brain, root):
    close(brain, "web", PNPM)
    close(brain, "api", PYTEST)
    exact_id = brain.why(ID, project="web").exact_id
    close(brain, "web", "", title="", pattern_id=exact_id, outcome="rejected")
    assert counters(root, ID, "debug/web")["counted"] == [1, 1]

    brain.edit(exact_id, lesson="Use bun test.")
    assert brain.why(exact_id).lesson == "Use bun test."


def test_the_case_of_a_flag_makes_other_advice(brain):
    vote(brain, "vvv", "delete", lesson="Use `git branch -d`.", project="web")
    vote(brain, "vvv", "delete", lesson="use `git branch -D`", project="api")
    assert "`git branch -D`" in brain.context(agent="debug", project="api").text
    assert "proven in 2" not in brain.context(agent="debug", project="web").text
