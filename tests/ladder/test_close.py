"""What a report does to its own folder."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from support import counters, kinds, replace_in, report, snapshot, vote

from acquis import AcquisError, Brain, InvalidInput, Observation, Report
from acquis.formats.report_file import read_reports

SHOP = "agent-memory/debug/shop"


def test_a_first_report_makes_a_private_pattern(brain, root):
    receipt = brain.close(report(context="429s", note="It held.", domain="HTTP"))

    assert [(e.kind, e.agent, e.project, e.pattern_id, e.new) for e in receipt.events] == [
        ("recorded", "debug", "shop", "jitter", True)
    ]
    item = counters(root)
    assert str(item.pop("last_validated")) == "2026-03-02"
    assert item == {
        "pattern_id": "jitter",
        "title": "About jitter",
        "lesson": "The lesson of jitter.",
        "context": "429s",
        "domain": "http",
        "validations": 1,
        "counted": [1, 0],
        "rejections": 0,
        "recent": ["validated"],
        "kpi_score": 0.33,
        "graduated": False,
        "seuil_graduation": 3,
        "notes": "",
    }
    assert "It held." in (root / SHOP / "observations.md").read_text()
    assert not list((root / "toolkit").iterdir())
    assert not list((root / "agent-memory/_inbox").glob("*.json"))


def test_a_typed_report_with_every_default(brain, root, scratch_home):
    (scratch_home / "work/package.json").write_text("{}")
    seen = Observation(outcome="noted", title="Use `pnpm`, not npm/yarn")
    (event,) = brain.close(Report(observations=[seen])).events

    assert (event.agent, event.project, event.pattern_id) == (
        "default",
        "work",
        "use-pnpm-not-npm-yarn",
    )
    assert counters(root, event.pattern_id, "default/work")["domain"] == "node"


@pytest.mark.parametrize("outcome", ["partial", "noted"])
def test_only_validated_and_rejected_are_counted(brain, root, outcome):
    brain.close(report(outcome))
    assert counters(root)["counted"] == [0, 0]


def test_closing_a_session_again_changes_no_byte(brain, root):
    first = report(session="once", at="")
    brain.close(first)
    vote(brain, "vv")
    before = snapshot(root)

    assert brain.close(first).events == ()
    assert snapshot(root) == before


def test_another_outcome_replaces_the_sessions_vote(brain, root):
    brain.close(report("validated", session="s"))
    brain.close(report("rejected", session="s"))

    item, trail = counters(root), (root / SHOP / "observations.md").read_text()
    assert (item["validations"], item["rejections"], item["last_validated"]) == (0, 1, None)
    assert "Validated" in trail and "Rejected (replaces: validated)" in trail


def test_within_one_input_only_the_last_outcome_applies(brain, root):
    reports = [
        report("validated", session="s"),
        report("rejected", session="s", title="", lesson=""),
    ]
    brain.close(reports)
    before = snapshot(root)
    brain.close(reports)

    assert (root / SHOP / "observations.md").read_text().count("acquis:vote") == 1
    assert (counters(root)["rejections"], counters(root)["title"]) == (1, "About jitter")
    assert snapshot(root) == before


def test_a_session_with_nothing_to_say_makes_no_folder(brain, root):
    brain.close({"session": "quiet", "agent": "debug", "project": "shop"})

    assert not (root / "agent-memory/debug").exists()
    assert (
        json.loads((root / "agent-memory/_sessions/shop.jsonl").read_text())["session"] == "quiet"
    )


def test_a_session_with_nothing_to_say_updates_a_folder(brain, root):
    vote(brain, "v")
    brain.close({"agent": "debug", "project": "shop", "at": "2026-04-01"})

    text = (root / SHOP / "kpi.yml").read_text()
    assert "updated_at: 2026-04-01\n" in text and "sessions_count: 2\n" in text


def test_a_report_cannot_reword_a_pattern_that_has_evidence(brain, root):
    vote(brain, "v")
    receipt = brain.close(report(lesson="Do the opposite."))

    assert counters(root)["lesson"] == "The lesson of jitter."
    assert "cannot reword" in receipt.notes[0]
    assert "Do the opposite." in (root / SHOP / "observations.md").read_text()


def test_a_report_gives_an_untried_pattern_only_the_text_that_it_lacks(brain, root):
    vote(brain, "n", lesson="")
    vote(brain, "v", title="Another title")
    vote(brain, "v", context="Too late.")
    item = counters(root)
    assert (item["title"], item["lesson"]) == ("About jitter", "The lesson of jitter.")
    assert "context" not in item


def test_retyping_an_id_keeps_its_counters(brain, root):
    vote(brain, "vv")
    replace_in(root / SHOP / "kpi.yml", "pattern_id: jitter", "pattern_id: backoff")
    brain.promote()
    assert counters(root, "backoff")["validations"] == 2
    assert "graduated" in vote(brain, "v", "backoff")


def test_a_report_does_not_undo_a_persons_wording(brain, root):
    vote(brain, "n")
    brain.edit("jitter", lesson="A person's words.")
    vote(brain, "v")
    assert counters(root)["lesson"] == "A person's words."


def test_hand_edits_and_votes_add_up(brain, root):
    vote(brain, "v")
    replace_in(root / SHOP / "kpi.yml", "validations: 1", "validations: 10")
    vote(brain, "v")
    assert (counters(root)["validations"], counters(root)["counted"]) == (11, [2, 0])


def test_a_deleted_vote_line_is_reported_then_uncounted(brain, root):
    vote(brain, "vv")
    trail = root / SHOP / "observations.md"
    trail.write_text(trail.read_text().rpartition("<!-- acquis:vote")[0])

    assert "lags" in brain.check()[0].message
    brain.promote()
    assert (counters(root)["validations"], brain.check()) == (1, [])


def test_a_missing_trail_changes_no_counter(brain, root):
    vote(brain, "vv")
    (root / SHOP / "observations.md").unlink()
    brain.promote()
    assert counters(root)["validations"] == 2
    assert "graduated" in vote(brain, "v")


def test_a_threshold_is_set_at_creation_from_the_stack(brain, root):
    (root / "acquis.toml").write_text("[stacks.terraform]\nthreshold = 1\n")
    assert "graduated" in vote(brain, "v", stack="Terraform", project="infra")
    (root / "acquis.toml").write_text("threshold = 9\n")
    assert kinds(brain.promote()) == []


def test_a_folder_keeps_its_stack_and_a_pattern_its_domain(brain, root):
    vote(brain, "v", domain="http")
    vote(brain, "v", domain="other", stack="rust")
    assert counters(root)["domain"] == "http"
    assert "stack: node\n" in (root / SHOP / "kpi.yml").read_text()


def test_checks_decide_what_a_validation_is_worth(brain, root):
    seen = {"make test": True, "make lint": False}
    brain.close(report(check="make test"), checks=seen)
    receipt = brain.close(report(check="make lint"), checks=seen)
    brain.close(report(check="make other"), checks=seen)

    assert "last seen failing" in receipt.notes[0]
    assert [(v.outcome, v.checked) for v in brain.why("jitter").votes] == [
        ("validated", True),
        ("partial", False),
        ("validated", False),
    ]
    (root / "acquis.toml").write_text("checked_only = true\n")
    brain.promote()
    assert counters(root)["validations"] == 1


@pytest.mark.parametrize("typed", ["make test ", "make test\n", "`make test`", "make  test"])
@pytest.mark.parametrize("failed", [False, 0])
def test_a_failed_check_is_seen_however_it_is_spaced(brain, typed, failed):
    receipt = brain.close(report(check=typed), checks={"make test": failed})
    assert "partial" in receipt.events[0].detail


def test_a_word_is_not_taken_for_a_check_that_passed(brain):
    with pytest.raises(InvalidInput, match="checks: give True"):
        brain.close(report(check="make"), checks={"make": "failed"})


def test_a_refuted_claim_cannot_be_sent_again_without_its_check(brain, root):
    brain.close(report(session="s", check="make test"), checks={"make test": False})
    assert "stays partial" in brain.close(report(session="s")).notes[0]
    assert counters(root)["validations"] == 0
    brain.close(report(session="s", check="make test"), checks={"make test": True})
    assert counters(root)["validations"] == 1


def test_only_listed_projects_are_recorded(brain, root):
    (root / "acquis.toml").write_text('only_projects = ["billing"]\n')
    before = snapshot(root)
    assert "only_projects" in brain.close(report()).notes[0]
    assert snapshot(root) == before
    assert brain.status().inbox == 0


def test_new_files_follow_the_language_setting(brain, root):
    (root / "acquis.toml").write_text('language = "fr"\n')
    vote(brain, "vvv")
    assert "**Résultat :** ✅ Validé" in (root / SHOP / "observations.md").read_text()
    assert "## Contexte d'usage" in (root / "toolkit/node/jitter.md").read_text()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (report("validate"), "Did you mean 'validated'"),
        (report(pattern_id="", title=""), "pattern_id or a title"),
        (report(project="../up"), "path separator"),
        (report(at=datetime.now(UTC) + timedelta(days=2)), "future"),
        (report(lesson=["a"]), r"observations\[0\].lesson must be text"),
        (report(lessons="a"), "Did you mean 'lesson'"),
        ({"observations": "none"}, "must be a list"),
    ],
)
def test_one_bad_report_stops_the_whole_input(brain, root, bad, cause):
    before = snapshot(root)
    with pytest.raises(InvalidInput, match=f"report 2: .*{cause}"):
        brain.close([report(), bad])
    brain.promote()
    assert snapshot(root) == before


def test_a_report_waits_for_its_broken_folder_and_holds_up_no_other(brain, root):
    vote(brain, "v")
    kpi = root / SHOP / "kpi.yml"
    sound = kpi.read_text()
    kpi.write_text(sound + "oops: [\n")

    with pytest.raises(AcquisError, match=r"kpi.yml:\d+: not valid YAML.*Nothing is lost"):
        brain.close(report())
    assert vote(brain, "v", project="billing") == ["recorded"]
    assert kpi.read_text() == sound + "oops: [\n"

    kpi.write_text(sound)
    brain.promote()
    assert counters(root)["validations"] == 2


def test_deleting_the_cache_loses_nothing(brain, root):
    vote(brain, "vv")
    shutil.rmtree(root / ".acquis")
    assert "graduated" in vote(brain, "v")


def test_a_mistyped_path_is_not_made_a_brain(tmp_path):
    with pytest.raises(InvalidInput, match="acquis init"):
        Brain(tmp_path / "brian").close(report())
    assert not (tmp_path / "brian").exists()


@pytest.mark.parametrize("spelling", ["check", "Check", "CHECK", " check "])
def test_a_failed_check_is_seen_however_its_field_is_spelled(brain, spelling):
    sent = {"Observations": [{"Title": "Jitter", "Outcome": "Validated", spelling: "make test"}]}
    assert "partial" in brain.close(sent, checks={"make test": False}).events[0].detail


@pytest.mark.parametrize(
    ("typed", "cut"),
    [
        ("See issue #42 first", True),
        ("#42 explains it", True),
        ('"See issue #42 first"', False),
        ("Use C# here  # a comment", False),
    ],
)
def test_a_text_that_yaml_cuts_short_is_named(brain, root, typed, cut):
    vote(brain, "v")
    replace_in(root / "agent-memory/debug/shop/kpi.yml", "The lesson of jitter.", typed)
    assert [("#42" in it.message, it.line) for it in brain.check()] == [(True, 7)] * cut

    sent = f"observations:\n  - title: New\n    outcome: noted\n    lesson: {typed}\n"
    notes = brain.close(read_reports(sent.encode(), "report.yml")).notes
    assert [note.startswith("report.yml:4: lesson ends before") for note in notes] == [True] * cut
