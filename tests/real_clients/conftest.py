import pytest
from real_clients.drivers import EVERY_CLIENT, ClaudeCode, Codex
from real_clients.scripted_model import ScriptedModel


def pytest_make_parametrize_id(val):
    return val.name if val in EVERY_CLIENT else None


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model
    assert model.refused == []


@pytest.fixture(params=[ClaudeCode, Codex])
def client(request, tmp_path, model):
    """A test names other drivers with `parametrize("client", ..., indirect=True)`."""
    return request.param(tmp_path, model)


@pytest.fixture
def shop(client):
    client.acquis("install", client.name)
    settings = client.brain / "acquis.toml"
    settings.write_text("ask_when_headless = true\n" + settings.read_text())
    return client.repository("shop")
