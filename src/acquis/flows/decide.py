"""What only a person may do to a pattern: approve, withdraw, merge and reword it."""

from collections.abc import Sequence
from datetime import UTC, datetime

from acquis.errors import AcquisError, InvalidInput
from acquis.flows.climb import judge_all
from acquis.flows.close import author
from acquis.flows.explain import explain
from acquis.flows.promote import reconsider
from acquis.flows.workspace import Workspace
from acquis.formats.decisions import new_decision, parse_decision
from acquis.formats.report import Cleaner
from acquis.formats.toolkit import with_standing, with_text
from acquis.layout import DECISIONS
from acquis.model import Decision, Edit, Pattern, Text
from acquis.results import Explanation
from acquis.rules import decide, review
from acquis.rules.verdict import Case, is_local
from acquis.scribes import Step, event


def approve(work: Workspace, pattern_id: str, seen: Explanation | None) -> None:
    """Cover the texts that wait now, and lift the vetoes that stand now. Nothing later is covered."""
    key = work.known(pattern_id)
    if seen and explain(work, key).wordings != seen.wordings:
        raise AcquisError(f"the text of {key} has changed since it was shown. Read it again.")
    lifts = tuple(veto.name for veto in work.decided.vetoes.get(key, ()))
    work.decided = work.decided._replace(vetoes={})  # to see what would still wait without them
    holdings = work.holdings([key])[key]
    judged = judge_all(work, [key], holdings)
    if key not in judged:
        raise AcquisError(f"{key} cannot be judged while its toolkit file is broken. Mend that.")
    case, verdict = judged[key]
    texts = [
        holding.pattern.text
        for holding in holdings
        if holding.place in verdict.waiting
        or review.is_quarantined(holding.pattern, work.decided, work.settings)
    ]
    if verdict.waiting and (shared := case.entry or case.proposed):
        texts.append(shared.text)
    reopened = _reopen(work, case)
    if not (texts or lifts or reopened):
        raise AcquisError(
            f"{key} is not waiting for approval. `acquis why {key}` says what it needs."
        )
    covers = tuple(sorted({text.fingerprint for text in texts}))
    _enact(work, [Decision("", "approve", key, "", covers=covers, lifts=lifts)])
    reconsider(work, [key])


def withdraw(work: Workspace, pattern_ids: Sequence[str], reason: str) -> None:
    keys = list(dict.fromkeys(map(work.known, pattern_ids)))
    cleaner = Cleaner()
    reason = cleaner.line(reason, "reason")
    new = [key for key in keys if key not in work.decided.vetoes]
    _enact(work, [Decision("", "veto", key, "", reason=reason) for key in new])
    events = [
        event("withdrawn", holding.place, holding.pattern.pattern_id, "a person withdrew it")
        for holdings in work.holdings(new).values()
        for holding in holdings
    ]
    notes = [f"{key} is offered to no agent until `acquis approve {key}`." for key in keys]
    work.take(Step(events=events, notes=[*notes, *cleaner.notes]))
    reconsider(work, keys)


def merge(work: Workspace, pattern_id: str, into_id: str) -> None:
    old, new = work.known(pattern_id), work.known(into_id)
    if old == new:
        raise InvalidInput(f"{pattern_id!r} and {into_id!r} are one pattern already.")
    if old in work.decided.vetoes and new not in work.decided.vetoes:
        raise AcquisError(
            f"{old} was withdrawn by a person, and the merge would silence {new} too. "
            f"Run `acquis approve {old}` first."
        )
    _enact(work, [Decision("", "merge", old, "", into=new)])
    _introduce(work, old, new)
    work.take(Step(notes=[f"{old} is now another name for {new}, whose text stands for both."]))
    reconsider(work, [old, new])


def reword(work: Workspace, pattern_id: str, **typed: str | None) -> None:
    """Set a pattern's title, lesson or context wherever its text is kept. The votes stay."""
    key, cleaner = work.known(pattern_id), Cleaner()
    parts = {
        part: (cleaner.line if part == "title" else cleaner.text)(text, part)
        for part, text in typed.items()
        if text is not None
    }
    if not parts:
        raise InvalidInput("nothing to change. Give a title, a lesson or a context.")
    edits, texts = [], []
    path = work.index.entry_paths([key]).get(key)
    if path and (data := work.draft.read(path)) is not None:
        texts.append(work.entry(path).text._replace(**parts))
        edits.append(Edit("person", path, data, with_text(data, path, texts[0])))
    for place, pattern, _ in work.holdings([key])[key]:
        if path and (pattern.source == "toolkit" or pattern.scope or not pattern.text.wording):
            continue  # it has no text of its own, or its text is a fact about its project
        file = work.kpi(place)
        own = Text(pattern.title, pattern.lesson, pattern.context)._replace(**parts)
        texts.append(own._replace(lesson=own.lesson or pattern.notes))
        reworded = pattern._replace(**own._asdict())
        patterns = tuple(reworded if p.key == key else p for p in file.kpi.patterns)
        after = file.updated(file.kpi._replace(patterns=patterns))
        edits.append(Edit("person", file.path, file.data, after))
    if not all(text.wording for text in texts):
        raise InvalidInput(
            f"{key} would be left without text. To silence it, use `acquis withdraw`."
        )
    notes = [f"Reworded {key} in {edit.path}." for edit in edits if edit.after != edit.before]
    work.take(Step(edits, notes=[*(notes or [f"{key} says this already."]), *cleaner.notes]))
    reconsider(work, [key])


def _introduce(work: Workspace, old: str, new: str) -> None:
    """List the surviving id, with its own text, in each folder that knew only the other."""
    holdings, entry = work.holdings([old, new]), work.entries([new]).get(new)
    lenders = (held.pattern for held in holdings[new] if not is_local(held, work.settings))
    worded = next((pattern for pattern in lenders if pattern.text.wording), None)
    if entry:
        heir = Pattern(new, entry.text.title, domain=entry.domain, source="toolkit")
    elif worded:
        heir = Pattern(new, *worded.text, domain=worded.domain)
    else:
        return  # it has no text that may travel, so each folder keeps its own
    for place, pattern, _ in holdings[old]:
        if all(held.place != place for held in holdings[new]):
            file = work.kpi(place)
            added = heir._replace(kpi_score=0.0, threshold=pattern.threshold)
            after = file.updated(file.kpi._replace(patterns=(*file.kpi.patterns, added)))
            work.take(Step([Edit("person", file.path, file.data, after)]))


def _reopen(work: Workspace, case: Case) -> bool:
    """Undo a `status: withdrawn` that was typed into the entry, which no scribe may do."""
    entry = case.entry
    if not entry or entry.active or entry.reason or not (data := work.draft.read(entry.path)):
        return False
    after = with_standing(data, entry._replace(active=True))
    work.take(Step([Edit("person", entry.path, data, after)]))
    return True


def _enact(work: Workspace, new: Sequence[Decision]) -> None:
    """Plan the decisions' files, and let the rest of the plan see their effect."""
    at, signed = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"), author(work.settings)
    paths = work.layout.files(DECISIONS, ".yml")
    for decision in new:
        name, data = new_decision(decision._replace(at=at, author=signed))
        paths.append(f"{DECISIONS}/{name}")
        work.take(Step([Edit("person", paths[-1], None, data)]))
    decisions = []
    for path in paths:
        with work.skipping_broken_files():
            decisions.append(parse_decision(work.draft.read(path), path))
    work.decided = decide(decisions)
