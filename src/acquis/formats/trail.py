"""`observations.md`: the append-only trail. Vote lines are counted; the prose is for people."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from acquis.formats import dates
from acquis.formats.markdown import (
    blank_line_after,
    code_lines,
    continued,
    headings,
    inline,
    read_continued,
)
from acquis.formats.saved import decode
from acquis.formats.votes import VOTE_LINE, read_votes, vote_line
from acquis.model import Outcome, Text, Vote
from acquis.names import canonical
from acquis.place import Place

_LABELS = {
    "title": ("Pattern tried", "Pattern tenté"),
    "lesson": ("Lesson", "Leçon"),
    "context": ("Context", "Contexte"),
    "result": ("Result", "Résultat"),
    "note": ("Note", "Note"),
    "check": ("Check", "Contrôle"),
    "paraphrase": ("In the reporter's words", "Dans les mots du rapport"),
    "impact": ("KPI impact", "KPI impact"),
}
_FIELDS = {label.casefold(): field for field, pair in _LABELS.items() for label in pair}
_FIELDS |= {"pattern tente": "title", "resultat": "result", "impact kpi": "impact"}
# Format 1 counted a vote for an id whatever its advice was, and kept the advice under these labels.
_UNADOPTED = ("Other wording, not adopted", "Autre formulation, non retenue")
_FIELDS |= {label.casefold(): "unadopted" for label in _UNADOPTED}
_RESULTS: dict[Outcome, tuple[str, str, str]] = {
    "validated": ("Validated", "Validé", "✅"),
    "partial": ("Partial", "Partiel", "⚠️"),
    "rejected": ("Rejected", "Rejeté", "❌"),
    "noted": ("Noted", "Noté", "📝"),
    "obsolete": ("Obsolete", "Obsolète", "🕰"),
}
_LABELLED = re.compile(r"\s*+(?:[-*] )?\*\*([^*:]{1,40}?)\s?(?::\s?\*\*|\*\*\s?:?)(.*)")
_SESSION_HEADING = re.compile(r"(.{6,30}?)\s+(?:—|–|--?)\s+(.+)")


class TrailEntry(NamedTuple):
    """A vote, and the prose around it."""

    vote: Vote
    effect: tuple[int, int] = (0, 0)  # on validations and rejections
    title: str = ""
    lesson: str = ""
    context: str = ""
    note: str = ""
    check: str = ""
    paraphrase: str = ""
    corrects: Outcome | None = None
    unadopted: str = ""
    by_hand: bool = False  # it has no vote line, so its vote is read from its prose and not counted
    has_result: bool = True  # a person may have left that out


class SessionHeading(NamedTuple):
    session: str
    date: str  # ISO when that is certain, else as typed
    line: int


class Trail:
    def __init__(self, data: bytes | None, path: str) -> None:
        self.data, self.path = data, path
        self._saved = decode(data, path)
        self.is_blank = not self._saved.text or self._saved.text.isspace()

    @cached_property
    def votes(self) -> list[Vote]:
        return read_votes(self._saved.text, self.path)

    @cached_property
    def sessions(self) -> list[SessionHeading]:
        """The `## <date> — <session>` headings."""
        return [self._dated(heading) for heading in self._headings]

    def entries(self, wanted: Callable[[Vote], bool] = lambda _: True) -> list[TrailEntry]:
        """The entries that people wrote and those of the wanted votes, oldest first."""
        found, heading = [], SessionHeading("", "", 0)
        for span, vote, by_hand in self._stretches:
            if by_hand or (vote and wanted(vote)):
                found += self._read(self._saved.text[span], heading, vote)
            if vote:
                heading = SessionHeading(vote.session, vote.at[:10], 0)
        return [
            entry for entry in found if entry.vote.pattern and (entry.by_hand or wanted(entry.vote))
        ]

    @property
    def has_unadopted_advice(self) -> bool:
        return any(label in self._saved.text for label in _UNADOPTED)

    def prose(self) -> dict[str, Text]:
        """The title and context that people wrote here, for patterns that have no other."""
        by_hand = (found for found in reversed(self.entries(lambda _: False)) if found.title)
        return {
            found.vote.pattern: Text(title=found.title, context=found.context) for found in by_hand
        }

    def appended(self, place: Place, entries: Sequence[TrailEntry], language: str) -> bytes:
        """The trail with one session's entries at its end, in the language that it is kept in."""
        text = self._saved.text
        if used := re.search(r"(?i)\*\*(?:(Pattern tent|R[ée]sultat)|Pattern tried|Result)", text):
            language = "fr" if used[1] else "en"
        vote = entries[0].vote
        blocks = [f"# Observations: {inline(place.label)}"] if self.is_blank else []
        blocks.append(f"## {vote.at[:10]} — {inline(vote.session)}")
        blocks += [self._entry(entry, french=language == "fr") for entry in entries]
        return self._saved.appended(self.data, blank_line_after(text) + "\n\n".join(blocks) + "\n")

    def _entry(self, entry: TrailEntry, *, french: bool) -> str:
        vote, mark = entry.vote, _RESULTS[entry.vote.outcome][2]
        result = f"{mark if self._saved.can_hold(mark) else ''} {_RESULTS[vote.outcome][french]}"
        if vote.is_confirmed:
            result += ", contrôlé" if french else ", checked"
        if vote.from_output:
            result += " d'après sa sortie" if french else " by its output"
        if vote.observed:
            result += ", observé" if french else ", observed"
        if entry.corrects:
            was = _RESULTS[entry.corrects][french].lower()
            result += f" (remplace : {was})" if french else f" (replaces: {was})"
        effect = f"{entry.effect[0]:+} validation(s)"
        if entry.effect[1]:
            effect += f", {entry.effect[1]:+} {'rejet' if french else 'rejection'}(s)"
        said = entry._asdict() | {
            "title": entry.title or vote.pattern,
            "result": result.strip(),
            "impact": f"{effect} {'sur' if french else 'on'} `{vote.pattern}`",
        }
        colon = " :" if french else ":"
        paragraphs = [
            f"**{labels[french]}{colon}** {continued(said[field])}"
            for field, labels in _LABELS.items()
            if said[field]
        ]
        return "\n\n".join([*paragraphs, vote_line(vote)])

    @cached_property
    def _headings(self) -> list[SessionHeading]:
        return _session_headings(self._saved.text)

    @cached_property
    def _day_first(self) -> bool | None:
        return dates.day_comes_first(heading.date for heading in self._headings)

    def _dated(self, heading: SessionHeading) -> SessionHeading:
        days = dates.readings(heading.date)
        date = days[0] if len(days) == 1 else dates.read_date(heading.date, self._day_first)
        return heading._replace(date=date)

    @cached_property
    def _stretches(self) -> list[tuple[slice, Vote | None, bool]]:
        """The text up to each vote line, that vote, and whether it has more entries than that one."""
        text, stretches, start = self._saved.text, [], 0
        for found, vote in zip(VOTE_LINE.finditer(text), self.votes, strict=True):
            span = slice(start, found.start())
            effects = sum(text.count(label, start, span.stop) for label in ("mpact", "MPACT"))
            stretches.append((span, vote, effects > 1))
            start = found.end()
        return [*stretches, (slice(start, None), None, True)]

    def _read(self, text: str, heading: SessionHeading, vote: Vote | None) -> list[TrailEntry]:
        """The entries of a stretch. Its vote belongs to the last."""
        starts = {found.line - 1: self._dated(found) for found in _session_headings(text)}
        code, field = code_lines(text), ""
        entries: list[tuple[SessionHeading, dict[str, list[str]]]] = [(heading, {})]
        for number, line in enumerate(text.split("\n")):
            labelled = None if number in code else _LABELLED.match(line)
            if number in starts:
                heading, field = starts[number], ""
                entries.append((heading, {}))
            elif labelled and (field := _FIELDS.get(" ".join(labelled[1].casefold().split()), "")):
                if field == "title":
                    entries.append((heading, {}))
                entries[-1][1][field] = [labelled[2]]
            elif field and line.strip() and not line.startswith(("#", "---")):
                entries[-1][1][field].append(line)
        by_hand = [self._parsed(*entry, None) for entry in entries[:-1] if "impact" in entry[1]]
        return [*by_hand, self._parsed(*entries[-1], vote)]

    def _parsed(
        self, heading: SessionHeading, lines: dict[str, list[str]], vote: Vote | None
    ) -> TrailEntry:
        said = {field: self._saved.unescaped(read_continued(lines[field])) for field in lines}
        named = re.search("`([^`]+)`", said.get("impact", ""))
        result, _, remarks = said.get("result", "").partition("\n")
        outcomes = (
            outcome
            for outcome, (english, french, _) in _RESULTS.items()
            if re.match(rf"(?i)\W*+({english}|{french.replace('é', '[ée]')})", result)
        )
        outcome = vote.outcome if vote else next(outcomes, None)
        key = canonical(named[1]) if named else ""
        return TrailEntry(
            vote=vote or Vote(heading.session, key, outcome or "noted", heading.date),
            title=" ".join(said.get("title", "").split()),
            context=said.get("context", ""),
            note=said.get("note", remarks).strip(),
            unadopted=said.get("unadopted", ""),
            by_hand=not vote,
            has_result=bool(outcome),
        )


def _session_headings(text: str) -> list[SessionHeading]:
    return [
        SessionHeading(parts[2], parts[1], heading.line + 1)
        for heading in headings(text)
        if heading.level == 2 and (parts := _SESSION_HEADING.fullmatch(heading.text))
        if dates.readings(parts[1])
    ]
