"""The slow work that a hook hands to a detached process, so that nobody waits for it."""

import sys
from collections.abc import Sequence

from acquis.hooks import local
from acquis.layout import Layout

AUDIT, INBOX, SYNC = "audit", "inbox", "sync"


def start(layout: Layout, chores: Sequence[str]) -> None:
    if not chores:
        return
    from subprocess import DEVNULL, Popen

    # A client kills a hook's process group, and waits for whoever holds the hook's output open.
    command = [*local.python_module(__name__), layout.root, *chores]
    Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


def run(layout: Layout, chores: Sequence[str]) -> None:
    from acquis.brain import Brain
    from acquis.hooks.wording import audit_line

    brain = Brain(layout.root)
    if INBOX in chores:
        with local.Attempt(layout, "applying the inbox"):
            brain.close([])
    if SYNC in chores:
        with local.Attempt(layout, "automatic sync"):
            brain.sync()
    if AUDIT in chores:
        with local.Attempt(layout, "daily audit"):
            local.prune(layout)
            audit = brain.audit()
            if line := audit_line(len(audit.waiting), len(audit.stale)):
                local.append(layout, "notices", local.today(), line)


if __name__ == "__main__":
    run(Layout(sys.argv[1]), sys.argv[2:])
