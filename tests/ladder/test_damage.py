"""A file that hides lessons is named, with the line to mend, wherever the lessons are missed."""

import pytest
from support import replace_in, vote

from acquis import AcquisError, InvalidInput

KPI = "agent-memory/debug/shop/kpi.yml"


def line_of(root, text):
    lines = (root / KPI).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.fixture(autouse=True)
def lessons(brain):
    vote(brain, "v")
    vote(brain, "v", "pool", title='Pool: it\'s "full"')


@pytest.mark.parametrize("left", ["", "\n", "# To do\n", "agent: debug\npatterns: []\n", None])
def test_a_list_that_was_emptied(brain, root, left):
    (root / KPI).unlink()
    if left is not None:
        (root / KPI).write_text(left)
    assert [problem.path for problem in brain.audit().problems] == [KPI]
    with pytest.raises(InvalidInput, match=KPI):
        brain.why("jitter")


def test_a_folder_that_has_learned_nothing_is_not_damaged(brain):
    brain.close({"agent": "debug", "project": "new"})
    assert brain.audit().problems == ()


@pytest.mark.parametrize("slip", ["paterns", "pattern", "lessons"])
def test_a_list_under_another_name(brain, root, slip):
    replace_in(root / KPI, "\npatterns:", f"\n{slip}:")
    for (problem,) in (brain.audit().problems, brain.check()):
        assert (problem.path, problem.line) == (KPI, line_of(root, f"{slip}:"))
        assert "Write 'patterns'" in problem.message


@pytest.mark.parametrize("quote", "\"'")
@pytest.mark.parametrize("text", ["About jitter", "The lesson of jitter.", "The lesson of pool."])
def test_a_quote_left_open_is_blamed_where_it_opens(brain, root, quote, text):
    replace_in(root / KPI, text, quote + text)
    (problem,) = brain.audit().problems
    assert (problem.line, "quote" in problem.message) == (line_of(root, text), True)


def test_a_quoted_text_of_several_lines_is_not_blamed(brain, root):
    replace_in(root / KPI, "About jitter", '"About\n      note: jitter"')
    replace_in(root / KPI, "The lesson of pool.", "Note: this")
    assert [problem.line for problem in brain.check()] == [line_of(root, "Note: this")]


def test_a_lesson_in_a_broken_file_is_said_to_be_there(brain, root):
    replace_in(root / KPI, "validations: 1", "validations: many")
    with pytest.raises(InvalidInput, match=f"{KPI}:{line_of(root, 'many')}: validations is"):
        brain.why("Jitter")
    with pytest.raises(InvalidInput, match="no lesson or instruction is called 'jit'"):
        brain.why("jit")


@pytest.mark.parametrize("path", ["toolkit/node/own.md", "agent-memory/_instructions/shop/own.md"])
def test_so_is_one_that_has_a_file_of_its_own(brain, root, path):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text("---\nstatus: [active\n---\nText.\n")
    with pytest.raises(InvalidInput, match=f"{path}:2"):
        brain.why("own")


def test_a_report_to_an_emptied_list_waits_until_it_is_restored(brain, root):
    vote(brain, "vv")
    kpi = root / "agent-memory/debug/shop/kpi.yml"
    saved = kpi.read_text()
    kpi.write_text("\n")
    with pytest.raises(AcquisError, match=r"kpi\.yml: this file is empty.*Nothing is lost"):
        vote(brain, "v")
    assert kpi.read_text() == "\n"
    assert "kpi.yml" in brain.status().stopped[0]
    kpi.write_text(saved)
    brain.promote()
    assert brain.why("jitter").layer == "L3b"
