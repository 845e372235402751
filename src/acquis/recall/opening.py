"""The briefing that a session opens with.

Its `Stock` depends on the brain alone, so hooks keep it. What is said of it depends on the checkout,
the client and the conversation.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from acquis import __version__, filesystem
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.light_typing import Any, NamedTuple
from acquis.model import DEFAULT_STACK
from acquis.names import canonical, digest
from acquis.place import Place
from acquis.recall.briefing import Offer, beyond
from acquis.recall.exported import items_in, retired
from acquis.recall.frame import Chosen, Item, choose, outdated
from acquis.recall.repeats import Said, Wording, wording
from acquis.recall.vanished import gone
from acquis.rules.instructions import Instruction
from acquis.stacks import stacks_around

_FORMAT = 3  # of the kept stock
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
    retired: Sequence[str] = ()  # ids that an export may still hold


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
        lessons = usefulness.lessons_in_order(view, place)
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
            for it in beyond(instructions, lessons)
        ]
        stacks = usefulness.names_in(held[0].stack) if held else ()
        offered = [*(it.id for it in instructions), *(it.key for it in lessons)]
        return Stock(found, stacks, retired(view, place.project, offered))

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
            made_from, rows, *rest = json.load(file)
        if made_from == basis:
            return Stock([_candidate(*row) for row in rows], *rest)
    made = stock(index, place, instructions)
    with suppress(OSError):
        path = index.layout.cache("hooks", "briefings", name)
        filesystem.write_whole(path, json.dumps([basis, *made]).encode())
    return made


def opening(
    stock: Stock,
    max_bytes: int,
    *,
    root: str = "",
    folder: str = "",
    loaded: Iterable[str] = (),
    heard: Collection[str] = (),
) -> Offer:
    """For an agent in a `folder` of the checkout at `root`, whose client has `loaded` some texts.

    A conversation that is resumed has `heard` some marks and ids, and gets only what is new.
    """
    if not (stock.candidates or stock.retired):
        return Offer()
    texts = [*loaded]
    said, stacks = Said(texts), set(stock.stacks) - {DEFAULT_STACK}
    if root and any(it.stacks for it in stock.candidates):
        stacks |= stacks_around(root, folder)
    marks, left_out = {}, []
    for it in stock.candidates:
        if said.covers(it.wording):
            left_out += [] if it.item.is_instruction else [it.item.id]
        elif _suits(it.stacks, stacks) and not gone(it.files, root):
            marks[it.item] = it.mark
    warning = _of_the_export(stock, items_in(texts), said)
    room = max_bytes - len(f"{warning}\n".encode()) if warning else max_bytes
    chosen = choose([*marks], room, share=_ONE_LESSONS_SHARE)
    if heard:
        new = [item for item in chosen.items if marks[item] not in heard and item.id not in heard]
        chosen = Chosen(new, chosen.named)
    # A lesson that is only named has not been given, so a prompt may still bring it.
    given = tuple(name for name in chosen.lessons if name not in chosen.named)
    text = f"{chosen.text}\n{warning}".strip()
    return Offer(text, given, tuple(marks[item] for item in chosen.items), tuple(left_out))


def _of_the_export(stock: Stock, exported: Collection[str], said: Said) -> str:
    if not exported:
        return ""
    reworded = [
        it.item.id
        for it in stock.candidates
        if canonical(it.item.id) in exported and it.wording.parts and not said.covers(it.wording)
    ]
    return outdated([it for it in stock.retired if it in exported], reworded)


def _candidate(item: list[Any], mark: str, words: list[Any], *rest: list[str]) -> Candidate:
    return Candidate(Item(*item), mark, Wording(*words), *rest)


def _suits(needed: Sequence[str], stacks: set[str]) -> bool:
    """Nothing is ruled out for a project whose stack is unknown."""
    return not (needed and stacks) or not stacks.isdisjoint(needed)
