"""Cursor, which gets only the MCP server, and tells it nothing of the session."""

from acquis.clients.adapter import Adapter


class Cursor(Adapter):
    name = "cursor"


ADAPTER = Cursor()
