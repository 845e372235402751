"""A close that is stopped at any step is whole or absent, and sending it again counts once."""

import os
import shutil
import subprocess
import sys
from functools import cached_property, partial
from itertools import count, takewhile
from pathlib import Path
from tempfile import mkdtemp

import pytest
from support import counters, replace_in, report, snapshot, vote
from trust.faults import KILLED, in_child, with_fault

from acquis import Brain

LAST = report(session="last", project="blog") | {
    "observations": [
        {"pattern_id": "jitter", "outcome": "validated"},  # graduates again, and enters the spec
        {"pattern_id": "pool", "outcome": "validated"},  # graduates into a new toolkit folder
        {"pattern_id": "cache", "outcome": "rejected", "title": "Cache everything"},
    ]
}
COUNTERS = "SELECT * FROM agent_memory ORDER BY projet, pattern_id"
BLOG = "agent-memory/debug/blog"


class Story:
    """A brain on the eve of a close, and what that close makes of it when nothing goes wrong."""

    def __init__(self, root, sent=LAST):
        self.root, self.sent = root, sent
        self.before, self.rows_before = snapshot(root), Brain(root).sql(COUNTERS)
        whole = self.copy()
        self.events = {event.kind for event in Brain(whole).close(sent).events}
        self.after, self.rows_after = snapshot(whole), Brain(whole).sql(COUNTERS)

    def copy(self, root=None):
        """Without `.acquis/`, whose index is only valid where it was made."""
        target = Path(mkdtemp(dir=self.root.parent), "brain")
        return shutil.copytree(root or self.root, target, ignore=shutil.ignore_patterns(".acquis"))

    def crashes(self, how, start=None, job=None):
        """The brain as each step's fault leaves it, with what its sender was told."""
        for step in count():
            root = self.copy(start)
            close = partial(job or (lambda brain: brain.close(self.sent)), Brain(root))
            if (told := with_fault(close, how, step)) is None:
                assert step > 1
                return
            yield root, told

    @cached_property
    def interrupted(self):
        """A brain in each state that a kill can leave with the report accepted. Copy it to use it."""
        killed = (root for root, _ in self.crashes("kill") if waiting(root))
        return list({frozenset(memory(root).items()): root for root in killed}.values())

    def assert_whole_or_absent(self, root):
        files, rows = memory(root), Brain(root).sql(COUNTERS)
        assert waiting(root) or files in (self.before, self.after)
        assert votes_of(rows) in (votes_of(self.rows_before), votes_of(self.rows_after))
        for path, data in files.items():  # kpi.yml has a third state: counted, not yet graduated
            assert data in (self.before.get(path), self.after.get(path)) or path.endswith("kpi.yml")
        shelved = {Path(path).stem for path in files if path.startswith("toolkit/")}
        assert {row["pattern_id"] for row in rows if row["graduated"]} <= shelved

    def assert_whole(self, root):
        assert snapshot(root) == self.after  # with no staged file left behind
        assert Brain(root).sql(COUNTERS) == self.rows_after
        assert not waiting(root)


def waiting(root):
    return list(root.glob("agent-memory/_inbox/*.json"))


def memory(root):
    return {path: data for path, data in snapshot(root).items() if not path.endswith("acquis-tmp")}


def is_new(root, seen):
    """Whether no earlier fault left the files like this. Many steps change only a staged one."""
    files = memory(root)
    state = frozenset(files.items()), bool(waiting(root)), files == snapshot(root)
    return state not in seen and not seen.add(state)


def votes_of(rows):
    return [(row["projet"], row["pattern_id"], row["validations"]) for row in rows]


@pytest.fixture(scope="module")
def stories():
    return []


@pytest.fixture
def story(stories, tmp_path):
    """Made once, but inside a test, where the home folder is a scratch one. Tests work on copies."""
    if not stories:
        for folder in ("agent-memory", "agents"):  # a bare brain, which is quicker to copy
            (tmp_path / "brain" / folder).mkdir(parents=True)
        brain = Brain(root := tmp_path / "brain")
        vote(brain, "vvv")
        vote(brain, "vv", project="blog")
        vote(brain, "vv", "pool", project="blog", domain="sql")
        (root / "agents/debug.md").write_text("# debug\n\nBe brief.\n")
        stories.append(Story(root))
    assert stories[0].events == {"recorded", "graduated", "enriched"}
    return stories[0]


@pytest.mark.parametrize("how", ["kill", "fail", "full"])
def test_a_retry_counts_once_after_a_fault_at_any_step(story, how):
    seen = set()
    for root, told in story.crashes(how):
        assert told in (KILLED, "done") or "No space left on device. Free some space." in told
        if "waits" in told:
            assert waiting(root) or memory(root) == story.after
        elif told not in (KILLED, "done"):
            assert memory(root) == story.before
        if is_new(root, seen):
            story.assert_whole_or_absent(root)
            Brain(root).close(LAST)
            story.assert_whole(root)


def test_any_later_write_finishes_the_close_even_without_the_cache(story):
    for root in map(story.copy, story.interrupted):
        Brain(root).promote()
        story.assert_whole(root)


@pytest.mark.parametrize(("how", "every"), [("kill", 1), ("full", 4)])
def test_recovery_survives_a_fault_at_any_of_its_own_steps(story, how, every):
    seen = set()
    for crashed in story.interrupted[::every]:
        for root, _ in story.crashes(how, crashed, lambda brain: brain.close([])):
            if is_new(root, seen):
                story.assert_whole_or_absent(root)
                Brain(root).close([])
                story.assert_whole(root)


