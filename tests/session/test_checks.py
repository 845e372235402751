"""An exit status is believed only for the commands that it speaks for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.session import checks


def last_seen(check, *runs):
    outcomes = {}
    for line, passed in runs:
        reading = checks.read(line)
        outcomes |= dict.fromkeys(reading.seen)
        outcomes |= dict.fromkeys(reading.proves if passed else reading.blames, passed)
    return checks.verdict(check, outcomes)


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
        "timeout -s KILL 1.5m env -u CI bash -e -c 'cd app && make test'",
        "m\\ake te'st'",
        "{ make test; } > log",
        "(cd app && make test) && echo ok",
        "for f in *.o; do rm $f; done; make test",
        "make test < /dev/null",
        "cat > x.py <<'EOF'\nif a || b:\n  exit(1)\nEOF\nmake test",
    ],
)
@pytest.mark.parametrize("passed", [True, False])
def test_a_line_whose_status_is_that_of_the_check(line, passed):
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
        'echo "$(cd app; echo ")"; make test)"',
        "echo `true && make test`",
        "cat <<END-1\nmake test",
        "make() { true; }; make test",
        "false && set -o pipefail; make test | tail",
        "sh -c 'make test | tail' name",
    ],
)
def test_a_line_that_exits_0_whatever_the_check_did(line):
    assert last_seen("make test", (line, True)) is None


@pytest.mark.parametrize("check", ["make test || true", "make test | tail", "true", "echo ok", ""])
def test_a_check_that_cannot_fail_proves_nothing(check):
    assert last_seen(check, (check, True)) is None


def test_only_the_last_run_counts():
    runs = [("make test", True), ("make test", False), ("make lint", True)]
    assert last_seen("make test", *runs) is False


def test_a_run_of_unknown_outcome_cancels_an_earlier_pass():
    assert last_seen("make test", ("make test", True), ("make test | tail", True)) is None


@pytest.mark.parametrize(("check", "verdict"), [("make && make test", False), ("make test", None)])
def test_a_failed_chain_blames_no_single_link(check, verdict):
    assert last_seen(check, ("make && make test", False)) is verdict


def test_a_chain_passes_when_each_link_has():
    runs = [("make && make test", False), ("make", True), ("make test", True)]
    assert last_seen("make && make test", *runs) is True


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"a b;&|()<>'\"\\\n#$!", "&&", "||", "bash -c ", "<<E\n", "E"])))
def test_any_line_is_read_and_proves_only_what_it_holds(pieces):
    reading = checks.read("".join(pieces))
    assert set(reading.proves) <= set(reading.seen)


def test_a_check_that_names_its_folder_is_told_from_the_same_command_elsewhere():
    runs = [("cd api && npm test", False), ("cd web && npm test", True)]
    assert last_seen("cd ./api && npm test", *runs) is False
    assert last_seen("cd web && npm test", *runs) is True


@pytest.mark.parametrize(
    "line", ["set -e; make; make test", "make || make all && make test", "V=$(make) && make test"]
)
def test_a_failure_that_may_be_another_commands_is_not_blamed_on_the_check(line):
    assert last_seen("make test", (line, True)) is True
    assert last_seen("make test", (line, False)) is None


@pytest.mark.parametrize("check", ["pytest $(git diff --name-only)", "bash <<E\nmake test\nE"])
@pytest.mark.parametrize("passed", [True, False])
def test_a_check_that_holds_other_commands_is_judged_by_its_own_status(check, passed):
    assert last_seen(check, (check, passed)) is passed


@pytest.mark.parametrize("form", ["python < {}.py", "python <<< {}", "python <<E\n{}\nE"])
def test_a_check_with_another_input_is_another_check(form):
    assert last_seen(form.format("a"), (form.format("a"), True)) is True
    assert last_seen(form.format("a"), (form.format("b"), True)) is None


def test_the_files_that_a_line_prints():
    line = "cat 'a b.md' | wc; for n in 1; do head c.md; done; echo cat d.md"
    assert checks.files_read(line) == ["a b.md", "c.md"]
