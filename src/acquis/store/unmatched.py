"""Names in the settings that nothing answers to. A slip in one would leave a project shared."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

from acquis.errors import BrokenFile, did_you_mean
from acquis.formats.saved import decode
from acquis.formats.settings import SettingsFile, project_name, table_header
from acquis.layout import KPI, LOCAL_SETTINGS, SESSIONS, SETTINGS, Layout, folder_path
from acquis.model import DEFAULT_STACK
from acquis.names import canonical
from acquis.results import Problem
from acquis.settings import Settings
from acquis.stacks import STACKS
from acquis.store.checkouts import Sighting
from acquis.store.naming import Register
from acquis.store.repository import name_of

_LOOK = " `acquis project` in the repository shows its name."


def unmatched(
    layout: Layout, register: Register, here: Callable[[], Sighting], near: Collection[str] | None
) -> list[Problem]:
    seen = cache(lambda: _sightings(register, here))
    projects = cache(lambda: _projects(layout, register, seen()))
    stacks = cache(lambda: _stacks(layout))

    def lost(file: SettingsFile, setting: str) -> Iterator[tuple[str, str, int | None]]:
        """The names that nothing answers to: as typed, as kept, and with their lines."""
        for typed, line in file.names(setting).items():
            name = project_name(typed)
            if name not in projects() and not any(name in it.addresses for it in seen()):
                yield typed, name, line

    def slips(file: SettingsFile) -> Iterator[tuple[int | None, str]]:
        private = file.over(Settings()).private_projects
        for typed, name, line in lost(file, "projects"):
            if name in private and (hint := _meant(typed, _names_of(register, near or ()))):
                yield line, f"{table_header('projects', typed)} matches no project.{hint}"

    def messages(file: SettingsFile) -> Iterator[tuple[int | None, str]]:
        private = file.over(Settings()).private_projects
        for typed, name, line in lost(file, "projects"):
            effect = "keeps nothing private yet" if name in private else "has no effect"
            table, advice = table_header("projects", typed), _meant(typed, projects())
            yield line, f"{table} matches no project, so it {effect}.{advice or _LOOK}"
        for typed, line in file.names("stacks").items():
            if (name := canonical(typed)) not in stacks():
                table, hint = table_header("stacks", typed), did_you_mean(name, stacks())
                yield line, f"{table} matches no stack, so it has no effect yet.{hint}"
        # A project that is not recorded leaves no trace, so only a likely slip is worth a word.
        for setting in ("switched_off", "only_projects"):
            for typed, _, line in lost(file, setting):
                if hint := _meant(typed, projects()):
                    yield line, f"{typed!r} in {setting} matches no project.{hint}"

    problems = []
    for path in (SETTINGS, LOCAL_SETTINGS):
        with suppress(BrokenFile):  # which `check` reports for what it is
            file = SettingsFile(layout.read(path), path)
            for line, message in messages(file) if near is None else slips(file):
                problems.append(Problem(path=path, line=line, message=message, severity="warning"))
    return problems


def _meant(typed: str, names: Collection[str]) -> str:
    """An address is near a project if its last part is."""
    return did_you_mean(name_of(typed.rstrip("/")), names)


def _names_of(register: Register, projects: Collection[str]) -> set[str]:
    """The names of these projects, of their checkouts and of their remotes."""
    own = (it for it in register.sightings if register.project_of(it) in projects)
    remotes = (it.remote for it in register.claims if it.remote and it.project in projects)
    return {*projects, *map(name_of, remotes), *(name for seen in own for name in seen.names)}


def _sightings(register: Register, here: Callable[[], Sighting]) -> list[Sighting]:
    sightings = [*register.sightings, *chain.from_iterable(register.seen().values())]
    with suppress(OSError):  # the current folder may be gone
        sightings.append(here())
    return sightings


def _projects(layout: Layout, register: Register, sightings: list[Sighting]) -> set[str]:
    """Every name that some project goes by."""
    ledgers = (path.rpartition("/")[2] for path in layout.files(SESSIONS, ".jsonl"))
    return {
        *register.folders,
        *register.renamed,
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
