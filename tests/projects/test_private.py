"""Privacy belongs to the repository and to what lies inside it, under whatever name."""

import shutil

import pytest
from support import acquis, git

from acquis.layout import Layout
from acquis.settings import Settings
from acquis.store.projects import unmatched_tables

SECRET = "hush"
RULES = f"# Rules\n\n- Always run the {SECRET} migration before you deploy.\n"


def traces(history, *names):
    return [word for word in (SECRET, "portal", *names) if word in history]


def move(checkout, address):
    git(checkout, "remote", "set-url", "origin", address)


@pytest.fixture
def portal(me, repository):
    me.hide()
    return repository("portal", "acme/portal", commits=2)


@pytest.mark.parametrize("forgets", [False, True])
@pytest.mark.parametrize(
    "address", ["git@example.com:zeta/portal", "https://zeta.test/a/portal", "zeta.test:zeta/gate"]
)
def test_after_the_remote_moves(me, portal, pushed, address, forgets):
    me.work(portal, lesson=SECRET)
    if forgets:
        (me.root / ".acquis/checkouts.json").unlink()
    move(portal, address)
    me.work(portal.rename(portal.with_name("renamed")), "vvv", SECRET)
    assert traces(pushed(), "zeta", "renamed") == []


@pytest.mark.parametrize("since", ["the start", "its last close", "an earlier release"])
def test_when_the_table_names_the_folder(me, repository, pushed, monkeypatch, since):
    checkout = repository("portal", "acme/storefront")
    if since == "the start":
        me.hide()
    project = me.work(checkout, "vvv", SECRET)
    me.hide()
    if since == "an earlier release":
        (me.root / ".acquis/checkouts.json").unlink()
        monkeypatch.chdir(checkout)
    assert traces(pushed(), "storefront") == []

    assert me.work(repository("elsewhere", "acme/storefront"), lesson=SECRET) == project
    assert traces(pushed(), "storefront") == []
    assert unmatched_tables(Layout(me.root), Settings()) == []


def test_when_a_teammates_repository_has_the_name(me, teammate, repository, pushed):
    teammate.work(repository("theirs/portal", "other/portal"))
    teammate.sync()
    me.sync()
    me.hide()
    assert me.work(repository("portal", "acme/portal"), "vvv", SECRET) == "acme-portal"
    history = pushed()
    assert (SECRET in history, "acme" in history, "jitter" in history) == (False, False, True)


def _subfolder(portal, repository):
    (portal / "a/b").mkdir(parents=True)
    return portal / "a/b"


def _nested(portal, repository):
    return repository("portal/vendor/inner", "acme/inner")


def _submodule(portal, repository):
    source = repository("inner", "acme/inner")
    git(portal, "-c", "protocol.file.allow=always", "submodule", "add", source)
    return portal / "inner"


def _worktree(portal, repository):
    git(portal, "worktree", "add", "../inner")
    return portal.parent / "inner"


def _nested_in_a_worktree(portal, repository):
    git(portal, "worktree", "add", "../tree")
    return repository("tree/inner", "acme/inner")


def _anothers_worktree(portal, repository):
    git(repository("inner", "acme/inner"), "worktree", "add", portal / "tree")
    return portal / "tree"


def _link_to_it(portal, repository):
    (portal.parent / "inner").symlink_to(_nested(portal, repository))
    return portal.parent / "inner"


def _link_in_it(portal, repository):
    (portal / "link").symlink_to(repository("inner", "acme/inner"))
    return portal / "link"


def _shallow_clone(portal, repository):
    git(portal.parent, "clone", "--depth=1", portal.as_uri(), "inner")
    return portal.parent / "inner"


def _fork(portal, repository):
    git(portal.parent, "clone", portal, "inner")
    move(portal.parent / "inner", "git@example.com:me/inner")
    return portal.parent / "inner"


def _with_it_upstream(portal, repository):
    git(inner := repository("inner", "me/inner"), "remote", "add", "up", "example.com:acme/portal")
    return inner


