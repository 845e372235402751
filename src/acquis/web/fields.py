"""The text in a form: what it showed, and what the person typed over that."""

import re
from collections.abc import Mapping
from typing import Any

from acquis.errors import AcquisError
from acquis.names import digest
from acquis.results import Explanation
from acquis.safety import visible
from acquis.triggers import Triggers

LABELS = {
    "title": "Title",
    "lesson": "Text",
    "context": "When it applies",
    "avoid": "Commands not to run",
    "use": "Commands to use instead",
    "avoid_paths": "Files not to edit",
    "block": "Stop such a call every time",
    "project": "Where it holds",
    "reason": "Reason",
}


class Outdated(AcquisError):
    """A refusal that tells the person that what their form showed is no longer so."""


class Typed:
    """A form that changed nothing. The page gives its text back to it, or else shows that text."""

    def __init__(self, form: Mapping[str, str], refusal: Exception | None = None) -> None:
        self._form, self._texts = form, retyped(form)
        self._is_told = isinstance(refusal, Outdated)
        self._is_back = False

    def back_in(self, name: str) -> Mapping[str, str]:
        """What was typed, if it was in the form of this name."""
        if self._form.get("form") != name:
            return {}
        self._is_back = True
        return self._texts

    def versions(self, name: str) -> Mapping[str, str]:
        """The seal of the form of this name, and the digests of what was typed over in it.

        They stay as they first were, until the person is told of the newer version.
        """
        if self._form.get("form") != name or self._is_told:
            return {}
        kept = {"seal", *(f"shown_{field}" for field in self._texts)}
        return {field: self._form[field] for field in kept & self._form.keys()}

    @property
    def left_over(self) -> Mapping[str, str]:
        """By label, once the page is made: the text whose form is no longer there."""
        if self._is_back:
            return {}
        return {LABELS[name]: text for name, text in self._texts.items() if text}


def fields_of(lesson: Explanation) -> dict[str, str]:
    """What can be edited of a lesson or an instruction, as a browser sends it back untouched."""
    fields = {name: "\n".join(getattr(lesson, name)) for name in Triggers._fields}
    fields["lesson"] = lesson.lesson
    if lesson.instruction:
        fields["block"] = "on" if lesson.instruction.block else ""
    else:
        fields |= {"title": " ".join(lesson.title.split()), "context": lesson.context}
    return {name: _tidy(visible(text)) for name, text in fields.items()}


def sent(form: Mapping[str, str]) -> dict[str, str]:
    """A form's fields. Each comes with `shown_NAME`, the digest of what it held at first."""
    return {name: _tidy(form.get(name, "")) for name in LABELS if f"shown_{name}" in form}


def retyped(form: Mapping[str, str]) -> dict[str, str]:
    """Only the fields that the person changed: the others may have been edited elsewhere since."""
    return {name: text for name, text in sent(form).items() if not was_shown(form, name, text)}


def was_shown(form: Mapping[str, str], name: str, text: str) -> bool:
    return form[f"shown_{name}"] == digest(text)


def as_arguments(fields: Mapping[str, str]) -> dict[str, Any]:
    """Fields as the facade takes them: a trigger a line, and `block` as a flag."""
    arguments: dict[str, Any] = dict(fields)
    for name in fields.keys() & Triggers._fields:
        arguments[name] = tuple(line for line in fields[name].split("\n") if line.strip())
    if "block" in fields:
        arguments["block"] = bool(fields["block"])
    return arguments


def _tidy(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).strip()
