"""Random closes, corrections, hand edits and decisions, against a model written from the rules."""

import re
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import yaml
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import report, snapshot

from acquis import Brain

FOLDERS = st.sampled_from(
    [("debug", "shop"), ("debug", "billing"), ("ops", "shop"), ("ops", "vps"), ("ops", "blog")]
)
IDS = st.sampled_from(["a", "a", "b"])
OUTCOMES = st.sampled_from(["validated"] * 5 + ["rejected", "rejected", "partial", "noted"])


class Evidence:
    def __init__(self):
        self.votes = {}  # by session, in order of first appearance
        self.by_hand = 0
        self.graduated = False

    def counters(self):
        counted = [o for o in self.votes.values() if o in ("validated", "rejected")]
        return counted.count("validated") + self.by_hand, counted.count("rejected"), counted[-5:]

    def failing(self):
        validations, rejections, recent = self.counters()
        return rejections > 0 and (validations <= 2 * rejections or recent.count("rejected") >= 3)

    def judge(self, vetoed):
        validations, rejections, recent = self.counters()
        ready = validations - 2 * rejections >= 2 and "rejected" not in recent[-3:]
        keeps = not (vetoed or self.failing() or validations < 2)
        self.graduated = keeps and (self.graduated or ready)


class Ladder(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.root = Path(tempfile.mkdtemp()) / "brain"
        self.brain = Brain.init(self.root)
        (self.root / "acquis.toml").write_text("threshold = 2\n")
        self.model = defaultdict(Evidence)
        self.sent, self.vetoed, self.archived = [], set(), set()
        self.settled, self.kept = True, {}

    def teardown(self):
        if hasattr(self, "root"):
            shutil.rmtree(self.root.parent)

    def kpi(self, folder):
        base = "agent-memory/_archive" if folder in self.archived else "agent-memory"
        return self.root.joinpath(base, *folder, "kpi.yml")

    def send(self, folder, key, outcome, session):
        sent = report(outcome, key, session=session, agent=folder[0], project=folder[1])
        self.brain.close(sent)
        self.archived.discard(folder)
        self.model[folder, key].votes[session] = outcome
        self.model[folder, key].judge(key in self.vetoed)
        return sent

    def judge(self, only=None):
        for (_, key), evidence in self.model.items():
            if only in (None, key):
                evidence.judge(key in self.vetoed)

    @rule(folder=FOLDERS, key=IDS, outcomes=st.lists(OUTCOMES, min_size=1, max_size=3))
    def close(self, folder, key, outcomes):
        for outcome in outcomes:
            self.sent.append((folder, key, f"s{len(self.sent)}"))
            self.send(folder, key, outcome, self.sent[-1][2])

    @rule(folders=st.lists(FOLDERS, min_size=2, max_size=3, unique=True), works=st.booleans())
    def try_in_several_folders(self, folders, works):
        for folder in folders:
            self.close(folder, "a", ["validated", "validated"] if works else ["rejected"])

    @precondition(lambda self: self.sent)
    @rule(data=st.data(), outcome=OUTCOMES)
    def correct_and_send_again(self, data, outcome):
        folder, key, session = data.draw(st.sampled_from(self.sent))
        sent = self.send(folder, key, outcome, session)
        before = snapshot(self.root)
        self.brain.close(sent)
        assert snapshot(self.root) == before

    @precondition(lambda self: self.sent)
    @rule(data=st.data(), share=st.integers(0, 3))
    def edit_a_counter_by_hand(self, data, share):
        folder, key, _ = data.draw(st.sampled_from(self.sent))
        evidence, path = self.model[folder, key], self.kpi(folder)
        evidence.by_hand, self.settled = share, False
        counter = rf"(?s)(pattern_id: {key}\n.*?validations: )\d+"
        path.write_text(
            re.sub(counter, rf"\g<1>{evidence.counters()[0]}", path.read_text(), count=1)
        )

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def comment_by_hand(self, data):
        path = self.kpi(data.draw(st.sampled_from(self.sent))[0])
        path.write_text("# mine\n" + path.read_text())

    @rule()
    def promote_twice(self):
        self.brain.promote()
        self.judge()
        self.settled, before = True, snapshot(self.root)
        assert self.brain.promote().events == ()
        assert snapshot(self.root) == before

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def veto_or_lift(self, data):
        _, key, _ = data.draw(st.sampled_from(self.sent))
        (self.brain.approve if key in self.vetoed else self.brain.withdraw)(key)
        self.vetoed ^= {key}
        self.judge(key)

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def archive_or_restore(self, data):
        folder, _, _ = data.draw(st.sampled_from(self.sent))
        (self.brain.restore if folder in self.archived else self.brain.archive)(*folder)
        self.archived ^= {folder}

    @rule()
    def delete_the_cache(self):
        shutil.rmtree(self.root / ".acquis", ignore_errors=True)

    @invariant()
    def the_files_hold_the_models_counters(self):
        for (folder, key), evidence in self.model.items():
            items = yaml.load(self.kpi(folder).read_text(), yaml.CSafeLoader)["patterns"]
            (item,) = [item for item in items if item["pattern_id"] == key]
            assert (item["validations"], item["rejections"], item["recent"]) == evidence.counters()
            assert item["graduated"] == evidence.graduated

    @precondition(lambda self: self.settled)
    @invariant()
    def the_toolkit_and_the_specs_follow_the_evidence(self):
        for key in "ab":
            held = {folder: evidence for (folder, k), evidence in self.model.items() if k == key}
            graduated = [folder for folder, evidence in held.items() if evidence.graduated]
            proven = len({project for _, project in graduated})
            failing = len(
                {project for (_, project), evidence in held.items() if evidence.failing()}
            )
            entry = self.root / f"toolkit/node/{key}.md"
            active = entry.exists() and "status: active" in entry.read_text()
            assert active == (proven > 0 and failing <= proven)
            specs = {
                p.stem for p in (self.root / "agents").iterdir() if f"`{key}`" in p.read_text()
            }
            assert specs == {agent for agent, _ in graduated if proven >= 2 and proven > failing}

    @invariant()
    def nothing_is_deleted(self):
        now = {path.replace("/_archive", ""): data for path, data in snapshot(self.root).items()}
        for path, data in self.kept.items():
            assert now[path].count(b"# mine") >= data.count(b"# mine")
            if path.endswith(("observations.md", ".jsonl")) or "_decisions" in path:
                assert now[path].startswith(data)
        self.kept = now

    @invariant()
    def the_index_equals_a_fresh_one_and_reading_writes_nothing(self):
        before, copy = snapshot(self.root), self.root.with_name("copy")
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns(".acquis"))
        answers = [
            (
                brain.sql("SELECT * FROM agent_memory ORDER BY agent, projet, pattern_id"),
                brain.recall("the lesson", agent="debug", project="shop"),
                brain.status().patterns,
                brain.check(),
            )
            for brain in (self.brain, Brain(copy))
        ]
        assert answers[0] == answers[1]
        assert len(answers[0][0]) == sum(folder not in self.archived for folder, _ in self.model)
        assert answers[0][3] == []
        assert snapshot(self.root) == before


TestLadder = Ladder.TestCase
TestLadder.settings = settings(max_examples=20, stateful_step_count=25)
