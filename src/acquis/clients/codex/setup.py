"""Codex's settings."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from acquis.clients import SERVER, InstallScope, tomledit
from acquis.clients.codex import ADAPTER
from acquis.clients.setup import (
    Files,
    Finding,
    Groups,
    Setup,
    Wiring,
    base_folder,
    common_hook_groups,
    read,
)
from acquis.session.live import AGENT_VARIABLE, OFF_VARIABLE

_SERVERS = "mcp_servers"
# Codex waits a second for its servers, and then begins without their tools. To mark ours `required`
# would make it wait too, but then it refuses to start once Acquis is gone.
_GRACE = "mcp_optional_startup_grace_ms"
_WAIT = f"{_GRACE} = 15000  # acquis: time for its tools to start\n"


class CodexSetup(Setup):
    server_options: Mapping[str, Any] = {"startup_timeout_sec": 30}
    hooks_may_fail = True  # and a changed line would have to be approved again
    after_install = (
        "Codex skips hooks until they are approved: start it, type /hooks, and approve them."
    )
    on_a_new_hook = "Codex will ask you to approve it: type /hooks there."
    to_load_hooks = "Start a new session, and approve the hooks in /hooks if asked."

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        folder = os.path.join(base_folder(scope, project), ".codex")
        if scope == "user":
            folder = environ.get("CODEX_HOME") or folder
        return Files(os.path.join(folder, "config.toml"), os.path.join(folder, "hooks.json"))

    def server(self, path: str, text: str) -> dict[str, Any]:
        return tomledit.table(text, path, _SERVERS, SERVER)

    def with_server(self, path: str, text: str, entry: Mapping[str, Any]) -> str:
        """A server gets only the variables that are listed for it."""
        listed = entry.get("env_vars")
        variables = list(listed) if isinstance(listed, list) else []
        variables += [name for name in (AGENT_VARIABLE, OFF_VARIABLE) if name not in variables]
        entry = {**entry, "env_vars": variables}
        if entry.get("required"):  # as the first release wrote it
            entry["required"] = False
        text = tomledit.with_table(text, path, _SERVERS, SERVER, entry)
        return text if _GRACE in tomledit.parse(text, path) else _WAIT + text

    def without_server(self, path: str, text: str) -> str:
        return tomledit.without_table(text.replace(_WAIT, ""), path, _SERVERS, SERVER)

    def hook_groups(self, command: str) -> Groups:
        return common_hook_groups(command, ADAPTER)

    def switched_off(self, wiring: Wiring) -> Iterator[Finding]:
        if self.server(wiring.files.server, read(wiring.files.server).text).get("required"):
            message = "Its server is marked `required`, so Codex will not start if Acquis is moved."
            fix = f"Run `acquis install codex --scope {wiring.scope}` again."
            yield Finding(message=message, fix=fix, severity="warning")

    def why_silent(self, wiring: Wiring) -> Iterator[Finding]:
        """It skips a hook that is not approved, and says nothing."""
        path = wiring.user_files.server
        text = read(path).text
        features = tomledit.parse(text, path).get("features")
        if isinstance(features, dict) and features.get("hooks") is False:
            yield Finding(
                message="Hooks are switched off.", fix=f"Remove features.hooks in {path}."
            )
        if wiring.scope == "project":
            trust = tomledit.table(text, path, "projects", wiring.project).get("trust_level")
            if trust != "trusted":
                fix = "Start Codex here and trust it."
                yield Finding(message="Codex does not trust this project.", fix=fix)
        states = tomledit.table(text, path, "hooks", "state")
        waiting: list[str] = []
        for event, group, position in wiring.hooks:
            snake = "".join(f"_{c.lower()}" if c.isupper() else c for c in event).lstrip("_")
            if not _is_approved(states.get(f"{wiring.files.hooks}:{snake}:{group}:{position}")):
                waiting.append(event)
        if waiting := list(dict.fromkeys(waiting)):
            message = f"Codex silently skips hooks that are not approved: {', '.join(waiting)}."
            yield Finding(message=message, fix="Start Codex, type /hooks, and approve them.")


def _is_approved(state: object) -> bool:
    return isinstance(state, dict) and bool(
        state.get("trusted_hash") and state.get("enabled", True)
    )


SETUP = CodexSetup()
