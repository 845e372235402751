"""When what the hooks observed in other projects says nothing of this one."""

from collections.abc import Callable, Sequence

from acquis.model import OBSERVED, OWN_FILES, Entry, Holding, projects_in
from acquis.names import canonical, shorter_id
from acquis.place import Place


def is_foreign(entry: Entry, place: Place, held: Callable[[], Sequence[Holding]]) -> bool:
    """For an entry that this folder does not follow. `held` gives the folder's own patterns."""
    if not entry.observed:
        return False
    if entry.domain == OWN_FILES and canonical(place.project) not in projects_in(entry.proven_in):
        return True
    # The folder knows better: it has a fix of its own, or has seen the command pass.
    return any(
        pattern.source == OBSERVED and (pattern.use or pattern.obsolete)
        for _, pattern, _ in held()
        if shorter_id(pattern.key) == shorter_id(entry.key)
    )
