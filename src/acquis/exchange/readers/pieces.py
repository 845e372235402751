"""Cut the blocks under one heading into pieces that each stand alone.

A bullet is a piece. So is a paragraph, with the code, steps and explanations that follow it.
"""

import re
from dataclasses import dataclass, field
from statistics import median

from acquis.exchange.readers import noise
from acquis.exchange.readers.advice import LeftOut, unmarked
from acquis.exchange.readers.labels import role_of, split_label
from acquis.exchange.readers.outline import Block
from acquis.safety.characters import plain

_LABEL_WORDS = 12  # a longer introduction to a list says something itself
_FRAGMENT_WORDS = 3  # list items this short mean nothing alone
_WHOLE_CHARACTERS = 1500
_CONTINUES = re.compile(
    r"(?:This|That|These|Those|It|They|Then|Or|And|But|Otherwise|Instead|Cela|Ceci|Puis|Sinon)\b"
    r"(?! (?:project|repo|repository|codebase|file|document|is an?)\b)"
)
_ANNOUNCES = re.compile(r"(?i)\b(?:these|following|below|rules|before|ces|suivante?s)\b")
_RULES = re.compile(
    r"\b(?:rule|mistake|lesson|learning|principle|guideline|convention|pitfall|gotcha|tip|practice"
    r"|note|pattern|standard|requirement|constraint|regle|lecon|piege|erreur)s\b"
)
_SEQUENCE = re.compile(
    r"\b(?:steps?|workflow|flow|process|procedure|order|how to|set ?up|then|first|finally|etapes?"
    r"|adding|creating|releas\w+|deploy\w*)\b"
)


@dataclass
class Piece:
    line: int
    parts: list[tuple[str, str]] = field(default_factory=list)  # a known label or "", and its text
    lead: str = ""  # what introduced the list that it is in
    is_item: bool = False
    needs_heading: bool = False  # code or a list, with no sentence to serve as its title
    labels: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.labels = {label.lower() for label, _ in self.parts if label}

    def add(self, label: str, text: str) -> None:
        self.parts.append((label, text))
        self.labels.add(label.lower())

    def extend(self, text: str) -> None:
        label, old = self.parts[-1]
        self.parts[-1] = label, f"{old}\n\n{text}" if old else text


class Cutter:
    """Takes a section's blocks in order, and keeps its `pieces` and what was `left_out`."""

    def __init__(self, heading: str) -> None:
        self.pieces: list[Piece] = []
        self.left_out: list[LeftOut] = []
        self._heading = heading
        self._open: Piece | None = None  # what the next block may belong to

    def add(self, block: Block) -> None:
        if block.kind == "rule":
            self._open = None
        elif block.kind in ("code", "paragraph") and noise.is_tree(block.text):
            self._leave(block, "directory tree")
        elif block.kind == "code":
            self._attach(block)
        elif block.kind == "table":
            self._add_table(block)
        elif block.kind == "paragraph":
            for offset, text in _statements(block.text):
                self._add_text(block.line + offset, text)
        else:
            self._add_list(block)

    def add_field(self, line: int, label: str, text: str, *, is_item: bool = False) -> None:
        """Add a labelled part to the lesson that it belongs to, or start one."""
        if self._open and _takes(self._open, label, is_item):
            self._open.add(label, text)
        else:
            self._start(Piece(line, [(label, text)], is_item=is_item))

    def _add_text(self, line: int, text: str, lead: str = "", *, is_item: bool = False) -> None:
        label, rest = split_label(text)
        piece = self._open
        is_complete = is_item and any(split_label(below)[0] for below in rest.split("\n")[1:])
        if label and not is_complete:
            self.add_field(line, label, rest, is_item=is_item)
        elif why := noise.text_noise(text):
            self.left_out.append(LeftOut(line, why, text))
        elif piece and _goes_on(piece, text, is_item):
            piece.extend(text)
        elif piece and not is_item and _is_story(piece):
            piece.parts.append(("", text))
        else:
            self._start(Piece(line, [("", text)], lead, is_item))

    def _add_list(self, block: Block, outer: str = "") -> None:
        items = [item.text for item in block.children]
        if self._open and not self._open.is_item and _is_title(self._open.parts[-1][1]):
            self._open.parts[-1] = self._open.parts[-1][0], self._open.parts[-1][1] + ":"
        lead = self._lead()
        if all(noise.text_noise(item) == "table of contents" for item in items):
            self._leave(block, "table of contents")
        elif noise.lists_files(items) and noise.advises(lead or self._heading):
            self._attach(block, introduced_only=True)  # as under "Never edit:"
        elif noise.lists_files(items):
            self._drop_lead()
            for item in block.children:
                if noise.names_a_file(item.text) and not noise.advises(item.text):
                    self.left_out.append(LeftOut(item.line, "list of files", item.text))
                else:
                    self._add_text(item.line, item.text, is_item=True)
        elif self._completes_a_field() or _belongs_together(block, lead, self._heading):
            self._attach(block, introduced_only=True)
        else:
            lead = self._drop_lead() or outer
            for item in block.children:
                self._add_item(item, lead)

    def _add_item(self, item: Block, lead: str) -> None:
        first, *rest = item.children or (item,)
        is_group = [child.kind for child in rest] == ["bullets"] and _is_label(first.text)
        is_name = first.text.startswith("**") or first.text.istitle() or " " not in first.text
        if is_group and is_name and not split_label(first.text)[0]:
            self._start(Piece(item.line, [("", first.text)], lead, is_item=True))
            self._add_list(rest[0], lead)
        else:
            self._add_text(item.line, item.text, lead, is_item=True)

    def _add_table(self, block: Block) -> None:
        header, *rows = block.rows
        if noise.lists_files([" | ".join(row) for row in rows]) and not noise.advises(block.text):
            self._leave(block, "list of files")
        elif not rows:
            self._leave(block, "placeholder")
        elif any(map(role_of, header)) or len(block.text) > _WHOLE_CHARACTERS:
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

    def _start(self, piece: Piece) -> Piece:
        self.pieces.append(piece)
        self._open = piece
        return piece

    def _leave(self, block: Block, reason: str) -> None:
        self._drop_lead()
        self.left_out.append(LeftOut(block.line, reason, block.text))
        self._open = None

    def _lead(self) -> str:
        """The text that announces the block to come, if the last one does."""
        text = self._open.parts[-1][1] if self._open else ""
        return text if _introduces(text) else ""

    def _drop_lead(self) -> str:
        """Take back a piece that only announced a list, and give its words."""
        if not self._open or len(self._open.parts) > 1 or not _is_label(self._lead()):
            return ""
        lead, self._open = unmarked(self.pieces.pop().parts[0][1]).rstrip(" :"), None
        return lead

    def _completes_a_field(self) -> bool:
        if not self._open or not self._open.labels:
            return False
        return not self._open.parts[-1][1] or bool(self._lead())


