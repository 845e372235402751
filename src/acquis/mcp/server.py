"""The server: it finds out who calls, asks the brain, and answers in plain text.

There is no structured output, because clients then show the model that and drop the text.
"""

import os
from collections.abc import Callable, Mapping
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from acquis import __version__
from acquis.brain import Brain
from acquis.clients import SERVER
from acquis.clients.callers import McpCallers
from acquis.errors import AcquisError, InvalidInput, did_you_mean
from acquis.formats.values import field_name
from acquis.layout import Layout
from acquis.mcp.arguments import as_declared
from acquis.mcp.connection import over_stdio
from acquis.mcp.tools import DEFAULT_LIMIT, INSTRUCTIONS, MAX_LIMIT, TOOLS
from acquis.model import Text
from acquis.recall.briefing import framed
from acquis.recall.lessons import Recalled
from acquis.results import Hit
from acquis.session import local
from acquis.session.caller import Caller
from acquis.session.live import is_switched_off
from acquis.session.remembering import remember
from acquis.session.wording import receipt_lines, unknown_check
from acquis.triggers import Triggers

Arguments = Mapping[str, Any]

_NOT_THE_MODELS = {"session", "agent", "project", "stack", "at", "checked", "author", "source"}
_SILENCED = "Acquis is switched off here: nothing is recalled or recorded. Go on without it."
_MAX_REPLY_BYTES = 40_000
_NAMED_CHARACTERS = 200


def serve(layout: Layout, cwd: str) -> None:
    """Serve on standard input and output until the client hangs up."""
    anyio.run(over_stdio, build(layout, cwd))


def build(layout: Layout, cwd: str) -> Server[Any]:
    brain = Brain(layout.root)
    callers = McpCallers(layout, cwd)
    is_off = is_switched_off(os.environ)
    schemas = {tool.name: tool.input_schema for tool in TOOLS}

    def answer(params: types.CallToolRequestParams) -> types.CallToolResult:
        with local.Attempt(layout, f"MCP tool {params.name[:20]}"):
            try:
                call = (params.meta or {}, os.environ, params.name, params.arguments)
                if is_off or (caller := callers.identify(*call)).silenced:
                    return _result(_SILENCED)
                arguments = as_declared(params.arguments or {}, schemas[params.name])
                return _result(_ANSWERS[params.name](brain, caller, arguments))
            except AcquisError as error:
                return _result(str(error), failed=True)
        return _result("Acquis failed. `acquis doctor` says why.", failed=True)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=TOOLS)

    async def call_tool(
        _: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in _ANSWERS:
            name = params.name[:_NAMED_CHARACTERS]
            unknown = f"Unknown tool: {name!r}.{did_you_mean(name, _ANSWERS)}"
            raise MCPError(types.INVALID_PARAMS, unknown)
        return await anyio.to_thread.run_sync(answer, params)

    return Server(
        SERVER,
        version=__version__,
        instructions=None if is_off else INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _context(brain: Brain, caller: Caller, arguments: Arguments) -> str:
    task = arguments.get("task") or None
    if not isinstance(task, str | None):
        raise InvalidInput("task: this should be text.")
    briefing = brain.context(agent=caller.agent, project=caller.project, task=task)
    caller.show(briefing.patterns)
    return briefing.text or "No lesson applies yet."


def _recall(brain: Brain, caller: Caller, arguments: Arguments) -> str:
    query, limit = arguments.get("query"), arguments.get("limit", DEFAULT_LIMIT)
    if not isinstance(query, str) or not query.strip():
        raise InvalidInput("query: give an error message, a command or a few keywords.")
    if type(limit) is not int or not 1 <= limit <= MAX_LIMIT:
        raise InvalidInput(f"limit: give a whole number from 1 to {MAX_LIMIT}.")
    hits = brain.recall(query, agent=caller.agent, project=caller.project, limit=limit)
    found = framed(map(_as_recalled, hits), _MAX_REPLY_BYTES)
    caller.show(found.patterns)
    return found.text or "No lesson matches. If you solve this, `report` what you learned."


def _as_recalled(hit: Hit) -> Recalled:
    text = Text(hit.title, hit.lesson, hit.context)
    return Recalled(
        hit.pattern_id, hit.layer, text, hit.path, hit.evidence, 0, hit.failing, caveats=hit.caveats
    )


def _report(brain: Brain, caller: Caller, arguments: Arguments) -> str:
    sent = arguments.get("observations")
    if not isinstance(sent, list) or not all(isinstance(item, dict) for item in sent):
        raise InvalidInput("observations: give a list of objects, each with an outcome.")
    observations = [
        {key: value for key, value in item.items() if field_name(key) not in _NOT_THE_MODELS}
        for item in sent
    ]
    report, checks = {**caller.identity(), "observations": observations}, caller.checks
    receipt = brain.close(
        report,
        cwd=caller.cwd,
        checks=checks,
        read_from_output=caller.read_from_output,
        shown=caller.shown,
    )
    caller.reported(receipt)
    lines = receipt_lines(receipt) or ["Nothing new to record."]
    if (confined := caller.confined_to) and confined.project != caller.project:
        lines.append(
            f"This session has been in {confined.project}, so its reports go nowhere else."
        )
    if caller.has_run_commands:
        lines += map(unknown_check, checks.unknown)
    given = {field_name(key) for fields in (arguments, *sent) for key in fields}
    if ignored := sorted(given & _NOT_THE_MODELS):
        lines.append(f"Ignored, because they are not the reporter's to set: {', '.join(ignored)}.")
    return "\n".join(lines)


def _remember(brain: Brain, caller: Caller, arguments: Arguments) -> str:
    text, quote = arguments.get("text"), arguments.get("quote")
    if not isinstance(text, str):
        raise InvalidInput('text: give the instruction, as in "Use uv, never pip".')
    if not isinstance(quote, str | None):
        raise InvalidInput("quote: give the person's own words, as text.")
    if not isinstance(everywhere := arguments.get("everywhere"), bool | None):
        raise InvalidInput("everywhere: give true or false.")
    triggers = {name: _patterns(name, arguments.get(name)) for name in Triggers._fields}
    receipt = remember(brain, caller, text, quote, everywhere=bool(everywhere), **triggers)
    lines = receipt_lines(receipt)
    if ignored := sorted(arguments.keys() & {"block", "project"}):
        lines.append(f"Ignored, because only a person can set that: {', '.join(ignored)}.")
    return "\n".join(lines)


def _patterns(name: str, sent: object) -> list[str]:
    patterns = sent or []
    if not isinstance(patterns, list) or not all(isinstance(item, str) for item in patterns):
        raise InvalidInput(f"{name}: give a list of patterns, each as text.")
    return patterns


def _result(text: str, *, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


_ANSWERS: dict[str, Callable[[Brain, Caller, Arguments], str]] = {
    "context": _context,
    "recall": _recall,
    "report": _report,
    "remember": _remember,
}
