"""The toolkit scribe: keeps `toolkit/` and each folder's `validated.md` as the verdicts have them."""

from collections.abc import Iterable

from acquis.formats.markdown import inline
from acquis.formats.toolkit import new_entry, with_status, with_text
from acquis.formats.trail import Trail
from acquis.formats.validated import ValidatedFile
from acquis.layout import TOOLKIT
from acquis.model import OBSERVED, Edit, Entry, Holding, Pattern, Text
from acquis.place import Place
from acquis.rules.verdict import Verdict, why_it_left
from acquis.safety import sensitivity
from acquis.scribes import Step, event

_CAVEATS = 3
_DOUBTFUL = ("partial", "rejected")


def propose(key: str, pattern: Pattern, trail: Trail, domain: str) -> Entry:
    """The entry that a folder's pattern would become under this key."""
    by_hand = trail.prose().get(pattern.key, Text())
    title = " ".join((pattern.title or by_hand.title).split())
    doubts = (
        inline(told.note, 300)
        for told in trail.entries(lambda v: v.outcome in _DOUBTFUL and v.pattern == pattern.key)
        if told.vote.pattern == pattern.key and told.vote.outcome in _DOUBTFUL
        if told.note and not sensitivity(Text(lesson=told.note), "")  # nobody reviews these
    )
    return Entry(
        pattern_id=pattern.pattern_id if key == pattern.key else key,
        path=f"{TOOLKIT}/{domain}/{key}.md",
        text=Text(title, pattern.text.lesson, pattern.context or by_hand.context),
        caveats="\n".join(f"- {note}" for note in [*dict.fromkeys(doubts)][-_CAVEATS:]),
        domain=domain,
        managed=True,
        has_status=True,
        wording=pattern.text.wording,
        triggers=pattern.triggers,
        observed=pattern.source == OBSERVED,
    )


def keep_entry(verdict: Verdict, data: bytes | None, language: str) -> Step:
    """Bring a lesson's entry, whose file has these bytes, to its verdict."""
    entry, old = verdict.entry, verdict.lesson.entry
    if not entry or entry == old:
        return Step()
    after = with_status(data, entry) if data else new_entry(entry, language)
    if old and entry.text != old.text:  # it had none
        after = with_text(after, entry.path, entry.text)
    notes = []
    if not entry.active and (not old or old.active):
        notes.append(f"{entry.path} is offered to no other agent: {why_it_left(entry)}.")
    if not (old or entry.text.wording):
        notes.append(
            f"{entry.path} has no text, so it enters no spec. Give it one with "
            f"`acquis edit {entry.key}`."
        )
    return Step([Edit("toolkit-scribe", entry.path, data, after)], notes=notes)


def list_validated(
    place: Place, file: ValidatedFile, judged: Iterable[tuple[Holding, Verdict | None]]
) -> Step:
    """Write each pattern's state in its folder's `validated.md`. An alias has no verdict."""
    rows, events = {}, []
    for holding, verdict in judged:
        key, name = holding.pattern.key, holding.pattern.pattern_id
        was = file.state(key)
        if verdict and holding in verdict.graduated:
            state = "graduated"
        elif verdict and holding in verdict.waiting:
            state = "waiting"
            if was != state:
                events.append(event("held", place, name, verdict.waiting[holding]))
        elif was in ("graduated", "withdrawn") or (verdict and holding in verdict.withdrawn):
            state = "withdrawn"
        else:
            state = ""
        rows[key] = state, verdict.entry.path if verdict and verdict.entry else ""
    after = file.updated(place, rows)
    return Step([Edit("toolkit-scribe", file.path, file.data, after)] if after else [], events)
