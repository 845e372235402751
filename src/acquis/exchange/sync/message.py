"""A commit's message: what was learned, read from the very files that the commit holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from acquis.errors import BrokenFile
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Tree, difference
from acquis.exchange.sync.paths import Kind, kind_of, place_of
from acquis.formats.decisions import parse_decision
from acquis.formats.instruction import parse_instruction
from acquis.formats.markdown import inline
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.model import Vote
from acquis.phrases import counted

_SUBJECT, _LINES = 72, 50
_TELLING = (Kind.TRAIL, Kind.ENTRY, Kind.DECISION, Kind.INSTRUCTION)
_VERBS = {"approve": "Approve", "veto": "Withdraw", "merge": "Merge"}


def describe(checkout: Checkout, old: Tree, new: Tree) -> str:
    changed = sorted(difference(old, new))
    telling = [path for path in changed if kind_of(path) in _TELLING]
    before, after = (
        checkout.read({p: tree[p] for p in telling if p in tree and checkout.can_touch(p, tree)})
        for tree in (old, new)
    )
    news = [*_steps(before, after), *_votes(before, after)]
    if not news:
        only_sessions = any(kind_of(path) is Kind.LEDGER for path in changed)
        subject = "Close sessions" if only_sessions else f"Edit {counted(len(changed), 'file')}"
        return _message(subject, changed)
    others = f", and {len(news) - 1:,} more" if len(news) > 1 else ""
    return _message(inline(news[0], _SUBJECT - len(others)) + others, news if others else [])


def _message(subject: str, lines: list[str]) -> str:
    shown = [f"- {inline(line, 200)}\n" for line in lines[:_LINES]]
    if len(lines) > _LINES:
        shown.append(f"- and {len(lines) - _LINES:,} more\n")
    return f"{subject}\n\n{''.join(shown)}".rstrip() + "\n"


def _steps(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> Iterator[str]:
    """Decisions, instructions, and moves into the toolkit or out of it."""
    for path, data in after.items():
        with suppress(BrokenFile):
            if kind_of(path) is Kind.DECISION:
                decision = parse_decision(data, path)
                into = f" into {decision.into}" if decision.into else ""
                is_undoing = any(name.split("-")[1:2] == ["merge"] for name in decision.lifts)
                verb = "Unmerge" if is_undoing else _VERBS[decision.kind]
                yield f"{verb} {decision.pattern}{into}"
            elif kind_of(path) is Kind.INSTRUCTION:
                instruction = parse_instruction(data, path)
                verb = "Edit" if path in before else "Remember"
                verb = "Withdraw" if instruction.status == "withdrawn" else verb
                yield f"{verb} {instruction.id} {instruction.where}"
            elif kind_of(path) is Kind.ENTRY:
                entry, was = parse_entry(data, path), parse_entry(before.get(path), path)
                if entry.managed and entry.active != (was.active and path in before):
                    yield f"{'Graduate' if entry.active else 'Withdraw'} {entry.key}"
                elif entry.text != was.text:
                    yield f"Write {entry.key} in the toolkit"


def _votes(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> Iterator[str]:
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for folder, vote in sorted(_cast(after) - _cast(before)):
        outcomes[folder, vote.pattern][vote.outcome] += 1
    for (folder, pattern), count in outcomes.items():
        told = ", ".join(f"{number} {outcome}" for outcome, number in count.most_common())
        yield f"Record {pattern} in {folder}: {told}"


def _cast(files: Mapping[str, bytes]) -> set[tuple[str, Vote]]:
    votes: set[tuple[str, Vote]] = set()
    for path, data in files.items():
        if kind_of(path) is Kind.TRAIL and (place := place_of(path)):
            with suppress(BrokenFile):
                votes |= {(place.label, vote) for vote in Trail(data, path).votes}
    return votes