def is_bare_label(piece: Piece) -> bool:
    """Whether a piece announces something that never came."""
    (_, text), *more = piece.parts
    return not more and text.rstrip("*_").endswith(":") and _is_label(text)


def _statements(paragraph: str) -> list[tuple[int, str]]:
    """A paragraph, or its lines when each is a rule or a labelled part rather than wrapped text."""
    lines = [line.strip() for line in paragraph.split("\n")]
    one_a_line = _is_one_a_line(lines)
    starts = [
        number
        for number, line in enumerate(lines)
        if not number or one_a_line or split_label(line)[0] or re.match(r"\[?\d{4}-\d\d-\d\d", line)
    ]
    original = paragraph.split("\n")
    spans = zip(starts, [*starts[1:], len(lines)], strict=True)
    return [(start, "\n".join(original[start:end]).strip()) for start, end in spans]


def _is_one_a_line(lines: list[str]) -> bool:
    if any(line[:1].islower() or line[:1] in "`([~" for line in lines[1:]):
        return False
    ended = [line.endswith(tuple(".!:。*")) for line in lines]
    return all(ended[:-1]) or (len(lines) > 2 and not any(ended[1:]))


def _introduces(text: str) -> bool:
    ending = text[-200:].rstrip("*_ ")
    return ending.endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*\n.!]{1,60}\*\*", text))


def _is_label(text: str) -> bool:
    """Whether a text only announces a list. "Prefer a map in these cases:" also advises."""
    words = len(text.split(maxsplit=_LABEL_WORDS))
    if words > _LABEL_WORDS or not _introduces(text):
        return False
    return words <= _FRAGMENT_WORDS or not noise.advises(text) or bool(_ANNOUNCES.search(text))


def _is_title(text: str) -> bool:
    """A line that serves as a heading in a file that has no `#`."""
    is_a_few_words = re.fullmatch(r"[^\W\d][\w/&-]*(?: [\w/&-]+){0,5}", text)
    return bool(is_a_few_words) and not noise.advises(text)


def _takes(piece: Piece, label: str, is_item: bool) -> bool:
    """Whether a labelled part belongs to a piece, and does not start the next one."""
    role, roles = role_of(label), set(map(role_of, piece.labels))
    if role in ("example", "note"):
        return True
    if label.lower() in piece.labels or (role == "story" and {"story", "remedy"} <= roles):
        return False
    return bool(roles) or role == "reason" or not (is_item and piece.is_item)


def _goes_on(piece: Piece, text: str, is_item: bool) -> bool:
    """Whether a text ends the piece before it, or refers back to it."""
    last = piece.parts[-1][1]
    if is_item:
        return last.endswith("```") and not piece.is_item and text.startswith(("Must ", "It "))
    unfinished = not last or (last.endswith(":") and not _is_label(last))
    return (unfinished and not _introduces(text)) or (
        not piece.is_item and bool(_CONTINUES.match(text))
    )


def _is_story(piece: Piece) -> bool:
    """Whether a piece tells of one incident, so that a further paragraph is more of the same."""
    return not piece.is_item and any(role_of(label) == "story" for label in piece.labels)


def _belongs_together(block: Block, lead: str, heading: str) -> bool:
    """Whether a list is one piece: the steps of a procedure, or the ends of one sentence."""
    items = [item.text for item in block.children]
    if any(split_label(item)[0] for item in items):
        return False
    # Scripts without spaces are counted by their characters.
    words = median(
        len(item.split()) + len(re.findall("[\u3000-\u9fff]", item)) / 2 for item in items
    )
    if block.kind == "steps":
        about = plain(lead or heading)[-200:]
        if _RULES.search(about):
            return False
        return bool(lead or _SEQUENCE.search(about)) or words < 2 * _FRAGMENT_WORDS
    if len(block.text) > _WHOLE_CHARACTERS or (len(items) == 1 and not lead):
        return False
    ends_of_a_sentence = all(item[:1].islower() or item[:1] in "\"'" for item in items)
    if lead and (
        (ends_of_a_sentence and not block.text.endswith("."))
        or (not _is_label(lead) and words < _LABEL_WORDS)
    ):
        return True
    return words <= _FRAGMENT_WORDS and not noise.advises(". ".join(items))
