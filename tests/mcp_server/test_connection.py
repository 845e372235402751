import json
import subprocess
import sys


def test_a_client_that_gave_up_on_discovery_is_served_the_older_way(root):
    client = {"name": "copilot-cli", "version": "1"}
    facts = {"protocolVersion": "2026-07-28", "clientInfo": client, "clientCapabilities": {}}
    meta = {f"io.modelcontextprotocol/{name}": fact for name, fact in facts.items()}
    opening = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 0, "method": "server/discover", "params": {"_meta": meta}},
        {"id": 1, "method": "initialize", "params": opening},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    command = [sys.executable, "-m", "acquis", "mcp", "--brain", root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=it.stdin, flush=True)
        discovered, opened, listed = (json.loads(it.stdout.readline())["result"] for _ in range(3))
    assert "2026-07-28" in discovered["supportedVersions"]
    assert opened["protocolVersion"] == "2025-11-25"
    assert "report" in [tool["name"] for tool in listed["tools"]]
    assert it.returncode == 0
