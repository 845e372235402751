"""A hook's command line, which means the same to a POSIX shell and to PowerShell.

Which of the two runs it is not known when it is written: on Windows that depends on the client, and
on whether Git Bash is there. Both join the quoted parts of a word that begins outside quotes, while
PowerShell takes a line that begins with a quote for a text and not a command.
"""

import os
import re
from collections.abc import Sequence

_SUCCESS = " ; exit 0"
_PLAIN = re.compile(r"[\w+:./-]+", re.ASCII)
_FIRST_FOLDERS = re.compile(r"[\w+:./-]*/", re.ASCII)
_APOSTROPHES = re.compile("(['‘’‚‛]+)")  # PowerShell ends a quote at any of these


def hook_line(words: Sequence[str], *, may_fail: bool = False) -> str:
    """Every word that needs quotes must be an absolute path.

    When a hook fails, Gemini CLI blocks the prompt and Copilot CLI denies the tool. So the line
    succeeds even if its program is gone.
    """
    line = " ".join(_quoted(word.replace(os.sep, "/")) for word in words)
    return line if may_fail else line + _SUCCESS


def can_fail(line: str) -> bool:
    return not line.rstrip().endswith((_SUCCESS.strip(), "|| true", "|| exit 0"))


def _quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    start = found[0] if (found := _FIRST_FOLDERS.match(word)) else ""
    parts = filter(None, _APOSTROPHES.split(word.removeprefix(start)))
    return start + "".join(f'"{it}"' if _APOSTROPHES.match(it) else f"'{it}'" for it in parts)
