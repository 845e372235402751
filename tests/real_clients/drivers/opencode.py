import json
import os
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

from real_clients.drivers.driver import DEBUG_AGENT, Driver
from real_clients.scripted_model import Call


class OpenCode(Driver):
    name = "opencode"
    program = "opencode-*-*/bin/opencode"

    def __init__(self, folder, model):
        super().__init__(folder, model)
        self.env |= {
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            # It tries to install its library for plugins, and goes on when that fails.
            "npm_config_offline": "true",
            "npm_config_registry": model.url,
        }
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"model": {"tool_call": True}},
            "options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy"},
        }
        settings = {
            "model": "scripted/model",
            "autoupdate": False,
            "share": "disabled",
            "snapshot": False,
            "enabled_providers": ["scripted"],
            "provider": {"scripted": provider},
            "permission": {"external_directory": "allow"},
        }
        self.put(".config/opencode/opencode.json", json.dumps(settings, indent=2))
        self.put(".config/opencode/agents/debug.md", DEBUG_AGENT)

    def arguments(self, prompt, options):
        return ["run", *options, prompt]

    @contextmanager
    def conversation(self, root):
        """One that stays open between prompts, as in the terminal, which uses this same server."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        command = [self.binary, "serve", "--hostname", "127.0.0.1"]
        with subprocess.Popen(
            command, cwd=root, env=self.env, start_new_session=True, **pipes
        ) as server:
            try:
                listening = next(line for line in server.stdout if "listening on" in line)
                yield Conversation(int(listening.rpartition(":")[2]))
            finally:
                os.killpg(server.pid, signal.SIGKILL)

    def shell(self, line):
        return Call("bash", {"command": line})

    def shell_in(self, folder, line):
        return Call("bash", {"command": line, "workdir": str(folder)})

    def read(self, path):
        return Call("read", {"filePath": str(path)})

    def write(self, path):
        return Call("write", {"filePath": str(path), "content": "x\n"})

    def tool(self, name, arguments):
        return Call(f"acquis_{name}", arguments)

    def delegate(self, task, agent="general"):
        return [Call("task", {"subagent_type": agent, "prompt": task, "description": "Help"})]


class Conversation:
    def __init__(self, port):
        self._port = port
        self.id = json.load(self._request("POST", "/session", "{}"))["id"]
        self._events = self._request("GET", "/event")

    def say(self, prompt):
        self.post("message", parts=[{"type": "text", "text": prompt}])

    def post(self, action, **fields):
        self._request("POST", f"/session/{self.id}/{action}", json.dumps(fields)).read()

    def shows_toast(self, text):
        """Waits for it, for as long as a dozen of the server's heartbeats."""
        heartbeats = 0
        while heartbeats < 12:
            line = self._events.readline().decode()
            assert line, "the server has gone"
            if '"tui.toast.show"' in line and text in line:
                return True
            heartbeats += '"server.heartbeat"' in line
        return False

    def _request(self, method, path, body=None):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=180)
        connection.request(method, path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response
