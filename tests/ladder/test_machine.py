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
from acquis.model import Text
from acquis.names import longer_id

FOLDERS = st.sampled_from(
    [("debug", "shop"), ("debug", "billing"), ("ops", "shop"), ("ops", "vps"), ("ops", "blog")]
)
IDS = st.sampled_from(["a", "a", "b"])
TEXTS = st.sampled_from(["Do it.", "Do it.", "Never do it."])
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

    def judge(self, vetoed, reinstated=False):
        validations, rejections, recent = self.counters()
        ready = validations - 2 * rejections >= 2 and "rejected" not in recent[-3:]
        keeps = not (vetoed or self.failing() or validations < 2)
        self.graduated = keeps and (self.graduated or ready or reinstated)


class Ladder(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.root = Path(tempfile.mkdtemp()) / "brain"
        self.brain = Brain.init(self.root)
        (self.root / "acquis.toml").write_text("threshold = 2\n")
        self.model = defaultdict(Evidence)  # by folder and advice, which is an id and a text
        self.listed = {}  # the advice of each folder and id
        self.sent, self.vetoed, self.archived = [], {}, set()
        self.settled, self.kept = True, {}

    def teardown(self):
        if hasattr(self, "root"):
            shutil.rmtree(self.root.parent)

    def kpi(self, folder):
        base = "agent-memory/_archive" if folder in self.archived else "agent-memory"
        return self.root.joinpath(base, *folder, "kpi.yml")

    def id_in(self, folder, advice):
        (key,) = [key for (f, key), it in self.listed.items() if (f, it) == (folder, advice)]
        return key

    def send(self, folder, advice, outcome, session, gives_id=False):
        key, text = advice
        sent = report(outcome, key if gives_id else "", session=session, title=key, lesson=text)
        sent |= {"agent": folder[0], "project": folder[1]}
        if gives_id and (folder, advice) not in self.model:
            advice = self.listed.get((folder, key), advice)
        for event in self.brain.close(sent).events[:1]:
            assert self.listed.setdefault((folder, event.pattern_id), advice) == advice
        self.archived.discard(folder)
        self.model[folder, advice].votes[session] = outcome
        self.model[folder, advice].judge(advice in self.vetoed)
        return sent, advice

    def judge(self, only=None, reinstated=()):
        for (folder, advice), evidence in self.model.items():
            if only in (None, advice[0]):
                evidence.judge(advice in self.vetoed, (folder, advice) in reinstated)

    @rule(
        folder=FOLDERS,
        advice=st.tuples(IDS, TEXTS),
        outcomes=st.lists(OUTCOMES, min_size=1, max_size=3),
        gives_id=st.booleans(),
    )
    def close(self, folder, advice, outcomes, gives_id=False):
        for outcome in outcomes:
            session = f"s{len(self.sent)}"
            _, voted_for = self.send(folder, advice, outcome, session, gives_id)
            self.sent.append((folder, voted_for, session))

    @rule(
        texts=st.dictionaries(FOLDERS, TEXTS, min_size=2, max_size=3),
        works=st.booleans(),
    )
    def try_in_several_folders(self, texts, works):
        for folder, text in texts.items():
            self.close(folder, ("a", text), ["validated", "validated"] if works else ["rejected"])

    @precondition(lambda self: self.sent)
    @rule(data=st.data(), outcome=OUTCOMES)
    def correct_and_send_again(self, data, outcome):
        folder, advice, session = data.draw(st.sampled_from(self.sent))
        sent, _ = self.send(folder, advice, outcome, session)
        before = snapshot(self.root)
        self.brain.close(sent)
        assert snapshot(self.root) == before

    @precondition(lambda self: self.sent)
    @rule(data=st.data(), share=st.integers(0, 3))
    def edit_a_counter_by_hand(self, data, share):
        folder, advice, _ = data.draw(st.sampled_from(self.sent))
        evidence, path = self.model[folder, advice], self.kpi(folder)
        evidence.by_hand, self.settled = share, False
        counter = rf"(?s)(pattern_id: {self.id_in(folder, advice)}\n.*?validations: )\d+"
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
        _, advice, _ = data.draw(st.sampled_from(self.sent))
        exact_id = longer_id(advice[0], Text(lesson=advice[1]).wording)
        if advice in self.vetoed:
            self.brain.approve(exact_id)
            self.judge(advice[0], reinstated=self.vetoed.pop(advice))
        else:
            self.brain.withdraw(exact_id)
            graduated = (name for name, evidence in self.model.items() if evidence.graduated)
            self.vetoed[advice] = [name for name in graduated if name[1] == advice]
            self.judge(advice[0])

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
        for (folder, advice), evidence in self.model.items():
            items = yaml.load(self.kpi(folder).read_text(), yaml.CSafeLoader)["patterns"]
            (item,) = [item for item in items if item["pattern_id"] == self.id_in(folder, advice)]
            assert (item["validations"], item["rejections"], item["recent"]) == evidence.counters()
            assert item["graduated"] == evidence.graduated

    @precondition(lambda self: self.settled)
    @invariant()
    def the_toolkit_and_the_specs_follow_the_evidence(self):
        for key, text in {advice for _, advice in self.model}:
            held = {folder: it for (folder, said), it in self.model.items() if said == (key, text)}
            graduated = [folder for folder, evidence in held.items() if evidence.graduated]
            proven = len({project for _, project in graduated})
            failing = len(
                {project for (_, project), evidence in held.items() if evidence.failing()}
            )
            files = (path.read_text() for path in self.root.glob(f"toolkit/node/{key}*.md"))
            entries = [entry for entry in files if f"\n{text}\n" in entry]
            assert len(entries) <= 1
            assert ("status: active" in "".join(entries)) == (proven > 0 and failing <= proven)
            line = f"`: {key}. {text.rstrip('.')} (proven in {proven} "
            specs = {p.stem for p in (self.root / "agents").iterdir() if line in p.read_text()}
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
                brain.recall("do it a", agent="debug", project="shop"),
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
