"""The index follows the files, whatever is done to them, and never writes one."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BY_HAND, replace_in, snapshot

from acquis.errors import BrokenFile
from acquis.formats.kpi import KpiFile
from acquis.index import Index, freshness, loading
from acquis.layout import Layout
from acquis.recall.search import search

SHOP = "agent-memory/debug/boutique/kpi.yml"


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(BY_HAND, tmp_path / "brain")


@pytest.fixture
def index(root):
    with Index(Layout(root)) as index:
        yield index


@pytest.fixture
def aged(monkeypatch):
    """Every timestamp is old enough to be trusted."""
    monkeypatch.setattr(freshness.time, "time_ns", lambda: 2**62)


def validations(index):
    return index.holdings(["jeton-par-locataire"])[0].pattern.validations


def test_a_hand_kept_brain_is_indexed_as_it_is(root, index):
    before = snapshot(root)
    assert index.refresh() == {"patterns": 5, "folders": 3, "toolkit": 1, "changed": 6}
    assert index.query("SELECT agent, projet, pattern_id, ready FROM v_graduation_candidates") == [
        {"agent": "debug", "projet": "boutique", "pattern_id": "jeton-par-locataire", "ready": 1}
    ]
    assert index.refresh()["changed"] == 0
    assert snapshot(root) == before


def test_a_question_reads_only_the_files_it_needs(index):
    search(index, "base", agent="vps", project="boutique")
    assert index.refresh()["changed"] == 4  # debug's spec, two folders and one trail


def test_an_edit_that_keeps_size_and_date_is_seen(root, index, aged):
    assert validations(index) == 3
    was = (root / SHOP).stat()
    replace_in(root / SHOP, "validations: 3", "validations: 7")
    os.utime(root / SHOP, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert validations(index) == 7


def test_an_edit_within_one_clock_tick_is_seen(root, index, monkeypatch):
    frozen, real = (root / SHOP).stat(), os.stat
    monkeypatch.setattr(freshness.time, "time_ns", lambda: frozen.st_ctime_ns)
    monkeypatch.setattr(
        os, "stat", lambda p, **k: frozen if str(p).endswith(SHOP) else real(p, **k)
    )
    assert validations(index) == 3
    replace_in(root / SHOP, "validations: 3", "validations: 7")
    monkeypatch.setattr(freshness.time, "time_ns", lambda: 2**62)
    assert validations(index) == 7


def test_rows_follow_the_settings(root, index, aged):
    (root / SHOP).write_text("patterns: [{pattern_id: a, validations: 4, rejections: 1}]")
    state = "SELECT seuil_graduation, ready FROM agent_memory WHERE pattern_id = 'a'"
    assert index.query(state) == [{"seuil_graduation": 3, "ready": 0}]
    (root / "acquis.toml").write_text("threshold = 2\n[projects.blog]\nprivate = true\n")
    assert index.query(state) == [{"seuil_graduation": 2, "ready": 1}]
    assert Index(Layout(root)).settings().private_projects == {"blog"}


def test_broken_settings_are_reported_and_the_defaults_serve(root, index):
    (root / "acquis.toml").write_text("threshold = \n")
    with pytest.raises(BrokenFile, match=r"acquis\.toml:1"):
        index.settings()
    assert validations(index) == 3
    assert [problem.path for problem in index.problems()] == ["acquis.toml"]


def test_a_broken_file_is_skipped_and_remembered_until_mended(root, index):
    index.refresh()
    good = (root / SHOP).read_bytes()
    (root / SHOP).write_text("patterns:\n  - pattern_id: [\n")
    assert {holding.place.label for holding in index.holdings()} == {
        "debug/facturation",
        "vps/boutique",
    }
    assert [problem.path for problem in Index(Layout(root)).problems()] == [SHOP]
    (root / SHOP).write_bytes(good)
    assert index.problems() == []


def test_a_broken_toolkit_file_still_holds_its_id(root, index):
    (root / "toolkit/docker/Taken.md").write_text("---\npattern_id: [\n---\n")
    assert index.toolkit(["taken", "free"]) == {"taken": None}
    assert [entry.pattern_id for entry in index.entries()] == ["volumes-nommes"]


def test_of_two_files_with_one_id_the_scribes_own_is_the_entry(root, index):
    (root / "toolkit/zz").mkdir()
    (root / "toolkit/zz/volumes-nommes.md").write_text(
        "---\nstatus: active\nproven_in: [a/b]\n---\n# T\n"
    )
    assert index.toolkit()["volumes-nommes"].path == "toolkit/zz/volumes-nommes.md"


def test_an_archived_folder_is_evidence_but_no_row_and_no_hit(root, index):
    replace_in(root / SHOP, "graduated: false", "graduated: true")
    index.refresh()
    (root / "agent-memory/_archive").mkdir()
    (root / "agent-memory/debug").rename(root / "agent-memory/_archive/debug")
    assert index.query("SELECT DISTINCT agent FROM agent_memory") == [{"agent": "vps"}]
    assert [holding.place.archived for holding in index.holdings(["jeton-par-locataire"])] == [
        True,
        True,
    ]
    assert index.graduated_by("Debug") == {"jeton-par-locataire"}
    assert search(index, "jeton", agent="debug", project="boutique", everyone=True) == []


@pytest.mark.parametrize("python", [sys.executable, "/no/such/python", shutil.which("true")])
def test_a_second_process_changes_nothing_but_the_time(root, index, monkeypatch, python):
    (root / "acquis.toml").write_text("threshold = 2\n")
    (root / "agent-memory/debug/facturation/kpi.yml").write_text("patterns: [")
    index.refresh()
    alone, parsed_here = everything(index), []
    monkeypatch.setattr(freshness, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(
        loading, "KpiFile", lambda *given: parsed_here.append(given) or KpiFile(*given)
    )
    helped = python == sys.executable
    monkeypatch.setattr(sys, "executable", python)
    index.refresh(rebuild=True)
    assert everything(index) == alone
    assert len(parsed_here) == (1 if helped else 3)


WORDS = st.lists(st.sampled_from(["cache", "retry", "jitter", "pool", "连接"]), max_size=3).map(
    " ".join
)
ITEMS = st.dictionaries(st.sampled_from("abc"), st.tuples(WORDS, WORDS, st.integers(0, 4)))
KPI = ITEMS.map(
    lambda items: (
        "patterns:\n"
        + "".join(
            f"- {{pattern_id: {key}, title: '{title}', lesson: '{lesson}', validations: {count}}}\n"
            for key, (title, lesson, count) in items.items()
        )
    )
)
CONTENTS = {
    "agent-memory/x/p/kpi.yml": KPI,
    "agent-memory/y/p/kpi.yml": KPI,
    "agent-memory/_archive/x/q/kpi.yml": KPI,
    "agent-memory/x/p/observations.md": WORDS.map(
        "**Pattern tried:** {}\n**KPI impact:** `a`\n".format
    ),
    "toolkit/d/a.md": WORDS.map("# {}\n".format),
    "toolkit/e/a.md": WORDS,
    "agents/x.md": st.just("<!-- acquis:begin -->\n- `a`\n<!-- acquis:end -->\n"),
    "acquis.toml": st.integers(1, 4).map("threshold = {}".format),
}
EDITS = st.one_of(
    st.tuples(st.just(path), content | st.sampled_from([None, "---\na: [\n---\n"]), st.booleans())
    for path, content in CONTENTS.items()
)


def everything(index):
    tables = ("agent_memory", "archived_memory", "prose", "toolkit", "specs")
    return (
        [sorted(map(repr, index.query(f"SELECT * FROM {table}"))) for table in tables],
        index.holdings(),
        index.problems(),
        [
            search(index, "cache retry pool 连接", agent="x", project="p", everyone=e)
            for e in (False, True)
        ],
        index.query("SELECT count(*) FROM occurrences"),
    )


@settings(max_examples=30)
@given(st.lists(EDITS, min_size=4, max_size=14))
def test_an_incremental_index_equals_a_fresh_one(edits):
    with tempfile.TemporaryDirectory() as folder, Index(Layout(folder)) as index:
        Path(folder, "agent-memory").mkdir()
        for name, content, whole in edits:
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink(missing_ok=True)
            else:
                path.write_text(content, encoding="utf-8")
            index.refresh() if whole else search(index, "cache", agent="x", project="p")
        incremental = everything(index)
        shutil.rmtree(Path(folder, ".acquis"))
        assert everything(index) == incremental
        index.refresh(rebuild=True)
        assert everything(index) == incremental
