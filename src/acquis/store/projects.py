"""A project is a repository: where work is filed, and the claims that record it.

Claims are only ever added. A project that gains a remote gets a second claim, so the lists of two
machines merge by union.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from acquis.errors import BrokenFile
from acquis.formats.addresses import address_names
from acquis.formats.projects import (
    Claim,
    has_former_names,
    parse_claims,
    readable_claims,
    with_claims,
)
from acquis.layout import LOCAL_PROJECTS, PROJECTS, Layout
from acquis.model import Edit
from acquis.results import Problem
from acquis.settings import Settings
from acquis.store.checkouts import Read, Sighting
from acquis.store.naming import Register
from acquis.store.repository import (
    Repository,
    checkout_root,
    detect_stack,
    first_commit,
    folders_above,
    identify,
    lost_home,
    name_of,
    published,
)


class Located(NamedTuple):
    """Where the work done in a folder is filed."""

    project: str
    why: str
    claim: Claim | None  # for a close to record
    sighting: Sighting  # likewise
    private_as: str = ""  # the name under which the settings make it private
    off_as: str = ""  # or switch it off
    remote: str = ""
    is_around: bool = False  # the folder is not the project's own, but lies inside it

    @property
    def is_guarded(self) -> bool:
        return bool(self.private_as or self.off_as)


def resolve_project(
    layout: Layout, settings: Settings, folder: str | os.PathLike[str]
) -> tuple[str, str, Claim | None]:
    """The project and stack of a working directory, and the claim that a close should record.

    One that is off goes by the name that the settings know, since nothing may be written about it.
    """
    here = locate(layout, settings, folder)
    return here.off_as or here.project, stack_of(folder), None if here.off_as else here.claim


def stack_of(folder: str | os.PathLike[str]) -> str:
    return detect_stack(checkout_root(folder) or folder) or detect_stack(folder)


def open_register(layout: Layout, settings: Settings) -> Register:
    return Register(layout.read, settings, {place.key[1] for place in layout.all_places()})


def locate(layout: Layout, settings: Settings, folder: str | os.PathLike[str]) -> Located:
    """A folder's own project, unless it lies inside one that is private or off: then that one."""
    register, typed = open_register(layout, settings), _as_typed(folder)
    repository = identify(folder)
    own = _own(register, settings, repository, typed)
    around = [
        _own(register, settings, identify(outer), typed)
        if _could_hold(settings, outer)
        else _passed_by(outer)
        for outer in _folders_around(repository, typed)
    ]
    names = {name for outer in around for name in (outer.project, *outer.sighting.names)}
    addresses = {address for it in (own, *around) for address in it.sighting.addresses}
    seen = own.sighting._replace(around=tuple(sorted(names)), addresses=tuple(sorted(addresses)))
    here = own._replace(sighting=seen)
    holder = None if own.private_as else next((it for it in around if it.private_as), None)
    if not own.off_as:
        holder = next((it for it in around if it.off_as), holder)
    if not holder:
        return here._replace(
            private_as=own.private_as or private_name(settings, own.project, [here.sighting])
        )
    private_as = next((it.private_as for it in (holder, *around, own) if it.private_as), "")
    return holder._replace(
        why=f"it lies inside {holder.sighting.root}",
        private_as=private_as,
        off_as=holder.off_as or own.off_as,
        is_around=True,
    )


def former_names(layout: Layout, settings: Settings) -> dict[str, str]:
    """Each name that a project no longer has, and its present one."""
    for path in (PROJECTS, LOCAL_PROJECTS):
        with suppress(BrokenFile):
            if has_former_names(layout.read(path), path):
                return Register(layout.read, settings).renamed
    return {}


def unmatched_tables(
    layout: Layout, settings: Settings, near: Collection[str] | None = None
) -> list[Problem]:
    """A warning for each table of the settings, or name in them, that nothing answers to.

    With `near`, only for the private tables that may be a slip for one of those projects.
    """
    from acquis.store.unmatched import unmatched

    def seen_here() -> Sighting:
        return locate(layout, settings, ".").sighting

    return unmatched(layout, open_register(layout, settings), seen_here, near)


def settle_claim(read: Read, claim: Claim, settings: Settings | None = None) -> Claim:
    """The claim as it stands now: a namesake may have taken its name while it waited."""
    register = Register(read, settings or Settings())
    repository = Repository(claim.project, claim.remote, claim.first_commit, homes=("",))
    for seen in register.sightings:
        if (seen.project, seen.remote, seen.first_commit) == claim:
            repository = repository._replace(root=seen.root, mark=seen.mark)
    return claim._replace(project=register.name(repository).project)


def claim_edits(
    read: Read, settings: Settings, *added: Claim | None, hidden: Collection[Claim] = ()
) -> list[Edit]:
    """Record claims, and keep those of private projects out of the file that git shares.

    One that is there already may be a teammate's, so it is taken out only if it is to be `hidden`.
    """
    files: dict[str, tuple[bytes | None, list[Claim]]] = {}
    for path in (LOCAL_PROJECTS, PROJECTS):
        try:
            data = read(path)
            files[path] = data, parse_claims(data, path)
        except BrokenFile:
            continue  # never rewritten; `check` reports it
    new = [claim for claim in added if claim]
    # A project that takes a name back is no longer one that used to have it.
    in_use = {claim.project for claim in new if claim.former_name}
    renamed = {claim.former_name: claim.project for claim in new if claim.former_name}
    held = [it for _, claims in files.values() for it in claims if it.former_name not in in_use]
    shared = files[PROJECTS][1] if PROJECTS in files else []
    known = {renamed.get(claim.project, claim.project) for claim in shared}
    wanted: dict[str, list[Claim]] = {LOCAL_PROJECTS: [], PROJECTS: []}
    for was in [*held, *new]:
        claim = was._replace(project=renamed.get(was.project, was.project))
        is_secret = settings.is_private(claim.project) or (
            settings.is_off(claim.project) and claim.project not in known
        )
        if is_secret and was in shared and not (was in hidden and LOCAL_PROJECTS in files):
            wanted[PROJECTS].append(was)
        else:
            wanted[LOCAL_PROJECTS if is_secret or PROJECTS not in files else PROJECTS].append(claim)
    return [
        Edit("metabolism-scribe", path, data, with_claims(data, path, wanted[path]))
        for path, (data, claims) in files.items()
        if set(wanted[path]) != set(claims)
    ]


