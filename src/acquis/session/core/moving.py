"""Which repository a session works in, told from the paths in its events."""

from acquis.session.core.events import (
    MAIN,
    Called,
    CommandEnded,
    Event,
    FileEdited,
    FileRead,
    Prompted,
    Site,
    Started,
    Visit,
)
from acquis.session.core.state import Plan, State

_MAX_VISITS = 100
_LONGEST_PATH = 1000


def visits(state: State, event: Event) -> tuple[Visit, ...]:
    """The paths of an event that may lie somewhere new, in the order that they were reached."""
    found: list[Visit] = []
    if event.cwd and _has_moved(state, event):
        found.append(Visit(parts=(), how="works"))
    match event:
        case Started() if state.site.root:  # the settings may have changed since it last ran
            found.insert(0, Visit(parts=(state.site.folder,), how="names"))
        case FileEdited(paths=paths):
            found += [Visit(parts=(path,), how="works") for path in paths]
        case FileRead(paths=paths) | Prompted(files=paths):
            found += [Visit(parts=(path,), how="reads") for path in paths]
        case Called(folder=folder) if folder:
            found.append(Visit(parts=(folder,), how="enters"))
        case CommandEnded():
            found += _of_command(state, event)
    return tuple(found)


def _has_moved(state: State, event: Event) -> bool:
    return event.cwd != state.cwds.get(event.thread, state.cwds.get(MAIN))


def _of_command(state: State, event: CommandEnded) -> list[Visit]:
    """Any word may be a path. Those that are not will be found nowhere."""
    from acquis import shell
    from acquis.session import checks

    # Reading moves only a session that has no repository yet.
    read = [] if state.site.draws else checks.files_read(event.line)
    paths: dict[tuple[str, ...], Visit] = {}
    for command in shell.commands(event.line):
        start = (event.folder, command.folder or ".")
        if start != (".", "."):
            paths.setdefault(start, Visit(parts=start, how="enters"))
        for before, word in zip(("", *command.words), command.words, strict=False):
            if len(paths) >= _MAX_VISITS or len(word) > _LONGEST_PATH:
                continue
            for path in _paths_in(word):
                visit = Visit(parts=(*start, path), how="reads" if path in read else "names")
                if before == "-C" and command.words[0] in ("git", "make"):
                    visit = visit.replace(how="enters")
                paths.setdefault(visit.parts, visit)
    return [*paths.values()]


def _paths_in(word: str) -> list[str]:
    """A word, or an option's value; and the folder that it starts with, as in `api/*.py::test`."""
    if word.startswith("--") or (word.startswith("-") and "=" in word):
        word = word.partition("=")[2]
    elif word.startswith("-"):
        word = word[2:]
    plain = word
    for sign in "*?[{:":
        plain = plain.partition(sign)[0]
    folder = "" if plain == word else plain.rpartition("/")[0]
    return [path for path in (word, folder) if path]


def arrive(plan: Plan, found: tuple[tuple[Visit, Site], ...]) -> None:
    """Note where the session has been, and move it if its work has moved."""
    for visit, site in found:
        if site != plan.state.sites.get(site.root):
            plan.note("visited", site=vars(site))
        if not plan.state.site.root or _is_drawn(plan.state, visit, site):
            settled = site.draws and visit.how == "works"
            if (site.root, settled) != (plan.state.site.root, plan.state.settled):
                where = {"root": site.root, "project": site.project, "cwd": site.folder}
                plan.note("opened", None, **where, settled=settled)
    if plan.event.cwd and _has_moved(plan.state, plan.event):
        plan.note("cwd", cwd=plan.event.cwd)


def _is_drawn(state: State, visit: Visit, site: Site) -> bool:
    """Work moves a session. Less than that moves only one that is still looking for its own."""
    if not site.draws or visit.how == "names":
        return False
    if visit.how == "works":
        return True
    if visit.how == "enters":
        return not state.settled
    return not state.site.draws and _is_below(site.root, state.site.root)


def _is_below(path: str, folder: str) -> bool:
    folder = folder.rstrip("/\\")
    return path.startswith((f"{folder}/", f"{folder}\\"))
