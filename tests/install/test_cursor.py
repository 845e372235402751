"""Which folder Cursor's MCP server works for."""

import pytest

from acquis.clients.callers import served_folder


@pytest.mark.parametrize(
    ("given", "variable", "served"),
    [
        ("shop", "blog", "shop"),
        ("home", "shop", "shop"),
        ("home", "shop,blog", "shop"),
        ("home", "a,b", "a,b"),
        ("${workspaceFolder}", "shop", "shop"),
        ("home", "", "home"),
    ],
)
def test_the_home_folder_is_the_last_choice(tmp_path, monkeypatch, given, variable, served):
    for name in ("home", "shop", "blog", "a,b"):
        (tmp_path / name).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert served_folder(given, {"WORKSPACE_FOLDER_PATHS": variable}) == str(tmp_path / served)