def unsent_private_claims(layout: Layout, settings: Settings) -> set[Claim]:
    """Those in the shared file that the remote does not have, so that they can still be hidden."""
    with suppress(BrokenFile):
        listed = parse_claims(layout.read(PROJECTS), PROJECTS)
        if private := {claim for claim in listed if settings.is_private(claim.project)}:
            return private - {*readable_claims(published(layout.root, PROJECTS), PROJECTS)}
    return set()


def likely_splits(layout: Layout, settings: Settings) -> list[Problem]:
    """A warning for each project with memory that has the first commit of an earlier one."""
    register = open_register(layout, settings)
    first: dict[str, str] = {}
    splits: dict[str, str] = {}
    for project, _, commit in register.claims:
        if commit and project in register.folders and first.setdefault(commit, project) != project:
            splits.setdefault(project, first[commit])
    return [
        Problem(
            path=PROJECTS,
            line=None,
            message=f"{later} and {earlier} have the same first commit, and count as two projects. "
            f"Unless one is a fork, run `acquis project --project {later} --join {earlier}`.",
            severity="warning",
        )
        for later, earlier in splits.items()
    ]


def _own(register: Register, settings: Settings, repository: Repository, typed: str) -> Located:
    """A repository's project, whatever lies around it."""
    remote = repository.remote
    if known := register.by_remote(remote):
        claimed = (claim.first_commit for claim in register.claims if claim.remote == remote)
        repository = repository._replace(first_commit=next(filter(None, claimed), ""))
    elif remote:
        repository = repository._replace(first_commit=first_commit(repository.root))
    project, why, claim = register.name(repository)

    links = (path for path in (typed, *folders_above(typed)) if os.path.islink(path))
    paths = [*repository.homes, *(it for it in links if os.path.realpath(it) == repository.root)]
    names = {repository.name, *map(name_of, (*repository.remotes, *paths))}
    names |= {*map(register.by_remote, repository.remotes), *register.former_names(project)}
    if project not in {*register.folders, *(it.project for it in register.claims)}:
        # A newcomer with a private project's history may be that project, at a new address.
        names |= {*filter(settings.is_private, register.kin(repository.first_commit))}
    if remote and not repository.first_commit:  # a shallow clone has no history to be known by
        names |= register.checked_out_from(remote, among=settings.private_projects)
    names -= {""}
    addresses = sorted(address_names(repository.remotes, [repository.root, *repository.homes]))
    seen = Sighting(project, repository.root, repository.mark)
    seen = seen._replace(names=tuple(sorted(names)), addresses=tuple(addresses))
    if known in ("", project):
        seen = seen._replace(remote=remote, first_commit=repository.first_commit)
    seen = seen._replace(twin=register.twin(project, repository))

    # Those of a namesake that was itself switched off here say nothing of this one.
    others = {register.project_of(it) for it in register.sightings} - {project, known}
    off_as = next(filter(settings.is_off, (project, *sorted(names - others), *addresses)), "")
    earlier = register.seen().get(project, []) if settings.private_projects else []
    private_as = private_name(settings, project, [seen, *earlier])
    return Located(project, why, claim, seen, private_as, off_as, remote)


def private_name(settings: Settings, project: str, sightings: list[Sighting]) -> str:
    """The name under which a project that was seen in these places is private; empty if none."""
    if settings.is_private(project):
        return project
    if project in settings.shared_projects:
        return ""
    names = (name for seen in sightings for name in seen.answers_to)
    return next(filter(settings.is_private, names), "")


def _folders_around(repository: Repository, typed: str) -> Iterator[str]:
    """What a checkout lies inside: where it is, how it was reached, and where it came from."""
    root = repository.root
    lost = [*filter(None, map(lost_home, (root, *folders_above(root))))]
    starts = [root, *repository.homes, typed, *lost]
    above = (os.path.realpath(folder) for start in starts for folder in folders_above(start))
    home = checkout_root(os.path.expanduser("~"))  # which some keep in git
    inside_home = [home] if home and root.startswith(os.path.join(home, "")) else []
    for folder in dict.fromkeys([*lost, *above, *inside_home]):
        if not os.path.join(folder, "").startswith(os.path.join(root, "")):
            yield folder


def _could_hold(settings: Settings, folder: str) -> bool:
    """Whether a folder around another is worth a closer look."""
    if top := checkout_root(folder):
        return top == folder
    return bool(settings.private_projects or settings.switched_off)


def _passed_by(folder: str) -> Located:
    seen = Sighting(name_of(folder), folder, addresses=tuple(address_names([], [folder])))
    return Located(seen.project, "", None, seen)


def _as_typed(folder: str | os.PathLike[str]) -> str:
    """A folder's path with its links not followed. The shell knows that of the current one."""
    path, shell = os.path.abspath(folder), os.environ.get("PWD", "")
    return shell if os.path.isabs(shell) and os.path.realpath(shell) == path else path
