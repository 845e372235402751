"""`_projects.yml`: a list that says which repository each project stands for, one a line."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from yaml import MappingNode, Node

from acquis.errors import BrokenFile
from acquis.formats.saved import decode
from acquis.formats.yamldoc import YamlDocument
from acquis.formats.yamledit import scalar
from acquis.names import canonical

_HEADER = """\
# Which repository each project stands for. `acquis project --join NAME` makes two projects one.
"""
# A former name stands where a remote would, so that release 0.1 reads, keeps and merges its line.
_FORMERLY = "formerly:"
_SHAPE = "each item must be like '- {project: shop, remote: example.com/acme/shop}'."


class Claim(NamedTuple):
    """One repository's hold on a project name."""

    project: str
    remote: str = ""
    first_commit: str = ""

    @classmethod
    def renaming(cls, old: str, new: str) -> "Claim":
        """A project's hold on a name that it used to have."""
        return cls(new, _FORMERLY + old)

    @property
    def former_name(self) -> str:
        return canonical(self.remote[len(_FORMERLY) :]) if self.remote.startswith(_FORMERLY) else ""


def has_former_names(data: bytes | None, path: str) -> bool:
    """Asked before every write, so it does not parse."""
    return _FORMERLY in decode(data, path).text


def parse_claims(data: bytes | None, path: str) -> list[Claim]:
    return [claim for claim, _ in _items(YamlDocument(decode(data, path).text, path))]


def readable_claims(data: bytes | None, path: str) -> list[Claim]:
    """The claims of a file, or of those of its lines that can be read if it is broken."""
    with suppress(BrokenFile):
        return parse_claims(data, path)
    claims = []
    for line in (data or b"").splitlines():
        with suppress(BrokenFile):
            claims += parse_claims(line, path) if line.lstrip().startswith(b"- {") else []
    return claims


def with_claims(data: bytes | None, path: str, claims: Sequence[Claim]) -> bytes:
    """The file with exactly these claims. Lines are added at its end or removed; the rest stays."""
    saved = decode(data, path)
    text = saved.text or _HEADER
    document = YamlDocument(text, path)
    items = _items(document)
    lines: dict[int, str] = dict(enumerate(text.removesuffix("\n").split("\n"), 1))
    for claim, node in items:
        if claim not in claims:
            last = node if node.flow_style else node.value[-1][1]
            for number in range(document.line(node), last.end_mark.line + 2):
                lines.pop(number, None)
    held = {claim for claim, _ in items}
    indent = found[0] if (found := re.search(r"(?m)^[ \t]*(?=- )", text)) else ""
    added = [indent + _line(claim) for claim in dict.fromkeys(claims) if claim not in held]
    with suppress(BrokenFile):
        updated = saved.encode("".join(f"{line}\n" for line in [*lines.values(), *added]))
        if set(parse_claims(updated, path)) == set(claims):
            return updated
    # A list in brackets has no lines of its own to add or remove.
    comments = [line for line in lines.values() if line.lstrip().startswith("#")]
    return saved.encode("\n".join([*comments, *map(_line, dict.fromkeys(claims)), ""]))


def _items(document: YamlDocument) -> list[tuple[Claim, MappingNode]]:
    return [_item(document, node) for root in document.roots for node in document.items(root)]


def _item(document: YamlDocument, node: Node) -> tuple[Claim, MappingNode]:
    if isinstance(node, MappingNode):
        fields = document.fields(node)
        project, remote, commit = (document.get(fields, name) for name in Claim._fields)
        if canonical(project) and (remote or commit):
            return Claim(canonical(project), remote.lower(), commit.lower()), node
    raise document.error(node, _SHAPE)


def _line(claim: Claim) -> str:
    values = claim._asdict().items()
    pairs = (
        f"{key}: {scalar(text, flow=True, can_hold=str.isascii)}" for key, text in values if text
    )
    return "- {" + ", ".join(pairs) + "}"
