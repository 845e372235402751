"""The connection on standard input and output, in whichever revision of MCP the client settles on.

A client first asks `server/discover`. When the server is slow to start, Copilot CLI gives up on the
answer and goes on with the older `initialize`. The SDK would refuse that, as it lets the first request
fix the revision. So that question gets a connection of its own.
"""

from typing import Any

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

_Received = SessionMessage | Exception


async def over_stdio(server: Server[Any]) -> None:
    passing, passed = anyio.create_memory_object_stream[_Received]()
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
        tasks.start_soon(server.run, passed, writing, server.create_initialization_options())
        async with passing:
            async for received in reading:
                if _asks_to_discover(received):
                    await writing.send(await _answer_apart(server, received))
                else:
                    await passing.send(received)


def _asks_to_discover(received: _Received) -> bool:
    message = getattr(received, "message", None)
    return hasattr(message, "id") and getattr(message, "method", "") == "server/discover"


async def _answer_apart(server: Server[Any], question: _Received) -> SessionMessage:
    asking, asked = anyio.create_memory_object_stream[_Received](1)
    answering, answered = anyio.create_memory_object_stream[SessionMessage](1)
    async with anyio.create_task_group() as tasks, answered, asking:
        tasks.start_soon(server.run, asked, answering, server.create_initialization_options())
        await asking.send(question)
        answer = await answered.receive()
    return answer  # noqa: RET504 - mypy takes a task group to swallow errors
