"""Runs a real client headless: a scratch home, an empty environment, a dummy key, a scripted model."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from real_clients.scripted_model import Call, ScriptedModel

PACKAGES = Path(__file__).parent / "node_modules"


class Driver:
    name: str
    program: str
    outside_a_repository = ()  # the options that it needs to start there

    def __init__(self, folder: Path, model: ScriptedModel):
        self.folder, self.model = folder, model
        self.home = folder / "home"
        self.brain = folder / "my brain"
        # Acquis is not on this PATH. Codex refuses a home inside the temporary folder.
        self.env = {"HOME": str(self.home), "TMPDIR": str(folder / "tmp"), "PATH": "/usr/bin:/bin"}
        self.home.mkdir()
        (folder / "tmp").mkdir()
        self.binary = next(PACKAGES.glob(self.program), None)
        assert self.binary, f"{self.name} is not installed: run `make test-clients`"

    def repository(self, name: str) -> Path:
        """A repository whose `sh check.sh` passes while the file `fixed` is not empty."""
        root = self.folder / name
        root.mkdir()
        (root / "check.sh").write_text(
            "test -s fixed || { echo 'The payment API answers 429'; exit 1; }\n"
        )
        for step in (["init", "-q"], ["remote", "add", "origin", f"git@example.com:acme/{name}"]):
            subprocess.run(["git", *step], cwd=root, env=self.env, check=True)
        return root

    def acquis(self, *arguments: str, cwd: Path | None = None) -> dict:
        command = [sys.executable, "-m", "acquis", *arguments, "--brain", self.brain, "--json"]
        done = subprocess.run(command, cwd=cwd or self.home, env=self.env, capture_output=True)
        return json.loads(done.stdout)

    def session(self, root: Path, prompt: str, *steps, options=()) -> str:
        """Play one session, and return all that the model was last sent in it."""
        self.model.script[prompt] = list(steps)
        self.start(root, *self.arguments(prompt, options))
        assert not self.model.script[prompt], self.output
        return self.model.heard(prompt)

    def start(self, root: Path, *arguments: str) -> None:
        with subprocess.Popen(
            [self.binary, *arguments],
            cwd=root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as self.process:
            try:
                self.output = self.process.communicate(timeout=180)[0]
            except subprocess.TimeoutExpired:
                self.kill()
                raise

    def kill(self) -> str:
        os.killpg(self.process.pid, signal.SIGKILL)
        return "Too late."

    def report(self, **observation) -> Call:
        return self.tool("report", {"observations": [observation]})


class ClaudeCode(Driver):
    name = "claude-code"
    program = "@anthropic-ai/claude-code-*/claude"

    def __init__(self, folder, model):
        super().__init__(folder, model)
        self.env |= {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_UPDATES": "1",
            "ENABLE_CLAUDEAI_MCP_SERVERS": "false",
            "ENABLE_TOOL_SEARCH": "true",  # as users have it; another base URL turns it off
        }
        agents = self.home / ".claude/agents"
        agents.mkdir(parents=True)
        (agents / "debug.md").write_text("---\nname: debug\ndescription: Debugs\n---\nDebug.\n")

    def arguments(self, prompt, options):
        # Acquis's tools are not listed: `install` has to allow them.
        allowed = ["--permission-mode", "default", "--allowedTools", "Bash,Agent,Write,Read"]
        return ["-p", prompt, "--output-format", "stream-json", "--verbose", *allowed, *options]

    def after_compaction(self, root, prompt):
        self.start(root, "-p", "/compact", "--continue")
        return self.session(root, prompt, "Done.", options=["--continue"])

    def shell(self, line):
        return Call("Bash", {"command": line})

    def shell_in(self, folder, line):
        return self.shell(f"cd {folder} && {line}")

    def read(self, path):
        return Call("Read", {"file_path": str(path)})

    def write(self, path):
        return Call("Write", {"file_path": str(path), "content": "x\n"})

    def tool(self, name, arguments):
        return Call(f"mcp__acquis__{name}", arguments)

    def delegate(self, task, agent="general-purpose"):
        work = {"subagent_type": agent, "prompt": task, "description": "Help"}
        return [Call("Agent", {**work, "run_in_background": False})]


class Codex(Driver):
    """Driven as its bundled models drive it: through JavaScript."""

    name = "codex"
    program = "@openai/codex-*/vendor/*/bin/codex"
    outside_a_repository = ("--skip-git-repo-check",)
    vetted = ("--dangerously-bypass-hook-trust",)  # Codex's switch for automation

    def __init__(self, folder, model):
        super().__init__(folder, model)
        self.env["SCRIPTED_KEY"] = "dummy"
        agents = self.home / ".codex/agents"
        agents.mkdir(parents=True)
        (agents / "debug.toml").write_text(
            'name = "debug"\ndescription = "Debugs"\ndeveloper_instructions = "Debug."\n'
        )
        self.config = self.home / ".codex/config.toml"
        offline = (Path(__file__).parent / "codex.toml").read_text()
        self.config.write_text(offline.replace("MODEL_URL", model.url))

    def repository(self, name):
        root = super().repository(name)
        self.configure(f'[projects."{root}"]\ntrust_level = "trusted"')
        return root

    def configure(self, table):
        self.config.write_text(f"{self.config.read_text()}\n{table}\n")

    def arguments(self, prompt, options):
        # The brain is made writable only for the test of `acquis close` in the agent's shell.
        sandbox = ["-s", "workspace-write", "--add-dir", str(self.brain)]
        return ["exec", "--strict-config", *sandbox, *self.vetted, *options, prompt]

    def after_compaction(self, root, prompt):
        options = ["-c", "model_auto_compact_token_limit=1", "resume", "--last"]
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