@pytest.mark.parametrize(
    "make",
    [
        *(_subfolder, _nested, _submodule, _worktree, _nested_in_a_worktree, _anothers_worktree),
        *(_link_to_it, _link_in_it, _shallow_clone, _fork, _with_it_upstream),
    ],
)
def test_from_inside_it_and_from_its_relatives(me, portal, repository, pushed, make):
    me.work(portal, lesson=SECRET)
    me.work(make(portal, repository), "vvv", SECRET)
    me.work(repository("blog", "acme/blog"))
    history = pushed()
    assert (traces(history, "inner"), "acme/blog" in history) == ([], True)


@pytest.mark.parametrize("table_first", [True, False])
@pytest.mark.parametrize("kind", ["plain", "no commit", "repository", "link"])
def test_whatever_the_private_folder_is(me, plain, repository, pushed, kind, table_first):
    if kind == "link":
        (top := plain("links") / "portal").symlink_to(repository("real", "acme/real"))
    else:
        top = (
            plain("portal") if kind == "plain" else repository("portal", None, kind != "no commit")
        )
    (top / "notes").mkdir()
    git(top, "init", "inner")
    if table_first:
        me.hide()
    for folder in ("notes", "inner", "."):
        me.work(top / folder, "vvv", SECRET)
    me.hide()
    assert traces(pushed(), "inner", "notes.jsonl", "real") == []


@pytest.mark.parametrize("other", ["blog", "unheard-of"])
def test_another_name_given_inside_it(me, portal, repository, pushed, other):
    me.work(repository("blog", "acme/blog"))
    arguments = ("--outcome=validated", f"--title={SECRET}", f"--project={other}")
    done = acquis("close", *arguments, "--brain", me.root, cwd=portal)
    assert f"Filed under portal, not {other}" in done.stdout
    history = pushed()
    assert (traces(history, "unheard"), "jitter" in history) == ([], True)


@pytest.mark.parametrize("given", ["file", "folder", "parent", "link", "client", "inside"])
def test_by_import(me, portal, plain, scratch_home, pushed, monkeypatch, given):
    kept = scratch_home / ".claude/projects/-home-someone-code-portal/memory"
    kept.mkdir(parents=True)
    for folder in (portal, kept, outside := plain("../outside")):
        (folder / "CLAUDE.md").write_text(RULES)
    (outside / "link.md").symlink_to(portal / "CLAUDE.md")
    paths = {"file": portal / "CLAUDE.md", "folder": portal, "parent": portal.parent}
    paths |= {"link": outside / "link.md", "client": kept, "inside": outside / "CLAUDE.md"}
    if given == "inside":
        monkeypatch.chdir(portal)
    imported = me.import_files(paths[given], project="blog")
    assert (imported.project, len(imported.events)) == ("portal", 1)
    assert traces(pushed()) == []


def test_a_table_in_the_shared_file_holds_too(me, repository, pushed):
    me.hide(file="acquis.toml")
    me.set("# Mine.\nbudget = 900  # tokens\n")
    me.work(repository("a/portal", "acme/portal"), lesson=SECRET)
    me.work(repository("b/portal", "zeta/portal"), lesson=SECRET)
    assert traces(pushed(), "acme", "zeta") == ["portal"]
    assert (me.root / "acquis.local.toml").read_text() == (
        "# Mine.\nbudget = 900  # tokens\n\n"
        "[projects.zeta-portal]\nprivate = true # because portal is\n"
    )


def test_what_is_only_near_it_stays_shared(me, portal, repository, pushed):
    sibling = _fork(portal, repository)
    me.work(sibling)
    me.work(portal, lesson=SECRET)
    me.work(sibling, lesson="still")
    (monorepo := repository("mono", "acme/mono") / "portal").mkdir()
    me.work(monorepo, lesson="also")
    history = pushed()
    assert (traces(history), "still" in history, "also" in history) == ([], True, True)


def test_nothing_is_recorded_inside_a_project_that_is_off(alone, repository):
    alone.set('switched_off = ["portal"]')
    portal, inner = repository("portal", "acme/storefront"), repository("portal/inner", "a/inner")
    (portal / "CLAUDE.md").write_text(RULES)
    assert [alone.work(portal), alone.work(inner), alone.work(portal, project="blog")] == [None] * 3
    assert alone.import_files(portal).patterns == ()
    assert sorted(path.name for path in (alone.root / "agent-memory").glob("[!.R]*")) == [
        "_template"
    ]


