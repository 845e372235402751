"""The command that a client is given, which pins an interpreter and a brain; and reading it back."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

from acquis import clients
from acquis.clients import SCOPES, brain_for
from acquis.clients.callers import in_shell
from acquis.clients.setup import Files, read
from acquis.errors import BrokenFile
from acquis.layout import Layout
from acquis.session.local import python_module
from acquis.store.repository import checkout_root

_PACKAGES = ("lib*/*/site-packages", "Lib/site-packages")


class Pin(NamedTuple):
    program: str
    brain: str


def launch(brain: str, *arguments: str) -> list[str]:
    return [*python_module("acquis"), *arguments, "--brain", brain]


def read_pin(words: list[str]) -> Pin:
    """What a command pins, whether `install` wrote it or a person did."""
    program = next((word for word in words if "=" not in word), "")
    return Pin(_as_the_shell_sees(program), Layout(_as_the_shell_sees(brain_for(words))).root)


def fault_of(program: str) -> str:
    """Why a pinned program cannot start Acquis; empty if it may. To tell, nothing is run."""
    if not (found := shutil.which(program)):
        return f"The program {program} is gone."
    environment = Path(found).parent.parent
    try:
        settings = (environment / "pyvenv.cfg").read_text(errors="replace")
    except OSError:
        return ""
    is_closed = re.search(r"(?im)^include-system-site-packages *= *false", settings)
    has_it = any(any(environment.glob(f"{folder}/acquis*")) for folder in _PACKAGES)
    return f"Acquis is no longer installed in {environment}." if is_closed and not has_it else ""


def _as_the_shell_sees(path: str) -> str:
    return path if os.path.exists(path) else os.path.expanduser(os.path.expandvars(path))


def server_pin(entry: Mapping[str, Any]) -> Pin:
    arguments = entry.get("args")
    words = [entry.get("command"), *(arguments if isinstance(arguments, list) else ())]
    return read_pin([str(word) for word in words])


def hook_pin(handler: object) -> Pin | None:
    """The pin of one of our hooks; None for anybody else's."""
    command = handler.get("command") if isinstance(handler, dict) else None
    with suppress(ValueError):
        words = shlex.split(command) if isinstance(command, str) else []
        for program, verb in pairwise(words):
            if verb == "hook" and os.path.basename(program).removesuffix(".exe") == "acquis":
                return read_pin(words)
    return None


def our_hooks(settings: Any) -> Iterator[tuple[str, int, int, Pin]]:
    """Each of our hooks in a client's settings: its event, group, position and pin."""
    events = settings.get("hooks") if isinstance(settings, dict) else None
    for event, groups in events.items() if isinstance(events, dict) else ():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if pin := hook_pin(handler):
                    yield event, number, position, pin


def project_root() -> str:
    """What the scope `project` means here: the checkout, else the working directory."""
    return checkout_root(".") or os.getcwd()


def hooked_brain(environ: Mapping[str, str]) -> str | None:
    """The brain whose hooks follow the session that this shell belongs to, if there is one."""
    if not any(adapter.shell_origin(environ) for adapter in clients.adapters()):
        return None
    project = project_root()
    for scope, name in product(reversed(SCOPES), clients.NAMES):  # one may run another's hooks
        for brain in hooked_brains(name, clients.setup_for(name).files(scope, project, environ)):
            if in_shell(Layout(brain), environ):
                return brain
    return None


def hooked_brains(client: str, files: Files) -> set[str]:
    """Those that a client's hooks pin; none if their file cannot be read."""
    try:
        settings = clients.setup_for(client).hooks(files.hooks, read(files.hooks).text)
    except BrokenFile:
        return set()
    return {pin.brain for *_, pin in our_hooks(settings)}
