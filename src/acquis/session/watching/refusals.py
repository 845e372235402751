"""Tells a refusal that will hold tomorrow from all other failures, and finds the command at fault.

An error counts only if the line holds what it names. So a log that is printed, or a test that
fails with such words, blames nothing.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from acquis.light_typing import NamedTuple
from acquis.model import Text
from acquis.session.cues import ends
from acquis.session.watching import forms, jobs
from acquis.session.watching.errors import Error, Kind, errors
from acquis.shell import Command, wrappers
from acquis.shell.wrappers import Words

_MOST_IN_A_LINE = 3
_MOST_MARKS = 12
_MADE_UP = re.compile(r"(?i)\b(?:bad|bogus|invalid|unknown|nope|foo|no-?such)\b|(?:non|not)-?exist")
_GIVING_UP = re.compile(r"(?i)error|fatal|exception|panic|unbound|must be")
_ENVIRONMENT = r"(?i:environ|getenv|\benv\b|unbound|not set|must be set)|Env\b|\bos\.py|frozen os"
_TESTS_RAN = (
    r"(?m)\b[1-9]\d* (?:passed|failed|passing|failing|pass|fail)\b|AssertionError|Captured std"
    r"|^\W*(?:FAIL(?!URE: Build)|not ok |Ran [1-9]\d* test)"
)
_OF_A_TASK = r"(?i)script|target|recipe|task|configured to use|workspace:"
# `Zebra` and `hunter2` are no subcommands. `s3`, `e2e` and `assembleDebug` are.
_ODD_SUBCOMMAND = r"^[A-Z]|[A-Za-z]{4}\d"


class Refusal(NamedTuple):
    """All that is kept of a failure. No more of the command or its output reaches any file."""

    kind: Kind
    word: str  # what the error blames
    avoid: Sequence[str]
    quote: str  # of the error
    head: Sequence[str]  # of the command
    marks: Sequence[str] = ()  # of its operands
    others: Sequence[str] = ()  # marks of its flags and variables
    form: str = ""
    broad: bool = False  # `avoid` also matches commands that would pass
    needs_fix: bool = False  # it may be one day's mistake, however often it is made
    stand_in: str = ""  # the program that answered, if the command does not name it
    cautious: bool = False  # the command only checks or previews
    handed_on: bool = False  # the word stood behind `--`
    place: str = ""  # a mark of its folder, unless that is the root
    package: str = ""  # that folder by name, if what is missing may be there in others

    @property
    def is_of_one_package(self) -> bool:
        """Whether a task or its flag was refused away from the root."""
        is_of_a_task = self.kind in ("subcommand", "flag") and forms.runs_tasks(self.head)
        return is_of_a_task and bool(self.place)

    def is_fixed_for_one_package(self, use: str | None) -> bool:
        """Whether a program or a module was found by way of that folder's own environment."""
        words = (use or "").split()
        is_its_own = forms.is_projects_own(words) or "run" in words[:2]
        return self.kind in ("program", "module") and bool(self.package) and is_its_own

    def is_about_own_files(self, use: str | None) -> bool:
        """Whether it, or its fix, rests on what this repository has or lacks."""
        if self.kind in ("path", "module", "setting", "ignored") or self.is_of_one_package:
            return True
        if self.is_fixed_for_one_package(use):
            return True
        if self.kind in ("subcommand", "manager") and re.search(_OF_A_TASK, self.quote):
            return True
        return forms.is_projects_own([*self.avoid[0].split(), *(use or "").split()])


class _Blame(NamedTuple):
    word: str
    avoid: tuple[str, ...]
    broad: bool = False
    needs_fix: bool = False


