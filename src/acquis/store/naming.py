"""Which project a repository or a plain folder is, given what the brain knows of the others."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from acquis.errors import BrokenFile
from acquis.formats.addresses import address_names, normalise_remote
from acquis.formats.projects import Claim, readable_claims
from acquis.layout import LOCAL_PROJECTS, PROJECTS, ledger_path
from acquis.names import canonical, digest
from acquis.settings import Settings
from acquis.store.checkouts import Read, Sighting, read_sightings
from acquis.store.repository import (
    Repository,
    checkout_root,
    detect_stack,
    folders_above,
    has_git,
    identify,
    name_of,
)


class Named(NamedTuple):
    project: str
    why: str
    claim: Claim | None = None  # when it is new


class Register:
    """The claims, the former names and the sightings. `folders` are the projects with memory."""

    def __init__(self, read: Read, settings: Settings, folders: Collection[str] = ()) -> None:
        self._read, listed = read, _known_claims(read)
        self.renamed = _renamings(listed, settings)
        self.claims = [
            claim._replace(project=self.follow(claim.project))
            for claim in listed
            if not claim.former_name
        ]
        self.sightings = read_sightings(read)
        self.folders = {*map(self.follow, folders)}
        self._claimed = {claim.project for claim in self.claims}
        # A setting names a project as surely as a folder does, and may do so before its first close.
        self.named = {*settings.private_projects, *settings.only_projects, *settings.switched_off}

    def follow(self, project: str) -> str:
        """The name that a project has today."""
        return self.renamed.get(project, project)

    def former_names(self, project: str) -> list[str]:
        return sorted(old for old, new in self.renamed.items() if new == project)

    def by_remote(self, remote: str) -> str:
        """A remote typed by hand may be a full address."""
        same = (it for it in self.claims if remote in (it.remote, normalise_remote(it.remote)))
        return next((claim.project for claim in same), "") if remote else ""

    def kin(self, commit: str) -> list[str]:
        """The projects whose history starts with this commit."""
        return [claim.project for claim in self.claims if commit and claim.first_commit == commit]

    def project_of(self, seen: Sighting) -> str:
        """What a sighting's project is today; empty if another repository has taken the name."""
        project = self.follow(seen.project)
        if known := self.by_remote(seen.remote):
            return known
        if not seen.remote and (kin := self.kin(seen.first_commit)):
            return project if project in kin else kin[0]
        was_joined = seen.is_anonymous and project in self.renamed.values()
        return project if was_joined or project not in self._claimed else ""

    def seen(self) -> dict[str, list[Sighting]]:
        """Each project's sightings. A claim stands in for one, as it may be all that is known."""
        found: dict[str, list[Sighting]] = {}
        for seen in self.sightings:
            if project := self.project_of(seen):
                found.setdefault(project, []).append(seen)
        for project, remote, _ in self.claims:
            addresses = tuple(sorted(address_names([remote])))
            found.setdefault(project, []).append(Sighting(project, "", addresses=addresses))
        return found

    def name(self, repository: Repository) -> Named:
        remote, commit = repository.remote, repository.first_commit
        known, before = self.by_remote(remote), self._before(repository)
        if known and (known == before or before not in self.folders):
            return Named(known, f"its remote is {remote}")
        if before:
            is_new = not known if remote else commit and before not in self.kin(commit)
            why = "this folder was that project when Acquis first saw it"
            return Named(before, why, Claim(before, remote, commit) if is_new else None)
        if repository.is_plain:
            return self._plain(repository)

        kin = self.kin(commit)
        published = {claim.project for claim in self.claims if claim.remote}
        unpublished = [project for project in kin if project not in published]
        why = f"its first commit is {commit[:7]}"
        if kin and not remote:
            return Named((unpublished or kin)[0], why)
        if unpublished:  # it has gained a remote; with another one already, it would be a fork
            return Named(unpublished[0], why, Claim(unpublished[0], remote, commit))
        if moved := next((it for it in kin if self._may_have_moved(it, repository)), ""):
            return Named(
                moved, f"it has the name and history of {moved}", Claim(moved, remote, commit)
            )
        if not (remote or commit):
            name = self._free_name(repository) if has_git() else self.follow(repository.name)
            return Named(name, "git knows no remote and no commit here, so its folder names it")
        name = self._free_name(repository)
        why = f"its remote is {remote}" if remote else why
        if name != repository.name and repository.name in self._claimed:
            why += f", and {repository.name} is another repository's"
        return Named(name, why, Claim(name, remote, commit))

    def twin(self, project: str, repository: Repository) -> str:
        """Another project with this one's history, whose checkout is at the same remote."""
        remote, kin = repository.remote, self.kin(repository.first_commit)
        if not (remote and project in kin and {*kin} - {project}):
            return ""
        if (known := self.by_remote(remote)) != project:
            return known
        for seen in self.sightings:
            if (other := self.project_of(seen)) != project and other in kin:
                now = identify(seen.root)
                if now.remote == remote and seen.is_of(now):
                    return other
        return ""

    def checked_out_from(self, remote: str, among: Collection[str]) -> set[str]:
        """Those of some projects whose checkout is at this remote today, wherever it was before."""
        latest = {seen.root: seen for seen in self.sightings if self.project_of(seen) in among}
        now = ((seen, identify(root)) for root, seen in latest.items())
        return {self.project_of(seen) for seen, it in now if it.remote == remote and seen.is_of(it)}

    def _before(self, repository: Repository) -> str:
        """The project that this very checkout had, whatever has happened to it since."""
        own = [seen for seen in self.sightings if seen.is_of(repository)]
        own.sort(key=lambda seen: seen.is_anonymous)
        return next(filter(None, map(self.project_of, own)), "")

    def _may_have_moved(self, project: str, repository: Repository) -> bool:
        """With no other checkout here to tell a fork by, the same name makes it the same project."""
        names = {project, *(name_of(it.remote) for it in self.claims if it.project == project)}
        if names.isdisjoint(map(name_of, (repository.remote, repository.root))):
            return False
        roots = (seen.root for seen in self.sightings if self.project_of(seen) == project)
        with suppress(BrokenFile):
            return not any(map(os.path.isdir, roots)) and bool(self._read(ledger_path(project)))
        return False

    def _plain(self, folder: Repository) -> Named:
        name, why = self.follow(folder.name), "it is in no repository, so its folder names it"
        if name in self._claimed or self._is_held(name, by_plain=False):
            why += f", and {name} is a repository's"
            name = name_by_place(folder.root)
        if name not in self.folders and (top := next(self._tops(folder.root), "")):
            whole = self.name(Repository(name_of(top), root=top))
            return whole._replace(why=f"it is part of the folder {top}")
        return Named(self.follow(name), why)

    def _tops(self, root: str) -> Iterator[str]:
        """The plain folders above this one that are plainly a piece of work, not a shelf of them."""
        if detect_stack(root):
            return
        with_memory = {it.root for it in self.sightings if self.project_of(it) in self.folders}
        for folder in folders_above(root):
            if (folder in with_memory or detect_stack(folder)) and not _holds_checkouts(folder):
                yield folder

    def _free_name(self, repository: Repository) -> str:
        """A name that no other repository has claimed, and that every clone would derive."""
        name, remote, commit, root = repository[:4]
        # Until it has a commit, a namesake can only be told apart by where it is.
        unborn = name_by_place(root)
        for candidate in map(self.follow, (unborn, name, canonical(os.path.basename(root)))):
            if (candidate in self.folders or candidate in self.named) and self._is_free(candidate):
                return candidate
        if not (remote or commit):
            return self.follow(name if self._is_free(self.follow(name)) else unborn)
        *spellings, last = [name, *longer_names(Claim(name, remote, commit))]
        return next(filter(self._is_free, map(self.follow, spellings)), last)

    def _is_free(self, name: str) -> bool:
        return name not in self._claimed and not self._is_held(name, by_plain=True)

    def _is_held(self, name: str, *, by_plain: bool) -> bool:
        """Whether this is the memory of a folder elsewhere that has nothing to claim it with."""
        for seen in self.sightings if name in self.folders else ():
            if seen.is_anonymous and self.project_of(seen) == name and os.path.isdir(seen.root):
                now = identify(seen.root)
                if not (now.remote or now.first_commit) and (by_plain or not now.is_plain):
                    return True
        return False


