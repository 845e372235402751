"""Merging by meaning, between real clones."""

import shutil

import pytest
import yaml
from support import BY_HAND, acquis, counters, kinds, replace_in, report, snapshot, vote

from acquis import AcquisError

ENTRY = "toolkit/node/jitter.md"


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def test_one_validation_on_each_of_three_machines_graduates(one, two, join, settle):
    three = join("three")
    for each in (one, two, three):
        vote(each, "v")
    one.sync()
    two.sync()
    assert kinds(three.sync()) == ["graduated"]
    settle(one, two, three)
    assert counters(one.root)["validations"] == 3
    assert yaml.safe_load(one.file().read_text())["sessions_count"] == 3
    assert (one.root / ENTRY).exists()
    assert one.git("status", "--porcelain") == ""


def test_both_turning_one_into_two_makes_three(one, two, settle):
    vote(one, "v")
    settle(one, two)
    vote(one, "v")
    vote(two, "v")
    assert one.file().read_bytes() == two.file().read_bytes()
    settle(one, two)
    assert counters(two.root)["counted"] == [3, 0]


def test_a_session_on_both_sides_counts_once(one, two, settle):
    vote(two, "v", "other")
    one.close(report(session="same"))
    two.close(report(session="same"))
    settle(one, two)
    assert counters(one.root)["validations"] == 1
    assert yaml.safe_load(one.file().read_text())["sessions_count"] == 2


def test_recent_follows_the_merged_votes_even_when_the_totals_match(one, two, settle):
    one.close(report(session="a", at="2026-03-01T10:00:00Z"))
    one.close(report("rejected", session="b", at="2026-03-02T10:00:00Z"))
    settle(one, two)
    one.close(report("rejected", session="a", at="2026-03-01T10:00:00Z"))
    two.close(report(session="b", at="2026-03-02T10:00:00Z"))
    settle(one, two)
    merged = counters(one.root)
    assert (merged["recent"], str(merged["last_validated"])) == (
        ["rejected", "validated"],
        "2026-03-02",
    )


def test_hand_edits_and_comments_from_both_sides_survive(one, two, settle):
    vote(one, "v")
    settle(one, two)
    replace_in(one.file(), "validations: 1", "validations: 5  # four from last year")
    replace_in(one.file(), "  - pattern_id", "  # ask the payments team\n  - pattern_id")
    append(one.file(), "owner: payments\n")
    append(one.file("observations.md"), "\nA remark from one.\n")
    vote(one, "v", "first")
    replace_in(two.file(), "The lesson of jitter.", "A better lesson.")
    replace_in(two.file(), "validations: 1", "validations: 1  # seen in staging")
    replace_in(two.file(), "    graduated:", "    ticket: PAY-4\n    graduated:")
    append(two.file(), "# the end\n")
    append(two.file("observations.md"), "\nA remark from two.\n")
    vote(two, "r")
    vote(two, "v", "second")
    settle(one, two)
    merged = counters(one.root)
    assert (merged["validations"], merged["rejections"]) == (5, 1)
    assert (merged["lesson"], merged["ticket"]) == ("A better lesson.", "PAY-4")
    for text in ("last year", "payments team", "owner: payments", "in staging", "# the end"):
        assert one.file().read_text().count(text) == 1
    for text in ("from one.", "from two."):
        assert one.file("observations.md").read_text().count(text) == 1


def test_trail_entries_stay_whole(one, two, settle):
    vote(one, "n")
    settle(one, two)
    base = one.file("observations.md").read_text()
    vote(one, "vp", note="on one")
    vote(two, "vp", note="on two")
    own = [each.file("observations.md").read_text().removeprefix(base) for each in (one, two)]
    settle(one, two)
    assert one.file("observations.md").read_text() == base + own[0] + own[1]


def test_a_deleted_vote_stays_deleted(one, two, settle):
    one.close(report(session="mistake"))
    vote(one, "v")
    settle(one, two)
    lines = one.file("observations.md").read_text().splitlines(keepends=True)
    one.file("observations.md").write_text("".join(x for x in lines if '"mistake"' not in x))
    vote(two, "r")
    settle(one, two)
    assert counters(two.root)["counted"] == [1, 1]


@pytest.mark.parametrize("archiver_first", [True, False])
def test_a_folder_archived_on_one_side_and_updated_on_the_other(one, two, settle, archiver_first):
    vote(one, "v")
    settle(one, two)
    vote(one, "p")
    one.archive("debug", "shop")
    vote(two, "v")
    settle(*((one, two) if archiver_first else (two, one)))
    assert counters(one.root)["validations"] == 2
    assert len(one.why("jitter").votes) == 3
    assert one.audit().archived == ()


