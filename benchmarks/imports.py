"""How much of what `import` takes from real files is whole advice, and how much advice it loses."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from acquis.exchange.readers import Advice, read_advice
from benchmarks.data import Data, Missing
from benchmarks.figures import Figure

LABELS = Path(__file__).with_name("labels") / "advice-in-files.txt"
MOST_IN_ONE_PIECE = 3  # or a reader could score by not cutting at all

Pairs = frozenset[tuple[str, str]]


class Labelled(NamedTuple):
    part: str
    name: str
    advice: list[range]  # line numbers


def imports(data: Data, _scratch: Path) -> Iterator[Figure]:
    folder, files = data.folder.parent / "import-files", list(labelled())
    if missing := [file.name for file in files if not (folder / file.name).is_file()]:
        raise Missing(
            f"{folder} lacks {len(missing)} of the {len(files)} files, such as {missing[0]}. "
            f"Save each there as OWNER+NAME__FILE: {LABELS} gives its repository, commit and path"
        )
    for part in ("tuned", "later"):
        counts = (score(file, folder) for file in files if file.part == part)
        total = sum(counts, Counter())
        for what, some, of, target in (
            ("Pieces that are whole advice", "whole", "pieces", ("≥", 0.85)),
            ("Advice that is lost", "lost", "advice", ("<", 0.05)),
            ("Advice that is cut apart", "cut", "advice", None),
        ):
            detail = f"{total[some]} of {total[of]}"
            yield Figure(f"{what}, {part} files", total[some] / total[of], "{:.1%}", target, detail)


def labelled() -> Iterator[Labelled]:
    for row in LABELS.read_text(encoding="utf-8").splitlines():
        if not row.startswith("#"):
            part, repository, _commit, path, *spans = row.split()
            name = f"{repository.replace('/', '+')}__{Path(path).name}"
            yield Labelled(part, name, [lines for span in spans for lines in _ranges(span)])


def _ranges(span: str) -> list[range]:
    numbers = [int(number) for number in re.findall(r"\d+", span)]
    lines = range(numbers[0], numbers[-1] + 1)
    return [range(line, line + 1) for line in lines] if ".." in span else [lines]


def score(file: Labelled, folder: Path) -> Counter[str]:
    text = (folder / file.name).read_text(encoding="utf-8")
    found = [item for item in read_advice(text, file.name) if isinstance(item, Advice)]
    pieces = [_pairs(item.title) | _pairs(item.lesson) for item in found]
    advice = [_wording(text, lines) for lines in file.advice]
    counts = Counter(pieces=len(pieces), advice=len(advice))
    for item, piece in zip(found, pieces, strict=True):
        end = min((other.line for other in found if other.line > item.line), default=len(text))
        near = (it for it in file.advice if it.start < end and it.stop > item.line)
        whole = sum(_is_whole(_wording(text, lines), piece) for lines in near)
        counts["whole"] += 1 <= whole <= MOST_IN_ONE_PIECE
    for lines in advice:
        kept = sum(any(_holds(piece, line) for piece in pieces) for line in lines)
        if 2 * kept < len(lines):
            counts["lost"] += 1
        elif not any(_is_whole(lines, piece) for piece in pieces):
            counts["cut"] += 1
    return counts


def _wording(text: str, numbers: range) -> list[Pairs]:
    """Some lines, without the numbers and labels such as `Fix:` that a reader may take off."""
    lines = text.split("\n")[numbers.start - 1 : numbers.stop - 1]
    bare = (re.sub(r"^[\W\d]*(?:[\w ]{1,20}\** ?:)?", "", line) for line in lines)
    return [pairs for pairs in map(_pairs, bare) if pairs] or [_pairs(lines[0])]


def _pairs(text: str) -> Pairs:
    return frozenset(pairwise(re.findall(r"[^\W_]+", text.lower())))


def _holds(piece: Pairs, line: Pairs) -> bool:
    return 3 * len(line & piece) >= 2 * len(line)


def _is_whole(lines: list[Pairs], piece: Pairs) -> bool:
    return all(_holds(piece, line) for line in lines)
