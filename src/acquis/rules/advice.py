"""Which patterns are one lesson. An id does not tell: `run-the-tests` differs in every repository.

A folder keeps the id that it was asked for, and so does the toolkit. Where one of them has that id
for other advice already, the newcomer takes a `longer_id`, and `shared_as` links the two names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from acquis.light_typing import NamedTuple
from acquis.model import OBSERVED, Decided, Entry, Holding, Pattern, Text
from acquis.names import digest, longer_id
from acquis.place import Place
from acquis.rules import is_ready
from acquis.settings import Settings
from acquis.triggers import Triggers


class Lesson(NamedTuple):
    """One piece of advice, in every file that has it."""

    key: str  # the id that it has in the toolkit, or would take there
    holdings: Sequence[Holding]
    entry: Entry | None = None
    exact_id: str = ""  # an id that stands for nothing else

    @property
    def ids(self) -> set[str]:
        """The ids that people and agents see it under."""
        ids = {holding.pattern.key for holding in self.holdings}
        return ids | {self.key} if self.entry else ids

    @property
    def longer_id(self) -> str:
        """The id that tells it from its namesakes."""
        key = self.key if self.entry else self.holdings[0].pattern.shared_key
        return longer_id(key, self.text.wording or digest(""))

    @property
    def text(self) -> Text:
        texts = [self.entry.text] if self.entry else []
        texts += [holding.pattern.text for holding in self.holdings]
        return max(texts, key=lambda text: (bool(text.wording), bool(text.lesson or self.entry)))

    @property
    def triggers(self) -> Triggers:
        found = (triggers_in_force(holding.pattern, self.entry) for holding in self.holdings)
        return next(filter(any, found), self.entry.triggers if self.entry else Triggers())

    @property
    def is_observed(self) -> bool:
        return any(holding.pattern.source == OBSERVED for holding in self.holdings)

    def marks(self) -> Iterator[str]:
        for holding in self.holdings:
            yield from marks(holding)
        if self.entry:
            yield from entry_marks(self.entry)


def sort_out(
    holdings: Iterable[Holding], entries: Mapping[str, Entry], settings: Settings
) -> list[Lesson]:
    """The lessons that these patterns and entries make, an entry's before its namesakes."""
    followers: dict[str, list[Holding]] = {key: [] for key in entries}
    others = defaultdict(list)
    for holding in holdings:
        entry = entry_of(holding, entries)
        if entry and entry.text.wording:
            followers[entry.key].append(holding)
        else:
            others[holding.pattern.shared_key].append(holding)

    unshared = []
    for key, namesakes in others.items():
        first, *rest = _by_advice(namesakes, settings)
        if key not in entries:
            unshared.append(Lesson(key, first))
        elif entries[key].text.wording:
            rest.insert(0, first)
        else:
            followers[key] = first
        unshared += [Lesson(longer_id(key, _wording(group)), group) for group in rest]
    lessons = [Lesson(key, held, entries[key]) for key, held in followers.items()] + unshared
    meanings = Counter(name for lesson in lessons for name in lesson.ids)
    return [lesson._replace(exact_id=_exact_id(lesson, meanings)) for lesson in lessons]


def entry_keys(pattern: Pattern) -> list[str]:
    """The ids that a pattern's toolkit entry may have."""
    key, wording = pattern.shared_key, pattern.text.wording
    return [key, longer_id(key, wording)] if wording else [key]


def entry_of(holding: Holding, entries: Mapping[str, Entry]) -> Entry | None:
    """The toolkit's entry for a folder's pattern, if it has the same advice."""
    found = (entries[key] for key in entry_keys(holding.pattern) if key in entries)
    return next((entry for entry in found if follows(holding, entry)), None)


def follows(holding: Holding, entry: Entry) -> bool:
    """Whether a pattern has an entry's advice, as that was first written or as it is now."""
    place, pattern, _ = holding
    if pattern.source == "toolkit" or says_no_more(pattern.text, entry.text):
        return True
    if pattern.source == OBSERVED and pattern.triggers == entry.triggers:
        return True
    if pattern.scope == "project":  # an edit of the entry is no edit of a fact about one project
        return False
    # A person may reword their folder's copy of what has graduated.
    proved_it = place.label in entry.proven_in or not entry.managed
    return pattern.text.wording == entry.wording or (pattern.graduated and proved_it)


