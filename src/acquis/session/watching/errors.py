"""The ways in which programs say that they do not know, or cannot find, what they were given.

Only the words that a sign matches are ever quoted: fixed phrases, and the one name between them.
"""

import re
from collections.abc import Iterator
from functools import cache

from acquis.light_typing import Literal, NamedTuple
from acquis.session.cues import ends, may_be_refusal

Kind = Literal[
    "flag",
    "field",
    "subcommand",  # also a script, a task or a target
    "program",
    "path",  # a program that was given by its path
    "manager",  # a package manager that must not be used here
    "module",
    "setting",
    "encoding",
    "ignored",
    "unquoted",  # a word that the shell refuses
    "reserved",  # a variable that the shell keeps for itself
]


class Error(NamedTuple):
    kind: Kind
    word: str  # what it names, if anything
    quote: str
    line: str  # the whole line of output. It is never kept
    around: str = ""  # nor are the lines around it


_PARTS = {
    "Q": r"""['"`‘’“”]?""",
    "FLAG": r"(?P<word>--[A-Za-z][\w-]{0,38}|-[A-Za-z][A-Za-z-]{0,19}(?![\w-]))",
    "LETTERS": r"(?P<word>[A-Za-z][A-Za-z-]{0,38})(?![\w-])",
    "NAME": r"(?P<word>[A-Za-z](?:[\w:.+-]{0,38}[\w+])?)(?![\w/-])",
    "PATH": r"(?P<word>[\w.][\w./@-]{0,78})",
    "MODULE": r"(?P<word>@?[A-Za-z_][\w./-]{0,58})",
    "VARIABLE": r"(?-i:\b(?P<word>[A-Z][A-Z0-9]{1,20}(?:_[A-Z0-9]{1,20}){1,5})\b)",
    "UNKNOWN": r"(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|unsupported|bad|no such)",
}
_PARTS["SETTING"] = _PARTS["VARIABLE"] + _PARTS["Q"] + r"(?: env\w*)?(?: var\w*)?:?"
# Each sign has cues, with `|` between them: without one it is not worth compiling.
_SIGNS: tuple[tuple[Kind, str, str], ...] = (
    ("field", "field", r"{UNKNOWN} (?:json )?field:? {Q}{NAME}{Q}"),
    ("flag", "option|flag|argument|switch|predicate",
     r"{UNKNOWN} (?:[\w-]+ (?:or )?)?(?:option|flag|argument|switch|predicate)s?:? {Q}{FLAG}{Q}"),
    ("flag", "option|flag|switch",
     r"{UNKNOWN} (?:shorthand )?(?:option|flag|switch)(?: --|:)? ['\"`‘]{LETTERS}{Q}"),
    ("flag", "option -- ", r"{UNKNOWN} option -- {LETTERS}"),
    ("flag", "not defined", r"flag provided but not defined: {FLAG}"),
    ("flag", "option", r"{FLAG}: {UNKNOWN} (?:primary or operator|option)"),
    ("flag", "primary", r"{FLAG}: unknown primary or operator"),
    ("flag", "expected", r"argument {Q}{FLAG}{Q} which wasn't expected"),
    ("subcommand", "command", r"(?:{UNKNOWN}) (?:sub)?command:? ['\"`‘]{NAME}{Q}"),
    ("subcommand", "command", r"{UNKNOWN} (?:sub)?command: (?:\w+ )?{NAME}$"),
    ("subcommand", "command", r"{NAME}: unknown command"),
    ("subcommand", "command", r"'{NAME}' is not an? [\w-]{{1,20}} command"),
    ("subcommand", "choice", r"invalid choice: '{NAME}'"),
    ("subcommand", "script", r"(?:missing script:|script not found|a script named) {Q}{NAME}{Q}"),
    ("subcommand", "not found", r"(?:command|task) ['\"]{NAME}['\"] not found"),
    ("subcommand", "no rule", r"no rule to make target {Q}{NAME}{Q}(?=\.)"),
    ("subcommand", "recipe", r"does not contain recipe {Q}{NAME}{Q}"),
    ("subcommand", "task", r"(?:no task|could not find task|task not found:) {Q}{NAME}{Q}"),
    ("subcommand", "locate", r"cannot locate tasks that match '(?P<word>:[\w:-]{{1,58}})'"),
    ("subcommand", "lifecycle", r"unknown lifecycle phase {Q}{NAME}{Q}"),
    ("program", "not found", r"command not found: {NAME}"),
    ("program", "not found", r"(?<![^ ]){NAME}: (?:command )?not found$"),
    ("program", "recognized", r"'{NAME}' is not recognized as"),
    ("program", "spawn", r"failed to spawn: `{NAME}`"),
    ("program", "no such file", r"(?:env: |failed to run command ){Q}{NAME}{Q}: no such file"),
    ("path", "denied|no such", r"(?<![^ ]){PATH}: (?:permission denied|no such file or directory)$"),
    ("path", "denied|no such", r"(?:permission denied|no such file or directory): {PATH}$"),
    ("manager", "externally", r"externally[- ]managed[- ]environment"),
    ("manager", "configured to use", r"this project is configured to use (?:npm|pnpm|yarn|bun)"),
    ("manager", "workspace:", r"unsupported url type \"workspace:\""),
    ("module", "no module", r"no module named {Q}{MODULE}{Q}"),
    ("module", "cannot find", r"cannot find (?:module|package) ['\"]{MODULE}['\"]"),
    ("encoding", "codec", r"Unicode(?:En|De)codeError: '(?:ascii|charmap)' codec can't (?:en|de)code"),
    ("setting", "keyerror", r"KeyError: '{VARIABLE}'"),
    ("setting", "not set|required", r"{SETTING} (?:is )?(?:not set|required)"),
    ("setting", "missing", r"{SETTING} (?:is )?missing"),
    ("setting", "must be|unbound", r"{SETTING} (?:must be set|unbound variable)"),
    ("setting", "variable", r"environment variable(?: not found)?:? {Q}{VARIABLE}{Q}"),
    ("setting", "missing", r"missing (?:required )?(?:env\w* )?(?:var\w*:? )?{Q}{VARIABLE}{Q}"),
    ("unquoted", "no matches", r"no matches found(?=: (?P<word>\S{{1,300}})$)"),
    ("unquoted", "= not found", r"(?<=: )(?P<word>={{1,80}}) not found$"),
    ("reserved", "read-only", r"read-only variable: {NAME}"),
)  # fmt: skip
_IGNORED = "paths are ignored by one of your .gitignore files"
_SWITCH = "Unknown switch"  # MSBuild names it some lines further down
_COLOURS = r"\x1b\[[\d;]{0,20}m"
_LONGEST_LINE = 400
_MOST_LINES = 40
_LINES_AROUND = 8
_ASSERTION = r"(?i)\bassert|^\W*(?:expected|received|actual|got|want)(?: \w+)?:"


