"""What a lesson or an instruction is about: commands not to run, and files not to edit.

This guards against forgetting, and is no sandbox. Matching never raises: a pattern that `checked`
would refuse, as a file written by hand may hold, matches nothing.
"""

from acquis.errors import InvalidInput
from acquis.light_typing import NamedTuple
from acquis.shell import Command
from acquis.triggers import Guard, Triggers, command_patterns
from acquis.triggers.command_patterns import Call, CommandPattern, ShellLine

__all__ = ["Guard", "Match", "ShellLine", "Triggers", "checked", "match_line", "match_path"]

_MAX_PATTERNS = 20


class Match(NamedTuple):
    pattern: str
    command: Command


def match_line(triggers: Triggers, line: ShellLine) -> Match | None:
    """The first command of a line that is to be avoided, with the pattern that says so."""
    if not (possible := [text for text in triggers.avoid if line.may_match(text)]):
        return None
    avoided = command_patterns.usable(possible)
    advised = command_patterns.usable(triggers.use)
    for call in line.calls:
        for avoid in avoided:
            if call.matches(avoid) and not any(_prevails(use, avoid, call) for use in advised):
                return Match(avoid.text, call.command)
    return None


def match_path(triggers: Triggers, path: str) -> str | None:
    """The pattern that forbids editing a file, given from the repository's root with `/`."""
    from acquis.triggers import path_patterns  # the hook before a command seldom needs them

    return path_patterns.match(triggers.avoid_paths, path)


def checked(triggers: Triggers) -> Triggers:
    """Triggers from outside, tidied. Raises InvalidInput for one that could not work as meant."""
    from acquis.triggers import path_patterns

    tidy = Triggers(
        _distinct(triggers.avoid),
        _distinct(tuple(map(path_patterns.tidied, triggers.avoid_paths))),
        _distinct(triggers.use),
    )
    for field, patterns in tidy._asdict().items():
        if len(patterns) > _MAX_PATTERNS:
            raise InvalidInput(
                f"{field}: {len(patterns)} patterns are too many. Keep to {_MAX_PATTERNS}."
            )
        parse = path_patterns.parse if field == "avoid_paths" else command_patterns.parse
        for pattern in patterns:
            try:
                parse(pattern)
            except InvalidInput as error:
                raise InvalidInput(f"{field}: {error}") from None
    if tidy.avoid_paths and all(pattern.startswith("!") for pattern in tidy.avoid_paths):
        raise InvalidInput("avoid_paths: '!' makes an exception. Put a pattern to avoid before it.")
    if both := [pattern for pattern in tidy.avoid if pattern in tidy.use]:
        raise InvalidInput(f"{both[0]!r} is in both avoid and use. Add the words that differ.")
    return tidy


def _prevails(use: CommandPattern, avoid: CommandPattern, call: Call) -> bool:
    """The more specific pattern wins: the one that spells out more, or names what runs the other."""
    layer = call.layer_matched(use)
    if layer is None:
        return False
    if use.is_wrapper and layer < (call.layer_matched(avoid) or 0):
        return True  # `uv run` against `python`
    return use.spelled_out >= avoid.spelled_out


def _distinct(patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pattern.strip() for pattern in patterns))
