"""The id and the words of an observed lesson."""

import re
from collections.abc import Sequence

from acquis.model import Text
from acquis.names import canonical, digest, shorter_id
from acquis.session.watching.refusals import Refusal

_NAME_CHARACTERS = 36


def lesson_id(avoid: Sequence[str], cause: str = "") -> str:
    """The same wherever the mistake is met. The hash tells `-a` from `-A`.

    One command may fail for several causes that its pattern cannot name, and each is a lesson.
    """
    name = canonical(re.sub(r"[._]", "-", f"{avoid[0]} {cause}"))[:_NAME_CHARACTERS]
    return canonical(f"avoid-{name}-{digest(' '.join([*avoid, cause]))[:4]}")


def id_of(refusal: Refusal) -> str:
    return lesson_id(refusal.avoid, refusal.word if refusal.broad else "")


def is_broad(pattern_id: str, avoid: Sequence[str]) -> bool:
    """Whether an observed lesson's `avoid` also matches commands that would pass."""
    return shorter_id(pattern_id) != lesson_id(avoid)


def text(refusal: Refusal, use: str | None) -> Text:
    source = f", from `{refusal.stand_in}`, which runs in its place" if refusal.stand_in else ""
    error = f'The error is "{refusal.quote}"{source}.'
    return Text(_title(refusal), f"{error} {_remedy(refusal, use)}".strip())


def gist(refusal: Refusal, use: str | None) -> str:
    """For the person, who needs no error."""
    return f"{_title(refusal)}. {_remedy(refusal, use)}".strip()


def _title(refusal: Refusal) -> str:
    is_named = refusal.is_of_one_package and refusal.package
    return f"{_fault(refusal)} in `{refusal.package}/`" if is_named else _fault(refusal)


def _fault(refusal: Refusal) -> str:
    command = _shown(refusal.avoid[0])
    match refusal.kind:
        case "encoding":
            return "Python fails on text that is not ASCII"
        case "module" if refusal.broad:
            return f"{_shown(refusal.avoid[0], refusal.word)} cannot import `{refusal.word}`"
        case "program" | "module":
            return f"{command} is not installed, or cannot be found"
        case "subcommand":
            return f"{command} does not exist"
        case "flag":
            return f"{command} fails on an unknown option"
        case "field":
            return f"{command} fails on an unknown field"
        case "ignored":
            return f"{command} fails on an ignored path"
        case "setting":
            return f"{command} needs `{refusal.word}`"
        case "unquoted":
            return f"The shell refuses {command} without quotes"
        case "reserved":
            return f"The shell reserves the variable `{refusal.word}`"
    return f"{command} does not work here"


def _remedy(refusal: Refusal, use: str | None) -> str:
    if use is None:
        return ""
    if refusal.kind == "unquoted":
        return "It worked in quotes."
    is_left_out = use == " ".join(refusal.head) and refusal.kind in ("flag", "field", "ignored")
    if is_left_out or not use:
        return f"It worked without `{refusal.word}`."
    unknown = [word for word in use.split() if re.fullmatch(r"\w+=\*", word)]
    command = " ".join(word for word in use.split() if word not in unknown)
    names = " and ".join(f"`{word.removesuffix('=*')}`" for word in unknown)
    subject = _shown(command, refusal.word) if command else "It"
    where = f" in `{refusal.package}/`" if refusal.is_fixed_for_one_package(use) else ""
    return f"{subject} worked{where} with {names} set." if unknown else f"{subject} worked{where}."


def _shown(pattern: str, understood: str = "") -> str:
    """A pattern as a person would write the command."""
    pattern = pattern.replace(" -- * ", " -- ")
    words = ("…" if word == "*" else word for word in pattern.split() if word != f"*{understood}*")
    return "`" + " ".join(re.sub(r"^\*(\w[\w.-]*)\*$", r"… \1", word) for word in words) + "`"
