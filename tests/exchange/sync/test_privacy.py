"""A private project leaves no trace in any commit."""

import re

import pytest
from support import counters, git, replace_in, report, vote

from acquis import AcquisError

SECRET = "[projects.skunk]\nprivate = true\n"


def history(repository, *commits):
    return git(repository, "log", "--patch", "-m", *(commits or ["--all"])).lower()


def work_in_secret(brain, tmp_path):
    git(tmp_path, "init", "skunk")
    git(tmp_path / "skunk", "remote", "add", "origin", "https://example.invalid/acme/skunk.git")
    brain.close(report(pattern_id="skunk-trick", project=None), cwd=tmp_path / "skunk")
    vote(brain, "vv", "skunk-trick", project="skunk")
    vote(brain, "v", "skunk-twin", project="skunk")
    vote(brain, "v", "skunk-idea", project="skunk", agent="review")
    vote(brain, "rr", project="skunk")
    brain.merge("skunk-twin", "skunk-trick")
    brain.withdraw("skunk-idea", reason="A skunk matter")
    vote(brain, "v", "public")
    brain.keep_apart("public", "skunk-trick")
    brain.archive("review", "skunk")


def test_no_trace_by_sync_or_by_git_add(one, two, remote, tmp_path):
    (one.root / "acquis.local.toml").write_text(SECRET)
    for ignore in (".gitignore", "agent-memory/.gitignore"):  # as in a brain kept by hand
        (one.root / ignore).unlink()
    vote(one, "vvv")
    work_in_secret(one, tmp_path)
    one.git("add", "-A")
    one.git("commit", "-m", "By hand")
    vote(two, "v")
    two.sync()
    one.sync()
    assert "jitter" in history(remote)
    assert "skunk" not in history(remote) + history(one.root)
    assert counters(one.root, "skunk-trick", "debug/skunk")["validations"] == 4


def test_made_private_after_a_commit_but_before_a_push(one, remote, tmp_path):
    vote(one, "v")
    work_in_secret(one, tmp_path)
    away = remote.rename(remote.with_name("away"))
    with pytest.raises(AcquisError):
        one.sync()
    away.rename(remote)
    assert "toolkit/node/skunk-trick.md" in history(one.root)
    (one.root / "acquis.local.toml").write_text(SECRET)
    one.sync()
    assert "jitter" in history(remote)
    assert "skunk" not in history(remote) + history(one.root)
    assert one.git("status", "--porcelain") == ""


def test_made_private_after_a_push_it_stops_and_says_so(one, two, remote, settle):
    vote(one, "v", project="skunk")
    settle(one, two)
    (one.root / "acquis.local.toml").write_text(SECRET)
    vote(one, "v", "hush", project="skunk")
    vote(two, "v", project="skunk")
    two.sync()
    assert "still has what was shared before" in one.sync().notes[0]
    assert one.git("status", "--porcelain") == ""
    assert "hush" not in history(remote) + history(one.root)

    (one.root / "acquis.local.toml").unlink()
    settle(one, two)
    assert counters(two.root, "hush", "debug/skunk")["validations"] == 1
    assert counters(two.root, folder="debug/skunk")["validations"] == 2


def test_removing_it_from_the_remote_leaves_it_here(one, two):
    vote(one, "v", project="skunk")
    one.sync()
    (one.root / "acquis.local.toml").write_text(SECRET)
    two.sync()
    two.git("rm", "-r", "agent-memory/debug/skunk", "agent-memory/_sessions/skunk.jsonl")
    two.sync(lost="delete")
    assert one.sync().notes == ()
    assert counters(one.root, folder="debug/skunk")["validations"] == 1


def test_a_decision_on_a_private_namesake_stays_here(one, remote):
    (one.root / "acquis.local.toml").write_text(SECRET)
    vote(one, "v")
    vote(one, "v", project="skunk", lesson="A skunk way.")
    one.withdraw("jitter", project="skunk", reason="A skunk matter")
    one.withdraw("jitter", project="shop", reason="A public matter")
    one.sync()
    assert "a public matter" in history(remote)
    assert "skunk" not in history(remote)


def test_a_secret_that_was_typed_into_a_file_is_held_back(one, remote):
    vote(one, "v", lesson="Log in first.")
    one.sync()
    replace_in(one.file(), "Log in first.", "Use DB_PASSWORD=xK9mP.qL2vN8w")
    vote(one, "v", project="blog")
    one.sync()
    history = git(remote, "log", "--all", "--patch")
    assert "xK9mP" not in history and "debug/blog/kpi.yml" in history
    assert "looks like a secret" in one.warnings[0] and "shop/kpi.yml" in one.warnings[0]

    replace_in(one.file(), "xK9mP.qL2vN8w", "$DB_PASSWORD")
    one.sync()
    history = git(remote, "log", "--all", "--patch")
    assert "xK9mP" not in history and "$DB_PASSWORD" in history


def test_a_false_alarm_is_overruled_by_committing_the_file(one, remote):
    vote(one, "v", lesson="Log in first.")
    one.sync()
    replace_in(one.file(), "Log in first.", "The sandbox has DB_PASSWORD=xK9mP.qL2vN8w")
    one.sync()
    assert "commit the file with git" in one.warnings[0] and "xk9mp" not in history(remote)

    git(one.root, "commit", "--all", "--message", "Give the public password")
    vote(one, "v", "other", lesson="Log out last.")
    one.sync()
    assert "xk9mp" in history(remote) and "log out last" in history(remote)


@pytest.mark.parametrize(
    "typed",
    [
        "'Run export DB_PASSWORD=''xK9mPqL2vN8w'' first'",
        ">\n      To log in, the password is\n      xK9mPqL2vN8w and the user is admin.",
    ],
)
def test_a_secret_is_seen_however_yaml_spells_it(one, remote, typed):
    vote(one, "v", lesson="Log in first.")
    one.sync()
    one.file().write_text(re.sub('"?Log in first."?', typed, one.file().read_text()))
    one.sync()
    assert "looks like a secret" in one.warnings[0] and "xk9mp" not in history(remote)
    assert ["looks like a secret" in problem.message for problem in one.check()] == [True]


def test_a_false_alarm_does_not_return_when_the_lesson_graduates(one, remote):
    vote(one, "v", lesson="Log in first.")
    one.sync()
    replace_in(one.file(), "Log in first.", "The sandbox has DB_PASSWORD=devpass123")
    git(one.root, "commit", "--all", "--message", "Give the public password")
    one.sync()
    vote(one, "vvv", lesson="")
    one.sync()
    assert one.warnings == [] and "toolkit/" in history(remote)
