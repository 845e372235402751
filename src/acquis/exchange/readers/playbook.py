"""ACE playbooks: `[str-00001] helpful=5 harmful=0 :: advice`, under headings."""

import re
from collections.abc import Iterator

from acquis.exchange.readers.advice import Advice, Found, LeftOut, title_of, unmarked
from acquis.exchange.readers.headings import with_sense
from acquis.formats.markdown import code_lines

_BULLET = re.compile(
    r"(?:[-*] |<!-- )?\[(?P<id>[a-z][a-z_-]{0,40}[-_]\d{3,9})\](?![(:\[]) *+"
    r"(?P<counters>(?:\w{1,20}=[\d.]{1,9},? *+)*+)(?::: *)?(?P<text>.*)"
)
_TRAILING_COUNTERS = re.compile(r"\((helpful=\d+, harmful=\d+(?:, neutral=\d+)?)\)$")


def is_playbook(text: str) -> bool:
    """Whether a text is mostly such bullets, and does not merely show some."""
    lines = text.split("\n")
    bullets = {number for number, line in enumerate(lines) if _BULLET.match(line)}
    if not (bullets := bullets and bullets - code_lines(text)):
        return False
    return len(bullets) >= sum(line.startswith(("- ", "* ")) for line in lines[: min(bullets)])


def read_playbook(text: str, first_line: int) -> Iterator[Found]:
    heading = ""
    for line, first, more in _entries(text.split("\n"), first_line):
        if bullet := _BULLET.match(first):
            yield _advice(line, bullet, more, heading)
            continue
        if first.startswith("#"):
            heading = unmarked(first.strip("#: ")).replace("_", " ").capitalize()
        else:
            more = f"{first}\n{more}"
        if more.strip():
            yield LeftOut(line, "not a bullet of the playbook", more.strip())


def _entries(lines: list[str], first_line: int) -> Iterator[tuple[int, str, str]]:
    """Each bullet or heading, with the lines that follow it. A bullet may hold code."""
    start, fenced = 0, False
    for number, line in enumerate(lines):
        if number and (_BULLET.match(line) or (not fenced and re.match("#{2,6} ", line))):
            yield first_line + start, lines[start], "\n".join(lines[start + 1 : number])
            start, fenced = number, False
        elif line.lstrip().startswith("```"):
            fenced = not fenced
    yield first_line + start, lines[start], "\n".join(lines[start + 1 :])


def _advice(line: int, bullet: re.Match[str], more: str, heading: str) -> Found:
    lesson = f"{bullet['text'].rstrip().removesuffix('-->')}\n{more}".strip()
    counters = bullet["counters"].strip()
    if trailing := _TRAILING_COUNTERS.search(lesson):
        lesson, counters = lesson[: trailing.start()].strip(), trailing[1]
    if not lesson:
        return LeftOut(line, "placeholder", bullet[0])
    lesson = with_sense(lesson, heading)
    return Advice(line, title_of(lesson), lesson, heading, f"[{bullet['id']}] {counters}".strip())
