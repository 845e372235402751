"""The part of a prompt that the person wrote. Clients send their own texts by the same road."""

import re

_MAX_CHARACTERS = 50_000
_TAG = re.compile(r"<([A-Za-z][\w-]{2,40})[\s>]")
_FENCES = ("```", "~~~")
# What follows one of these, at the start of a line, was written by a client, a model or a file.
_FROM_THE_CLIENT = (
    "Implement the following plan:",
    "This session is being continued",
    "Base directory for this skill:",
    "Caveat: The messages below",
    "Stop hook feedback:",
    "SubagentStop hook feedback:",
    "Acquis is asking once",
)


def typed_by_the_person(prompt: str) -> str:
    """Without tagged blocks such as `<system-reminder>`, fenced blocks and lines quoted by `>`."""
    text = _without_tagged_blocks(prompt[:_MAX_CHARACTERS]).strip()
    if text.startswith("# ") and "\n" in text:
        return ""  # a slash command, expanded from its file
    kept, fence = [], ""
    for line in text.splitlines():
        start = line.lstrip()
        if fence:
            if start.startswith(fence):
                fence = ""
        elif start.startswith(_FENCES) and start[:3] not in start.lstrip(start[0]):
            fence = start[: len(start) - len(start.lstrip(start[0]))]
        elif start.startswith(_FROM_THE_CLIENT):
            break
        elif not start.startswith(">"):
            kept.append(line)
    return "\n".join(kept).strip()


def _without_tagged_blocks(text: str) -> str:
    kept, at = [], 0
    while tag := _TAG.search(text, at):
        # Clients' tags have one of these signs. A lone `<div>` is the person's.
        may_be_cut = "-" in tag[1] or "_" in tag[1] or len(text) == _MAX_CHARACTERS
        if end := _end_of_block(text, tag):
            kept.append(text[at : tag.start()] + "\n")
            at = end
        elif may_be_cut and text[tag.start() - 1 : tag.start()] in ("", "\n", ">"):
            return "".join([*kept, text[at : tag.start()]])  # its end lies beyond what is read
        else:
            kept.append(text[at : tag.end()])
            at = tag.end()
    return "".join([*kept, text[at:]])


def _end_of_block(text: str, tag: re.Match[str]) -> int:
    """Where a block ends, or 0. The output inside it may hold the same tags, closing ones too."""
    opening, closing = f"<{tag[1]}", f"</{tag[1]}>"
    depth, at, end = 1, tag.end(), 0
    while (found := text.find(closing, at)) >= 0:
        opened = text.count(opening, at, found)
        if depth <= 0 and opened:
            break
        depth += opened - 1
        at = end = found + len(closing)
    return end
