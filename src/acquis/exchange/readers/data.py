"""Advice kept as JSON or YAML records: instincts, playbooks and structured rules files."""

import re
from collections.abc import Iterator, Mapping

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from acquis.exchange.readers.advice import Advice, Found, LeftOut, context_of, title_of
from acquis.exchange.readers.headings import forbids, regrets, subject_of, with_sense
from acquis.formats.context import as_condition
from acquis.formats.yamldoc import YamlDocument, is_null
from acquis.safety import redact, visible

_ADVICE_KEYS = ("action", "lesson", "content", "rule", "text", "insight", "instruction", "memory")
_COUNTER = re.compile(
    r"(?:helpful|harmful|neutral)(?:_count)?|confidence|occurrences|evidence_count"
)
_SENTENCE_WORDS = 3


def read_data(document: YamlDocument) -> Iterator[Found]:
    for root in document.roots:
        yield from _read(document, root, ())


def counters(fields: Mapping[str, str]) -> str:
    """What another tool counted, as words: it is never a vote here."""
    return " ".join(f"{key}={value}" for key, value in fields.items() if _COUNTER.fullmatch(key))


def _text(node: Node) -> str:
    """Escapes can hide from a look at the file what shows once they are read."""
    return "" if is_null(node) else redact(visible(node.value))[0].strip()


def _is_advice(text: str, list_name: str) -> bool:
    """A word or two are a setting's value, unless they are among rules."""
    is_a_rule = forbids(list_name) or subject_of(list_name) == "rules"
    return len(text.split()) >= _SENTENCE_WORDS or (is_a_rule and any(map(str.isalpha, text)))


def _read(
    document: YamlDocument, node: Node, keys: tuple[str, ...], *, is_listed: bool = False
) -> Iterator[Found]:
    if isinstance(node, SequenceNode):
        for item in node.value:
            yield from _read(document, item, keys, is_listed=True)
    elif isinstance(node, MappingNode):
        values = {key: value for key, (_, value) in document.fields(node).items()}
        fields = {k: _text(v) for k, v in values.items() if isinstance(v, ScalarNode)}
        if lesson := next((fields[key] for key in _ADVICE_KEYS if fields.get(key)), ""):
            lesson = with_sense(lesson, *filter(regrets, (*keys, fields.get("section", ""))))
            title = title_of(fields.get("title") or lesson)
            context = context_of(fields.get("section", ""), as_condition(fields.get("trigger", "")))
            domain = fields.get("domain", "")
            yield Advice(document.line(node), title, lesson, context, counters(fields), domain)
        else:
            for key, value in values.items():
                yield from _read(document, value, (*keys, key.replace("_", " ")))
    elif _is_advice(text := _text(node), keys[-1] if keys and is_listed else ""):
        lesson = with_sense(text, *filter(regrets, keys[:-1]), *keys[-1:])
        yield Advice(document.line(node), title_of(lesson), lesson, context_of(*keys[-3:]))
    elif any(map(str.isalpha, text)):
        yield LeftOut(document.line(node), "metadata", ": ".join((*keys[-1:], text)))