def test_recovery_keeps_every_hand_edit_made_after_the_crash(story):
    edited = (f"{BLOG}/observations.md", f"{BLOG}/kpi.yml", "agents/debug.md")
    edited += ("toolkit/node/jitter.md", "toolkit/sql/pool.md", f"{BLOG}/validated.md")
    for root in map(story.copy, story.interrupted):
        present = [root / path for path in edited if (root / path).exists()]
        for path in present:
            path.write_bytes(path.read_bytes() + b"# Typed after the crash\n")
        seen = counters(root, folder="debug/blog")["validations"]
        replace_in(root / BLOG / "kpi.yml", f"validations: {seen}", f"validations: {seen + 10}")

        Brain(root).close(LAST)

        assert all(b"# Typed after the crash\n" in path.read_bytes() for path in present)
        assert counters(root, folder="debug/blog")["validations"] == 13
        assert "`jitter`" in (root / "agents/debug.md").read_text()
        assert Brain(root).check() == []


@pytest.mark.parametrize("folder", ["new", "archived", "without its trail"])
def test_a_kill_while_a_folder_is_started_or_brought_back(brain, root, folder):
    if folder != "new":
        vote(brain, "v", project="blog")
    if folder == "archived":
        brain.archive("debug", "blog")
    if folder == "without its trail":
        (root / BLOG / "observations.md").unlink()
    story = Story(root)
    for crashed, _ in story.crashes("kill"):
        Brain(crashed).close(LAST)
        story.assert_whole(crashed)


def test_an_input_that_cannot_all_be_saved_leaves_none_of_its_reports(root):
    story = Story(root, [report(), report()])
    faults = takewhile(lambda fault: "waits" not in fault[1], story.crashes("fail"))
    refused = [root for root, told in faults if told != "done"]
    assert len(refused) > 8
    assert not any(waiting(root) or memory(root) != story.before for root in refused)


def test_a_file_saved_during_a_close_is_planned_on_again(story):
    root = story.copy()

    def close_while_a_person_saves():
        fsync, kpi = os.fsync, root / BLOG / "kpi.yml"

        def saving(descriptor):
            if list(kpi.parent.glob(".*tmp")) and "# mine" not in kpi.read_text():
                kpi.write_text(kpi.read_text() + "# mine\n")
            fsync(descriptor)

        os.fsync = saving
        return [event.kind for event in Brain(root).close(LAST).events]

    assert set(in_child(close_while_a_person_saves)) == story.events
    kpi = f"{BLOG}/kpi.yml"
    assert snapshot(root) == story.after | {kpi: story.after[kpi] + b"# mine\n"}


def test_data_is_synced_before_its_rename_and_the_rename_before_the_next(story, monkeypatch):
    """What a power cut needs, and a kill cannot show."""
    synced, unsynced_folders = set(), set()
    fsync, replace = os.fsync, os.replace

    def syncing(descriptor):
        fsync(descriptor)
        synced.add(inode := os.fstat(descriptor).st_ino)
        unsynced_folders.discard(inode)

    def replacing(source, target):
        synced.remove(os.stat(source).st_ino)
        assert not unsynced_folders
        unsynced_folders.add(os.stat(os.path.dirname(target)).st_ino)
        replace(source, target)

    monkeypatch.setattr(os, "fsync", syncing)
    monkeypatch.setattr(os, "replace", replacing)
    Brain(root := story.copy()).close(LAST)
    assert not unsynced_folders
    story.assert_whole(root)


ON_A_SMALL_DISK = """
import gc, os, shutil, sys
from itertools import count
from pathlib import Path
from acquis import AcquisError, Brain
from support import snapshot
from trust.test_crashes import LAST, Story, memory

story, disk = Story(Path(sys.argv[1])), Path(sys.argv[2])
for free_pages in count():
    root = shutil.copytree(story.root, disk / "brain")
    Brain(root).index()
    gc.collect()  # an earlier brain's open index would otherwise free its pages in mid-close
    room = os.statvfs(disk)
    (disk / "ballast").write_bytes(bytes((room.f_bavail - free_pages) * room.f_bsize))
    try:
        Brain(root).close(LAST)
        break
    except AcquisError as error:
        assert "Free some space" in str(error), error
    assert memory(root) == story.before
    story.assert_whole_or_absent(root)
    (disk / "ballast").unlink()
    Brain(root).close(LAST)
    story.assert_whole(root)
    shutil.rmtree(root)
story.assert_whole(root)
print(free_pages)
"""


def test_a_disk_that_is_really_full_changes_nothing(story, tmp_path, request):
    """A small tmpfs, mounted where only this test sees it, with one more free page each time."""
    (disk := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=2m small "$0" && exec "$@"'
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], check=False).returncode:
        pytest.skip("this system does not let a test mount a disk of its own")
    done = subprocess.run(
        [*mounted, sys.executable, "-c", ON_A_SMALL_DISK, story.root, disk],
        env=os.environ | {"PYTHONPATH": str(request.config.rootpath / "tests")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 5


@pytest.mark.parametrize("field", ["title", "lesson", "context", "domain"])
def test_recovery_keeps_a_hand_edit_to_the_very_text_that_it_brought(root, field):
    sent = report("noted", context="When")
    Brain(root).close(sent)
    said, kpi = counters(root)[field], root / "agent-memory/debug/shop/kpi.yml"
    replace_in(kpi, f"{field}: {said}", f"{field}: general")
    edited = snapshot(root)
    Brain(root).close(sent)  # as after a kill just before the report left the inbox
    assert snapshot(root) == edited
