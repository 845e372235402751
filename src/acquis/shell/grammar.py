"""The grammar of a shell line: lists, pipelines, compound commands and redirections.

There is no tree. A simple command is noted as deciding the line's status, and each construct
around it then takes back what does not hold.
"""

import re

from acquis.shell import wrappers
from acquis.shell.command import Command, Redirection, Status
from acquis.shell.scanner import Progress, Scanner, TooIntricate
from acquis.shell.state import State

_KEYWORD = re.compile(r"(?:[a-z]{2,8}|[{}!]|\[\[|\]\])(?![^ \t\n;&|()<>])")
_REDIRECTION = re.compile(r"(?:\d{1,4}|\{\w{1,40}\})?(<<[<-]?|<[&>]|>[>&|]|[<>](?!\()|(?<!\d)&>>?)")
_CLOSING = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
_END_OF_BRANCH = (";;&", ";;", ";&")
# With one of these in a line, the order of its commands no longer tells what ran.
_DIVERTING = ("exit", "return", "logout", "exec", "eval", "trap", "coproc")


class _Draft:
    """A command whose here-documents and status depend on what follows it."""

    def __init__(self, state: State) -> None:
        self.words: list[str] = []
        self.assignments: list[str] = []
        self.redirections: list[Redirection] = []
        self.here_documents: list[str] = []
        self.state = state
        self.status: Status = "decides"
        self.nested = False

    def finished(self) -> Command:
        return Command(
            tuple(self.words),
            tuple(self.assignments),
            tuple(self.redirections),
            tuple(self.here_documents),
            self.state.folder,
            self.status,
            self.nested,
            self.state.exported,
        )

    def inner_state(self) -> State:
        """That of a shell which this command starts."""
        words = tuple(self.words)
        options, _ = wrappers.shell_arguments(words) or ((), ())
        inherited = State(self.state.folder, exported=self.state.exported)
        assignments = [*self.assignments, *wrappers.assignments(words)]
        return inherited.exporting(assignments).with_options(options)


class _Line(Progress):
    def __init__(self) -> None:
        super().__init__()
        self.drafts: list[_Draft] = []
        self.diverted = False

    def doubt(self, start: int) -> None:
        """The line may pass without the commands noted since `start`."""
        for draft in self.drafts[start:]:
            if draft.status == "decides":
                draft.status = "affects"

    def hide(self, start: int) -> None:
        for draft in self.drafts[start:]:
            draft.status = "hidden"

    def nest(self, start: int) -> None:
        for draft in self.drafts[start:]:
            draft.nested = True


def read(text: str) -> list[Command]:
    line = _Line()
    try:
        _Reader(text, line, State()).script()
    except TooIntricate:
        line.hide(0)
    if line.malformed or line.diverted:
        line.doubt(0)
    return [draft.finished() for draft in line.drafts]


