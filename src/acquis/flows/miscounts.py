"""The votes that count for one piece of advice, though the trail shows that they were for another.

Format 1 counted a vote for its id, whatever it said. Only a person can tell a paraphrase from the
opposite, so such votes are named and left as they are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from acquis.flows.workspace import Workspace
from acquis.formats.trail import Trail, TrailEntry
from acquis.model import Holding, Pattern, Text, Vote
from acquis.names import canonical, id_from_title
from acquis.results import Pending
from acquis.rules import review
from acquis.rules.advice import Lesson, says_no_more
from acquis.rules.tally import Tally, tallies, weight


def miscounted(work: Workspace, lessons: Sequence[Lesson]) -> Iterator[Pending]:
    by_folder = defaultdict(list)
    for lesson in lessons:
        for holding in lesson.holdings:
            if holding.pattern.counted != (0, 0):
                by_folder[holding.place].append((lesson, holding))
    for place, held in sorted(by_folder.items()):
        with work.skipping_broken_files():
            trail = work.trail(place)
            votes = tallies(trail.votes, (holding.pattern for _, holding in held))
            told = {it.vote: it for it in trail.entries()} if trail.has_unadopted_advice else {}
            for lesson, holding in held:
                own = votes[holding.pattern.key]
                for vote in own.by_session.values():
                    if weight(vote, work.settings) == (0, 0):
                        continue
                    advice = _unadopted_advice(told.get(vote), holding.pattern, lesson)
                    if advice or _is_for_another_wording(work, vote, own, holding, lesson):
                        yield _named(lesson, holding, vote, trail, advice)


def _unadopted_advice(told: TrailEntry | None, pattern: Pattern, lesson: Lesson) -> str:
    """The lesson that a report brought and that was not kept, unless it gave its own folder's id."""
    if not told or not told.unadopted:
        return ""
    is_by_title = id_from_title(told.title) == pattern.key
    if pattern.source != "toolkit" and not is_by_title:
        return ""
    title, _, rest = told.unadopted.partition("\n")
    advice = rest if canonical(title) == canonical(told.title) else told.unadopted
    return "" if Text(lesson=advice).wording in ("", lesson.text.wording) else advice


def _is_for_another_wording(
    work: Workspace, vote: Vote, votes: Tally, holding: Holding, lesson: Lesson
) -> bool:
    pattern, entry = holding.pattern, lesson.entry
    if vote.pattern != pattern.key or work.decided.covers(pattern.key, pattern.text):
        return False
    if review.is_for_other_advice({vote.wording}, pattern, entry, votes):
        return True
    # It graduated into an entry that never had its words, and no edit explains that.
    if not entry or not entry.managed or pattern.source == "toolkit":
        return False
    if says_no_more(pattern.text, entry.text) or review.is_edited(pattern.text, votes):
        return False
    return {entry.wording, entry.text.wording}.isdisjoint(it.wording for it in votes.lines) and (
        pattern.text.wording != entry.wording
    )


def _named(lesson: Lesson, holding: Holding, vote: Vote, trail: Trail, advice: str) -> Pending:
    said = " ".join(advice.split())
    what = f'other advice, "{said[:200]}"' if said else "another wording"
    return Pending(
        pattern_id=holding.pattern.pattern_id,
        agent=holding.place.agent,
        project=holding.place.project,
        reason=f"session {vote.session} {vote.outcome} {what}: see {trail.path}",
        title=lesson.text.title,
        lesson=lesson.text.lesson,
        context=lesson.text.context,
        exact_id=lesson.exact_id,
    )
