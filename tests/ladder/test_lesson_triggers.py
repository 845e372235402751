"""A lesson's triggers are kept like its text: set by its first reports, then only by a person."""

import pytest
import yaml
from support import acquis, counters, report, snapshot, vote

from acquis import InvalidInput

ENTRY = "toolkit/node/jitter.md"


def frontmatter(path):
    return yaml.safe_load(path.read_text().split("---\n")[1])


def test_triggers_stay_text_and_go_to_the_toolkit(brain, root):
    triggers = {"avoid": ["git push * --force", "yes"], "avoid_paths": ["*.pb.go"], "use": ["1.10"]}
    vote(brain, "vvv", **triggers)
    for kept in (counters(root), frontmatter(root / ENTRY)):
        assert {name: kept[name] for name in triggers} == triggers


def test_a_report_cannot_change_the_triggers_of_what_has_been_tried(brain, root):
    vote(brain, "n")
    vote(brain, "v", avoid="pip install")
    assert "keeps its triggers" in brain.close(report(avoid="git")).notes[0]
    assert counters(root)["avoid"] == ["pip install"]


def test_a_person_sets_and_removes_them(brain, root):
    vote(brain, "vvv", avoid="pip install", use="uv add")
    acquis("edit", "jitter", "--brain", root, "--avoid-path", "gen/", "--use", "")
    kept = frontmatter(root / ENTRY)
    assert (kept["avoid"], kept["avoid_paths"], kept.get("use")) == (
        ["pip install"],
        ["gen/"],
        None,
    )
    assert counters(root)["use"] == []


def test_a_hand_written_entry_gains_a_frontmatter_for_them(brain, root):
    (entry := root / "toolkit/mine.md").write_text("# Mine\n")
    brain.edit("mine", avoid=["pip"])
    assert entry.read_text() == "---\navoid: [pip]\n---\n# Mine\n"


@pytest.mark.parametrize("bad", [{"avoid": "*"}, {"avoid_paths": ["**"]}, {"use": [{"a": 1}]}])
def test_a_bad_trigger_is_refused_by_its_field(brain, root, bad):
    before = snapshot(root)
    with pytest.raises(InvalidInput, match=rf"observations\[0\]\.{next(iter(bad))}"):
        brain.close(report(**bad))
    assert snapshot(root) == before


def test_a_dangerous_command_to_use_waits_and_one_to_avoid_does_not(brain):
    assert vote(brain, "vvv", avoid="rm -rf /")[-1] == "graduated"
    assert vote(brain, "vvv", "other", avoid="make clean", use="rm -rf /")[-1] == "held"
