import pytest
from real_clients.drivers import ClaudeCode, Codex
from real_clients.scripted_model import ScriptedModel


@pytest.fixture(params=[ClaudeCode, Codex], ids=lambda driver: driver.name)
def client(request, tmp_path):
    with ScriptedModel() as model:
        yield request.param(tmp_path, model)


@pytest.fixture
def shop(client):
    client.acquis("install", client.name)
    settings = client.brain / "acquis.toml"
    settings.write_text("ask_when_headless = true\n" + settings.read_text())
    return client.repository("shop")
