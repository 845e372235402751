"""The block in an agent's spec: one line for each pattern proven in several projects."""

from collections.abc import Sequence

from acquis.formats.block import BlockFile
from acquis.formats.inert import without_imports
from acquis.formats.markdown import inline
from acquis.model import Text

_ADVICE_CHARACTERS = 500
_INTRODUCTION = {
    "en": "Lessons that held in several projects. Acquis keeps this list; edit them in toolkit/.",
    "fr": "Leçons prouvées sur plusieurs projets. Acquis réécrit cette liste ; voir toolkit/.",
}
_EVIDENCE = {"en": "proven in {} projects", "fr": "prouvé sur {} projets"}


def block_ids(data: bytes | None, path: str) -> list[str]:
    return list(block_lines(data, path))


def block_lines(data: bytes | None, path: str) -> dict[str, str]:
    """The block's lines, by pattern id."""
    return BlockFile(data, path).rows


def spec_line(key: str, text: Text, projects: int, language: str) -> str:
    parts = dict.fromkeys(part.rstrip(".") for part in (text.title, text.lesson) if part)
    advice = inline(". ".join(parts) or key.replace("-", " "), _ADVICE_CHARACTERS)
    return f"- `{key}`: {without_imports(advice)} ({_EVIDENCE[language].format(projects)})"


def with_lines(
    data: bytes | None, path: str, agent: str, lines: Sequence[str], language: str
) -> bytes:
    block = [_INTRODUCTION[language], "", *lines] if lines else []
    return BlockFile(data, path).with_lines(block, preamble=f"# {agent}\n")
