from real_clients.drivers.driver import DEBUG_AGENT, Driver
from real_clients.scripted_model import Call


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
        self.put(".claude/agents/debug.md", DEBUG_AGENT)

    def arguments(self, prompt, options):
        # Acquis's tools are not listed: `install` has to allow them.
        allowed = ["--permission-mode", "default", "--allowedTools", "Bash,Agent,Write,Read"]
        return ["-p", prompt, "--output-format", "stream-json", "--verbose", *allowed, *options]

    def after_compaction(self, root, prompt):
        self.start(root, "-p", "/compact", "--continue")
        return self.session(root, prompt, "Done.", options=["--continue"])

    def shell(self, line):
        return Call("Bash", {"command": line})

    def read(self, path):
        return Call("Read", {"file_path": str(path)})

    def write(self, path):
        return Call("Write", {"file_path": str(path), "content": "x\n"})

    def tool(self, name, arguments):
        return Call(f"mcp__acquis__{name}", arguments)

    def delegate(self, task, agent="general-purpose"):
        work = {"subagent_type": agent, "prompt": task, "description": "Help"}
        return [Call("Agent", {**work, "run_in_background": False})]
