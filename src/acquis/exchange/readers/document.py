"""Tell what kind of file a text is, by what it holds more than by its name."""

import re
from collections.abc import Iterator

from acquis.errors import BrokenFile
from acquis.exchange.readers.advice import Advice, Found, LeftOut, context_of, title_of
from acquis.exchange.readers.data import counters, read_data
from acquis.exchange.readers.headings import regrets, with_sense
from acquis.exchange.readers.labels import split_label
from acquis.exchange.readers.noise import text_noise
from acquis.exchange.readers.outline import Section, outline
from acquis.exchange.readers.playbook import is_playbook, read_playbook
from acquis.exchange.readers.prose import read_prose
from acquis.exchange.readers.wrapping import EXPORTED, as_meant, unwrapped
from acquis.formats.context import as_condition
from acquis.formats.values import field_name
from acquis.formats.yamldoc import YamlDocument

_TOPIC_CHARACTERS = 2000  # a longer topic file holds several lessons
_FRONTMATTER = re.compile(
    r"(?m)^---[ \t]*\n((?:[ \t]*\n|#.*\n)*+[\w-]+ ?:.*\n(?:(?:[\w-]+ ?:|[ \t#]|- ).*\n|\n){0,200}+)"
    r"---[ \t]*$"
)


def read_advice(text: str, name: str) -> list[Found]:
    """All that a file holds, in order. Only JSON or YAML that cannot be parsed is refused."""
    found = [
        item._replace(title=item.title or "Imported advice") if isinstance(item, Advice) else item
        for item in _read(as_meant(text), name)
    ]
    return sorted(found, key=lambda item: item.line)


def _read(text: str, name: str) -> Iterator[Found]:
    if data := _as_data(text, name):
        yield from read_data(data)
        return
    for fields, body, line in _documents(text):
        if fields.get("generator") == "acquis" or "proven_in" in fields:
            yield LeftOut(line, EXPORTED, fields.get("name", name))
            continue
        body, left_out = unwrapped(body)
        yield from (item._replace(line=item.line + line - 1) for item in left_out)
        if is_playbook(body):
            yield from read_playbook(body, line)
        elif _is_instinct(fields):
            yield from _read_instinct(fields, outline(body, line))
        else:
            yield from _read_notes(fields, outline(body, line))


def _as_data(text: str, name: str) -> YamlDocument | None:
    if re.search(r"(?m)^#+ Action", text):
        return None  # instincts are Markdown with frontmatter, in a file that is named .yaml
    suffix = name.lower().rpartition(".")[2]
    if suffix in ("json", "jsonl"):
        text = re.sub(r"(?m)^[ \t]*//.*", "", text)
    if suffix == "jsonl":
        text = "\n".join(f"- {line}" if line.strip() else "" for line in text.split("\n"))
    if suffix in ("json", "jsonl", "yaml", "yml"):
        return YamlDocument(_without_surrogates(text), name)
    try:  # some .cursorrules are JSON
        return YamlDocument(_without_surrogates(text), name) if text.lstrip()[:1] == "{" else None
    except BrokenFile:
        return None


def _without_surrogates(text: str) -> str:
    """JSON escapes an emoji as two halves, which YAML refuses."""
    return re.sub(
        r"(?i)(?<!\\)\\u(d[89ab][\da-f]{2})\\u(d[c-f][\da-f]{2})",
        lambda pair: bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be"),
        text,
    )


def _documents(text: str) -> Iterator[tuple[dict[str, str], str, int]]:
    """Each frontmatter with its body and that body's line. Only instincts come many to a file."""
    fields: dict[str, str] = {}
    start, line = 0, 1
    for found in _FRONTMATTER.finditer(text):
        own = _fields(found[1])
        if start:
            if not (_is_instinct(fields) and _is_instinct(own)):
                continue
            yield fields, text[start : found.start()], line
        elif (before := text[: found.start()]).strip() and (
            not _is_instinct(own) or re.search(r"(?m)^[ \t]*[^#\s]", before)
        ):
            break  # only a horizontal rule
        line += text.count("\n", start, found.end())
        fields, start = own, found.end()
    yield fields, text[start:], line


def _fields(frontmatter: str) -> dict[str, str]:
    """Read line by line, as the tools that write it do: `globs: *.ts` is not valid YAML."""
    entries = re.findall(r"(?m)^[ \t]*([\w-]+) ?:(.*(?:\n[ \t]++(?![\w-]+ ?:).*)*)", frontmatter)
    values = ((key, " ".join(value.split())) for key, value in reversed(entries))
    return {field_name(key): re.sub(r"^[>|][+-]? ", "", v).strip("\"'") for key, v in values}


def _is_instinct(fields: dict[str, str]) -> bool:
    """Windsurf's rules have a `trigger` too, and nothing else of these."""
    return len({"id", "trigger", "confidence"} & fields.keys()) > 1


def _read_instinct(fields: dict[str, str], body: Section) -> Iterator[Found]:
    found = list(read_prose(body))
    if not found and (action := fields.get("action")):
        found.append(Advice(body.line, title_of(action), action))
    for item in found:
        if isinstance(item, Advice):
            note = "\n".join(filter(None, (counters(fields), item.note)))
            item = item._replace(
                context=as_condition(fields.get("trigger", "")),
                note=note,
                domain=fields.get("domain", ""),
            )
        yield item


def _read_notes(fields: dict[str, str], body: Section) -> Iterator[Found]:
    """A rules file, or a topic file of an agent's memory: the latter is often one lesson."""
    name, description = fields.get("name", ""), fields.get("description", "")
    scope = fields.get("globs") or fields.get("apply_to") or fields.get("paths") or ""
    scope = re.sub(r"[\[\]\"']|^- ", "", scope).replace(" - ", ", ")
    own = body.sections[0] if len(body.sections) == 1 and not body.blocks else body
    lesson = own.text
    explains = any(split_label(line)[0].lower() == "why" for line in lesson.split("\n"))
    is_one_lesson = explains or (
        "type" in fields and all(b.kind != "bullets" for b in own.blocks) and not own.sections
    )
    if name and is_one_lesson and len(lesson) <= _TOPIC_CHARACTERS and not text_noise(lesson):
        lesson = with_sense(lesson, *filter(regrets, (name, own.heading)))
        title = title_of(name if " " in name else description or lesson)
        yield Advice(own.line, title, lesson, description if " " in name else name)
        return
    if "title" in fields and all(section.level > 1 for section in body.sections):
        body.heading, body.level = fields["title"], 1
    for item in read_prose(body):
        if isinstance(item, Advice):
            where = context_of(item.context or name or description)
            item = item._replace(context=f"{where} (in {scope})".strip() if scope else where)
        yield item
