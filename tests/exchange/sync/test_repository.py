"""Sync as a user of git: set-up, failures, other work, plain pulls, and a toolkit of its own."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from support import acquis, counters, git, replace_in, snapshot, vote

from acquis import AcquisError, Brain, InvalidInput
from acquis.store import disk


def published(remote):
    return git(remote, "ls-tree", "-r", "--name-only", "main").splitlines()


def hook(repository, name, script):
    (path := repository / "hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def pull(folder, *options):
    command = ["git", "-C", folder, "pull", *(options or ["--no-rebase"])]
    return subprocess.run(command, capture_output=True, check=False).returncode


def commit_all(folder, message="By hand"):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", message)


def test_the_set_up_is_offered_then_done(root, brain, remote, tmp_path, scratch_home):
    (scratch_home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")  # no identity
    vote(brain, "vvv")
    assert "sync --remote URL" in acquis("sync", "--brain", root, expect=1).stderr
    assert not (root / ".git").exists()
    done = acquis("sync", "--brain", root, "--remote", remote, "--json").json
    assert "toolkit/node/jitter.md" in done["sent"]
    message = git(root, "log", "-1", "--format=%B")
    assert message.startswith("Graduate jitter") and "debug/shop: 3 validated" in message
    acquis("init", tmp_path / "other", "--from", remote)
    assert snapshot(tmp_path / "other") == snapshot(root)
    assert (tmp_path / "other/agents").is_dir()


def test_a_brain_with_its_own_history_joins(tmp_path, remote, one, machine, settle):
    vote(one, "vv")
    one.sync()
    other = machine(tmp_path / "other")
    vote(Brain.init(other.root), "v")
    replace_in(other.root / "acquis.toml", "# budget", "budget")
    other.git("init", "--initial-branch=master")
    commit_all(other.root)
    Brain.init(other.root, source=remote)
    assert counters(other.root)["graduated"]
    settle(other, one)
    assert git(remote, "branch").split() == ["*", "main"]


@pytest.mark.parametrize("url", ["--upload-pack=touch pwned", "", "missing.git"])
def test_a_bad_address_changes_nothing(tmp_path, root, url):
    with pytest.raises(AcquisError, match=r"not the address|cannot be reached"):
        Brain.init(tmp_path / "new", source=url)
    with pytest.raises(AcquisError):
        Brain(root).sync(remote=url)
    assert not any(map(os.path.exists, (tmp_path / "new", root / ".git", "pwned")))


def test_offline_nothing_is_lost(one, two, remote, settle):
    vote(one, "v")
    away = remote.rename(remote.with_name("away"))
    with pytest.raises(AcquisError, match="Nothing is lost"):
        one.sync()
    assert one.git("status", "--porcelain") == ""
    away.rename(remote)
    settle(one, two)
    assert counters(two.root)["validations"] == 1


def test_a_lost_race_is_retried_and_closes_go_on_meanwhile(one, two, settle):
    """The hook runs between this machine's merge and its push."""
    vote(one, "v")
    vote(two, "v")
    program = f"{sys.executable} -m acquis"
    report = '{"agent":"debug","project":"shop","observations":[{"pattern_id":"jitter","outcome":"validated"}]}'  # noqa: E501
    script = f"rm $0; {program} sync --brain {two.root} && echo '{report}' | {program} close -"
    hook(one.root / ".git", "pre-push", script)
    one.sync()
    two.sync()
    assert counters(two.root)["validations"] == 3
    settle(one, two)


def test_a_refused_push_says_why(one, remote):
    hook(remote, "pre-receive", "echo 'the branch is frozen' >&2; exit 1")
    vote(one, "v")
    with pytest.raises(AcquisError, match=r"frozen.*Nothing is lost"):
        one.sync()


def test_git_cannot_prompt_in_the_background(one, tmp_path):
    seen = tmp_path / "seen"
    hook(one.root / ".git", "pre-push", f"echo $GIT_TERMINAL_PROMPT $SSH_ASKPASS_REQUIRE > {seen}")
    vote(one, "v")
    one.sync()
    assert seen.read_text() == "0 never\n"


