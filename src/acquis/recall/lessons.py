"""What may be offered of a pattern: at which layer, in which words, and on what evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from acquis import rules
from acquis.index.view import Scope
from acquis.layout import KPI, folder_path
from acquis.model import Entry, Holding, Layer, Pattern, Place, Text, projects_in
from acquis.names import canonical
from acquis.phrases import counted

_EVIDENCE_WEIGHT = 0.06  # the most that evidence adds to relevance: it settles near ties only
_BATCH = 16


class Lesson(NamedTuple):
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

    @property
    def key(self) -> str:
        return canonical(self.pattern_id)

    @property
    def title(self) -> str:
        return self.text.title or self.text.lesson.partition("\n")[0][:100] or self.pattern_id


class Reader:
    """An agent at work in a project or, without one, a person who looks at every folder."""

    def __init__(self, scope: Scope, place: Place | None) -> None:
        self.scope, self._place = scope, place

    def best(self, scores: Mapping[int, float], limit: int) -> list[tuple[Lesson, float]]:
        """The lessons behind the best of these documents, each once, with its final score."""
        found: dict[str, tuple[Lesson, float]] = {}
        cutoff = 0.0
        for key, path, relevance in self._by_relevance(scores):
            if relevance * (1 + _EVIDENCE_WEIGHT) < cutoff:
                break
            if key not in found and (lesson := self.lesson(key, path)):
                found[key] = lesson, relevance * (1 + _EVIDENCE_WEIGHT * lesson.strength)
                if len(found) == limit:
                    cutoff = min(score for _, score in found.values())
        return sorted(found.values(), key=lambda pair: (-pair[1], pair[0].key))[:limit]

    def lesson(self, key: str, matched: str = "") -> Lesson | None:
        """The pattern at its highest layer. `matched` chooses among several files with that id."""
        return self.scope.remembered(Reader._looked_up, self._place, key, matched)

    def everything(self) -> list[Lesson]:
        entries: dict[str, list[Entry]] = {}
        held: dict[str, list[Holding]] = {}
        for entry in sorted(self.scope.entries(), key=lambda entry: not entry.managed):
            entries.setdefault(entry.key, []).append(entry)
        for holding in self.scope.held():
            held.setdefault(holding.pattern.key, []).append(holding)
        found = (self._lesson(k, entries.get(k, ()), held.get(k, ())) for k in entries | held)
        return [lesson for lesson in found if lesson]

    @staticmethod
    def _looked_up(scope: Scope, place: Place | None, key: str, matched: str) -> Lesson | None:
        return Reader(scope, place)._lesson(key, scope.entries(key), scope.held(key), matched)

    def _by_relevance(self, scores: Mapping[int, float]) -> Iterator[tuple[str, str, float]]:
        """Documents, best first. Equals come by path, so that the order of indexing never shows."""
        order = sorted(scores, key=scores.__getitem__, reverse=True)
        start = 0
        while start < len(order):
            end = start + _BATCH
            while end < len(order) and scores[order[end]] == scores[order[end - 1]]:
                end += 1
            documents = self.scope.documents(order[start:end]).items()
            for score, path, key in sorted((-scores[n], path, key) for n, (key, path) in documents):
                yield key, path, -score
            start = end

    def _lesson(
        self, key: str, entries: Sequence[Entry], held: Sequence[Holding], matched: str = ""
    ) -> Lesson | None:
        decided = self.scope.decided
        if decided.resolve(key) in decided.vetoes:
            return None
        entry = entries[0] if entries else None
        if entry and not entry.managed:  # two hand-written files may well share a stem
            entry = next((other for other in entries if other.path == matched), entry)
        own = held[0] if held and self._place else None
        # A fact about this project is not the toolkit's lesson, even under the same id.
        is_fact = own and own.pattern.scope == "project" and own.pattern.source != "toolkit"
        if entry and entry.active and key not in decided.aliases and not is_fact:
            return self._shared(entry, own)
        if not held:
            return None

        def merit(holding: Holding) -> tuple[bool, bool, int]:
            is_match = folder_path(holding.place, KPI) == matched
            return bool(holding.pattern.text.wording), is_match, holding.pattern.validations

        return self._private(max(held, key=merit), entry)

    def _shared(self, entry: Entry, own: Holding | None) -> Lesson:
        proven, failed = projects_in(entry.proven_in), projects_in(entry.failed_in)
        evidence = f"proven in {counted(len(proven), 'project')}" if proven else "unproven"
        if not entry.managed:
            evidence = "written by hand, " + (
                "proven" if entry.key in self.scope.in_specs else "unproven"
            )
            if own and own.pattern.validations:
                evidence = f"written by hand, {_votes(own)} here"
        if failed:
            evidence += f", failing in {len(failed)}"
        strength = 1 - 0.4 / max(len(proven) - len(failed), 1) if proven else 0.1

        # An agent's own counters are newer than the entry. Others' failures are known only from it.
        others = [label for label in entry.failed_in if not own or label != own.place.label]
        failing = True
        if own and rules.is_failing(own.pattern, self.scope.settings):
            evidence = f"failing here: {_votes(own)}"
        elif self._place and canonical(self._place.project) in projects_in(others):
            evidence = "failing here for another agent"
        else:
            failing = False

        agent = self.scope.in_specs.get(entry.key, "")
        return Lesson(
            pattern_id=entry.pattern_id,
            layer="L0" if agent else "L3b",
            text=entry.text,
            path=entry.path,
            evidence=evidence,
            strength=0 if failing else strength,
            failing=failing,
            agent=agent,
            domain=entry.domain,
        )

    def _private(self, holding: Holding, entry: Entry | None) -> Lesson | None:
        from acquis.rules import review  # loads the safety checks, which silence does not need

        place, pattern, settings = holding.place, holding.pattern, self.scope.settings
        text = pattern.text if pattern.title else self.scope.text(place, pattern.key)
        wordings = [pattern]
        if text != pattern.text:  # what the trail adds is no part of what an approval covers
            wordings.append(Pattern(pattern.pattern_id, text.title, context=text.context))
        decided = self.scope.decided
        if self._place and any(review.is_quarantined(p, decided, settings) for p in wordings):
            return None
        if entry and review.follows(pattern, entry):
            text = entry.text

        where = "here" if self._place else f"in {place.label}"
        failing, ready = rules.is_failing(pattern, settings), rules.is_ready(pattern, settings)
        state = "failing" if failing else "proven" if ready else "unproven"
        return Lesson(
            pattern_id=pattern.pattern_id,
            layer="L3a",
            text=text,
            path=folder_path(place, KPI),
            evidence=f"{state} {where}: {_votes(holding)}",
            strength=0 if failing else 0.5 if ready else 0.45 * rules.score(pattern, settings),
            failing=failing,
            agent=place.agent,
            project=place.project,
        )


def _votes(holding: Holding) -> str:
    pattern = holding.pattern
    rejections = f", {counted(pattern.rejections, 'rejection')}" if pattern.rejections else ""
    return counted(pattern.validations, "validation") + rejections
