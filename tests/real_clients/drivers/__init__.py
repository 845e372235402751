"""A driver for each client: how to start it offline, and what its model calls each tool."""

from real_clients.drivers.claude_code import ClaudeCode
from real_clients.drivers.codex import Codex
from real_clients.drivers.copilot import Copilot
from real_clients.drivers.gemini import Gemini
from real_clients.drivers.opencode import OpenCode

EVERY_CLIENT = (ClaudeCode, Codex, Gemini, Copilot, OpenCode)
