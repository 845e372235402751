"""`observations.md`: the append-only trail. Vote lines are counted; the prose is for people."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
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
from acquis.model import Outcome, Place, Text, Vote
from acquis.names import canonical

_LABELS = {
    "title": ("Pattern tried", "Pattern tenté"),
    "lesson": ("Lesson", "Leçon"),
    "context": ("Context", "Contexte"),
    "result": ("Result", "Résultat"),
    "note": ("Note", "Note"),
    "check": ("Check", "Contrôle"),
    "other": ("Other wording, not adopted", "Autre formulation, non retenue"),
    "impact": ("KPI impact", "KPI impact"),
}
_FIELDS = {label.casefold(): field for field, pair in _LABELS.items() for label in pair}
_FIELDS |= {"pattern tente": "title", "resultat": "result", "impact kpi": "impact"}
_RESULTS: dict[Outcome, tuple[str, str, str]] = {
    "validated": ("Validated", "Validé", "✅"),
    "partial": ("Partial", "Partiel", "⚠️"),
    "rejected": ("Rejected", "Rejeté", "❌"),
    "noted": ("Noted", "Noté", "📝"),
}
_LABELLED = re.compile(r"\s*+(?:[-*] )?\*\*([^*:]{1,40}?)\s?(?::\s?\*\*|\*\*\s?:?)(.*)")
_SESSION_HEADING = re.compile(r"(.{6,30}?)\s+(?:—|–|--?)\s+(.+)")


class NewEntry(NamedTuple):
    """What is written for one vote."""

    vote: Vote
    effect: tuple[int, int]  # on validations and rejections
    title: str = ""
    lesson: str = ""
    context: str = ""
    note: str = ""
    check: str = ""
    other: str = ""
    corrects: Outcome | None = None


class Told(NamedTuple):
    """What an entry's prose says. `vote` is None when a person wrote the entry."""

    key: str
    session: str
    date: str
    outcome: Outcome | None
    title: str
    context: str
    note: str
    vote: Vote | None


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
        found = [
            (parts[2], parts[1], heading.line + 1)
            for heading in headings(self._saved.text)
            if heading.level == 2 and (parts := _SESSION_HEADING.fullmatch(heading.text))
            if dates.readings(parts[1])
        ]
        day_first = dates.day_comes_first(typed for _, typed, _ in found)
        return [SessionHeading(s, dates.read_date(typed, day_first), n) for s, typed, n in found]

    @cached_property
    def told(self) -> list[Told]:
        """The entries as a person reads them, oldest first."""
        starts = {heading.line - 1: heading for heading in self.sessions}
        text = self._saved.text
        code, votes = code_lines(text), iter(self.votes)
        heading, field = SessionHeading("", "", 0), ""
        entries: list[tuple[SessionHeading, dict[str, list[str]], list[Vote]]] = [(heading, {}, [])]
        for number, line in enumerate(text.split("\n")):
            labelled = None if number in code else _LABELLED.match(line)
            if "<!--" in line and (cast := VOTE_LINE.findall(line)):
                for vote in islice(votes, len(cast)):
                    entries[-1][2].append(vote)
                    entries.append((heading, {}, []))
                field = ""
            elif number in starts:
                heading, field = starts[number], ""
                entries.append((heading, {}, []))
            elif labelled and (field := _FIELDS.get(" ".join(labelled[1].casefold().split()), "")):
                if field == "title":
                    entries.append((heading, {}, []))
                entries[-1][1][field] = [labelled[2]]
            elif field and line.strip() and not line.startswith(("#", "---")):
                entries[-1][1][field].append(line)
        return [told for entry in entries if (told := self._told(*entry)).key]

    def prose(self) -> dict[str, Text]:
        """The title and context that people wrote here, for patterns that have no other."""
        by_hand = (told for told in reversed(self.told) if told.title and not told.vote)
        return {told.key: Text(title=told.title, context=told.context) for told in by_hand}

    def appended(self, place: Place, entries: Sequence[NewEntry], language: str) -> bytes:
        """The trail with one session's entries at its end, in the language that it is kept in."""
        text = self._saved.text
        if used := re.search(r"(?i)\*\*(?:(Pattern tent|R[ée]sultat)|Pattern tried|Result)", text):
            language = "fr" if used[1] else "en"
        vote = entries[0].vote
        blocks = [f"# Observations: {inline(place.label)}"] if self.is_blank else []
        blocks.append(f"## {vote.at[:10]} — {inline(vote.session)}")
        blocks += [self._entry(entry, french=language == "fr") for entry in entries]
        return self._saved.appended(self.data, blank_line_after(text) + "\n\n".join(blocks) + "\n")

    def _entry(self, entry: NewEntry, *, french: bool) -> str:
        vote, mark = entry.vote, _RESULTS[entry.vote.outcome][2]
        result = f"{mark if self._saved.can_hold(mark) else ''} {_RESULTS[vote.outcome][french]}"
        if vote.checked:
            result += ", contrôlé" if french else ", checked"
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

    def _told(
        self, heading: SessionHeading, lines: dict[str, list[str]], votes: list[Vote]
    ) -> Told:
        said = {field: self._saved.unescaped(read_continued(lines[field])) for field in lines}
        vote = votes[0] if votes else None
        named = re.search("`([^`]+)`", said.get("impact", ""))
        result, _, remarks = said.get("result", "").partition("\n")
        outcomes = (
            outcome
            for outcome, (english, french, _) in _RESULTS.items()
            if re.match(rf"(?i)\W*+({english}|{french.replace('é', '[ée]')})", result)
        )
        return Told(
            key=canonical(vote.pattern if vote else named[1] if named else ""),
            session=heading.session,
            date=heading.date,
            outcome=vote.outcome if vote else next(outcomes, None),
            title=" ".join(said.get("title", "").split()),
            context=said.get("context", ""),
            note=said.get("note", remarks).strip(),
            vote=vote,
        )
