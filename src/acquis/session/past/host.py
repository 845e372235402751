"""The host of past sessions: real folders and a real brain, and no agent to tell anything."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace

from acquis.brain import Brain
from acquis.exchange.sync.checkout import Checkout
from acquis.layout import Layout, ledger_path
from acquis.results import Receipt
from acquis.session.core.events import Site, Visit
from acquis.session.filing import Filing
from acquis.session.live import Live
from acquis.session.past.homes import Home, Homes
from acquis.session.replay import Replay
from acquis.session.sightings import Sighting
from acquis.session.sites import Sites
from acquis.store.repository import folders_above, name_of


class Past(Replay):
    """`chosen` is the project that the person asked for, and `folders` are all the sessions'."""

    def __init__(
        self, brain: Brain, chosen: str | None, folders: Collection[str], *, synced: bool
    ) -> None:
        super().__init__("", is_heard=False)
        self._brain, self._layout = brain, Layout(brain.path)
        self._folders, self._synced = folders, synced
        self._live = Live(self._layout, "", hooked=False)
        self._settled: set[tuple[str, str]] = set()  # by project and folder
        self.made_private: list[str] = []
        self.refused: dict[str, str] = {}  # the folder of each project that was not brought in
        self._look_again()
        self._chosen = chosen and self.homes.under(chosen, None).site.project

    def begin(self, home: Home) -> None:
        self._home, self.site = home, home.site

    def locate(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None:
        """The folders are taken as they are today. Most of a session's paths are in its own."""
        if not known:
            return self.site
        if (key := (cwd, visit.parts, visit.how)) not in self._visited:
            self._visited[key] = self._find(cwd, visit, known)
        site = self._visited[key]
        return self.site if site and site.root == self.site.root else site

    def sightings(self, key: str) -> list[Sighting]:
        """Shared with the hooks: a refusal of last week and one of tomorrow make two."""
        return self._live.sightings(key)

    def keep_sightings(self, key: str, sightings: list[Sighting]) -> None:
        self._live.keep_sightings(key, sightings)

    def file(self, layout: Layout, filing: Filing) -> Receipt:
        project, home = filing.place.project, self._home
        if not filing.reports or (project, filing.folder) in self._settled:
            return super().file(layout, filing)

        found = home if project == home.site.project else self.homes.of(filing.folder)
        if not found or found.site.project != project or not self._admit(found):
            return Receipt()
        self._settled.add((project, filing.folder))
        if not found.is_named:  # a close that is left to find the project also claims it
            unnamed = [replace(report, project="") for report in filing.reports]
            filing = filing._replace(reports=unnamed, folder=found.site.folder)
        receipt = super().file(layout, filing)
        self._look_again()
        return receipt

    def _look_again(self) -> None:
        """A project that the brain has gained may have taken a name, or be private."""
        self.homes, self._sites = Homes(self._layout), Sites(self._layout)
        self._visited: dict[tuple[str, tuple[str, ...], str], Site | None] = {}

    def _find(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None:
        if not visit.parts and not os.path.isdir(cwd):
            home = self.homes.of(cwd)
            return home.site if home and (home.site.private or home.site.off) else None
        return self._sites.find(cwd, visit, known)

    def _admit(self, home: Home) -> bool:
        """A project that nobody named must not reach a team because it was found on this machine.

        And a folder that is gone may have been a worktree of any project, a private one too.
        """
        site, homes = home.site, self.homes
        is_known = site.project in homes.register.folders or self._layout.read(
            ledger_path(site.project)
        )
        is_decided = site.private or site.project in (self._chosen, *homes.settings.shared_projects)
        if is_decided or is_known or not (self._synced or home.is_guess):
            return True
        if self._holds_others(site):
            self.refused[site.project] = site.folder
            return False
        self._brain.change_project(site.folder, private=True)
        self.made_private.append(site.project)
        return True

    def _holds_others(self, site: Site) -> bool:
        """All that lies inside a private project is filed under it, by its name or its place."""
        seen = (it.root for it in self.homes.register.sightings)
        for folder in filter(os.path.isdir, {*self._folders, *seen, os.getcwd()}):
            above = folders_above(folder)
            if site.root in above or site.project in map(name_of, above):
                other = self.homes.of(folder)
                if other and other.site.draws and other.site.project != site.project:
                    return True
        return False


def is_synced(layout: Layout) -> bool:
    checkouts = (Checkout.of_brain(layout), Checkout.of_toolkit(layout))
    return any(checkout and checkout.git.ask("remote") for checkout in checkouts)
