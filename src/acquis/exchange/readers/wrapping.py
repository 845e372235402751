"""Take off what surrounds the advice in a file. Every line stays where it was."""

import re
from textwrap import dedent

from acquis.exchange.readers.advice import LeftOut
from acquis.exchange.readers.headings import forbids
from acquis.exchange.readers.labels import role_of
from acquis.exchange.readers.noise import COMMENT
from acquis.formats.markdown import code_lines

EXPORTED = "written by Acquis"

_OURS = re.compile(r"\s*<!-- acquis:(?:[\w-]+[ :-])?(begin|end)\b")
_LONE_TAG = re.compile(r"\s*(?:</?[A-Za-z][\w-]*(?: [^<>]*)?/?>\s*)+")
_SUMMARY = re.compile(r"\s*(?:<details[^<>]*>\s*)?<summary>(.*)</summary>\s*")
_OTHER_BULLET = re.compile(r"^(\s*)[•●▪◦–]\s+")
_MESSAGE = re.compile(r"(\s*(?:- )?)message: *(.*)")


def as_meant(text: str) -> str:
    """Undo what pasting from a chat or a page adds: no-break spaces, and a fence around it all."""
    lines = text.replace("\xa0", " ").rstrip().split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    opening = re.fullmatch(r"(`{3,})(?:markdown|mdc?|ya?ml|json)", lines[first].strip())
    if opening and lines[-1] == opening[1]:
        lines[first] = lines[-1] = ""
    return "\n".join([*lines, ""])


def unwrapped(text: str) -> tuple[str, list[LeftOut]]:
    """The text without Acquis's own blocks, comments and wrapper tags, and what those were."""
    lines = dedent(text).split("\n")
    code, left_out = code_lines(text), []
    number = 0
    while number < len(lines):
        line, end = lines[number], number + 1
        if number in code:
            pass
        elif (ours := _OURS.match(line)) and ours[1] == "begin":
            end = _after(lines, number + 1, "<!-- acquis:")
            left_out.append(LeftOut(number + 1, EXPORTED, line.strip()))
            lines[number:end] = [""] * (end - number)
        elif line.lstrip().startswith("<!--") and not re.search(r"\] helpful=", line):
            end = _after(lines, number, "-->")
            left_out.append(LeftOut(number + 1, COMMENT, "\n".join(lines[number:end])))
            lines[number:end] = [""] * (end - number - 1) + [lines[end - 1].partition("-->")[2]]
        elif line.strip() == "<rule>":
            end = _after(lines, number, "</rule>")
            lines[number:end] = _rule_messages(lines[number:end])
        else:
            lines[number] = _as_markdown(line)
        number = end
    return "\n".join(lines), left_out


def _as_markdown(line: str) -> str:
    """A tag is dropped, unless its name changes the sense of what it holds, as `<never>` does."""
    if summary := _SUMMARY.fullmatch(line):
        return re.sub(r"<[^<>]*>", "", summary[1]).strip(" :") + ":"
    if not _LONE_TAG.fullmatch(line):
        return _OTHER_BULLET.sub(r"\1- ", line)
    indent, closes, tag = re.findall(r"(\s*)<(/?)([\w-]+)", line)[0]
    name = re.sub(r"[_-]", " ", tag)
    if forbids(name):
        return f"{indent}***" if closes else f"{indent}{name}:"
    is_an_example = " " in name and role_of(name) == "example"
    return f"{indent}{name}:" if is_an_example and not closes else ""


def _after(lines: list[str], start: int, closing: str) -> int:
    ends = (number + 1 for number in range(start, len(lines)) if closing in lines[number])
    return next(ends, len(lines))


def _rule_messages(lines: list[str]) -> list[str]:
    """Of a Cursor `<rule>` with filters and actions, only the messages are advice."""
    if not any(map(_MESSAGE.match, lines)):
        return ["" if _LONE_TAG.fullmatch(line) else line for line in lines]
    kept, indent = [], None
    for line in lines:
        if indent is not None and not line[: indent + 1].strip():
            kept.append(line[indent + 1 :].removeprefix(" "))
        elif (message := _MESSAGE.match(line)) and message[2][:1] not in "|>":
            kept.append("- " + message[2].strip().strip("\"'"))
            indent = None
        else:
            kept.append("")
            indent = len(message[1]) if message else None
    return kept
