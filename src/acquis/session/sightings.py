"""The sessions in which a refusal was seen. It is no lesson until it has a fix, or comes again."""

from acquis.light_typing import NamedTuple
from acquis.names import digest, shorter_id
from acquis.place import Place

_KEPT = 8
_KEPT_SECONDS = 30 * 86_400


class Sighting(NamedTuple):
    session: str
    at: float
    form: str  # a hash of the command
    place: str = ""  # and of its folder, unless that is the root
    fix: str = ""  # and of what worked instead


def key(place: Place, pattern_id: str) -> str:
    return digest(f"{place.label} {shorter_id(pattern_id)}")


def of_others(sightings: list[Sighting], session: str, at: float) -> list[Sighting]:
    """The latest of other sessions, as far as they are still kept."""
    others = (it for it in sightings if it.session != session and at - it.at < _KEPT_SECONDS)
    return [*others][1 - _KEPT :]
