"""How a command ended. Gemini CLI says so only in the text that it gives the model."""

import re
from collections.abc import Iterator

from acquis.light_typing import Any

_LAST_LINES = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # from the end
_LAUNCHED = ("Command moved to background (PID: ", "Command is running in background. PID: ")
_TIMED_OUT = "Command was automatically cancelled"
_LISTED = r"(?ms)^- \[PID (\d+)\] EXITED: `(?:(?!^- \[PID ).)*` \(Exit Code: (\d+)\)$"


def outcome(told: str, shown: str = "") -> dict[str, Any]:
    """The fields of a `CommandEnded`. `shown` is the output as the person saw it."""
    text = _unwrapped(told)
    if text.startswith(_TIMED_OUT):
        return {"passed": None, "output": text.partition("\n")[2], "cut_short": True}
    if not text.startswith("Output: "):
        return {"passed": None}  # launched, cancelled, refused, or summed up by a model
    output, facts = text.removeprefix("Output: "), {}
    for label in _LAST_LINES:
        rest, _, last = output.rpartition("\n")
        # The command itself may have printed such a line.
        if last.startswith(f"{label}: ") and output.strip() != shown.strip():
            output, facts[label] = rest, last.removeprefix(f"{label}: ")
    output = "" if output == "(empty)" else output
    if not facts or "Signal" in facts:
        return {"passed": None, "output": output}
    return {"passed": facts.get("Exit Code", "0") == "0", "output": output}


def in_background(told: str) -> str:
    """The pid of a command that goes on, else nothing."""
    text = _unwrapped(told)
    found = text.startswith(_LAUNCHED) and re.search(r"\d+", text)
    return found[0] if found else ""


def ended(listing: str) -> Iterator[tuple[str, bool]]:
    """The pids of the background commands that are over, and whether each passed."""
    return ((pid, code == "0") for pid, code in re.findall(_LISTED, listing))


def call(pid: str) -> str:
    return f"pid {pid}"


def _unwrapped(told: str) -> str:
    """A transcript has a line before the wrapping when the output was too long."""
    _, tag, rest = told.partition("<untrusted_context")
    if not tag or not told.startswith((tag, "Output too large")):
        return told
    return rest.partition("\n")[2].partition("\n</untrusted_context>")[0]
