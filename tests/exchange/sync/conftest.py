import pytest
from support import git, snapshot

from acquis import Brain

LOCAL = ("acquis.local.toml", "agent-memory/_projects.local.yml")


class Machine(Brain):
    """A brain, with what tests ask of its folder."""

    def __init__(self, root):
        self.root, self.warnings = root, []
        super().__init__(root, warn=self.warnings.append)

    def file(self, name="kpi.yml", folder="debug/shop"):
        return self.root / "agent-memory" / folder / name

    def git(self, *arguments):
        return git(self.root, *arguments)


@pytest.fixture(autouse=True)
def quick_git(scratch_home):
    """These repositories need no upkeep, and need not outlive a power cut."""
    with (scratch_home / ".gitconfig").open("a") as config:
        config.write(
            "[core]\nfsync = none\n[maintenance]\nauto = false\n[receive]\nautogc = false\n"
        )


@pytest.fixture
def bare(tmp_path):
    def make(name):
        git(tmp_path, "init", "--quiet", "--bare", name)
        return tmp_path / name

    return make


@pytest.fixture
def remote(bare):
    return bare("remote.git")


@pytest.fixture
def machine():
    return Machine


@pytest.fixture
def one(tmp_path, remote):
    """The first machine, which has shared its empty brain."""
    Brain.init(tmp_path / "one").sync(remote=str(remote))
    return Machine(tmp_path / "one")


@pytest.fixture
def join(tmp_path, remote):
    def joined(name):
        Brain.init(tmp_path / name, source=remote)
        return Machine(tmp_path / name)

    return joined


@pytest.fixture
def two(one, join):
    return join("two")


@pytest.fixture
def settle():
    """Sync machines until each has everything, and require that they then agree on every byte."""

    def run(*machines):
        for each in (*machines, *machines[:-1]):
            each.sync()
        first, *others = (snapshot(each.root) | dict.fromkeys(LOCAL) for each in machines)
        for other in others:
            assert other == first
        assert [problem for problem in machines[0].check() if problem.severity == "error"] == []

    return run
