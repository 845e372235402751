import os

import pytest
from hypothesis import HealthCheck, settings

from acquis import Brain

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test sees the user's brain, git settings or agent client, or runs inside this repository."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        of_a_client = ("ANTHROPIC", "CLAUDE", "CODEX_", "COPILOT_", "GEMINI_", "OPENAI", "OPENCODE")
        if name.startswith(("ACQUIS_", "XDG_", "GIT_", *of_a_client)):
            monkeypatch.delenv(name)
    monkeypatch.delenv("CI", raising=False)
    (home / ".gitconfig").write_text(
        "[user]\nname = tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    (home / "work").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("ACQUIS_SEMANTIC", "0")
    monkeypatch.chdir(home / "work")
    return home


@pytest.fixture
def root(tmp_path):
    """The folder of a new brain."""
    Brain.init(tmp_path / "brain")
    return tmp_path / "brain"


@pytest.fixture
def brain(root):
    return Brain(root)
