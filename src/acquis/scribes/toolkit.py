"""The toolkit scribe: told that a pattern is ready or failing, it keeps `toolkit/` and `validated.md`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from acquis.formats.markdown import inline
from acquis.formats.spec import spec_line
from acquis.formats.toolkit import new_entry, with_standing
from acquis.formats.trail import Trail
from acquis.formats.validated import ValidatedFile
from acquis.layout import TOOLKIT
from acquis.model import Edit, Entry, Holding, Place, Text
from acquis.names import canonical
from acquis.rules.verdict import Case, Verdict, projects
from acquis.safety import sensitivity
from acquis.scribes import Consensus, Shelved, Signal, Step, event
from acquis.settings import Settings

_CAVEATS = 3
_DOUBTFUL = ("partial", "rejected")


class ToolkitScribe(NamedTuple):
    settings: Settings

    def propose(self, source: Holding, trail: Trail, domain: str) -> Entry:
        """The entry that a folder's pattern would become."""
        pattern = source.pattern
        by_hand = trail.prose().get(pattern.key, Text())
        title = " ".join((pattern.title or by_hand.title).split())
        doubts = (
            inline(told.note, 300)
            for told in trail.told(lambda v: v.outcome in _DOUBTFUL and v.pattern == pattern.key)
            if told.key == pattern.key and told.outcome in _DOUBTFUL
            if told.note and not sensitivity(Text(lesson=told.note), "")  # nobody reviews these
        )
        return Entry(
            pattern_id=pattern.pattern_id,
            path=f"{TOOLKIT}/{domain}/{pattern.key}.md",
            text=Text(title, pattern.text.lesson, pattern.context or by_hand.context),
            caveats="\n".join(f"- {note}" for note in [*dict.fromkeys(doubts)][-_CAVEATS:]),
            domain=domain,
            managed=True,
            has_status=True,
            wording=pattern.text.wording,
        )

    def shelve(
        self, case: Case, verdict: Verdict, data: bytes | None, asking: Sequence[Holding]
    ) -> Step:
        """Bring the entry to its verdict, and answer the folders that signalled."""
        entry, edits, events, notes = verdict.entry, [], [], []
        if entry and entry != case.entry:
            after = with_standing(data, entry) if data else new_entry(entry, self.settings.language)
            edits.append(Edit("toolkit-scribe", entry.path, data, after))
            if not entry.active and (not case.entry or case.entry.active):
                notes.append(f"{entry.path} is offered to no other agent: {entry.reason}.")
            if not (case.entry or entry.text.wording):
                notes.append(
                    f"{entry.path} has no text. Give it one with `acquis edit {case.key}`."
                )

        signals: list[Signal] = []
        for holding in asking:
            place, pattern = holding.place, holding.pattern
            if entry and place in verdict.graduated and not pattern.graduated:
                signals.append(Shelved(holding, graduated=True))
                events.append(event("graduated", place, pattern.pattern_id, entry.path))
            elif place in verdict.withdrawn:
                signals.append(Shelved(holding, graduated=False))
                events.append(
                    event("withdrawn", place, pattern.pattern_id, verdict.withdrawn[place])
                )

        line = self.line(case.key, verdict) if verdict.agents else ""
        places = [holding.place for holding in (*case.holdings, *asking)]
        for agent, place in {canonical(place.agent): place for place in places}.items():
            signals.append(Consensus(place, case.key, line if agent in verdict.agents else ""))
        return Step(edits, signals, events, notes)

    def line(self, key: str, verdict: Verdict) -> str:
        text = verdict.entry.text if verdict.entry else Text()
        return spec_line(key, text, len(projects(verdict.graduated)), self.settings.language)

    def list_validated(
        self,
        place: Place,
        file: ValidatedFile,
        asking: Iterable[Holding],
        verdicts: Mapping[str, Verdict],
    ) -> Step:
        """Write each pattern's state in its folder's `validated.md`."""
        rows, events = {}, []
        for holding in asking:
            key = holding.pattern.key
            verdict, was = verdicts[key], file.state(key)
            if place in verdict.graduated:
                state = "graduated"
            elif place in verdict.waiting:
                state = "waiting"
                if was != state:
                    name = holding.pattern.pattern_id
                    events.append(event("held", place, name, verdict.waiting[place]))
            else:
                fell = place in verdict.withdrawn or was in ("graduated", "withdrawn")
                state = "withdrawn" if fell else ""
            rows[key] = state, verdict.entry.path if verdict.entry else ""
        after = file.updated(place, rows)
        return Step(
            [Edit("toolkit-scribe", file.path, file.data, after)] if after else [], [], events
        )
