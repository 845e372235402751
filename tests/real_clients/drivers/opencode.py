import json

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

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run"})

    def shell_in(self, folder, line):
        return Call("bash", {"command": line, "description": "Run", "workdir": str(folder)})

    def read(self, path):
        return Call("read", {"filePath": str(path)})

    def write(self, path):
        return Call("write", {"filePath": str(path), "content": "x\n"})

    def tool(self, name, arguments):
        return Call(f"acquis_{name}", arguments)

    def delegate(self, task, agent="general"):
        return [Call("task", {"subagent_type": agent, "prompt": task, "description": "Help"})]
