"""Finds the changed command that did the job of one that was refused."""

import re
from collections.abc import Sequence

from acquis.session.watching import forms, jobs
from acquis.session.watching.refusals import Refusal
from acquis.shell import Command, wrappers
from acquis.shell.wrappers import Words

NO_PATTERN = ""
"""A fix that no pattern can name: quotes were added, or a `timeout` was left out."""

_LOCALE = ("LANG=", "LC_ALL=", "LC_CTYPE=", "PYTHONIOENCODING=", "PYTHONUTF8=")
_PLAIN_FLAG = r"--[a-z][A-Za-z\d.-]{0,30}|-[A-Za-z]{1,4}"
_SETTING_UP = {"install", "add", "sync", "i", "show", "list", "view", "info", "remove", "uninstall"}


def fix(refusal: Refusal, command: Command, line: Sequence[Command]) -> str | None:
    """The pattern of what works, if a command that worked does the refused one's job."""
    words = forms.own_words(command)
    if forms.is_probe(words) or forms.overrides_guard(command):
        return None
    match refusal.kind:
        case "flag" | "field" | "ignored":
            found = _with_other_arguments(refusal, words, line)
        case "unquoted":
            return NO_PATTERN if refusal.marks[0] in map(forms.mark, words) else None
        case "encoding":
            settings = [text for text in forms.variables(command) if text.startswith(_LOCALE)]
            return settings[0] if settings and _shares_operands(refusal, [command]) else None
        case "reserved":
            return None
        case "program" if refusal.word in forms.TRANSPARENT:
            if forms.form(command) != refusal.form:
                return None
            is_other_build = _is_same_program(command.words[0], refusal.word)
            return command.words[0] if is_other_build else NO_PATTERN
        case _ if refusal.broad:
            found = _in_other_surroundings(refusal, words, command)
        case _:
            found = _by_other_means(refusal, words, command)
    if _is_more_drastic(refusal, words):
        return None
    use = " ".join(found)
    return use if use.strip("* ") and use not in refusal.avoid else None


def may_supply(refusal: Refusal, words: Words) -> bool:
    """Whether an install may have brought what was missing. A package can have any name."""
    if refusal.kind in ("program", "module", "path") and not forms.is_interpreter(refusal.word):
        return True
    named = {
        part.rstrip("0123456789") for it in forms.innermost(words)[1:] for part in jobs.parts(it)
    }
    is_named = named.issuperset(part.rstrip("0123456789") for part in jobs.parts(refusal.word))
    # As `pytest-cov` brings `--cov`.
    return is_named and refusal.kind in ("program", "subcommand", "flag")


def clears_flag(refusal: Refusal, words: Words) -> bool:
    """Whether the same job took the refused flag, as `docker-compose up -d` does after
    `docker compose up -d`. Then something else was at fault."""
    if refusal.kind != "flag" or refusal.word not in forms.flags(words):
        return False
    job, refused = (jobs.parts(head[-1])[-1:] for head in (forms.head(words), refusal.head))
    return job == refused


def hands_on(refusal: Refusal, words: Words) -> bool:
    """Whether the refused flag has moved behind `--`. For git, that makes a path of it."""
    may_move = refusal.kind == "flag" and not refusal.handed_on and "git" not in refusal.head
    return may_move and refusal.word in forms.handed_on(words)


def _is_more_drastic(refusal: Refusal, words: Words) -> bool:
    said = [*forms.head(words), *forms.flags(words), *filter(str.isalpha, forms.operands(words))]
    if refusal.cautious and not jobs.only_checks([*forms.head(words), *forms.flags(words)]):
        return True
    new = [word for word in said if forms.mark(word) not in (*refusal.marks, *refusal.others)]
    return bool(jobs.drastic_in(new) - jobs.drastic_in([*refusal.head, refusal.word]))


