"""A project is a repository: which folder name stands for which.

Claims are only ever added. A project that gains a remote gets a second claim, so the lists of two
machines merge by union.
"""

import os
from collections.abc import Callable, Collection

from acquis.errors import BrokenFile
from acquis.formats.projects import Claim, parse_claims, readable_claims, with_claims
from acquis.layout import LOCAL_PROJECTS, LOCAL_SETTINGS, PROJECTS, Layout
from acquis.model import Edit
from acquis.names import canonical, digest
from acquis.results import Problem
from acquis.settings import Settings
from acquis.store.repository import (
    Repository,
    detect_stack,
    first_commit,
    identify,
    normalise_remote,
)

Read = Callable[[str], bytes | None]


def resolve_project(
    layout: Layout, settings: Settings, folder: str | os.PathLike[str]
) -> tuple[str, str, Claim | None]:
    """The project and stack of a working directory, and the claim that a close should record."""
    repository = identify(folder)
    stack = detect_stack(repository.root or folder) or detect_stack(folder)
    claims = _known_claims(layout.read)
    if repository.remote:
        if known := _by_remote(repository.remote, claims):
            return known, stack, None
        repository = repository._replace(first_commit=first_commit(repository.root))
    places = layout.all_places()
    # A setting names a project as surely as a folder does, and may do so before its first close.
    named = {*settings.private_projects, *settings.only_projects}
    name, claim = choose_project(repository, claims, named | {place.key[1] for place in places})
    return name, stack, claim


def unmatched_tables(layout: Layout, settings: Settings) -> list[Problem]:
    """A warning for each `[projects.NAME]` table that no known project answers to."""
    known = {place.key[1] for place in layout.all_places()}
    known |= {claim.project for claim in _known_claims(layout.read)}
    message = "[projects.{}] matches no project, so it keeps nothing private."
    return [
        Problem(path=LOCAL_SETTINGS, line=None, message=message.format(name), severity="warning")
        for name in sorted(settings.private_projects - known)
    ]


def settle_claim(read: Read, claim: Claim) -> Claim:
    """The claim as it stands now: a namesake may have taken its name while it waited."""
    repository = Repository(claim.project, claim.remote, claim.first_commit)
    name, _ = choose_project(repository, _known_claims(read), ())
    return claim._replace(project=name)


def claim_edits(read: Read, settings: Settings, claim: Claim | None) -> list[Edit]:
    """Record a claim, and keep those of private projects out of the file that git shares."""
    files: dict[str, tuple[bytes | None, list[Claim]]] = {}
    for path in (LOCAL_PROJECTS, PROJECTS):
        try:
            data = read(path)
            files[path] = data, parse_claims(data, path)
        except BrokenFile:
            continue  # never rewritten; `check` reports it
    wanted: dict[str, list[Claim]] = {LOCAL_PROJECTS: [], PROJECTS: []}
    held = [item for _, claims in files.values() for item in claims]
    for item in [*held, claim] if claim else held:
        shared = PROJECTS in files and not settings.is_private(item.project)
        wanted[PROJECTS if shared else LOCAL_PROJECTS].append(item)
    return [
        Edit("metabolism-scribe", path, data, with_claims(data, path, wanted[path]))
        for path, (data, claims) in files.items()
        if set(wanted[path]) != set(claims)
    ]


def choose_project(
    repository: Repository, claims: Collection[Claim], folders: Collection[str]
) -> tuple[str, Claim | None]:
    """A repository's project, and its claim if that is new. `folders` holds canonical names."""
    _, remote, commit, root = repository
    if remote and (known := _by_remote(remote, claims)):
        return known, None
    if commit:
        kin = [claim.project for claim in claims if claim.first_commit == commit]
        published = {claim.project for claim in claims if claim.remote}
        unpublished = [project for project in kin if project not in published]
        if kin and not remote:
            return (unpublished or kin)[0], None
        if unpublished:  # it has gained a remote; with another one already, it would be a fork
            return unpublished[0], Claim(unpublished[0], remote, commit)
    if not (remote or commit or root):
        return repository.name, None  # a plain folder has nothing to be told apart by
    name = _free_name(repository, {claim.project for claim in claims}, folders)
    return name, Claim(name, remote, commit) if remote or commit else None


def _free_name(repository: Repository, taken: Collection[str], folders: Collection[str]) -> str:
    """A name that no other repository has claimed, and that every clone would derive."""
    name, remote, commit, root = repository
    checkout = canonical(os.path.basename(root))
    # Until it has a commit, a namesake can only be told apart by where it is.
    unborn = canonical(f"{checkout}-{digest(root)[:6]}")
    for candidate in (unborn, name, checkout):
        if candidate in folders and candidate not in taken:
            return candidate
    if not (remote or commit):
        return unborn if name in taken else name
    owner = remote.split("/")[-2:-1]
    mark = digest(remote) if remote else commit
    spellings = [name, *(f"{part}-{name}" for part in owner), f"{name}-{mark[:7]}"]
    free = (spelling for spelling in map(canonical, spellings) if spelling not in taken)
    return next(free, canonical(f"{name}-{mark}"))


def _known_claims(read: Read) -> list[Claim]:
    """Every claim that can be read: one bad line must not send a project to another's folder."""
    claims = []
    for path in (PROJECTS, LOCAL_PROJECTS):
        try:
            claims += readable_claims(read(path), path)
        except BrokenFile:
            continue
    return claims


def _by_remote(remote: str, claims: Collection[Claim]) -> str:
    """A remote typed by hand may be a full address."""
    same = (claim for claim in claims if remote in (claim.remote, normalise_remote(claim.remote)))
    return next((claim.project for claim in same), "")
