"""What is peculiar to OpenCode: its plugin, in the client and alone."""

import json
import subprocess
import sys

import pytest
from real_clients.drivers import OpenCode
from real_clients.drivers.driver import NODE
from real_clients.story import (
    ADVICE,
    REQUEST,
    SAID,
    STOPPED,
    TEXT,
    VALIDATED,
    WISH,
    fix,
    ledger,
    mistake,
    teach,
    votes,
)

from acquis import Brain
from acquis.clients.opencode import plugin


@pytest.fixture
def client(tmp_path, model):
    return OpenCode(tmp_path, model)


def test_a_conversation_that_stays_open(client, shop, model):
    client.put(".config/opencode/commands/tidy.md", f"{SAID}\n\n$ARGUMENTS")
    claim = client.tool("remember", WISH)
    teach(client, agent="debug")
    with client.conversation(shop) as conversation:
        # Neither a command's template nor a subagent's task is the person's word.
        note = f"{sys.executable} -m acquis close --outcome rejected --title 'From the shell'"
        model.script[SAID] = [claim, client.shell(note), "Dug."]
        model.script["Now"] = [claim, *client.delegate(SAID, "debug"), "Done."]
        conversation.post("command", command="tidy", arguments="Now")
        assert "This is no instruction" in model.heard("Now")
        assert "This is no instruction" in model.heard(SAID)
        assert ADVICE in model.heard(SAID)
        assert ADVICE not in model.heard("Now")
        assert votes(client, "debug/shop")[-1] == ("rejected", False)
        assert conversation.shows_toast("from-the-shell")

        # It is given a turn in which to report, and the person is told what came of it.
        model.script["Fix it"] = [*fix(client), "Fixed.", client.report(**VALIDATED), "Reported."]
        conversation.say("Fix it")
        assert conversation.shows_toast("learned retry-with-jitter")
        assert model.heard("Fix it").count(REQUEST) == 1
        assert votes(client, "default/shop")[-1] == ("validated", True)

        Brain(client.brain).remember(TEXT, project="shop")
        conversation.post("summarize", providerID="scripted", modelID="model")
        model.script["Go on"] = ["Done."]
        conversation.say("Go on")
        assert model.heard("Go on").count(TEXT) == 1
    entered = {it["agent"] for it in ledger(client, "shop") if it["session"] == conversation.id}
    assert entered == {"default", "debug"}


def test_two_copies_of_the_plugin_act_once(client, shop):
    """A second plugin that acted would take one call for the agent's insisting."""
    client.acquis("install", client.name, "--scope", "project", cwd=shop)
    Brain(client.brain).remember(TEXT, project="shop", avoid=["touch"])
    steps = [client.shell("touch once"), client.shell("touch twice"), client.shell("touch twice")]
    heard = client.session(shop, "Go", *steps, "Done.")
    assert client.model.each_heard("Go")[0].count(TEXT) == 1
    assert heard.count(STOPPED) == 2
    assert [(shop / name).exists() for name in ("once", "twice")] == [False, True]
    assert "went ahead" in client.output


def test_it_works_on_when_acquis_is_gone_and_learn_reads_that_session(client, shop):
    for file in ("opencode.json", "plugins/acquis.js"):
        path = client.home / ".config/opencode" / file
        path.write_text(path.read_text().replace(sys.executable, "/gone/python"))
    client.model.script["Always look first"] = [*mistake(client), "Looked."]
    steps = [client.write(shop / "made"), *client.delegate("Always look first")]
    client.session(shop, "Never push to main.", *steps, "Done.")
    assert (client.process.returncode, (shop / "made").exists()) == (0, True)
    assert "is gone" in client.acquis("doctor")["problems"][0]["message"]

    learned = client.acquis("learn", cwd=shop)
    assert (learned["sessions"], learned["commands"], len(learned["lessons"])) == (1, 2, 1)
    assert [wish["text"] for wish in learned["wishes"]] == ["Never push to main."]


# A session as OpenCode plays it to a plugin. It prints what the model would be sent.
PLAY = """
import { Acquis } from "./acquis.mjs"

const asked = []
const session = { get: async () => ({ data: { id: "s" } }), promptAsync: async (it) => asked.push(it) }
const toasts = [], tui = { showToast: async ({ body }) => toasts.push(body.message) }
const on = await Acquis({ client: { session, tui }, directory: "." })
const call = { sessionID: "s", tool: "bash", callID: "c", args: { command: "x".repeat(500_000) } }
const parts = [{ id: "p", type: "text", text: "Go" }], system = ["Be good"], result = { output: "Ran" }
const happens = (type) => on.event({ event: { type, properties: call } })

await on["chat.message"](call, { message: { agent: "plan" }, parts })
await on["experimental.chat.system.transform"](call, { system })
await on["tool.execute.before"](call, call)
await on["tool.execute.after"](call, result)
if (process.argv.includes("interrupted")) await happens("session.error")
await happens("session.idle")
await on.dispose()
const turns = asked.map(({ body }) => [body.agent, body.parts[0].text])
console.log(JSON.stringify([system, parts.map((part) => part.text), result.output, turns, toasts]))
"""
SPEAKS = """
import json, sys
sent = json.load(sys.stdin)
step, request = sent["step"], sent.get("last") is False and "Report"
print(json.dumps({"context": step, "request": request, "notice": step in ("stop", "end") and step}))
"""


def play(folder, hook, *arguments, patience="15_000"):
    source = plugin.running(hook).replace("PATIENCE_MS = 15_000", f"PATIENCE_MS = {patience}")
    (folder / "acquis.mjs").write_text(source.replace("SLOW_MS = 1_000", "SLOW_MS = 50"))
    (folder / "play.mjs").write_text(PLAY)
    command = [NODE, "play.mjs", *arguments]
    return json.loads(subprocess.check_output(command, cwd=folder, env={}, timeout=50))


@pytest.mark.parametrize(
    ("how", "turns"), [("open", [["plan", "Report"]]), ("interrupted", []), ("run", [])]
)
def test_each_answer_reaches_the_model_and_a_turn_keeps_its_agent(tmp_path, how, turns):
    assert play(tmp_path, [sys.executable, "-c", SPEAKS], how) == [
        ["Be good\n\nstart"],
        ["Go", "prompt"],
        "Ran\n\nbefore-tool\n\nafter-tool",
        turns,
        [] if how == "run" else ["stop", "stop\nend"],
    ]


@pytest.mark.parametrize(
    "script",
    ["exec sleep 600", "echo half {", "echo null", 'echo \'{"denial": "No"}\'; exit 2', "kill $$"],
)
def test_a_hook_that_hangs_or_fails_changes_nothing(tmp_path, script):
    patience = "200" if "sleep" in script else "15_000"
    played = play(tmp_path, ["/bin/sh", "-c", script], patience=patience)
    assert played == [["Be good"], ["Go"], "Ran", [], []]
