"""What Claude Code and Codex do beyond the scenario that every client plays."""

import json
import shlex
import signal
import sys

import pytest
from hooks.player import eventually
from real_clients.drivers import ClaudeCode, Codex
from real_clients.story import ADVICE, LESSON, REQUEST, VALIDATED, fix, ledger, teach, votes
from support import git, snapshot


def test_a_session_is_asked_once_to_report_and_the_person_is_told(client, shop):
    heard = client.session(shop, "Fix it", *fix(client), "Fixed.", client.report(**VALIDATED))
    assert heard.count(REQUEST) == 1
    assert votes(client, "default/shop") == [("validated", True)]
    # `codex exec` does not print a hook's line for the person, but says if it refused the answer.
    assert ("Acquis: learned retry-with-jitter." in client.output) is (client.name != "codex")
    assert "Stop Failed" not in client.output


@pytest.mark.parametrize("client", [ClaudeCode], indirect=True)
def test_a_lesson_climbs_from_one_repository_to_every_session(client, shop):
    codex = Codex(client.folder, client.model)
    codex.acquis("install", codex.name)
    codex.trust(shop)
    billing, blog = codex.repository("billing"), codex.repository("blog")
    entry = client.brain / "toolkit/http/retry-with-jitter.md"
    spec = client.brain / "agents/default.md"

    def validate(root, *agents):
        for agent in agents:
            assert REQUEST not in agent.session(root, "Fix", *fix(agent), agent.report(**VALIDATED))

    validate(shop, client, codex)
    assert not entry.exists()
    validate(shop, client)
    assert ADVICE in entry.read_text()
    assert not spec.exists()
    validate(billing, client, codex, client)
    assert ADVICE in spec.read_text()

    assert ADVICE in client.session(blog, "Write a haiku", "Done.")
    assert len(ledger(client, "blog")) == 1
    assert not (client.brain / "agent-memory/default/blog").exists()


def test_a_named_subagent_has_its_own_memory_and_a_built_in_one_shares(client, shop):
    teach(client, agent="debug")
    client.model.script["Dig"] = [*fix(client), "Dug.", client.report(**VALIDATED)]
    client.model.script["Help"] = [client.report(title="Read the log", outcome="noted")]
    steps = [*client.delegate("Dig", "debug"), *client.delegate("Help")]
    heard = client.session(shop, "Delegate", *steps, "Done.")

    assert ADVICE not in heard
    first_request = next(body for prompt, body in client.model.requests if prompt == "Dig")
    assert ADVICE in json.dumps(first_request)
    assert REQUEST in client.model.heard("Dig")
    assert votes(client, "debug/shop") == [("validated", False), ("validated", True)]
    assert votes(client, "default/shop") == [("noted", False)]


def test_the_briefing_comes_back_after_compaction(client, shop):
    assert ADVICE not in client.session(shop, "Begin", "Begun.")
    teach(client)
    # Resuming briefs too, but that briefing is compacted away.
    assert ADVICE in client.after_compaction(shop, "Go on")
    journal = next((client.brain / ".acquis/hooks/sessions").iterdir())
    assert '"shown"' in journal.read_text().partition('"compacted"')[2]


def test_a_killed_session_is_in_the_ledger(client, shop):
    client.session(shop, "Hang", client.shell("true"), client.kill)
    assert client.process.returncode == -signal.SIGKILL
    assert [line["agent"] for line in ledger(client, "shop")] == ["default"]


def test_the_sync_at_the_end_outlives_the_client(client, shop):
    remote = client.folder / "memory.git"
    git(client.folder, "init", "--bare", remote)
    client.acquis("sync", "--remote", str(remote))
    (client.brain / "acquis.local.toml").write_text("auto_sync = true\n")
    client.session(shop, "Go", *fix(client), client.report(**VALIDATED))
    assert eventually(lambda: "default/shop/kpi.yml" in git(remote, "log", "--all", "--name-only"))


def test_close_in_the_agents_shell_is_the_same_session_and_brain(client, shop):
    report = json.dumps({"session": "invented", "observations": [VALIDATED]})
    close = client.shell(f"echo {shlex.quote(report)} | {sys.executable} -m acquis close -")
    client.model.script["Dig"] = [close]
    client.session(shop, "Go", *fix(client), *client.delegate("Dig", "debug"), close, "Done.")
    assert votes(client, "default/shop") == votes(client, "debug/shop") == [("validated", True)]
    assert len({line["session"] for line in ledger(client, "shop")}) == 1


