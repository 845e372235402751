"""An export is a copy: the person and the model hear when it no longer holds."""

import pytest
from support import acquis, git, report, vote

from acquis.layout import Layout
from acquis.recall import offer

SEED = {"lesson": "Seed first. Then test.", "scope": "project", "use": ["make seed"]}


@pytest.fixture
def file(brain, tmp_path, monkeypatch):
    (shop := tmp_path / "shop").mkdir()
    git(shop, "init", "-q")
    monkeypatch.chdir(shop)
    vote(brain, "vvv", "seed", **SEED, avoid=["make test-raw"])
    brain.remember("Install with pnpm.")
    brain.export(into="AGENTS.md", agent="debug")
    return shop / "AGENTS.md"


def start(root, file):
    here = {"agent": "debug", "project": "shop", "max_bytes": 4000}
    return offer.briefing(Layout(root), **here, loaded=[file.read_text()]).text


def test_a_fresh_export_has_the_triggers_and_needs_no_word(root, brain, file):
    assert "(do not run `make test-raw`; use `make seed`)" in file.read_text()
    assert (start(root, file), brain.audit().outdated_exports) == ("", ())


@pytest.mark.parametrize("is_instruction", [False, True])
@pytest.mark.parametrize("warning", ["do not follow", "Reworded"])
def test_both_hear_of_what_was_taken_back(root, brain, file, is_instruction, warning):
    name = brain.recall("pnpm")[0].pattern_id if is_instruction else "seed"
    done = brain.edit(name, lesson="Ask first.") if warning == "Reworded" else brain.withdraw(name)
    assert f"AGENTS.md is out of date on {name}," in done.notes[-1]
    assert "`acquis export --into AGENTS.md`" in acquis("audit", "--brain", root).stdout
    assert any(warning in line and name in line for line in start(root, file).splitlines())
    brain.export(into="AGENTS.md", agent="debug")
    assert brain.audit().outdated_exports == ()
    assert "out of date" not in start(root, file)


def test_an_obsolete_lesson_is_warned_of(root, brain, file):
    brain.close(report("obsolete", "seed", **SEED))
    assert "do not follow: `seed`" in start(root, file)
    assert brain.audit().outdated_exports


def test_what_a_teammate_exported_is_not_doubted(root, brain, file):
    file.write_text(file.read_text().replace("(`seed`)", "(`theirs`)"))
    assert (start(root, file), brain.audit().outdated_exports) == ("", ())


def test_a_withdrawn_skill_is_named(brain, file):
    vote(brain, "vvv", "jitter")
    brain.export(skills=".claude/skills")
    assert brain.audit().outdated_exports == ()
    assert "acquis export --skills .claude" in brain.withdraw("jitter").notes[-1]


@pytest.mark.parametrize(("claude", "is_hidden"), [("# Ours\n", True), ("@AGENTS.md\n", False)])
def test_export_says_when_claude_code_will_not_read_it(brain, file, claude, is_hidden):
    file.with_name("CLAUDE.md").write_text(claude)
    notes = brain.export(into="AGENTS.md", agent="debug").notes
    assert any("Claude Code will not read" in note for note in notes) is is_hidden