KILLED = """
import os, signal, sys
from acquis import Brain
left = int(sys.argv[2])
def step(event, arguments):
    global left
    if event == "os.rename" or (event == "subprocess.Popen" and "update-ref" in arguments[1]):
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(step)
Brain(sys.argv[1]).sync()
"""


def test_a_sync_killed_again_and_again_is_healed(one, two, settle):
    """Each run gets one write further than the last, and a close lands after each kill."""
    vote(one, "v")
    vote(one, "v", project="old")
    settle(one, two)
    vote(one, "vv")
    vote(one, "vvv", project="blog")
    replace_in(one.file(), "validations: 3", "validations: 13")
    one.archive("debug", "old")
    one.sync()
    for kills in range(30):
        code = subprocess.run([sys.executable, "-c", KILLED, two.root, str(kills)]).returncode
        if code != -signal.SIGKILL:
            break
        vote(two, "v")
    assert code == 0 and kills > 2
    settle(one, two)
    assert counters(one.root)["validations"] == 13 + kills
    assert counters(one.root, folder="debug/blog")["validations"] == 3
    assert two.git("status", "--porcelain") == ""


def test_links_and_local_files_from_a_remote_are_not_taken(one, two, tmp_path, join):
    (outside := tmp_path / "outside").mkdir()
    (one.root / "agent-memory/out").symlink_to(outside)
    (two.root / "agent-memory/debug").symlink_to(outside)
    (one.root / "acquis.local.toml").write_text('review = "none"\n')
    vote(one, "v")
    one.git("add", "--force", "acquis.local.toml")
    commit_all(one.root)
    one.git("push")
    three = join("three")
    two.sync()
    assert list(outside.iterdir()) == []
    for each in (two, three):
        assert not (each.root / "agent-memory/out").is_symlink()
        assert not (each.root / "acquis.local.toml").exists()
    assert any("not taken from the remote" in warning for warning in two.warnings)
    one.sync()
    assert counters(one.root)["validations"] == 1
    assert (one.root / "acquis.local.toml").exists()


def test_a_path_that_climbs_out_of_the_brain_is_not_written(one, remote, tmp_path):
    def write(*command, text):
        done = subprocess.run(
            ["git", "-C", remote, *command], input=text, text=True, capture_output=True
        )
        return done.stdout.strip()

    item = f"100644 blob {write('hash-object', '-w', '--stdin', text='x')}\tescaped.md"
    for name in ("..", "..", "toolkit"):
        item = f"040000 tree {write('mktree', text=item)}\t{name}"
    tree = write("mktree", text=git(remote, "ls-tree", "main") + item)
    git(
        remote, "update-ref", "refs/heads/main", write("commit-tree", tree, "-p", "main", text="Up")
    )
    assert one.sync().received == ()
    assert not (tmp_path / "escaped.md").exists()


def test_a_remote_that_lost_its_brain_does_not_empty_this_one(one, two):
    vote(two, "v")
    two.sync()
    one.sync()
    one.git("mv", "agent-memory", "elsewhere")
    commit_all(one.root)
    one.git("push")
    with pytest.raises(AcquisError, match="no longer has a brain"):
        two.sync()
    assert counters(two.root)["validations"] == 1


def test_an_edit_saved_while_the_merge_is_written_survives(one, two, monkeypatch):
    vote(one, "v")
    one.sync()
    vote(two, "v")
    stage = disk.stage

    def save_first(path, data):
        if path.endswith("kpi.yml"):
            monkeypatch.setattr(disk, "stage", stage)
            replace_in(two.file(), 'notes: ""', "notes: just now")
        return stage(path, data)

    monkeypatch.setattr(disk, "stage", save_first)
    two.sync()
    assert (counters(two.root)["notes"], counters(two.root)["validations"]) == ("just now", 2)


