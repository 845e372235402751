"""Cursor, which gets only the MCP server, and tells it nothing of the session."""

import os
from collections.abc import Mapping

from acquis.clients.adapter import Adapter


class Cursor(Adapter):
    name = "cursor"

    def mcp_folder(self, environ: Mapping[str, str]) -> str:
        """The window's folders have commas between them, which a folder's name may hold too."""
        folders = environ.get("WORKSPACE_FOLDER_PATHS", "")
        return folders if os.path.isdir(folders) else folders.partition(",")[0]


ADAPTER = Cursor()
