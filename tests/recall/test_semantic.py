import shutil
import sys

import pytest
from support import acquis, replace_in

from acquis import Brain
from acquis.errors import AcquisError
from acquis.layout import Layout
from acquis.recall.model_files import locate
from acquis.settings import Settings

HERE = {"agent": "debug", "project": "shop"}
LESSONS = {"disk": "Prune old images when the disk is full", "retry": "Retry payments with jitter"}
OTHER_WORDS = "running out of storage space"


@pytest.fixture(autouse=True)
def wanted(scratch_home, monkeypatch, learn):
    learn(**LESSONS)
    monkeypatch.delenv("ACQUIS_SEMANTIC")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The real model, in a folder. It comes from the hub, or from the user's cache of it."""
    pytest.importorskip("onnxruntime")
    folder = tmp_path_factory.mktemp("model")
    try:
        files = locate(Layout(folder), Settings().model, download=True)
    except AcquisError as reason:
        if "could not be fetched" not in str(reason):
            raise
        pytest.skip(str(reason))
    assert locate(Layout(folder), Settings().model, download=False) == files
    for file in files:
        shutil.copy(file, folder)
    return folder


@pytest.fixture
def with_model(root, model):
    (root / "acquis.toml").write_text(f"model = '{model}'\n")


def warnings_of(root):
    """What two searches say, each in a brain opened anew."""
    said = []
    for _ in range(2):
        assert [
            hit.pattern_id for hit in Brain(root, warn=said.append).recall("jitter", **HERE)
        ] == ["retry"]
    return said


def test_without_the_extra_keywords_serve_and_say_so_once(root, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    [said] = warnings_of(root)
    assert "'semantic' extra" in said
    assert Brain(root).index()["vectors"] == 0


def test_a_search_never_fetches_the_model(root, monkeypatch):
    hub = pytest.importorskip("huggingface_hub")
    monkeypatch.setattr(hub, "hf_hub_download", lambda *_: pytest.fail("it went to the network"))
    (root / "acquis.toml").write_text("model = 'example/not-in-the-cache'\n")
    [said] = warnings_of(root)
    assert "acquis index" in said


def test_a_folder_that_is_no_model_is_named(root):
    pytest.importorskip("onnxruntime")
    (root / "junk").mkdir()
    for name in ("tokenizer.json", "model.onnx"):
        (root / "junk" / name).write_text("junk")
    (root / "acquis.toml").write_text("model = 'junk'\n")
    [said] = warnings_of(root)
    assert "junk/model.onnx cannot be used" in said


def test_turned_off_it_says_nothing(root):
    (root / "acquis.toml").write_text("semantic = false\n")
    assert warnings_of(root) == []


def test_meaning_finds_what_no_word_does_and_only_in_scope(with_model, ids, monkeypatch):
    assert ids(OTHER_WORDS) == ids(OTHER_WORDS, agent="other", everyone=True) == ["disk"]
    assert ids(OTHER_WORDS, agent="other") == ids("a recipe for lemon cake \ud800") == []
    monkeypatch.setenv("ACQUIS_SEMANTIC", "0")
    assert ids(OTHER_WORDS) == []


def test_vectors_are_kept_by_content(with_model, brain, root, ids, monkeypatch):
    from acquis.recall import vectors

    assert brain.index()["vectors"] == 2
    encoded, encode = [], vectors._encode
    monkeypatch.setattr(
        vectors, "_encode", lambda e, document: encoded.append(document[0]) or encode(e, document)
    )
    replace_in(root / "agent-memory/debug/shop/kpi.yml", "Retry payments", "Repeat payments")
    brain.index(rebuild=True)
    assert (ids(OTHER_WORDS), encoded) == (["disk"], ["retry"])


def test_a_damaged_cache_is_replaced_and_the_command_stays_quiet(with_model, brain, root):
    brain.index()
    (root / ".acquis/vectors.db").write_bytes(b"junk" * 999)
    done = acquis("recall", OTHER_WORDS, "--everyone", "--brain", root, "--json")
    assert ([hit["pattern_id"] for hit in done.json["results"]], done.stderr) == (["disk"], "")
    assert (root / ".acquis/vectors.db").read_bytes().startswith(b"SQLite")
