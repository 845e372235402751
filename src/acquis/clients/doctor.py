"""Says what is wired, when each hook last fired, and what to fix. It changes and runs nothing."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Literal

from acquis import clients
from acquis.clients import NAMES, SCOPES, InstallScope
from acquis.clients.hook_line import can_fail
from acquis.clients.pinned import Pin, fault_of, hooked_brains, our_hooks, server_pin
from acquis.clients.setup import (
    SERVER_IS_OFF,
    Files,
    Finding,
    Wiring,
    is_before_every_command,
    read,
)
from acquis.errors import BrokenFile
from acquis.formats.settings import load_settings
from acquis.layout import Layout
from acquis.results import record
from acquis.session import local
from acquis.stoppage import broken_instructions, stoppages
from acquis.store.projects import unmatched_tables

_TROUBLES_SHOWN = 10
ServerState = Literal["wired", "missing", "switched off", "cannot start"]


@record
class Wired:
    """One client, for the user or for this project."""

    client: str
    scope: InstallScope
    brain: str
    mcp: bool  # it is in the settings
    server: ServerState
    hooks: dict[str, str | None]  # when each last fired


@record
class Diagnosis:
    clients: tuple[Wired, ...]
    problems: tuple[Finding, ...]


def diagnose(project: str, environ: Mapping[str, str], brain: str | None = None) -> Diagnosis:
    """Examine every client. `brain` is the one that the person's own commands use here."""
    wired: list[Wired] = []
    problems: list[Finding] = []
    for client, scope in product(NAMES, SCOPES):
        found, user = (
            clients.setup_for(client).files(each, project, environ) for each in (scope, "user")
        )
        if scope == "project" and found.server == user.server:
            continue  # the home folder, taken for a project
        try:
            examined = _Examination(client, scope, found, user, project, environ)
            if examined.pins:
                its_own = [*examined.problems(twice=any(item.client == client for item in wired))]
                problems += [it for it in its_own if it not in problems]
                wired.append(examined.summary(its_own))
        except BrokenFile as error:
            problems.append(Finding(message=str(error), client=client))
    if not wired and not problems:
        fix = "Run `acquis install`."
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


