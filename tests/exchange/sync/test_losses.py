"""Memory that goes from one machine stays on the others until a person confirms."""

import shutil
from contextlib import suppress

import pytest
from support import BY_HAND, acquis, counters, git, replace_in, snapshot, vote

from acquis import AcquisError, InvalidInput

SHOP, SPEC, ENTRY = "agent-memory/debug/shop", "agents/debug.md", "toolkit/node/jitter.md"


@pytest.fixture
def full(one):
    """A machine that has shared a lesson in a spec, an unproven one and a vetoed one."""
    (one.root / SPEC).write_text("Be brief.\n")
    vote(one, "vvv")
    vote(one, "vvv", project="blog")
    vote(one, "v", "pool")
    vote(one, "vvv", "banned")
    one.withdraw("banned")
    replace_in(one.file(), "  - pattern_id: pool", "  # ask the DBA\n  - pattern_id: pool")
    one.sync()
    return one


def remove(path):
    def accident(root):
        (shutil.rmtree if (root / path).is_dir() else type(root).unlink)(root / path)

    return accident


def cut(path, before=""):
    def accident(root):
        text = (root / path).read_text()
        (root / path).write_text(text[: text.rindex(before)] if before else "")

    return accident


def sparse(root):
    git(root, "sparse-checkout", "set", "agent-memory/debug/blog")


ACCIDENTS = {
    "sparse checkout": (sparse, "sparse-checkout disable"),
    "agent": (remove("agent-memory/debug"), "debug/blog (1 lesson: jitter; 3 votes"),
    "project": (remove(SHOP), "debug/shop (3 lessons: jitter, pool, banned; 7 votes"),
    "emptied counters": (cut(f"{SHOP}/kpi.yml"), "3 lessons"),
    "cut between items": (cut(f"{SHOP}/kpi.yml", "  - pattern_id"), "1 lesson: banned"),
    "cut within an item": (cut(f"{SHOP}/kpi.yml", " of banned"), "1 lesson: banned"),
    "cut and broken": (cut(f"{SHOP}/kpi.yml", ", 0]"), "3 lessons"),
    "trail": (remove(f"{SHOP}/observations.md"), "7 votes"),
    "cut trail": (cut(f"{SHOP}/observations.md", "## "), "1 vote"),
    "toolkit": (remove("toolkit"), "2 toolkit lessons"),
    "emptied entry": (cut(ENTRY), "1 toolkit lesson: jitter"),
    "decisions": (remove("agent-memory/_decisions"), "veto banned"),
    "ledgers": (remove("agent-memory/_sessions"), "the ledger of shop (7 sessions)"),
    "spec": (remove(SPEC), SPEC),
    "settings": (remove("acquis.toml"), "acquis.toml"),
}


@pytest.mark.parametrize(("accident", "named"), ACCIDENTS.values(), ids=ACCIDENTS)
def test_a_loss_is_named_and_held_back_until_it_is_restored(full, remote, accident, named):
    whole, tip = snapshot(full.root), git(remote, "rev-parse", "main")
    accident(full.root)
    damaged = snapshot(full.root)
    with pytest.raises(AcquisError, match=r"--lost restore.*--lost delete") as stop:
        full.sync()
    assert named in str(stop.value)
    assert snapshot(full.root) == damaged
    assert full.sync(lost="restore").sent == ()
    assert snapshot(full.root) == whole
    assert git(remote, "rev-parse", "main") == tip


@pytest.mark.parametrize(
    "accident",
    [
        remove("agent-memory/debug"),
        cut(f"{SHOP}/kpi.yml"),
        remove(f"{SHOP}/observations.md"),
        remove("agent-memory/_decisions"),
        remove(SPEC),
    ],
)
def test_restoring_keeps_later_votes_and_undoes_what_the_rules_did(full, two, settle, accident):
    accident(full.root)
    for key in ("pool", "later"):
        with suppress(AcquisError):  # beside an emptied list, the report waits
            vote(full, "v", key)
    full.promote()
    full.git("add", "-A")
    full.git("commit", "-m", "By hand")
    with pytest.raises(AcquisError, match="has gone"):
        full.sync()
    full.sync(lost="restore")
    settle(full, two)
    found = {key: counters(two.root, key)["validations"] for key in ("jitter", "pool", "later")}
    assert found == {"jitter": 3, "pool": 2, "later": 1}
    assert "# ask the DBA" in two.file().read_text()
    assert all(text in (two.root / SPEC).read_text() for text in ("Be brief.", "`jitter`"))
    assert "status: withdrawn" in (two.root / "toolkit/node/banned.md").read_text()


