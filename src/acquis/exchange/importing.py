"""`import`: other tools' advice becomes `noted` patterns, by way of an ordinary report."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from acquis.exchange.departures import changes, foretold, origin
from acquis.exchange.discover import files_under
from acquis.exchange.readers import Advice, LeftOut
from acquis.exchange.readers.advice import title_of
from acquis.exchange.recut import recut
from acquis.exchange.sources import Source, is_user_level, read_sources
from acquis.formats.context import either
from acquis.formats.report import MAX_LINE, MAX_OBSERVATIONS, MAX_TEXT
from acquis.index import Index
from acquis.layout import Layout
from acquis.model import Pattern
from acquis.names import canonical, digest, safe_name
from acquis.place import DEFAULT_AGENT
from acquis.report import Observation, Report
from acquis.results import Added, Imported, Receipt, Skipped
from acquis.rules.advice import is_offered
from acquis.settings import Settings
from acquis.store.checkouts import read_sightings
from acquis.store.projects import locate

Path = str | os.PathLike[str]
_BATCH_CHARACTERS = 2_000_000  # well under what one report may hold


def import_files(
    index: Index,
    close: Callable[..., Receipt],
    paths: Sequence[Path],
    *,
    agent: str | None = None,
    project: str | None = None,
    cwd: Path | None = None,
    dry_run: bool = False,
) -> Imported:
    """Read files and folders, and close one session with the advice that is new to this folder."""
    settings = index.settings()
    agent = safe_name(agent or DEFAULT_AGENT, "agent")
    named = safe_name(project, "project") if project else ""
    cwd, project = destination(index.layout, settings, os.fspath(cwd or "."), paths, named)
    sources = list(read_sources(paths, index.layout))
    notes = [note for source in sources for note in source.notes]
    if named not in ("", project) and settings.records(project):
        notes.append(f"Filed under {project}, not {named}: these files are private.")
    if not sources:
        notes.append("No instruction or memory file was found there. Name the files to read.")
    notes += [
        f"{path} is yours for every project, and its advice is noted for {project} alone. "
        "With --everywhere, it becomes instructions that hold in all of them."
        for path in paths
        if is_user_level(path)
    ]
    held = [h.pattern for h in index.holdings() if h.place.key == (agent, canonical(project))]
    own = own_roots(index.layout, settings, sources, project)
    sources = [it.in_its_folder() if it.root in own else it for it in sources]
    read = [(origin(it, is_the_projects=it.root in own), it) for it in sources if it.root]
    cut = recut(held, read, vetoed(index))
    in_pieces = dict.fromkeys(cut.covered, "imported already, in other pieces")
    new, skipped = sort_advice(sources, in_pieces | _known(index, held))
    changed = list(changes(held, read, cut))
    first_in = {it.mark: name for name, source in reversed(read) for it in source.advice}

    receipt = Receipt()
    if not settings.records(project):
        if new:
            why = "is switched off" if settings.is_off(project) else "is not among `only_projects`"
            notes.append(f"Nothing was imported: the project {project} {why}.")
        new = []
    elif dry_run:
        notes += foretold(changed)
    elif new or changed:
        # Named after what it brings, so that an import that is tried again counts once.
        session = "import-" + digest(" ".join([agent, project, *(a.pattern_id for _, a in new)]))
        observations = (_observation(path, first_in[advice.mark], advice) for path, advice in new)
        # One session speaks of all that leave or return, so each word takes the place of its last.
        said = {session: _batches(observations), "import-changes": _batches(changed)}
        # Without a project, the close finds the same one, and records its claim on the name.
        given = named if named == project else ""
        reports = [
            Report(observations=batch, session=name, agent=agent, project=given)
            for name, batches in said.items()
            for batch in batches
            if batch
        ]
        receipt = close(reports, cwd=cwd)
    return Imported(
        agent=agent,
        project=project,
        patterns=tuple(added(path, advice, advice.pattern_id) for path, advice in new),
        skipped=tuple(skipped),
        events=receipt.events,
        notes=(*notes, *receipt.notes),
    )


def destination(
    layout: Layout, settings: Settings, cwd: str, paths: Sequence[Path], named: str
) -> tuple[str, str]:
    """The folder to close in, and the project. What comes from a private project stays in it."""
    if settings.private_projects or settings.switched_off:
        folders = dict.fromkeys([cwd, *_origins(layout, settings, paths)])
        located = {folder: locate(layout, settings, folder) for folder in folders}
        for folder, here in located.items():
            if here.off_as:
                return folder, here.off_as
        for folder, here in located.items():
            if here.private_as:
                return folder, named if settings.is_private(named) else here.project
    return cwd, named or locate(layout, settings, cwd).project


def own_roots(
    layout: Layout, settings: Settings, sources: Iterable[Source], project: str
) -> set[str]:
    """Those of the sources' roots that are this project's."""
    roots = {source.root for source in sources if source.root}
    return {root for root in roots if locate(layout, settings, root).project == project}


def _origins(layout: Layout, settings: Settings, paths: Sequence[Path]) -> Iterator[str]:
    """The folders whose knowledge these files hold."""
    roots = {seen.root for seen in read_sightings(layout.read)}
    for path in (os.path.abspath(os.path.expanduser(path)) for path in paths):
        for file in files_under(path, layout.root) if os.path.isdir(path) else [path]:
            yield from map(os.path.dirname, (file, os.path.realpath(file)))
            # Claude Code keeps a project's memory in a folder named after the project's path.
            for part in re.findall(r"[/\\]projects[/\\](\w?-[^/\\]+)", file):
                yield from (root for root in roots if f"{part}-".startswith(_dashed(root) + "-"))
                guarded = sorted(settings.private_projects | settings.switched_off)
                named = (name for name in guarded if f"-{_dashed(name)}-" in f"{part.lower()}-")
                yield from (os.path.join(os.sep, name) for name in named)


def _dashed(path: str) -> str:
    return re.sub("[^A-Za-z0-9]", "-", path)


def _known(index: Index, held: Sequence[Pattern]) -> dict[str, str]:
    """Why not to import something, by its id and by the mark of its lesson."""
    decided = index.decided()
    known = {
        Advice(0, "", entry.text.lesson).mark: "in the toolkit already"
        for entry in index.entries()
        if is_offered(entry, decided)
    }
    for pattern in held:
        known[pattern.key] = known[Advice(0, "", pattern.text.lesson).mark] = "imported already"
    known |= {alias: known[key] for alias, key in decided.aliases.items() if key in known}
    return known | vetoed(index)


def vetoed(index: Index) -> dict[str, str]:
    """The same for the lessons that a person withdrew."""
    decided = index.decided()
    ids = [veto.pattern for veto in decided.vetoes]
    ids += [alias for alias, key in decided.aliases.items() if key in ids]
    # The mark ends the id, so a veto also holds for the same words under another heading.
    return dict.fromkeys([*ids, *(key.rpartition("-")[2] for key in ids)], "withdrawn by a person")


def sort_advice(
    sources: Iterable[Source], known: dict[str, str]
) -> tuple[list[tuple[str, Advice]], list[Skipped]]:
    new: dict[str, tuple[str, Advice]] = {}
    skipped = []
    for path, item in ((source.name, item) for source in sources for item in source.found):
        if isinstance(item, Advice) and len(item.lesson) > MAX_TEXT:
            item = LeftOut(item.line, f"over the limit of {MAX_TEXT:,} characters", item.title)
        elif isinstance(item, Advice):
            reason = known.get(item.pattern_id) or known.get(item.mark)
            if not reason and item.mark not in new:
                new[item.mark] = path, item
                continue
            if not reason:  # one pattern, which applies under both headings
                first, kept = new[item.mark]
                both = either(kept.context, item.context)
                new[item.mark] = first, kept._replace(context=both[:MAX_LINE])
            item = LeftOut(item.line, reason or "said twice", item.title)
        text = title_of(item.text.removeprefix("```").removesuffix("```").strip())
        skipped.append(Skipped(path=path, line=item.line, reason=item.reason, text=text))
    return list(new.values()), skipped


def _observation(path: str, source: str, advice: Advice) -> Observation:
    return Observation(
        outcome="noted",
        pattern_id=advice.pattern_id,
        title=advice.title,
        lesson=advice.lesson,
        context=advice.context[:MAX_LINE],
        note=f"Imported from {path}, line {advice.line}. {advice.note}".strip()[:MAX_TEXT],
        domain=canonical(advice.domain),
        source=source,
    )


def added(path: str, advice: Advice, name: str) -> Added:
    line, title, lesson, context, *_ = advice
    return Added(
        pattern_id=name,
        title=title,
        lesson=lesson,
        context=context,
        path=path,
        line=line,
    )


def _batches(observations: Iterable[Observation]) -> list[list[Observation]]:
    batches: list[list[Observation]] = [[]]
    size = 0
    for observation in observations:
        if len(batches[-1]) == MAX_OBSERVATIONS or size > _BATCH_CHARACTERS:
            batches.append([])
            size = 0
        batches[-1].append(observation)
        size += sum(map(len, vars(observation).values()))
    return batches