def _with_other_arguments(refusal: Refusal, words: Words, line: Sequence[Command]) -> Words:
    head = forms.head(words)
    if _plain(head) != _plain(refusal.head) or not _shares_operands(refusal, line):
        return ()
    if refusal.kind == "field":
        fields = [field for word in words for field in word.split(",") if field.isidentifier()]
        if refusal.word in fields:
            return ()
        alike = [field for field in fields if _are_alike(field, refusal.word)]
        return (*head, f"*{alike[0]}*") if alike else head
    if refusal.kind == "ignored":
        return () if any(f"/{refusal.word}/" in f"/{word}/" for word in words) else head
    flags = forms.flags(words)
    if hands_on(refusal, words):
        return (*head, "*", "--", "*", refusal.word)
    if refusal.word in flags:  # another build of the program knows it
        return (*head, "*", refusal.word) if head != tuple(refusal.head) else ()
    new = [flag for flag in flags if forms.mark(flag) not in refusal.others]
    respelled = [it for it in new if _is_respelled_flag(it, refusal.word)]
    new = [it for it in new if re.fullmatch(_PLAIN_FLAG, it) or it in respelled]
    alike = respelled or [flag for flag in new if _are_alike(flag, refusal.word)]
    if not _keeps_the_job(refusal, alike or new, is_alike=bool(alike)):
        return ()
    new = alike or new
    return (*head, "*", new[0]) if len(new) == 1 else head


def _is_respelled_flag(flag: str, refused: str) -> bool:
    """`-warnaserror` for `--warnaserrors`. Other letters behind one dash may be a value."""
    name = flag.removeprefix("-").removesuffix("s")
    return len(name) > 4 and name == refused.lstrip("-").removesuffix("s")


def _keeps_the_job(refusal: Refusal, new: Sequence[str], *, is_alike: bool) -> bool:
    """Whether these flags may stand for the refused one."""
    if jobs.is_cautious(refusal.word):
        is_same_care = is_alike or (bool(new) and all(map(jobs.verifies, [refusal.word, *new])))
        return is_same_care and all(map(jobs.is_cautious, new))
    program = _plain(refusal.head)[0]
    if is_alike or jobs.drastic_in(refusal.head):
        return is_alike
    if program in forms.LOOKING or jobs.checks_in(refusal.head):
        return not (program == "sed" and "-i" in new)
    if refusal.word == "-n":  # which is often a dry run
        return bool(new) and all(map(jobs.is_cautious, new))
    if not new:
        return True
    # Nobody knows what a letter does, and git's flags choose between jobs.
    return len(new) == 1 and new[0].startswith("--") and program != "git"


def _in_other_surroundings(refusal: Refusal, words: Words, command: Command) -> Words:
    """The same command, with a variable set or by way of another launcher."""
    added = [text for text in forms.variables(command) if forms.mark(text) not in refusal.others]
    added = [text for text in added if text.startswith(f"{refusal.word}=")] or added
    is_doubtful = refusal.kind == "setting" and refusal.needs_fix
    if is_doubtful and f"{refusal.word}=" not in "".join(added):
        return ()  # only setting it shows that it was a variable at all
    head = forms.head(words)
    if refusal.head[-1] in ("-c", "-e") or forms.is_interpreter(refusal.head[-1]):
        if not any(refusal.word in word for word in (*words[1:], *command.here_documents)):
            return ()
        inner = forms.innermost(words)
        is_same_job = forms.is_interpreter(inner[0]) and not forms.script_of(words)
        head = (*forms.launcher(words), f"*{refusal.word}*")
        return (*added[:2], *head) if is_same_job else ()
    target = refusal.head[-1].lstrip("*").rpartition("/")[2]
    if wrappers.program(words) in forms.LOOKING | forms.CHORES | {"git"}:
        return ()
    if target not in (word.rpartition("/")[2] for word in words):
        return ()
    if not _shares_operands(refusal, [command]) or not _SETTING_UP.isdisjoint(head):
        return ()
    if not added and forms.launcher(words) == forms.launcher(tuple(refusal.head)):
        return ()
    return (*added[:2], *head)


