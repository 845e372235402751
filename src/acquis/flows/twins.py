"""Mending a split: two projects with one history, whose checkouts were seen at one remote.

That comes of cloning a moved repository beside its old checkout, where it looks like a fork.
"""

from acquis.flows.workspace import Workspace
from acquis.formats.projects import Claim
from acquis.store.checkouts import read_sightings
from acquis.store.commit import commit
from acquis.store.naming import Register
from acquis.store.projects import claim_edits


def join_twins(work: Workspace) -> list[str]:
    """Record each join, for `finish_joins` to carry out. Callers hold the lock."""
    read, settings, notes = work.layout.read, work.settings, []
    for seen in read_sightings(read):
        if not seen.twin:
            continue
        register = Register(read, settings)
        pair = {register.follow(seen.project), register.follow(seen.twin)}
        by_age = [*dict.fromkeys(it.project for it in register.claims if it.project in pair)]
        # A join would change what is shared or recorded, which only a person may choose.
        treatments = {(settings.is_private(it), settings.records(it)) for it in pair}
        if len(by_age) == 2 and len(treatments) == 1:
            older, newer = by_age
            commit(work.layout, claim_edits(read, settings, Claim.renaming(newer, older)))
            notes.append(f"Joined {newer} to {older}: they have one history and one remote.")
    return notes
