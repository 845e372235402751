"""An exit status is believed only for the commands that it speaks for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.hooks.current import Caller
from acquis.hooks.journal import MAIN, Journal
from acquis.layout import Layout
from acquis.session import checks


@pytest.fixture
def last_seen(tmp_path):
    def verdict(check, *runs):
        journal = Journal(Layout(tmp_path), "s")
        for call, (line, passed) in enumerate(runs):
            journal.note("ran", call=str(call), passed=passed, **checks.read(line)._asdict())
        return Caller(Journal(Layout(tmp_path), "s"), MAIN).checks([check]).get(check)

    return verdict


@pytest.mark.parametrize(
    "line",
    [
        "make test",
        "  make   'test' ;",
        "make test 2>&1",
        "make test > /tmp/log 2>&1",
        "make test &> log  # quietly",
        "cd app && make test && echo ok",
        "cd app &&\n  make \\\n test",
        "(cd app && make test)",
        "CI=1 timeout 60 make test",
        "make clean; make test",
        "make clean || true\nmake test",
        "echo y | make test",
        "set -euo pipefail; make test | tail -5",
        "bash -lc 'make test'",
        "cat > x.py <<'EOF'\nif a || b:\n  exit(1)\nEOF\nmake test",
    ],
)
@pytest.mark.parametrize("passed", [True, False])
def test_a_line_whose_status_is_that_of_the_check(last_seen, line, passed):
    assert last_seen("make test", (line, passed)) is passed


@pytest.mark.parametrize(
    "line",
    [
        "make test | tail -5",
        "make test 2>&1 | grep -v warning",
        "make test |& tee log",
        "make test || true",
        "true || make test",
        "make test && echo ok || echo failed",
        "make test; echo $?",
        "make test\necho done",
        "make test &",
        "! make test",
        "exit 0; make test",
        "if make test; then echo ok; fi",
        "(make test || true) && echo ok",
        "bash -c 'make test || true'",
        "bash -c 'make test; true' && echo ok",
        "echo 'make test'",
        "echo $(make test)",
        "cat <<EOF\nmake test\nEOF",
        "# make test",
        "make test-fast",
    ],
)
def test_a_line_that_exits_0_whatever_the_check_did(last_seen, line):
    assert last_seen("make test", (line, True)) is None


@pytest.mark.parametrize("check", ["make test || true", "make test | tail", "true", "echo ok", ""])
def test_a_check_that_cannot_fail_proves_nothing(last_seen, check):
    assert last_seen(check, (check, True)) is None


def test_only_the_last_run_counts(last_seen):
    runs = [("make test", True), ("make test", False), ("make lint", True)]
    assert last_seen("make test", *runs) is False


def test_a_run_of_unknown_outcome_cancels_an_earlier_pass(last_seen):
    assert last_seen("make test", ("make test", True), ("make test | tail", True)) is None


@pytest.mark.parametrize(("check", "verdict"), [("make && make test", False), ("make test", None)])
def test_a_failed_chain_blames_no_single_link(last_seen, check, verdict):
    assert last_seen(check, ("make && make test", False)) is verdict


def test_a_chain_passes_when_each_link_has(last_seen):
    runs = [("make && make test", False), ("make", True), ("make test", True)]
    assert last_seen("make && make test", *runs) is True


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"a b;&|()<>'\"\\\n#$!", "&&", "||", "bash -c ", "<<E\n", "E"])))
def test_any_line_is_read_and_proves_only_what_it_holds(pieces):
    reading = checks.read("".join(pieces))
    assert set(reading.proves) <= set(reading.seen)


def test_a_check_that_names_its_folder_is_told_from_the_same_command_elsewhere(last_seen):
    runs = [("cd api && npm test", False), ("cd web && npm test", True)]
    assert last_seen("cd ./api && npm test", *runs) is False
    assert last_seen("cd web && npm test", *runs) is True