def refusals(
    line: str, commands: Sequence[Command], output: str, passed: bool | None
) -> list[tuple[Refusal, Command]]:
    """`passed` is the line's status, which clears the commands that decide it."""
    suspects = [
        command if command.words else command._replace(words=(":",))
        for command in commands
        if (command.words or command.assignments) and not (passed and command.status == "decides")
    ]
    found: dict[Command, Refusal] = {}
    for error in dict.fromkeys(errors(output)) if suspects else ():
        blamed = _culprit(error, suspects, output)
        if blamed and blamed[0] not in found and _is_lasting(error, blamed[0], commands):
            refusal = _refusal(error, *blamed)
            if error.kind in ("flag", "field", "subcommand") and _is_red_test(blamed[0], output):
                continue  # the runner took its words, or no test would have run
            is_told = refusal.kind == "encoding" or forms.matching(refusal.avoid, blamed[0])
            if is_told and may_be_kept([refusal.word, *refusal.avoid, *refusal.head], line, error):
                found[blamed[0]] = refusal
        if len(found) == _MOST_IN_A_LINE:
            break
    return [(refusal, command) for command, refusal in found.items()]


def may_be_kept(texts: Sequence[str], line: str, error: Error | None = None) -> bool:
    """Whether words from a line hold nothing secret, judged where they stood and by themselves."""
    from acquis.safety import gives_orders, redact

    said = " ".join([*texts, error.quote if error else ""])
    if not forms.are_names(said):
        return False
    for source in (line, error.line if error else ""):
        cleaned, secrets = redact(source)
        words = re.findall(r"\w+", said) if secrets else []
        if any(word in source and word not in cleaned for word in words):
            return False
    as_prose = re.sub(r"[-_.:/]", " ", said)
    return not redact(said.replace("=*", ""))[1] and not gives_orders(Text(lesson=as_prose))


def _refusal(error: Error, command: Command, blame: _Blame) -> Refusal:
    words = forms.own_words(command)
    operands = [word for word in forms.operands(words) if word != blame.word]
    if error.kind == "unquoted":
        operands = [_refused_word(error, words)]
    others = [*forms.flags(words), *forms.variables(command)]
    stand_in = _stand_in(error, words)
    return Refusal(
        kind=error.kind,
        word=blame.word,
        avoid=blame.avoid,
        quote=_quote(error),
        head=forms.head(words),
        marks=[*map(forms.mark, operands[:_MOST_MARKS])],
        others=[*map(forms.mark, others[:_MOST_MARKS])],
        form=forms.form(command) if _is_repeatable(error, words) else "",
        broad=blame.broad,
        needs_fix=blame.needs_fix or bool(stand_in) or _may_be_meant(blame.word, words),
        stand_in=stand_in,
        cautious=any(map(jobs.is_cautious, [*forms.head(words), *forms.flags(words)])),
        handed_on=blame.word in forms.handed_on(words),
    )


def _quote(error: Error) -> str:
    """With plain quotation marks, closed where the rest of the word is left out."""
    quote = re.sub(r"[\"`‘’“”]", "'", error.quote)
    return f"{quote}'" if error.word and quote.endswith(f"'{error.word}") else quote


def _stand_in(error: Error, words: Words) -> str:
    """An alias or a hook may put another program in a command's place. Its usage line tells."""
    after = error.around.partition(error.line)[2]
    usage = re.search(r"(?m)^[Uu]sage: ([a-z][a-z-]{1,20}) ", after)
    if not usage or error.kind != "flag" or forms.is_projects_own(forms.head(words)):
        return ""
    return "" if usage[1] in " ".join(forms.head(words)) else usage[1]


def _is_red_test(command: Command, output: str) -> bool:
    """What tests print comes from the code under test."""
    head = forms.head(forms.own_words(command))
    may_test = "test" in jobs.checks_in(head) or forms.is_projects_own(head)
    return may_test and bool(re.search(_TESTS_RAN, ends(output)))


def _may_be_meant(word: str, words: Words) -> bool:
    """An agent also tries out how the program that it is writing refuses a word."""
    return bool(_MADE_UP.search(word)) or forms.head(words)[:2] in (("go", "run"), ("cargo", "run"))


def _is_repeatable(error: Error, words: Words) -> bool:
    """Whether the same words would be the same command. Quotes and scratch files change."""
    return error.kind != "unquoted" and not forms.is_scratch(forms.script_of(words))


def _culprit(error: Error, suspects: list[Command], output: str) -> tuple[Command, _Blame] | None:
    """Among several that could be meant, it is the one that the output names, or else none."""
    blames = [
        (command, blame)
        for command in suspects
        if (blame := _BLAMERS[error.kind](error, forms.own_words(command), command))
    ]
    for text in (error.line, output):
        if len({blame.avoid for _, blame in blames}) > 1:
            blames = [pair for pair in blames if _is_named(pair[0], text)] or blames
    return blames[0] if len({blame.avoid for _, blame in blames}) == 1 else None


