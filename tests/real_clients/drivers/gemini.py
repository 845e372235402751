import json

from real_clients.drivers.driver import DEBUG_AGENT, NODE, Driver
from real_clients.scripted_model import Call

OFFLINE = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
}


class Gemini(Driver):
    name = "gemini"
    resuming = ("--resume", "latest")
    program = "@google/gemini-cli/bundle/gemini.js"
    interpreter = (NODE,)

    def __init__(self, folder, model):
        super().__init__(folder, model)
        self.env |= {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "GEMINI_CLI_NO_RELAUNCH": "true",  # or it loads twice, to get a larger heap
        }
        self.put(".gemini/settings.json", json.dumps(OFFLINE, indent=2))
        self.put(".gemini/agents/debug.md", DEBUG_AGENT)
        self.trusted = {}

    def trust(self, root):
        self.trusted[str(root)] = "TRUST_FOLDER"
        self.put(".gemini/trustedFolders.json", json.dumps(self.trusted))

    def reaching(self, folder):
        return ["--include-directories", str(folder)]

    def arguments(self, prompt, options):
        return ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", *options, "-p", prompt]

    def shell(self, line):
        return Call("run_shell_command", {"command": line})

    def shell_in(self, folder, line):
        return Call("run_shell_command", {"command": line, "dir_path": str(folder)})

    def read(self, path):
        return Call("read_file", {"file_path": str(path)})

    def write(self, path):
        return Call("write_file", {"file_path": str(path), "content": "x\n"})

    def tool(self, name, arguments):
        return Call(f"mcp_acquis_{name}", arguments)

    def delegate(self, task, agent="generalist"):
        return [Call("invoke_agent", {"agent_name": agent, "prompt": task})]
