"""`acquis project`: which project a folder is, and a person's choices about it."""

from collections.abc import Collection
from dataclasses import replace

from acquis.errors import AcquisError, InvalidInput, did_you_mean
from acquis.flows.joining import require_readable
from acquis.flows.promote import promote
from acquis.flows.protect import make_private, save_settings
from acquis.flows.workspace import Workspace
from acquis.flows.writing import commit_plan, joined, writing
from acquis.formats.ledger import parse_ledger
from acquis.formats.projects import Claim, parse_claims
from acquis.formats.settings import SettingsFile, project_name, table_header
from acquis.formats.settings_edit import with_names, with_privacy
from acquis.layout import LOCAL_PROJECTS, LOCAL_SETTINGS, PROJECTS, SETTINGS, ledger_path
from acquis.model import Edit
from acquis.names import safe_name
from acquis.results import Project, Receipt
from acquis.settings import Settings
from acquis.store.checkouts import Sighting, remember
from acquis.store.commit import commit
from acquis.store.projects import Located, claim_edits, locate, open_register, private_name


def describe(work: Workspace, *, cwd: str, project: str | None = None) -> Project:
    """The project of a folder, or the one that is named."""
    here, register = _find(work, cwd, project), open_register(work.layout, work.settings)
    why_private = why_off = ""
    if name := here.private_as:
        path = _file_with(work, "private_projects", name)
        why_private = f"{_table(work, path, name)} in {path} says so"
    if name := here.off_as:
        why_off = f"switched_off in {_file_with(work, 'switched_off', name)} names {name}"
    notes = []
    if (other := register.by_remote(here.remote)) not in ("", here.project):
        notes.append(
            f"Other clones of {here.remote} are filed under {other}. If that is this project, "
            f"run `acquis project --join {other}`."
        )
    return Project(
        project=here.project,
        why=here.why,
        private=bool(why_private),
        why_private=why_private,
        off=bool(why_off),
        why_off=why_off,
        recorded=work.settings.records(here.off_as or here.project),
        former_names=tuple(register.former_names(here.project)),
        folders=tuple(it.label for it in work.layout.all_places() if it.key[1] == here.project),
        notes=tuple(notes),
    )


def change(
    work: Workspace,
    *,
    cwd: str,
    project: str | None = None,
    private: bool | None = None,
    off: bool | None = None,
    join: str | None = None,
) -> Project:
    """Make a project private or shared, switch it off or on, or join it to another name."""
    into = None if join is None else safe_name(join, "join")
    with writing(work) as drained:
        here, notes = _find(work, cwd, project), []
        if here.is_around and (
            private is False or off is False or into or (off and not here.off_as)
        ):
            raise AcquisError(
                f"this folder only lies inside {here.project}. To change all of that project, "
                f"add --project {here.project}."
            )
        if into and private is False:
            raise InvalidInput("a join keeps the stricter privacy. Share it afterwards, by itself.")
        if here.sighting.root:
            remember(work.layout, [here.sighting])
        if private is False:
            _share(work, here)
        elif private or here.private_as:
            make_private(work, here.project)
        if private:
            notes.append("If a sync has sent any of it already, that stays on the remote.")
        if off:
            edit_list(work, LOCAL_SETTINGS, "switched_off", add=[here.project])
        elif off is False:
            _switch_on(work, cwd, project)
        commit(work.layout, claim_edits(work.layout.read, work.settings, here.claim))
        if into:
            notes += _join(work, _find(work, cwd, project), into)
        receipt = joined([drained, Receipt(notes=tuple(notes)), commit_plan(work, promote)])
    now = describe(work, cwd=cwd, project=project)
    notes = [*receipt.notes, *now.notes]
    if private is False and now.private:
        notes.append(f"It stays private, as part of {now.project}.")
    return replace(now, events=receipt.events, notes=tuple(notes))


def _find(work: Workspace, cwd: str, project: str | None) -> Located:
    settings = work.settings
    if not project:
        return locate(work.layout, settings, cwd)
    register = open_register(work.layout, settings)
    name = register.follow(safe_name(project, "project"))
    seen = register.seen().get(name, [])
    known = {*register.folders, *(claim.project for claim in register.claims), *register.named}
    known.update(it.project for it in work.index.instructions() if it.project)
    if not (seen or name in known or work.layout.read(ledger_path(name))):
        hint = did_you_mean(name, known) or " Run this in its folder, without --project."
        raise InvalidInput(f"there is no project {name}.{hint}")
    names = {*register.former_names(name), *(other for it in seen for other in it.names)}
    return Located(
        name,
        "it was named",
        None,
        Sighting(name, "", names=tuple(sorted(names))),
        private_as=private_name(settings, name, seen),
        off_as=next(filter(settings.is_off, (name, *register.former_names(name))), ""),
    )