def test_archiving_and_removing_travel(one, two, settle):
    vote(one, "v")
    vote(one, "v", project="gone")
    vote(one, "v", project="wanted")
    settle(one, two)
    one.archive("debug", "shop")
    for project in ("gone", "wanted"):
        shutil.rmtree(one.file("", f"debug/{project}"))
    replace_in(two.file(folder="debug/wanted"), 'notes: ""', "notes: keep")
    one.sync(lost="delete")
    settle(one, two)
    assert two.audit().archived == ("debug/shop",)
    assert [it.name for it in two.file("", "debug").iterdir()] == ["wanted"]
    assert len(two.why("jitter").votes) == 2


def validations(machine):
    rows = machine.sql("SELECT lesson, validations FROM agent_memory")
    return {row["lesson"]: row["validations"] for row in rows}


def test_one_id_for_two_pieces_of_advice_is_no_conflict_and_each_keeps_its_votes(
    one, two, join, settle
):
    vote(one, "v", lesson="Retry later.", at="2026-03-03T10:00:00Z")
    one.sync()
    three = join("three")
    vote(three, "v", lesson="", at="2026-03-04T10:00:00Z")
    vote(two, "vv", lesson="Never retry.", at="2026-03-01T10:00:00Z")
    settle(two, three, one)
    assert counters(one.root)["lesson"] == "Never retry."
    assert validations(one) == {"Never retry.": 2, "Retry later.": 2}
    assert (one.review(), one.audit().miscounted, one.check()) == ([], (), [])


def test_votes_for_the_toolkits_lesson_stay_apart_from_a_namesakes(one, two, settle):
    vote(one, "vvv", project="blog")
    vote(one, "vv")
    vote(two, "v", lesson="Never retry.")
    settle(one, two)
    assert validations(two) == {"The lesson of jitter.": 3, "": 2, "Never retry.": 1}
    assert "enriched" in vote(two, "v")


def test_a_merge_and_its_undoing_travel(one, two, settle):
    vote(one, "vv", "old")
    vote(one, "v", "new", project="blog")
    replace_in(one.file(), "validations: 2", "validations: 7")
    settle(one, two)
    one.merge("old", "new")
    vote(two, "v", "old")
    settle(one, two)
    assert counters(two.root, "new")["validations"] == 8

    two.unmerge("old")
    vote(one, "v", "other")
    settle(one, two)
    assert counters(one.root, "old")["validations"] == 8
    assert [folder.project for folder in one.why("new").folders] == ["blog"]


def test_a_merge_takes_only_the_advice_that_was_merged(one, two, settle):
    vote(one, "v", "old", lesson="One way.")
    vote(one, "v", "new", project="blog")
    one.merge("old", "new")
    vote(two, "v", "old", lesson="Another way.")
    vote(two, "v", "new")
    settle(one, two)
    assert counters(two.root, "new")["validations"] == 2
    assert validations(two)["Another way."] == 1


@pytest.mark.parametrize("project", ["blog", "shop"])
def test_two_entries_for_two_pieces_of_advice_both_stay(one, two, settle, project):
    vote(one, "vvv", lesson="Retry later.")
    vote(two, "vvv", lesson="Never retry.", project=project, domain="http")
    settle(one, two)
    hits = two.recall("retry", agent="other", project="new")
    assert {hit.lesson: hit.evidence for hit in hits} == {
        "Retry later.": "proven in 1 project",
        "Never retry.": "proven in 1 project",
    }


def test_graduations_on_two_machines_reach_the_spec(one, two, settle):
    (one.root / "agents/debug.md").write_text("# Debug\n\nBe brief.\n")
    vote(one, "vvv")
    vote(two, "vvv", project="blog")
    append(two.root / ENTRY, "\n- Mind the clock.\n")
    for project in ("shop", "blog"):
        vote(two, "vvv", "other", project=project)
    settle(one, two)
    spec = (one.root / "agents/debug.md").read_text()
    assert all(text in spec for text in ("Be brief.", "`jitter`", "`other`"))
    assert "proven_in: [debug/blog, debug/shop]" in (one.root / ENTRY).read_text()
    assert "Mind the clock." in (one.root / ENTRY).read_text()


def test_decisions_travel_and_say_who_made_them(one, two, settle):
    (one.root / "acquis.local.toml").write_text('author = "first"\n')
    vote(one, "vvv")
    vote(one, "v", "twin")
    replace_in(one.file(), "validations: 1", "validations: 3")
    settle(one, two)
    one.merge("twin", "jitter")
    one.withdraw("jitter")
    vote(two, "v", "twin")
    for each in (one, two):
        each.sync()
    assert counters(two.root)["validations"] == 7
    assert two.recall("jitter", agent="debug", project="shop") == []
    assert {it.author for it in two.why("jitter").votes} == {"first", "tester"}
    assert all("author: first" in it.read_text() for it in two.file("", "_decisions").iterdir())


