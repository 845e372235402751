"""A toolkit entry: frontmatter that scribes keep, and a body that belongs to people."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from acquis.errors import BrokenFile
from acquis.formats.markdown import (
    Heading,
    headings,
    leaves_fence_open,
    split_frontmatter,
    storable,
)
from acquis.formats.saved import decode
from acquis.formats.yamldoc import YamlDocument
from acquis.formats.yamledit import Value, YamlEditor, new_document
from acquis.model import OBSERVED, Entry, Text
from acquis.names import canonical
from acquis.triggers import Triggers

_SECTIONS = {
    "context": ("When to use it", "Contexte d'usage"),
    "lesson": ("Lesson", "Pattern"),
    "caveats": ("Points of attention", "Points d'attention"),
}
_WRITTEN_WHEN_SET = ("reason", "obsolete_in", "source", *Triggers._fields)
_SECTION_OF = {canonical(name): part for part, names in _SECTIONS.items() for name in names}
_SECTION_OF |= {"when-to-use": "context", "the-lesson": "lesson", "leçon": "lesson"}


def parse_entry(data: bytes | None, path: str) -> Entry:
    saved = decode(data, path)
    opening, frontmatter, rest = split_frontmatter(saved.text)
    if not opening and re.match(r"\s*+(?:---\s*+)?pattern_id:.*\nstatus:", rest):
        # Taken for a hand-written note, a withdrawn entry would be offered again.
        raise BrokenFile(path, 1, "the frontmatter needs a '---' line above it and one below.")
    document = YamlDocument(frontmatter, path, opening.count("\n") + 1)
    fields = document.fields(document.root)
    status = document.get(fields, "status").lower()
    managed = "proven_in" in fields
    if managed and status not in ("active", "withdrawn"):
        node = fields.get("status", fields["proven_in"])[1]
        raise document.error(node, f"status is {status!r}. Write 'active' or 'withdrawn'.")
    _, *folders, name = path.split("/")
    pattern_id = document.get(fields, "pattern_id") or name[:-3]
    if not canonical(pattern_id):
        raise BrokenFile(path, 1, f"{pattern_id!r} cannot be an id. Use letters or digits.")
    parts = _read_body(saved.unescaped(rest.partition("\n")[2] if opening else rest))
    return Entry(
        pattern_id=pattern_id,
        path=path,
        text=Text(
            parts["title"] or document.get(fields, "title"), parts["lesson"], parts["context"]
        ),
        caveats=parts["caveats"],
        domain=folders[0] if folders else "",
        active=status != "withdrawn",
        managed=managed,
        reason=document.get(fields, "reason"),
        proven_in=document.get_all(fields, "proven_in"),
        failed_in=document.get_all(fields, "failed_in"),
        wording=document.get(fields, "wording"),
        triggers=Triggers(*(document.get_all(fields, name) for name in Triggers._fields)),
        obsolete_in=document.get_all(fields, "obsolete_in"),
        observed=document.get(fields, "source") == OBSERVED,
        has_status=status in ("active", "withdrawn"),
    )


def new_entry(entry: Entry, language: str) -> bytes:
    french = language == "fr"
    frontmatter = {"pattern_id": entry.pattern_id, **_status(entry)}
    frontmatter = {key: it for key, it in frontmatter.items() if it or key not in _WRITTEN_WHEN_SET}
    blocks = [f"---\n{new_document(frontmatter)}---", _title(entry.text.title)]
    for part, text in zip(_SECTIONS, (*entry.text[:0:-1], entry.caveats), strict=True):
        blocks += [f"## {_SECTIONS[part][french]}", _section(text)]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def with_status(data: bytes, entry: Entry) -> bytes:
    """The file with its frontmatter as the entry has it. The body is untouched."""
    saved = decode(data, entry.path)
    opening, frontmatter, rest = split_frontmatter(saved.text)
    document = YamlDocument(frontmatter, entry.path, opening.count("\n") + 1)
    editor, old = YamlEditor(document, saved.can_hold), _status(parse_entry(data, entry.path))
    changed = {key: value for key, value in _status(entry).items() if value != old[key]}
    if not document.root:  # a hand-written file, which a person gives triggers
        return saved.encode(f"---\n{new_document(changed)}---\n{rest}") if changed else data
    for key, value in changed.items():
        editor.set(document.root, key, value, after=["status"])
    emptied = rf'(?m)^(?:{"|".join(_WRITTEN_WHEN_SET)}): (?:""|\[\])\n'
    return saved.encode(opening + re.sub(emptied, "", editor.text()) + rest)


def with_text(data: bytes, path: str, text: Text) -> bytes:
    """The file with the parts of its text that differ replaced, as a person's edit would."""
    for part in ("context", "lesson", "title"):
        old = parse_entry(data, path)
        if (new := getattr(text, part)) == getattr(old.text, part):
            continue
        saved = decode(data, path)
        opening, frontmatter, rest = split_frontmatter(saved.text)
        closing, newline, body = rest.partition("\n") if opening else ("", "", rest)
        wanted = old._replace(text=old.text._replace(**{part: new}))
        for edited in _ways_to_write(body, part, old, new):
            data = saved.encode(opening + frontmatter + closing + newline + edited)
            with suppress(BrokenFile):
                if parse_entry(data, path) == wanted:
                    break
    return data


