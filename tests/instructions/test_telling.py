"""A person hears when instructions contradict each other, and when a sync changes them."""

import os

import pytest
from hooks.player import Player
from support import acquis, git
from telling import UV

from acquis import Brain
from acquis.layout import Layout
from acquis.session import chores

PIP = "Use pip, never uv."


def give(brain, text=UV, **fields):
    return brain.remember(text, **{"project": "shop", **fields}).events[0].pattern_id


@pytest.mark.parametrize(
    ("fields", "contradicts"),
    [
        ({"project": "shop", "avoid": ["uv"], "use": ["pip"]}, True),
        ({"project": "shop", "avoid": ["uv sync"], "use": ["pip"]}, True),
        ({"everywhere": True, "use": ["pip install -r"]}, True),
        ({"project": "blog", "avoid": ["uv"], "use": ["pip"]}, False),
        ({"project": "shop", "avoid": ["uv publish"], "use": ["make release"]}, False),
    ],
)
def test_a_contradiction_names_the_older_one(brain, fields, contradicts):
    old = give(brain, avoid=["pip install"], use=["uv add"])
    notes = " ".join(brain.remember(PIP, **fields).notes)
    assert (UV in notes and f"acquis withdraw {old}" in notes) is contradicts
    assert any("contradicts" in problem.message for problem in brain.check()) is contradicts


def test_bringing_one_back_says_approved_and_warns_too(brain):
    old = give(brain, avoid=["pip"], use=["uv"])
    brain.withdraw(old)
    assert len(brain.remember(PIP, project="shop", avoid=["uv"], use=["pip"]).notes) == 1
    notes = brain.approve(old).notes
    assert notes[0].startswith("Approved")
    assert PIP in notes[1]


def test_one_for_everywhere_points_to_its_twin_in_the_project(brain, tmp_path):
    (shop := tmp_path / "shop").mkdir()
    old = give(brain)
    assert f"acquis withdraw {old}" in brain.remember(UV, everywhere=True, cwd=shop).notes[1]


def test_an_undo_typed_into_the_client_says_where_to_type_it(brain, root):
    env = os.environ | {"CLAUDE_CODE_SESSION_ID": "s-1"}
    done = acquis("withdraw", give(brain), "--brain", root, env=env, expect=1)
    assert "terminal of their own, outside the client" in " ".join(done.stderr.split())


class TestSync:
    @pytest.fixture
    def teammate(self, brain, tmp_path):
        git(tmp_path, "init", "-q", "--bare", remote := tmp_path / "remote.git")
        self.name = give(brain)
        brain.sync(remote=str(remote))
        return Brain.init(tmp_path / "theirs", source=remote)

    def test_what_a_teammate_did_is_told_once(self, brain, teammate):
        teammate.withdraw(self.name)
        give(teammate, PIP, avoid=["uv"])
        assert not any("another machine" in note for note in teammate.sync().notes)
        withdrawn, given = brain.sync().notes
        assert withdrawn.startswith(f'"{UV}" was withdrawn on another machine')
        assert given == f'Given on another machine, and holds in shop: "{PIP}" It stops `uv`.'
        assert brain.sync().notes == ()

    def test_an_automatic_sync_leaves_word_for_the_next_session(self, root, teammate, tmp_path):
        teammate.withdraw(self.name)
        teammate.sync()
        chores.run(Layout(root), [chores.SYNC])
        (shop := tmp_path / "shop").mkdir()
        line = Player(root, shop).send("SessionStart", source="startup")["systemMessage"]
        assert f"acquis approve {self.name}" in line
