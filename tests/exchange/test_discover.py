from acquis.exchange.discover import importable


def test_instruction_files_are_found_in_their_usual_places(tmp_path):
    wanted = [".cursor/rules/web/api.mdc", ".cursorrules", ".learnings/ERRORS.md", "CLAUDE.md"]
    for name in [*wanted, "README.md", ".cursor/rules/README.md", ".claude/settings.json"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert importable(tmp_path) == wanted
    assert importable(tmp_path / "missing") == []
