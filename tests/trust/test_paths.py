"""No name or link leads a write out of the brain, and no folder or console makes it crash."""

import os
import shutil
import tempfile
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from support import acquis, counters, report, snapshot, vote
from trust.faults import in_child

from acquis import AcquisError, Brain, InvalidInput
from acquis.layout import Layout
from acquis.model import Edit
from acquis.store.commit import commit

NAMES = ("agent", "project", "stack", "pattern_id", "domain")
NOBODY = 65534


def folders(root):
    return sorted(path.parent.name for path in root.glob("agent-memory/*/*/kpi.yml"))


@pytest.mark.parametrize("name", ["..", "../x", "/tmp/x", "a\\b", "．．／x", ".\u200b.", "???"])
def test_a_name_that_could_be_a_path_is_refused(brain, root, name):
    before = snapshot(root)
    for field in NAMES:
        with pytest.raises(InvalidInput, match=f"{field}: .* Use a plain name"):
            brain.close(report(**{field: name}))
    assert snapshot(root) == before


def test_a_name_typed_in_a_file_cannot_steer_a_graduation(brain, root):
    (path := root / "agent-memory/debug/shop/kpi.yml").parent.mkdir(parents=True)
    path.write_text("patterns:\n- {pattern_id: ../../x, domain: ../../y, validations: 3, title: T}")
    brain.promote()
    assert [name for name in snapshot(root.parent) if name.endswith("x.md")] == [
        "brain/toolkit/y/x.md"
    ]


@pytest.mark.parametrize(
    "name",
    [
        "agent-memory",
        "agent-memory/debug",
        "agent-memory/debug/shop",
        "agent-memory/debug/shop/kpi.yml",
        "agent-memory/debug/shop/observations.md",
        "agent-memory/debug/shop/validated.md",
        "agent-memory/_sessions",
        "agent-memory/_inbox",
        "agent-memory/_decisions",
        "agent-memory/_archive",
        "toolkit",
        "toolkit/node",
        "toolkit/node/jitter.md",
        "agents",
        "agents/debug.md",
        ".acquis",
        ".acquis/lock",
        ".acquis/index.db",
        ".acquis/.gitignore",
    ],
)
def test_no_link_leads_a_write_outside(brain, root, tmp_path, name):
    brain.close([report(project=project) for project in ("shop", "blog") for _ in range(3)])
    (outside := tmp_path / "outside").mkdir()
    if not (root / name).exists():
        (root / name).mkdir()
    (root / name).symlink_to(shutil.move(root / name, outside / "moved"))
    before, brain = (snapshot(outside), sorted(outside.rglob("*"))), Brain(root)

    for write in (
        lambda: brain.close([report(pattern_id="new") for _ in range(3)]),
        lambda: brain.edit("jitter", lesson="Reworded"),
        lambda: brain.withdraw("jitter"),
        lambda: brain.archive("debug", "shop"),
        lambda: brain.index(rebuild=True),
        lambda: Brain.init(root),
    ):
        with suppress(AcquisError):
            write()

    assert (snapshot(outside), sorted(outside.rglob("*"))) == before


def test_links_that_stay_inside_are_followed_and_kept(root, tmp_path):
    (tmp_path / "shortcut").symlink_to(root)
    (root / "shared.md").write_text("Mine\n")
    (root / "agents/debug.md").symlink_to("../shared.md")
    brain = Brain(tmp_path / "shortcut")
    brain.close([report(project=project) for project in ("shop", "blog") for _ in range(3)])
    assert "`jitter`" in (root / "shared.md").read_text()
    assert (root / "agents/debug.md").is_symlink()


@pytest.mark.parametrize(
    ("role", "path", "after"),
    [
        ("metabolism-scribe", "toolkit/node/jitter.md", b""),
        ("metabolism-scribe", "agent-memory/debug/shop/observations.md", b"rewritten"),
        ("toolkit-scribe", "agent-memory/debug/shop/kpi.yml", b""),
        ("toolkit-scribe", "toolkit/node/jitter.md", b"another body"),
        ("scribe", "agents/debug.md", b"not what the person wrote"),
        ("agent-review", "agents/debug.md", b""),
        ("person", "../outside", b""),
    ],
)
def test_a_role_writes_only_in_its_zone(brain, root, role, path, after):
    vote(brain, "vvv")
    (root / "agents/debug.md").write_text("Mine\n")
    before, layout = snapshot(root.parent), Layout(root)
    with pytest.raises(AcquisError, match=f"{role} may not"):
        commit(layout, [Edit(role, path, layout.read(path), after)])
    assert snapshot(root.parent) == before


