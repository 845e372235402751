"""A glance at a line never rules out what parsing it would find."""

from itertools import product

import pytest

from acquis.session.core.glance import Glance
from acquis.shell.writes import files_removed, files_written
from acquis.triggers import Triggers
from acquis.triggers.matching import ShellLine, match_line

PATTERNS = ["pytest $", "pytest", "git push * -f", "A=1 git", "git *'a b'*", "* -f $", "sleep 5 $"]
COMMANDS = ["pytest", "'pytest' 2>&1", "pytest -q", "git -C x push -f", "A='1' git tag 'a  b'"]
COMMANDS += [
    "python -mpytest",
    "sleep 5",
    "git pu\\\nsh -f",
    "/bin/cp a b",
    "a>b",
    "git rm a",
    "cd y",
]
AROUND = ["{}", "cd x && {}", "cd 'x y' && {}", 'bash -c "{}" a', "(cd x; {}) | tail", "{} # a"]


@pytest.mark.parametrize("form", AROUND)
def test_what_parsing_finds_is_never_ruled_out(form):
    matched = 0
    for command, pattern in product(COMMANDS, PATTERNS):
        text = form.format(command)
        line, glance = ShellLine(text), Glance(text)
        if match_line(Triggers(avoid=(pattern,)), line):
            matched += 1
            assert glance.may_match(pattern), (pattern, text)
        if folders := glance.folders():
            assert set(line.by_folder()) <= set(folders), text
            assert files_written(line.commands) == files_removed(line.commands) == [], text
    assert matched >= 8


def test_an_everyday_line_is_not_parsed():
    glance = Glance("cd /work/shop && uv run pytest -q 2>&1 | tail -20")
    assert glance.folders() == (".", "/work/shop")
    assert not any(map(glance.may_match, ["pytest $", "uv pip install"]))
