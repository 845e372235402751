"""How a command ended. Copilot CLI tells a hook so only in the text that it gives the model."""

import re
from collections.abc import Iterator

from acquis.clients.adapter import Payload
from acquis.light_typing import Any

_LAUNCHED = r"<command (?:started in background )?with shellId: (.+?)(?:>| is still | moved to )"
_NOTIFIED = (
    r"\(shellId: ([^()\n]+)\) has (?:completed successfully|exited with exit code (-?\d+))\.$"
)
_WITH_CODE = " with exit code "
_TOO_LARGE = "Output too large to read at once"
_SAVED = r".*? Saved to: (.+-copilot-tool-output-[\w-]+\.txt)\n"
_LAST_BYTES = 20_000  # about as much as it passes on whole


def outcome(told: str) -> dict[str, Any]:
    """The fields of a `CommandEnded`. The last line is the client's, whatever was printed."""
    output, status = _parts(told)
    if output.startswith(_TOO_LARGE):
        output = _end_of_saved(output) or output
    code = status.rpartition(_WITH_CODE)[2].removesuffix(">")
    if _WITH_CODE not in status or not code.isdigit():
        return {"passed": None, "output": output}
    return {"passed": code == "0", "output": output}


def in_background(told: str) -> str:
    """The shell id of a command that goes on, else nothing. A detached one never gets a status."""
    status = _parts(told)[1]
    found = status.startswith("<command ") and re.match(_LAUNCHED, status)
    return found[1] if found else ""


def ended(payload: Payload) -> Iterator[tuple[str, bool]]:
    """The shell ids that a notice, or a look at a shell, says are over; and whether each passed."""
    passed = outcome(payload.text("tool_result", "text_result_for_llm"))["passed"]
    if passed is not None:
        yield payload.text("tool_input", "shellId"), passed
    notice = payload.text("message") or payload.text("prompt")
    for shell_id, code in re.findall(_NOTIFIED, notice, re.MULTILINE):
        yield shell_id, code in ("", "0")


def _end_of_saved(preview: str) -> str:
    """Of a long output it passes on only the start, and an error is usually at the end."""
    from acquis.clients.latest_rows import end_of

    found = re.match(_SAVED, preview)
    return _parts(end_of(found[1], _LAST_BYTES).decode(errors="replace"))[0] if found else ""


def _parts(told: str) -> tuple[str, str]:
    output, _, last = told.rstrip().rpartition("\n")
    is_status = last.startswith(("<shellId: ", "<command ", "<exited ")) and last.endswith(">")
    return (output, last) if is_status else (told, "")
