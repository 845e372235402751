"""Bringing what is filed under a project's former name into the project.

A join is decided by one line of `_projects.yml`. Every write then carries out whatever is left of
it, so a kill half way, or a teammate's late vote under the old name, needs nothing more.
"""

import filecmp
import os
from collections.abc import Mapping
from contextlib import suppress

from acquis import filesystem
from acquis.flows.instructions.joining import follow_projects
from acquis.flows.promote import promote
from acquis.flows.workspace import Workspace
from acquis.formats import joined
from acquis.formats.block import BlockFile
from acquis.formats.decisions import new_decision
from acquis.formats.joined import Taken
from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import ledger_line, parse_ledger
from acquis.formats.saved import decode
from acquis.formats.toolkit import parse_entry, with_status
from acquis.formats.votes import read_votes
from acquis.layout import DECISIONS, KPI, TRAIL, VALIDATED, Layout, folder_path, ledger_path
from acquis.model import Edit, Holding, Kpi, Pattern, Text, projects_in
from acquis.names import canonical
from acquis.place import Place
from acquis.results import Receipt
from acquis.rules import joining
from acquis.rules.advice import folder_mark, marks, text_in_force
from acquis.rules.tally import latest
from acquis.scribes.metabolism import Folder
from acquis.store import disk
from acquis.store.commit import cannot_write, check_inside, move

_UNJUDGED = "unjudged"  # there until the rules have been applied to what was joined


def finish_joins(work: Workspace, renamed: Mapping[str, str]) -> Receipt:
    """Callers hold the lock. A folder with a broken file waits, and holds up no other."""
    follow_projects(work, renamed)
    layout = work.layout
    places = [it for it in layout.all_places() if it.key[1] in renamed]
    places = [it for it in places if _can_join(work, it, renamed[it.key[1]])]
    ledgers = [old for old in renamed if os.path.lexists(layout.absolute(ledger_path(old)))]
    unjudged = layout.cache("joined", _UNJUDGED)
    if not (places or ledgers or os.path.exists(unjudged)):
        return Receipt()
    notes: list[str] = []
    try:
        disk.write(unjudged, b"")
        for old in ledgers:
            with work.skipping_broken_files():
                _join_ledger(work.afresh(), old, renamed[old])
        for place in places:
            with work.skipping_broken_files():
                notes += _join_folder(work.afresh(), place, renamed[place.key[1]])
        _forget_proofs(work.afresh(), renamed)
        promote(work := work.afresh())
        work.draft.commit()
        filesystem.remove(unjudged)
    except OSError as error:
        raise cannot_write(error.filename or unjudged, error) from error
    return Receipt(events=work.receipt().events, notes=tuple(notes))


def _can_join(work: Workspace, place: Place, project: str) -> bool:
    with work.skipping_broken_files():
        for found in filter(None, (place, work.find_place(place.agent, project))):
            require_readable(work, found)
        return True
    return False


def require_readable(work: Workspace, place: Place) -> None:
    trail = work.folder(place).trail
    read_votes(decode(trail.data, trail.path).text, trail.path)


def _join_ledger(work: Workspace, old: str, new: str) -> None:
    source, target = ledger_path(old), ledger_path(new)
    saved = decode(data := work.layout.read(target), target)
    held = {(it.session, canonical(it.agent)) for it in parse_ledger(data, target)}
    lines = [
        ledger_line(session._replace(project=new))
        for session in parse_ledger(work.layout.read(source), source)
        if (session.session, canonical(session.agent)) not in held
    ]
    gap = "\n" if saved.text and not saved.text.endswith("\n") else ""
    if lines:
        work.draft.add([Edit("person", target, data, saved.appended(data, gap + "".join(lines)))])
        work.draft.commit()
    _put_away(work.layout, source)


