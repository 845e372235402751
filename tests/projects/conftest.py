import pytest
from support import git, report

from acquis import Brain


class Machine(Brain):
    def __init__(self, root):
        self.root, self.warnings = root, []
        super().__init__(root, warn=self.warnings.append)

    def work(self, folder, outcomes="v", lesson="jitter", **fields):
        """One session in a folder for each letter; returns the project of the last."""
        names = {"v": "validated", "r": "rejected"}
        fields = {"project": "", **fields}
        for letter in outcomes:
            receipt = self.close(report(names[letter], lesson, **fields), cwd=folder)
        return receipt.events[0].project if receipt.events else None

    def set(self, text, file="acquis.local.toml"):
        (self.root / file).write_text(text)

    def hide(self, name="portal", file="acquis.local.toml"):
        self.set(f"[projects.{name}]\nprivate = true\n", file)

    def spec(self):
        path = self.root / "agents/debug.md"
        return path.read_text() if path.exists() else ""

    def folders(self):
        return sorted(path.name for path in (self.root / "agent-memory/debug").iterdir())


@pytest.fixture
def repository(tmp_path):
    def create(path, remote=None, commits=1):
        git(tmp_path, "init", folder := tmp_path / "code" / path)
        for _ in range(commits):
            git(folder, "commit", "--allow-empty", "-m", folder)
        if remote:
            git(folder, "remote", "add", "origin", f"git@example.com:{remote}.git")
        return folder

    return create


@pytest.fixture
def plain(tmp_path):
    def create(path):
        (folder := tmp_path / "code" / path).mkdir(parents=True)
        return folder

    return create


@pytest.fixture
def remote(tmp_path, scratch_home):
    with (scratch_home / ".gitconfig").open("a") as config:
        config.write("[core]\nfsync = none\n[maintenance]\nauto = false\n")
    git(tmp_path, "init", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def alone(root):
    return Machine(root)


@pytest.fixture
def me(root, remote):
    Brain(root).sync(remote=str(remote))
    return Machine(root)


@pytest.fixture
def teammate(tmp_path, me, remote):
    Brain.init(tmp_path / "theirs", source=remote)
    return Machine(tmp_path / "theirs")


@pytest.fixture
def pushed(me, remote):
    """Sync, and give every message, path and line of every commit that the remote then has."""

    def history():
        me.sync()
        return git(remote, "log", "--all", "--patch", "-m", "--text", "--format=%B")

    return history
