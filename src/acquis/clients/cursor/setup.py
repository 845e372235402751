"""Cursor's settings."""

import os
from collections.abc import Mapping

from acquis.clients import InstallScope
from acquis.clients.setup import Files, Setup, base_folder


class CursorSetup(Setup):
    programs = ("cursor", "cursor-agent")
    allows_comments = True
    # It does not start a server in the folder that it has open.
    server_arguments = ("--cwd", "${workspaceFolder}")
    after_install = (
        "Cursor may not tell a server which folder is open. If lessons are filed under your home "
        "folder's name, run `acquis install cursor --scope project` in each repository."
    )

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        return Files(os.path.join(base_folder(scope, project), ".cursor", "mcp.json"))


SETUP = CursorSetup()
