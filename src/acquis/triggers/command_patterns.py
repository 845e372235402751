"""Command patterns: the first words of a simple command, where `*` is anything.

Words match whole, and more may follow unless the pattern ends in ` $`. A `*` reaches into quoted
text and here-documents, but an option or a file's ending after it has to be a real argument:
`git commit * -n` does not match a message that mentions `-n`, nor `cat *.env` a text about `.env`.
Assignments may come in any order, or from `export`.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import takewhile

from acquis import shell
from acquis.errors import InvalidInput
from acquis.light_typing import NamedTuple
from acquis.shell import Command, wrappers
from acquis.shell.scanner import Progress, Scanner, TooIntricate
from acquis.shell.state import path_from

_MAX_CHARACTERS = 200
_MAX_FOLDERS = 3  # of a program's path that a pattern may name without naming them all
_MAX_FOLDERS_OF_A_LINE = 20
_INNER_SPACE = "\0"  # stands for blanks within a word, to tell them from those between words
_SHELL_SYNTAX = frozenset("'\"\\`;&|()<>\n")
_RUN_ANYTHING = ("sudo", "doas", "env", "time", "timeout", "nohup", "nice", "command", "exec")


class CommandPattern(NamedTuple):
    text: str
    assignments: list[str]
    words: wrappers.Words
    pieces: list[str]  # the text between the stars, with a space after each word
    closed: bool  # nothing may follow
    is_wrapper: bool  # it names a program that runs another, and no more

    @property
    def program(self) -> str:
        """The name that `ShellLine.programs` has when it matches; empty if that may be any."""
        word, space, _ = self.pieces[0].partition(" ")
        return word.rpartition("/")[2] if space else ""

    @property
    def spelled_out(self) -> int:
        literal = "".join([*self.assignments, *self.pieces]).replace(" ", "").replace("*", "")
        return len(literal) + int(self.closed)


@lru_cache(maxsize=1024)
def parse(text: str) -> CommandPattern:
    if len(text) > _MAX_CHARACTERS:
        raise InvalidInput(
            f"a trigger has {len(text):,} characters, and the limit is {_MAX_CHARACTERS}. "
            "Give only the first words of the command."
        )
    if not (words := _words(text.strip())):
        raise InvalidInput("a trigger is empty. Give a command's first words, as in 'pip install'.")
    if closed := words[-1] == "$":
        words.pop()
    assignments = list(takewhile(wrappers.is_assignment, words))
    words = words[len(assignments) :] or ["*"]
    named = [word for word in words if word.strip("*")]
    if not assignments and words[0][:1] in "*" and len("".join(named).replace("*", "").strip()) < 2:
        raise InvalidInput(f"{text!r} would match everything. Name a program, as in 'pip install'.")
    if not assignments and len(named) == 1 < len(words) and words[0] in _RUN_ANYTHING:
        raise InvalidInput(
            f"{text!r} stands for any command. Name one after {words[0]!r}, "
            f"or write {words[0]!r} alone if you mean that program itself."
        )
    is_wrapper = wrappers.wrapped((*named, "program")) == ("program",)
    pieces = _joined(words).split("*")
    return CommandPattern(text, assignments, tuple(words), pieces, closed, is_wrapper)


def usable(texts: Iterable[str]) -> list[CommandPattern]:
    patterns = []
    for text in texts:
        with suppress(InvalidInput):
            patterns.append(parse(text))
    return patterns


class _Form:
    """One way to see a command: as it is written, or from a wrapper inward."""

    def __init__(self, layer: int, words: wrappers.Words, documents: str, variables: list[str]):
        self.layer = layer
        self.variables = {text.partition("=")[0]: text for text in variables}
        self.exact = _joined(words)
        self.loose = self.exact.replace(_INNER_SPACE, " ") + documents
        program = self.exact[: self.exact.find(" ")]
        tails = program.rsplit("/", _MAX_FOLDERS + 1)[1:]
        self.starts = [0, *(len(program) - len("/".join(tails[n:])) for n in range(len(tails)))]
        if program.startswith("../"):  # `../gradlew` is the `./gradlew` of the folder above
            self.starts.append(program.rfind("./"))

    def matches(self, pattern: CommandPattern) -> bool:
        return any(self._matches_from(start, pattern) for start in self.starts) and all(
            self._sets(assignment) for assignment in pattern.assignments
        )

    def _matches_from(self, start: int, pattern: CommandPattern) -> bool:
        """Each piece is taken where it first fits, so nothing is tried twice."""
        first, *others = pattern.pieces
        if not self.exact.startswith(first, start):
            return False
        at = start + len(first)
        for number, piece in enumerate(others, 1):
            if piece.startswith(" ") and self.loose[at - 1 : at] == " ":
                at -= 1  # a star may stand for no word at all
            if piece.startswith((" -", ".", " .")):
                text = self.exact
            else:
                text, piece = self.loose, piece.replace(_INNER_SPACE, " ")
            if pattern.closed and number == len(others):
                return text.endswith(piece, at, len(self.exact))
            if (found := text.find(piece, at)) < 0:
                return False
            at = found + len(piece)
        return not pattern.closed or at == len(self.exact)

    def _sets(self, assignment: str) -> bool:
        actual = self.variables.get(assignment.partition("=")[0], "")
        first, *others = assignment.split("*")
        if not others or not actual.startswith(first):
            return actual == assignment
        rest = actual[len(first) :]
        for piece in filter(None, others[:-1]):
            _, found, rest = rest.partition(piece)
            if not found:
                return False
        return rest.endswith(others[-1])


class Call:
    """A simple command, ready to be matched."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.forms: list[_Form] = []
        self.forms_without_options: list[_Form] = []
        documents = " ".join([*"\n".join(command.here_documents).split(), ""])
        variables = [*command.exported, *command.assignments, *wrappers.assignments(command.words)]
        for layer, words in enumerate(wrappers.layers(command.words)):
            self.forms.append(_Form(layer, words, documents, variables))
            if (plain := wrappers.without_global_options(words)) != words:
                self.forms_without_options.append(_Form(layer, plain, documents, variables))

    def layer_matched(self, pattern: CommandPattern) -> int | None:
        """Through how many wrappers the pattern has to look, if it matches."""
        # `pnpm test $` says that nothing is added, so it does not match `pnpm --filter api test`.
        forms = self.forms if pattern.closed else self.forms + self.forms_without_options
        return min((form.layer for form in forms if form.matches(pattern)), default=None)

    def matches(self, pattern: CommandPattern) -> bool:
        return self.layer_matched(pattern) is not None

    @cached_property
    def under_plainer_names(self) -> "list[Call]":
        """`pip install x` for `pip3 install x`."""
        words, calls = self.command.words, []
        for layer in wrappers.layers(words):
            for name in wrappers.plainer_names(layer[0]):
                renamed = tuple(name if word == layer[0] else word for word in words)
                calls.append(Call(self.command._replace(words=renamed)))
        return calls

    def wrapped_as(self, pattern: CommandPattern) -> "list[Call]":
        """Without what it adds to the pattern's wrappers, provided that it has all their words:
        for `uv run pytest`, `uv run --frozen python -m pytest -q` is `uv run pytest -q`."""
        *_, innermost = wrappers.layers(pattern.words)
        if not (head := pattern.words[: -len(innermost)]):
            return []
        words, calls = self.command.words, []
        assignments = (*self.command.assignments, *wrappers.assignments(words))
        for layer in wrappers.layers(words):
            before = words[: -len(layer)]
            said = {*before, *(word.rpartition("/")[2] for word in before)}
            said.update(part for word in before for part in word.split("="))
            if said.issuperset(head):
                plain = self.command._replace(words=head + layer, assignments=assignments)
                calls.append(Call(plain))
        return calls