class _Examination:
    """What one client's settings say, at one scope."""

    def __init__(
        self,
        client: str,
        scope: InstallScope,
        found: Files,
        user: Files,
        project: str,
        environ: Mapping[str, str],
    ) -> None:
        self.client, self.scope, self.files = client, scope, found
        self._setup = clients.setup_for(client)
        self._server = self._setup.server(found.server, read(found.server).text)
        settings = self._setup.hooks(found.hooks, read(found.hooks).text)
        self._hooks = list(our_hooks(settings))
        self._sees_commands = any(
            is_before_every_command(event, settings["hooks"][event][group], position)
            for event, group, position, _ in self._hooks
        )
        self._can_fail = any(
            can_fail(settings["hooks"][event][group]["hooks"][position]["command"])
            for event, group, position, _ in self._hooks
        )
        positions = [hook[:3] for hook in self._hooks]
        self._wiring = Wiring(scope, project, found, user, positions, environ)
        self.pins: list[Pin] = [pin for *_, pin in self._hooks]
        if self._server and (self._hooks or not self._is_anothers_server()):
            self.pins.append(server_pin(self._server))

    def command(self, verb: str) -> str:
        option = " --scope project" if self.scope == "project" else ""
        return f"acquis {verb} {self.client}{option}"

    def error(self, message: str, fix: str = "") -> Finding:
        fix = fix or f"Run `{self.command('install')}`."
        return Finding(message=message, fix=fix, client=self.client)

    def warning(self, message: str, fix: str) -> Finding:
        return Finding(message=message, fix=fix, client=self.client, severity="warning")

    def summary(self, problems: Iterable[Finding]) -> Wired:
        hooks = {event: local.timestamp(at) if at else None for event, at in self._fired().items()}
        return Wired(
            client=self.client,
            scope=self.scope,
            brain=self.pins[0].brain,
            mcp=bool(self._server),
            server=self._server_state(problems),
            hooks=hooks,
        )

    def _server_state(self, problems: Iterable[Finding]) -> ServerState:
        if not self._server:
            return "missing"
        if fault_of(server_pin(self._server).program):
            return "cannot start"
        return "switched off" if any(it.message == SERVER_IS_OFF for it in problems) else "wired"

    def problems(self, *, twice: bool) -> Iterator[Finding]:
        if not self._server:
            yield self.error(f"{self.files.server} lacks the MCP server, so nothing is reported.")
        elif self._server.get("enabled") is False or self._server.get("disabled") is True:
            yield self.error(SERVER_IS_OFF, f"Enable it in {self.files.server}.")
        for program in sorted({pin.program for pin in self.pins}):
            if fault := fault_of(program):
                yield self.error(fault)
        if len(brains := sorted({pin.brain for pin in self.pins})) > 1:
            yield self.error(f"The hooks and the server use different brains: {', '.join(brains)}.")
        if twice and self._hooks:
            message = "It is wired for you and for this project, so hooks may run twice."
            yield self.warning(message, f"Run `{self.command('uninstall')}`.")
        if self.files.hooks:
            yield from self._hook_problems()

    def _is_anothers_server(self) -> bool:
        """Of the clients that read one file of servers, the one with hooks is wired, else the first."""
        where = (self.scope, self._wiring.project, self._wiring.environ)
        files = {name: clients.setup_for(name).files(*where) for name in NAMES}
        sharing = [name for name in NAMES if files[name].server == self.files.server]
        return sharing[0] != self.client or any(hooked_brains(it, files[it]) for it in sharing)

    def _borrowed_by(self, other: str) -> Iterator[Finding]:
        """What comes of it that another client on this machine runs these hooks."""
        project, environ = self._wiring.project, self._wiring.environ
        user, here = (clients.setup_for(other).files(it, project, environ) for it in SCOPES)
        brains = hooked_brains(other, user) | hooked_brains(other, here)
        if not brains and not os.path.isdir(os.path.dirname(user.server)):
            return
        runs = f"{other} also runs the hooks in {self.files.hooks}"
        if self._can_fail:
            message = f"{runs}, and denies its tools whenever their program is gone."
            yield self.warning(message, f"Run `{self.command('install')}` again.")
        if not brains:
            message = (
                f"{runs}. They miss when a background command ends and which subagent reports."
            )
            yield self.warning(message, f"Run `acquis install {other}`.")
        elif brains != {self.pins[0].brain}:
            message = f"{runs}, so two brains follow its sessions here."
            yield self.warning(message, "Install both with the same --brain.")

    def _fired(self) -> dict[str, float | None]:
        return {
            event: local.last_fired(Layout(pin.brain), self.client, event)
            for event, *_, pin in self._hooks
        }

    def _hook_problems(self) -> Iterator[Finding]:
        fired = self._fired()
        if not fired and self._setup.was_without_hooks:
            message = "It has only the MCP server, so no lesson comes unasked and none is checked."
            yield self.warning(message, f"Run `{self.command('install')}` again, which adds hooks.")
        elif missing := [event for event in self._setup.hook_groups("") if event not in fired]:
            yield self.error(f"{self.files.hooks} lacks the hooks for {', '.join(missing)}.")
        yield from self._of_client(self._setup.switched_off(self._wiring))
        if not fired:
            return
        for other in NAMES if self.scope == "project" else ():
            if self.client in clients.setup_for(other).runs_project_hooks_of:
                yield from self._borrowed_by(other)
        if "PreToolUse" in fired and not self._sees_commands:
            message = "No hook runs before commands, so an instruction cannot stop one."
            fix = f"Run `{self.command('install')}` again, which brings the new hook."
            yield self.warning(message, f"{fix} {self._setup.on_a_new_hook}".strip())
        if max(at or 0 for at in fired.values()) >= os.path.getmtime(self.files.hooks):
            return
        if causes := self._of_client(self._setup.why_silent(self._wiring)):
            yield from causes
        else:
            message = f"No hook has fired since {self.files.hooks} last changed."
            yield self.warning(message, self._setup.to_load_hooks)

    def _of_client(self, findings: Iterable[Finding]) -> list[Finding]:
        return [replace(finding, client=self.client) for finding in findings]


def _brain_problems(layout: Layout) -> Iterator[Finding]:
    if not layout.exists():
        fix = "Run `acquis install --brain DIR` with the folder where it is now."
        yield Finding(message=f"There is no brain at {layout.root}.", fix=fix)
        return
    if not os.access(layout.root, os.W_OK):
        yield Finding(message=f"{layout.root} is read-only, so nothing is recorded.")
    try:
        for table in unmatched_tables(layout, load_settings(layout)):
            yield Finding(message=f"{layout.root}/{table}", severity="warning")
    except BrokenFile as error:
        yield Finding(message=f"{layout.root}/{error}")
    for stopped in (*stoppages(layout), *broken_instructions(layout)):
        yield Finding(message=f"{layout.root}: {stopped}", severity="warning")
    for trouble in local.troubles(layout)[-_TROUBLES_SHOWN:]:
        yield Finding(message=trouble, severity="warning")
