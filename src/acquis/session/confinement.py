"""Privacy fails closed: what a session reports goes to the private project that it has been in."""

import os

from acquis.layout import Layout
from acquis.session.core.events import Site
from acquis.session.core.state import State
from acquis.session.sites import looked_up
from acquis.settings import Settings


def confined_to(layout: Layout, settings: Settings, state: State) -> Site | None:
    """The switched-off or private project that a session has been in, if there is one.

    Each folder is looked up again, as a project may have been made private since.
    """
    if not settings.private_projects and not settings.switched_off:
        return None
    visited = [state.site, *reversed(state.sites.values())]
    sites = [_as_it_is_now(layout, settings, site) for site in visited]
    guarded = [site for site in sites if site.off] + [site for site in sites if site.private]
    return guarded[0] if guarded else None


def _as_it_is_now(layout: Layout, settings: Settings, site: Site) -> Site:
    if os.path.isabs(site.folder) and os.path.isdir(site.folder):
        return looked_up(layout, settings, site)
    is_private = settings.is_private(site.project)
    return site.replace(private=is_private, off=settings.is_off(site.project))