def _join_folder(work: Workspace, place: Place, project: str) -> list[str]:
    source = work.folder(place)
    there = work.find_place(place.agent, project) or place._replace(project=project)
    if there.archived and not place.archived:
        there = move(work.layout, "person", there)
    target = work.folder(there)
    if target.trail.is_blank and target.file.kpi.patterns:
        # Before new vote lines can be taken for all that it ever had.
        kept = target.file.updated(target.file.kpi._replace(patterns=tuple(_patterns(target))))
        work.draft.add([Edit("person", target.file.path, target.file.data, kept)])
        target = work.folder(there)

    keys = _new_keys(work, source, target)
    ids = {old: new for old, new in keys.items() if old != new}
    _carry_vetoes(work, source, there, keys)
    if not source.trail.is_blank:
        path, data = target.trail.path, target.trail.data
        entries = joined.retitled(joined.with_ids(source.trail.data, path, ids), path, there)
        work.draft.add([Edit("person", path, data, joined.joined_trail(data, path, entries))])
    if source.file.data is not None:
        after = _joined_kpi(work, source, target, keys)
        work.draft.add([Edit("person", target.file.path, target.file.data, after)])
    _keep_what_people_wrote(work, source, target)
    work.draft.commit()
    _carry_other_files(work.layout, place, there)
    _put_away(work.layout, folder_path(place))
    return [
        f"{old} of {place.label} is now {new}: {there.label} has other advice under that id."
        for old, new in ids.items()
        if len(new) > len(old)
    ]


def _carry_vetoes(work: Workspace, source: Folder, there: Place, keys: Mapping[str, str]) -> None:
    """A new folder or id must not bring back a lesson that a person withdrew."""
    for pattern in source.file.kpi.patterns:
        key = keys.get(pattern.key, pattern.key)
        was, now = folder_mark(source.place, pattern.key), folder_mark(there, key)
        for veto in work.decided.find("veto", marks(Holding(source.place, pattern))):
            graduated = (now,) if was in veto.graduated else ()
            moved = veto._replace(pattern=key, about=(now,), about_into=(), graduated=graduated)
            name, data = new_decision(moved)
            path = f"{DECISIONS}/{name}.yml"
            work.draft.add([Edit("person", path, work.draft.read(path), data)])


def _patterns(folder: Folder) -> list[Pattern]:
    """Votes become the person's share when their trail is gone."""
    patterns = folder.file.kpi.patterns
    return [it._replace(counted=(0, 0)) if folder.trail.is_blank else it for it in patterns]


def _texts(work: Workspace, folder: Folder) -> dict[str, Text]:
    """What each pattern says. One that was taken from the toolkit says what the toolkit does."""
    patterns = [it for it in folder.file.kpi.patterns if not it.merged_into]
    shared = work.entries([it.shared_key for it in patterns])
    return {
        it.key: text_in_force(it, shared.get(it.shared_key) if it.source == "toolkit" else None)
        for it in patterns
    }


def _taken(source: Folder, target: Folder) -> Taken:
    notes = joined.read_taken(target.file.data, target.file.path)
    own = [note for note in notes if note.project == source.place.key[1]]
    patterns = dict(sorted(item for note in own for item in note.patterns.items()))
    return Taken(source.place.key[1], max((note.sessions for note in own), default=0), patterns)


def _new_keys(work: Workspace, source: Folder, target: Folder) -> dict[str, str]:
    """What was joined once goes the same way again, even if it has been reworded since."""
    residents = _texts(work, target)
    keys = {
        key: joining.new_key(key, text, residents) for key, text in _texts(work, source).items()
    }
    keys |= joining.voted_as(source.trail.votes, target.trail.votes)
    return keys | {old: new for old, (new, _, _) in _taken(source, target).patterns.items()}


def _joined_kpi(work: Workspace, source: Folder, target: Folder, keys: Mapping[str, str]) -> bytes:
    taken = _taken(source, target)
    patterns = {pattern.key: pattern for pattern in target.file.kpi.patterns}
    noted = {}
    for pattern in _patterns(source):
        old, key = pattern.key, keys.get(pattern.key, pattern.key)
        validations, rejections = pattern.by_hand
        if validations or rejections or key != old:
            noted[old] = key, validations, rejections
        _, *before = taken.patterns.get(old, (key, 0, 0))
        added = (
            joining.not_yet_taken(validations, before[0]),
            joining.not_yet_taken(rejections, before[1]),
        )
        if key != old:
            pattern = pattern._replace(pattern_id=key, shared_as=pattern.shared_key)
        heir = keys.get(canonical(pattern.merged_into), pattern.merged_into)
        patterns[key] = joining.combined(
            patterns.get(key), pattern._replace(merged_into=heir), added
        )

    path = target.file.path
    votes = read_votes(decode(work.draft.read(target.trail.path), path).text, target.trail.path)
    by_hand = source.file.kpi.sessions_count - source.file.kpi.sessions_counted
    kpi = _joined_heading(work, source, target, joining.not_yet_taken(by_hand, taken.sessions))
    counted = joining.counted_again(patterns, votes, work.settings)
    kpi = kpi._replace(
        patterns=tuple(counted), graduated_patterns=sum(pattern.graduated for pattern in counted)
    )
    file = KpiFile(target.file.data or source.file.data, path, work.settings)
    notes = [*joined.read_taken(source.file.data, path), Taken(taken.project, by_hand, noted)]
    return joined.with_taken(file.updated(kpi), path, notes)


