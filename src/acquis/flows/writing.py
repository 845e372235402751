"""What every write does: take the lock, apply the inbox, then plan and commit its own change."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from acquis.errors import AcquisError, BrokenFile
from acquis.flows.protect import make_private, notice_current_folder, protect
from acquis.flows.recording import record
from acquis.flows.twins import join_twins
from acquis.flows.workspace import Workspace
from acquis.formats.projects import Claim
from acquis.formats.report import Accepted
from acquis.layout import MEMORY
from acquis.model import Progress
from acquis.place import Place
from acquis.results import Problem, Receipt
from acquis.safety import redact
from acquis.scribes import Step
from acquis.stoppage import note_recording
from acquis.store.commit import ChangedMeanwhile, move
from acquis.store.inbox import Inbox
from acquis.store.lock import locked
from acquis.store.projects import claim_edits, former_names, settle_claim

Plan = Callable[[Workspace], None]
_ATTEMPTS = 3


def write(work: Workspace, plan: Plan, *, dry_run: bool = False) -> Receipt:
    if dry_run:
        plan(work := work.afresh())
        planned = work.receipt()
        return Receipt(events=planned.events, notes=planned.notes, changes=work.draft.changes())
    with writing(work) as drained:
        return joined([drained, commit_plan(work, plan)])


@contextmanager
def writing(work: Workspace) -> Iterator[Receipt]:
    """Hold the lock, with the inbox applied as far as it can be."""
    notice_current_folder(work)
    with locked(work.layout):
        outcomes = drain(work).values()
        for require in work.conditions:
            require()
        yield joined(outcome for outcome in outcomes if isinstance(outcome, Receipt))


def commit_plan(work: Workspace, plan: Plan) -> Receipt:
    """Plan and commit, once the projects are in order: a sync may just have changed them."""
    return joined([_put_projects_in_order(work), _commit(work, plan)])


def _put_projects_in_order(work: Workspace) -> Receipt:
    protect(work)
    notes = join_twins(work)
    if not (renamed := former_names(work.layout, work.settings)):
        return Receipt()
    from acquis.flows.joining import finish_joins

    return joined([Receipt(notes=tuple(notes)), finish_joins(work, renamed)])


def _commit(work: Workspace, plan: Plan) -> Receipt:
    """Plan on the files as they are, and again if a person saves one meanwhile."""
    for attempts_left in reversed(range(_ATTEMPTS)):
        plan(work := work.afresh())
        try:
            work.draft.commit()
            break
        except ChangedMeanwhile:
            if not attempts_left:
                raise
    return work.receipt()


def drain(
    work: Workspace, own: Collection[str] = (), progress: Progress | None = None
) -> dict[str, Receipt | AcquisError]:
    """Apply the inbox, oldest first. A report that cannot be applied waits, and holds up no other."""
    inbox = Inbox(work.layout)
    try:
        untold = _put_projects_in_order(work)
    except AcquisError as failure:
        _note_failures(work, [failure])
        raise
    renamed = former_names(work.layout, work.settings)
    outcomes: dict[str, Receipt | AcquisError] = {}
    stuck: dict[tuple[str, ...], AcquisError] = {}
    while paths := [path for path in inbox.waiting() if path not in outcomes]:
        for done, path in enumerate(paths, 1):
            session: tuple[str, ...] = (path,)
            try:
                report = inbox.read(path)
                report = report._replace(project=renamed.get(report.project, report.project))
                session = report.session, report.agent, report.project
                if session in stuck:  # a correction must not overtake what it corrects
                    raise stuck[session]
                outcomes[path] = receipt = joined([_apply(work, report), untold])
                untold = Receipt()
                if path not in own:
                    inbox.leave_receipt(path, receipt)
                inbox.remove(path)
            except Exception as failure:  # even a bug must not let one report stop every write
                error = failure if isinstance(failure, AcquisError) else _unforeseen(failure)
                outcomes[path] = stuck[session] = error
                if path not in own:
                    work.warn(Problem(path=path, line=None, message=f"this report waits: {error}"))
            if progress:
                progress(done, len(paths))
    inbox.tidy()
    _note_failures(work, stuck.values())
    return outcomes


def _note_failures(work: Workspace, errors: Iterable[AcquisError]) -> None:
    """Nobody watches a hook's write. A broken file needs no note: it shows until it is mended."""
    lasting = (str(it) for it in errors if not isinstance(it, BrokenFile | ChangedMeanwhile))
    note_recording(work.layout, " ".join(redact(next(lasting, ""))[0].split()))


def joined(receipts: Iterable[Receipt]) -> Receipt:
    receipts = list(receipts)
    return Receipt(
        events=tuple(event for receipt in receipts for event in receipt.events),
        notes=tuple(dict.fromkeys(note for receipt in receipts for note in receipt.notes)),
    )


def _unforeseen(failure: Exception) -> AcquisError:
    error = AcquisError(f"Acquis could not apply the report, which is a bug in it: {failure!r}.")
    error.__cause__ = failure
    return error


def _apply(work: Workspace, report: Accepted) -> Receipt:
    layout = work.layout
    claim = settle_claim(layout.read, Claim(*report.claim), work.settings) if report.claim else None
    project = claim.project if claim else report.project
    if work.settings.is_private(report.project):
        make_private(work, project, f"because {report.project} is")
    place = work.find_place(report.agent, project)
    notes = []
    if place and place.archived and report.observations:
        work.folder(place)  # a broken folder stays where it is
        place = move(layout, "metabolism-scribe", place)
        notes.append(f"{place.label} was archived, and is back.")
    if not place or place.archived:
        place = Place(layout.spelling(MEMORY, report.agent), project)

    def plan(work: Workspace) -> None:
        work.take(
            Step(claim_edits(work.draft.read, work.settings, claim) if claim else (), notes=notes)
        )
        record(work, report, place)

    return _commit(work, plan)
