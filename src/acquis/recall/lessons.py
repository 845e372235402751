"""What may be offered of a pattern: at which layer, in which words, and on what evidence."""

from collections.abc import Container, Iterator, Mapping

from acquis import rules
from acquis.index.view import ReaderView
from acquis.layout import KPI, folder_path
from acquis.light_typing import NamedTuple
from acquis.model import OBSERVED, Entry, Holding, Layer, Pattern, Text, projects_in
from acquis.names import canonical, longer_id, shorter_id
from acquis.phrases import counted
from acquis.place import Place
from acquis.recall import vanished
from acquis.recall.foreign import is_foreign
from acquis.rules.advice import entry_keys, entry_of, is_offered, marks, text_in_force

_EVIDENCE_WEIGHT = 0.06  # the most that evidence adds to relevance: it settles near ties only
_BATCH = 16


class Recalled(NamedTuple):
    """A pattern as one reader sees it."""

    pattern_id: str
    layer: Layer
    text: Text
    path: str
    evidence: str
    strength: float  # of that evidence: 0 for none, 0.5 when ready to graduate, 1 at most
    failing: bool
    agent: str = ""
    project: str = ""
    domain: str = ""
    files: tuple[str, ...] = ()  # of this project, that it names
    caveats: str = ""  # a toolkit entry's points of attention
    fix: tuple[str, ...] = ()  # the `use` of an observed lesson

    def checked_against(self, root: str) -> "Recalled":
        """Itself, marked if it names files that the checkout at `root` has lost."""
        if not (paths := vanished.gone(self.files, root)):
            return self
        return self._replace(evidence=f"{self.evidence}; but it {vanished.remark(paths)}")

    @property
    def key(self) -> str:
        return canonical(self.pattern_id)

    @property
    def title(self) -> str:
        return self.text.title or self.text.lesson.partition("\n")[0][:100] or self.pattern_id


