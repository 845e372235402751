import json
import os
import pty
import subprocess
import sys

import pytest
from support import acquis, counters, report, snapshot, vote

from acquis.cli import main


@pytest.fixture(autouse=True)
def named_brain(root, scratch_home, monkeypatch):
    monkeypatch.setenv("ACQUIS_BRAIN", str(root))


@pytest.mark.parametrize("name", main.acquis.list_commands(None))
def test_every_command_has_an_example_and_the_common_options(name, capsys):
    assert main.run([name, "--help"]) == 0
    shown = capsys.readouterr().out
    assert f"acquis {name}" in shown.partition("Example:")[2]
    assert "--brain" in shown and "--json" in shown


def test_the_demo_tells_the_whole_story(tmp_path):
    told = acquis("demo", tmp_path / "demo", "--json").json
    story = [(e["kind"], e["pattern_id"]) for e in told["events"] if e["kind"] != "recorded"]
    watched = [e["detail"].split(" (")[0] for e in told["events"][:4]]
    assert watched == ["validated and checked"] * 3 + ["obsolete"]
    assert story == [
        ("obsolete", "avoid-npm-test-c240"),
        ("graduated", "retry-with-jitter"),
        ("graduated", "retry-with-jitter"),
        ("enriched", "retry-with-jitter"),
        ("graduated", "cache-the-catalogue"),
        ("withdrawn", "cache-the-catalogue"),
    ]
    assert [folder["project"] for folder in told["stale"]] == ["old-blog"]
    assert "not empty" in acquis("demo", tmp_path / "demo", expect=2).stderr


def test_init_creates_what_is_missing_and_overwrites_nothing(root):
    (root / "acquis.toml").write_text("threshold = 5\n")
    before = snapshot(root)
    (root / "agent-memory/README.md").unlink()
    acquis("init", root)
    assert snapshot(root) == before


def test_the_brain_is_the_flag_then_the_variable_then_upward_then_the_default(
    root, tmp_path, scratch_home, monkeypatch
):
    def used(*arguments):
        return acquis("status", "--json", *arguments).json["brain"]

    (tmp_path / "above/agent-memory").mkdir(parents=True)
    (tmp_path / "above/repo/.claude/agent-memory").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "above/repo/.claude")
    assert used("--brain", tmp_path / "above") == str(tmp_path / "above")
    assert used() == str(root)
    monkeypatch.delenv("ACQUIS_BRAIN")
    assert used() == str(tmp_path / "above")
    monkeypatch.chdir(scratch_home)
    acquis("close", "--outcome", "noted", "--title", "First")
    assert used() == str(scratch_home / ".local/share/acquis")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(report(pattern_id="1.10", project="no"), indent=2),
        "agent: debug\nprojet: no\nobservations:\n  - {pattern_id: 1.10, outcome: Validated}\n",
    ],
)
def test_a_report_is_json_or_yaml_and_its_names_are_text(root, text):
    acquis("close", "-", input=text)
    assert counters(root, "1.10", "debug/no")["validations"] == 1


def test_json_lines_are_all_validated_first(root, tmp_path):
    lines = [json.dumps(report()) for _ in range(3)]
    (tmp_path / "many.jsonl").write_text("\n".join([*lines, json.dumps(report("great"))]))
    refused = acquis("close", tmp_path / "many.jsonl", "--json", expect=2)
    assert "many.jsonl:4: observations[0].outcome is 'great'" in refused.json["error"]
    assert not (root / "agent-memory/debug").exists()

    assert "graduated" in acquis("close", "--project", "other", input="\n".join(lines)).stdout
    assert counters(root, folder="debug/other")["validations"] == 3


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["stauts"], 2, "Did you mean 'stats' or 'status'?"),
        (["why"], 2, "Missing argument"),
        (["why", "jiter"], 2, "Did you mean 'jitter'?"),
        (["close", "nowhere.json"], 2, "cannot read nowhere.json"),
        (["close"], 2, "holds no report"),
        (["edit", "jitter"], 2, "nothing to change"),
        (["archive", "debug/shop"], 1, "--yes"),
        (["archive", "debug/shpo", "--yes"], 2, "Did you mean 'debug/shop'?"),
        (["archive", "shop", "--yes"], 2, "AGENT/PROJECT"),
        (["restore", "debug/shop"], 1, "not archived"),
        (["status", "--brain", "nowhere"], 2, "acquis init"),
    ],
)
def test_an_error_names_its_cause_and_changes_nothing(brain, root, arguments, code, said):
    vote(brain, "v")
    before = snapshot(root)
    refused = acquis(*arguments, "--json", expect=code)
    assert said in refused.stderr and said in refused.json["error"]
    assert snapshot(root) == before