def test_case_and_unicode_forms_are_one_folder_which_keeps_its_spelling(brain, root):
    spelled = unicodedata.normalize("NFD", "Mon Café")
    (root / "agent-memory/Debug" / spelled).mkdir(parents=True)
    for project, pattern_id in (
        ("mon-café", "Été"),
        ("MON CAFÉ", "e\u0301te\u0301"),
        (spelled, "ÉTÉ"),
    ):
        brain.close(report(pattern_id=pattern_id, project=project))
    assert folders(root) == [spelled]
    assert counters(root, "été", f"Debug/{spelled}")["validations"] == 3


def test_names_that_differ_stay_apart_and_none_is_reserved(brain, root):
    kept = ["c", "c++", "c#", "v1.10", "v1.1", "日本", "中国", "côte", "cote"]
    changed = {"CON": "con_", "nul.txt": "nul_.txt", "COM¹": "com1_", "_inbox": "inbox", "a.": "a"}
    long = ["é" * 200 + end for end in "ab"]
    brain.close([report(project=name) for name in (*kept, *changed, *long)])
    made = set(folders(root))
    assert made >= {*kept, *changed.values()}
    assert len(made) == len(kept) + len(changed) + len(long)


def test_a_file_where_a_folder_must_go_is_named(brain, root):
    (root / "agent-memory/debug").write_text("my notes")
    with pytest.raises(AcquisError, match="A file is where a folder must go"):
        brain.close(report())
    assert (root / "agent-memory/debug").read_text() == "my notes"


@pytest.mark.parametrize("console", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C"}])
def test_a_console_that_is_not_utf8(brain, root, console):
    environment = os.environ | {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"} | console
    vote(brain, "vvv", "été-日本", project="café", title="✅ 日本")
    for arguments in (
        ["close", "--outcome=validated", "--title=Réessayer 日本", "--project=café"],
        ["status"],
        ["why", "été-日本"],
        ["recall", "lesson", "--everyone"],
    ):
        assert acquis(*arguments, "--brain", root, env=environment, errors="replace").stdout
    assert counters(root, "réessayer-日本", "default/café")
    assert brain.check() == []


@pytest.fixture
def guarded():
    """A brain that `as_a_user` can reach, which the test's own folder may not be."""
    with tempfile.TemporaryDirectory() as folder:
        brain = Brain.init(folder)
        vote(brain, "vvv")
        vote(brain, "vv", "pool")
        brain.recall("jitter", everyone=True), brain.status(), brain.check(), brain.audit()
        yield Path(folder)


def as_a_user(root, job):
    """Permissions mean nothing to root. Whatever the job imports must be loaded already."""

    def unprivileged():
        if os.geteuid() == 0:
            for path in (root, *root.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        os.chdir(root)
        return job(Brain(root))

    return in_child(unprivileged)


@pytest.mark.parametrize("cache", [shutil.rmtree, lambda _: None])
def test_a_read_only_brain_is_read_and_a_close_says_why_it_cannot(guarded, cache):
    cache(guarded / ".acquis")
    before = snapshot(guarded)
    for path in (*guarded.rglob("*"), guarded):
        path.chmod(0o555 if path.is_dir() else 0o444)

    def read(brain):
        hits = brain.recall("jitter", everyone=True)
        return [hits[0].pattern_id, len(brain.status().patterns), brain.check()]

    assert as_a_user(guarded, read) == ["jitter", 2, []]
    refusal = as_a_user(guarded, lambda brain: brain.close(report()))
    assert refusal == "cannot write agent-memory/_inbox: Permission denied. Make it writable."
    assert snapshot(guarded) == before


@pytest.mark.parametrize("name", ["toolkit/node", "agent-memory/debug/shop/kpi.yml"])
def test_one_read_only_path_changes_nothing_and_the_report_waits(guarded, name):
    before = snapshot(guarded)
    (guarded / name).chmod(0o555)

    refusal = as_a_user(guarded, lambda brain: brain.close(report(pattern_id="pool")))

    assert f"cannot write {name}" in refusal and "Nothing is lost" in refusal
    assert snapshot(guarded) == before
    (guarded / name).chmod(0o750)
    assert [event.kind for event in Brain(guarded).promote().events] == ["recorded", "graduated"]
    assert (guarded / name).stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("name", ["agent-memory/debug", "toolkit/node", "toolkit/node/jitter.md"])
def test_what_cannot_be_read_is_reported_and_withdraws_nothing(guarded, name):
    before = snapshot(guarded)
    (guarded / name).chmod(0)

    def job(brain):
        return [brain.promote().events, [problem.path for problem in brain.check()]]

    assert as_a_user(guarded, job) == [[], [name]]
    (guarded / name).chmod(0o755)
    assert snapshot(guarded) == before
