import json
import shutil
import time
from datetime import date, timedelta
from pathlib import Path

import pytest
from hooks.player import Player
from support import acquis, git

from acquis import InvalidInput, Usage
from acquis.layout import Layout
from acquis.store import counts

MISSING = 'npm error Missing script: "tests"'


@pytest.fixture
def shop():
    folder = Path.home() / "work/shop"
    folder.mkdir()
    git(folder, "init")
    return folder


def test_it_counts_what_the_hooks_did(brain, root, shop):
    heard = []
    for number, repeats in enumerate([True, True, False]):
        player = Player(root, shop, session=f"s-{number}")
        heard.append(player.start())
        if repeats:
            heard.append(player.run("npm run tests", 1, MISSING))
        heard += [player.run("npm run test", 0, "ok"), player.stop()]
    brain.remember("Use uv.", avoid=["pip install"], cwd=shop)
    heard.append(player.before("pip install x")["hookSpecificOutput"]["permissionDecisionReason"])
    player.before("pip install x")
    heard += [player.run("make test", 1), player.edit(), player.run("make test"), player.stop()]

    shutil.rmtree(root / ".acquis/hooks")
    assert brain.stats().projects == (
        Usage(
            project="shop",
            sessions=3,
            lessons_shown=2,
            lessons_followed=2,
            calls_stopped=1,
            calls_made_anyway=1,
            mistakes_repeated=1,
            characters_injected=sum(map(len, heard)),
            turns_asked=1,
        ),
    )


def test_a_period_a_project_and_its_former_name(brain, root, shop):
    Player(root, shop).start()
    with (root / ".acquis/counts.jsonl").open("a") as log:
        log.write('["session", 1000, "blog", "s-0", [], 1]\n["session", "cut sh\n[1]\n')
    assert (brain.stats().total.sessions, brain.stats(project="blog").total.sessions) == (2, 1)
    assert brain.stats(since=date.today() + timedelta(1)).projects == ()
    brain.change_project(shop, join="store")
    assert [it.project for it in brain.stats(since=date.today()).projects] == ["store"]
    with pytest.raises(InvalidInput, match=r"no project stor.*store"):
        brain.stats(project="stor")


def test_the_command(root, shop):
    assert "No session has been counted" in acquis("stats", "--brain", root).stdout
    Player(root, shop).start()
    assert "known mistakes made again" in acquis("stats", "--days", "7", "--brain", root).stdout
    counted = json.loads(acquis("stats", "--days", "1", "--brain", root, "--json").stdout)
    assert (counted["since"], counted["total"]["sessions"]) == (date.today().isoformat(), 1)
    acquis("stats", "--days", "1", "--since", "2026-01-01", "--brain", root, expect=2)


def test_a_period_is_found_at_the_end_of_a_long_log_that_is_only_roughly_in_order(brain, root):
    today, old = time.time(), 1e9
    times = [old] * 3000 + [today, old, today] * 1000 + [old] * 20
    lines = (counts.Count("session", at, "shop", f"s-{n}") for n, at in enumerate(times))
    counts.add(Layout(root), lines)
    assert brain.stats(since=date(2020, 1, 1)).total.sessions == 2000
    assert brain.stats().total.sessions == len(times)
