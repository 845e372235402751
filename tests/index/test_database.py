"""Whatever happens to the index file, questions get their answers."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support import BY_HAND, acquis, replace_in

from acquis.errors import AcquisError, InvalidInput
from acquis.index import Index, database
from acquis.layout import Layout
from acquis.recall.search import search


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(BY_HAND, tmp_path / "brain")


@pytest.fixture
def index(root):
    with Index(Layout(root)) as index:
        index.refresh()
        yield index


@pytest.fixture
def file(root, index):
    return root / ".acquis/index.db"


def found(index, query="locataire"):
    return [hit.pattern_id for hit in search(index, query, agent="debug", project="boutique")]


def run_on(file, sql):
    with closing(sqlite3.connect(file)) as db, db:
        return db.execute(sql).fetchall()


DAMAGE = {
    "deleted": lambda file: shutil.rmtree(file.parent),
    "emptied": lambda file: file.write_bytes(b""),
    "garbage": lambda file: file.write_bytes(b"not a database" * 999),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:9000]),
    "outdated": lambda file: run_on(file, "PRAGMA user_version = 9999"),
    "table dropped": lambda file: run_on(file, "DROP TABLE agent_memory"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kept_open", [True, False])
def test_a_damaged_index_is_rebuilt(root, index, file, damage, kept_open):
    DAMAGE[damage](file)
    index = index if kept_open else Index(Layout(root))
    assert index.query("SELECT count(*) AS n FROM agent_memory") == [{"n": 5}]
    assert found(index) == ["jeton-par-locataire"]
    assert run_on(file, "SELECT count(*) FROM agent_memory") == [(5,)]


def test_damage_to_any_one_page_is_survived(root, index, file):
    for page in range(file.stat().st_size // 4096):
        with Index(Layout(root)) as mended:
            mended.refresh(rebuild=True)
        with file.open("r+b") as opened:
            opened.seek(page * 4096)
            opened.write(b"\xff" * 4096)
        with Index(Layout(root)) as damaged:
            assert found(damaged) == ["jeton-par-locataire"]
            assert len(damaged.query("SELECT * FROM agent_memory")) == 5


def test_an_index_that_came_with_a_copy_is_not_believed(root, file, tmp_path):
    run_on(file, "UPDATE agent_memory SET validations = 99")
    copy = shutil.copytree(root, tmp_path / "clone")
    assert Index(Layout(copy)).query("SELECT max(validations) AS n FROM agent_memory") == [{"n": 4}]


def test_where_the_index_cannot_be_written_memory_serves(root):
    (root / ".acquis").write_text("a file, where a folder should be")
    assert found(Index(Layout(root))) == ["jeton-par-locataire"]


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_index_still_gives_fresh_answers(root, file, lock, monkeypatch):
    monkeypatch.setattr(database, "_PATIENCE_MS", 10**9)  # to wait at all would be to hang
    replace_in(root / "agent-memory/debug/boutique/kpi.yml", "jamais dans", "zanzibar dans")
    with closing(sqlite3.connect(file)) as other:
        other.execute(f"BEGIN {lock}")
        assert found(Index(Layout(root), wait=False), "zanzibar") == ["jeton-par-locataire"]
        assert file.exists()


def test_an_open_index_sees_what_another_process_indexed(root, index):
    assert found(index, "zanzibar") == []
    replace_in(root / "agent-memory/debug/boutique/kpi.yml", "jamais dans", "zanzibar dans")
    acquis("index", "--brain", root)
    assert found(index, "zanzibar") == ["jeton-par-locataire"]


def test_looking_creates_no_brain(tmp_path):
    assert Index(Layout(tmp_path / "typo")).holdings() == []
    assert not (tmp_path / "typo").exists()


def test_many_processes_mend_and_rebuild_one_index(root, file):
    file.write_bytes(b"not a database" * 999)
    script = """if True:
        import sys
        from acquis.index import Index
        from acquis.layout import Layout
        index = Index(Layout(sys.argv[1]))
        sys.stdin.read()
        print(len(index.holdings()), index.refresh(int(sys.argv[2]) % 4 == 0)["patterns"])
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    running = [
        subprocess.Popen([sys.executable, "-c", script, root, str(n)], **pipes) for n in range(32)
    ]
    for process in running:
        process.stdin.close()
    assert {process.stdout.read() for process in running} == {"5 5\n"}
    assert {process.wait() for process in running} == {0}
    assert run_on(file, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM agent_memory",
        "WITH x AS (SELECT 1) UPDATE agent_memory SET validations = 9",
        "CREATE TEMP TABLE t (x)",
        "DROP VIEW v_graduation_candidates",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "VACUUM",
        "BEGIN EXCLUSIVE",
        "PRAGMA query_only = OFF",
        "PRAGMA journal_mode = WAL",
        "PRAGMA user_version = 7",
        "UPDATE sqlite_master SET sql = ''",
        "INSERT INTO search (search) VALUES ('delete-all')",
        "SELECT load_extension('other')",
        "SELECT 1; DELETE FROM agent_memory",
        "SELECT '\ud800'",
        "SELECT 1\0",
        "SELEC 1",
        "",
    ],
)
def test_sql_that_is_not_one_read_is_refused(index, file, scratch_home, sql):
    before = run_on(file, "SELECT * FROM agent_memory"), file.stat().st_ino
    with pytest.raises(InvalidInput, match="query: "):
        index.query(sql)
    assert (run_on(file, "SELECT * FROM agent_memory"), file.stat().st_ino) == before
    assert not list((scratch_home / "work").iterdir())
    assert index.refresh(rebuild=True)["patterns"] == 5


def test_sql_may_read_in_every_way(index):
    assert index.query(
        "WITH RECURSIVE n(i) AS (SELECT 1) SELECT i, x'ff' AS i, 1e999 AS big FROM n"
    ) == [{"i": 1, "i:1": "ff", "big": "inf"}]
    assert index.query("PRAGMA table_info(agent_memory)")[1]["name"] == "projet"
    assert index.query("SELECT value FROM json_each('[7]')") == [{"value": 7}]


def test_the_commands(root):
    assert acquis("index", "--rebuild", "--brain", root, "--json").json["patterns"] == 5
    query = "SELECT projet FROM v_graduation_candidates"
    assert acquis("sql", query, "--brain", root, "--json").json == {
        "rows": [{"projet": "boutique"}]
    }
    assert (
        "jeton-par-locataire" in acquis("sql", "SELECT * FROM agent_memory", "--brain", root).stdout
    )
    assert (
        "'agent_memory'"
        in acquis("sql", "SELECT * FROM agent_memry", "--brain", root, expect=2).stderr
    )


def test_an_old_sqlite_is_named(index, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(AcquisError, match=r"needs SQLite 3\.32 .* has 3\.31\.1\. Install"):
        found(index)


def test_an_sqlite_without_fts5_is_named(root, monkeypatch):
    connect = sqlite3.connect

    def without_fts5(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_authorizer(
            lambda _, __, module, *___: sqlite3.SQLITE_DENY if module == "fts5" else 0
        )
        return db

    monkeypatch.setattr(sqlite3, "connect", without_fts5)
    with Index(Layout(root)) as index, pytest.raises(AcquisError, match="without FTS5"):
        found(index)
