import json
import subprocess
from pathlib import Path

from real_clients.drivers.driver import Driver
from real_clients.scripted_model import Call


class Codex(Driver):
    """Driven as its bundled models drive it: through JavaScript."""

    name = "codex"
    program = "@openai/codex-*/vendor/*/bin/codex"
    outside_a_repository = ("--skip-git-repo-check",)
    resuming = ("resume", "--last")
    vetted = ("--dangerously-bypass-hook-trust",)  # Codex's switch for automation

    def __init__(self, folder, model):
        super().__init__(folder, model)
        self.env["SCRIPTED_KEY"] = "dummy"
        agent = 'name = "debug"\ndescription = "Debugs"\ndeveloper_instructions = "Debug."\n'
        self.put(".codex/agents/debug.toml", agent)
        offline = (Path(__file__).parent / "codex.toml").read_text()
        self.config = self.put(".codex/config.toml", offline.replace("MODEL_URL", model.url))

    def trust(self, root):
        self.configure(f'[projects."{root}"]\ntrust_level = "trusted"')

    def configure(self, table):
        self.config.write_text(f"{self.config.read_text()}\n{table}\n")

    def arguments(self, prompt, options):
        # The brain is made writable only for the test of `acquis close` in the agent's shell.
        sandbox = ["-s", "workspace-write", "--add-dir", str(self.brain)]
        return ["exec", "--strict-config", *sandbox, *self.vetted, *options, prompt]

    def after_compaction(self, root, prompt):
        options = ["-c", "model_auto_compact_token_limit=1", *self.resuming]
        return self.session(root, prompt, "A summary.", options=options)

    def approve_hooks(self, root):
        """What a person does in /hooks: store the hash that Codex gives each definition."""
        client = {"clientInfo": {"name": "test", "version": "1"}}
        messages = [
            {"id": 1, "method": "initialize", "params": client},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(root)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([self.binary, "app-server"], cwd=root, env=self.env, **pipes) as app:
            print(*map(json.dumps, messages), sep="\n", file=app.stdin, flush=True)
            listed = next(reply for reply in map(json.loads, app.stdout) if reply.get("id") == 2)
            app.terminate()
        for hook in listed["result"]["data"][0]["hooks"]:
            self.configure(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"')

    def shell(self, line):
        return self._script("exec_command", {"cmd": line})

    def shell_in(self, folder, line):
        return self._script("exec_command", {"cmd": line, "workdir": str(folder)})

    def read(self, path):
        return self.shell(f"sed -n 1,200p '{path}'")

    def write(self, path):
        return self._script(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
        )

    def tool(self, name, arguments):
        return self._script(f"mcp__acquis__{name}", arguments)

    def delegate(self, task, agent="worker"):
        work = {"agent_type": agent, "message": task, "task_name": agent, "fork_turns": "none"}
        wait = Call("wait_agent", {"timeout_ms": 120_000}, "collaboration")
        return [Call("spawn_agent", work, "collaboration"), wait]

    def _script(self, tool, argument):
        return Call("exec", f"text(await tools.{tool}({json.dumps(argument)}))")
