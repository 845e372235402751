import pytest
from hooks.player import Player


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


@pytest.fixture(params=["claude-code", "codex"])
def player(request, root, shop):
    return Player(root, shop, request.param)


@pytest.fixture
def claude(root, shop):
    return Player(root, shop)
