"""Two repositories of one name. A private one claims its name unseen, so it is the one to yield."""

from collections.abc import Iterator

from acquis.exchange.sync import paths
from acquis.exchange.sync.branch import Branch
from acquis.exchange.sync.git import Tree
from acquis.flows.joining import finish_joins
from acquis.flows.project import edit_list, refuse_broken_files
from acquis.flows.protect import make_private
from acquis.flows.workspace import Workspace
from acquis.formats.projects import Claim, parse_claims, readable_claims, with_claims
from acquis.layout import LOCAL_PROJECTS, LOCAL_SETTINGS, PROJECTS, Layout
from acquis.model import Edit
from acquis.store.commit import commit
from acquis.store.naming import Register, longer_names, name_by_place
from acquis.store.projects import open_register


def make_way(work: Workspace, branch: Branch, base: str) -> list[str]:
    """Before a merge, rename each private project whose name arrives as another repository's."""
    checkout, tip = branch.checkout, branch.remote.tip
    if not work.settings.private_projects or base == tip:
        return []
    theirs = _claims_in(branch, checkout.tree(tip))
    # What has been merged before is one folder by now, and cannot be parted.
    merged = {*map(paths.project_of, checkout.tree(base))}
    arriving = {claim.project for claim in theirs}
    notes = []
    for project in sorted(arriving & work.settings.private_projects - merged):
        register = open_register(work.layout, work.settings)
        if name := _own_name(work.layout, register, project, theirs):
            _rename(work, project, name)
            notes.append(
                f"Your private {project} is now {name}: on {branch.remote}, {project} is another "
                "repository."
            )
    return notes


def is_anothers(register: Register, project: str) -> bool:
    """Whether this machine knows a name only as that of a namesake, which its table is about."""
    answering = (it for it in register.sightings if project in (it.project, *it.names))
    projects = {*map(register.project_of, answering)}
    return bool(projects) and project not in projects


def unrelated(layout: Layout) -> Iterator[str]:
    """A note for each shared project that two histories have claimed."""
    origins: dict[str, set[str]] = {}
    claims = readable_claims(layout.read(PROJECTS), PROJECTS)
    joined = {claim.project for claim in claims if claim.former_name}
    for claim in claims:
        if claim.project not in joined:
            origins.setdefault(claim.project, set()).add(claim.first_commit)
    for project, commits in origins.items():
        if len(commits - {""}) > 1:
            yield (
                f"Unrelated repositories share the project {project}. If that is not meant, give "
                f"one another name in {PROJECTS}."
            )


def _claims_in(branch: Branch, tree: Tree) -> list[Claim]:
    if PROJECTS not in tree or not tree[PROJECTS].is_file:
        return []
    return readable_claims(branch.checkout.read({PROJECTS: tree[PROJECTS]})[PROJECTS], PROJECTS)


def _own_name(layout: Layout, register: Register, project: str, theirs: list[Claim]) -> str:
    """The name for this machine's project; empty if it may be the one that they have."""
    local = parse_claims(layout.read(LOCAL_PROJECTS), LOCAL_PROJECTS)
    own = [claim for claim in local if claim.project == project and not claim.former_name]
    if any(_is_same(mine, it) for mine in own for it in theirs if it.project == project):
        return ""
    if own:
        # A private folder that nothing claims is what a sync that was killed has moved already.
        taken = {claim.project for claim in (*register.claims, *theirs)} | {*register.renamed}
        taken |= register.folders - register.named
        *names, last = longer_names(own[0])
        return next((name for name in names if name not in taken), last)
    plain = (it for it in register.sightings if it.is_anonymous)
    return next((name_by_place(it.root) for it in plain if register.project_of(it) == project), "")


def _is_same(mine: Claim, theirs: Claim) -> bool:
    if mine.remote and theirs.remote:
        return mine.remote == theirs.remote
    return mine.first_commit == theirs.first_commit


def _rename(work: Workspace, old: str, new: str) -> None:
    """A join that leaves no former name. The claims go last, so a killed one starts over.

    The old name stays private: a report that is on its way under it must not be sent.
    """
    refuse_broken_files(work, old, new)
    make_private(work, new, f"because {old} is")
    if old in (recorded := work.settings.only_projects):
        edit_list(work, LOCAL_SETTINGS, "only_projects", add={*recorded, new})
    finish_joins(work, {old: new})
    if data := work.layout.read(LOCAL_PROJECTS):
        claims = [
            claim._replace(project=new) if claim.project == old else claim
            for claim in parse_claims(data, LOCAL_PROJECTS)
        ]
        after = with_claims(data, LOCAL_PROJECTS, claims)
        commit(work.layout, [Edit("metabolism-scribe", LOCAL_PROJECTS, data, after)])