def errors(output: str) -> Iterator[Error]:
    lines = [line.strip() for line in re.sub(_COLOURS, "", ends(output)).splitlines()]
    suspect = [
        at
        for at, line in enumerate(lines)
        if len(line) <= _LONGEST_LINE and may_be_refusal(line) and not re.search(_ASSERTION, line)
    ]
    if len(suspect) > _MOST_LINES:
        suspect = suspect[: _MOST_LINES // 2] + suspect[-_MOST_LINES // 2 :]
    for at in suspect:
        line, following = lines[at], "".join(lines[at + 1 : at + 2])
        if _IGNORED in line and re.fullmatch(_PARTS["PATH"], following):
            yield Error("ignored", following, _IGNORED, line)
        elif f"MSB1001: {_SWITCH}" in line:
            later = "\n".join(lines[at : at + _LINES_AROUND])
            if named := re.search("(?m)^Switch: " + _PARTS["FLAG"], later):
                yield Error("flag", named["word"], _SWITCH, line)
        else:
            around = "\n".join(lines[max(0, at - _LINES_AROUND) : at + _LINES_AROUND])
            yield from (error._replace(around=around) for error in _in_line(line))


def _in_line(line: str) -> Iterator[Error]:
    lowered = line.lower()
    for kind, cues, sign in _SIGNS:
        is_cued = any(cue in lowered for cue in cues.split("|"))
        if is_cued and (match := _compiled(sign).search(line)):
            yield Error(kind, match.groupdict().get("word") or "", match[0], line)


@cache
def _compiled(sign: str) -> re.Pattern[str]:
    return re.compile(sign.format(**_PARTS), re.IGNORECASE)
