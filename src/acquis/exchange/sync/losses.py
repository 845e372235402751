"""What memory one version of a brain has and a later one lacks. Memory that moved is not lost."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from acquis.exchange.sync.merge.moves import Files
from acquis.exchange.sync.paths import Kind, flaw, kind_of, place_of, project_of, unit_of
from acquis.formats.block import BlockFile
from acquis.formats.decisions import parse_decision
from acquis.formats.instruction import parse_instruction
from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger
from acquis.formats.markdown import headings, inline
from acquis.formats.saved import decode
from acquis.formats.spec import with_lines
from acquis.formats.toolkit import parse_entry
from acquis.formats.votes import read_votes
from acquis.layout import AGENTS, DECISIONS, agent_of
from acquis.model import Pattern, Text, Vote
from acquis.names import canonical
from acquis.phrases import counted
from acquis.rules.instructions import Instruction
from acquis.settings import Settings

Noun = Literal[
    "lesson",
    "vote",
    "trail section",
    "toolkit lesson",
    "instruction",
    "decision",
    "session",
    "file",
]
_POINTERS = ("toolkit", "merge")  # the sources of an item that only refers to a lesson
_NAMES_SHOWN, _PLACES_SHOWN = 5, 8


class Loss(NamedTuple):
    noun: Noun
    where: str  # a folder's label or a path, the same whether or not the folder is archived
    name: str


Losses = dict[Loss, str]
"""Each loss, and the path of the file that held it."""


def find_losses(old: Files, new: Files, settings: Settings, *, every_file: bool = False) -> Losses:
    """Both versions may leave out the folders and files in which they do not differ.

    A missing file that is no memory, such as a README, counts only along with other losses, or
    with `every_file`. What is broken is not judged, unless it is the old file cut short.
    """
    broken = {path for path, data in new.items() if flaw(data, path, settings)}
    cut = {path for path in broken if is_cut_short(new[path], old.get(path))}
    unjudged = set(map(unit_of, broken - cut))
    old = {p: data for p, data in old.items() if not flaw(data, p, settings)}
    before = _Inventory(old, settings)
    after = _Inventory({p: data for p, data in new.items() if p not in broken}, settings)
    losses = {
        loss: path
        for loss, path in _Comparison(before, after).losses()
        if unit_of(path) not in unjudged
    }

    damaged, contents = set(map(unit_of, losses.values())), set(new.values())
    for path in sorted(old.keys() - new.keys() - {*losses.values()}):
        along = unit_of(path) in damaged if place_of(path) else bool(damaged)
        is_other = kind_of(path) in (Kind.BLOCK, Kind.GIT, Kind.OTHER)
        if is_other and (along or (every_file and old[path] not in contents)):
            name = path.rpartition("/")[2] if place_of(path) else path
            losses[Loss("file", _where(path), name)] = path
    return losses


def is_cut_short(data: bytes, whole: bytes | None) -> bool:
    """Whether a file is only the start of what it was. A crash may fill the rest with zeros."""
    return whole is not None and data != whole and whole.startswith(data.rstrip(b"\0 \r\n"))


def listed(losses: Losses) -> str:
    """The losses in a few words, as in "debug/shop (2 lessons: jitter, pool; 5 votes)"."""
    places: dict[str, dict[Noun, list[str]]] = {}
    for noun, where, name in losses:
        places.setdefault(where, {}).setdefault(noun, []).append(name)
    told = []
    for where, nouns in places.items():
        parts = "; ".join(_named(noun, names) for noun, names in nouns.items())
        told.append(where if nouns == {"file": [where]} else f"{where} ({parts})")
    return _some(told, _PLACES_SHOWN)


def _named(noun: Noun, names: list[str]) -> str:
    number = counted(len(names), noun)
    if noun in ("vote", "session", "trail section"):
        return number
    return f"{number}: {_some(names, _NAMES_SHOWN)}"


def _some(names: list[str], limit: int) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _where(path: str) -> str:
    return "/".join(place.key) if (place := place_of(path)) else path


class _Item(NamedTuple):
    path: str
    pattern: Pattern
    has_counter: bool  # a file that was cut within an item has none there


class _Inventory:
    """All that some sound files hold."""

    def __init__(self, files: Files, settings: Settings) -> None:
        self.files = files
        self.items: dict[tuple[str, str], _Item] = {}
        self.votes: dict[tuple[str, Vote], str] = {}
        self.headings: dict[str, list[str]] = {}
        self.sessions: dict[tuple[str, str], set[str]] = {}
        self.entries: dict[str, tuple[Text, str]] = {}
        self.instructions: dict[str, Instruction] = {}  # by path
        self.decisions: dict[tuple[str, ...], str] = {}
        self.specs: dict[str, tuple[set[str], str]] = {}
        for path, data in files.items():
            self._add(path, data, settings)

    def _add(self, path: str, data: bytes, settings: Settings) -> None:
        match kind_of(path):
            case Kind.KPI:
                file = KpiFile(data, path, settings)
                for pattern in file.kpi.patterns:
                    has_counter = file.line("validations", pattern.key) is not None
                    self.items[_where(path), pattern.key] = _Item(path, pattern, has_counter)
            case Kind.TRAIL:
                text = decode(data, path).text
                self.votes |= {(_where(path), vote): path for vote in read_votes(text, path)}
                self.headings[path] = [it.text for it in headings(text) if it.level == 2]
            case Kind.LEDGER:
                for closed in parse_ledger(data, path):
                    self.sessions.setdefault((closed.session, closed.agent), set()).add(path)
            case Kind.ENTRY:
                entry = parse_entry(data, path)
                self.entries[entry.key] = entry.text, path
            case Kind.INSTRUCTION:
                self.instructions[path] = parse_instruction(data, path)
            case Kind.DECISION:
                decision = parse_decision(data, path)
                self.decisions[decision.kind, decision.pattern, decision.into, decision.at] = path
            case Kind.BLOCK if path.startswith(f"{AGENTS}/"):
                self.specs[agent_of(path)] = _own_lines(data, path), path


def _own_lines(spec: bytes, path: str) -> set[str]:
    """What people wrote in a spec."""

    def lines(data: bytes) -> set[str]:
        return {line.strip() for line in decode(data, path).text.split("\n")}

    new_specs = (with_lines(None, path, agent_of(path), [], language) for language in ("en", "fr"))
    return lines(BlockFile(spec, path).with_lines([])).difference(*map(lines, new_specs))


def _stamp(vote: Vote) -> tuple[str, str, str, int]:
    """What a vote keeps when it moves to another folder, or its lesson takes another id."""
    return vote.session, vote.at, vote.outcome, vote.revision


class _Comparison:
    def __init__(self, old: _Inventory, new: _Inventory) -> None:
        self._old, self._new = old, new
        self._arrived: dict[tuple[str, str, str, int], list[tuple[str, str]]] = {}
        for where, vote in new.votes.keys() - old.votes.keys():
            self._arrived.setdefault(_stamp(vote), []).append((where, canonical(vote.pattern)))
        self._cast: dict[tuple[str, str], list[Vote]] = {}
        for where, vote in old.votes:
            self._cast.setdefault((where, canonical(vote.pattern)), []).append(vote)
        self._changed: Mapping[tuple[str, str], Pattern] = {
            name: item.pattern
            for name, item in new.items.items()
            if name not in old.items or old.items[name].pattern != item.pattern
        }

    def losses(self) -> Iterator[tuple[Loss, str]]:
        old, new = self._old, self._new
        for (where, key), item in old.items.items():
            if not self._lives_on(where, item):
                yield Loss("lesson", where, key), item.path
        yield from self._trails()
        wordings = {
            text.wording for key, (text, _) in new.entries.items() if key not in old.entries
        }
        for key, (text, path) in old.entries.items():
            is_kept = key in new.entries and not _is_emptied(text, new.entries[key][0])
            if not is_kept and text.wording not in wordings:
                yield Loss("toolkit lesson", "the toolkit", key), path
        for decision, path in old.decisions.items():
            if decision not in new.decisions:
                kind, key, _, at = decision
                yield Loss("decision", DECISIONS, f"{kind} {key} at {at}"), path
        for session, ledgers in old.sessions.items():
            kept = new.sessions.get(session, set())
            if all(new.files[path] == old.files.get(path) for path in kept):  # else it moved there
                for path in ledgers - kept:
                    yield Loss("session", f"the ledger of {project_of(path)}", str(session)), path
        yield from self._instructions()
        yield from self._whole_files()

    def _instructions(self) -> Iterator[tuple[Loss, str]]:
        old, new = self._old.instructions, self._new.instructions
        moved = {it.wording for path, it in new.items() if path not in old}
        for path, instruction in old.items():
            if path not in new and instruction.wording not in moved:
                yield Loss("instruction", instruction.project or "everywhere", instruction.id), path

    def _trails(self) -> Iterator[tuple[Loss, str]]:
        old, new = self._old, self._new
        told = set()
        for (where, vote), path in old.votes.items():
            is_gone = (where, vote) not in new.votes and _stamp(vote) not in self._arrived
            if is_gone and not self._is_struck_out(vote, path):
                told.add(path)
                yield Loss("vote", where, f"{vote.pattern} {_stamp(vote)}"), path
        # A trail kept by hand has no vote lines. Its sections may be retitled, or move.
        now = {_where(path): found for path, found in new.headings.items()}
        changed = (found for path, found in new.headings.items() if found != old.headings.get(path))
        somewhere = {heading for found in changed for heading in found}
        for path, found in old.headings.items():
            if path not in told and len(now.get(_where(path), ())) < len(found):
                for heading in set(found) - somewhere:
                    yield Loss("trail section", _where(path), heading), path

    def _is_struck_out(self, vote: Vote, path: str) -> bool:
        """Whether a person deleted just a vote's line, which is how a vote is dropped."""
        old, new = self._old, self._new
        if path not in new.files or is_cut_short(new.files[path], old.files[path]):
            return False
        heading = f"{vote.at[:10]} — {inline(vote.session)}"
        return new.headings[path].count(heading) >= old.headings[path].count(heading) > 0

    def _whole_files(self) -> Iterator[tuple[Loss, str]]:
        old, new = self._old, self._new
        kept = [lines for agent, (lines, _) in new.specs.items() if agent not in old.specs]
        for agent, (lines, path) in old.specs.items():
            if lines and not new.specs.get(agent, (set(), ""))[0] and lines not in kept:
                yield Loss("file", path, path), path
        for path in old.files.keys() - new.files.keys():
            if kind_of(path) in (Kind.SETTINGS, Kind.CLAIMS):
                yield Loss("file", path, path), path

    def _lives_on(self, where: str, item: _Item) -> bool:
        pattern = item.pattern
        votes = self._cast.get((where, pattern.key), [])
        has_evidence = votes or pattern.validations or pattern.rejections
        aliases = (it.pattern for (at, _), it in self._old.items.items() if at == where)
        if pattern.source in _POINTERS and not votes:  # its counters may be those of a merge
            has_evidence = has_evidence and all(it.merged_into != pattern.key for it in aliases)
        if pattern.merged_into or (pattern.source in _POINTERS and not has_evidence):
            return True
        if now := self._new.items.get((where, pattern.key)):
            return self._is_whole(item, now)
        moved = (self._arrived.get(_stamp(vote), ()) for vote in votes)
        if votes and all(any(home in self._new.items for home in homes) for homes in moved):
            return True
        return any(self._inherits(name, where, pattern, votes) for name in self._changed)

    def _is_whole(self, was: _Item, now: _Item) -> bool:
        """An item may be cut off in the middle, or be one that a report made anew."""
        before, after = was.pattern, now.pattern
        if after.merged_into:
            return True
        is_cut = was.has_counter and not now.has_counter
        is_mute = _is_emptied(before.text, after.text) and after.source not in _POINTERS
        is_new = any(before.by_hand) and not any(after.by_hand) and after.counted != before.counted
        return not (is_cut or is_mute or is_new)

    def _inherits(
        self, name: tuple[str, str], where: str, pattern: Pattern, votes: list[Vote]
    ) -> bool:
        """Whether a changed item is this pattern with its id retyped, or moved with no vote lines."""
        heir, was = self._changed[name], self._old.items.get(name)
        is_alike = heir.text.wording == pattern.text.wording
        if name[0] == where:
            return is_alike and not was and heir.validations >= pattern.validations
        gained = heir.by_hand[0] - (was.pattern.by_hand[0] if was else 0)
        is_same = heir.key == pattern.key or (is_alike and bool(heir.text.wording))
        return is_same and not votes and gained >= pattern.validations


def _is_emptied(before: Text, after: Text) -> bool:
    return bool(before.lesson and not after.lesson) or bool(before.title and not any(after))
