"""Where a call is about to act, and which instructions and lessons hold there."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from acquis.layout import INSTRUCTIONS, MEMORY, Layout
from acquis.place import Place
from acquis.recall.guards import guards
from acquis.session.core.effects import FindGuards, FindLikelyGuards
from acquis.session.core.events import GuardsFound, Likely, Protected, Site, Target
from acquis.session.sites import expanded
from acquis.triggers import Guard

_MAX_COPIES = 20  # into one folder, in one line

Around = Callable[[str], tuple[Site, str] | None]
"""The checkout around a path, and the path from its root; None outside any."""


def find(layout: Layout, asked: FindGuards, around: Around, home: Site, agent: str) -> GuardsFound:
    """`home` is the session's own site, which stands for every folder outside a checkout."""
    call = asked.then
    cwd = call.cwd or home.folder

    programs = {program for line in asked.lines.values() for program in line.programs}

    @cache
    def guards_of(project: str) -> tuple[Guard, ...]:
        return guards(layout, Place(agent, project), programs, edits=bool(asked.written))

    targets = []
    for folder, line in asked.lines.items():
        site = _site_of(_joined(cwd, folder), around, home)
        if not site.off:
            targets.append(Target(site=site, guards=guards_of(site.project), line=line))
    written = [*_spellings(cwd, _files_written(asked, cwd))]
    for file in written:
        site, path = around(file) or (home, _below(file, home.root))
        if path and not site.off:
            path = f"{path}/" if os.path.isdir(file) else path
            targets.append(Target(site=site, guards=guards_of(site.project), path=path))
    protected = _protected(layout, written, [*_spellings(cwd, asked.removed)])
    return GuardsFound(
        targets=tuple(targets), protected=protected, then=call, at=call.at, thread=call.thread
    )


def find_likely(
    layout: Layout, asked: FindLikelyGuards, around: Around, home: Site, agent: str
) -> Likely:
    call = asked.then
    folders = (_joined(call.cwd or home.folder, folder) for folder in asked.folders)
    sites = (_site_of(folder, around, home) for folder in folders)
    places = {Place(agent, site.project) for site in sites if not site.off}
    found = tuple(guard for place in places for guard in guards(layout, place, asked.text))
    return Likely(guards=found, then=call, at=call.at, thread=call.thread)


def _files_written(asked: FindGuards, cwd: str) -> Iterator[str]:
    """What is copied or moved to a folder keeps its name there."""
    folders = [path for path in asked.written if os.path.isdir(_joined(cwd, path))]
    inside: dict[str, list[str]] = {}
    if folders and asked.lines:
        from acquis.shell.writes import copies  # loaded by now, as the line has been parsed

        for line in asked.lines.values():
            for path, name in copies(line.commands):
                if path in folders:
                    inside.setdefault(path, []).append(f"{path}/{name}")
    for path in asked.written:
        yield from inside.get(path, [path])[:_MAX_COPIES]


def lessons_naming(
    layout: Layout, paths: Iterable[str], cwd: str, around: Around, home: Site, agent: str
) -> tuple[Guard, ...]:
    """The lessons of the session's project that name one of these files, if it is in that project."""
    from acquis.recall.mentions import is_among

    found = (around(file) or (home, _below(file, home.root)) for file in _spellings(cwd, paths))
    files = [(path, site.root) for site, path in found if path and site.project == home.project]
    lessons = guards(layout, Place(agent, home.project)) if files else ()
    return tuple(it for it in lessons if any(is_among(it.files, *file) for file in files))


def _site_of(folder: str, around: Around, home: Site) -> Site:
    found = around(os.path.realpath(folder))
    return found[0] if found else home


def _joined(cwd: str, path: str) -> str:
    return os.path.join(cwd, expanded(path)).replace("\0", "")


def _spellings(cwd: str, paths: Iterable[str]) -> Iterator[str]:
    """A link is known by its own name, and by that of the file that it leads to."""
    for path in paths:
        joined = _joined(cwd, path)
        yield from dict.fromkeys((os.path.abspath(joined), os.path.realpath(joined)))


def _below(path: str, folder: str) -> str:
    folder = os.path.join(folder, "")
    return path.removeprefix(folder).replace(os.sep, "/") if path.startswith(folder) else ""


def _protected(layout: Layout, written: list[str], removed: list[str]) -> Protected:
    if any(_is_inside(path, layout.absolute(INSTRUCTIONS)) for path in written + removed):
        return "instructions"
    if any(_is_inside(path, layout.absolute(MEMORY)) for path in written):
        return "memory"
    return ""


def _is_inside(path: str, folder: str) -> bool:
    """Compares folders and not their names, which a file system may match without case."""
    if not os.path.isdir(folder):
        return os.path.join(path, "").startswith(os.path.join(os.path.realpath(folder), ""))
    while not (os.path.isdir(path) and os.path.samefile(path, folder)):
        path, child = os.path.dirname(path), path
        if path == child:
            return False
    return True
