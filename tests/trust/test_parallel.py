"""Many agents closing at once, while others read."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import yaml
from support import counters, report, snapshot
from trust.faults import KILLED, in_child

from acquis import Brain
from acquis.layout import Layout
from acquis.store.lock import locked

WRITERS = 32
PATTERNS = ("a", "b", "c")
# Each is loaded and waiting before any is given its report, so that they really do collide.
WRITER = """
import sys, acquis.cli.close, acquis.flows.close
from acquis.cli.main import run
print(flush=True)
sys.exit(run(["close", "-", "--json", "--brain", sys.argv[1]]))
"""


def three_votes(session):
    observations = [report(pattern_id=name)["observations"][0] for name in PATTERNS]
    return report(session=session) | {"observations": observations}


def test_32_processes_are_each_counted_once_and_readers_see_whole_reports(brain, root):
    command, pipe = [sys.executable, "-c", WRITER, root], subprocess.PIPE
    writers = [
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        for _ in range(WRITERS)
    ]
    for writer in writers:
        writer.stdout.readline()
    kpi, seen = root / "agent-memory/debug/shop/kpi.yml", set()
    with ThreadPoolExecutor(WRITERS) as pool:
        sent = [json.dumps(three_votes(f"s-{number}")) for number in range(WRITERS)]
        answers = list(map(pool.submit, (writer.communicate for writer in writers), sent))
        while not all(answer.done() for answer in answers):
            rows = brain.sql("SELECT validations FROM agent_memory")
            items = yaml.safe_load(kpi.read_bytes())["patterns"] if kpi.exists() else []
            seen |= {tuple(row["validations"] for row in read) for read in (rows, items)}

    assert seen <= {(), *((count,) * 3 for count in range(1, WRITERS + 1))}
    assert [(w.returncode, a.result()[1]) for w, a in zip(writers, answers, strict=True)] == [
        (0, "")
    ] * WRITERS
    receipts = [json.loads(answer.result()[0])["events"] for answer in answers]
    kinds = sorted([event["kind"] for event in events] for events in receipts)
    assert kinds == [["recorded"] * 3] * (WRITERS - 1) + [["recorded"] * 3 + ["graduated"] * 3]
    assert [counters(root, name)["validations"] for name in PATTERNS] == [WRITERS] * 3
    assert yaml.safe_load(kpi.read_bytes())["sessions_count"] == WRITERS
    assert brain.check() == []


def test_one_session_sent_by_many_at_once_counts_once(brain, root):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Brain(root).close(three_votes("same")), range(8)))
    assert [counters(root, name)["validations"] for name in PATTERNS] == [1] * 3
    assert brain.check() == []


def test_a_held_lock_stops_no_reader_and_loses_no_report(brain, root):
    brain.close(report())
    before = snapshot(root)
    with locked(Layout(root)):
        assert "Another acquis is writing" in brain.close(report(), wait=False).notes[0]
        assert [hit.pattern_id for hit in brain.recall("jitter", everyone=True)] == ["jitter"]
        assert brain.status().inbox == 1
    assert snapshot(root) == before
    brain.close(report(), wait=False)
    assert counters(root)["validations"] == 3


def test_the_lock_dies_with_its_holder(brain, root):
    def die_holding_it():
        with locked(Layout(root)):
            os._exit(0)

    assert in_child(die_holding_it) == KILLED
    assert [event.kind for event in brain.close(report(), wait=False).events] == ["recorded"]
