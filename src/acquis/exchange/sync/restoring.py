"""Putting lost memory back from a commit, beside whatever has been learned since it went."""

from acquis.exchange.sync import paths
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Tree
from acquis.exchange.sync.losses import Losses, is_cut_short
from acquis.exchange.sync.merge.kpi_text import write_kpi
from acquis.exchange.sync.merge.logs import merge_ledger, merge_trail
from acquis.exchange.sync.merge.sides import Referee, Sides, Versions
from acquis.exchange.sync.paths import Kind
from acquis.flows.workspace import Workspace
from acquis.formats.kpi import KpiFile
from acquis.formats.trail import Trail
from acquis.layout import KPI, TRAIL, folder_path
from acquis.model import Edit, Pattern
from acquis.names import canonical
from acquis.store import disk
from acquis.store.commit import commit


def restore(work: Workspace, checkout: Checkout, tree: Tree, losses: Losses) -> None:
    """Counters are written before their trail, so that a restore which is killed can be repeated."""
    damaged = set(losses.values())
    for path in [*damaged]:
        if (place := paths.place_of(path)) and paths.kind_of(path) in (Kind.KPI, Kind.TRAIL):
            damaged |= {folder_path(place, KPI), folder_path(place, TRAIL)} & tree.keys()
    old = checkout.read({path: tree[path] for path in damaged})
    edits = []
    for path in sorted(damaged, key=paths.kind_of, reverse=True):
        target = _where_now(work, path)
        now = work.layout.read(target)
        if path not in losses.values() and paths.kind_of(path) is Kind.TRAIL:
            continue
        if now is None or is_cut_short(now, old[path]):
            data = old[path]
        else:
            lessons = {it.name for it in losses if it.noun == "lesson" and losses[it] == path}
            data = _joined(work, path, Sides(None, now, old[path]), old, lessons)
            disk.write(work.layout.cache("restored", target), now)
        if data != now:
            edits.append(Edit("person", target, now, data))
    commit(work.layout, edits)


def _where_now(work: Workspace, path: str) -> str:
    """A folder may have been archived since, or brought back."""
    if (place := paths.place_of(path)) and (found := work.find_place(*place.key)):
        return folder_path(found) + path.removeprefix(folder_path(place))
    return path


def _joined(
    work: Workspace, path: str, versions: Versions, old: dict[str, bytes], lessons: set[str]
) -> bytes:
    referee = Referee("mine", [], path)
    match paths.kind_of(path):
        case Kind.TRAIL:
            return merge_trail(versions, referee)
        case Kind.LEDGER:
            return merge_ledger(versions, referee)
        case Kind.KPI:
            files = versions.each(lambda data: KpiFile(data, path, work.settings))
            trail = path.removesuffix(KPI) + TRAIL
            patterns = _patterns(
                files,
                lessons,
                was=Trail(old.get(trail), trail),
                now=Trail(work.layout.read(_where_now(work, trail)), trail),
            )
            was, now = files.theirs.kpi, files.mine.kpi
            kpi = (now if now.agent else was)._replace(
                patterns=patterns,
                created_at=was.created_at or now.created_at,
                sessions_count=max(was.sessions_count, now.sessions_count),
                sessions_counted=max(was.sessions_counted, now.sessions_counted),
            )
            return write_kpi(files, kpi, work.settings, referee)
    return old[path]


def _patterns(
    files: Sides[KpiFile], lessons: set[str], *, was: Trail, now: Trail
) -> tuple[Pattern, ...]:
    """The items of a restored `kpi.yml`. The rules then count the vote lines again."""
    patterns = {pattern.key: pattern for pattern in files.theirs.kpi.patterns}
    sessions = {(canonical(vote.pattern), vote.session) for vote in now.votes}
    kept = {(canonical(vote.pattern), vote.session) for vote in was.votes} & sessions
    still_voted, voted = {key for key, _ in kept}, {key for key, _ in sessions}
    for pattern in files.mine.kpi.patterns:
        key, old = pattern.key, patterns.get(pattern.key)
        if key in lessons:
            continue
        if old and any(old.counted) and key not in still_voted:
            validations, rejections = pattern.by_hand
            if validations >= old.validations and rejections >= old.rejections:
                # Without their trail its votes became the person's share, and would count twice.
                counted = pattern.counted[0] + old.counted[0], pattern.counted[1] + old.counted[1]
                pattern = pattern._replace(counted=counted)
            elif key in voted:
                continue  # a report started it anew, in an emptied folder
        patterns[key] = pattern
    return tuple(patterns.values())
