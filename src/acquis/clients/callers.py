"""Works out who is calling from what the client says, and never from what the model says.

A client that is started from another's shell inherits that one's variables, so several clients may
seem to be calling at once.
"""

import os
from collections.abc import Iterator, Mapping

from acquis import clients
from acquis.clients import CALLER_ARGUMENT, processes
from acquis.clients.adapter import Origin
from acquis.layout import Layout
from acquis.session.caller import Caller
from acquis.session.core.events import MAIN
from acquis.session.live import Live, agent_in, announced


def in_shell(layout: Layout, environ: Mapping[str, str]) -> Caller | None:
    """The session whose agent runs this shell, if this brain's hooks follow it.

    Of sessions inside one another, the innermost began last. One that is switched off comes first.
    """
    found = list(_around_shell(layout, environ))
    if not found:
        return None
    live, thread = found[0]
    if len(found) > 1:  # `began` reads a journal again
        live, thread = max(found, key=lambda each: (each[0].runner.silenced, each[0].began))
    return Caller(live, live.state.in_shell if thread is None else thread)


def _around_shell(layout: Layout, environ: Mapping[str, str]) -> Iterator[tuple[Live, str | None]]:
    for adapter in clients.adapters():
        if not (origin := adapter.shell_origin(environ)):
            continue
        live = Live(layout, origin.session)
        if origin.session and live.is_followed and not live.state.ended:
            yield live, origin.thread
        elif adapter.is_found_by_process:
            noted = (process.session(layout).read() for process in processes.ancestors())
            session = next(filter(None, noted), "")
            if session and (live := Live(layout, session)).is_followed:
                yield live, origin.thread


def served_folder(given: str | None, environ: Mapping[str, str]) -> str:
    """The folder that an MCP server works for. A client may fill in `--cwd` with the home folder,
    or not at all, so its variables come before those."""
    named = (adapter.mcp_folder(environ) for adapter in clients.adapters())
    folders = [os.path.abspath(it) for it in (given, *named) if it and os.path.isdir(it)]
    home = os.path.realpath(os.path.expanduser("~"))
    others = [folder for folder in folders if os.path.realpath(folder) != home]
    return (others or folders or [os.getcwd()])[0]


class McpCallers:
    """The callers of one MCP server, which was started in `cwd`."""

    def __init__(self, layout: Layout, cwd: str) -> None:
        self._layout, self._cwd = layout, cwd
        self._client = processes.client()
        self._own_session = os.urandom(16).hex()  # for a client that names none
        self._shown: dict[str, set[str]] = {}  # by session, for those without hooks

    def identify(
        self,
        meta: Mapping[str, object],
        environ: Mapping[str, str],
        tool: str = "",
        arguments: Mapping[str, object] | None = None,
    ) -> Caller:
        """The hooks know best. Without them there is the client's session, else this process."""
        named = {CALLER_ARGUMENT: (arguments or {}).get(CALLER_ARGUMENT)}
        origin = _told({**meta, **named}, environ)
        if not origin.call and (session := self._client.session(self._layout).read()):
            origin = Origin(session=session, call=self._client.call(tool, arguments))
        session, thread = origin.session or self._own_session, origin.thread or MAIN
        if origin.call and (seen := announced(self._layout, origin.call)):
            session, thread = seen
        if (live := Live(self._layout, session)).is_followed:
            return Caller(live, thread)
        live = Live(self._layout, session, hooked=False)
        caller = Caller(live, thread, self._shown.setdefault(session, set()))
        caller.called(cwd=self._cwd, agent=agent_in(environ))
        return caller


def _told(meta: Mapping[str, object], environ: Mapping[str, str]) -> Origin:
    """The id of a call comes with the call. Variables count only if they are one client's."""
    said = {key: value for key, value in meta.items() if isinstance(value, str)}
    origins = [it for adapter in clients.adapters() if (it := adapter.mcp_origin(said, environ))]
    sure = [origin for origin in origins if origin.call] or origins
    return sure[0] if len(sure) == 1 else Origin()