def test_the_environment_or_a_spec_names_the_agent(client, shop):
    spec = client.brain / "agents/vps.md"
    spec.write_text("You run servers.\n")
    client.session(shop, "Load", client.read(spec), client.report(**LESSON, outcome="noted"))
    client.env["ACQUIS_AGENT"] = "Data Team"
    client.session(shop, "Go", client.report(**LESSON, outcome="rejected"))
    assert votes(client, "vps/shop") == [("noted", False)]
    assert votes(client, "data-team/shop") == [("rejected", False)]


def test_an_install_for_one_project_reaches_no_other(client):
    shop, blog = client.repository("shop"), client.repository("blog")
    client.acquis("install", client.name, "--scope", "project", cwd=shop)
    client.session(shop, "Go", *fix(client), client.report(**VALIDATED))
    client.session(blog, "Write", "Done.")
    client.acquis("uninstall", client.name, "--scope", "project", cwd=shop)
    client.session(shop, "Again", "Done.")
    assert votes(client, "default/shop") == [("validated", True)]
    assert len(ledger(client, "shop")) == 1
    assert not (client.brain / "agent-memory/_sessions/blog.jsonl").exists()


@pytest.mark.parametrize("way", ["cd", "read", "edit"])
def test_a_client_that_starts_above_a_repository_gets_and_reports_its_lessons(client, shop, way):
    teach(client)
    arrival = {
        "cd": client.shell_in(shop, "true"),
        "read": client.read(shop / "check.sh"),
        "edit": client.write(shop / "new"),
    }
    note = f"{sys.executable} -m acquis close --outcome noted --title 'From the shell'"
    steps = [arrival[way], client.report(**VALIDATED), client.shell(note), "Done."]
    heard = client.session(client.folder, "Go", *steps, options=client.outside_a_repository)
    assert ADVICE not in json.dumps(client.model.requests[0][1])
    assert ADVICE in heard
    assert [outcome for outcome, _ in votes(client, "default/shop")] == [
        "validated",
        "validated",
        "noted",
    ]
    assert [folder.name for folder in (client.brain / "agent-memory/default").iterdir()] == ["shop"]


def test_what_a_session_saw_in_a_private_project_stays_there(client, shop):
    portal = client.repository("portal")
    (client.brain / "acquis.local.toml").write_text("[projects.portal]\nprivate = true\n")
    client.session(shop, "Go", client.read(portal / "check.sh"), client.report(**VALIDATED))
    assert votes(client, "default/portal") == [("validated", False)]
    assert not (client.brain / "agent-memory/default/shop").exists()


@pytest.mark.parametrize("switch", ["variable", "project"])
def test_a_session_that_is_switched_off_hears_and_leaves_nothing(client, shop, switch):
    teach(client)
    if switch == "variable":
        client.env["ACQUIS_OFF"] = "1"
    else:
        (client.brain / "acquis.local.toml").write_text('switched_off = ["shop"]\n')
    before = snapshot(client.brain)
    steps = [
        *fix(client),
        client.tool("recall", {"query": "payment"}),
        client.tool("report", {"observations": [{"title": "New", "outcome": "noted"}]}),
    ]
    heard = client.session(shop, "Go", *steps, "Done.")
    assert "Acquis is switched off" in heard
    assert ADVICE not in heard
    assert REQUEST not in heard
    assert snapshot(client.brain) == before
    assert not (client.brain / ".acquis/hooks/sessions").exists()


@pytest.mark.parametrize("client", [Codex], indirect=True)
def test_doctor_sees_that_codex_skips_hooks_until_they_are_approved(client, shop):
    client.vetted = ()
    client.session(shop, "Go", *fix(client), client.report(**VALIDATED))
    assert votes(client, "default/shop") == [("validated", False)]
    assert "not approved" in client.acquis("doctor")["problems"][0]["message"]

    client.approve_hooks(shop)
    assert [problem["severity"] for problem in client.acquis("doctor")["problems"]] == ["warning"]
    client.session(shop, "Again", *fix(client), client.report(**VALIDATED))
    assert votes(client, "default/shop")[1] == ("validated", True)
    assert client.acquis("doctor")["problems"] == []
