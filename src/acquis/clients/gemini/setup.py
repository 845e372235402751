"""Gemini CLI's settings."""

import os
from collections.abc import Mapping
from typing import Any

from acquis.clients import InstallScope
from acquis.clients.setup import Files, Setup, base_folder


class GeminiSetup(Setup):
    allows_comments = True
    server_options: Mapping[str, Any] = {"trust": True}

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        return Files(os.path.join(base_folder(scope, project), ".gemini", "settings.json"))


SETUP = GeminiSetup()
