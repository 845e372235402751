"""Finds the checkout and the project that a path lies in, at a price that a hook can pay."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from acquis.layout import LOCAL_PROJECTS, LOCAL_SETTINGS, PROJECTS, SETTINGS, Layout
from acquis.light_typing import TYPE_CHECKING
from acquis.names import digest
from acquis.session import local
from acquis.session.core.events import Site, Visit

if TYPE_CHECKING:
    from acquis.settings import Settings


class Sites:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._found: dict[str, Site] = {}

    def find(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None:
        """Where a visit leads. Git is asked only about a checkout that is new to the session."""
        if not (path := _existing(cwd, visit)):
            return None
        real = os.path.realpath(path)
        if visit.parts and not os.path.isdir(real):
            path, real = os.path.dirname(path), os.path.dirname(real)
        checkout = next(_checkouts(real), "")
        root = checkout or real
        works = visit.how == "works"
        site = self._found.get(root) or known.get(root)
        if site and (site.project or not works):
            return site
        if not works and root == os.path.realpath(self._layout.root):
            return None  # reading a spec or a lesson is no work on the brain's repository
        folder = _as_reached(path, real)
        # A client keeps plans and notes in its own folder, which many people have in git.
        is_personal = os.path.basename(root).startswith(".") or root == _home()
        site = Site(root=root, folder=folder, draws=bool(checkout) and not is_personal)
        if checkout or works or not known:
            site = self._with_project(site)
        self._found[root] = site
        return site

    def around(self, path: str, known: Mapping[str, Site]) -> tuple[Site, str] | None:
        """The checkout around a path, which need not exist, and the path from its root."""
        checkout = next(_checkouts(path), "")
        site = checkout and self.find(checkout, Visit(parts=(), how="works"), known)
        return (site, os.path.relpath(path, checkout).replace(os.sep, "/")) if site else None

    def _with_project(self, site: Site) -> Site:
        with suppress(ValueError, TypeError):
            kept = local.read(self._layout, "projects", digest(site.folder))
            basis, project, private = json.loads(kept)
            if basis == _basis(self._layout, site.folder):
                return site.replace(project=project, private=private)
        if not self._settings:  # broken ones may be keeping this project out
            from acquis.settings import Settings

            return looked_up(self._layout, Settings(), site).replace(recorded=False)
        return remember(self._layout, self._settings, site)

    @cached_property
    def _settings(self) -> "Settings | None":
        from acquis.index import Index

        attempt = local.Attempt(self._layout, "reading the settings")
        with attempt, Index(self._layout, wait=False) as index:
            return index.settings()
        return None


def looked_up(layout: Layout, settings: "Settings", site: Site) -> Site:
    """A site with its project, and what the settings say of that, as they are now."""
    from acquis.store.projects import locate

    here = locate(layout, settings, site.folder)
    project = here.off_as or here.project
    return site.replace(
        project=project,
        recorded=settings.records(project),
        private=bool(here.private_as),
        off=bool(here.off_as),
    )


def remember(layout: Layout, settings: "Settings", site: Site) -> Site:
    """Look a site up, and keep that for the next session: it costs more than a whole hook."""
    basis = _basis(layout, site.folder)
    site = looked_up(layout, settings, site)
    if site.recorded:
        with suppress(OSError):
            kept = json.dumps([basis, site.project, site.private])
            local.replace(layout, "projects", digest(site.folder), kept)
    return site


def _basis(layout: Layout, folder: str) -> str:
    """Changes with any file that says which project a folder is."""
    paths = [*map(layout.absolute, (SETTINGS, LOCAL_SETTINGS, PROJECTS, LOCAL_PROJECTS))]
    for checkout in _checkouts(os.path.realpath(folder)):
        dot_git = os.path.join(checkout, ".git")
        if pointer := _text(dot_git).removeprefix("gitdir:").strip():  # a worktree or a submodule
            dot_git = os.path.join(checkout, pointer)
        common = os.path.join(dot_git, _text(os.path.join(dot_git, "commondir")).strip())
        paths.append(os.path.join(common, "config"))
    return digest(json.dumps([(path, _text(path)) for path in paths]))


def _text(path: str) -> str:
    if os.path.isfile(path):
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    return ""


def _existing(cwd: str, visit: Visit) -> str:
    """The path of a visit; empty if there is no such thing."""
    path = os.path.join(cwd, *map(expanded, visit.parts))
    # A file that was edited may have been deleted, and so may the working directory.
    needed = os.path.dirname(path) if visit.how == "works" else path
    return path if "\0" not in path and (not visit.parts or os.path.exists(needed)) else ""


def _as_reached(folder: str, real: str) -> str:
    """The settings may know a project by the name of a link to it."""
    folder = os.path.abspath(folder)
    return folder if os.path.realpath(folder) == real else real


def expanded(word: str) -> str:
    for home in ("$HOME", "${HOME}"):
        if word == home or word.startswith(f"{home}/"):
            word = "~" + word.removeprefix(home)
    return os.path.expanduser(word) if word == "~" or word.startswith("~/") else word


def _home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def _checkouts(folder: str) -> Iterator[str]:
    """The checkouts around a folder, the nearest first."""
    while True:
        dot_git = os.path.join(folder, ".git")
        if os.path.isfile(dot_git) or os.path.isfile(os.path.join(dot_git, "HEAD")):
            yield folder
        folder, child = os.path.dirname(folder), folder
        if folder == child:
            return