def _by_other_means(refusal: Refusal, words: Words, command: Command) -> Words:
    """Another program or task, or the same one reached in another way."""
    failed, head, name = tuple(refusal.head), forms.head(words), refusal.word.rpartition("/")[2]
    inner = wrappers.program(forms.innermost(words))
    is_looking = wrappers.program(failed) in forms.LOOKING
    if inner in forms.CHORES and "/" not in words[0]:
        return ()
    if "install" in failed and head[-1] == "add" and inner != "git":
        return head if refusal.marks and _shares_operands(refusal, [command]) else ()
    if (inner in forms.LOOKING) != is_looking or not _SETTING_UP.isdisjoint(set(head) - {*failed}):
        return ()
    names = [word.lstrip("*").rpartition("/")[2] for word in head]
    # What followed the blamed word, as `install` follows `pip`, has to be there again.
    at = failed.index(refusal.word) + 1 if refusal.word in failed else len(failed)
    is_same_work = _shares_operands(refusal, [command]) and set(failed[at:][-1:]) <= {*head, *words}
    if jobs.is_end_to_end(head) and not jobs.is_end_to_end([*failed, name]):
        return ()
    for end in range(len(names), 0, -1):
        is_same = names[end - 1] == name or (
            refusal.kind != "subcommand" and _is_same_program(names[end - 1], name)
        )
        if is_same and (is_same_work or forms.is_interpreter(name)):
            length = len(head) if refusal.kind == "manager" else end
            added = [text for text in forms.variables(command) if text.startswith("PATH=")]
            return (*added, *head[:length])
    if refusal.kind == "subcommand" and _is_respelled(failed, name, head):
        return head
    if forms.is_scratch(forms.script_of(words)) or forms.is_interpreter(name):
        return ()
    if jobs.checks_in([name]):
        is_whole_job = not forms.operands(words) or not refusal.marks
        is_same_job = jobs.is_same_check(name, _without_script(head, words))
        return head if is_same_job and (is_same_work or is_whole_job) else ()
    # Two programs are alike if they take one subcommand, only look, or have one name.
    is_alike = failed[at:] or is_looking or jobs.is_respelled(name, inner)
    if refusal.kind == "subcommand" or not is_alike or (inner == "git" and failed[0] != "git"):
        return ()
    marks = [*map(forms.mark, forms.operands(words))]
    if not (is_same_work and marks == list(refusal.marks) and (marks or failed[at:])):
        return ()
    return head[: len(head) - len(failed[at:])] if refusal.kind == "program" else head


def _is_respelled(failed: Words, name: str, head: Words) -> bool:
    if head[0] == f"{failed[0]}-{name}":  # `docker-compose`
        return True
    if wrappers.program(head) in ("mvn", "mvnw") and (name, head[-1]) == ("build", "package"):
        return True
    return head[0] == failed[0] and jobs.is_respelled(name, head[-1])


def _without_script(head: Words, words: Words) -> Words:
    """A file of tests, or a loose script, is not the project's way to run them."""
    script = forms.script_of(words)
    is_loose = forms.is_test_file(script) or "/" not in script
    return tuple(word for word in head if not (is_loose and word == script))


def _shares_operands(refusal: Refusal, commands: Sequence[Command]) -> bool:
    marks = {forms.mark(word) for command in commands for word in command.words}
    return not refusal.marks or not marks.isdisjoint(refusal.marks)


def _plain(head: Sequence[str]) -> list[str]:
    """`sed` for `/usr/bin/sed` and for `gsed`."""
    name = head[0].rpartition("/")[2]
    return [name[1:] if name[:1] == "g" and name[1:] in forms.LOOKING else name, *head[1:]]


def _is_same_program(one: str, other: str) -> bool:
    return one.rstrip("0123456789.") in (other.rstrip("0123456789."), f"g{other}")


def _are_alike(one: str, other: str) -> bool:
    """Of fields and flags: `mergedAt` and `merged`; `--all` and `--list-all`."""
    one, other = one.lstrip("-"), other.lstrip("-")
    if one == other:
        return False
    stem = max(4, min(len(one), len(other)) * 2 // 3)
    if one[:stem] == other[:stem]:
        return True
    return not set(re.split(r"[:_-]", one)).isdisjoint({*re.split(r"[:_-]", other)} - {"no"})
