"""What a person put in a prompt. Clients send their own texts by the same road."""

import re

_MAX_CHARACTERS = 50_000
_TAG = r"<([A-Za-z][\w-]{2,40})[\s>]"
# A client's tag has `-` or `_` in its name, but some only wrap what the person gave.
_CLIENTS_TAG = r"<(?!command-args|user_query|user_message|pasted_)([A-Za-z]+[-_][\w-]{1,40})[\s>]"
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
    "Another Claude session sent a message",
    "# AGENTS.md instructions for ",
    "[SYSTEM NOTIFICATION",
    "[Subagent hand-back]",
    "[workflow harness",
)
# A line that starts so is the client's, and the person may go on after it.
_REMARKS = (
    "[Request interrupted by user",
    "[Image: source:",
    "Read the output file to retrieve the result:",
    "Full transcript available at:",
    "Continue from where you left off.",
    "Tool loaded.",
)


def asked_by_the_person(prompt: str) -> str:
    """What they typed or pasted: the prompt without the client's blocks and notices."""
    kept = []
    for line in _without_blocks(prompt, _CLIENTS_TAG).splitlines():
        if (start := line.lstrip()).startswith(_FROM_THE_CLIENT):
            break
        if not start.startswith(_REMARKS):
            kept.append(line)
    return "\n".join(kept).strip()


def typed_by_the_person(prompt: str) -> str:
    """Their own words: also without any tagged block, fenced blocks and lines quoted by `>`."""
    text = _without_blocks(prompt[:_MAX_CHARACTERS], _TAG).strip()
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
        elif not start.startswith((">", *_REMARKS)):
            kept.append(line)
    return "\n".join(kept).strip()


def _without_blocks(text: str, tags: str) -> str:
    if "<" not in text:
        return text  # as most are, which spares compiling the pattern
    kept, at = [], 0
    closed, opening = set(re.findall(r"</([\w-]+)>", text)), re.compile(tags)
    while tag := opening.search(text, at):
        if tag[1] in closed and (end := _end_of_block(text, tag)):
            kept.append(text[at : tag.start()] + "\n")
            at = end
        elif _is_cut_short(text, tag):
            return "".join([*kept, text[at : tag.start()]])
        else:
            closed.discard(tag[1])  # so that its end is not sought again
            kept.append(text[at : tag.end()])
            at = tag.end()
    return "".join([*kept, text[at:]])


def _is_cut_short(text: str, tag: re.Match[str]) -> bool:
    """Whether a tag that nothing closes opens a block whose end lies beyond what is read."""
    if text[tag.start() - 1 : tag.start()] not in ("", "\n", ">"):
        return False
    is_talked_about = text.startswith("> ", tag.end() - 1)  # `<date-picker> is blank`
    is_the_clients = ("-" in tag[1] or "_" in tag[1]) and not is_talked_about
    return is_the_clients or len(text) == _MAX_CHARACTERS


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