class Reader:
    """An agent at work in a project or, without one, a person who looks at every folder."""

    def __init__(self, view: ReaderView, place: Place | None) -> None:
        self.view, self._place = view, place

    def best(self, scores: Mapping[int, float], limit: int) -> list[tuple[Recalled, float]]:
        """The lessons behind the best of these documents, each once, with its final score."""
        found: dict[tuple[str, str], tuple[Recalled, float]] = {}
        cutoff = 0.0
        for key, path, relevance in self._by_relevance(scores):
            if relevance * (1 + _EVIDENCE_WEIGHT) < cutoff:
                break
            if (lesson := self.lesson(key, path)) and _advice(lesson) not in found:
                found[_advice(lesson)] = (
                    lesson,
                    relevance * (1 + _EVIDENCE_WEIGHT * lesson.strength),
                )
                if len(found) == limit:
                    cutoff = min(score for _, score in found.values())
        return sorted(found.values(), key=lambda pair: (-pair[1], pair[0].key))[:limit]

    def lesson(self, key: str, matched: str = "") -> Recalled | None:
        """The lesson at its highest layer. `matched` chooses among several files with that id."""
        return self.view.remembered(Reader._looked_up, self._place, key, matched)

    def everything(self, among: Container[str] | None = None) -> list[Recalled]:
        """What may be said unasked. An observed lesson waits for its error to turn up twice.

        `among` are the keys wanted, if not all are: screening the others takes time.
        """
        entries = {key: entry for key, entry in self.view.toolkit().items() if entry}
        held = self.view.held()
        by_key = {holding.pattern.key: holding for holding in held}
        followed, found = set(), []
        for holding in held:
            entry = entry_of(holding, entries) if entries else None
            pattern = holding.pattern
            is_due = entry or pattern.source != OBSERVED or pattern.sessions_seen > 1
            if is_due and (among is None or pattern.key in among):
                found.append(self._from_folder(holding, entry))
            followed.add(entry)
        found += [
            self._from_toolkit(entry, None, is_shadowed=entry.key in by_key)
            for entry in entries.values()
            if entry not in followed and (among is None or entry.key in among)
        ]
        return [lesson for lesson in found if lesson]

    @staticmethod
    def _looked_up(
        view: ReaderView, place: Place | None, key: str, matched: str
    ) -> Recalled | None:
        reader, held = Reader(view, place), view.held({key, shorter_id(key)})
        keys = {key, shorter_id(key)}.union(*(entry_keys(holding.pattern) for holding in held))
        entries = {name: entry for name, entry in view.toolkit(keys).items() if entry}
        entry = entries.get(key)
        if entry and not entry.managed and entry.path != matched:
            # Two hand-written files may well share a stem.
            entries[key] = entry = next(
                (it for it in view.entries(key) if it.path == matched), entry
            )
        own = [holding for holding in held if holding.pattern.key == key]
        if entry and (not own or matched == entry.path or not (matched or place)):
            followers = [holding for holding in held if entry_of(holding, entries) == entry]
            if followers:
                return reader._from_folder(max(followers, key=_merit), entry)
            return reader._from_toolkit(entry, None, is_shadowed=bool(own))
        if not own:
            return None
        found = next((it for it in own if folder_path(it.place, KPI) == matched), None)
        holding = found if found and found.pattern.text.wording else max(own, key=_merit)
        return reader._from_folder(holding, entry_of(holding, entries))

    def _by_relevance(self, scores: Mapping[int, float]) -> Iterator[tuple[str, str, float]]:
        """Documents, best first. Equals come by path, so that the order of indexing never shows."""
        order = sorted(scores, key=scores.__getitem__, reverse=True)
        start = 0
        while start < len(order):
            end = start + _BATCH
            while end < len(order) and scores[order[end]] == scores[order[end - 1]]:
                end += 1
            documents = self.view.documents(order[start:end]).items()
            for score, path, key in sorted((-scores[n], path, key) for n, (key, path) in documents):
                yield key, path, -score
            start = end

    def _from_folder(self, holding: Holding, entry: Entry | None) -> Recalled | None:
        """A folder's pattern: as the toolkit has it, if it follows an entry that is on offer."""
        pattern = holding.pattern
        if self.view.decided.find("veto", marks(holding, entry)) or (
            pattern.obsolete and self._place
        ):
            return None
        if pattern.failed_as:  # a person may have corrected it by hand since
            pattern = rules.corrected(pattern, text_in_force(pattern, entry).wording)
            holding = holding._replace(pattern=pattern)
        if pattern.scope == "project" and pattern.source != "toolkit":
            return self._private(holding, None)  # only its own project's votes speak for it
        if entry and entry.text.wording and is_offered(entry, self.view.decided):
            return self._from_toolkit(entry, holding if self._place else None)
        return self._private(holding, entry)

    def _from_toolkit(
        self, entry: Entry, own: Holding | None, *, is_shadowed: bool = False
    ) -> Recalled | None:
        """An entry, under the id by which this reader votes for it."""
        if not (entry.text.wording and is_offered(entry, self.view.decided)):
            return None
        others = [label for label in entry.obsolete_in if not own or label != own.place.label]
        if self._place and canonical(self._place.project) in projects_in(others):
            return None
        if self._place and not own and is_foreign(entry, self._place, self.view.held):
            return None
        lesson = self._shared(entry, own)
        if own and own.pattern.key != entry.key:
            return lesson._replace(pattern_id=own.pattern.pattern_id)
        if is_shadowed and self._place:  # the folder has its id for other advice
            return lesson._replace(pattern_id=longer_id(entry.key, entry.text.wording))
        return lesson

    def _shared(self, entry: Entry, own: Holding | None) -> Recalled:
        proven, failed = projects_in(entry.proven_in), projects_in(entry.failed_in)
        evidence = f"proven in {counted(len(proven), 'project')}" if proven else "unproven"
        if not entry.managed:
            evidence = "written by hand, " + (
                "proven" if entry.key in self.view.in_specs else "unproven"
            )
            if own and own.pattern.validations:
                evidence = f"written by hand, {_votes(own)} here"
        if failed:
            evidence += f", failing in {len(failed)}"
        strength = 1 - 0.4 / max(len(proven) - len(failed), 1) if proven else 0.1

        # An agent's own counters are newer than the entry. Others' failures are known only from it.
        others = [label for label in entry.failed_in if not own or label != own.place.label]
        failing = True
        if own and rules.is_failing(own.pattern, self.view.settings):
            evidence = f"failing here: {_votes(own)}"
        elif self._place and canonical(self._place.project) in projects_in(others):
            evidence = "failing here for another agent"
        else:
            failing = False
            evidence += _last_rejection(own) if own else ""

        agent = self.view.in_specs.get(entry.key, "")
        return Recalled(
            pattern_id=entry.pattern_id,
            layer="L0" if agent else "L3b",
            text=entry.text,
            path=entry.path,
            evidence=evidence,
            strength=0 if failing else strength,
            failing=failing,
            agent=agent,
            domain=entry.domain,
            files=vanished.files_of(own.pattern) if own else (),
            caveats=entry.caveats,
            fix=entry.triggers.use if entry.observed else (),
        )

    def _private(self, holding: Holding, entry: Entry | None) -> Recalled | None:
        from acquis.rules import review  # loads the safety checks, which silence does not need

        place, pattern, settings = holding.place, holding.pattern, self.view.settings
        text = pattern.text if pattern.title else self.view.text(place, pattern.key)
        wordings = [pattern]
        if text != pattern.text:  # what the trail adds is no part of what an approval covers
            wordings.append(Pattern(pattern.pattern_id, text.title, context=text.context))
        decided = self.view.decided
        if self._place and any(review.is_quarantined(p, decided, settings) for p in wordings):
            return None
        if entry and entry.text.wording:
            text = entry.text

        where = "here" if self._place else f"in {place.label}"
        failing, ready = rules.is_failing(pattern, settings), rules.is_ready(pattern, settings)
        evidence = f"{'proven' if ready else 'unproven'} {where}: {_votes(holding)}"
        if pattern.obsolete:
            evidence, failing = f"obsolete {where}", True
        elif failing:
            evidence = f"failing {where}: {_votes(holding)}"
        elif rules.current(pattern).rejections and not ready:
            evidence = f"mixed results {where}: {_votes(holding)}"
        elif pattern.source == OBSERVED and not ready:
            evidence = f"seen {where} in {counted(pattern.sessions_seen, 'session')}"
        if not failing:
            evidence += _last_rejection(holding)
        return Recalled(
            pattern_id=pattern.pattern_id,
            layer="L3a",
            text=text,
            path=folder_path(place, KPI),
            evidence=evidence,
            strength=0 if failing else 0.5 if ready else 0.45 * rules.score(pattern, settings),
            failing=failing,
            agent=place.agent,
            project=place.project,
            files=vanished.files_of(pattern),
            fix=pattern.use if pattern.source == OBSERVED else (),
        )


def _advice(lesson: Recalled) -> tuple[str, str]:
    """What two matches have in common when they are one lesson."""
    return lesson.key, lesson.text.advice


def _merit(holding: Holding) -> tuple[bool, int]:
    return bool(holding.pattern.text.wording), holding.pattern.validations


def _votes(holding: Holding) -> str:
    pattern = rules.current(holding.pattern)
    if pattern.rejections:
        worked = f"worked {_times(pattern.validations)}" if pattern.validations else "never worked"
        votes = f"{worked}, failed {_times(pattern.rejections)}"
    else:
        votes = counted(pattern.validations, "validation") if pattern.validations else "not tried"
    return votes if pattern == holding.pattern else f"{votes} since a person corrected it"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _last_rejection(holding: Holding) -> str:
    """A long record must not hide that a lesson has just failed."""
    if rules.current(holding.pattern).recent[-1:] == ("rejected",):
        return "; but rejected the last time it was tried here"
    return ""
