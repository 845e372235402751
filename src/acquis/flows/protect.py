"""Making the settings name every project that is private under another name.

All else asks the settings by a project's own name, so that name gets a table of its own in
`acquis.local.toml`. It then stays private whatever becomes of its folder or its remote.
"""

from contextlib import suppress

from acquis.flows.workspace import Workspace
from acquis.formats.settings import load_settings
from acquis.layout import LOCAL_SETTINGS
from acquis.model import Edit
from acquis.store.checkouts import remember
from acquis.store.commit import commit
from acquis.store.naming import Register
from acquis.store.projects import claim_edits, locate, private_name, unsent_private_claims


def notice_current_folder(work: Workspace) -> None:
    """A table may name the folder of a checkout that has memory, but was never sighted."""
    with suppress(FileNotFoundError):  # the current folder has been removed
        here = locate(work.layout, work.settings, ".") if work.settings.private_projects else None
        if here and here.private_as and not work.settings.is_private(here.project):
            remember(work.layout, [here.sighting])


def protect(work: Workspace) -> None:
    """Callers hold the lock. The settings are read again, as they may have changed meanwhile."""
    work.settings = load_settings(work.layout)
    if not work.settings.private_projects:
        return
    seen = Register(work.layout.read, work.settings).seen()
    before = None
    while before != work.settings:  # one that becomes private may hold another
        before = work.settings
        for project, sightings in seen.items():
            if name := private_name(work.settings, project, sightings):
                make_private(work, project, f"because {name} is")
    if hidden := unsent_private_claims(work.layout, work.settings):
        commit(work.layout, claim_edits(work.layout.read, work.settings, hidden=hidden))


def make_private(work: Workspace, project: str, remark: str = "") -> None:
    if work.settings.is_private(project):
        return
    from acquis.formats.settings_edit import with_privacy

    data = work.layout.read(LOCAL_SETTINGS)
    after = with_privacy(data, LOCAL_SETTINGS, project, private=True, remark=remark)
    save_settings(work, Edit("person", LOCAL_SETTINGS, data, after))


def save_settings(work: Workspace, edit: Edit) -> None:
    if edit.after != edit.before:
        commit(work.layout, [edit])
        work.settings = load_settings(work.layout)
