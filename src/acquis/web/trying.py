"""The box in an instruction's form that tries a call against the triggers, before they are saved."""

import os
from collections.abc import Mapping
from dataclasses import replace

from acquis import Brain, InvalidInput
from acquis.layout import Layout
from acquis.rules.instructions import Instruction
from acquis.session.trying import Trial, try_call
from acquis.store.named_files import root_of
from acquis.store.repository import checkout_root
from acquis.triggers import Guard, Triggers
from acquis.triggers.checking import checked
from acquis.web import fields
from acquis.web.pages import known_projects

UNSAVED = "this-instruction"


def tried(brain: Brain, form: Mapping[str, str]) -> Trial:
    if not (call := form.get("call", "").strip()):
        raise InvalidInput("type a command, or the path of a file, to try it.")
    layout, project = Layout(brain.path), form.get("project", "")
    notes: tuple[str, ...] = ()
    if form.get("id"):  # as Save would leave it, which sets only what was retyped
        saved = brain.why(form["id"])
        said = _instruction(saved.pattern_id, fields.fields_of(saved) | fields.retyped(form))
    else:
        said = brain._foresee(_instruction(UNSAVED, fields.sent(form)), project)
        if said.id != UNSAVED:
            notes = (f"{said.id} says this already, so it is tried with what you would add to it.",)
    draft = Guard(said.id, "block" if said.block else "instruction", said.text, said.triggers)
    # A path is typed from the project's root, wherever the page was started.
    root = root_of(layout, project) or checkout_root(".") or os.getcwd()
    line, path = ("", call) if form.get("kind") == "file" else (call, "")
    trial = try_call(layout, root, line=line, path=path, project=project, draft=draft)
    if trial.notes and not project:  # the page's own project is off, and this is about all
        trial = try_call(layout, os.sep, line=line, path=path, draft=draft)
    is_known = project or trial.project in known_projects(brain, brain.status(limit=0))
    return replace(trial, project=trial.project if is_known else "", notes=trial.notes or notes)


def _instruction(name: str, texts: Mapping[str, str]) -> Instruction:
    typed = fields.as_arguments(texts)
    triggers = checked(Triggers(*(typed.get(field, ()) for field in Triggers._fields)))
    return Instruction(name, typed.get("lesson", ""), triggers, typed.get("block", False))