def _is_named(command: Command, text: str) -> bool:
    name = wrappers.program(forms.innermost(command.words))
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}[: ]", text))


def _is_lasting(error: Error, command: Command, commands: Sequence[Command]) -> bool:
    words = forms.own_words(command)
    if error.kind in ("unquoted", "reserved", "encoding"):
        return True  # the fault is the shell's or the locale's, whatever was run
    if forms.is_probe(words) or forms.is_scratch(f"{command.folder}/"):
        return False
    script = forms.script_of(words)
    written = {target for other in commands for _, target in other.redirections}
    return not (script and (forms.is_scratch(script) or script in written))


def _pattern(*words: str) -> str:
    return " ".join(words)


def _flag(error: Error, words: Words, _: Command) -> _Blame | None:
    head = forms.head(words)
    speaker = error.line.partition(": ")[0]
    if speaker in words[1:] and speaker not in head:
        return None  # it was handed on by a wrapper that is not known as one
    is_script = re.fullmatch(r"[A-Za-z][\w-]*\.(?:py|js|sh|rb)", speaker)
    if is_script and speaker not in " ".join(words):
        return None  # the command ran it, with flags of its own
    for flag in _spellings(error.word, forms.flags(words)):
        start = _pattern(*head, "*", flag)
        if flag not in forms.flags(wrappers.without_global_options(words)):
            start = _pattern(head[0], flag)
        if flag.startswith("--"):
            return _Blame(flag, (start, f"{start}=*"))
        return _Blame(flag, (start,))
    return None


def _spellings(named: str, flags: list[str]) -> Iterator[str]:
    """A program may name a flag without its dashes, or one letter out of several."""
    bare = named.lstrip("-")
    yield from (flag for flag in flags if flag.lstrip("-") == bare)
    if len(bare) == 1:
        yield from (x for x in flags if re.fullmatch(r"-[A-Za-z]{2,8}", x) and bare in x)


def _field(error: Error, words: Words, _: Command) -> _Blame | None:
    name = error.word
    for before, word in pairwise(words):
        if re.fullmatch(r"--[a-z-]{1,20}", before) and name in word.split(","):
            start = _pattern(*forms.head(words), "*", before)
            places = (name, f"{name},*", f"*,{name}", f"*,{name},*")
            return _Blame(name, tuple(f"{start} {place}" for place in places))
    return None


def _subcommand(error: Error, words: Words, _: Command) -> _Blame | None:
    inner = wrappers.without_global_options(forms.innermost(words))
    if re.search(_ODD_SUBCOMMAND, error.word):
        return None
    if inner[0] == error.word and inner != words:  # `pnpm exec vitest`
        return _Blame(error.word, (_pattern(*forms.launcher(words)),))
    if error.word not in inner[1:4] or inner[0] in forms.LOOKING | forms.CHORES:
        return None
    between = inner[1 : inner.index(error.word, 1)]
    head = forms.head(words)
    start = head[: head.index(error.word)] if error.word in head else head
    if len(between) > len(start) - len(forms.launcher(words)):
        return None  # it is the value of an option, or is said of one package of many
    return _Blame(error.word, (_pattern(*start, error.word),))


def _program(error: Error, words: Words, command: Command) -> _Blame | None:
    if error.word[0].isupper():  # a sentence or a password, pasted into the shell
        return None
    if any(layer[0] == error.word for layer in wrappers.layers(command.words)):
        launcher = forms.launcher(words)
        end = launcher.index(error.word) if error.word in launcher else 0
        return _Blame(error.word, (_pattern(*launcher[:end], error.word),))
    return None


def _path(error: Error, words: Words, _: Command) -> _Blame | None:
    """It may have been tried from the wrong folder."""
    if words[0] == error.word and "/" in error.word and not error.word.startswith(".."):
        return _Blame(forms.spelled(error.word), (forms.spelled(error.word),), needs_fix=True)
    return None


