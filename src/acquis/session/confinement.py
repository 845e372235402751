"""Privacy fails closed: what a session reports goes to the private project that it has been in."""

import os
from contextlib import suppress

from acquis.layout import Layout
from acquis.session.core.events import Site
from acquis.session.core.state import State
from acquis.session.sites import looked_up
from acquis.settings import Settings
from acquis.store.checkouts import read_sightings
from acquis.store.repository import name_of


def confined_to(layout: Layout, settings: Settings, state: State) -> Site | None:
    """The switched-off or private project that a session has been in, if there is one.

    Each folder is looked up again, as a project may have been made private since.
    """
    if not settings.private_projects and not settings.switched_off:
        return None
    visited = [state.site, *reversed(state.sites.values())]
    if not state.site.draws:  # a search from above reaches into them, and names none
        visited += _guarded_below(layout, settings, state.site.root)
    sites = [_as_it_is_now(layout, settings, site) for site in visited]
    guarded = [site for site in sites if site.off] + [site for site in sites if site.private]
    return guarded[0] if guarded else None


def _guarded_below(layout: Layout, settings: Settings, root: str) -> list[Site]:
    """The checkouts under a folder whose name or whose past sessions say that they are guarded."""
    if not os.path.isabs(root):
        return []
    inside = os.path.join(root, "")
    named = {
        it.root: it.project for it in read_sightings(layout.read) if it.root.startswith(inside)
    }
    with suppress(OSError):
        named = {inside + name: name_of(name) for name in sorted(os.listdir(root))} | named
    return [
        Site(root=folder, folder=folder)
        for folder, name in named.items()
        if (settings.is_private(name) or settings.is_off(name)) and os.path.isdir(folder)
    ]


def _as_it_is_now(layout: Layout, settings: Settings, site: Site) -> Site:
    if os.path.isabs(site.folder) and os.path.isdir(site.folder):
        return looked_up(layout, settings, site)
    is_private = settings.is_private(site.project)
    return site.replace(private=is_private, off=settings.is_off(site.project))
