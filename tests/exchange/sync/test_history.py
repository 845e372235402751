"""What people do with git behind sync's back: stashes that conflict, and forced pushes."""

import subprocess

import pytest
from support import counters, git, vote

from acquis import AcquisError, Brain

SECRET = "the staging word is swordfish"


def try_git(brain, *arguments):
    subprocess.run(["git", "-C", brain.root, *arguments], capture_output=True, check=False)


def commit_all(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "By hand")


def history(remote):
    return git(remote, "log", "--all", "--patch", "-m")


@pytest.fixture
def apart(one, two, settle):
    """Both have voted since they agreed: one has synced that, and two has not committed it."""
    vote(one, "v")
    settle(one, two)
    vote(one, "vv")
    one.sync()
    vote(two, "v")
    vote(two, "v", "pool")


@pytest.mark.parametrize(
    "commands",
    [
        ["pull --rebase --autostash"],
        ["pull --no-rebase --autostash"],
        ["stash", "pull", "stash pop"],
        ["pull --rebase --autostash", "reset"],
        ["pull --rebase --autostash", "commit -am Markers"],
        ["pull --rebase --autostash", "checkout --ours agent-memory"],
        ["pull --rebase --autostash", "checkout --theirs agent-memory"],
    ],
    ids=", ".join,
)
def test_a_stash_that_conflicts_loses_no_vote(apart, one, two, settle, commands):
    for command in commands:
        try_git(two, *command.split())
    assert "left in conflict" in two.sync().notes[0]
    settle(two, one)
    assert (counters(one.root)["validations"], counters(one.root, "pool")["validations"]) == (4, 1)
    assert two.git("status", "--porcelain") == ""


@pytest.mark.parametrize("commands", [["reset --hard"], ["checkout --ours .", "add --all"]])
def test_votes_that_stayed_behind_in_an_autostash_are_missed(apart, one, two, settle, commands):
    for command in ["pull --rebase --autostash", *commands]:
        try_git(two, *command.split())
    with pytest.raises(AcquisError, match=r"debug/shop \(1 lesson: pool; 2 votes"):
        two.sync()
    two.sync(lost="restore")
    settle(two, one)
    assert (counters(one.root)["validations"], counters(one.root, "pool")["validations"]) == (4, 1)
    one.git("rm", "-r", "agent-memory/debug")
    one.sync(lost="delete")
    two.sync()
    assert two.sync().notes == ()


def test_in_a_stash_mine_is_what_was_stashed(apart, one, two):
    one.edit("jitter", lesson="Theirs.")
    one.sync()
    two.edit("jitter", lesson="Mine.")
    try_git(two, "pull", "--rebase", "--autostash")
    with pytest.raises(AcquisError, match=r"'Mine.' here"):
        two.sync()
    two.sync(keep="mine")
    assert (counters(two.root)["lesson"], counters(two.root)["validations"]) == ("Mine.", 4)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_a_pull_that_stops_gives_its_stash_back(apart, one, two, settle, operation):
    commit_all(two.root)
    vote(two, "v", "pool")
    try_git(two, "pull", "--autostash", "--rebase" if operation == "rebase" else "--no-rebase")
    with pytest.raises(AcquisError, match=f"git {operation} --continue"):
        two.sync()
    try_git(two, "-c", "core.editor=true", operation, "--continue")
    settle(two, one)
    assert (counters(one.root)["validations"], counters(one.root, "pool")["validations"]) == (4, 2)


def purge(brain, commit):
    brain.git("reset", "--hard", commit.strip())
    brain.git("push", "--force")


@pytest.mark.parametrize("fetched", [False, True], ids=["unfetched", "fetched"])
@pytest.mark.parametrize("project", ["shop", "new"])
def test_a_purged_commit_stays_purged_and_new_votes_travel(one, join, remote, project, fetched):
    vote(one, "v")
    one.sync()
    clean = one.git("rev-parse", "HEAD")
    vote(one, "v", "leak", lesson=SECRET, project=project)
    (one.root / "notes.txt").write_text(SECRET)
    commit_all(one.root)
    one.sync()
    two = join("two")
    purge(one, clean)
    vote(two, "v", "pool", project=project)
    if fetched:
        vote(one, "v")
        one.sync()
        commit_all(two.root)
        two.git("fetch")
    assert any("was rewritten" in note for note in two.sync().notes)
    assert two.sync().notes == ()
    one.sync()
    assert "leak" not in history(remote) and SECRET not in history(remote)
    assert counters(one.root, "pool", f"debug/{project}")["validations"] == 1
    assert counters(one.root)["validations"] == 1 + fetched
    assert two.git("rev-parse", "HEAD") == git(remote, "rev-parse", "main")
    assert two.git("status", "--porcelain") == ""


def test_new_work_that_carries_purged_text_waits(one, two, remote, settle):
    clean = one.git("rev-parse", "HEAD")
    vote(one, "v", lesson=SECRET)
    settle(one, two)
    purge(one, clean)
    vote(two, "v", lesson="", title="")
    with pytest.raises(AcquisError, match=r"is still in agent-memory/debug/shop/kpi\.yml"):
        two.sync(keep="mine")
    for name in ("kpi.yml", "observations.md"):
        text = two.file(name).read_text()
        two.file(name).write_text(text.replace(SECRET, "Ask.").replace("About jitter", "Words"))
    two.sync()
    one.sync()
    assert SECRET not in history(remote)
    assert counters(one.root)["validations"] == 1


@pytest.mark.parametrize(("keep", "validations"), [("mine", 3), ("theirs", 2)])
def test_a_forced_push_over_my_own_votes_is_a_question(one, two, settle, keep, validations):
    vote(one, "v")
    settle(one, two)
    vote(two, "v")
    two.sync()
    one.git("push", "--force")
    vote(two, "v")
    with pytest.raises(AcquisError, match=r"had shared: debug/shop \(1 vote\).*--keep theirs"):
        two.sync()
    two.sync(keep=keep)
    settle(one, two)
    assert counters(one.root)["validations"] == validations


def test_a_remote_that_became_another_brain_does_not_empty_this_one(one, two, bare, tmp_path):
    vote(one, "v")
    one.sync()
    two.sync()
    Brain.init(tmp_path / "other").sync(remote=str(other := bare("other.git")))
    git(tmp_path / "other", "commit", "--amend", "-m", "Another start")
    git(tmp_path / "other", "push", "--force")
    two.git("remote", "set-url", "origin", other)
    with pytest.raises(AcquisError, match="--keep mine"):
        two.sync()
    assert "agent-memory/debug/shop/kpi.yml" in two.sync(keep="mine").sent


def test_beside_other_work_a_purged_commit_is_not_published_either(one, two, remote, settle):
    vote(one, "v")
    one.sync()
    clean = one.git("rev-parse", "HEAD")
    vote(one, "v", "leak", lesson=SECRET)
    settle(one, two)
    (two.root / "draft.txt").write_text("Unpushed.\n")
    commit_all(two.root)
    two.git("config", "core.logAllRefUpdates", "false")
    two.git("reflog", "expire", "--expire=all", "--all")
    purge(one, clean)
    for validations in (3, 5):
        for each in (one, two):
            vote(each, "v")
            notes = each.sync().notes
        assert any("do not push the branch" in note for note in notes)
        assert counters(two.root)["validations"] == validations
    head = two.git("rev-parse", "HEAD")
    assert two.sync().sent == () and two.git("rev-parse", "HEAD") == head
    assert SECRET not in history(remote) and "Unpushed" not in history(remote)
    assert (two.root / "draft.txt").exists()
