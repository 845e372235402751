import json

from real_clients.drivers.driver import DEBUG_AGENT, Driver
from real_clients.scripted_model import Call


class Copilot(Driver):
    name = "copilot"
    program = "@github/copilot-*/copilot"

    def __init__(self, folder, model):
        super().__init__(folder, model)
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "scripted",
        }
        self.put(".copilot/agents/debug.agent.md", DEBUG_AGENT)
        self.trusted = []

    def trust(self, root):
        self.trusted.append(str(root))
        self.put(".copilot/config.json", json.dumps({"trustedFolders": self.trusted}))

    def arguments(self, prompt, options):
        return ["-p", prompt, "--allow-all-tools", "--allow-all-paths", *options]

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run"})

    def read(self, path):
        return Call("view", {"path": str(path)})

    def write(self, path):
        return Call("create", {"path": str(path), "file_text": "x\n"})

    def tool(self, name, arguments):
        return Call(f"acquis-{name}", arguments)

    def delegate(self, task, agent="general-purpose"):
        work = {"agent_type": agent, "prompt": task, "name": "help", "description": "Help"}
        return [Call("task", {**work, "mode": "sync"})]