def test_names_that_match_nothing_are_reported_where_they_stand(alone, repository):
    alone.work(repository("portal", "acme/storefront"), stack="Deno Fresh")
    alone.set("# portl\n[projects.portal]\nprivate = true\n\n[projects.portl]\nprivate = true\n")
    alone.set(
        'switched_off = [\n"never-seen",\n"storefrnt"]\n[stacks.deno-fresh]\nthreshold = 2\n'
        "[stacks.pyton]\nthreshold = 2\n",
        "acquis.toml",
    )
    problems = unmatched_tables(Layout(alone.root), Settings())
    assert [(it.path, it.line, it.message.rpartition(" ")[2]) for it in problems] == [
        ("acquis.toml", 6, "'python'?"),
        ("acquis.toml", 3, "'storefront'?"),
        ("acquis.local.toml", 5, "'portal'?"),
    ]


def test_a_copy_of_the_checkout_is_private_too(me, portal, pushed):
    me.work(portal, lesson=SECRET)
    git(copy := shutil.copytree(portal, portal.with_name("copy")), "remote", "remove", "origin")
    me.work(copy, lesson=SECRET)
    assert traces(pushed(), "copy.jsonl") == []


def test_project_says_when_the_variable_switches_sessions_off(alone, repository, monkeypatch):
    shop = repository("shop")
    assert "ACQUIS_OFF" not in acquis("project", "--brain", alone.root, cwd=shop).stdout
    monkeypatch.setenv("ACQUIS_OFF", "1")
    assert "ACQUIS_OFF is set" in acquis("project", "--brain", alone.root, cwd=shop).stdout


def test_a_shallow_clone_of_its_new_remote(me, portal, repository, pushed):
    me.work(portal, lesson=SECRET)
    git(portal.parent, "clone", "--depth=1", portal.as_uri(), "inner")
    git(portal.parent, "clone", "--depth=1", repository("blog").as_uri(), "unrelated")
    move(portal.parent / "unrelated", "git@example.com:zeta/blog")
    for checkout in (portal, portal.parent / "inner"):
        move(checkout, "git@example.com:newco/webapp")
    me.work(portal.parent / "inner", "vvv", SECRET)
    me.work(portal.parent / "unrelated")
    history = pushed()
    assert traces(history, "newco") == [] and "jitter" in history


@pytest.mark.parametrize("was_seen", [False, True])
@pytest.mark.parametrize("below", ["", "src"])
def test_a_worktree_that_has_lost_its_main_checkout(me, portal, pushed, tmp_path, was_seen, below):
    if was_seen:
        me.work(portal, lesson=SECRET)
    git(portal, "worktree", "add", tmp_path / "trees/feature")
    portal.parent.rename(tmp_path / "moved")
    (folder := tmp_path / "trees/feature" / below).mkdir(exist_ok=True)
    me.work(folder, "vvv", SECRET)
    assert traces(pushed(), "feature") == []


def test_sharing_says_when_a_folder_above_keeps_it_private(me, portal, repository):
    inner = repository("portal/inner", "acme/inner")
    me.set("[projects.portal]\nprivate = true\n[projects.inner]\nprivate = true\n")
    notes = me.change_project(inner, private=False).notes
    assert "It stays private, as part of portal." in notes


def test_an_edit_that_is_typed_there_changes_only_its_copy(me, portal, repository, pushed):
    me.work(repository("blog", "acme/blog"), "vvv")
    me.work(portal)
    acquis("edit", "jitter", "--lesson", "The tapir needs 5s.", "--brain", me.root, cwd=portal)
    assert "tapir" in me.context(agent="debug", project="portal").text
    assert "tapir" not in pushed()


def test_words_about_a_shared_lesson_come_with_a_warning(me, portal, repository):
    def said(*arguments):
        return " ".join(acquis(*arguments, "--brain", me.root, cwd=portal).stdout.split())

    me.work(repository("blog", "acme/blog"))
    me.work(portal, lesson="own")
    assert "a sync will share what you typed" in said("edit", "jitter", "--lesson", "Wait.")
    assert "a sync will share your reason" in said("withdraw", "jitter", "--reason", "slow")
    assert "will share" not in said("edit", "own", "--lesson", "Wait.")
    assert "will share" not in said("withdraw", "own", "--reason", "slow")
