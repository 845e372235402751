"""Text for the files that agent clients expand: it must run, attach and substitute nothing.

The only change is an added backslash, which Markdown and a shell mostly read as if it were not there.
"""

import re

_AFTER_A_SPACE = re.compile(r"(?<![\w!-~])@(?=\S)")  # in code too
_MENTION = re.compile(
    _AFTER_A_SPACE.pattern
    + r"|(?<=[*_~\[\])>|`])@(?=[\w./~-])"  # Markdown starts a new run of text after its own signs,
    r"|(?<!\\)(?:(?:\\\\)++|(?:\\\\)*+\\[!-?\[\]-`{-~])@(?=[\w./~-])"  # after an escape,
    r"|(?<=@)[\w.-]*+@(?=[\w./~-])"  # and after an address
)
# As far as this matches, backticks pair up in only one way.
_PLAIN_SPANS = re.compile(r"(?:(?!\]\(|://|www\.)[^`<]|(?<![\\`])`[^`\n|]++`(?!`))*+")
_COMMAND = re.compile(r"(?<!\S)(?=!`)|(?<=```)(?=!)")
_ARGUMENT = re.compile(r"(\\?)\$(?=\d|ARGUMENTS)")
_VARIABLE = re.compile(r"(?<=\$)(?=\{(?:CLAUDE_|user_config\.))")


def without_imports(text: str) -> str:
    """Text for CLAUDE.md and its like, where `@path` brings in a file."""
    plain = _PLAIN_SPANS.match(text)
    spans = re.finditer("`[^`]+`", plain[0] if plain else "")
    code_starts = {span.start() + 1 for span in spans}

    def escaped(mention: re.Match[str]) -> str:
        return mention[0] if mention.start() in code_starts else f"{mention[0][:-1]}\\@"

    return _MENTION.sub(escaped, text)


def without_expansions(text: str) -> str:
    """Text for a skill, where Claude Code attaches files, runs commands and fills in variables."""
    text = _AFTER_A_SPACE.sub(r"\\@", text)
    # The client removes the backslash of `\$1`, so one that is already there cannot serve.
    text = _ARGUMENT.sub(lambda found: "\\$\\" if found[1] else "\\$", text)
    return _VARIABLE.sub(r"\\", _COMMAND.sub(r"\\", text))
