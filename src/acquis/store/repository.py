"""Which repository a folder belongs to, and what it is built with."""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote

from acquis.formats.addresses import normalise_remote
from acquis.names import canonical
from acquis.stacks import stacks_in

_NAMELESS = "default"
_MAX_LOCAL_HOPS = 4
_GIT_SECONDS = 20


class Repository(NamedTuple):
    """What a folder is known by. Outside a repository it has only a name and a root."""

    name: str
    remote: str = ""
    first_commit: str = ""
    root: str = ""
    mark: str = ""  # of this checkout: its worktrees share it, a rename keeps it, a copy does not
    remotes: tuple[str, ...] = ()  # all of them, `remote` first
    homes: tuple[str, ...] = ()  # the checkout, its main worktree, and what it was cloned from

    @property
    def is_plain(self) -> bool:
        return not self.homes


def identify(folder: str | os.PathLike[str]) -> Repository:
    """The repository around a folder.

    Its first commit costs a walk of the history, so it is left empty when there is a remote: ask
    `first_commit` if it matters.
    """
    if not (root := checkout_root(folder)):
        root = os.path.realpath(folder)
        return Repository(name_of(root), root=root)
    git_dir = _git_dir(root)
    origin = _origin(root, git_dir, _MAX_LOCAL_HOPS)
    commit = "" if origin.remote else first_commit(root) or first_commit(origin.root)
    return origin._replace(first_commit=commit, root=root, mark=_mark(git_dir))


def folders_above(folder: str) -> list[str]:
    """Nearest first, and short of the home folder: what holds everything says nothing."""
    home = os.path.join(os.path.realpath(os.path.expanduser("~")), "")
    above = []
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        if not home.startswith(os.path.join(folder, "")):
            above.append(folder)
    return above


def lost_home(folder: str) -> str:
    """Where the main checkout was, if this folder is a worktree that can no longer find it."""
    pointer = _first_line(os.path.join(folder, ".git"))
    if not pointer.startswith("gitdir: ") or _git_dir(folder):
        return ""
    home = re.split(r"/\.git/|(?<=\.git)/worktrees/", pointer.removeprefix("gitdir: "))[0]
    return os.path.realpath(os.path.join(folder, home))


def has_git() -> bool:
    return bool(_git(os.sep, "--version"))


def name_of(path: str) -> str:
    """The name that a folder or a remote gives its project."""
    return canonical(os.path.basename(path).removesuffix(".git")) or _NAMELESS


def checkout_root(folder: str | os.PathLike[str]) -> str:
    """The top of the checkout around a folder; empty outside one. It starts no process."""
    root = os.path.realpath(folder)
    while not _git_dir(root):
        root, child = os.path.dirname(root), root
        if root == child:
            return ""
    return root


def first_commit(root: str) -> str:
    """The root of the main line of history. Empty when there is none, or it was not fetched."""
    git_dir = _git_dir(root) or _common_dir(root)
    if not git_dir or os.path.exists(os.path.join(git_dir, "shallow")):
        return ""
    walk = ("--no-replace-objects", "rev-list", "--first-parent", "--max-parents=0")
    # Not simply HEAD: a worktree may be on an orphan branch, such as gh-pages.
    for tips in (("refs/heads/main", "refs/heads/master"), ("main-worktree/HEAD",), ("--all",)):
        if roots := _git(root, *walk, "--ignore-missing", *tips, "--").split():
            return roots[-1]
    return ""


def ignored(root: str, paths: list[str]) -> list[str]:
    """Those of the paths that git ignores."""
    return _git(root, "-c", "core.quotePath=false", "check-ignore", "--", *paths).splitlines()


def detect_stack(root: str | os.PathLike[str]) -> str:
    """The stack that a folder's manifests point to; empty if it has none."""
    return next(iter(stacks_in(root)), "")


def git_user() -> str:
    """The name that git would sign a commit with; empty if none is set."""
    return os.environ.get("GIT_AUTHOR_NAME") or _git(".", "config", "user.name").strip()


def published(folder: str, path: str) -> bytes | None:
    """A file as the branch that this folder's checkout follows was last seen to have it."""
    return _git_bytes(folder, "cat-file", "blob", f"@{{upstream}}:./{path}") or None


def _origin(root: str, git_dir: str, hops: int) -> Repository:
    """A repository with its remote or, for a clone of a local one, its source."""
    # A worktree is named after the main checkout, and a bare repository after its own folder.
    hidden = os.path.basename(git_dir).startswith(".")
    is_submodule = f"{os.sep}.git{os.sep}modules{os.sep}" in git_dir
    main = root if is_submodule else os.path.dirname(git_dir) if hidden else git_dir
    origin = Repository(name_of(main), root=root)
    remotes, homes = list[str](), [root, main]
    for url in _remote_urls(git_dir):
        if remote := normalise_remote(url):
            found = Repository(name_of(remote), remote, remotes=(remote,))
        elif hops and (cloned := _local_source(root, url, hops - 1)):
            found = cloned
        else:
            continue
        remotes += found.remotes
        homes += found.homes
        origin = origin if origin.remote else found
    return origin._replace(remotes=tuple(remotes), homes=tuple(dict.fromkeys(homes)))


def _local_source(root: str, url: str, hops: int) -> Repository | None:
    path = unquote(url.removeprefix("file://")) if url.startswith("file://") else url
    source = os.path.realpath(os.path.join(root, os.path.expanduser(path)))
    git_dir = _git_dir(source) or _common_dir(source)
    return _origin(source, git_dir, hops) if git_dir else None


def _mark(git_dir: str) -> str:
    """Inodes are reused, so the time of a file that git writes only once goes with it."""
    try:
        created = os.stat(os.path.join(git_dir, "description")).st_mtime_ns
        return f"{os.stat(git_dir).st_ino}-{created}"
    except OSError:
        return ""


def _remote_urls(git_dir: str) -> list[str]:
    """The address of each remote, `origin` first."""
    config = os.path.join(git_dir, "config")
    listed = _git(git_dir, "config", "-z", "--file", config, "--get-regexp", r"^remote\..*\.url$")
    remotes = [item.partition("\n") for item in listed.split("\0") if item]
    remotes.sort(key=lambda remote: (remote[0] != "remote.origin.url", remote[0]))
    return [_expanded(url, git_dir) for _, _, url in remotes if url]


def _expanded(url: str, git_dir: str) -> str:
    """Resolve a shorthand such as `gh:acme/shop`. A full address is not sent to its mirror."""
    if re.match(r"\w+:(?!//)", url):
        return _git(git_dir, "ls-remote", "--get-url", "--", url).strip() or url
    return url


def _git_dir(root: str) -> str:
    """The folder where a checkout and all its worktrees keep their history; empty if none."""
    dot_git = os.path.join(root, ".git")
    pointer = _first_line(dot_git).removeprefix("gitdir: ")
    return _common_dir(os.path.join(root, pointer) if pointer else dot_git)


def _common_dir(git_dir: str) -> str:
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):
        return ""
    return os.path.realpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "commondir"))))


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096).strip().replace(b"\0", b""))
    except OSError:
        return ""


def _git(folder: str, *arguments: str) -> str:
    return _git_bytes(folder, *arguments).decode(errors="replace")


def _git_bytes(folder: str, *arguments: str) -> bytes:
    """What git prints; empty if it fails or is not installed."""
    import subprocess

    # Inside a git hook these name the hook's repository, which need not be this one.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            env={name: value for name, value in os.environ.items() if name not in inherited},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return b"" if done.returncode else done.stdout
