"""Names in the settings that nothing answers to. A slip in one would leave a project shared."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from acquis.errors import BrokenFile, did_you_mean
from acquis.formats.saved import decode
from acquis.formats.settings import SettingsFile
from acquis.layout import KPI, LOCAL_SETTINGS, SESSIONS, SETTINGS, Layout, folder_path
from acquis.model import DEFAULT_STACK
from acquis.names import canonical
from acquis.results import Problem
from acquis.settings import Settings
from acquis.store.checkouts import Sighting
from acquis.store.naming import Register
from acquis.store.repository import STACKS

_LOOK = "`acquis project` in the repository shows its name."


def unmatched(layout: Layout, register: Register, here: Callable[[], Sighting]) -> list[Problem]:
    projects = cache(lambda: _projects(layout, register, here))
    stacks = cache(lambda: _stacks(layout))

    def messages(file: SettingsFile) -> Iterator[tuple[int | None, str]]:
        private = file.over(Settings()).private_projects
        for name, line in file.names("projects").items():
            if name not in projects():
                effect = "keeps nothing private yet" if name in private else "has no effect"
                advice = did_you_mean(name, projects()) or f" {_LOOK}"
                yield line, f"[projects.{name}] matches no project, so it {effect}.{advice}"
        for name, line in file.names("stacks").items():
            if name not in stacks():
                hint = did_you_mean(name, stacks())
                yield line, f"[stacks.{name}] matches no stack, so it has no effect yet.{hint}"
        # A project that is not recorded leaves no trace, so only a likely slip is worth a word.
        for setting in ("switched_off", "only_projects"):
            for name, line in file.names(setting).items():
                if name not in projects() and (hint := did_you_mean(name, projects())):
                    yield line, f"{name!r} in {setting} matches no project.{hint}"

    problems = []
    for path in (SETTINGS, LOCAL_SETTINGS):
        with suppress(BrokenFile):  # which `check` reports for what it is
            for line, message in messages(SettingsFile(layout.read(path), path)):
                problems.append(Problem(path=path, line=line, message=message, severity="warning"))
    return problems


def _projects(layout: Layout, register: Register, here: Callable[[], Sighting]) -> set[str]:
    """Every name that some project goes by."""
    sightings = list(register.sightings)
    with suppress(OSError):  # the current folder may be gone
        sightings.append(here())
    ledgers = (path.rpartition("/")[2] for path in layout.files(SESSIONS, ".jsonl"))
    return {
        *register.folders,
        *register.renamed,
        *(claim.project for claim in register.claims),
        *(canonical(ledger.removesuffix(".jsonl")) for ledger in ledgers),
        *(name for seen in sightings for name in (seen.project, *seen.names, *seen.around)),
    }


def _stacks(layout: Layout) -> set[str]:
    stacks = {*STACKS, DEFAULT_STACK}
    for place in layout.all_places():
        with suppress(BrokenFile):  # not parsed: that would cost as much as a whole `check`
            text = decode(layout.read(path := folder_path(place, KPI)), path).text
            stacks |= {*map(canonical, re.findall(r"(?im)^\W*stack\W*:(.+?)(?: #.*)?$", text))}
    return stacks
