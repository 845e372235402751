"""OpenCode. It has no command hooks, so `plugin.js` sends its steps here and acts on the replies."""

import os
from collections.abc import Iterable, Iterator, Mapping

from acquis.clients import CALLER_ARGUMENT, SERVER
from acquis.clients.adapter import Adapter, Origin, Payload, Reply
from acquis.clients.opencode import calls
from acquis.light_typing import TYPE_CHECKING, Any
from acquis.names import canonical
from acquis.session.core import events
from acquis.session.core.events import Event

if TYPE_CHECKING:
    from acquis.session.runner import Answer

STEPS = ("start", "prompt", "before-tool", "after-tool", "stop", "end")
_BUILT_IN_AGENTS = ("build", "plan", "general", "explore", "compaction", "summary", "title")
# The plugin puts SESSION/THREAD in the agent's shell, and among the arguments of an MCP call.
_CALLER_VARIABLE, _PLUGIN_VARIABLE = "ACQUIS_OPENCODE_CALLER", "ACQUIS_OPENCODE_PLUGIN"


class OpenCode(Adapter):
    name = "opencode"
    has_hooks = True
    report_tool = f"{SERVER}_report"

    def heading(self, payload: Payload) -> tuple[str, str]:
        step = payload.text("step")
        return step if step in STEPS else "", payload.text("session")

    def events(self, payload: Payload, at: float, offsets: Mapping[str, int]) -> Iterator[Event]:
        step, fields = payload.text("step"), payload.fields
        common: dict[str, Any] = {
            "at": at,
            "thread": payload.text("thread"),
            "cwd": os.path.abspath(payload.text("cwd") or "."),
            "agent": own_name(payload.text("agent")),
        }
        if step == "start":
            # A briefing lasts only as long as the plugin, so a subagent that returns has lost it.
            yield events.Started(
                compacted=bool(fields.get("compacted") or common["thread"]), **common
            )
        elif step == "prompt":
            text = as_typed(payload.text("text"))
            yield events.Prompted(text=text, files=_paths(fields.get("files")), **common)
        elif step == "before-tool":
            yield from calls.starting(payload, common)
        elif step == "after-tool":
            # Some providers number their calls afresh in each answer, so their ids are not used.
            yield from calls.ended(payload, os.urandom(8).hex(), common)
        elif step == "stop":
            yield events.Stopped(extended=bool(fields.get("last")), **common)
        elif step == "end":
            yield events.Ended(**common)

    def reply(self, payload: Payload, answer: "Answer") -> Reply:
        parts = ("context", "denial", "request", "notice")
        return {part: text for part in parts if (text := getattr(answer, part))}

    def loaded(self, payload: Payload, environ: Mapping[str, str]) -> Iterable[str]:
        from acquis.clients.opencode.memory import loaded

        return loaded(payload.text("cwd") or ".", environ)

    def shell_origin(self, environ: Mapping[str, str]) -> Origin | None:
        return _origin(environ.get(_CALLER_VARIABLE, ""))

    def mcp_origin(self, meta: Mapping[str, str], environ: Mapping[str, str]) -> Origin | None:
        """Where the plugin is not there to overwrite it, that argument would be the model's."""
        return _origin(meta.get(CALLER_ARGUMENT, "")) if _PLUGIN_VARIABLE in environ else None


def own_name(agent: str) -> str:
    """Empty for OpenCode's own agents, whose votes are the main conversation's."""
    return canonical(agent) if agent and agent not in _BUILT_IN_AGENTS else ""


def as_typed(prompt: str) -> str:
    """`opencode run` puts a prompt in quotation marks, and escapes those that it holds."""
    inside = prompt[1:-1]
    if prompt == f'"{inside}"' and '"' not in inside.replace('\\"', ""):
        return inside.replace('\\"', '"')
    return prompt


def _paths(urls: object) -> tuple[str, ...]:
    """The files that a prompt mentions or attaches."""
    if not urls or not isinstance(urls, list):
        return ()
    from urllib.parse import unquote

    paths = (unquote(str(url).removeprefix("file://").partition("?")[0]) for url in urls)
    return tuple(path[1:] if path[2:3] == ":" else path for path in paths)  # /C:/code


def _origin(caller: str) -> Origin | None:
    """It comes anew with each call, so it counts for more than variables that were inherited."""
    session, _, thread = caller.partition("/")
    return Origin(session=session, thread=thread, call=caller) if session else None


ADAPTER = OpenCode()
