"""Cursor's settings."""

import os
from collections.abc import Mapping

from acquis.clients import InstallScope
from acquis.clients.setup import Files, Setup, base_folder


class CursorSetup(Setup):
    allows_comments = True
    # It does not start a server in the folder that it has open.
    server_arguments = ("--cwd", "${workspaceFolder}")

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        return Files(os.path.join(base_folder(scope, project), ".cursor", "mcp.json"))


SETUP = CursorSetup()
