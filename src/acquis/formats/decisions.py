"""A person's approval, veto or merge: one small file each, written once, so they never conflict."""

import re

from acquis.errors import BrokenFile
from acquis.formats.saved import decode
from acquis.formats.yamldoc import YamlDocument
from acquis.formats.yamledit import new_document
from acquis.model import Decision
from acquis.names import canonical, digest


def parse_decision(data: bytes | None, path: str) -> Decision:
    document = YamlDocument(decode(data, path).text, path)
    fields = document.fields(document.root)
    kind = document.get(fields, "kind")
    pattern, into = (canonical(document.get(fields, name)) for name in ("pattern", "into"))
    if kind not in ("approve", "veto", "merge") or not pattern or (kind == "merge" and not into):
        raise BrokenFile(path, 1, "this is not a whole decision. Restore it from git.")
    return Decision(
        name=path.rpartition("/")[2].removesuffix(".yml"),
        kind=kind,  # type: ignore[arg-type]
        pattern=pattern,
        at=document.get(fields, "at"),
        author=document.get(fields, "author"),
        reason=document.get(fields, "reason"),
        covers=document.get_all(fields, "covers"),
        lifts=document.get_all(fields, "lifts"),
        into=into,
    )


def new_decision(decision: Decision) -> tuple[str, bytes]:
    """A decision's file name and content."""
    text = new_document({k: v for k, v in decision._asdict().items() if v and k != "name"})
    moment = re.sub(r"[-:]|\.\d+", "", decision.at)
    return f"{moment}-{decision.kind}-{digest(text)[:8]}.yml", text.encode()
