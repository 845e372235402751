"""When sync or recording has stopped, one sentence says why; and only then."""

import errno
import os
import subprocess
import sys
import time

import pytest
from support import replace_in, report, vote

from acquis import AcquisError
from acquis.layout import Layout
from acquis.stoppage import stoppages
from acquis.store import disk
from acquis.store.lock import locked


def stopped(brain):
    return stoppages(Layout(brain.path))


def fail_to_sync(brain):
    with pytest.raises(AcquisError):
        brain.sync()


def test_a_conflict_is_told_until_it_is_settled(one, two, remote, settle):
    vote(one, "v")
    settle(one, two)
    one.edit("jitter", lesson="One way.")
    two.edit("jitter", lesson="Another way.")
    one.sync()
    fail_to_sync(two)
    [sentence] = stopped(two)
    assert "Sync has stopped: 1 conflict" in sentence and "--keep" in sentence
    assert "Another way" not in sentence
    away = remote.rename(remote.with_name("away"))
    fail_to_sync(two)
    assert stopped(two) == [sentence]
    away.rename(remote)
    two.sync(keep="mine")
    assert stopped(two) == []


def test_a_remote_out_of_reach_is_told_only_if_that_lasts(one, two, remote, monkeypatch):
    remote.rename(remote.with_name("away"))
    for each in (one, one, two):
        fail_to_sync(each)
        assert stopped(each) == []
    fail_to_sync(one)
    in_two_days = time.time() + 2 * 86_400
    monkeypatch.setattr(time, "time", lambda: in_two_days)
    fail_to_sync(two)
    assert all("out of reach" in stopped(each)[0] for each in (one, two))


def test_having_no_remote_stops_only_a_brain_that_syncs_by_itself(root, brain):
    fail_to_sync(brain)
    assert stopped(brain) == []
    (root / "acquis.local.toml").write_text("auto_sync = true\n")
    fail_to_sync(brain)
    assert "--remote URL" in stopped(brain)[0]


def test_broken_settings_stop_recording(root, brain):
    (root / "acquis.local.toml").write_text("threshold = many\n")
    assert stopped(brain)[0].startswith("Recording has stopped: acquis.local.toml:1")
    (root / "acquis.local.toml").write_text("threshold = 4\n")
    assert stopped(brain) == []


def test_a_read_only_brain_stops_recording(root, brain, monkeypatch):
    (root / "agent-memory").chmod(0o555)
    if os.access(root / "agent-memory", os.W_OK):  # nothing is closed to root
        monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & 0o200))
    assert "agent-memory: this is read-only" in stopped(brain)[0]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("debug/shop/kpi.yml", "patterns:", "patterns: ["),
        ("debug/shop/observations.md", '"outcome":', '"outcome"'),
        ("debug/shop/validated.md", "<!-- acquis:end -->", ""),
        ("_sessions/shop.jsonl", "{", "{{"),
    ],
)
def test_a_report_is_stuck_only_while_its_folder_is_broken(root, brain, name, old, new):
    vote(brain, "vvv")
    sound = (file := root / "agent-memory" / name).read_bytes()
    replace_in(file, old, new)
    assert stopped(brain) == []
    with pytest.raises(AcquisError):
        brain.close(report())
    assert f"waits in the inbox: agent-memory/{name}:" in stopped(brain)[0]
    file.write_bytes(sound)
    assert stopped(brain) == []


def test_a_report_that_only_waits_is_no_stoppage_and_asking_is_light(root, brain):
    vote(brain, "v")
    brain.index()
    with locked(Layout(root)):
        brain.close(report(), wait=False)
    program = (
        "import sys; from acquis.layout import Layout; from acquis.stoppage import stoppages\n"
        "print(stoppages(Layout(sys.argv[1])), {'yaml', 'dataclasses', 'click'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program, root]) == b"[] set()\n"


@pytest.mark.parametrize("damage", [b"", b"kind: [veto", b"\xff\0"])
def test_an_unreadable_decision_is_told_at_once(root, brain, damage):
    vote(brain, "v")
    brain.withdraw("jitter")
    assert stopped(brain) == []
    [file] = (root / "agent-memory/_decisions").glob("*.yml")
    sound = file.read_bytes()
    file.write_bytes(damage)
    [sentence] = stopped(brain)
    assert "No lesson moves up" in sentence and file.name in sentence
    file.write_bytes(sound)
    assert stopped(brain) == []


@pytest.mark.parametrize(
    ("failure", "said"),
    [(OSError(errno.ENOSPC, "No space left"), "No space left"), (KeyError("slip"), "a bug")],
)
def test_a_report_that_a_failure_left_is_told_until_applied(
    root, brain, monkeypatch, failure, said
):
    def stage(path, *rest, real=disk.stage, **options):
        if "/debug/" in path:
            raise failure
        return real(path, *rest, **options)

    with monkeypatch.context() as patch, pytest.raises(AcquisError):
        patch.setattr(disk, "stage", stage)
        brain.close(report())
    [sentence] = stopped(brain)
    assert "waits in the inbox" in sentence and said in sentence
    (root / ".acquis/recording-stopped.txt").write_text("")
    assert "disk may be full" in stopped(brain)[0]
    brain.promote()
    assert stopped(brain) == []