def _ways_to_write(body: str, part: str, entry: Entry, new: str) -> Iterator[str]:
    """A body with one part replaced, from the way that changes least to the one that is safest."""
    old, typed = getattr(entry.text, part), storable(new).strip()
    # Headings and HTML are at home in what a person wrote; elsewhere they would be quoted.
    is_free_form = not entry.managed or (_section(old) != old and old in body)
    if part != "title" and (is_free_form or _section(typed) == typed):
        if old and body.count(old) == 1:
            yield body.replace(old, typed)
        yield _with_part(body, part, typed)
    yield _with_part(body, part, new if part == "title" else _section(new))


def _status(entry: Entry) -> dict[str, Value]:
    return {
        "status": "active" if entry.active else "withdrawn",
        "reason": entry.reason,
        "proven_in": entry.proven_in,
        "failed_in": entry.failed_in,
        "obsolete_in": entry.obsolete_in,
        "wording": entry.wording,
        "source": OBSERVED if entry.observed else "",
        **entry.triggers._asdict(),
    }


def _outline(body: str) -> dict[str, range]:
    """The lines of each part, its heading included. Unknown headings belong to the part above."""
    starts: dict[str, Heading] = {}
    for heading in headings(body):
        is_title = heading.level == 1 and not starts
        if part := "title" if is_title else _SECTION_OF.get(canonical(heading.text)):
            starts.setdefault(part, heading)
    edges = pairwise([*(heading.line for heading in starts.values()), body.count("\n") + 1])
    return {part: range(*edge) for part, edge in zip(starts, edges, strict=True)}


def _read_body(body: str) -> dict[str, str]:
    lines, outline = body.split("\n"), _outline(body)
    parts = dict.fromkeys(("title", *_SECTIONS), "")
    for part, span in outline.items():
        parts[part] = _unquoted("\n".join(lines[span.start + 1 : span.stop]))
    first = min((span.start for span in outline.values()), default=len(lines))
    # In a file of free form, what is under no known heading is the lesson, or leads up to it.
    loose = "\n".join([*lines[:first], parts["title"]]).strip()
    free = "context" if parts["lesson"] else "lesson"
    parts[free] = parts[free] or loose
    parts["title"] = lines[first].strip()[1:].strip() if "title" in outline else ""
    return parts


def _with_part(body: str, part: str, text: str) -> str:
    lines, outline = body.split("\n"), _outline(body)
    if part == "title":
        at = outline[part].start if part in outline else 0
        lines[at : at + (part in outline)] = [_title(text)]
    elif part in outline:
        lines[outline[part].start + 1 : outline[part].stop] = ["", text, ""]
    elif part == "lesson":
        loose = outline.get("title")
        first = min((span.start for span in outline.values()), default=len(lines))
        if loose:
            lines[: loose.stop] = [lines[loose.start], "", text, ""]  # what led up to it goes too
        else:
            lines[:first] = ["", text, ""]
    else:
        lines += [f"## {_SECTIONS[part][0]}", "", text, ""]
    return "\n".join(lines)


def _title(text: str) -> str:
    return " ".join(["#", *storable(text).split()])


def _section(text: str) -> str:
    """Text as it is, or quoted when it could pass for a heading, a marker or an open fence."""
    text = storable(text).strip()
    risky = re.search(r"(?m)\A>|<!--|^ {0,3}(<|---|===)", text)
    if not (risky or headings(text) or leaves_fence_open(text)):
        return text
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _unquoted(section: str) -> str:
    lines = section.strip().split("\n")
    if all(line.startswith(">") for line in lines):
        lines = [line[1:].removeprefix(" ") for line in lines]
    return "\n".join(lines).strip()
