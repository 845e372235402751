"""Works out who is calling from what the client says, and never from what the model says."""

import os
from collections.abc import Mapping

from acquis import clients
from acquis.clients.adapter import Origin
from acquis.layout import Layout
from acquis.session.caller import Caller
from acquis.session.core.events import MAIN
from acquis.session.live import Live, agent_in, announced


def in_shell(layout: Layout, environ: Mapping[str, str]) -> Caller | None:
    """The session whose agent runs this shell, if this brain's hooks follow it."""
    for adapter in clients.adapters():
        if origin := adapter.shell_origin(environ):
            live = Live(layout, origin.session)
            if live.is_followed and not live.state.ended:
                return Caller(live, live.state.in_shell if origin.thread is None else origin.thread)
    return None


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
        self._own_session = os.urandom(16).hex()  # for a client that names none
        self._shown: dict[str, set[str]] = {}  # by session, for those without hooks

    def identify(self, meta: Mapping[str, object], environ: Mapping[str, str]) -> Caller:
        """The hooks know best. Without them there is the client's session, else this process."""
        said = {key: value for key, value in meta.items() if isinstance(value, str)}
        origins = (adapter.mcp_origin(said, environ) for adapter in clients.adapters())
        origin = next(filter(None, origins), Origin())
        session, thread = origin.session or self._own_session, origin.thread or MAIN
        if origin.call and (seen := announced(self._layout, origin.call)):
            session, thread = seen
        if (live := Live(self._layout, session)).is_followed:
            return Caller(live, thread)
        live = Live(self._layout, session, hooked=False)
        caller = Caller(live, thread, self._shown.setdefault(session, set()))
        caller.called(cwd=self._cwd, agent=agent_in(environ))
        return caller
