"""The text of the plugin, which holds the command that it runs; and reading that back."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files

_COMMAND = re.compile(r"^const COMMAND = (\[.*?\]);?\s*$", re.MULTILINE | re.DOTALL)
_TRAILING_COMMA = re.compile(r",\s*\]\Z")


def running(command: Sequence[str]) -> str:
    source = files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")
    return source.replace("const COMMAND = []", f"const COMMAND = {json.dumps(command)}")


def command_in(text: str) -> list[str]:
    """Empty if the text is not our plugin. A project's formatter may have been over it."""
    if found := _COMMAND.search(text):
        with suppress(ValueError):
            command = [str(word) for word in json.loads(_TRAILING_COMMA.sub("]", found[1]))]
            return command if "hook" in command else []
    return []
