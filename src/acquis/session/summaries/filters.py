"""What `head`, `tail`, `grep` and their like leave of an output."""

import re
from collections.abc import Sequence

from acquis.shell import Command, wrappers
from acquis.shell.wrappers import Words

_SEARCHES = {"grep", "egrep", "rg", "Select-String", "findstr"}
_WITH_A_SCRIPT = {*_SEARCHES, "sed", "awk"}
_HARMLESS = {"cat", "tee", "uniq", "Out-String"}
_WITHOUT_FILES = {"tee", "tr", "cut", "Select-Object"}
_FILTERS = {"head", "tail", "sort", "wc", *_WITH_A_SCRIPT, *_HARMLESS, *_WITHOUT_FILES}
_LOG_SUFFIXES = ("", "log", "txt", "out", "output", "err")


def reads_a_pipe(words: Words) -> bool:
    return wrappers.program(words) in _FILTERS and not files_read(words)


def files_read(words: Words) -> set[str]:
    name = wrappers.program(words)
    if name not in _FILTERS or name in _WITHOUT_FILES:
        return set()
    if name in _WITH_A_SCRIPT:
        return set(_operands(words)[max(words.count("-e"), 1) :])
    return set(_operands(words))


def files_written(command: Command) -> set[str]:
    """Where a command's output goes. `2>/dev/null` looks the same as `>/dev/null`: neither counts."""
    writing = (">", ">>", ">|", "&>", "&>>")
    return {to for how, to in command.redirections if how in writing and to != "/dev/null"}


def prints_an_old_log(commands: Sequence[Command]) -> bool:
    """Whether a line may print the summary of a run that is not its own."""
    fresh: set[str] = set()
    for command in commands:
        if not {"logs", "--log", "--log-failed"}.isdisjoint(command.words):
            return True
        for file in files_read(command.words) - fresh:
            name = file.rstrip("/").rpartition("/")[2]
            is_folder = file.endswith("/") or any(w.startswith("-r") for w in command.words)
            if not is_folder and name.partition(".")[2].rpartition(".")[2] in _LOG_SUFFIXES:
                return True
        fresh |= {to for how, to in command.redirections if how in (">", ">|", "&>")}
        if wrappers.program(command.words) == "tee" and "-a" not in command.words:
            fresh.update(command.words[1:])
    return False


def keeps_lines_whole(words: Words) -> bool:
    name = wrappers.program(words)
    if name in _SEARCHES:
        return "o" not in _letters(words) and "--only-matching" not in words
    return name not in ("cut", "awk", "tr")


def keeps_the_start(words: Words, lines_shown: float) -> bool:
    return _end_kept(words) != "tail" or _cut_nothing(words, lines_shown)


def keeps_a_failure(words: Words, alarm: str, lines_shown: float) -> bool:
    """Whether the last words of a failing run, which hold `alarm`, would have come through."""
    name = wrappers.program(words)
    if name in _SEARCHES:
        return _search_keeps(words, alarm)
    if end := _end_kept(words):
        return end == "tail" or _cut_nothing(words, lines_shown)
    if name == "sed":  # as it is used to take colours out
        return "-n" not in words and "".join(_operands(words)[:1]).startswith(("s/\\", "s/\x1b"))
    return name in _HARMLESS


def is_search(words: Words) -> bool:
    return wrappers.program(words) in _SEARCHES


def _end_kept(words: Words) -> str:
    name = wrappers.program(words)
    if name == "Select-Object":
        return "tail" if "-Last" in words else "head"
    return name if name in ("head", "tail") else ""


def _cut_nothing(words: Words, lines_shown: float) -> bool:
    if len(words) == 1:
        words = (*words, "-10")
    limit = re.match(r"(-n ?|--lines[= ]|-First |-Last |-)(\d{1,9})\b", " ".join(words[1:]))
    # A client trims the blank lines at both ends of an output.
    return limit is not None and lines_shown + 2 < int(limit[2])


def _search_keeps(words: Words, alarm: str) -> bool:
    """The pattern is never run: each of its alternatives is taken as plain text."""
    letters, pattern = _letters(words), "|".join(_operands(words)[: max(words.count("-e"), 1)])
    if "m" in letters:
        return False
    if "i" in letters or wrappers.program(words) == "Select-String":
        pattern, alarm = pattern.lower(), alarm.lower()
    texts = (text.replace("\\s", "").strip("\\^$()*+ ") for text in pattern.split("|"))
    matches = any(text in alarm for text in texts if text)
    return not matches if "v" in letters or "--invert-match" in words else matches


def _letters(words: Words) -> str:
    return "".join(word for word in words if word[:1] == "-" and word[1:2] != "-")


def _operands(words: Words) -> list[str]:
    """Without options and their numbers. `--- FAIL` is a pattern, and no option."""
    return [word for word in words[1:] if not _is_option(word)]


def _is_option(word: str) -> bool:
    if not word.startswith("-"):
        return word.removeprefix("+").isdecimal()
    name = word[1:].removeprefix("-")
    return not name or (name[0].isalnum() and len(name.split()) == 1)
