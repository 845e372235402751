"""Says what is wired, when each hook last fired, and what to fix. It changes and runs nothing."""

import os
import shutil
import time
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Literal

from acquis.clients import tomledit, wiring
from acquis.clients.catalog import CLIENTS, SCOPES, Files, Scope, files, hook_groups
from acquis.clients.jsonedit import JsonFile
from acquis.clients.pinned import Pin, our_hooks, server_pin
from acquis.errors import BrokenFile
from acquis.formats.settings import load_settings
from acquis.hooks import local
from acquis.hooks.event import CLAUDE_CODE, CODEX
from acquis.layout import INBOX, Layout
from acquis.results import record

_TROUBLES_SHOWN = 10


@record
class Wired:
    """One client, for the user or for this project."""

    client: str
    scope: Scope
    brain: str
    mcp: bool
    hooks: dict[str, str | None]  # when each last fired


@record
class Finding:
    message: str
    fix: str = ""
    client: str = ""
    severity: Literal["error", "warning"] = "error"


@record
class Diagnosis:
    clients: tuple[Wired, ...]
    problems: tuple[Finding, ...]


def diagnose(project: str, environ: Mapping[str, str], brain: str | None = None) -> Diagnosis:
    """Examine every client. `brain` is the one that the person's own commands use here."""
    wired: list[Wired] = []
    problems: list[Finding] = []
    for client, scope in product(CLIENTS, SCOPES):
        found, user = (files(client, each, project, environ) for each in (scope, "user"))
        if scope == "project" and found.server == user.server:
            continue  # the home folder, taken for a project
        try:
            setup = _Setup(client, scope, found, user, project)
            if setup.pins:
                problems += setup.problems(twice=any(item.client == client for item in wired))
                wired.append(setup.summary())
        except BrokenFile as error:
            problems.append(Finding(message=str(error), client=client))
    if not wired and not problems:
        fix = f"Run `acquis install CLIENT`, with one of {', '.join(CLIENTS)}."
        problems.append(Finding(message="No client is wired.", fix=fix))
    brains = list(dict.fromkeys(item.brain for item in wired))
    if brain and brain not in brains:
        if brains:
            message = f"Your commands use {brain} here, and no client does."
            fix = f"Set ACQUIS_BRAIN to {brains[-1]}, or install again from here."
            problems.append(Finding(message=message, fix=fix, severity="warning"))
        if Layout(brain).exists():  # hooks that were wired some other way may have logged there
            brains.append(brain)
    for root in brains:
        problems += _brain_problems(Layout(root))
    return Diagnosis(clients=tuple(wired), problems=tuple(problems))


