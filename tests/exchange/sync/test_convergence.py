import random

import yaml
from support import report, snapshot

from acquis import Brain

COUNTERS = ("validations", "rejections", "counted", "recent", "kpi_score", "last_validated")


def figures(root):
    found = {}
    for path, data in snapshot(root).items():
        if path.endswith("/kpi.yml"):
            kpi = yaml.safe_load(data)
            found[path] = kpi["sessions_count"], kpi["created_at"], kpi["updated_at"]
            for item in kpi["patterns"]:
                found[path, item["pattern_id"]] = [item[name] for name in COUNTERS]
    return found


def test_twenty_clones_converge_on_the_counters_of_one_brain(tmp_path, one, join, settle, seed=6):
    """Reports are closed on random machines, some on two, with corrections and archiving."""
    dice = random.Random(seed)
    clones = [one, *(join(f"clone-{number}") for number in range(19))]
    witness = Brain.init(tmp_path / "witness")
    for step in range(80):
        clone = dice.choice(clones)
        sent = report(
            dice.choices(["validated", "rejected", "partial", "noted"], [14, 2, 1, 1])[0],
            dice.choice(["jitter", "pool", "cache"]),
            agent=dice.choice(["debug", "review"]),
            project=dice.choice(["shop", "blog"]),
            at=f"2026-03-{step // 24 + 1:02}T{step % 24:02}:00:00Z",
        )
        for brain in (witness, clone):
            brain.close(sent)
        if (roll := dice.random()) < 0.1:
            dice.choice(clones).close(sent)
        elif roll < 0.2:
            was = sent["observations"][0]["outcome"]
            sent["observations"][0]["outcome"] = "partial" if was == "validated" else "validated"
            for brain in (witness, clone):
                brain.close(sent)
        elif roll < 0.25:
            clone.archive(sent["agent"], sent["project"])
        if dice.random() < 0.3:
            dice.choice(clones).sync()

    dice.shuffle(clones)
    settle(*clones)
    assert {clone.git("rev-parse", "HEAD") for clone in clones} == {one.git("rev-parse", "@{u}")}
    assert one.sync().sent == ()
    for folder in one.audit().archived:
        one.restore(*folder.split("/"))
    assert figures(one.root) == figures(tmp_path / "witness")
    assert one.status().totals["L0"]
