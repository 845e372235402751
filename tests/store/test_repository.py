"""Project identity, with real git."""

import subprocess

import pytest

from acquis.errors import BrokenFile
from acquis.formats.addresses import normalise_remote
from acquis.formats.projects import Claim, parse_claims, with_claims
from acquis.layout import LOCAL_PROJECTS, PROJECTS, Layout
from acquis.settings import Settings
from acquis.store.projects import claim_edits, resolve_project, settle_claim, unsent_private_claims
from acquis.store.repository import detect_stack, git_user, identify

ACME, OTHER = "git@example.com:acme/shop.git", "https://example.com/other/shop"
DEFAULTS = Settings()


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    git(folder, "commit", "--allow-empty", "-m", str(folder))


@pytest.fixture
def repository(tmp_path):
    def create(path, remote=None, commits=1):
        folder = tmp_path / path
        git(tmp_path, "init", "-b", "trunk", folder)
        for _ in range(commits):
            commit(folder)
        if remote:
            git(folder, "remote", "add", "origin", remote)
        return folder

    return create


@pytest.fixture
def layout(tmp_path):
    (tmp_path / "memory/agent-memory").mkdir(parents=True)
    return Layout(tmp_path / "memory")


@pytest.fixture
def close(tmp_path, layout):
    """Do to the brain what a close in a folder does, and give the project."""

    def run(folder, settings=DEFAULTS):
        name, _, claim = resolve_project(layout, settings, folder)
        (tmp_path / "memory/agent-memory/debug" / name).mkdir(parents=True, exist_ok=True)
        for edit in claim_edits(layout.read, settings, claim):
            (tmp_path / "memory" / edit.path).write_bytes(edit.after)
        return name

    return run


@pytest.mark.parametrize(
    ("remote", "urls"),
    [
        (
            "example.com/acme/shop",
            "git@example.com:acme/shop.git ssh://git@Example.com:2222/Acme/Shop.git/"
            " https://example.com/acme/shop/ https://bot:p@s/s@example.com:443/acme/shop.git"
            " git://example.com/acme/shop example.com:/acme/shop https://example.com/acme/shop?t=1",
        ),
        (
            "github.com/acme/shop",
            "git@github.com-work:acme/shop ssh://git@ssh.github.com:443/acme/shop.git",
        ),
        (
            "dev.azure.com/acme/web/shop",
            "git@ssh.dev.azure.com:v3/acme/web/shop https://acme@dev.azure.com/acme/web/_git/shop"
            " https://acme.visualstudio.com/web/_git/shop",
        ),
        ("", r"/srv/git/shop.git ../shop file:///srv/shop C:\code\shop C:/code/shop ./a:b"),
    ],
)
def test_every_spelling_of_a_remote_is_one(remote, urls):
    assert {normalise_remote(url) for url in urls.split()} == {remote}


@pytest.mark.parametrize("remote", [ACME, None])
def test_worktrees_clones_and_subfolders_are_one_project(tmp_path, repository, close, remote):
    shop = repository("shop", remote, commits=2)
    (shop / "src/deep").mkdir(parents=True)
    git(shop, "worktree", "add", "../pages")
    git(tmp_path / "pages", "checkout", "--orphan", "site")
    commit(tmp_path / "pages")
    git(tmp_path, "clone", "shop", "copy")
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), "shallow")
    folders = ("pages", "shop", "shop/src/deep", "copy", "shallow")
    assert {close(tmp_path / folder) for folder in folders} == {"shop"}


def test_a_shallow_clone_has_no_false_first_commit(tmp_path, repository):
    git(tmp_path, "clone", "--depth=1", repository("shop", commits=2).as_uri(), "shallow")
    git(tmp_path / "shallow", "remote", "remove", "origin")
    assert identify(tmp_path / "shallow")[:3] == ("shallow", "", "")


def test_namesakes_and_forks_are_two_projects(tmp_path, repository, close):
    first, local = repository("a/shop", ACME), repository("c/shop")
    git(tmp_path, "clone", first, "b/shop")
    git(tmp_path / "b/shop", "remote", "set-url", "origin", OTHER)
    expected = ["shop", "other-shop", f"shop-{git(local, 'rev-parse', 'HEAD')[:7]}"]
    for _ in range(2):
        assert [close(tmp_path / parent / "shop") for parent in "abc"] == expected