class _Setup:
    """What one client's settings say, at one scope."""

    def __init__(self, client: str, scope: Scope, found: Files, user: Files, project: str) -> None:
        self.client, self.scope, self.files = client, scope, found
        self._user, self._project = user, project
        self._server = wiring.server_entry(client, found.server, wiring.read(found.server).text)
        settings = JsonFile(wiring.read(found.hooks).text, found.hooks).value if found.hooks else {}
        self._hooks = list(our_hooks(settings))
        self.pins: list[Pin] = [pin for *_, pin in self._hooks]
        if self._server:
            self.pins.append(server_pin(self._server))

    def command(self, verb: str) -> str:
        return f"acquis {verb} {self.client}{' --scope project' * (self.scope == 'project')}"

    def error(self, message: str, fix: str = "") -> Finding:
        fix = fix or f"Run `{self.command('install')}`."
        return Finding(message=message, fix=fix, client=self.client)

    def warning(self, message: str, fix: str) -> Finding:
        return Finding(message=message, fix=fix, client=self.client, severity="warning")

    def summary(self) -> Wired:
        hooks = {
            event: time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at)) if at else None
            for event, at in self._fired().items()
        }
        brain = self.pins[0].brain
        return Wired(
            client=self.client, scope=self.scope, brain=brain, mcp=bool(self._server), hooks=hooks
        )

    def problems(self, *, twice: bool) -> Iterator[Finding]:
        if not self._server:
            yield self.error(f"{self.files.server} lacks the MCP server, so nothing is reported.")
        elif self._server.get("enabled") is False or self._server.get("disabled") is True:
            yield self.error(
                "The MCP server is switched off.", f"Enable it in {self.files.server}."
            )
        for program in sorted({pin.program for pin in self.pins}):
            if not shutil.which(program):
                yield self.error(f"The program {program} is gone.")
        if len(brains := sorted({pin.brain for pin in self.pins})) > 1:
            yield self.error(f"The hooks and the server use different brains: {', '.join(brains)}.")
        if twice and self._hooks:
            message = "It is wired for you and for this project, so hooks may run twice."
            yield self.warning(message, f"Run `{self.command('uninstall')}`.")
        if self.files.hooks:
            yield from self._hook_problems()

    def _fired(self) -> dict[str, float | None]:
        return {
            event: local.last_fired(Layout(pin.brain), self.client, event)
            for event, *_, pin in self._hooks
        }

    def _hook_problems(self) -> Iterator[Finding]:
        fired = self._fired()
        if missing := [event for event in hook_groups(self.client, "") if event not in fired]:
            yield self.error(f"{self.files.hooks} lacks the hooks for {', '.join(missing)}.")
        if not fired:
            return
        if self.client == CLAUDE_CODE and (path := self._switch()):
            yield self.error("Hooks are switched off.", f"Remove disableAllHooks in {path}.")
        if max(at or 0 for at in fired.values()) >= os.path.getmtime(self.files.hooks):
            return
        if self.client == CODEX and (blocked := list(self._codex_problems())):
            yield from blocked
        else:
            approve = "approve the hooks in /hooks" if self.client == CODEX else "trust the folder"
            message = f"No hook has fired since {self.files.hooks} last changed."
            yield self.warning(message, f"Start a new session, and {approve} if asked.")

    def _switch(self) -> str:
        """The file that switches off all of Claude Code's hooks here. The nearest one decides."""
        names = ("settings.local.json", "settings.json")
        for path in (*(os.path.join(self._project, ".claude", n) for n in names), self._user.hooks):
            switch = JsonFile(wiring.read(path).text, path).value.get("disableAllHooks")
            if switch is not None:
                return path if switch else ""
        return ""

    def _codex_problems(self) -> Iterator[Finding]:
        """Codex skips a hook that is not approved, and says nothing."""
        path = self._user.server
        text = wiring.read(path).text
        features = tomledit.parse(text, path).get("features")
        if isinstance(features, dict) and features.get("hooks") is False:
            yield self.error("Hooks are switched off.", f"Remove features.hooks in {path}.")
        if self.scope == "project":
            trust = tomledit.table(text, path, "projects", self._project).get("trust_level")
            if trust != "trusted":
                yield self.error(
                    "Codex does not trust this project.", "Start Codex here and trust it."
                )
        states = tomledit.table(text, path, "hooks", "state")
        waiting = []
        for event, group, position, _ in self._hooks:
            snake = "".join(f"_{c.lower()}" if c.isupper() else c for c in event).lstrip("_")
            state = states.get(f"{self.files.hooks}:{snake}:{group}:{position}")
            if not isinstance(state, dict) or not (
                state.get("trusted_hash") and state.get("enabled", True)
            ):
                waiting.append(event)
        if waiting:
            message = f"Codex silently skips hooks that are not approved: {', '.join(waiting)}."
            yield self.error(message, "Start Codex, type /hooks, and approve them.")


def _brain_problems(layout: Layout) -> Iterator[Finding]:
    if not layout.exists():
        fix = "Run `acquis install CLIENT --brain DIR` with the folder where it is now."
        yield Finding(message=f"There is no brain at {layout.root}.", fix=fix)
        return
    if not os.access(layout.root, os.W_OK):
        yield Finding(message=f"{layout.root} is read-only, so nothing is recorded.")
    try:
        load_settings(layout)
    except BrokenFile as error:
        yield Finding(message=f"{layout.root}/{error}")
    if waiting := len(layout.files(INBOX, ".json")):
        message = f"Reports waiting in the inbox of {layout.root}: {waiting}."
        yield Finding(message=message, fix="Run `acquis check`.", severity="warning")
    for trouble in local.troubles(layout)[-_TROUBLES_SHOWN:]:
        yield Finding(message=trouble, severity="warning")
