"""What the tests' sessions are about, and how to see what they left in the brain."""

import json

from hooks.player import eventually

from acquis import Brain
from acquis.formats.trail import Trail

CHECK = "sh check.sh"
ADVICE = "Back off exponentially, with full jitter, when the payment API answers 429"
LESSON = {"pattern_id": "retry-with-jitter", "title": "Retry with jitter", "lesson": ADVICE}
VALIDATED = {**LESSON, "outcome": "validated", "check": CHECK, "domain": "http"}
REQUEST = "Acquis is asking once"

SAID = "No, we use mkdir here, never touch"
TEXT = "Use mkdir, never touch."
WISH = {"text": TEXT, "quote": SAID, "avoid": ["touch"], "use": ["mkdir"]}
STOPPED = "Acquis stopped this call"


def fix(client):
    return [client.shell(f": > fixed; {CHECK}"), client.shell(f"echo yes > fixed && {CHECK}")]


def mistake(client):
    return [client.shell("git status --porcelian"), client.shell("git status --porcelain")]


def teach(client, agent="default", **text):
    observations = [{**LESSON, **text, "outcome": "validated"}]
    Brain(client.brain).close({"agent": agent, "project": "shop", "observations": observations})


def trail(client, folder):
    path = client.brain / "agent-memory" / folder / "observations.md"
    return Trail(path.read_bytes(), str(path)).votes


def votes(client, folder):
    return [(vote.outcome, vote.is_confirmed) for vote in trail(client, folder)]


def ledger(client, project):
    assert eventually(lambda: not any(client.brain.glob(".acquis/hooks/entries/*")))
    lines = (client.brain / f"agent-memory/_sessions/{project}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]
