"""Cuts a PowerShell line into commands, and those into words."""

import re
from collections.abc import Iterator

from acquis.light_typing import NamedTuple

_QUOTED = r"""@'\r?\n.*?\n'@|@"\r?\n.*?\n"@|'(?:[^']|'')*+'|"(?:[^"`]|`.|"")*+\""""
_TOKEN = re.compile(
    rf"""(?P<blank>[ \t\r]++|`\r?\n|<\#.*?(?:\#>|\Z)|\#[^\n]*+)
    |(?P<redirection>[1-6*]?>(?:&[12]|>)?)
    |(?P<separator>&&|\|\||[$@]?[({{]|[;|\n)}}])
    |(?P<word>(?:{_QUOTED}|`.|\$\{{[^}}\n]*+\}}|(?![$@][({{])[^\s;|&(){{}}>'"`])++|&)
    |(?P<unclosed>.+)""",
    re.DOTALL | re.VERBOSE,
)
_QUOTED_OR_ESCAPED = re.compile(rf"{_QUOTED}|`.", re.DOTALL)


class Part(NamedTuple):
    """A command or an expression."""

    after: str  # the separator before it
    words: list[str]  # as written, with their quotes
    written: list[str]  # the files that its output goes to
    doubtful: bool  # it is in brackets, or in a line that cannot be read to its end


def parts(line: str) -> Iterator[Part]:
    part, depth, awaits_file = Part(";", [], [], False), 0, False
    for token in _TOKEN.finditer(line):
        kind, text = token.lastgroup, token[0]
        if kind == "word":
            (part.written if awaits_file else part.words).append(text)
            awaits_file = False
        elif kind == "redirection":
            awaits_file = "&" not in text
        elif kind == "unclosed":
            part = part._replace(doubtful=True)
        elif kind == "separator":
            depth += (text[-1] in "({") - (text in ")}")
            if part.words:
                yield part
            elif text == "\n":
                continue  # a line may end in `|` or `&&`
            rest = ["$_"] if text == ")" else []  # more arguments may follow, but no command
            part = Part(text if text in ("&&", "||", "|") else ";", rest, [], depth != 0)
    if part.words:
        yield part


def plain(word: str) -> str:
    """Without its quotes and escapes, and with the slashes that every system takes."""
    return _QUOTED_OR_ESCAPED.sub(_inside, word).replace("\\", "/")


def _inside(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] == "`":
        return text[1]
    if text[0] == "@":
        return text[2:-2].strip("\r\n")
    return text[1:-1].replace(text[0] * 2, text[0])
