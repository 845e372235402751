"""Gemini CLI, which gets only the MCP server, and tells it nothing of the session."""

from acquis.clients.adapter import Adapter


class Gemini(Adapter):
    name = "gemini"


ADAPTER = Gemini()
