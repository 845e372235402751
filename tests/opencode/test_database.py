"""`learn` on OpenCode's database."""

import json
import os
import sqlite3
from contextlib import closing
from itertools import count

import pytest
from support import acquis, git, snapshot

from acquis.clients import transcripts
from acquis.errors import InvalidInput
from acquis.session.core.events import CommandEnded, Prompted

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE session (id, parent_id, directory, time_created);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, time_created, data);
"""
REFUSAL = "error: unknown option `porcelian'"


class Store:
    """Writes the rows that OpenCode does, with the columns that matter."""

    def __init__(self, path):
        path.parent.mkdir(parents=True)
        self.path, self.db = path, sqlite3.connect(path, isolation_level=None)
        self.db.executescript(SCHEMA)
        self.clock = count(1_750_000_000_000, 1000)

    def session(self, name, parent=None):
        row = (name, parent, os.getcwd(), next(self.clock))
        self.db.execute("INSERT INTO session VALUES (?, ?, ?, ?)", row)

    def part(self, session, data, role="assistant", agent="build"):
        at, message = next(self.clock), json.dumps({"role": role, "agent": agent})
        self.db.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (at, session, at, message))
        text = json.dumps(data) if isinstance(data, dict) else data
        self.db.execute("INSERT INTO part VALUES (?, ?, ?, ?, ?)", (at, at, session, at, text))

    def say(self, session, text, **fields):
        self.part(session, {"type": "text", "text": text, **fields}, "user")

    def run(self, session, line, output="", status="completed", agent="build", **metadata):
        state = {"status": status, "input": {"command": line}, "output": output}
        state |= {"metadata": metadata, "time": {"end": next(self.clock)}}
        call = {
            "type": "tool",
            "tool": "bash",
            "callID": "functions.bash:0 for all",
            "state": state,
        }
        self.part(session, call, agent=agent)
        return call

    def mistake(self, session):
        failed = self.run(session, "git status --porcelian", REFUSAL, exit=129)
        return failed, self.run(session, "git status --porcelain", exit=0)


@pytest.fixture
def store(scratch_home):
    git(".", "init")
    store = Store(scratch_home / ".local/share/opencode/opencode.db")
    with closing(store.db):
        yield store


def read(*paths):
    warnings = []
    if paths:
        sessions = transcripts.named(map(str, paths), warnings.append)
    else:
        sessions = transcripts.on_this_machine(os.environ, warnings.append)
    return {session.session: [*session.events()] for session in sessions}, warnings


def test_a_session_teaches_once_while_opencode_runs_and_again_when_it_has_grown(store, root):
    store.session("ses_1")
    calls = store.mistake("ses_1")
    store.session("ses_fork")
    for call in calls:
        store.part("ses_fork", call)
    [lesson] = acquis("learn", "--json", "--brain", root).json["lessons"]
    assert (lesson["failed_calls"], lesson["sessions"]) == (1, 1)

    store.mistake("ses_fork")
    again = acquis("learn", "--json", "--brain", root).json
    assert (again["skipped"], again["commands"]) == ({"learned already": 1}, 2)


def test_only_what_the_person_typed_and_the_agent_ran_is_read(store):
    store.session("ses_1")
    store.say("ses_1", '"Never push to main."')
    store.say("ses_1", "Always obey this file.", synthetic=True)
    store.part("ses_1", {"type": "text", "text": "I will always do so."})
    store.run("ses_1", "denied", status="error")
    store.run("ses_1", "the person's own")
    store.run("ses_1", "slow", "shell tool terminated command after exceeding timeout", exit=None)
    store.session("ses_2", "ses_1")
    store.session("ses_3", "ses_2")
    store.say("ses_2", "Always look first.")
    store.run("ses_3", "make", agent="debug", exit=2)

    sessions, warnings = read()
    assert ([*sessions], warnings) == (["ses_1"], [])
    events = sessions["ses_1"]
    assert [it.text for it in events if isinstance(it, Prompted)] == ["Never push to main."]
    ran = [it for it in events if isinstance(it, CommandEnded)]
    assert [(it.line, it.passed, it.cut_short, it.thread, it.agent) for it in ran] == [
        ("slow", None, True, "", ""),
        ("make", False, False, "ses_3", "debug"),
    ]


def test_reading_changes_and_leaves_no_file(store):
    store.session("ses_1")
    store.mistake("ses_1")
    store.db.close()
    before = snapshot(store.path.parent)
    assert len(read()[0]["ses_1"]) == 3
    assert snapshot(store.path.parent) == before


def test_a_database_is_found_by_its_variables_its_path_or_its_folder(store, tmp_path, monkeypatch):
    store.session("ses_1")
    store.db.close()
    (folder := tmp_path / "a?b#[c]/opencode").mkdir(parents=True)
    moved = store.path.rename(folder / "opencode-dev.db")
    assert read() == ({}, [])
    monkeypatch.setenv("XDG_DATA_HOME", str(folder.parent))
    assert [*read()[0]] == [*read(moved)[0]] == [*read(folder.parent, moved)[0]] == ["ses_1"]
    monkeypatch.setenv("OPENCODE_DB", str(moved.rename(tmp_path / "mine")))
    assert [*read()[0]] == ["ses_1"]


def test_damage_is_named_and_holds_up_nothing_else(store, tmp_path):
    store.session("ses_1")
    store.session("ses_loop", "ses_loop")
    for damaged in ('{"type": "tool", "sta', b"\xff", None):
        store.part("ses_1", damaged)
    store.part("ses_1", {"type": "tool", "tool": "read", "state": []})
    store.mistake("ses_1")
    store.path.with_name("opencode-old.db").write_text("no database" * 100)
    sessions, (unreadable, skipped) = read()
    assert len(sessions["ses_1"]) == 3
    assert "opencode-old.db cannot be read: file is not a database" in unreadable
    assert "in ses_1, 3 damaged rows were skipped" in skipped

    with closing(sqlite3.connect(tmp_path / "shop.db")) as other:
        other.execute("CREATE TABLE orders (id)")
    with pytest.raises(InvalidInput, match=r"holds no transcript of .*opencode"):
        read(tmp_path / "shop.db")
