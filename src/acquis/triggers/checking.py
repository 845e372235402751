"""Triggers as they come from outside: tidied, or refused if they could not work as meant."""

from collections.abc import Iterable

from acquis.errors import InvalidInput
from acquis.triggers import Triggers, command_patterns, notations, path_patterns

_MAX_PATTERNS = 20


def checked(triggers: Triggers) -> Triggers:
    """Raises InvalidInput, which starts with the name of the field."""
    tidy = Triggers(
        _distinct(map(notations.as_command, triggers.avoid)),
        _distinct(path_patterns.tidied(notations.as_path(it)) for it in triggers.avoid_paths),
        _distinct(map(notations.as_command, triggers.use)),
    )
    for field, patterns in tidy._asdict().items():
        if len(patterns) > _MAX_PATTERNS:
            raise InvalidInput(
                f"{field}: {len(patterns)} triggers are too many. Keep to {_MAX_PATTERNS}."
            )
        for pattern in patterns:
            try:
                if field == "avoid_paths":
                    notations.check_path(pattern)
                    path_patterns.parse(pattern)
                else:
                    notations.check_command(pattern)
                    command_patterns.parse(pattern)
            except InvalidInput as error:
                raise InvalidInput(f"{field}: {error}") from None
    if tidy.avoid_paths and all(pattern.startswith("!") for pattern in tidy.avoid_paths):
        raise InvalidInput("avoid_paths: '!' makes an exception. Put a path to avoid before it.")
    if both := [pattern for pattern in tidy.avoid if pattern in tidy.use]:
        raise InvalidInput(f"{both[0]!r} is in both avoid and use. Add the words that differ.")
    return tidy


def _distinct(patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pattern.strip() for pattern in patterns))