def test_other_work_is_neither_committed_nor_disturbed_nor_published(tmp_path, remote, machine):
    first, second = tmp_path / "first", tmp_path / "second"
    git(tmp_path, "clone", remote, first)
    for name in ("app.py", "lib.py"):
        (first / name).write_text("1\n")
    commit_all(first)
    git(first, "push")
    git(tmp_path, "clone", remote, second)
    vote(Brain.init(first / "docs/brain"), "v")
    a, b = machine(first / "docs/brain"), machine(second / "docs/brain")
    (first / "draft.py").write_text("unpushed\n")
    git(first, "add", "draft.py")
    git(first, "commit", "-m", "Unpushed work")
    (first / "app.py").write_text("staged\n")
    git(first, "add", "app.py")
    (first / "app.py").write_text("unstaged\n")
    (a.root / "notes.txt").write_text("untracked\n")
    state = git(first, "diff", "--cached"), git(first, "diff")

    assert "were not pushed" in a.sync().notes[0]
    pull(second)
    (second / "lib.py").write_text("2\n")
    commit_all(second)
    git(second, "push")
    for number in (4, 7):  # the second round needs the first as its base
        vote(b, "v")
        replace_in(b.file(), f"validations: {number - 2}", f"validations: {number - 1}")
        b.sync()
        vote(a, "v")
        assert "git pull" in a.sync().notes[0]
        b.sync()
        assert counters(a.root)["validations"] == counters(b.root)["validations"] == number
    head = git(first, "rev-parse", "HEAD")
    assert a.sync().sent == () and git(first, "rev-parse", "HEAD") == head

    assert (git(first, "diff", "--cached"), git(first, "diff")) == state
    assert (first / "lib.py").read_text() == "1\n"
    assert "Unpushed" not in git(remote, "log", "--all")
    assert [path for path in published(remote) if "/" not in path] == ["app.py", "lib.py"]
    assert "docs/brain/notes.txt" not in published(remote)
    git(first, "commit", "-am", "Done")
    assert pull(first) == 0


def test_a_brains_own_repository_follows_its_readme(one, two, settle):
    (one.root / "README.md").write_text("Our brain.\n")
    commit_all(one.root)
    one.git("push")
    vote(two, "v")
    settle(two, one)
    assert two.git("status", "--porcelain") == ""
    assert one.git("rev-parse", "HEAD") == two.git("rev-parse", "HEAD")


def test_a_branch_of_work_is_not_published(one, remote):
    one.git("switch", "-c", "idea")
    with pytest.raises(AcquisError, match="does not publish a branch"):
        one.sync()
    assert "idea" not in git(remote, "branch")


def test_a_repository_that_ignores_the_brain_is_not_its_repository(tmp_path, remote):
    git(tmp_path, "clone", remote, "home")
    (tmp_path / "home/.gitignore").write_text(".local/\n")
    with pytest.raises(AcquisError, match="not kept in git"):
        Brain.init(tmp_path / "home/.local/brain").sync()


def test_joining_needs_an_empty_folder_or_a_brain(tmp_path, one, remote):
    with pytest.raises(InvalidInput, match="neither empty nor a brain"):
        Brain.init(tmp_path, source=remote)


def test_checkouts_with_windows_line_ends_agree(one, remote, tmp_path, machine):
    vote(one, "v")
    one.sync()
    git(tmp_path, "clone", "--config", "core.autocrlf=true", remote, "windows")
    windows = machine(tmp_path / "windows")
    vote(one, "v")
    vote(windows, "v")
    for each in (one, windows, one):
        each.sync()
    assert counters(one.root)["validations"] == 3
    assert windows.file().read_bytes() == one.file().read_bytes().replace(b"\n", b"\r\n")
    assert windows.git("status", "--porcelain") == ""


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_plain_pull_stops_rather_than_drop_a_vote_and_sync_finishes(one, two, settle, how):
    vote(one, "v")
    settle(one, two)
    for each in (one, two):
        vote(each, "v")
        commit_all(each.root)
    one.git("push")
    assert pull(two.root, how) != 0
    if how == "--rebase":
        with pytest.raises(AcquisError, match="git rebase --continue"):
            two.sync()
        two.git("-c", "core.editor=true", "rebase", "--continue")
    settle(two, one)
    assert counters(one.root)["validations"] == 3
    assert two.git("status", "--porcelain") == ""


