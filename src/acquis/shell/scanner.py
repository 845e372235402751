"""The words of a shell line: quotes, escapes, expansions and the bodies of here-documents."""

import re

_BLANKS = re.compile(r"(?:[ \t]+|\\\n)*+(?:#.*)?")
_UNQUOTED_TEXT = re.compile(r"""[^ \t\n;&|()<>'"\\$`]*""")
_INNER_TEXT = re.compile(r"""[^(){}'"\\$`]*""")
_QUOTED_TEXT = re.compile(r'[^"\\$`]*')
_C_ESCAPE = r"(?s)\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[0-7]{1,3}|.)"
_C_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_MAX_STEPS = 20_000
_MAX_DEPTH = 40
_CHARACTERS_IN_A_STEP = 50


class TooIntricate(Exception):
    """Reading on would take too long, or too much of the stack."""


class Progress:
    """What the scanners of one line share. As a context manager, it is one level of nesting."""

    def __init__(self) -> None:
        self.steps = 0
        self.depth = 0
        self.malformed = False

    def step(self, characters_read_again: int = 0) -> None:
        self.steps += 1 + characters_read_again // _CHARACTERS_IN_A_STEP
        if self.steps > _MAX_STEPS:
            raise TooIntricate

    def __enter__(self) -> None:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise TooIntricate

    def __exit__(self, *_: object) -> None:
        self.depth -= 1


class Scanner:
    """A position in a text. A subclass reads the commands that words hold."""

    def __init__(self, text: str, progress: Progress) -> None:
        self.text = text
        self.at = 0
        self.progress = progress

    def substitution(self) -> None:
        """Move past the commands that follow `$(` or `<(`, and past their `)`."""
        self.skip_to_closing("(", ")")

    def backquoted(self, script: str) -> None:
        """Take note of the commands that stood between backticks."""

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def sees(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.at)

    def take(self, text: str) -> bool:
        if not self.text.startswith(text, self.at):
            return False
        self.at += len(text)
        return True

    def take_run(self, pattern: re.Pattern[str]) -> str:
        self.progress.step()
        found = pattern.match(self.text, self.at)
        if not found:
            return ""
        self.at = found.end()
        return found[0]

    def skip_blanks(self) -> None:
        """And a comment, up to the end of its line."""
        self.take_run(_BLANKS)

    def word(self) -> str | None:
        """The word that starts here, or None at an operator or at the end."""
        start, parts = self.at, []
        while True:
            parts.append(self.take_run(_UNQUOTED_TEXT))
            following, mark = self.peek(), self.at
            if following and following in "'\"\\$`":
                parts.append(self._quote_or_expansion())
            elif following in ("<", ">") and self.take(following + "("):
                self.substitution()
                parts.append(self.text[mark : self.at])
            elif following == "(" and self.at > start and not self._names_a_function(start):
                self._list_or_pattern()
                parts.append(self.text[mark : self.at])
            elif self.at > start:
                return "".join(parts)
            else:
                return None

    def expanded_text(self, closing: str = "") -> str:
        """The inside of double quotes or, with no closing quote, all of a here-document."""
        parts = []
        while True:
            parts.append(self.take_run(_QUOTED_TEXT))
            following = self.peek()
            if following in ("", closing):
                self._close(closing)
                return "".join(parts)
            if following == "\\":
                parts.append(self._escape(only="$`\\" + closing))
            elif self.take('"'):
                parts.append('"')
            else:
                parts.append(self._expansion(escapable="$`\\" + closing))

    def here_document(self, delimiter: str, *, indented: bool, in_substitution: bool) -> str:
        """The lines up to the delimiter, or up to the end."""
        lines = []
        while self.at < len(self.text):
            end = self.text.find("\n", self.at) + 1 or len(self.text)
            line = self.text[self.at : end]
            if indented:
                line = line.lstrip("\t")
            self.at = end
            if line.startswith(delimiter):
                rest = line[len(delimiter) :]
                if rest in ("", "\n"):
                    break
                if in_substitution and rest.startswith(")"):
                    self.at -= len(rest)
                    break
            lines.append(line)
        return "".join(lines)

    def arithmetic(self) -> bool:
        """Move past `((…))`. Stay at `((a) | b)`, which is a subshell in a subshell."""
        start = self.at
        if not self.take("(("):
            return False
        ahead = Scanner(self.text, self.progress)
        ahead.at = self.at
        ahead.skip_to_closing("(", ")")
        self.progress.step(characters_read_again=ahead.at - start)
        if not ahead.sees(")"):
            self.at = start
            return False
        self.skip_to_closing("(", ")")
        self._close(")")
        return True

    def skip_to_closing(self, opening: str, closing: str) -> None:
        with self.progress:
            unclosed = 1
            while unclosed:
                self.take_run(_INNER_TEXT)
                following = self.peek()
                if not following:
                    self.progress.malformed = True
                    return
                if following not in "(){}":
                    self._quote_or_expansion()
                    continue
                self.at += 1
                if following == closing:
                    unclosed -= 1
                elif following == opening:
                    unclosed += 1

    def _names_a_function(self, start: int) -> bool:
        return self.sees("()", "( )") and "=" not in self.text[start : self.at]

    def _list_or_pattern(self) -> None:
        """The parentheses of `files=(a b)`, or of a pattern such as `!(a|b)`."""
        is_list = self.text[self.at - 1] == "="
        self.at += 1
        if not is_list:
            self.skip_to_closing("(", ")")
            return
        with self.progress:
            self.skip_blanks()
            while self.take("\n") or self.word() is not None:
                self.skip_blanks()
        self._close(")")

    def _quote_or_expansion(self) -> str:
        if self.take("'"):
            end = self.text.find("'", self.at)
            if end < 0:
                end = len(self.text)
            quoted, self.at = self.text[self.at : end], end
            self._close("'")
            return quoted
        if self.take('"') or self.take('$"'):
            return self.expanded_text('"')
        if self.take("$'"):
            return re.sub(_C_ESCAPE, _c_character, self._up_to_unescaped("'"))
        if self.sees("\\"):
            return self._escape()
        return self._expansion(escapable="$`\\")

    def _escape(self, only: str = "") -> str:
        escaped = self.text[self.at + 1 : self.at + 2]
        self.at += 1 + len(escaped)
        if escaped == "\n":
            return ""
        if not escaped or (only and escaped not in only):
            return "\\" + escaped
        return escaped

    def _expansion(self, escapable: str) -> str:
        start = self.at
        if self.take("`"):
            script = self._up_to_unescaped("`")
            self.backquoted(re.sub(rf"\\([{re.escape(escapable)}])", r"\1", script))
        elif self.take("${"):
            self.skip_to_closing("", "}")
        elif not self.take("$$"):
            self.at += 1
            if not self.arithmetic() and self.take("("):
                self.substitution()
        return self.text[start : self.at]

    def _up_to_unescaped(self, closing: str) -> str:
        inside = self.take_run(re.compile(rf"(?s)(?:[^\\{closing}]+|\\.?)*+"))
        self._close(closing)
        return inside

    def _close(self, closing: str) -> None:
        if not self.take(closing):
            self.progress.malformed = True


def _c_character(escape: re.Match[str]) -> str:
    """What an escape stands for in `$'…'`."""
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) > 1:
        return chr(min(int(code[1:], 16), 0x10FFFF))
    return _C_LETTERS.get(code, escape[0])
