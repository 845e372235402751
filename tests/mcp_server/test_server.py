"""The MCP server, through the official SDK's client."""

import json
import sys

import anyio
import pytest
from hooks.player import Player
from mcp import Client, MCPError, StdioServerParameters
from support import counters, git, snapshot, vote

from acquis.clients.callers import McpCallers
from acquis.layout import Layout
from acquis.mcp.arguments import as_declared
from acquis.mcp.server import build
from acquis.mcp.tools import INSTRUCTIONS, TOOLS

SEEN = {
    "pattern_id": "jitter",
    "outcome": "validated",
    "lesson": "Add jitter.",
    "check": "make test",
}


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


@pytest.fixture
def call(root, shop):
    server = build(Layout(root), str(shop))

    def call(tool, meta=None, *, fails=False, **arguments):
        async def run():
            async with Client(server) as client:
                return await client.call_tool(tool, arguments, meta=meta)

        result = anyio.run(run)
        assert result.is_error is fails, result
        assert result.structured_content is None
        return result.content[0].text

    return call


def test_the_definitions_are_short_and_harmless():
    definitions = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in TOOLS])
    assert len(TOOLS) <= 5
    assert len(definitions) + len(INSTRUCTIONS) < 6000
    assert {(t.annotations.destructive_hint, t.annotations.open_world_hint) for t in TOOLS} == {
        (False, False)
    }


def test_recall_gives_the_condition_and_the_points_of_attention(call, brain, root):
    vote(brain, "vvv", context="only on arm64 runners")
    with (root / "toolkit/node/jitter.md").open("a") as entry:
        entry.write("\n- It doubles the latency.\n")
    heard = call("recall", query="jitter")
    assert "When: only on arm64 runners — Take care: It doubles the latency.\n" in heard


def test_the_model_is_told_how_to_retire_a_lesson():
    [report] = (tool for tool in TOOLS if tool.name == "report")
    fields = report.input_schema["properties"]["observations"]["items"]["properties"]
    assert all(f"{it}: " in fields["outcome"]["description"] for it in fields["outcome"]["enum"])
    assert "replaces" in fields


def test_over_stdio_each_process_is_one_session(root, shop):
    arguments = ["-m", "acquis", "mcp", "--brain", str(root), "--cwd", str(shop)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env={"ACQUIS_SEMANTIC": "0"}
    )

    async def session():
        async with Client(server) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == [
                "context",
                "recall",
                "report",
                "remember",
            ]
            for _ in range(2):
                await client.call_tool("report", {"observations": [SEEN]})
            return (await client.call_tool("recall", {"query": "jitter"})).content[0].text

    assert "1 validation" in anyio.run(session)
    assert "2 validations" in anyio.run(session)


def test_a_model_cannot_choose_who_it_is_or_what_was_checked(call, brain, root):
    vote(brain, "v", "secret-recipe")
    for number in range(3):
        claims = {"session": f"s{number}", "agent": "debug", "project": "x", "at": "2020-01-01"}
        reply = call("report", observations=[{**SEEN, "checked": True}], **claims)
    assert "agent, at, checked, project, session" in reply
    assert [(v.agent, v.project, v.checked) for v in brain.why("jitter").votes] == [
        ("default", "shop", False)
    ]
    assert "secret-recipe" not in call(
        "recall", query="secret recipe", agent="debug", everyone=True
    )
    assert "secret-recipe" not in call("context", agent="debug")


@pytest.mark.parametrize("client", ["claude-code", "codex"])
@pytest.mark.parametrize(
    ("line", "code", "recorded"),
    [
        ("make test", 0, ("validated", True)),
        ("make test", 2, ("partial", False)),
        ("make test | tail", 0, ("validated", False)),
    ],
)
def test_the_hooks_supply_the_session_and_the_evidence(
    call, brain, root, shop, client, line, code, recorded
):
    debug = Player(root, shop, client, "after-clear").subagent("debug")
    debug.run(line, code)
    reply = call("report", debug.meta(), observations=[SEEN])
    (seen,) = brain.why("jitter").votes
    assert (seen.session, seen.agent, seen.outcome, seen.checked) == (
        "after-clear",
        "debug",
        *recorded,
    )
    assert ("last seen failing" in reply) is bool(code)


def test_a_setting_counts_only_checked_votes(call, root, shop):
    (root / "acquis.local.toml").write_text("checked_only = true\n")
    for session, line in enumerate(["make test", "make test || true", "make lint"]):
        player = Player(root, shop, session=f"s-{session}")
        player.run(line)
        call("report", player.meta(), observations=[SEEN])
    assert counters(root, folder="default/shop")["validations"] == 1