def _share(work: Workspace, here: Located) -> None:
    """Lift its table, and those of its other names unless another project goes by them."""
    register = open_register(work.layout, work.settings)
    others = {*register.folders, *(claim.project for claim in register.claims)}
    for seen in register.sightings:
        if register.project_of(seen) != here.project:
            others.update(seen.names)
    own = {*here.sighting.names} - others | {*register.former_names(here.project)}
    names = [here.project, *sorted(filter(work.settings.is_private, own))]
    for name in names:
        if _file_with(work, "private_projects", name) == SETTINGS:
            raise AcquisError(
                f"[projects.{name}] in {SETTINGS} makes it private for everyone who shares this "
                "brain. Remove that table by hand first."
            )
    after = data = work.layout.read(LOCAL_SETTINGS)
    for name in names if work.settings.private_projects else ():
        after = with_privacy(after, LOCAL_SETTINGS, name, private=False)
    if after:
        save_settings(work, Edit("person", LOCAL_SETTINGS, data, after))


def _switch_on(work: Workspace, cwd: str, project: str | None) -> None:
    while name := _find(work, cwd, project).off_as:
        if _file_with(work, "switched_off", name) == SETTINGS:
            raise AcquisError(
                f"switched_off in {SETTINGS} names {name} for everyone who shares this brain. "
                "Take it out by hand."
            )
        edit_list(work, LOCAL_SETTINGS, "switched_off", remove=[name])


def _join(work: Workspace, here: Located, into: str) -> list[str]:
    """Record the join, with the settings first. The write that follows carries it out."""
    register, old = open_register(work.layout, work.settings), here.project
    if into == old:
        return [f"This is {old} already."]
    new = into if register.follow(into) == old else register.follow(into)
    refuse_broken_files(work, old, new)
    is_known = new in {*register.folders, *(claim.project for claim in register.claims)}
    notes = [f"Joined {old} to {new}." if is_known else f"Renamed {old} to {new}."]
    if work.settings.is_private(old) != work.settings.is_private(new):
        notes.append("One of the two was private, so the whole is.")
        for name in (old, new):
            make_private(work, name)
    if here.off_as:
        edit_list(work, LOCAL_SETTINGS, "switched_off", add=[new])
    for path in (SETTINGS, LOCAL_SETTINGS):
        listed = _settings_in(work, path).only_projects
        if old in listed and path == SETTINGS and work.settings.is_private(new):
            notes.append(f"Add {new} to only_projects, or nothing more is recorded there.")
        elif old in listed:
            edit_list(work, path, "only_projects", add=[new])
    commit(work.layout, claim_edits(work.layout.read, work.settings, Claim.renaming(old, new)))
    return notes


def refuse_broken_files(work: Workspace, *projects: str) -> None:
    """A broken file would leave the join half done."""
    for path in (PROJECTS, LOCAL_PROJECTS):
        parse_claims(work.layout.read(path), path)
    for path in map(ledger_path, projects):
        parse_ledger(work.layout.read(path), path)
    for place in work.layout.all_places():
        if place.key[1] in projects:
            require_readable(work, place)


def edit_list(
    work: Workspace,
    path: str,
    setting: str,
    add: Collection[str] = (),
    remove: Collection[str] = (),
) -> None:
    data = work.layout.read(path)
    after = with_names(data, path, setting, add=add, remove=remove)
    save_settings(work, Edit("person", path, data, after))


def _table(work: Workspace, path: str, name: str) -> str:
    """A table as it was typed."""
    names = SettingsFile(work.layout.read(path), path).names("projects")
    return table_header("projects", next((it for it in names if project_name(it) == name), name))


def _file_with(work: Workspace, setting: str, name: str) -> str:
    return SETTINGS if name in getattr(_settings_in(work, SETTINGS), setting) else LOCAL_SETTINGS


def _settings_in(work: Workspace, path: str) -> Settings:
    return SettingsFile(work.layout.read(path), path).over(Settings())
