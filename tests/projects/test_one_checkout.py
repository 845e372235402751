"""One checkout is one project, whatever happens to it; a namesake is another."""

import shutil

import pytest
from support import git, report

from acquis.layout import Layout
from acquis.settings import Settings
from acquis.store.projects import likely_splits


def _moved(checkout):
    git(checkout, "remote", "remove", "origin") if git(checkout, "remote") else None
    git(checkout, "remote", "add", "origin", "git@zeta.test:zeta/gate")
    return checkout


def _renamed(checkout):
    return checkout.rename(checkout.with_name("renamed"))


def _committed(checkout):
    git(checkout, "commit", "--allow-empty", "-m", "More")
    return checkout


def _rewritten(checkout):
    git(checkout, "commit", "--allow-empty", "--amend", "-m", "Another start")
    return checkout


def _without_history(checkout):
    shutil.rmtree(checkout / ".git")
    return checkout


def _cloned_again(checkout):
    git(checkout.parent, "clone", checkout, "fresh")
    shutil.rmtree(checkout)
    return (checkout.parent / "fresh").rename(checkout)


@pytest.mark.parametrize(
    ("remote", "commits", "changes"),
    [
        ("acme/shop", 1, [_moved]),
        ("acme/shop", 1, [_renamed, _rewritten, _moved]),
        ("acme/shop", 1, [_cloned_again, _moved]),
        ("acme/shop", 1, [_without_history]),
        ("acme/shop", 0, [_moved]),
        (None, 0, [_renamed]),
        (None, 0, [_renamed, _committed, _moved]),
        (None, 1, [_rewritten]),
        (None, 1, [_renamed, _moved]),
    ],
)
def test_one_checkout_never_counts_as_two(alone, repository, remote, commits, changes):
    checkout = repository("shop", remote, commits)
    alone.work(checkout, "vvv")
    for change in changes:
        checkout = change(checkout)
    assert alone.work(checkout, "vvv") == "shop"
    assert (alone.folders(), "jitter" in alone.spec()) == (["shop"], False)


def test_a_checkout_that_was_never_sighted_is_known_by_its_name_and_history(alone, repository):
    alone.work(shop := repository("shop", "acme/shop"), "vvv")
    (alone.root / ".acquis/checkouts.json").unlink()
    template = shutil.copytree(shop, shop.with_name("blog"))
    git(template, "remote", "set-url", "origin", "example.com:acme/blog")
    assert [alone.work(template), alone.work(_moved(shop))] == ["blog", "shop"]


def test_a_clone_of_the_new_address_follows(me, teammate, repository):
    me.work(shop := repository("shop", "acme/shop"))
    me.work(_moved(shop))
    me.sync()
    teammate.sync()
    assert teammate.work(_moved(repository("gate", commits=0))) == "shop"


def test_a_checkout_stays_put_when_a_fresh_clone_claimed_its_new_address(alone, repository):
    alone.work(shop := repository("shop", "acme/shop"), "vvv")
    git(shop.parent, "clone", shop, "fresh")
    assert alone.work(_moved(shop.parent / "fresh")) == "gate"
    assert {alone.work(_moved(shop)) for _ in range(3)} == {"shop"}


@pytest.mark.parametrize("next_in", ["shop", "fresh"])
def test_a_moved_repository_that_was_cloned_again_is_joined(alone, repository, next_in):
    alone.work(shop := repository("shop", "acme/shop"), "vvv")
    git(shop.parent, "clone", shop, "fresh")
    alone.work(_moved(shop.parent / "fresh"), "vvv")
    [split] = likely_splits(Layout(alone.root), Settings())
    assert "`acquis project --project gate --join shop`" in split.message
    _moved(shop)
    receipt = alone.close(report(project=""), cwd=shop.parent / next_in)
    assert receipt.events[0].project == "shop" and "Joined gate to shop" in receipt.notes[0]
    assert (alone.folders(), "jitter" in alone.spec()) == (["shop"], False)
    assert likely_splits(Layout(alone.root), Settings()) == []


def test_a_checkout_pointed_at_an_unrelated_project_is_not_joined_to_it(alone, repository):
    alone.work(shop := repository("shop", "acme/shop"))
    alone.work(gate := _moved(repository("gate")))
    assert [alone.work(_moved(shop)), alone.work(gate)] == ["shop", "gate"]


def test_a_fork_in_another_checkout_is_another_project(alone, repository):
    alone.work(shop := repository("shop", "acme/shop"), "vvv")
    alone.work(_moved(shutil.copytree(shop, shop.with_name("fork"))), "vvv")
    assert (alone.folders(), "jitter" in alone.spec()) == (["gate", "shop"], True)


def test_another_repository_in_the_same_place_is_another_project(alone, repository):
    alone.work(checkout := repository("work", "acme/shop"))
    shutil.rmtree(checkout)
    assert alone.work(_rewritten(repository("work", "acme/blog"))) == "blog"


@pytest.mark.parametrize("commits", [0, 1])
@pytest.mark.parametrize("first", [0, 1])
def test_a_plain_folder_and_its_namesake_keep_their_own(alone, repository, plain, first, commits):
    folders = [plain("a/shop"), repository("b/shop", None, commits)]
    folders = [folders[first], folders[1 - first]]
    names = [alone.work(folder) for folder in folders]
    assert names[0] == "shop" != names[1]
    assert [alone.project(folder) for folder in folders] == names


def test_a_plain_folder_finds_the_memory_of_its_name_and_keeps_it_in_git(alone, plain):
    alone.work(".", project="notes")
    notes = plain("notes")
    assert alone.work(notes) == "notes"
    git(notes, "init")
    assert alone.work(_moved(_committed(notes))) == "notes"


def test_the_subfolders_of_a_plain_folder_are_that_folder(alone, plain):
    alone.work(plain("notes"))
    (plain("tool") / "pyproject.toml").touch()
    inside = map(plain, ("notes/2026", "tool/src", "tool/tests"))
    assert [alone.work(folder) for folder in inside] == ["notes", "tool", "tool"]


def test_a_folder_of_checkouts_does_not_take_in_what_it_holds(alone, repository, plain):
    alone.work(repository("shop").parent)
    assert alone.work(plain("notes")) == "notes"


def test_damaged_sightings_stop_nothing(alone, repository):
    alone.work(shop := repository("shop", "acme/shop"))
    for damage in ("{", "7", "[[1, 2, 3, 4, 5, [], []]]", '{"a": 1}'):
        (alone.root / ".acquis/checkouts.json").write_text(damage)
        assert alone.work(shop) == "shop"
