"""Plans and notes of progress: what was to be done once, and is no order for the next session."""

import re
from collections.abc import Sequence

from acquis.exchange.readers import cues, headings
from acquis.exchange.readers.advice import unmarked
from acquis.exchange.readers.cues import any_of
from acquis.exchange.readers.headings import Subject
from acquis.exchange.readers.pieces import Piece
from acquis.safety.characters import plain

_STAGE = any_of(
    r"""(?:sprint|milestone|week|iteration) #?\d+, ^\W*q[1-4], ^\W*(?:release|version) v?\d[\d.]*\W*$,
    ^\W*v?\d+\.[\d.]+ release\W*$, ^\W*phase \d+\W*(?:\(.*\))?$"""
)
_ROUTINE = any_of(
    """before, after, when, whenever, each, every, check ?lists?, reviews?, pull requests?, prs?,
    definition of done, templates?, process, procedure, workflow, protocol, how to, avant""",
    "чек-лист, чеклист, 清单, チェックリスト, 체크리스트",
)
_VERSION = re.compile(r"\d\.\d|\d{4}")
_DIARY = re.compile(
    r"\d{4}-\d\d-\d\d|\bsession (?:#?\d|log|notes|summary)|\b(?:last|this) session|^today"
)
_SIGNS = [
    re.compile(rf"(?m)(?:^|[.;] )\W*{opening}")
    for opening in (
        r"(?:(?:i|we) )?(?:finished|completed|implemented|shipped|merged|started|added|worked on) ",
        r"(?:all )?\d+(?:(?: of |/)\d+)? (?:\w+ )?(?:tests?|specs?|checks?) (?:\w+ )?(?:pass|fail|green)",
        r"(?:next(?: up| steps?| session)?|tomorrow|remaining|still to do|left to do)[,:]",
    )
]


def is_a_stage(heading: str, above: tuple[str, ...]) -> bool:
    """Whether a heading is one stretch of one piece of work, and not a step of a routine."""
    return bool(_STAGE.search(plain(heading[:200]))) and not any(
        map(_is_routine, (*above, heading))
    )


def is_passing(
    piece: Piece, among: Sequence[Piece], trail: tuple[str, ...], subject: Subject
) -> bool:
    """Whether a piece is a task or a note of progress. `among` holds all under its heading."""
    if "remedy" in piece.roles or cues.insists(piece.text):
        return False
    if piece.boxes:
        lead = piece.lead if piece.is_item else piece.text.partition("- [")[0]
        return _is_a_task(piece, (*trail, lead))
    if _signs(piece) > 1:
        return True
    if subject == "rules" or not _DIARY.search(plain(trail[-1])):
        return False
    return bool(_signs(piece)) or (not cues.warns(piece.text) and any(map(_signs, among)))


def _is_a_task(piece: Piece, labels: tuple[str, ...]) -> bool:
    """The boxes of a standing checklist are never ticked, and say when they apply or what must hold."""
    if any(map(_is_routine, labels)) or headings.subject_of(labels[-2]) == "rules":
        return False
    is_numbered = any(re.search(r"\d", headings.unnumbered(it)) for it in labels[-2:])
    return piece.boxes != "checks" or is_numbered


def _is_routine(label: str) -> bool:
    return bool(_ROUTINE.search(plain(label[:200]))) and not _VERSION.search(label)


def _signs(piece: Piece) -> int:
    text = plain("\n".join(map(unmarked, piece.text.split("\n"))))
    return sum(bool(sign.search(text)) for sign in _SIGNS)
