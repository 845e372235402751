"""Runs a real client headless: a scratch home, an empty environment, a dummy key, a scripted model."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from real_clients.scripted_model import Call, ScriptedModel

PACKAGES = Path(__file__).parent.parent / "node_modules"
NODE = PACKAGES / ".node/bin/node"
DEBUG_AGENT = "---\nname: debug\ndescription: Debugs\n---\nDebug.\n"


class Driver:
    """Several drivers may share a folder, as one person's clients share a home and a brain."""

    name: str
    program: str
    interpreter = ()
    outside_a_repository = ()  # the options that it needs to start there
    resuming = ("--continue",)  # and to go on with the last conversation

    def __init__(self, folder: Path, model: ScriptedModel):
        self.folder, self.model = folder, model
        self.home = folder / "home"
        self.brain = folder / "my brain"
        # Acquis is not on this PATH. Codex refuses a home inside the temporary folder.
        self.env = {"HOME": str(self.home), "TMPDIR": str(folder / "tmp"), "PATH": "/usr/bin:/bin"}
        # Whatever is meant for another host goes to the scripted model, which refuses it.
        proxies = {"http_proxy": model.url, "https_proxy": model.url, "no_proxy": "127.0.0.1"}
        self.env |= proxies | {name.upper(): value for name, value in proxies.items()}
        self.home.mkdir(exist_ok=True)
        (folder / "tmp").mkdir(exist_ok=True)
        self.binary = min(PACKAGES.glob(self.program), key=str, default=None)
        assert self.binary, f"{self.name} is not installed: run `make test-clients`"

    def put(self, path: str, text: str) -> Path:
        """Write a file in the home folder."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def trust(self, root: Path) -> None:
        """What a person answers when the client first starts in a folder."""

    def reaching(self, folder: Path) -> list[str]:
        """The options that it needs to edit files there."""
        return []

    def repository(self, name: str) -> Path:
        """A repository whose `sh check.sh` passes while the file `fixed` is not empty."""
        root = self.folder / name
        root.mkdir()
        (root / "check.sh").write_text(
            "test -s fixed || { echo 'The payment API answers 429'; exit 1; }\n"
        )
        for step in (["init", "-q"], ["remote", "add", "origin", f"git@example.com:acme/{name}"]):
            subprocess.run(["git", *step], cwd=root, env=self.env, check=True)
        self.trust(root)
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
            [*self.interpreter, self.binary, *arguments],
            cwd=root,
            env=self.env | {"PWD": str(root)},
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

    def shell_in(self, folder: Path, line: str) -> Call:
        return self.shell(f"cd {folder} && {line}")

    def report(self, **observation) -> Call:
        return self.tool("report", {"observations": [observation]})