@pytest.mark.parametrize(("keep", "lesson", "count"), [("mine", "Two", 6), ("theirs", "One", 4)])
def test_a_conflict_is_named_and_waits_for_a_choice(one, two, settle, keep, lesson, count):
    vote(one, "v")
    settle(one, two)
    for each, text, number in ((one, "One", 3), (two, "Two", 5)):
        each.edit("jitter", lesson=text)
        replace_in(each.file(), "validations: 1", f"validations: {number}")
        replace_in(each.file(), "seuil_graduation: 3", "seuil_graduation: 9")
    one.sync()
    two.promote()
    before = snapshot(two.root)
    found = acquis("sync", "--brain", two.root, "--json", expect=1).json["conflicts"]
    assert [tuple(it.values()) for it in found] == [
        ("agent-memory/debug/shop/kpi.yml", "jitter", "lesson", "Two", "One"),
        ("agent-memory/debug/shop/kpi.yml", "jitter", "validations", "+4 by hand", "+2 by hand"),
    ]
    assert snapshot(two.root) == before
    vote(two, "v")
    assert "--keep" in acquis("sync", "--brain", two.root, expect=1).stderr
    two.sync(keep=keep)
    settle(one, two)
    assert (counters(one.root)["lesson"], counters(one.root)["validations"]) == (lesson, count)


def test_a_toolkit_body_merges_unless_one_line_is_changed_twice(one, two, settle):
    vote(one, "vvv")
    settle(one, two)
    replace_in(one.root / ENTRY, "About jitter", "Jitter")
    replace_in(two.root / ENTRY, "The lesson of", "A lesson on")
    vote(one, "vvv", project="blog")
    vote(two, "r", project="wiki")
    settle(one, two)
    assert (two.why("jitter").title, one.why("jitter").lesson) == ("Jitter", "A lesson on jitter.")
    replace_in(one.root / ENTRY, "A lesson", "One lesson")
    replace_in(two.root / ENTRY, "A lesson", "No lesson")
    one.sync()
    with pytest.raises(
        AcquisError, match=r"jitter.md: the text of jitter is 'No lesson.*'One lesson"
    ):
        two.sync()


def test_settings_merge_and_apply_at_once(one, two, settle):
    replace_in(one.root / "acquis.toml", '# review = "sensitive"', 'review = "all"')
    replace_in(two.root / "acquis.toml", '# language = "en"', 'language = "fr"')
    vote(one, "vv")
    vote(two, "v")
    one.sync()
    assert kinds(two.sync()) == ["held"]
    settle(one, two)
    assert 'language = "fr"' in (one.root / "acquis.toml").read_text()


def test_a_brain_kept_by_hand_with_windows_line_ends(tmp_path, remote, machine, join, settle):
    first = machine(shutil.copytree(BY_HAND, tmp_path / "first"))
    kpi = first.file(folder="debug/boutique")
    kpi.write_bytes(kpi.read_bytes().replace(b"\n", b"\r\n"))
    comments = [line for line in kpi.read_bytes().splitlines() if line.lstrip().startswith(b"#")]
    item = yaml.safe_load(kpi.read_bytes())["patterns"][0]
    (first.root / "acquis.local.toml").write_text("# mine alone\n")
    first.sync(remote=str(remote))
    second = join("second")
    assert not (second.root / "acquis.local.toml").exists()
    (first.root / "acquis.local.toml").unlink()
    for each, new in ((first, "a"), (second, "b")):
        vote(each, "v", item["pattern_id"], project="boutique")
        vote(each, "v", new, project="boutique")
    settle(first, second)
    merged = counters(first.root, item["pattern_id"], "debug/boutique")
    assert merged["validations"] == item["validations"] + 2
    assert kpi.read_bytes().count(b"\n") == kpi.read_bytes().count(b"\r\n")
    assert all(comment in kpi.read_bytes() for comment in comments)
    assert first.git("status", "--porcelain") == ""


def test_a_broken_file_is_not_spread_and_holds_up_no_other(one, two, settle):
    vote(one, "v")
    settle(one, two)
    vote(one, "v")
    vote(one, "v", project="blog")
    append(one.file(), "oops: [\n")
    one.sync()
    two.sync()
    assert any("not shared until then" in warning for warning in one.warnings)
    assert (
        counters(two.root)["validations"] == counters(two.root, folder="debug/blog")["validations"]
    )
    replace_in(one.file(), "oops: [\n", "")
    settle(one, two)
    assert counters(two.root)["validations"] == 2
