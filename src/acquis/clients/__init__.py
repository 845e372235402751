"""The agent clients. All that is peculiar to one is in its package, in two parts.

The package itself has its `Adapter`, which a session needs. Its module `setup` has its `Setup`,
which only `install` and `doctor` load. To add a client, write those two and name it here.
"""

import os
from collections.abc import Sequence
from importlib import import_module

from acquis.layout import default_brain
from acquis.light_typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from acquis.clients.adapter import Adapter
    from acquis.clients.setup import Setup

NAMES = ("claude-code", "codex", "gemini", "copilot", "opencode", "cursor")
SERVER = "acquis"
CALLER_ARGUMENT = "acquis_caller"  # what a plugin adds to an MCP call in place of `_meta`

InstallScope = Literal["user", "project"]
SCOPES: tuple[InstallScope, ...] = ("user", "project")


def adapter_for(name: str) -> "Adapter":
    found: Adapter = import_module(_package(name)).ADAPTER
    return found


def setup_for(name: str) -> "Setup":
    found: Setup = import_module(f"{_package(name)}.setup").SETUP
    return found


def adapters() -> "list[Adapter]":
    return [adapter_for(name) for name in NAMES]


def with_hooks() -> list[str]:
    return [name for name in NAMES if adapter_for(name).has_hooks]


def brain_for(arguments: Sequence[str]) -> str:
    """The brain of a hook or an MCP server. It is never one found above the working directory:
    a cloned repository could supply that."""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        option, _, value = word.partition("=")
        if option == "--brain" and (value or following):
            return value or following
    return os.environ.get("ACQUIS_BRAIN") or default_brain()


def _package(name: str) -> str:
    return f"{__name__}.{name.replace('-', '_')}"
