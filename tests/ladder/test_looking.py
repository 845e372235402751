"""`status`, `why` and `audit`."""

import pytest
from support import replace_in, vote


def sit_out(brain, sessions, at="2026-03-03"):
    brain.close([{"session": f"{at}-{n}", "project": "other", "at": at} for n in range(sessions)])


def test_status_shows_each_pattern_once_with_its_progress(brain):
    for project in ("shop", "billing"):
        vote(brain, "vvv", "top", project=project)
    vote(brain, "vvv", "shared")
    vote(brain, "vv", "young")
    vote(brain, "r", "bad", agent="ops")

    assert [(r.pattern_id, r.layer, r.state, r.have, r.need) for r in brain.status().patterns] == [
        ("top", "L0", "graduated", 2, 2),
        ("shared", "L3b", "graduated", 1, 2),
        ("young", "L3a", "unproven", 2, 3),
        ("bad", "L3a", "failing", 0, 3),
    ]
    assert brain.status(agent="Ops").totals == {"L0": 0, "L3b": 0, "L3a": 1}
    assert [rung.pattern_id for rung in brain.status(limit=1, offset=1).patterns] == ["bad"]


def test_why_says_what_the_evidence_is_and_what_is_needed(brain):
    vote(brain, "vvr")
    why = brain.why("Jitter")
    assert why.evidence[1] == (
        "In debug/shop it has 2 validations (0 checked, 2 self-reported) and 1 rejection. "
        "It is failing there."
    )
    assert why.needs == (
        "To graduate in debug/shop, it needs 3 more validations in a row, as it is failing.",
    )
    assert [vote.score for vote in why.votes] == [0.33, 0.67, 0.0]

    vote(brain, "vvv")
    assert brain.why("jitter").needs == (
        "To enter an agent's spec, it needs to graduate in 1 more project.",
    )


def test_a_folder_is_stale_after_more_than_ninety_later_sessions(brain):
    vote(brain, "v")
    sit_out(brain, 5, at="2026-03-02")  # the same day is not later
    sit_out(brain, 90)
    assert brain.audit().stale == ()

    sit_out(brain, 1, at="2026-03-04")
    assert [(s.agent, s.project, s.idle_sessions) for s in brain.audit().stale] == [
        ("debug", "shop", 91)
    ]
    brain.close({"agent": "debug", "project": "shop"})
    assert brain.audit().stale == ()


@pytest.fixture
def quick(brain, root):
    (root / "acquis.toml").write_text("stale_sessions = 1\n")
    vote(brain, "v")
    return root / "agent-memory/debug/shop/kpi.yml"


def test_sessions_known_only_from_headings_count(brain, root, quick):
    (root / "agent-memory/ops/vps").mkdir(parents=True)
    headings = "## 2026-04-01 — a\n## 2026-04-02 - b\n## 2026-04-02 — b\n## 2099-01-01 — c\n"
    (root / "agent-memory/ops/vps/observations.md").write_text(headings)
    assert [folder.idle_sessions for folder in brain.audit().stale] == [2]


def test_a_future_date_does_not_keep_a_folder_fresh(brain, quick):
    replace_in(quick, "updated_at: 2026-03-02", "updated_at: 2099-01-01")
    sit_out(brain, 2)
    assert len(brain.audit().stale) == 1
    assert "future" in brain.check()[0].message


def test_an_ambiguous_date_is_named_only_when_it_decides(brain, quick):
    replace_in(quick, "updated_at: 2026-03-02", "updated_at: 03/04/2026")
    sit_out(brain, 2, at="2026-03-20")
    audit = brain.audit()
    assert audit.stale == ()
    assert (
        audit.problems[0].line == quick.read_text().splitlines().index("updated_at: 03/04/2026") + 1
    )

    sit_out(brain, 2, at="2026-05-01")
    assert (len(brain.audit().stale), brain.audit().problems) == (1, ())
