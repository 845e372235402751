"""Finds a session by its client's process, for clients that do not name it to all that they start.

The hooks, the MCP server and the agent's shell all descend from that process. So a hook notes which
session it is running, and the other two look there.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from acquis.clients.memos import Memo
from acquis.layout import Layout
from acquis.session.core.record import Record

# What may stand between a client and its hook or server. On Windows, so does a venv's launcher.
_GO_BETWEENS = ("sh", "bash", "dash", "zsh", "fish", "pwsh", "powershell", "cmd", "uv", "uvx")
_LAUNCHERS = ("python", "acquis") if sys.platform == "win32" else ()
_HAS_PROC = sys.platform == "linux"


class Process(Record):
    pid: int = 0
    name: str = ""
    started: str = ""  # tells it from an earlier process with that pid

    def session(self, layout: Layout | None) -> Memo:
        return Memo(layout, "process", str(self.pid), self.started)

    def call(self, tool: str, arguments: object) -> str:
        """An id for an MCP call, which the hook before it and the server both arrive at."""
        return json.dumps([self.pid, tool, arguments or {}], sort_keys=True)


def client() -> Process:
    """The process that started this hook or this MCP server."""
    for process in ancestors():
        if process.name.lower().removesuffix(".exe") not in (*_GO_BETWEENS, *_LAUNCHERS):
            return process
    return Process()


def option(program: str, *names: str) -> str | None:
    """What the client was started with for an option. None if it lacks it, or is another program."""
    words = _command(client().pid)
    if any(os.path.basename(word).startswith(program) for word in words[:4]):
        for word, following in zip(words, [*words[1:], ""], strict=True):
            name, _, value = word.partition("=")
            if name in names:
                return value or following
    return None


def ancestors() -> Iterator[Process]:
    """The nearest first, as far as they can be seen."""
    if not _HAS_PROC:
        import psutil

        with suppress(psutil.Error):
            for it in psutil.Process().parents():
                yield Process(pid=it.pid, name=it.name(), started=str(it.create_time()))
        return
    pid = os.getppid()
    with suppress(OSError):
        while pid:
            name, _, rest = _from_proc(pid, "stat").partition("(")[2].rpartition(")")
            fields = rest.split()
            yield Process(pid=pid, name=name, started=fields[19])
            pid = int(fields[1])


def _command(pid: int) -> list[str]:
    if _HAS_PROC:
        with suppress(OSError):
            return _from_proc(pid, "cmdline").split("\0")
    else:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(pid).cmdline()
    return []


def _from_proc(pid: int, file: str) -> str:
    """Loading psutil would double the time of a hook."""
    with open(f"/proc/{pid}/{file}", "rb") as opened:
        return opened.read().decode(errors="replace")