def test_only_check_fails_for_a_broken_file(brain, root):
    vote(brain, "v")
    vote(brain, "v", project="billing")
    (root / "agent-memory/debug/shop/kpi.yml").write_text("patterns:\n  - pattern_id: [\n")

    shown = acquis("status")
    assert "debug/billing" in shown.stdout
    assert shown.stderr.count("debug/shop/kpi.yml:") == 1
    (problem,) = acquis("check", "--json", expect=1).json["problems"]
    assert problem["path"] == "agent-memory/debug/shop/kpi.yml" and problem["line"]


def test_a_person_reviews_edits_approves_merges_and_withdraws(brain):
    vote(brain, "vvv", domain="security")
    vote(brain, "v", "twin")
    assert "The lesson of jitter." in acquis("review").stdout
    assert "Reworded" in acquis("edit", "jitter", "--lesson", "Safer words.").stdout
    assert "+Safer words." in acquis("approve", "jitter", "--dry-run").stdout
    assert "Waiting for review: 1" in acquis("audit").stdout
    assert "graduated" in acquis("approve", "jitter").stdout
    assert "another name" in acquis("merge", "twin", "jitter").stdout
    assert "4 validations" in acquis("why", "twin").stdout
    assert "withdrawn" in acquis("withdraw", "jitter").stdout
    assert acquis("review", "--json").json == {"waiting": []}


def on_a_terminal(*arguments, typed=b"", **environment):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    command = [sys.executable, "-m", "acquis", *arguments]
    try:
        return subprocess.run(
            command, stdin=theirs, capture_output=True, env=os.environ | environment
        ).returncode
    finally:
        os.close(ours)
        os.close(theirs)


def test_archive_asks_on_a_terminal(brain, root):
    vote(brain, "v")
    before = snapshot(root)
    assert on_a_terminal("archive", "debug/shop", typed=b"n\n") == 1
    assert snapshot(root) == before
    assert on_a_terminal("archive", "debug/shop", typed=b"y\n") == 0
    assert (root / "agent-memory/_archive/debug/shop/kpi.yml").exists()
    acquis("restore", "debug/shop")
    assert snapshot(root) == before


def test_edit_opens_an_editor_on_a_terminal(brain, root):
    vote(brain, "v")
    assert on_a_terminal("edit", "jitter", VISUAL="sed -i s/lesson/moral/") == 0
    assert (counters(root)["title"], counters(root)["lesson"]) == (
        "About jitter",
        "The moral of jitter.",
    )


def test_a_session_that_is_switched_off_records_nothing(root, monkeypatch):
    monkeypatch.setenv("ACQUIS_OFF", "1")
    done = acquis("close", "--brain", root, "--outcome", "noted", "--title", "Quiet")
    assert "Nothing was recorded" in done.stdout
    assert not (root / "agent-memory/default").exists()


def test_in_a_folder_that_is_gone(brain, tmp_path, monkeypatch, capsys):
    vote(brain, "v")
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert main.run(["edit", "jitter", "--lesson", "Wait."]) == 0
    assert brain.why("jitter").lesson == "Wait."
    assert main.run(["remember", "Use uv."]) == 1
    assert "the current folder: No such file" in capsys.readouterr().err
