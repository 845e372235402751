"""A brain with something in every corner of the page, made through the public API and the hooks."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256

from hooks.player import Player

from acquis import Brain

_OUTCOMES = {"v": "validated", "c": "validated", "p": "partial", "r": "rejected", "n": "noted"}
_START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_STACKS = {"shop": "node", "billing": "python", "mobile-api": "go", "old-blog": "php"}

# Id, domain, title, lesson, and each folder's sessions: one letter of _OUTCOMES for each.
# A "c" is a validation whose check was seen passing.
_PATTERNS = [
    (
        "retry-with-jitter",
        "http",
        "Retry the payment API with jitter",
        "Back off exponentially, with full jitter, up to 5 tries. Honour `Retry-After` when the "
        "response has it, and reuse the idempotency key so that no card is charged twice.",
        {"debug/shop": "vcccc", "debug/billing": "cpcv", "review/mobile-api": "vrrv"},
    ),
    (
        "bisect-flaky-tests",
        "testing",
        "Pin the seed before bisecting a flaky test",
        "Run with the seed of the failing build first: most flakes come from the order of tests.",
        {"debug/shop": "ccc", "debug/billing": "vcc", "debug/mobile-api": "ccv"},
    ),
    (
        "index-concurrently",
        "postgres",
        "Build indexes concurrently on live tables",
        "Use `CREATE INDEX CONCURRENTLY`, outside a transaction, or writes block until it ends.",
        {"deploy/billing": "ccv", "deploy/shop": "vc"},
    ),
    (
        "lockfile-before-sources",
        "docker",
        "Copy the lockfile before the sources",
        "Install dependencies in a layer of their own, so that a code change does not rebuild it.",
        {"deploy/shop": "cccc"},
    ),
    (
        "reset-test-database",
        "postgres",
        "Recreate the test database after a failed migration",
        "Run `dropdb billing_test && createdb billing_test`, then migrate again from the start.",
        {"debug/billing": "cvc"},
    ),
    (
        "money-as-integers",
        "payments",
        "Keep amounts as integers of the smallest unit",
        "Store cents, and round once, when the invoice line is computed.",
        {"review/billing": "cv"},
    ),
    (
        "freeze-the-clock",
        "testing",
        "Freeze the clock in tests of expiry dates",
        "Inject a fixed clock: tests of expiry dates fail around midnight otherwise.",
        {"debug/billing": "cc"},
    ),
    (
        "fixed-clock-for-expiry",
        "testing",
        "Use a fixed clock in tests of expiry dates",
        "Tests of expiry dates fail around midnight unless the clock is fixed.",
        {"debug/shop": "v"},
    ),
    (
        "cache-the-catalogue",
        "caching",
        "Cache the catalogue without expiry",
        "Keep the whole catalogue in memory, and never expire it.",
        {"debug/shop": "vvvrr"},
    ),
]
_NOTES = {
    "p": "Fewer errors, but the last try still timed out.",
    "r": "It made things worse here, and was taken out.",
}


def showcase(path):
    brain = Brain.init(path)
    (path / "acquis.toml").write_text('stale_sessions = 40\nauthor = "you"\n')
    images = {"outcome": "validated", "title": "Resize images at build time", "domain": "assets"}
    _close(brain, "debug/old-blog", -40, images | {"lesson": "Serve three widths."})
    for order, (pattern_id, domain, title, lesson, folders) in enumerate(_PATTERNS):
        told = {"pattern_id": pattern_id, "domain": domain, "title": title, "lesson": lesson}
        for later, (folder, letters) in enumerate(folders.items()):
            for turn, letter in enumerate(letters):
                seen = told | {"outcome": _OUTCOMES[letter], "note": _NOTES.get(letter, "")}
                seen |= {"check": "make test"} if letter == "c" else {}
                _close(brain, folder, order + 17 * later + 6 * turn + turn**2 % 3, seen)
    gone = {"pattern_id": "node-16-for-builds", "domain": "node", "title": "Build with Node 16"}
    for day, outcome in ((3, "validated"), (50, "obsolete")):
        _close(brain, "debug/shop", day, gone | {"outcome": outcome})
    brain.remember("Use uv, never pip.", project="billing", avoid=["pip install"], use=["uv add"])
    _work_in(path, "billing")
    return brain


def _work_in(path, project):
    """Two sessions that the hooks follow: a call is stopped, and a mistake and its fix are seen."""
    (folder := path.parent / project).mkdir()
    for session in ("monday", "tuesday"):
        player = Player(path, folder, session=session)
        player.start()
        player.before("pip install requests")
        player.run("npm test", 1, 'npm error Missing script: "test"')
        player.run("npm run test:unit")
        player.stop()


def _close(brain, folder, day, *observations):
    agent, project = folder.split("/")
    report = {
        "session": sha256(f"{folder}{day}{observations}".encode()).hexdigest()[:16],
        "agent": agent,
        "project": project,
        "stack": _STACKS[project],
        "at": _START + timedelta(days=day),
        "observations": observations,
    }
    brain.close(report, checks={"make test": True})