def says_no_more(text: Text, other: Text) -> bool:
    """Whether a text is another's advice. Missing text is no difference."""
    if text.wording in ("", other.wording):
        return True
    return not text.lesson and text.wording == Text(other.title).wording


def text_in_force(pattern: Pattern, entry: Entry | None) -> Text:
    """What a pattern says, given the entry that it follows."""
    return entry.text if entry and entry.text.wording else pattern.text


def triggers_in_force(pattern: Pattern, entry: Entry | None) -> Triggers:
    """What a pattern is about, given the entry that it follows."""
    return entry.triggers if entry and any(entry.triggers) else pattern.triggers


def is_local(holding: Holding, settings: Settings) -> bool:
    """Whether a pattern is never shared: a fact about its project, or in a private one."""
    return holding.pattern.scope == "project" or settings.is_private(holding.place.project)


def is_offered(entry: Entry, decided: Decided) -> bool:
    overruled = (decided.find(kind, entry_marks(entry)) for kind in ("veto", "merge"))
    return entry.active and not any(overruled)


# A decision knows its lesson by marks: its wording, which finds it in other folders, and the places
# where it was, which find it after an edit. They are hashes, as a place may be a private project's.


def marks(holding: Holding, entry: Entry | None = None) -> Iterator[str]:
    """Those of a pattern, and of the entry that it follows."""
    pattern = holding.pattern
    yield pattern.key
    yield folder_mark(holding.place, pattern.key)
    for wording in {pattern.text.wording, pattern.identity} - {""}:
        yield wording_mark(pattern.shared_key, wording)
    if entry:
        yield from entry_marks(entry)


def entry_marks(entry: Entry) -> Iterator[str]:
    yield entry.key
    yield toolkit_mark(entry.key)
    for wording in {entry.wording, entry.text.wording} - {""}:
        yield wording_mark(entry.key, wording)


def exact_marks(lesson: Lesson) -> tuple[str, ...]:
    """The marks that no namesake has."""
    return tuple(sorted(set(lesson.marks()) - lesson.ids))


def folder_mark(place: Place, key: str) -> str:
    return digest(" ".join((key, *place.key)))


def toolkit_mark(key: str) -> str:
    return digest(f"{key} toolkit")


def wording_mark(key: str, wording: str) -> str:
    return digest(f"{key} {wording}")


def _by_advice(namesakes: Sequence[Holding], settings: Settings) -> list[list[Holding]]:
    """Patterns of one id, grouped by what they say. The group nearest to the toolkit is first."""
    if len(namesakes) == 1:
        return [list(namesakes)]
    groups = defaultdict(list)
    for holding in namesakes:
        groups[holding.pattern.identity].append(holding)
    for wording, group in list(groups.items()):
        # Too little text joins the one group that can complete it, unless that group is private.
        fuller = {
            other.pattern.identity
            for other in namesakes
            if other.pattern.identity not in ("", wording) and not is_local(other, settings)
            if all(says_no_more(it.pattern.text, other.pattern.text) for it in group)
        } & groups.keys()
        if len(fuller) == 1:
            groups[fuller.pop()] += groups.pop(wording)

    def nearness(group: list[Holding]) -> tuple[bool, bool]:
        shared = [it.pattern for it in group if not is_local(it, settings)]
        return any(it.graduated for it in shared), any(is_ready(it, settings) for it in shared)

    return sorted(map(sorted, groups.values()), key=nearness, reverse=True)


def _wording(group: Sequence[Holding]) -> str:
    return Lesson("", group).text.wording or digest("")


def _exact_id(lesson: Lesson, meanings: Mapping[str, int]) -> str:
    usual = lesson.key if lesson.entry else lesson.holdings[0].pattern.key
    return usual if meanings[usual] == 1 else lesson.longer_id
