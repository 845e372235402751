"""One bad file is reported, is never rewritten, and takes nothing else down."""

import json
import os
import random
import shutil
from contextlib import suppress

import pytest
from support import counters, replace_in, report, vote

from acquis import AcquisError, Brain

SHOP = "agent-memory/debug/shop"
FILES = [
    f"{SHOP}/kpi.yml",
    f"{SHOP}/observations.md",
    f"{SHOP}/validated.md",
    "toolkit/node/jitter.md",
    "agents/debug.md",
    "agent-memory/_sessions/shop.jsonl",
    "agent-memory/_projects.yml",
    "agent-memory/_decisions/a.yml",
    "agent-memory/_inbox/0.json",
]
DAMAGE = {
    "merge markers": lambda path: path.write_text("<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n"),
    "binary junk": lambda path: path.write_bytes(random.Random(1).randbytes(2000)),
    "a dangling link": lambda path: path.symlink_to("nowhere"),
    "a link to itself": lambda path: path.symlink_to(path.name),
    "a pipe": os.mkfifo,
}


def state(path):
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def errors(brain):
    return [problem.path for problem in brain.check() if problem.severity == "error"]


@pytest.fixture
def proven(brain):
    brain.close([report(project=project) for project in ("shop", "blog") for _ in range(3)])
    return brain


@pytest.mark.parametrize("damage", DAMAGE)
def test_any_file_with_any_damage(proven, root, tmp_path, damage):
    for number, name in enumerate(FILES):
        copy = shutil.copytree(root, tmp_path / str(number))
        (path := copy / name).parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        DAMAGE[damage](path)
        before, brain = state(path), Brain(copy)

        assert errors(brain) == [name]
        assert vote(brain, "v", project="blog") == ["recorded"]
        brain.promote()
        assert "jitter" in brain.context(agent="debug", project="blog").patterns
        assert brain.recall("jitter", agent="debug", project="blog")
        assert brain.status().patterns and brain.why("jitter").folders
        assert brain.audit().stale == () and brain.review() == []
        if name != "agents/debug.md":  # evidence that cannot be read is not evidence against
            assert "`jitter`" in (copy / "agents/debug.md").read_text(), name
        with suppress(AcquisError):
            brain.close(report())
        assert state(path) == before, name


@pytest.mark.parametrize("name", [*FILES[:3], FILES[5]])
def test_reports_wait_for_the_file_to_be_mended_and_keep_their_order(proven, root, name):
    sound = (root / name).read_bytes()
    DAMAGE["merge markers"](root / name)
    for outcome in ("rejected", "validated"):
        with pytest.raises(AcquisError, match=rf"{name}:1: git merge .* Nothing is lost"):
            proven.close(report(outcome, session="corrected"))
    (root / name).write_bytes(sound)

    proven.promote()

    assert (counters(root)["validations"], counters(root)["rejections"]) == (4, 0)
    assert proven.check() == []


def test_votes_that_no_counter_stands_for_are_reported(proven, root):
    replace_in(root / FILES[0], "pattern_id: jitter", "pattern_id: retyped")
    assert [p.message.partition(",")[0] for p in proven.check()] == [
        "jitter has votes in the trail"
    ]
    (root / FILES[0]).unlink()
    assert [(p.path, p.message[:7]) for p in proven.check()] == [(FILES[0], "missing")]


def test_broken_settings_stop_writes_but_not_reading(proven, root):
    DAMAGE["merge markers"](root / "acquis.toml")
    assert errors(proven) == ["acquis.toml"]
    assert proven.recall("jitter", everyone=True)
    with pytest.raises(AcquisError, match=r"acquis\.toml:1: git merge"):
        proven.close(report())


@pytest.mark.parametrize(
    "name", ["agent-memory/x", "agent-memory/debug/x", "agent-memory/_decisions", "toolkit/x"]
)
@pytest.mark.parametrize("damage", ["a dangling link", "a link to itself"])
def test_a_link_where_a_folder_would_be(proven, root, name, damage):
    DAMAGE[damage](root / name)
    assert errors(proven) == [name]
    assert proven.promote().events == ()
    assert proven.recall("jitter", everyone=True)


def test_a_name_that_is_not_unicode(proven, root):
    try:
        shutil.copytree(root / SHOP, root / "agent-memory/debug/caf\udce9")
    except OSError:
        pytest.skip("this file system refuses such names")
    assert errors(proven) == ["agent-memory/debug/caf\\udce9"]
    assert proven.promote().events == ()


@pytest.mark.parametrize(
    "wrong",
    [{"agent": 1}, {"project": "../../x"}, {"at": "soon"}, {"claim": ["x"]}, {"session": "\ud800"}],
)
def test_a_report_put_in_the_inbox_by_hand_is_not_taken_on_trust(proven, root, wrong):
    (root / FILES[-1]).write_text(json.dumps(report() | wrong))
    assert errors(proven) == [FILES[-1]]
    assert vote(proven, "v") == ["recorded"]
    assert counters(root)["validations"] == 4
