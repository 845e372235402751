"""Which project a past session belongs to. Its folder may be gone, or on another machine."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from acquis.formats.addresses import normalise_remote
from acquis.formats.projects import Claim
from acquis.formats.settings import load_settings
from acquis.layout import Layout
from acquis.names import safe_name
from acquis.session.core.events import Site
from acquis.session.past import PastSession
from acquis.store.projects import locate, open_register
from acquis.store.repository import checkout_root, name_of


class Home(NamedTuple):
    site: Site
    claim: Claim | None = None  # tells apart two namesakes that are both new to the brain
    is_named: bool = False  # the folder alone would not lead a close to this project
    is_guess: bool = False  # nothing is known of it but the name of a folder that is gone


class Homes:
    """The answers hold until the brain gains a project."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self.settings = layout, load_settings(layout)
        self.register = open_register(layout, self.settings)
        self._found: dict[tuple[str, str], Home] = {}

    def of(self, folder: str, remote: str = "") -> Home | None:
        if not _could_be_a_path(folder):
            return None
        # A Windows path, read elsewhere, must not be taken for one below the current folder.
        if not os.path.isabs(folder):
            folder = os.path.join(os.sep, folder.replace("\\", os.sep))
        if (folder, remote) not in self._found:
            exists = os.path.isdir(folder)
            home = self._at(folder) if exists else self._gone(folder, normalise_remote(remote))
            self._found[folder, remote] = home
        return self._found[folder, remote]

    def here(self) -> Home:
        return self.of(os.getcwd()) or self._at(".")

    def under(self, project: str, home: Home | None) -> Home:
        """No name takes a session out of a project that is private or off."""
        if home and (home.site.private or home.site.off):
            return home
        name = self.register.follow(safe_name(project, "project"))
        site = home.site if home else Site(root=os.sep, folder=os.sep)
        return self._named(name, site)

    def _at(self, folder: str) -> Home:
        found = locate(self._layout, self.settings, folder)
        project, checkout = found.off_as or found.project, checkout_root(folder)
        site = Site(
            root=checkout or os.path.realpath(folder),
            folder=folder,
            project=project,
            draws=bool(checkout),
            recorded=self.settings.records(project),
            private=bool(found.private_as),
            off=bool(found.off_as),
        )
        return Home(site, found.claim)

    def _gone(self, folder: str, remote: str) -> Home:
        """By what the brain saw there, by its remote, by the checkout around it, or by its name."""
        around = self._at(folder)
        if around.site.private or around.site.off:
            return around
        site, settings = Site(root=folder, folder=folder), self.settings
        seen = [it for it in self.register.sightings if _is_inside(folder, it.root)]
        seen = [it for it in seen if not os.path.isdir(it.root)]
        names = [self.register.project_of(it) for it in sorted(seen, key=lambda it: -len(it.root))]
        names = [name for name in (self.register.by_remote(remote), *names) if name]
        spellings = [*names, name_of(remote), *map(name_of, _missing_parts(folder))]
        guarded = [it for it in spellings if settings.is_off(it) or settings.is_private(it)]
        if known := guarded or names:
            return self._named(known[0], site)
        if remote and (claim := self.here().claim) and claim.remote == remote:
            return self.here()
        if around.site.draws and around.site.root != checkout_root(os.path.expanduser("~")):
            return around
        if around.site.draws:  # a home that is kept in git is not the project of all that was in it
            around = self._named(name_of(folder), site)
        return around._replace(is_guess=True)

    def _named(self, project: str, site: Site) -> Home:
        named = site.replace(
            project=project,
            recorded=self.settings.records(project),
            private=self.settings.is_private(project),
            off=self.settings.is_off(project),
        )
        return Home(named, is_named=True)


def of_project(
    layout: Layout, sessions: Sequence[PastSession], project: str | None
) -> list[PastSession]:
    """Those that began in a project, by default the current folder's."""
    homes = Homes(layout)
    wanted = homes.here()
    if project and (name := homes.under(project, None).site.project) != wanted.site.project:
        found = ((session, homes.of(session.folder, session.remote)) for session in sessions)
        return [session for session, home in found if home and home.site.project == name]
    return [
        session
        for session in sessions
        if (home := homes.of(session.folder, session.remote))
        if (home.site.project, home.claim) == (wanted.site.project, wanted.claim)
    ]


def projects_of(layout: Layout, sessions: Sequence[PastSession]) -> set[str]:
    homes = Homes(layout)
    return {home.site.project for it in sessions if (home := homes.of(it.folder, it.remote))}


def _could_be_a_path(text: str) -> bool:
    try:
        return bool(text) and b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def _is_inside(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _missing_parts(folder: str) -> list[str]:
    parts = []
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        parts.append(folder)
        folder = os.path.dirname(folder)
    return parts