def test_a_plain_pull_does_not_swallow_a_hand_edit(one, two, settle):
    vote(one, "v")
    settle(one, two)
    vote(one, "v")
    one.sync()
    replace_in(two.file(), "validations: 1", "validations: 2  # once by hand")
    commit_all(two.root)
    assert pull(two.root) != 0
    settle(two, one)
    assert counters(one.root)["validations"] == 3


@pytest.mark.parametrize("as_submodule", [False, True])
def test_a_toolkit_that_is_its_own_repository(one, bare, remote, join, settle, as_submodule):
    git(one.root, "config", "--global", "protocol.file.allow", "always")
    shared, toolkit = bare("toolkit.git"), one.root / "toolkit"
    git(one.root, "clone", shared, "toolkit")
    (toolkit / "README.md").write_text("Shared lessons.\n")
    commit_all(toolkit)
    git(toolkit, "push")
    if as_submodule:
        one.git("submodule", "add", shared, "toolkit")
        commit_all(one.root)
        one.git("push")
    two = join("two")
    if not as_submodule:
        two.git("clone", shared, "toolkit")
    vote(one, "vvv")
    vote(two, "vvv", project="blog")
    vote(one, "vvv", "other")
    vote(two, "vvv", "other", project="blog", lesson="Another lesson.")
    settle(one, two)
    entries = ["node/jitter.md", "node/other-698fe9.md", "node/other.md"]
    assert published(shared) == ["README.md", *entries]
    assert "proven_in: [debug/blog]" in git(shared, "show", f"main:{entries[1]}")
    assert "debug/blog, debug/shop" in git(shared, "show", "main:node/jitter.md")
    assert not any(path.startswith("toolkit/") for path in published(remote))
    if as_submodule:
        assert git(remote, "rev-parse", "main:toolkit") == git(shared, "rev-parse", "main")
        assert one.git("status", "--porcelain") == two.git("status", "--porcelain") == ""


def test_two_brains_share_nothing_but_a_toolkit(tmp_path, bare):
    shared = bare("toolkit.git")
    brains = {project: Brain.init(tmp_path / project) for project in ("shop", "blog")}
    for project, brain in brains.items():
        git(brain.path, "clone", shared, "toolkit")
        vote(brain, "vvv", project=project)
    assert [len(brain.sync().sent) for brain in [*brains.values()] * 2] == [1, 1, 0, 0]
    assert "proven_in: [debug/blog, debug/shop]" in git(shared, "show", "main:node/jitter.md")


def test_memory_that_git_ignores_is_named(one):
    vote(one, "v")
    with (one.root / ".git/info/exclude").open("a") as rules:
        rules.write("*.jsonl\n")
    assert "agent-memory/_sessions/shop.jsonl" in " ".join(one.sync().notes)


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_commits_are_signed_if_git_is_set_to(one, two, remote, scratch_home):
    key, signers = scratch_home / "key", scratch_home / "signers"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    signers.write_text(f"tester@example.invalid {key.with_suffix('.pub').read_text()}")
    start = git(remote, "rev-parse", "main").strip()
    for name, value in {
        "gpg.format": "ssh",
        "gpg.ssh.allowedSignersFile": signers,
        "user.signingKey": key,
        "commit.gpgSign": "yes",
    }.items():
        one.git("config", "--global", name, value)
    for each in (one, two):
        vote(each, "v")
        each.sync()
    assert git(remote, "log", "--format=%G?", f"{start}..main").split() == ["G"] * 3

    subprocess.run(["ssh-keygen", "-q", "-p", "-P", "", "-N", "a phrase", "-f", key], check=True)
    vote(two, "v")
    said = acquis("sync", "--brain", two.root, expect=1).stderr
    assert "could not sign" in said and "Unlock your key" in said
    two.git("config", "commit.gpgSign", "false")
    assert two.sync().sent


def test_an_old_git_is_named(one, remote, tmp_path, monkeypatch):
    (old := tmp_path / "bin/git").parent.mkdir()
    old.write_text("#!/bin/sh\necho git version 2.28.1\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(old.parent))
    for attempt in (one.sync, lambda: Brain.init(tmp_path / "new", source=remote)):
        with pytest.raises(AcquisError, match=r"needs git 2\.29 or later, and this is .* 2\.28\.1"):
            attempt()
