"""A person's approval, veto or merge: one small file each, written once, so they never conflict."""

import re

from acquis.errors import BrokenFile
from acquis.formats.saved import decode
from acquis.formats.yamldoc import YamlDocument
from acquis.formats.yamledit import new_document
from acquis.model import Decision
from acquis.names import canonical, digest

_MARK = "[0-9a-f]{12}"


def parse_decision(data: bytes | None, path: str) -> Decision:
    document = YamlDocument(decode(data, path).text, path)
    fields = document.fields(document.root)
    kind = document.get(fields, "kind")
    pattern, into = (canonical(document.get(fields, name)) for name in ("pattern", "into"))
    if kind not in ("approve", "veto", "merge") or not pattern or (kind == "merge" and not into):
        raise BrokenFile(path, 1, "this is not a whole decision. Restore it from git.")
    for name in ("about", "about_into", "graduated"):
        if not all(re.fullmatch(_MARK, mark) for mark in document.get_all(fields, name)):
            cause = f"`{name}` is no longer a list of hashes. Restore it from git."
            raise BrokenFile(path, document.line(fields[name][0]), cause)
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
        about=document.get_all(fields, "about"),
        about_into=document.get_all(fields, "about_into"),
        graduated=document.get_all(fields, "graduated"),
        differs_from=canonical(document.get(fields, "differs_from")),
    )


def unreadable_decision(data: bytes | None, path: str) -> Decision:
    """What stands in for a broken file. Of a veto it keeps what can still be made out."""
    name = path.rpartition("/")[2].removesuffix(".yml")
    text = (data or b"").replace(b"\0", b"").decode(errors="replace")
    is_veto = "-veto-" in name or re.search(r"(?im)^\W*kind\W+veto", text)
    named = re.search(r"""(?m)^\W*pat\w*[\s:"']*([^\s"']+)""", text) if is_veto else None
    marks = re.search(r"(?m)^\W*about\b.*", text)
    about = tuple(re.findall(rf"\b{_MARK}\b", marks[0])) if marks else ()
    pattern = canonical(named[1]) if named else ""
    if is_veto and not pattern and (in_name := re.search("-veto-[0-9a-f]{8}-(.+)", name)):
        pattern = in_name[1]
    return Decision(name, "unreadable", pattern, at="", reason=path, about=about)


def new_decision(decision: Decision) -> tuple[str, bytes]:
    """A decision's name, which is its file's stem, and its content."""
    text = new_document({k: v for k, v in decision._asdict().items() if v and k != "name"})
    moment = re.sub(r"[-:]|\.\d+", "", decision.at)
    name = f"{moment}-{decision.kind}-{digest(text)[:8]}"
    # A veto's name says what it is about, so that it holds even if the file is emptied.
    return f"{name}-{decision.pattern}" if decision.kind == "veto" else name, text.encode()
