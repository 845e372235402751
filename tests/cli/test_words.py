"""Messages that a newcomer could misread."""

import re

import pytest
from support import replace_in, report, vote

from acquis.cli import main


@pytest.fixture
def run(root, capsys):
    def run(*arguments):
        assert main.run([*arguments, "--brain", str(root)]) == 0
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.mark.parametrize(
    ("before", "fields", "said"),
    [
        ("", {}, "validated (1 validation; 2 more to graduate)"),
        ("vvvv", {}, "validated (5 validations in all)"),
        ("vr", {}, "validated (2 validations and 1 rejection; it is failing)"),
        ("vvr", {}, "validated (3 validations and 1 rejection; 2 more validations to graduate)"),
        ("", {"scope": "project"}, "validated (1 validation; it stays in this project)"),
    ],
)
def test_a_receipt_says_what_is_left_to_do(brain, before, fields, said):
    for outcome in before:
        vote(brain, outcome)
    assert brain.close(report(**fields)).events[0].detail == said


def test_a_lesson_that_has_mostly_worked_is_not_called_unproven(brain):
    vote(brain, "vvvvvr", scope="project")
    [hit] = brain.recall("jitter", agent="debug", project="shop")
    assert hit.evidence.startswith("mixed results here: worked 5 times, failed once")


@pytest.mark.parametrize("outcomes", ["n", "v", "r"])
def test_a_lesson_that_cannot_graduate_is_not_said_to_need_that(brain, run, outcomes):
    vote(brain, outcomes, scope="project")
    assert "stays in its project" in (status := run("status"))
    assert not re.search("needs|[●○]|---", status)
    assert "graduate" not in run("why", "jitter")


def test_why_says_who_else_gets_a_private_lesson(brain, root, run):
    vote(brain, "v")
    assert "Teammates who sync this brain get it too" in run("why", "jitter")
    (root / "acquis.local.toml").write_text("[projects.shop]\nprivate = true\n")
    assert "never leaves this machine" in run("why", "jitter")


def test_the_words_of_the_files_stay_in_the_files(brain, run):
    vote(brain, "vvv")
    vote(brain, "vvv", project="blog")
    vote(brain, "v", "young")
    commands = (["status"], ["why", "jitter"], ["why", "young"], ["promote"], ["index"], ["audit"])
    said = " ".join(run(*arguments) for arguments in commands)
    assert re.findall(r"(?i)\b(?:patterns?|L3[ab]|L0|rung|balance)\b", said) == []


def test_why_agrees_that_an_observed_lesson_needs_a_second_project(brain, run):
    vote(brain, "vvv", source="observed", avoid=["cat --foo"], use=["cat"])
    assert "needs to be seen in a second project" in run("status")
    assert "needs to be seen in a second project" in run("why", "jitter")


def test_why_says_what_a_rejection_weighs_and_why_a_lesson_left(brain, run):
    vote(brain, "vvvrr")
    said = run("why", "jitter")
    assert "A rejection counts double" in said
    assert "no longer holds in any project where it was proven" in said


def test_a_mistyped_id_and_an_unseen_check_are_pointed_out(run):
    said = run("close", "--pattern-id", "jiter", "--outcome", "validated", "--check", "make test")
    assert "jiter is new here and has no text" in said
    assert "the check was not seen" in said


def test_why_says_that_a_lesson_is_overdue_to_go_down(brain, root, run):
    vote(brain, "vvv")
    replace_in(root / "agent-memory/debug/shop/kpi.yml", "rejections: 0", "rejections: 4")
    assert "to withdraw it in debug/shop" in (said := run("why", "jitter"))
    assert "more project" not in said