def test_what_was_committed_but_never_sent_is_restored_too(one, remote):
    vote(one, "vv")
    away = remote.rename(remote.with_name("away"))
    with pytest.raises(AcquisError, match="cannot be reached"):
        one.sync()
    shutil.rmtree(one.root / SHOP)
    away.rename(remote)
    assert "2 votes" in acquis("sync", "--brain", one.root, expect=1).stderr
    assert "Restored: debug/shop" in acquis("sync", "--brain", one.root, "--lost", "restore").stdout
    assert counters(one.root)["validations"] == 2


def test_a_confirmed_loss_travels_and_covers_no_later_one(full, two, remote):
    two.sync()
    shutil.rmtree(full.root / SHOP)
    away = remote.rename(remote.with_name("away"))
    with pytest.raises(AcquisError, match="cannot be reached"):
        full.sync(lost="delete")
    away.rename(remote)
    kpi = full.file(folder="debug/blog").rename(full.root / "aside")
    with pytest.raises(AcquisError, match=r"sent: debug/blog \(1 lesson: jitter\)\. Run"):
        full.sync()
    kpi.rename(full.file(folder="debug/blog"))
    full.sync()
    two.sync()
    assert not (two.root / SHOP).exists()
    assert "`jitter`" not in (two.root / SPEC).read_text()
    with pytest.raises(InvalidInput, match="'restore' or 'delete'"):
        full.sync(lost="yes")


def test_memory_that_moves_is_not_lost(full):
    memory = full.root / "agent-memory"
    full.archive("debug", "blog")
    full.sync()
    full.restore("debug", "blog")
    full.merge("pool", "jitter")
    full.sync()
    (memory / "debug/blog").rename(memory / "debug/site")
    (memory / "_sessions/blog.jsonl").rename(memory / "_sessions/site.jsonl")
    (full.root / "toolkit/node").rename(full.root / "toolkit/http")
    (memory / "README.md").unlink()
    vote(full, "v", "typo")
    full.sync()
    replace_in(full.file(), "pattern_id: typo", "pattern_id: retyped")
    assert full.sync().sent


@pytest.mark.parametrize("source", ["toolkit", "merge"])
def test_an_item_that_only_points_to_a_lesson_may_go(one, source):
    vote(one, "v")
    item = f"  - pattern_id: pointer\n    source: {source}\n"
    replace_in(one.file(), "patterns:\n", f"patterns:\n{item}")
    one.sync()
    replace_in(one.file(), item, "")
    assert one.sync().sent == (f"{SHOP}/kpi.yml",)


def test_a_brain_kept_by_hand_may_move_but_not_lose_its_trail(tmp_path, remote, machine):
    brain = machine(shutil.copytree(BY_HAND, tmp_path / "by-hand"))
    brain.sync(remote=str(remote))
    brain.file("", "debug/boutique").rename(brain.file("", "debug/magasin"))
    brain.sync()
    brain.file("observations.md", "debug/magasin").write_text("# Observations\n")
    with pytest.raises(AcquisError, match="trail section"):
        brain.sync()


def test_a_broken_folder_takes_no_lesson_down_with_it(full):
    replace_in(full.file(), "patterns:", "patterns: [")
    said = acquis("sync", "--brain", full.root).stdout
    assert "In step" not in said and "held back" in said
    assert full.sync().sent == ()


def test_an_unreadable_veto_promotes_nothing_and_a_mended_one_arrives(full, two, remote, settle):
    settle(full, two)
    [veto] = full.file("", "_decisions").iterdir()
    replace_in(veto, "kind: veto", "kind: [veto")
    tip = git(remote, "rev-parse", "main")
    with pytest.raises(AcquisError, match=rf"{veto.name}:\d.*until it is mended"):
        full.sync()
    assert git(remote, "rev-parse", "main") == tip

    full.git("commit", "-am", "By hand")
    full.git("push")
    with pytest.raises(AcquisError, match=veto.name):
        two.sync()
    replace_in(veto, "kind: [veto", "kind: veto")
    settle(full, two)
    assert "status: active" not in git(remote, "log", "-p", "--", "toolkit/node/banned.md")