@pytest.mark.parametrize("has_namesake", [False, True])
def test_memory_is_kept_on_gaining_a_commit_and_a_remote(repository, close, has_namesake):
    taken = close(repository("elsewhere/draft")) if has_namesake else ""
    draft = repository("draft", commits=0)
    names = {close(draft)}
    commit(draft)
    names.add(close(draft))
    git(draft, "remote", "add", "github", ACME)
    names |= {close(draft), close(repository("clone", "https://example.com/acme/shop", commits=0))}
    assert len(names) == 1
    assert taken not in names


def test_an_unclaimed_folder_is_adopted(tmp_path, repository, close):
    (tmp_path / "memory/agent-memory/vps/Mon Projet").mkdir(parents=True)
    assert close(repository("mon-projet", ACME)) == "mon-projet"


def test_namesakes_that_resolve_at_once_end_as_two(repository, layout, close):
    _, _, late = resolve_project(layout, DEFAULTS, repository("b/shop", OTHER))
    assert close(repository("a/shop", ACME)) == late.project
    assert settle_claim(layout.read, late).project == "other-shop"


def test_a_private_project_leaves_the_shared_file(tmp_path, repository, layout, close):
    shop = repository("shop", ACME)
    close(shop)
    close(repository("blog"), settings := Settings(private_projects=frozenset(["shop"])))
    for edit in claim_edits(layout.read, settings, hidden=unsent_private_claims(layout, settings)):
        (tmp_path / "memory" / edit.path).write_bytes(edit.after)
    assert [claim.project for claim in parse_claims(layout.read(PROJECTS), "")] == ["blog"]
    assert b"acme/shop" in layout.read(LOCAL_PROJECTS)
    assert str(tmp_path).encode() not in layout.read(PROJECTS) + layout.read(LOCAL_PROJECTS)


def test_a_broken_file_is_not_rewritten_and_still_tells_namesakes_apart(
    tmp_path, repository, layout, close
):
    close(repository("a/shop", ACME))
    broken = b"<<<<<<< HEAD\n" + layout.read(PROJECTS)
    (tmp_path / "memory" / PROJECTS).write_bytes(broken)
    assert close(repository("b/shop", OTHER)) == "other-shop"
    assert layout.read(PROJECTS) == broken
    assert b"other-shop" in layout.read(LOCAL_PROJECTS)


def test_claims_are_updated_in_the_files_own_style():
    kept = b"# mine\r\n  - project: no\r\n    remote: a/b  # why\r\n"
    data = kept + b"  - project: gone\r\n    first_commit: 12e4"
    updated = with_claims(data, "", [Claim("no", "a/b"), Claim("new", "", "123")])
    assert updated == kept + b'  - {project: new, first_commit: "123"}\r\n'
    assert parse_claims(with_claims(b"[]", "", [Claim("a", "b")]), "") == [Claim("a", "b")]
    with pytest.raises(BrokenFile, match="f:2: each item"):
        parse_claims(b"- {project: a, remote: b}\n- shop", "f")


def test_an_inherited_git_dir_is_ignored(repository, monkeypatch):
    shop, blog = repository("shop"), repository("blog", ACME)
    expected = identify(shop)
    monkeypatch.setenv("GIT_DIR", str(blog / ".git"))
    assert identify(shop) == expected


def test_a_shorthand_remote_is_expanded(repository):
    shop = repository("shop", "ex:acme/shop")
    git(shop, "config", "url.git@example.com:.insteadOf", "ex:")
    assert identify(shop).remote == "example.com/acme/shop"


def test_without_a_repository_or_git_the_folder_names_the_project(
    tmp_path, repository, close, monkeypatch
):
    shop = repository("shop", ACME)
    close(shop)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("GIT_AUTHOR_NAME", raising=False)
    assert (close(shop), close(tmp_path / "Mes Notes"), git_user()) == ("shop", "mes-notes", "")


@pytest.mark.parametrize(
    ("files", "stack"),
    [("", ""), ("package.json", "node"), ("package.json Gemfile", "ruby"), ("A.csproj", "dotnet")],
)
def test_the_stack_comes_from_manifests(tmp_path, files, stack):
    for name in files.split():
        (tmp_path / name).touch()
    assert detect_stack(tmp_path) == stack
