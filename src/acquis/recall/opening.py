"""The briefing that a session opens with.

Its `Stock` depends on the brain alone, so hooks keep it. What is said of it depends on the checkout,
the client and the conversation.
"""

import json
import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from acquis import __version__, filesystem
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.light_typing import Any, NamedTuple
from acquis.model import DEFAULT_STACK
from acquis.names import digest
from acquis.place import Place
from acquis.recall.briefing import Offer, beyond
from acquis.recall.frame import Chosen, Item, choose
from acquis.recall.repeats import Said, Wording, wording
from acquis.recall.vanished import gone
from acquis.rules.instructions import Instruction
from acquis.stacks import stacks_in

_FORMAT = 2  # of the kept stock
_ONE_LESSONS_SHARE = 1 / 3


class Candidate(NamedTuple):
    """An item, and what may keep it out of a briefing."""

    item: Item
    mark: str  # changes with what it says, and not with its votes
    wording: Wording  # empty for a warning, which no file gives
    files: Sequence[str] = ()  # that it names, and needs
    stacks: Sequence[str] = ()  # if any, a project must have one of them


class Stock(NamedTuple):
    candidates: Sequence[Candidate] = ()
    stacks: Sequence[str] = ()  # the project's, as its folder has them


def stock(index: Index, place: Place, instructions: Sequence[Instruction]) -> Stock:
    from acquis.recall import items, usefulness

    needed = usefulness.stacks_needed(index, place)

    def read(view: ReaderView) -> Stock:
        found = [
            Candidate(
                items.of_instruction(it),
                mark=digest(repr((it.text, it.triggers))),
                wording=wording(it.advice, is_imported=bool(it.source)),
            )
            for it in instructions
        ]
        held = view.held()
        here = {holding.pattern.key for holding in held}
        imported = {holding.pattern.key for holding in held if holding.pattern.is_imported}
        found += [
            Candidate(
                items.of_lesson(it),
                mark=digest(repr((it.key, it.text, it.failing))),
                wording=Wording()
                if it.failing
                else wording(it.text.advice, is_imported=it.key in imported),
                files=it.files,
                stacks=needed.get(it.path, ()) if it.layer == "L3b" and it.key not in here else (),
            )
            for it in beyond(instructions, usefulness.lessons_in_order(view, place))
        ]
        return Stock(found, usefulness.names_in(held[0].stack) if held else ())

    return index.within(place, read)


def kept_stock(index: Index, place: Place, instructions: Sequence[Instruction]) -> Stock:
    """Making it screens every lesson, so it is kept until one of its files changes."""
    sources = index.within(place, ReaderView.sources)
    basis, name = (
        digest(json.dumps([__version__, _FORMAT, sources, instructions])),
        digest(place.label),
    )
    with suppress(OSError, ValueError, TypeError):
        with open(index.layout.cache("hooks", "briefings", name), "rb") as file:
            made_from, rows, stacks = json.load(file)
        if made_from == basis:
            return Stock([_candidate(*row) for row in rows], stacks)
    made = stock(index, place, instructions)
    with suppress(OSError):
        path = index.layout.cache("hooks", "briefings", name)
        with open(draft := f"{path}.{os.urandom(4).hex()}", "x") as kept:
            kept.write(json.dumps([basis, *made]))
        filesystem.replace(draft, path)
    return made


def opening(
    stock: Stock,
    max_bytes: int,
    *,
    root: str = "",
    loaded: Iterable[str] = (),
    heard: Collection[str] = (),
) -> Offer:
    """For an agent in the checkout at `root`, whose client has `loaded` some texts by itself.

    A conversation that is resumed has `heard` some marks and ids, and gets only what is new.
    """
    if not stock.candidates:
        return Offer()
    said = Said(loaded)
    stacks = {*stock.stacks, *(stacks_in(root) if root else ())} - {DEFAULT_STACK}
    marks, left_out = {}, []
    for it in stock.candidates:
        if said.covers(it.wording):
            left_out += [] if it.item.is_instruction else [it.item.id]
        elif _suits(it.stacks, stacks) and not gone(it.files, root):
            marks[it.item] = it.mark
    chosen = choose([*marks], max_bytes, share=_ONE_LESSONS_SHARE)
    if heard:
        new = [item for item in chosen.items if marks[item] not in heard and item.id not in heard]
        chosen = Chosen(new, chosen.named)
    # A lesson that is only named has not been given, so a prompt may still bring it.
    given = tuple(name for name in chosen.lessons if name not in chosen.named)
    return Offer(chosen.text, given, tuple(marks[item] for item in chosen.items), tuple(left_out))


def _candidate(item: list[Any], mark: str, words: list[Any], *rest: list[str]) -> Candidate:
    return Candidate(Item(*item), mark, Wording(*words), *rest)


def _suits(needed: Sequence[str], stacks: set[str]) -> bool:
    """Nothing is ruled out for a project whose stack is unknown."""
    return not (needed and stacks) or not stacks.isdisjoint(needed)