class ShellLine:
    """A line that is read once, to be matched against any number of patterns."""

    def __init__(self, line: str | list[Command]) -> None:
        self.commands = shell.commands(line) if isinstance(line, str) else line

    @cached_property
    def calls(self) -> list[Call]:
        return [Call(command) for command in self.commands if command.words]

    @property
    def programs(self) -> set[str]:
        """Those that it runs, through wrappers too, without their folders, and by every name."""
        forms = (form for call in self.calls for form in call.forms)
        names = {form.exact.partition(" ")[0].rpartition("/")[2] for form in forms}
        return names.union(*map(wrappers.plainer_names, names))

    def by_folder(self) -> "dict[str, ShellLine]":
        """Its commands, by the folder that they act in. One that cannot be told counts as `.`."""
        groups: dict[str, list[Command]] = {}
        for command in self.commands:
            folder = command.folder or "."
            if command.words[:2] in (("git", "-C"), ("make", "-C")) and len(command.words) > 2:
                folder = path_from(folder, command.words[2]) or "."
            if "$" in folder.removeprefix("$HOME") or len(groups) >= _MAX_FOLDERS_OF_A_LINE:
                folder = "."
            groups.setdefault(folder, []).append(command)
        return {folder: ShellLine(commands) for folder, commands in groups.items()}

    def may_match(self, pattern: str) -> bool:
        """A quick test, which spares reading most patterns: the line has their plain words."""
        if "=" in pattern or not _SHELL_SYNTAX.isdisjoint(pattern):
            return True
        return all(word in self._text for word in pattern.replace("*", " ").split() if word != "$")

    @cached_property
    def _text(self) -> str:
        forms = (form for call in self.calls for form in call.forms + call.forms_without_options)
        return "\n".join({form.loose for form in forms})


def _joined(words: Iterable[str]) -> str:
    return "".join(_INNER_SPACE.join(word.split()) + " " for word in words)


def _words(pattern: str) -> list[str]:
    if _SHELL_SYNTAX.isdisjoint(pattern):
        return pattern.split()
    scanner, words = Scanner(pattern, Progress()), []
    try:
        while scanner.peek():
            if scanner.take(" ") or scanner.take("\t"):
                continue
            if (word := scanner.word()) is None:
                raise InvalidInput(
                    f"{pattern!r} holds {scanner.peek()!r}, but a trigger is one simple command. "
                    "Give each command as a trigger of its own, or put the character in quotes."
                )
            words.append(word)
    except TooIntricate:
        scanner.progress.malformed = True
    if scanner.progress.malformed:
        raise InvalidInput(f"{pattern!r} has an unclosed quote or bracket. Close it.")
    return words