def longer_names(claim: Claim) -> list[str]:
    """What a repository is called when another has its name. The last is no other's."""
    name, remote, commit = claim
    owner = remote.split("/")[-2:-1]
    mark = digest(remote) if remote else commit
    names = [*(f"{part}-{name}" for part in owner), f"{name}-{mark[:7]}", f"{name}-{mark}"]
    return list(map(canonical, names))


def name_by_place(root: str) -> str:
    return canonical(f"{canonical(os.path.basename(root))}-{digest(root)[:6]}")


def _holds_checkouts(folder: str) -> bool:
    try:
        return any(checkout_root(os.path.join(folder, name)) for name in os.listdir(folder))
    except OSError:
        return True


def _known_claims(read: Read) -> list[Claim]:
    """Every claim that can be read: one bad line must not send a project to another's folder."""
    claims = []
    for path in (PROJECTS, LOCAL_PROJECTS):
        with suppress(BrokenFile):
            claims += readable_claims(read(path), path)
    return claims


def _renamings(claims: Collection[Claim], settings: Settings) -> dict[str, str]:
    """Each former name and where it ends. No renaming takes a private project into the open."""
    steps = {
        claim.former_name: claim.project
        for claim in sorted(claims)
        if claim.former_name
        if settings.is_private(claim.project) or not settings.is_private(claim.former_name)
    }
    renamed = {}
    for old in steps:
        names = [old]
        while (new := steps.get(names[-1])) and new not in names:
            names.append(new)
        # Two people may have joined two projects in opposite directions.
        end = min(names[names.index(new) :]) if new else names[-1]
        if end != old:
            renamed[old] = end
    return renamed
