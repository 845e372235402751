"""Who is at this machine, which decides whose instructions for everywhere hold on it."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress

from acquis.errors import BrokenFile
from acquis.layout import OWN_NAMES, Layout
from acquis.names import canonical
from acquis.rules.instructions import Instruction
from acquis.settings import Settings

_GIT_SECONDS = 2


def names(layout: Layout, settings: Settings, among: Iterable[Instruction]) -> set[str]:
    """The person's names, canonical. Git is asked only if one of these instructions hangs on it."""
    known = {*signed_here(layout), canonical(settings.author)}
    if not settings.author and not all(instruction.is_for(known) for instruction in among):
        known.add(canonical(_git_name(layout)))
    return known - {""}


def signed_here(layout: Layout) -> list[str]:
    """The names under which instructions were given on this machine, and any added by hand."""
    try:
        data = layout.read(OWN_NAMES) or b""
    except BrokenFile:
        return []
    return [canonical(line) for line in data.decode(errors="replace").splitlines()]


def git_settings(layout: Layout) -> list[str]:
    """The files in which a person sets git's name."""
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [
        os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
        os.path.join(folder, "git", "config"),
        layout.absolute(".git/config"),
    ]


def _git_name(layout: Layout) -> str:
    """A hook cannot afford to run git, so the answer is kept until git's settings change."""
    if name := os.environ.get("GIT_AUTHOR_NAME"):
        return name
    basis = [_stamp(path) for path in git_settings(layout)]
    with suppress(OSError, ValueError, TypeError), open(layout.cache("git-name"), "rb") as file:
        made_from, kept = json.load(file)
        if made_from == basis:
            return str(kept)
    if (name := _ask_git(layout)) is not None:
        with suppress(OSError), open(layout.cache("git-name"), "w") as draft:
            json.dump([basis, name], draft)
    return name or ""


def _ask_git(layout: Layout) -> str | None:
    import subprocess

    command = ["git", "-C", layout.root, "config", "user.name"]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode(errors="replace").strip()


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{path} {status.st_mtime_ns} {status.st_size} {status.st_ino}"
