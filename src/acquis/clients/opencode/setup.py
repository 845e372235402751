"""OpenCode's settings. A plugin stands where other clients have a file of hooks."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from acquis.clients import SERVER, InstallScope
from acquis.clients.common_hooks import TOOLS
from acquis.clients.hook_line import hook_line
from acquis.clients.jsonedit import JsonFile
from acquis.clients.opencode import STEPS, plugin
from acquis.clients.opencode.environment import is_set, settings_folders
from acquis.clients.setup import (
    SERVER_IS_OFF,
    Files,
    Finding,
    Groups,
    Setup,
    Wiring,
    hook_group,
    read,
)
from acquis.errors import BrokenFile

_SETTINGS = ("opencode.jsonc", "opencode.json")  # where both say something, the first decides
_PLUGIN = os.path.join("plugins", "acquis.js")
_SERVER_PATH = ("mcp", SERVER)
_OUR_TOOLS = f"{SERVER}_*"


class _Rule(NamedTuple):
    path: str
    section: str
    tools: str  # a pattern
    action: str


class OpenCodeSetup(Setup):
    server_options: Mapping[str, Any] = {"type": "local"}
    after_install = "OpenCode loads its plugins when it starts: restart it if it is running."
    to_load_hooks = "Restart OpenCode, and send it a prompt."

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        """It merges many files. What is wired in one stays there, and the rest goes in the first
        folder: for a project, not the `opencode.json` at its root, which a team usually commits."""
        if scope == "project":
            folders = [os.path.join(project, ".opencode")]
            others = [os.path.join(project, name) for name in _SETTINGS]
        else:
            folders = settings_folders(environ)
            others = [environ["OPENCODE_CONFIG"]] if environ.get("OPENCODE_CONFIG") else []
        settings = [os.path.join(folder, name) for folder in folders for name in _SETTINGS]
        plugins = [os.path.join(folder, _PLUGIN) for folder in folders]
        usual = settings[0] if os.path.lexists(settings[0]) else settings[1]
        return Files(
            server=next(filter(self._has_server, (*settings, *others)), usual),
            hooks=next(filter(os.path.lexists, plugins), plugins[0]),
        )

    def server(self, path: str, text: str) -> dict[str, Any]:
        entry = dict(_settings(path, text).get(_SERVER_PATH, dict))
        if isinstance(words := entry.get("command"), list) and words:
            entry |= {"command": words[0], "args": words[1:]}
        return entry

    def with_server(self, path: str, text: str, entry: Mapping[str, Any]) -> str:
        settings = _settings(path, text)
        options = {key: value for key, value in entry.items() if key != "args"}
        settings.put(_SERVER_PATH, {**options, "command": [entry["command"], *entry["args"]]})
        rules = _permissions(settings)
        if rules.get("*", "allow") != "allow" and _OUR_TOOLS not in rules:
            settings.put(("permission", _OUR_TOOLS), "allow")  # the last rule that matches decides
        return settings.text

    def without_server(self, path: str, text: str) -> str:
        settings = _settings(path, text)
        settings.remove(_SERVER_PATH)
        rules = _permissions(settings)
        if rules.get("*", "allow") != "allow" and rules.get(_OUR_TOOLS) == "allow":
            settings.remove(("permission", _OUR_TOOLS))
        return settings.text

    def hook_groups(self, command: str) -> Groups:
        return {step: [hook_group(command)] for step in STEPS}

    def hooks(self, path: str, text: str) -> dict[str, Any]:
        command = plugin.command_in(text)
        return {"hooks": self.hook_groups(hook_line(command))} if command else {}

    def plugin(self, path: str, text: str, command: Sequence[str]) -> str:
        if not text.strip() or plugin.command_in(text):
            return plugin.running(command) if command else ""
        if command:
            raise BrokenFile(path, None, "this is not Acquis's plugin. Rename it, and try again.")
        return text

    def switched_off(self, wiring: Wiring) -> Iterator[Finding]:
        switches = ["OPENCODE_PURE"]
        if wiring.scope == "project":
            switches.append("OPENCODE_DISABLE_PROJECT_CONFIG")
        for switch in switches:
            if is_set(wiring.environ, switch):
                yield Finding(message=f"{switch} keeps the plugin from loading.", fix="Unset it.")
        yield from _tools_held_back(wiring)
        text = read(wiring.files.hooks).text
        if wiring.hooks and text.split() != plugin.running(plugin.command_in(text)).split():
            scope = " --scope project" if wiring.scope == "project" else ""
            yield Finding(
                message=f"{wiring.files.hooks} was edited, or is from another version of Acquis.",
                fix=f"Run `acquis install opencode{scope}`, which writes it anew.",
                severity="warning",
            )

    def _has_server(self, path: str) -> bool:
        """A broken file is complained of only if it is to be edited."""
        text = ""
        with suppress(BrokenFile):
            text = read(path).text
            return bool(self.server(path, text))
        return f'"{SERVER}"' in text


def _settings(path: str, text: str) -> JsonFile:
    return JsonFile(text, path, comments=True, trailing_commas=True)


def _permissions(settings: JsonFile) -> dict[str, Any]:
    rules = settings.value.get("permission")
    return rules if isinstance(rules, dict) else {}


def _tools_held_back(wiring: Wiring) -> Iterator[Finding]:
    """The last rule that matches a tool decides, and `tools` comes before `permission`."""
    rules = sorted(_rules(wiring), key=lambda rule: rule.section == "permission")
    deciding = {
        next((it for it in reversed(rules) if fnmatchcase(f"{SERVER}_{tool}", it.tools)), None)
        for tool in TOOLS
    }
    for rule in (it for it in rules if it in deciding and it.action in ("ask", "deny")):
        example = f'"permission": {{"*": "{rule.action}", "{_OUR_TOOLS}": "allow"}}'
        fix = f"Allow its tools last in {rule.path}, as in {example}."
        if rule.section == "tools":
            fix = f'Remove "{rule.tools}" from "tools" in {rule.path}.'
        if rule.action == "deny":
            yield Finding(message=SERVER_IS_OFF, fix=fix)
        else:
            message = "It asks before Acquis's tools run, and `opencode run` refuses them."
            yield Finding(message=message, fix=fix, severity="warning")


def _rules(wiring: Wiring) -> Iterator[_Rule]:
    """Of the files in the order in which it merges them."""
    here = (wiring.project, os.path.join(wiring.project, ".opencode"))
    yours, projects = (
        [os.path.join(folder, name) for folder in folders for name in reversed(_SETTINGS)]
        for folders in (settings_folders(wiring.environ), here)
    )
    for path in dict.fromkeys((*yours, wiring.environ.get("OPENCODE_CONFIG", ""), *projects)):
        with suppress(BrokenFile):  # OpenCode says so itself
            settings = _settings(path, read(path).text)
            for tools, is_on in settings.get(("tools",), dict).items():
                yield _Rule(path, "tools", tools, "allow" if is_on else "deny")
            for_all = settings.value.get("permission")
            for tools, action in (_permissions(settings) or {"*": for_all}).items():
                if isinstance(action, str):
                    yield _Rule(path, "permission", tools, action)


SETUP = OpenCodeSetup()