def _joined_heading(work: Workspace, source: Folder, target: Folder, by_hand: int) -> Kpi:
    """The names, dates and sessions of the joined folder."""
    old, own = source.file.kpi, target.file.kpi
    agent, project = target.place.key
    ledger = parse_ledger(work.draft.read(path := ledger_path(project)), path)
    closed = len({it.session for it in ledger if canonical(it.agent) == agent})
    return Kpi(
        agent=own.agent or old.agent,
        project=own.project or target.place.project,
        stack=own.stack or old.stack,
        created_at=min(filter(None, (own.created_at, old.created_at)), default=""),
        updated_at=latest([own.updated_at, old.updated_at]),
        sessions_count=max(0, own.sessions_count - own.sessions_counted + by_hand) + closed,
        sessions_counted=closed,
    )


def _keep_what_people_wrote(work: Workspace, source: Folder, target: Folder) -> None:
    """Comments, unknown keys and prose have no place in the other folder's files: they go beside."""
    file, listed = source.file, work.validated(source.place)
    aside: dict[str, bytes] = {}
    if file.data and target.file.data:
        bare = KpiFile(None, file.path, work.settings).updated(file.kpi).decode()
        if joined.without_taken(file.data, file.path) != bare:
            aside[_aside(KPI, source.place)] = file.data
    if listed.data and not work.validated(target.place).data:
        aside[VALIDATED] = joined.retitled(listed.data, listed.path, target.place)
    elif listed.data:
        prose = decode(BlockFile(listed.data, listed.path).with_lines([]), listed.path).text
        if len([line for line in prose.splitlines() if line.strip()]) > 3:  # a title, two markers
            aside[_aside(VALIDATED, source.place)] = listed.data
    for name, data in aside.items():
        if not (held := work.draft.read(path := folder_path(target.place, name))):
            work.draft.add([Edit("person", path, held, data)])


def _carry_other_files(layout: Layout, source: Place, target: Place) -> None:
    top = layout.absolute(folder_path(source))
    for folder, _, names in os.walk(top):
        for old in (os.path.join(folder, name) for name in names):
            name = os.path.relpath(old, top)
            if name in (KPI, TRAIL, VALIDATED) or old in disk.leftovers(folder):
                continue
            while os.path.lexists(new := layout.absolute(folder_path(target, name))):
                if os.path.isfile(old) and os.path.isfile(new) and filecmp.cmp(old, new, False):
                    break
                name = _aside(name, source)
            else:
                check_inside(layout, folder_path(target, name))
                disk.make_folder(os.path.dirname(new))
                disk.rename(old, new)


def _aside(name: str, place: Place) -> str:
    stem, extension = os.path.splitext(name)
    return f"{stem}.from-{place.key[1]}{extension}"


def _put_away(layout: Layout, path: str) -> None:
    """In one step, and to where a person can still look at it."""
    check_inside(layout, path)
    kept = layout.cache("joined", f"{os.urandom(4).hex()}-{os.path.basename(path)}")
    disk.rename(layout.absolute(path), kept)
    with suppress(OSError):  # the agent's folder, if this was its last project
        os.rmdir(os.path.dirname(layout.absolute(path)))


def _forget_proofs(work: Workspace, renamed: Mapping[str, str]) -> None:
    """A proof whose folder is not here would be taken for another brain's, and stand for good."""

    def current(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(label for label in labels if projects_in([label]).isdisjoint(renamed))

    for indexed in work.index.entries():
        if not projects_in([*indexed.proven_in, *indexed.failed_in]).isdisjoint(renamed):
            with work.skipping_broken_files():
                old = parse_entry(data := work.draft.read(indexed.path), indexed.path)
                new = old._replace(
                    proven_in=current(old.proven_in), failed_in=current(old.failed_in)
                )
                work.draft.add([Edit("person", old.path, data, with_status(data or b"", new))])
    work.draft.commit()