class _Reader(Scanner):
    def __init__(self, text: str, line: _Line, state: State) -> None:
        super().__init__(text, line)
        self.line = line
        self.state = state
        self.in_substitution = False
        # Here-documents that start on the next line: command, operator, delimiter, is it quoted.
        self.awaited: list[tuple[_Draft, str, str, bool]] = []

    def script(self) -> None:
        self._statements()
        while self.peek():  # at something that closes nothing
            self.line.malformed = True
            self.at += len(self._keyword()) or 1
            self._statements()

    def substitution(self) -> None:
        start, outer = self._count(), (self.state, self.awaited, self.in_substitution)
        self.awaited, self.in_substitution = [], True
        self._statements()
        self._expect(")")
        self.state, self.awaited, self.in_substitution = outer
        self.line.nest(start)

    def backquoted(self, script: str) -> None:
        start = self._count()
        self._reader_of(script, self.state).script()
        self.line.nest(start)

    # Lists and pipelines

    def _statements(self) -> None:
        """Up to a closing word or the end. Only the last statement gives its status."""
        with self.line:
            previous = self._count()
            self._skip_lines()
            while self.peek() and not self._at_closing():
                if self.state.errexit:  # which a client's own wrapping can switch off
                    self.line.doubt(previous)
                else:
                    self.line.hide(previous)
                previous, before = self._count(), self.state
                self._and_or()
                if self.take("&"):
                    self.line.hide(previous)
                    self.state = before
                elif self.peek() not in ("", "\n") and not self._at_closing():
                    self._expect(";")
                self._skip_lines()

    def _and_or(self) -> None:
        certain_from = self._count()
        self._pipeline()
        first = self.state
        while self.sees("&&", "||"):
            optional, before = self.sees("||"), self.state
            self.at += 2
            self._skip_lines()
            self._pipeline()
            if optional:
                self.line.doubt(certain_from)
                certain_from = self._count()
                self.state = self.state.or_else(before)
        if self.state.pipefail and not first.pipefail:  # the chain may have stopped before `set`
            self.state = self.state._replace(pipefail=False)

    def _pipeline(self) -> None:
        negated = False
        while (keyword := self._keyword()) in ("!", "time"):
            self.at += len(keyword)
            self.skip_blanks()
            if keyword == "!":
                negated = True
            elif self.take("-p "):
                self.skip_blanks()
        start = part = self._count()
        before = self.state
        self._command()
        while not self.sees("||") and (self.take("|&") or self.take("|")):
            if not before.pipefail:
                self.line.hide(part)
            self._skip_lines()
            part, self.state = self._count(), before
            self._command()
            self.state = before
        if negated:
            self.line.doubt(start)

    # Compound commands

    def _command(self) -> None:
        start, before, keyword = self._count(), self.state, self._keyword()
        if keyword in ("if", "while", "until", "for", "select", "case"):
            self.at += len(keyword)
            if keyword == "if":
                self._conditional()
            elif keyword == "case":
                self._case()
            else:
                self._loop(keyword)
            self.line.doubt(start)
            self.state = self.state.or_else(before)
        elif keyword == "function":
            self.at += len(keyword)
            self.skip_blanks()
            self.word()
            self._function()
        elif keyword == "{":
            self.at += 1
            self._statements()
            self._expect("}")
        elif keyword == "[[" or self.sees("("):
            self._test_or_subshell()
        else:
            self._simple_command()
            return
        self._redirections_of_compound(before)

    def _conditional(self) -> None:
        before = after = self.state
        while True:
            self._statements()
            self._expect("then")
            self._statements()
            after, self.state = after.or_else(self.state), before
            if not self._take_keyword("elif"):
                break
        if self._take_keyword("else"):
            self._statements()
        self._expect("fi")
        self.state = after.or_else(self.state)

    def _loop(self, keyword: str) -> None:
        if keyword in ("while", "until"):
            self._statements()
        else:
            self.skip_blanks()
            if not self.arithmetic():
                self.word()
                self._skip_lines()
                if self._take_keyword("in"):
                    self._skip_words()
            self.skip_blanks()
            self.take(";")
            self._skip_lines()
        self._expect("do")
        self._statements()
        self._expect("done")

    def _case(self) -> None:
        before = after = self.state
        self.skip_blanks()
        self.word()
        self._skip_lines()
        self._expect("in")
        self._skip_lines()
        while self.peek() and self._keyword() != "esac":
            self.take("(")
            self._skip_words()
            while self.take("|"):
                self._skip_words()
            self._expect(")")
            self._statements()
            after, self.state = after.or_else(self.state), before
            if not any(self.take(end) for end in _END_OF_BRANCH):
                break
            self._skip_lines()
        self._expect("esac")
        self.state = after

    def _function(self) -> None:
        """What follows a function's name. Any later command may be a call of it."""
        start, before = self._count(), self.state
        self.skip_blanks()
        if not self.take("()"):
            self.take("( )")
        self._skip_lines()
        with self.line:
            self._command()
        self.line.hide(start)
        self.line.diverted = True
        self.state = before

    def _test_or_subshell(self) -> None:
        start, mark, before = self._count(), self.at, self.state
        draft = _Draft(before)
        if self.take("[["):
            draft.words = ["[[", *self._test_words(), "]]"]
        elif self.arithmetic():
            draft.words = ["((", self.text[mark + 2 : self.at - 2].strip(), "))"]
        else:
            self.at += 1
            self._statements()
            self._expect(")")
            self.state = before
            return
        self.line.hide(start)
        self.line.drafts.append(draft)

    def _test_words(self) -> list[str]:
        """Up to `]]`. Here `&&`, `<` and parentheses are words like any other."""
        words = []
        self._skip_lines()
        while self.peek() and self._keyword() != "]]":
            word = self.word()
            if word is None:
                length = 2 if self.sees("&&", "||") else 1
                word = self.text[self.at : self.at + length]
                self.at += length
            words.append(word)
            self._skip_lines()
        self._expect("]]")
        return words

    # Simple commands

    def _simple_command(self) -> None:
        start, draft = self._count(), _Draft(self.state)
        while True:
            self.skip_blanks()
            mark = self.at
            if self._redirection(draft):
                continue
            if (word := self.word()) is None:
                break
            if not draft.words and wrappers.is_assignment(self.text[mark : self.at]):
                draft.assignments.append(word)
            else:
                draft.words.append(word)
        if len(draft.words) == 1 and self.sees("()", "( )"):
            self._function()
        elif draft.words:
            self.line.hide(start)
            self.line.drafts.append(draft)
            self._follow(draft)
        elif draft.assignments or draft.redirections:
            self.line.doubt(start)  # `out=$(make)` fails when `make` does
            self.line.drafts.append(draft)
        else:
            self.line.malformed = True

    def _follow(self, draft: _Draft) -> None:
        """What a command does to this shell, or has another shell do."""
        words = tuple(draft.words)
        own = words[1:] if words[0] in ("builtin", "command") else words
        self.state = self.state.after(own)
        if own and own[0] in _DIVERTING:
            self.line.diverted = True
        if (script := wrappers.inline_script(words)) is not None:
            start = self._count()
            self._reader_of(script, draft.inner_state()).script()
            if not wrappers.passes_status_on(words):
                self.line.doubt(start)

    def _redirections_of_compound(self, state: State) -> None:
        start, draft = self._count(), _Draft(state)
        self.skip_blanks()
        while self._redirection(draft):
            self.skip_blanks()
        if draft.redirections:
            self.line.hide(start)
            self.line.drafts.append(draft)

    def _redirection(self, draft: _Draft) -> bool:
        found = _REDIRECTION.match(self.text, self.at)
        if not found:
            return False
        self.at, operator = found.end(), found[1]
        self.skip_blanks()
        mark, target = self.at, self.word()
        if target is None:
            self.line.malformed = True
            return True
        draft.redirections.append(Redirection(operator, target))
        if operator == "<<<":
            draft.here_documents.append(target + "\n")
        elif operator in ("<<", "<<-"):
            self.awaited.append((draft, operator, target, target != self.text[mark : self.at]))
        return True

    def _here_documents(self) -> None:
        awaited, self.awaited = self.awaited, []
        for draft, operator, delimiter, quoted in awaited:
            start = self._count()
            body = self.here_document(
                delimiter, indented=operator == "<<-", in_substitution=self.in_substitution
            )
            if not quoted:
                body = self._reader_of(body, draft.state).expanded_text()
            draft.here_documents.append(body)
            self.line.step(characters_read_again=len(draft.words))
            if wrappers.runs_its_input(tuple(draft.words)):
                self._reader_of(body, draft.inner_state()).script()
            self.line.hide(start)
            self.line.nest(start)

    # Small steps

    def _count(self) -> int:
        return len(self.line.drafts)

    def _reader_of(self, text: str, state: State) -> "_Reader":
        self.line.step(characters_read_again=len(text))
        return _Reader(text, self.line, state)

    def _keyword(self) -> str:
        """The next word, if it could be one of the shell's own."""
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _take_keyword(self, keyword: str) -> bool:
        return self._keyword() == keyword and self.take(keyword)

    def _at_closing(self) -> bool:
        return self.sees(")", *_END_OF_BRANCH) or self._keyword() in _CLOSING

    def _expect(self, text: str) -> None:
        if not self.take(text):
            self.line.malformed = True

    def _skip_words(self) -> None:
        self.skip_blanks()
        while self.word() is not None:
            self.skip_blanks()

    def _skip_lines(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            self._here_documents()
            self.skip_blanks()
