"""Secrets in a table, Markdown's or a database client's: named by their row or by their column."""

from collections.abc import Iterator

from acquis.safety import values
from acquis.safety.named import secret_named
from acquis.safety.signs import Span, compiled

_CELL = r"(?:\\\||[^|│])++"
_RULE = r"(?=.*[-─]{2})[\s|:+─┼├┤-]+"  # under the headings
_PADDING = " \t\r\n`*\"'"
_NAME = r"(?i)(?=.*(?:pass|pw|secret|token|key|cred))[\w .()-]+:?"
_TYPE_OR_DATE = r"(?i)[a-z]+\d?\(\d+\)|u?int\d+|\d{4}-\d\d-\d\d.*"  # a schema's `varchar(255)`
_BORDERS = ("|", "│")


def tabled_secrets(text: str, _: str) -> Iterator[Span]:
    if "|" not in text and "│" not in text:
        return
    headings: dict[int, str] = {}  # by column, the kind of secret that a cell names
    names: dict[int, str] = {}
    offset = 0
    for line in text.splitlines(keepends=True):
        if compiled(_RULE).fullmatch(line):
            headings = names
        elif "|" in line or "│" in line:
            names = {}
            for column, cell in enumerate(compiled(_CELL).finditer(line)):
                value = cell[0].strip(_PADDING)
                # The end of a pipeline, `cat password | sha1sum`, has no border.
                has_border = line.startswith(_BORDERS) or line.startswith(_BORDERS, cell.end())
                kind = headings.get(column) or (names.get(column - 1) if has_border else "")
                if kind and _is_secret(value, kind):
                    start = offset + cell.start() + cell[0].index(value)
                    yield start, start + len(value), kind
                elif len(value) <= 40 and compiled(_NAME).fullmatch(value):
                    names[column] = secret_named(value.partition("(")[0])
        else:
            headings, names = {}, {}
        offset += len(line)


def _is_secret(cell: str, kind: str) -> bool:
    value = cell[:200]
    if " " in value or values.stands_in(value) or values.is_code(value):
        return False
    if compiled(_TYPE_OR_DATE).fullmatch(value):
        return False
    if kind == "password":
        return values.is_chosen(value)
    return values.is_random(value)
