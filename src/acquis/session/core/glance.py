"""A look at a shell line's plain text, which tells that most lines need not be parsed.

Loading the parser takes a sixth of the floor. In doubt, the answer here is always to parse.
"""

_BREAKS = str.maketrans(dict.fromkeys(";&|()`<>#'\"\\", "\n"))
_UNQUOTED = str.maketrans("", "", "'\"\\")
# With the digits, since `pip` matches `pip3`.
_SIGNS = str.maketrans(dict.fromkeys("\t\r\n;&|()`<>#@=:,{}$0123456789", " "))
_NO_FILE = ("2>&1", ">&2", ">/dev/null", "> /dev/null")
_WRITERS = frozenset(
    ("tee", "sed", "gsed", "perl", "cp", "mv", "rm", "unlink", "apply_patch", "applypatch")
)
_MOVERS = ("cd", "pushd", "popd", "-C")
_MAX_CHARACTERS = 10_000


class Glance:
    def __init__(self, line: str) -> None:
        self._line = line
        self.text = line.replace("\\\n", "").translate(_UNQUOTED)
        self._spaced = self.text.translate(_SIGNS) + " "

    def folders(self) -> tuple[str, ...]:
        """All that its commands may act in. Empty if that is not plain, or it may write a file."""
        text = self.text
        for redirection in _NO_FILE:
            text = text.replace(redirection, " ")
        if len(text) > _MAX_CHARACTERS or ">" in text or "$'" in self._line:
            return ()
        words = text.translate(_BREAKS).split()
        if any(word.rpartition("/")[2] in _WRITERS for word in words):
            return ()
        if not (moves := sum(word in _MOVERS for word in words)):
            return (".",)
        match self._line.split(maxsplit=3):
            case ["cd", folder, "&&", _] if moves == 1 and _is_plain(folder):
                return (".", folder)
        return ()

    def may_match(self, pattern: str) -> bool:
        """Whether the line holds the words of a command pattern, with nothing after a closed one."""
        for word in pattern.translate(_UNQUOTED).translate(_SIGNS).split():
            if not all(piece in self._spaced for piece in f"{word} ".split("*")):
                return False
        words = pattern.split()
        if words[-1:] != ["$"] or len(words) < 2 or not all(map(_is_plain, words[:-1])):
            return True
        # A digit may be all that a break has left of `2>&1`.
        parts = (part.split() for part in self._line.translate(_BREAKS).splitlines())
        ends = ([word for word in part if not word.isdigit()][-1:] for part in parts)
        return words[-2].isdigit() or any(words[-2] in word for end in ends for word in end)


def _is_plain(word: str) -> bool:
    return word[0] != "-" and all(sign.isalnum() or sign in "/._-~:" for sign in word)
