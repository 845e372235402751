"""What is peculiar to Gemini CLI and Copilot CLI, and to their living beside Claude Code."""

import json
import shlex
import sys

import pytest
from real_clients.drivers import ClaudeCode, Copilot, Gemini
from real_clients.scripted_model import Call
from real_clients.story import ADVICE, CHECK, REQUEST, VALIDATED, fix, teach, votes

from acquis import Brain
from acquis.layout import Layout
from acquis.recall.offer import instructions


def only(*drivers):
    return pytest.mark.parametrize("client", drivers, indirect=True)


def notes(client, kind):
    [journal] = (client.brain / ".acquis/hooks/sessions").iterdir()
    return [it for it in map(json.loads, journal.read_text().splitlines()) if it["kind"] == kind]


def close(client, **observation):
    report = shlex.quote(json.dumps({"observations": [{**VALIDATED, **observation}]}))
    return client.shell(f"echo {report} | {sys.executable} -m acquis close -")


@only(Gemini, Copilot)
def test_a_named_subagent_is_briefed_asked_and_found_by_its_tools_and_shell(client, shop):
    teach(client, agent="debug")
    done = Call("complete_task", {"result": "Dug."}) if client.name == "gemini" else "Dug."
    noted = close(client, pattern_id="from-the-shell", title="Shell", lesson="Read the log first")
    client.model.script["Dig"] = [*fix(client), done, client.report(**VALIDATED), noted, done]
    heard = client.session(shop, "Delegate", *client.delegate("Dig", "debug"), "Done.")

    assert ADVICE not in heard
    assert ADVICE in json.dumps(next(body for it, body in client.model.requests if it == "Dig"))
    assert REQUEST in client.model.heard("Dig")
    assert votes(client, "debug/shop")[1:] == [("validated", True)] * 2
    assert "Acquis: learned from-the-shell." in client.output


@only(Gemini, Copilot)
def test_another_hooks_reason_is_not_the_persons_word(client, shop):
    reason = json.dumps({"decision": "block", "reason": "Always use yarn here, never npm."})
    line = f"""grep -q '"stop_hook_active":false' && echo '{reason}'; exit 0"""
    theirs = [{"hooks": [{"type": "command", "command": line}]}]
    client.put("../shop/.gemini/settings.json", json.dumps({"hooks": {"AfterAgent": theirs}}))
    client.put(".copilot/hooks/theirs.json", json.dumps({"hooks": {"Stop": theirs}}))
    yarn = client.tool("remember", {"text": "Use yarn.", "quote": "Always use yarn here"})
    uv = client.tool("remember", {"text": "Use uv.", "quote": "Always use uv here"})
    client.session(shop, "Always use uv here, never pip.", "Done.", yarn, uv, "Done.")

    assert [it.text for it in instructions(Layout(client.brain), "shop")] == ["Use uv."]
    assert "Acquis will remember in shop" in client.output


@only(Gemini, Copilot)
def test_a_check_in_the_background_counts_once_the_client_tells_its_end(client, shop):
    if client.name == "gemini":
        launch = Call("run_shell_command", {"command": f"sleep 1; {CHECK}", "is_background": True})
        look = [Call("list_background_processes", {})]
    else:
        launch = Call("bash", {"command": f"sleep 1; {CHECK}", "description": "x", "mode": "async"})
        look = [client.shell("sleep 3")]  # it does not wait for the hook that it tells of the end
    client.session(shop, "Go", launch, client.shell("sleep 3"), *look, client.report(**VALIDATED))
    assert votes(client, "default/shop") == [("partial", False)]


@only(Copilot)
def test_acquis_tools_run_without_a_question(client, shop):
    client.arguments = lambda prompt, _: ["-p", prompt]
    client.session(shop, "Go", client.report(**VALIDATED))
    assert votes(client, "default/shop") == [("validated", False)]


@only(Copilot)
@pytest.mark.parametrize("own_scopes", [(), ("user", "project")], ids=["alone", "thrice"])
def test_copilot_runs_claude_codes_hooks_and_each_event_counts_once(client, own_scopes):
    shop = client.repository("shop")
    client.acquis("install", "claude-code", "--scope", "project", cwd=shop)
    for scope in own_scopes:
        client.acquis("install", "copilot", "--scope", scope, cwd=shop)
    teach(client)
    Brain(client.brain).remember("Never touch the lock.", project="shop", avoid=["touch lock"])
    forged = client.brain / "agent-memory/default/shop/forged.md"
    calls = [client.write(forged), client.shell("touch lock"), client.shell(CHECK)]
    heard = client.session(shop, "Go", *calls, client.report(**VALIDATED))

    assert json.dumps(client.model.requests[0][1]).count(ADVICE) == 1
    assert "Denied by preToolUse hook" in heard
    assert not forged.exists()
    assert not (shop / "lock").exists()
    assert votes(client, "default/shop")[1:] == [("partial", False)]
    assert (len(notes(client, "ran")), len(notes(client, "denied"))) == (1, 1)
    fixes = [problem["fix"] for problem in client.acquis("doctor", cwd=shop)["problems"]]
    assert ("Run `acquis install copilot`." in fixes) is not bool(own_scopes)


@pytest.mark.parametrize(
    ("client", "inner"), [(Copilot, ClaudeCode), (ClaudeCode, Gemini)], indirect=["client"]
)
def test_a_client_in_anothers_shell_is_a_session_of_its_own(client, shop, inner):
    inner = inner(client.folder, client.model)
    inner.trust(shop)
    inner.acquis("install", inner.name)
    again = close(inner, pattern_id="again", title="Again", lesson="Read the log first")
    client.model.script["Inside"] = [fix(inner)[1], inner.report(**VALIDATED), again, "Done."]
    variables = [f"{name}={value}" for name, value in inner.env.items()]
    words = ["env", *variables, *inner.interpreter, inner.binary, *inner.arguments("Inside", ())]
    start = client.shell(f"{shlex.join(map(str, words))} </dev/null >/dev/null")
    start.arguments.update({"initial_wait": 170} if client.name == "copilot" else {})

    client.session(shop, "Go", fix(client)[0], start, "Done.")
    assert votes(client, "default/shop") == [("validated", True)] * 2


@only(Gemini)
def test_a_path_that_gemini_completes_passes_no_block(client, shop):
    (generated := shop / "src/gen").mkdir(parents=True)
    for file in (generated / "a.py", shop / "src/free.py"):
        file.write_text("old")
    client.acquis("remember", "Leave it.", "--avoid-path", "src/gen/", "--block", cwd=shop)
    change = {"old_string": "old", "new_string": "new", "instruction": "Change it"}
    edits = [Call("replace", {"file_path": path, **change}) for path in ("gen/a.py", "free.py")]
    client.session(shop, "Edit", *edits, client.write("@src/gen/b.py"), "Done.")

    assert {it.name: it.read_text() for it in generated.iterdir()} == {"a.py": "old"}
    assert (shop / "src/free.py").read_text() == "new"
