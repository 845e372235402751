"""Gathers a pattern's evidence from across the brain, for the rules to judge."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from acquis.errors import BrokenFile
from acquis.flows.workspace import Workspace
from acquis.layout import MEMORY, TOOLKIT, ledger_path
from acquis.model import DEFAULT_STACK, Entry, Holding, Place
from acquis.names import canonical
from acquis.rules import is_failing
from acquis.rules.tally import tallies
from acquis.rules.verdict import Case, is_local, may_graduate, why_not_shared
from acquis.scribes.toolkit import ToolkitScribe
from acquis.store.commit import check_inside


def gather(
    work: Workspace, keys: Collection[str], asking: Iterable[Holding] = ()
) -> dict[str, Case]:
    """The case of each pattern. Only the `asking` folders can graduate by it.

    A pattern whose toolkit entry is broken has no case: nothing is decided until that is mended.
    """
    candidates: dict[str, list[Holding]] = {key: [] for key in keys}
    for holding in asking:
        candidates[holding.pattern.key].append(holding)
    paths = work.index.entry_paths(keys) if keys else {}
    cases = {}
    for key, holdings in work.holdings(keys).items():
        with work.skipping_broken_files():
            case = Case(key, holdings, work.entry(paths[key]) if key in paths else None)
            cases[key] = _with_absent(work, _with_candidates(work, case, candidates[key]))
    return cases


def _with_candidates(work: Workspace, case: Case, asking: Sequence[Holding]) -> Case:
    votes, candidates = {}, []
    for holding in asking:
        if holding.pattern.graduated:  # by hand, or its entry was deleted
            wanted = not case.entry and not why_not_shared(holding, work.decided, work.settings)
        else:
            wanted = may_graduate(holding, work.decided, work.settings)
        if wanted:
            with work.skipping_broken_files():
                votes[holding.place] = tallies(work.trail(holding.place).votes, work.decided)[
                    case.key
                ]
                candidates.append(holding)
    if case.entry or not candidates:
        return case._replace(votes=votes)

    # A folder kept by hand may count a pattern whose text only another folder has.
    lenders = [holding for holding in case.holdings if not is_local(holding, work.settings)]
    source = next((h for h in (*candidates, *lenders) if h.pattern.text.wording), candidates[0])
    domain = canonical(source.pattern.domain) or canonical(source.stack) or DEFAULT_STACK
    proposed = ToolkitScribe(work.settings).propose(
        source, work.trail(source.place), work.layout.spelling(TOOLKIT, domain)
    )
    check_inside(work.layout, proposed.path)
    if work.draft.read(proposed.path) is not None:
        cause = f"{case.key} would graduate to this file, which holds another id. Rename it."
        raise BrokenFile(proposed.path, 1, cause)
    return case._replace(votes=votes, proposed=proposed)


def _with_absent(work: Workspace, case: Case) -> Case:
    """Account for the folders that proved the entry and do not say so here and now."""
    if not case.entry:
        return case
    speaking = {
        holding.place.key
        for holding in case.holdings
        if holding.pattern.graduated or is_failing(holding.pattern, work.settings)
    }
    unreadable, elsewhere = [], []
    for label, (agent, project) in _proofs(case.entry).items():
        if (agent, project) in speaking or work.settings.is_private(project):
            continue
        found = work.find_place(agent, project)
        place = found or Place(work.layout.spelling(MEMORY, agent), project)
        try:
            work.kpi(place)  # a folder that is not found may only be closed to us
            was_ours = _listed(work, place, case.key) if found else _had_sessions(work, project)
        except BrokenFile:
            unreadable.append(place)
        else:
            elsewhere += [] if was_ours else [label]
    return case._replace(unreadable=unreadable, elsewhere=elsewhere)


def _proofs(entry: Entry) -> Mapping[str, tuple[str, str]]:
    return {label: Place(*label.partition("/")[::2]).key for label in entry.proven_in}


def _listed(work: Workspace, place: Place, key: str) -> bool:
    return bool(work.validated(place).state(key))


def _had_sessions(work: Workspace, project: str) -> bool:
    return work.layout.read(ledger_path(project)) is not None