def test_without_hooks_the_clients_session_outlives_the_server(call, root, monkeypatch):
    monkeypatch.setenv("ACQUIS_AGENT", "ops")
    for session in ("a", "b", "a"):
        call("report", {"sessionId": session, "callId": "c"}, observations=[SEEN])
    assert counters(root, folder="ops/shop")["validations"] == 2


def test_reading_changes_nothing_but_counts_as_shown(call, brain, root, shop):
    claude = Player(root, shop)
    claude.start()
    vote(brain, "v", agent="default")
    before = snapshot(root)
    assert "`jitter` (unproven here: 1 validation)" in call(
        "recall", claude.meta("recall"), query="jitter"
    )
    assert snapshot(root) == before
    claude.edit()
    claude.run("make test")
    assert "Shown in this session: jitter" in claude.stop()


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("report", {}, "observations"),
        ("report", {"observations": [SEEN, {"title": "A", "outcome": "great"}]}, "validated"),
        ("recall", {"query": " "}, "query"),
        ("recall", {"query": "a", "limit": 0}, "limit"),
        ("context", {"task": [3]}, "task"),
    ],
)
def test_a_bad_call_says_what_to_mend_and_changes_nothing(call, root, tool, arguments, message):
    before = snapshot(root)
    assert message in call(tool, fails=True, **arguments)
    assert snapshot(root) == before


def test_the_clients_variable_names_the_session_when_a_call_does_not(call, root, shop, monkeypatch):
    claude = Player(root, shop)
    claude.start()
    claude.run("make test", 1)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", claude.session)
    assert "last seen failing" in call("report", observations=[SEEN])
    assert "is unknown" in call("report", observations=[SEEN | {"check": "make other"}])
    assert counters(root, folder="default/shop")["validations"] == 0


def test_a_field_is_the_same_however_it_is_spelled(call, brain, root, shop):
    claude = Player(root, shop)
    claude.run("make test", 1)
    seen = {key.title(): value for key, value in SEEN.items()} | {"Source": "toolkit"}
    unknown = {"title": "Lint", "outcome": "validated", "CHECK": "make lint"}
    reply = call("report", claude.meta(), observations=[seen, unknown], Session="other")
    assert "last seen failing" in reply
    assert "The outcome of `make lint` is unknown" in reply
    assert all(cause in reply for cause in ("pipe", "`&`", "timeout", "crash"))
    assert "to set: session, source." in reply
    assert "source" not in counters(root, folder="default/shop")


def test_without_hooks_a_server_remembers_what_it_showed(root, shop):
    callers = McpCallers(Layout(root), str(shop))
    callers.identify({}, {}).show(["jitter"])
    assert callers.identify({}, {}).shown == {"jitter"}
    assert callers.identify({"sessionId": "other"}, {}).shown == set()


@pytest.mark.parametrize("switch", ["project", "hook's variable", "server's variable"])
def test_switched_off_the_tools_say_and_record_nothing(
    request, brain, root, shop, monkeypatch, switch
):
    vote(brain, "v", agent="default")
    if switch == "project":
        (root / "acquis.local.toml").write_text('switched_off = ["shop"]\n')
    else:
        monkeypatch.setenv("ACQUIS_OFF", "1")
    if switch == "hook's variable":  # Codex passes a server only the variables listed for it
        Player(root, shop, "codex").start()
        monkeypatch.delenv("ACQUIS_OFF")
    call, before = request.getfixturevalue("call"), snapshot(root)
    for tool in ("context", "recall", "report"):
        reply = call(tool, {"sessionId": "s-1"}, query="jitter", observations=[SEEN])
        assert reply.startswith("Acquis is switched off")
    assert snapshot(root) == before


def test_a_report_follows_the_work_and_never_leaves_a_private_project(call, brain, root, shop):
    for name in ("blog", "portal"):
        git(shop, "init", name)
        (shop / name / "a.py").touch()
    (root / "acquis.local.toml").write_text("[projects.portal]\nprivate = true\n")
    claude = Player(root, shop)
    claude.edit("blog/a.py")
    call("report", claude.meta(), observations=[SEEN])
    claude.read("portal/a.py")
    reply = call("report", claude.meta(), observations=[{"title": "Ports", "outcome": "noted"}])
    assert "has been in portal" in reply
    assert [v.project for name in ("jitter", "ports") for v in brain.why(name).votes] == [
        "blog",
        "portal",
    ]


