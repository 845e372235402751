"""What a lesson or an instruction is about: commands not to run, and files not to edit.

This guards against forgetting, and is no sandbox. Matching never raises: a pattern that cannot be
read, as a file written by hand may hold, matches nothing.
"""

from acquis.light_typing import NamedTuple
from acquis.shell import Command, wrappers
from acquis.triggers import Guard, Triggers, command_patterns
from acquis.triggers.command_patterns import Call, CommandPattern, ShellLine

__all__ = ["Guard", "Match", "ShellLine", "Triggers", "match_line", "match_path", "stops_advice"]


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
            names = [call]
            if call.under_plainer_names and not _is_about_versions(avoid, advised):
                names += call.under_plainer_names
            met = [it for it in names if it.matches(avoid)]
            if met and not any(_obeys(it, use, avoid) for it in met for use in advised):
                return Match(avoid.text, call.command)
    return None


def stops_advice(triggers: Triggers, use: str) -> bool:
    """Whether they stop the command that a `use` pattern advises."""
    return bool(triggers.avoid and match_line(triggers, ShellLine(use.removesuffix(" $"))))


def match_path(triggers: Triggers, path: str) -> str | None:
    """The pattern that forbids editing a file, given from the repository's root with `/`."""
    from acquis.triggers import path_patterns  # the hook before a command seldom needs them

    return path_patterns.match(triggers.avoid_paths, path)


def _is_about_versions(avoid: CommandPattern, advised: list[CommandPattern]) -> bool:
    """Whether `python` and `python3` are two programs here, as when one is to replace the other."""
    if not advised:
        return avoid.words == ("python",)  # which many systems lack, while they have `python3`
    avoided = {word.rpartition("/")[2] for word in avoid.words}
    used = {word.rpartition("/")[2] for use in advised for word in use.words}
    return any(
        not others.isdisjoint(wrappers.plainer_names(name))
        for names, others in ((avoided, used), (used, avoided))
        for name in names
    )


def _obeys(call: Call, use: CommandPattern, avoid: CommandPattern) -> bool:
    """A wrapper may be given more than `use` says, unless that is the very thing to avoid."""
    if _prevails(use, avoid, call):
        return True
    return any(it.matches(avoid) and _prevails(use, avoid, it) for it in call.wrapped_as(use))


def _prevails(use: CommandPattern, avoid: CommandPattern, call: Call) -> bool:
    """The more specific pattern wins: the one that spells out more, or names what runs the other."""
    layer = call.layer_matched(use)
    if layer is None:
        return False
    if use.is_wrapper and layer < (call.layer_matched(avoid) or 0):
        return True  # `uv run` against `python`
    return use.spelled_out >= avoid.spelled_out
