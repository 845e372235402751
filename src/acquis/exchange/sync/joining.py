"""Giving a brain its remote: `sync --remote`, and `init --from`."""

import os
import shutil
from collections.abc import Iterable

from acquis import filesystem
from acquis.errors import AcquisError, InvalidInput
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import SUBMODULE, Git, GitFailed, require_git
from acquis.exchange.sync.paths import LOCAL
from acquis.exchange.sync.remote import address, branches
from acquis.formats.addresses import normalise_remote
from acquis.layout import AGENTS, MEMORY, TOOLKIT, Layout


def connect(layout: Layout, url: str) -> None:
    """Make a repository of a brain if it is in none, with this address as its remote."""
    _branches(url := address(url))
    checkout = Checkout.of_brain(layout)
    is_tracked = checkout and (not checkout.prefix or checkout.tree(checkout.git.resolve("HEAD")))
    git = checkout.git if checkout and is_tracked else Git(layout.root)
    if not is_tracked:
        git.run("init", "--quiet")
    names = git.run("remote").split()
    known = [git.run("config", f"remote.{name}.url") for name in names]
    if not names:
        git.run("remote", "add", "--", "origin", url)
    elif _same(url) not in map(_same, known):
        raise AcquisError(
            f"the repository at {git.folder} has another remote already. Choose another folder, or "
            f"change it with `git remote set-url {names[0]} URL`."
        )


def clone(layout: Layout, url: str) -> None:
    """Fill a new or empty folder from a shared brain, or leave it as it was."""
    require_git()
    url, existed = address(url), os.path.isdir(layout.root)
    if existed and os.listdir(layout.root):
        raise InvalidInput(f"{layout.root} is neither empty nor a brain. Name a new folder.")
    first = [f"--branch={name}" for name in _branches(url)[:1]]
    os.makedirs(layout.root, exist_ok=True)
    git = Git(layout.root)
    try:
        # A link is written as a small plain file, so that none can lead a read or a write outside.
        options = ("--quiet", "--config", "core.symlinks=false", *first)
        git.run("clone", *options, "--", url, ".", may_ask=True)
        tree = git.tree(git.resolve("HEAD"))
        below = (path.partition(f"/{MEMORY}/")[0] for path in tree if f"/{MEMORY}/" in path)
        folders = [folder for folder in below if not folder.endswith(".claude")]
        if folders and not layout.exists():
            raise InvalidInput(
                f"that repository keeps its brain in {folders[0]}/, beside other files. "
                "Clone it with git, and use that folder as the brain."
            )
        if TOOLKIT in tree and tree[TOOLKIT].mode == SUBMODULE:
            git.run("submodule", "--quiet", "update", "--init", "--", TOOLKIT, may_ask=True)
    except AcquisError:
        _remove(layout, os.listdir(layout.root))
        if not existed:
            os.rmdir(layout.root)
        raise
    _remove(layout, LOCAL)  # another machine's, committed by mistake
    for folder in {TOOLKIT, AGENTS} - {*os.listdir(layout.root)}:  # git keeps no empty folder
        os.mkdir(layout.absolute(folder))


def _remove(layout: Layout, paths: Iterable[str]) -> None:
    for path in filter(os.path.lexists, map(layout.absolute, paths)):
        (shutil.rmtree if os.path.isdir(path) else filesystem.remove)(path)


def _branches(url: str) -> list[str]:
    try:
        return branches(Git("."), url)
    except GitFailed as error:
        raise AcquisError(
            f"that repository cannot be reached: {error} Nothing was changed."
        ) from None


def _same(url: str) -> str:
    return normalise_remote(url) or os.path.realpath(url.removeprefix("file://"))