def test_remember_takes_a_lone_pattern_and_never_blocks(call, root, shop):
    player = Player(root, shop)
    player.prompt("we use uv here, never pip")
    wish = {"text": "Use uv.", "quote": "we use uv here", "avoid": "pip install", "block": True}
    reply = call("remember", player.meta("remember"), **wish)
    assert reply.startswith("Remembered in shop")
    assert "only a person can set that: block" in reply
    assert "deny" in json.dumps(player.before("pip install x"))
    assert "deny" not in json.dumps(player.before("pip install x"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": ""}, "empty"),
        ({"text": 7}, "text:"),
        ({"quote": ["a"]}, "quote:"),
        ({"everywhere": "no"}, "everywhere:"),
        ({"avoid": [1]}, "avoid:"),
        ({"avoid": "*"}, "match everything"),
    ],
)
def test_remember_names_what_is_wrong(call, root, arguments, cause):
    before = snapshot(root)
    assert cause in call("remember", fails=True, **{"text": "Use uv.", **arguments})
    assert snapshot(root) == before


def test_without_hooks_remember_notes_a_lesson(call):
    assert "no hook has seen" in call("remember", text="Use uv.", quote="we use uv here")
    assert "(untried)" in call("context")


def test_a_report_may_carry_triggers(call, root, shop):
    call("report", observations=[{**SEEN, "avoid": "make test", "use": ["make check"]}])
    assert "Add jitter." in json.dumps(Player(root, shop).before("make test"))


@pytest.mark.parametrize(
    "observations", [json.dumps([SEEN]), [json.dumps(SEEN)], json.dumps(SEEN), SEEN]
)
def test_a_list_may_come_as_a_string_or_as_its_only_item(call, brain, observations):
    call("report", observations=observations)
    assert [vote.outcome for vote in brain.why("jitter").votes] == ["validated"]


@pytest.mark.parametrize(("limit", "found"), [("2", 2), (" 2.0", 2), (2.0, 2), (None, 3), ("", 3)])
def test_a_number_may_come_as_a_string(call, limit, found):
    seen = [{"outcome": "noted", "title": f"Wait after a 429 from {name}"} for name in "abc"]
    call("report", observations=seen)
    assert call("recall", query="429", limit=limit).count("\n- ") == found


@pytest.mark.parametrize("limit", ["two", "2.5", "0", "true", True, "[2]", "NaN", "9" * 5000])
def test_what_is_no_such_number_is_refused(call, limit):
    assert "limit: give a whole number" in call("recall", query="a", limit=limit, fails=True)


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"everywhere": "False"}, {"everywhere": False}),
        ({"everywhere": "true"}, {"everywhere": True}),
        ({"everywhere": "maybe"}, {"everywhere": "maybe"}),
        ({"avoid": '["pip install", "pip3"]'}, {"avoid": ["pip install", "pip3"]}),
        ({"avoid": "['pip']", "use": '["uv'}, {"avoid": ["pip"], "use": '["uv'}),
        ({"avoid": "pip install", "use": "true"}, {"avoid": ["pip install"], "use": ["true"]}),
        ({"avoid_paths": "[ab].txt", "use": "[]"}, {"avoid_paths": ["[ab].txt"], "use": []}),
        ({"text": "[1]", "quote": "null", "use": "null"}, {"text": "[1]", "quote": "null"}),
    ],
)
def test_arguments_take_their_declared_types_and_text_stays_text(sent, meant):
    [schema] = [tool.input_schema for tool in TOOLS if tool.name == "remember"]
    assert as_declared(sent, schema) == meant


def test_a_list_that_is_cut_short_is_refused(call):
    assert "give a list" in call("report", observations=json.dumps([SEEN])[:-1], fails=True)


def test_an_unknown_tool_is_the_protocols_error(root, shop):
    async def run():
        async with Client(build(Layout(root), str(shop))) as client:
            with pytest.raises(MCPError, match=r"Unknown tool: 'recal'.*recall") as raised:
                await client.call_tool("recal", {})
            assert not (await client.call_tool("context", {})).is_error
        return raised.value.code

    assert anyio.run(run) == -32602


def test_a_search_may_be_a_number(brain, call):
    vote(brain, "vvv", "jitter", title="Back off on a 429")
    assert "Back off" in call("recall", query=429)
