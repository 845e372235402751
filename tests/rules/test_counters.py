import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquis import rules
from acquis.model import OUTCOMES, Decision, Pattern, Vote
from acquis.rules.staleness import Calendar, Span, last_day
from acquis.rules.tally import recount, tallies, tally
from acquis.settings import Settings

DEFAULTS = Settings()


def after(letters, threshold=3):
    outcomes = tuple({"v": "validated", "r": "rejected"}[letter] for letter in letters)
    return Pattern(
        "p",
        validations=letters.count("v"),
        rejections=letters.count("r"),
        recent=outcomes[-5:],
        threshold=threshold,
    )


def line(session, outcome, day=1, **fields):
    return Vote(
        session, fields.pop("pattern", "p"), outcome, f"2026-03-{day:02}T00:00:00Z", **fields
    )


@pytest.mark.parametrize(
    ("history", "score", "stable", "ready", "failing", "needed"),
    [
        ("", 0.0, True, False, False, 3),
        ("vv", 0.67, True, False, False, 1),
        ("vvv", 1.0, True, True, False, 0),
        ("r", 0.0, False, False, True, 5),
        ("vvvr", 0.33, False, False, False, 3),
        ("vvvvvvr", 1.0, False, False, False, 3),
        ("vvrvvv", 1.0, True, True, False, 0),
        ("vvvvrr", 0.0, False, False, True, 3),
        ("v" * 20 + "rvrvr", 1.0, False, False, True, 3),
    ],
)
def test_what_a_history_means(history, score, stable, ready, failing, needed):
    pattern = after(history)
    questions = (
        rules.score,
        rules.is_stable,
        rules.is_ready,
        rules.is_failing,
        rules.validations_needed,
    )
    assert [ask(pattern, DEFAULTS) for ask in questions] == [score, stable, ready, failing, needed]


@given(st.text("vr", max_size=12), st.integers(1, 6))
def test_the_validations_needed_are_the_fewest_that_do_it(history, threshold):
    needed = rules.validations_needed(after(history, threshold), DEFAULTS)
    ready = [
        rules.is_ready(after(history + "v" * n, threshold), DEFAULTS) for n in range(needed + 1)
    ]
    assert ready == [False] * needed + [True]


def test_the_numbers_are_settings():
    lenient = Settings(rejection_weight=1, stable_window=0)
    assert rules.is_ready(after("vvvvr"), lenient)
    assert not rules.is_ready(after("vvvvr"), DEFAULTS)


@pytest.mark.parametrize(("success", "promoted"), [(0.5, 0.03), (0.7, 0.45), (0.9, 0.98)])
def test_how_often_a_pattern_ends_up_promoted_after_twenty_uses(success, promoted):
    """The figures in docs/rules.md."""
    chance, runs, total = random.Random(0), 3000, 0
    for _ in range(runs):
        history, graduated = "", False
        for _ in range(20):
            history += "v" if chance.random() < success else "r"
            pattern = after(history)
            graduated = rules.is_ready(pattern, DEFAULTS) or (
                graduated and not rules.is_failing(pattern, DEFAULTS)
            )
        total += graduated
    assert total / runs == pytest.approx(promoted, abs=0.02)


def test_the_highest_revision_wins_and_keeps_the_first_place():
    votes = [
        line("a", "validated"),
        line("b", "validated", 2),
        line("a", "rejected", 3, revision=2),
    ]
    pattern = recount(Pattern("p"), tally(votes), DEFAULTS)
    assert (pattern.counted, pattern.recent) == ((1, 1), ("rejected", "validated"))


@pytest.mark.parametrize(
    ("winner", "loser"), [("rejected", "partial"), ("partial", "noted"), ("noted", "validated")]
)
def test_a_tie_goes_to_the_less_flattering_outcome(winner, loser):
    for order in ((winner, loser), (loser, winner)):
        votes = [line("a", outcome, day) for day, outcome in enumerate(order, 1)]
        assert tally(votes).by_session["a"].outcome == winner


votes = st.builds(
    line,
    st.sampled_from("abcd"),
    st.sampled_from(OUTCOMES),
    st.integers(1, 3),
    revision=st.integers(1, 2),
    sequence=st.integers(1, 2),
)


@given(st.lists(votes, max_size=8), st.randoms())
def test_neither_the_order_of_lines_nor_their_repetition_matters(lines, chance):
    shuffled = chance.sample(lines * 2, len(lines) * 2)
    assert recount(Pattern("p"), tally(shuffled), DEFAULTS) == recount(
        Pattern("p"), tally(lines), DEFAULTS
    )


def test_the_persons_share_survives_a_recount():
    pattern = Pattern("p", validations=7, counted=(2, 0), rejections=1, last_validated="2026-04-01")
    recounted = recount(pattern, tally([line("a", "validated"), line("b", "rejected")]), DEFAULTS)
    assert (recounted.validations, recounted.rejections) == (6, 2)
    assert recounted.last_validated == "2026-04-01"


def test_a_session_that_voted_for_two_merged_ids_counts_once():
    lines = [
        line("a", "validated", pattern="old"),
        line("a", "validated"),
        line("b", "validated", pattern="old"),
    ]
    patterns = [Pattern("old", merged_into="p"), Pattern("p")]
    assert list(tallies(lines, patterns)["p"].by_session) == ["a", "b"]


def test_merges_apply_in_order_of_time_and_skip_cycles():
    merges = [("3", "c", "a"), ("1", "a", "b"), ("2", "b", "c")]
    decided = rules.decide(Decision(at, "merge", old, at, into=new) for at, old, new in merges)
    assert decided.aliases == {"a": "c", "b": "c"}


def test_an_approval_lifts_only_the_vetoes_that_it_names():
    decisions = [
        Decision("seen", "veto", "p", "1"),
        Decision("from-another-machine", "veto", "p", "2"),
        Decision("yes", "approve", "p", "3", lifts=("seen",)),
    ]
    assert [veto.name for veto in rules.decide(decisions).vetoes] == ["from-another-machine"]


def test_an_ambiguous_date_gives_a_range_and_a_future_one_is_ignored():
    day = last_day([("2026-04-03", "2026-03-04"), ("2099-01-01",)], horizon="2026-12-31")
    calendar = Calendar(Span(d, d) for d in ("2026-03-04", "2026-03-20", "2026-05-01"))
    assert calendar.sessions_after(day) == (1, 2)
