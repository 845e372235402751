"""The merge of single files, for layouts and edits too many to try through git."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from acquis.exchange.sync.merge.files import merge_files
from acquis.exchange.sync.merge.lines import merge_text
from acquis.exchange.sync.merge.sides import Referee, Sides
from acquis.settings import Settings

KPI = "agent-memory/debug/shop/kpi.yml"
BLOCK = """\
agent: debug
projet: shop
patterns:
  # about a
  - pattern_id: a
    validations: 1
    notes: |
      first line
      second line
    links:
      - one
  - pattern_id: b
    validations: 2
updated_at: 2026-03-01
"""
LAYOUTS = {
    "block": BLOCK,
    "unindented": BLOCK.replace("\n  ", "\n"),
    "last, without a line end": BLOCK.removesuffix("\nupdated_at: 2026-03-01\n"),
    "braces": "patterns:\n- {pattern_id: a, validations: 1}\n- {pattern_id: b, validations: 2}\n",
    "brackets": "patterns: [{pattern_id: a, validations: 1}, {pattern_id: b, validations: 2}]\n",
}


def merged(base, mine, theirs, path=KPI, encoding="utf-8"):
    sides = Sides(base, mine, theirs).each(
        lambda text: {path: text.encode(encoding)} if text else {}
    )
    result = merge_files(sides, Settings(), None)
    text = result.changes[path][1].decode(encoding) if result.changes else mine
    return text, [(it.pattern_id, it.mine.strip(), it.theirs.strip()) for it in result.conflicts]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_counters_change_and_no_other_character(layout, encoding):
    base = LAYOUTS[layout]
    mine, theirs = base.replace("s: 1", "s: 5"), base.replace("s: 2", "s: 7")
    assert merged(base, mine, theirs, encoding=encoding) == (mine.replace("s: 2", "s: 7"), [])


def test_patterns_are_added_and_removed_on_both_sides():
    b = "  - pattern_id: b\n    validations: 2\n"
    mine = BLOCK.replace(b, "  - pattern_id: c  # mine\n  - pattern_id: e\n    notes: same\n")
    theirs = BLOCK.replace(
        b, f"{b}  # theirs\n  - pattern_id: e\n    notes: 'same'\n  - pattern_id: d\n"
    )
    text, conflicts = merged(BLOCK, mine, theirs)
    assert [it["pattern_id"] for it in yaml.safe_load(text)["patterns"]] == ["a", "c", "e", "d"]
    assert "# mine" in text and "# theirs" in text and not conflicts


def test_a_pattern_removed_on_one_side_and_changed_on_the_other_stays():
    mine = BLOCK.replace("  - pattern_id: b\n    validations: 2\n", "")
    theirs = BLOCK.replace("s: 2", "s: 3  # again")
    assert merged(BLOCK, mine, theirs) == (theirs, [])


def test_files_started_apart_in_two_indentations():
    theirs = "agent: debug\npatterns:\n- pattern_id: c\n  validations: 4  # theirs\n"
    text, conflicts = merged("", BLOCK, theirs)
    assert [it["validations"] for it in yaml.safe_load(text)["patterns"]] == [4, 1, 2]
    assert "# theirs" in text and "# about a" in text and not conflicts


@pytest.mark.parametrize(
    ("old", "mine", "theirs"),
    [
        ("- one", "- two", "- three"),
        ("# about a", "# about x", "# about y"),
        ("    links:", "    owner: x\n    links:", "    owner: y\n    links:"),
    ],
)
def test_what_acquis_does_not_know_can_conflict_too(old, mine, theirs):
    _, conflicts = merged(BLOCK, BLOCK.replace(old, mine), BLOCK.replace(old, theirs))
    assert conflicts == [("a", mine.split("\n")[0].strip(), theirs.split("\n")[0].strip())]


def test_claims_add_up_and_a_removed_one_stays_removed():
    a, b, c, d = (f"- {{project: {name}, remote: host/{name}}}\n" for name in "abcd")
    text, _ = merged(a, f"{a}# mine\n{b}{c}", d + c, "agent-memory/_projects.yml")
    assert sorted(text.splitlines(keepends=True)) == ["# mine\n", b, c, d]


def test_one_setting_added_twice_is_a_conflict():
    _, conflicts = merged("# top\n", "# top\nbudget = 1\n", "# top\nbudget = 2\n", "acquis.toml")
    assert len(conflicts) == 1


@given(st.lists(st.sampled_from(["keep", "mine", "theirs", "both", "add"]), max_size=12))
def test_changes_to_different_lines_all_survive(plan):
    def version(*sides):
        lines = []
        for number, change in enumerate(plan):
            lines.append(f"{str(number) * 12}{' changed' * (change in sides)}\n")
            lines += [f"after {number}\n"] * (change == "add" and "mine" in sides)
        return "".join(lines)

    referee = Referee(None, [])
    sides = Sides(version(), version("mine", "both"), version("theirs", "both"))
    assert merge_text(sides, referee) == version("mine", "theirs", "both")
    assert referee.conflicts == []