def _manager(_error: Error, words: Words, _: Command) -> _Blame | None:
    name = wrappers.program(forms.innermost(words))
    if re.fullmatch(r"pip[\d.]*|npm|pnpm|yarn", name):
        return _Blame(name, (_pattern(*forms.head(words)),))
    return None


def _module(error: Error, words: Words, command: Command) -> _Blame | None:
    name, inner = error.word.rstrip("."), forms.innermost(words)
    if inner != words and inner[0] == name:
        return _Blame(name, (_pattern(*forms.launcher(words)),))
    if forms.is_interpreter(inner[0]) and not forms.script_of(words):
        code = " ".join([*inner[1:], *command.here_documents])
        if "." in name or not re.search(rf"(?:import|from|require).*\b{re.escape(name)}\b", code):
            return None
        return _Blame(name, (_pattern(*forms.launcher(words), f"*{name}*"),), broad=True)
    return _whole_command(name, words, needs_fix=True)  # or else the code is at fault


def _setting(error: Error, words: Words, command: Command) -> _Blame | None:
    if any(text.startswith(f"{error.word}=") for text in forms.variables(command)):
        return None
    # A key of any dictionary may be spelled like a variable.
    is_certain = _GIVING_UP.search(error.line) and re.search(_ENVIRONMENT, error.around)
    return _whole_command(error.word, words, needs_fix=not is_certain)


def _whole_command(word: str, words: Words, *, needs_fix: bool) -> _Blame | None:
    """For an error that names nothing in the command."""
    head = forms.head(words)
    if wrappers.program(words) in forms.LOOKING | forms.CHORES | {"git", ":"}:
        return None
    if forms.is_interpreter(forms.innermost(words)[0]) and not forms.script_of(words):
        return None
    if forms.is_test_file(script := head[-1]):  # its neighbours lack the same
        head = (*head[:-1], re.sub(r"[^/]*(?=\.\w+$)", "*", script, count=1))
    return _Blame(word, (_pattern(*head),), broad=True, needs_fix=needs_fix)


def _encoding(error: Error, words: Words, _: Command) -> _Blame | None:
    if re.search(r"(?i)(?:code\(|encoding ?= ?)['\"]ascii", error.around):
        return None  # the code asked for it, and not the locale
    names = [wrappers.program(layer) for layer in wrappers.layers(words)]
    if any(name.startswith("py") or name.endswith(".py") for name in names):
        return _Blame("encoding", ("python", "python3"), broad=True)
    return None


def _ignored(error: Error, words: Words, _: Command) -> _Blame | None:
    path = error.word.rstrip("/")
    if forms.head(words)[-2:] != ("git", "add") or forms.is_scratch(path):
        return None
    if any(f"/{path}/" in f"/{word}/" for word in words):
        return _Blame(path, (f"git add * {path}", f"git add * {path}/*"))
    return None


def _unquoted(error: Error, words: Words, _: Command) -> _Blame | None:
    """A plain `*.log` that matches nothing is a search with no result."""
    if not (word := _refused_word(error, words)):
        return None
    if option := re.match(r"--[a-z-]{1,20}=", word):
        shape = f"{option[0]}*"
    elif word.startswith("="):
        shape = "==*"
    elif "[" in word or "?" in word:
        shape = "*[*]*" if "[" in word else "*?*"
    else:
        return None
    gap = () if shape.startswith("*") else ("*",)
    return _Blame("unquoted", (_pattern(*forms.head(words), *gap, shape),), broad=True)


def _refused_word(error: Error, words: Words) -> str:
    return next((word for word in words[1:] if word in (error.word, f"={error.word}")), "")


def _reserved(error: Error, _words: Words, command: Command) -> _Blame | None:
    if any(text.startswith(f"{error.word}=") for text in (*command.assignments, *command.words)):
        return _Blame(error.word, (f"{error.word}=*",))
    return None


_BLAMERS: dict[Kind, Callable[[Error, Words, Command], _Blame | None]] = {
    "flag": _flag,
    "field": _field,
    "subcommand": _subcommand,
    "program": _program,
    "path": _path,
    "manager": _manager,
    "module": _module,
    "setting": _setting,
    "encoding": _encoding,
    "ignored": _ignored,
    "unquoted": _unquoted,
    "reserved": _reserved,
}
