"""The box in an instruction's form that tries a call against the triggers, before they are saved."""

import os
from collections.abc import Mapping
from dataclasses import replace

from acquis import Brain, InvalidInput
from acquis.layout import Layout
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
    typed = fields.as_arguments(fields.sent(form))
    draft = Guard(
        brain.why(form["id"]).pattern_id if form.get("id") else UNSAVED,
        "block" if typed.get("block") else "instruction",
        typed.get("lesson", ""),
        checked(Triggers(*(typed.get(name, ()) for name in Triggers._fields))),
    )
    layout, project = Layout(brain.path), form.get("project") or None
    # A path is typed from the project's root, wherever the page was started.
    root = root_of(layout, project or "") or checkout_root(".") or os.getcwd()
    line, path = ("", call) if form.get("kind") == "file" else (call, "")
    trial = try_call(layout, root, line=line, path=path, project=project, draft=draft)
    is_known = project or trial.project in known_projects(brain, brain.status(limit=0))
    return trial if is_known else replace(trial, project="")
