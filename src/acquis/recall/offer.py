"""What hooks offer an agent.

They run on every prompt, so on a fresh index this path imports only light standard modules. It
never loads a model, and never waits for a lock.
"""

from collections.abc import Collection

from acquis.index import Index
from acquis.layout import Layout
from acquis.model import Place
from acquis.recall.briefing import Offer, for_task, overview
from acquis.settings import Settings


def relevant(
    layout: Layout,
    *,
    agent: str,
    project: str,
    text: str,
    exclude: Collection[str] = (),
    limit: int = 3,
    max_bytes: int,
) -> Offer:
    """The lessons that clearly bear on a prompt or an error, other than those in `exclude`."""
    with Index(layout, wait=False) as index:
        return for_task(
            index, Place(agent, project), text, max_bytes=max_bytes, limit=limit, exclude=exclude
        )


def briefing(layout: Layout, *, agent: str, project: str, max_bytes: int) -> Offer:
    """What to say at the start of a session, within the `budget` setting too."""
    with Index(layout, wait=False) as index:
        return overview(index, Place(agent, project), max_bytes=max_bytes)


def settings(layout: Layout) -> Settings:
    """The settings as the index remembers them, which spares parsing them."""
    with Index(layout, wait=False) as index:
        return index.settings()
