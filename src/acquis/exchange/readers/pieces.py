"""Cut the blocks under one heading into pieces that each stand alone.

A bullet is a piece. So is an order, with what leads up to it and the code and reasons that follow.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from acquis.exchange.readers import cues, headings, noise
from acquis.exchange.readers.advice import LeftOut, unmarked
from acquis.exchange.readers.errors import TROUBLE, is_error, opens_a_problem
from acquis.exchange.readers.labels import Role, role_of, split_label
from acquis.exchange.readers.leads import (
    introduces,
    is_bare_order,
    is_label,
    lacks_its_colon,
    prohibition_in,
    refers_back,
)
from acquis.exchange.readers.lists import (
    WHOLE_CHARACTERS,
    Boxes,
    Kind,
    belongs_together,
    boxes_of,
    is_group,
    kind_of,
)
from acquis.exchange.readers.outline import Block


@dataclass
class Piece:
    line: int
    parts: list[tuple[str, str]] = field(default_factory=list)  # a known label or "", and its text
    lead: str = ""  # what introduced the list that it is in
    is_item: bool = False
    among: Kind = ""  # what the items of its list mostly are
    needs_heading: bool = False  # code or a list, with no sentence to serve as its title
    boxes: Boxes = ""  # what the boxes of its list stand for
    shows_an_error: bool = False
    ends_in_an_error: bool = False  # and so waits for its remedy
    labels: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.labels = {label.lower() for label, _ in self.parts if label}

    @property
    def roles(self) -> set[Role | None]:
        return set(map(role_of, self.labels))

    @property
    def text(self) -> str:
        return "\n\n".join(text for _, text in self.parts)

    def add(self, label: str, text: str) -> None:
        self.ends_in_an_error = False
        self.parts.append((label, text))
        self.labels.add(label.lower())

    def extend(self, text: str) -> None:
        self.ends_in_an_error = False
        label, old = self.parts[-1]
        self.parts[-1] = label, f"{old}\n\n{text}" if old else text


def cut(
    blocks: Sequence[Block], heading: str, *, is_one_topic: bool
) -> tuple[list[Piece], list[LeftOut]]:
    """Paragraphs belong together under a heading that names one topic, and not under "Gotchas"."""
    cutter = _Cutter(heading, is_one_topic)
    for number, block in enumerate(blocks):
        if opens_a_problem(blocks[number : number + 3]):
            cutter.end_problem(block.text)
        cutter.add(block)
    return [piece for piece in cutter.pieces if not _is_empty(piece)], cutter.left_out


class _Cutter:
    """Takes a section's blocks in order, and keeps its `pieces` and what was `left_out`."""

    def __init__(self, heading: str, is_one_topic: bool) -> None:
        self.pieces: list[Piece] = []
        self.left_out: list[LeftOut] = []
        self._heading = heading
        self._is_one_topic = is_one_topic
        self._is_listing = False  # whether the last paragraph had a rule on each line
        self._open: Piece | None = None  # what the next block may belong to

    def add(self, block: Block) -> None:
        if block.kind == "rule":
            self._open = None
        elif block.kind in ("code", "paragraph") and (drawing := noise.drawing_in(block.text)):
            self._leave(block, drawing)
        elif block.kind == "code":
            self._add_code(block)
        elif block.kind == "table":
            self._add_table(block)
        elif block.kind == "paragraph":
            lines = statements(block)
            self._is_listing = len(lines) > 1
            for line, text in lines:
                self._add_text(line, text)
        else:
            first = len(self.pieces)
            self._add_list(block)
            # A list that made no piece of its own has joined the one that leads to it.
            for piece in self.pieces[first:] or [
                it for it in self.pieces[-1:] if block.text in it.text
            ]:
                piece.boxes = boxes_of(block)

    def end_problem(self, warning: str) -> None:
        """Another error is coming. It starts a piece, unless it is told as part of the remedy."""
        piece = self._open
        if not piece or not piece.shows_an_error or split_label(warning)[0]:
            return
        if not (piece.ends_in_an_error and cues.orders(warning)) or warning.startswith("**"):
            self._open = None

    def _add_code(self, block: Block) -> None:
        self._attach(block)
        if self._open and is_error(block):
            self._open.shows_an_error = self._open.ends_in_an_error = True

    def _add_field(self, line: int, label: str, text: str, *, is_item: bool) -> None:
        """Add a labelled part to the lesson that it belongs to, or start one."""
        if self._open and _takes(self._open, label, is_item):
            self._open.add(label, text)
        else:
            self._start(Piece(line, [(label, text)], is_item=is_item))

    def _add_text(self, line: int, text: str, lead: str = "", *, is_item: bool = False) -> None:
        label, rest = split_label(text)
        is_complete = is_item and any(split_label(below)[0] for below in rest.split("\n")[1:])
        if label and not is_complete:
            self._add_field(line, label, rest, is_item=is_item)
        elif why := noise.text_noise(text):
            self.left_out.append(LeftOut(line, why, text))
        elif not is_item:
            self._add_paragraph(line, text)
        elif self._open and _takes_item(self._open, text):
            self._open.extend(text)
        else:
            self._start(Piece(line, [("", text)], lead, is_item=True))

    def _add_paragraph(self, line: int, text: str) -> None:
        piece = self._open
        if is_bare_order(text) and not introduces(text):
            text = f"{text}:"
        if piece and _awaits(piece, text):
            piece.extend(text)
        elif piece and not piece.is_item and "story" in piece.roles:
            piece.add("", text)
        elif piece and _goes_on(
            piece, text, is_one_topic=self._is_one_topic and not self._is_listing
        ):
            piece.extend(text)
        else:
            self._start(Piece(line, [("", text)]))

    def _add_list(self, block: Block, outer: str = "") -> None:
        items = [item.text for item in block.children]
        if self._open and not self._open.is_item and lacks_its_colon(self._open.parts[-1][1]):
            label, text = self._open.parts[-1]
            self._open.parts[-1] = label, f"{text.rstrip('.!')}:"
        lead = self._lead()
        if all(noise.text_noise(item) == noise.CONTENTS for item in items):
            self._leave(block, noise.CONTENTS)
        elif self._completes_a_field() or (
            noise.lists_files(items) and cues.orders(lead or self._heading)  # "Never edit:"
        ):
            self._attach(block, introduced_only=True)
        elif noise.lists_files(items):
            self._drop_lead()
            for item in block.children:
                if noise.names_a_file(item.text) and not cues.insists(item.text):
                    self.left_out.append(LeftOut(item.line, noise.FILES, item.text))
                else:
                    self._add_text(item.line, item.text, is_item=True)
        elif belongs_together(block, lead, self._heading):
            self._attach(block, introduced_only=True)
        else:
            lead = self._drop_lead() or prohibition_in(lead) or outer
            first = len(self.pieces)
            for item in block.children:
                self._add_item(item, lead)
            among = kind_of(items)
            for piece in self.pieces[first:]:
                piece.among = piece.among or among

    def _add_item(self, item: Block, lead: str) -> None:
        if is_group(item):
            name, rules = item.children
            self._start(Piece(item.line, [("", name.text)], lead, is_item=True))
            self._add_list(rules, lead)
        else:
            self._add_text(item.line, item.text, lead, is_item=True)

    def _add_table(self, block: Block) -> None:
        header, *rows = block.rows
        if noise.lists_files([" | ".join(row) for row in rows]) and not cues.orders(block.text):
            self._leave(block, noise.FILES)
        elif not rows:
            self._leave(block, "placeholder")
        elif any(map(role_of, header)) or len(block.text) > WHOLE_CHARACTERS:
            lead = self._drop_lead()
            for line, row in enumerate(rows, block.line + 2):
                cells = [(unmarked(n), cell) for n, cell in zip(header, row, strict=False) if cell]
                parts = [(n, c) if role_of(n) else ("", f"{n}: {c}") for n, c in cells if n != "#"]
                self.pieces.append(Piece(line, parts, lead, is_item=True))
            self._open = None
        else:
            self._attach(block, introduced_only=True)

    def _attach(self, block: Block, *, introduced_only: bool = False) -> None:
        piece = self._open
        if piece and (not introduced_only or not piece.is_item or self._lead() or piece.labels):
            piece.extend(block.text)
        else:
            self._start(Piece(block.line, [("", block.text)], needs_heading=True))

    def _start(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self._open = piece

    def _leave(self, block: Block, reason: str) -> None:
        self._drop_lead()
        self.left_out.append(LeftOut(block.line, reason, block.text))
        self._open = None

    def _lead(self) -> str:
        """The text that announces the block to come, if the last one does."""
        text = self._open.parts[-1][1].rpartition("\n\n")[2] if self._open else ""
        return text if introduces(text) else ""

    def _drop_lead(self) -> str:
        """Take back the words that only announced a list."""
        piece, lead = self._open, self._lead()
        if not piece or len(piece.parts) > 1 or not is_label(lead):
            return ""
        label, text = piece.parts.pop()
        if rest := text.removesuffix(lead).rstrip():
            piece.parts.append((label, rest))
        self._open = None
        return unmarked(lead).rstrip(" :")

    def _completes_a_field(self) -> bool:
        if not self._open or not self._open.labels:
            return False
        is_incident = "story" in self._open.roles and not self._open.is_item
        return is_incident or not self._open.parts[-1][1] or bool(self._lead())


def _is_empty(piece: Piece) -> bool:
    """Whether a piece holds nothing, or announces something that never came."""
    if len(piece.parts) != 1:
        return not piece.parts
    text = piece.parts[0][1]
    return text.rstrip("*_").endswith(":") and is_label(text)


def statements(block: Block) -> list[tuple[int, str]]:
    """A block, or a paragraph's lines when each is a rule or a labelled part, not wrapped text."""
    if block.kind != "paragraph":
        return [] if block.kind == "rule" else [(block.line, block.text)]
    original = block.text.split("\n")
    lines = [line.strip() for line in original]
    one_a_line = _is_one_a_line(lines)
    starts = [
        number
        for number, line in enumerate(lines)
        if not number or one_a_line or split_label(line)[0] or re.match(r"\[?\d{4}-\d\d-\d\d", line)
    ]
    spans = zip(starts, [*starts[1:], len(lines)], strict=True)
    return [(block.line + start, "\n".join(original[start:end]).strip()) for start, end in spans]


def _is_one_a_line(lines: list[str]) -> bool:
    if any(line[:1].islower() or line[:1] in "`([~123456789" for line in lines[1:]):
        return False
    ended = [line.endswith(tuple(".!:。*")) for line in lines]
    return all(ended[:-1]) or (len(lines) > 2 and not any(ended[1:]))


def _takes(piece: Piece, label: str, is_item: bool) -> bool:
    """Whether a labelled part belongs to a piece, and does not start the next one."""
    role, roles = role_of(label), piece.roles
    if role in ("example", "note"):
        return True
    if label.lower() in piece.labels or (role == "story" and {"story", "remedy"} <= roles):
        return False
    return bool(roles) or role == "reason" or not (is_item and piece.is_item)


def _takes_item(piece: Piece, text: str) -> bool:
    """Whether a list item says more of the piece before it."""
    return refers_back(text) and (piece.is_item or piece.parts[-1][1].endswith("```"))


def _awaits(piece: Piece, text: str) -> bool:
    """Whether a piece has announced a paragraph. "Never:" announces all, up to the next label."""
    opening, last = piece.parts[0][1].partition("\n")[0], piece.parts[-1][1]
    if is_label(opening) and headings.forbids(opening) and not piece.is_item:
        return not is_label(text.partition("\n")[0])
    return not last or introduces(last)


def _goes_on(piece: Piece, text: str, *, is_one_topic: bool) -> bool:
    """Whether a paragraph is more of the same: a reason, an error, or the remedy for it."""
    if piece.ends_in_an_error and not (text.startswith("**") and piece.text.startswith("**")):
        return True  # the remedy, unless it is set off as the next warning
    if piece.is_item:
        return piece.parts[-1][1].endswith("```") and refers_back(text)
    if refers_back(text):
        return True
    so_far = piece.text
    if len(so_far) > WHOLE_CHARACTERS:
        return False
    if not cues.orders(text):
        return is_one_topic or (introduces(text) and bool(TROUBLE.search(text)))
    last = re.split(r"\n\n(?!```)", so_far)[-1]  # with its code
    if TROUBLE.search(last) and not cues.orders(last):
        return is_one_topic or last.endswith("```")
    only_leads_up = cues.states(so_far) and not cues.orders(so_far)
    remarks_on_code = last.endswith("```") and not introduces(text)
    return is_one_topic and (remarks_on_code or only_leads_up)
