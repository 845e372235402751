"""Reading the index as it stands. `Index` has refreshed the files in question beforehand."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from acquis.errors import BrokenFile
from acquis.index import rows
from acquis.layout import AGENTS, KPI, TOOLKIT, TRAIL, folder_path
from acquis.light_typing import Any, NamedTuple, TypeVar
from acquis.model import Decided, Decision, Entry, Holding, Text
from acquis.names import canonical
from acquis.place import Place
from acquis.rules import decide
from acquis.rules.instructions import Instruction
from acquis.settings import Settings
from acquis.triggers import Triggers

_T = TypeVar("_T")

_MAX_REMEMBERED = 5000
_AMONG = "IN (SELECT value FROM json_each(?1))"
_KEYED = f"(key {_AMONG} OR (shared_as != '' AND shared_key {_AMONG}))"
# Of several files with one id, the one that scribes keep is the entry, then the first by path.
_PREFERRED = "ORDER BY managed DESC, path"


class Postings(NamedTuple):
    """Where a term occurs: a document is listed once for each time."""

    term: str
    anywhere: list[int]
    in_cue: list[int]


class View:
    """The records of the whole index."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @cached_property
    def settings(self) -> Settings:
        """The defaults stand in for broken settings."""
        return rows.read_settings(self._meta("settings") or "{}")

    @cached_property
    def decided(self) -> Decided:
        return decide(self.decisions())

    def decisions(self) -> list[Decision]:
        stored = self._db.execute("SELECT decision FROM decisions")
        return [rows.read_decision(decision) for (decision,) in stored]

    def instructions(self, project: str | None = None) -> list[Instruction]:
        """All of them, or those of one project and those for everywhere, whatever their status."""
        query = (
            "SELECT record FROM instructions WHERE ?1 ISNULL OR project IN ('', ?1) ORDER BY path"
        )
        found = (Instruction(*json.loads(row)) for (row,) in self._db.execute(query, (project,)))
        return [it._replace(triggers=Triggers(*map(tuple, it.triggers))) for it in found]

    def settings_problem(self) -> BrokenFile | None:
        stored = self._meta("broken settings")
        return BrokenFile(*json.loads(stored)) if stored else None

    def problems(self) -> list[BrokenFile]:
        query = "SELECT path, line, problem FROM files WHERE problem IS NOT NULL ORDER BY path"
        found = [self.settings_problem(), *(BrokenFile(*row) for row in self._db.execute(query))]
        return [problem for problem in found if problem]

    def holdings(self, keys: Iterable[str] | None = None) -> list[Holding]:
        """All patterns, or those that have one of these keys in their folder or outside it."""
        where, values = ("", ()) if keys is None else (f"WHERE {_KEYED}", (_json(keys),))
        return [
            rows.read_holding(row)
            for table in ("agent_memory", "archived_memory")
            for row in self._db.execute(
                f"SELECT * FROM {table} {where} ORDER BY path, rowid", values
            )
        ]

    def graduated_by(self, agent: str) -> set[str]:
        proofs = """SELECT toolkit.key, value FROM toolkit, json_each(entry, '$.proven_in')"""
        found = {
            key
            for key, label in self._db.execute(proofs)
            if canonical(label.split("/")[0]) == agent
        }
        for table in ("agent_memory", "archived_memory"):
            flagged = self._db.execute(f"SELECT shared_key, path FROM {table} WHERE graduated")
            found |= {key for key, path in flagged if rows.place_of(path).key[0] == agent}
        return found

    def toolkit(self, keys: Iterable[str] | None = None) -> dict[str, Entry | None]:
        """The entry of each key that has one. A broken file is None, under its stem."""
        where, values = ("", ()) if keys is None else (f"WHERE key {_AMONG}", (_json(keys),))
        found = self._db.execute(f"SELECT key, entry FROM toolkit {where} {_PREFERRED}", values)
        return {key: entry and rows.read_entry(entry) for key, entry in reversed(found.fetchall())}

    def entries(self, key: str | None = None) -> list[Entry]:
        """Every readable toolkit file, or those with this id, the preferred one first."""
        where, values = (
            ("ORDER BY path", ()) if key is None else (f"AND key = ? {_PREFERRED}", (key,))
        )
        stored = self._db.execute(f"SELECT entry FROM toolkit WHERE entry NOTNULL {where}", values)
        return [rows.read_entry(entry) for (entry,) in stored]

    def counts(self) -> dict[str, int]:
        sources = {
            "patterns": "agent_memory",
            "folders": "files WHERE kind = 'kpi' AND path NOT GLOB '*/_archive/*'",
            "toolkit": "toolkit WHERE entry NOTNULL",
        }
        return {
            name: self._db.execute(f"SELECT count(*) FROM {source}").fetchall()[0][0]
            for name, source in sources.items()
        }

    def by_height(self) -> Iterator[tuple[Place, str, list[str]]]:
        """The live patterns, those nearest to graduating first: a folder, a domain, and keys.

        One that has the balance and is not ready has just been rejected, and starts a new run.
        """
        query = """SELECT path, iif(domain = '', stack, domain) AS domain, group_concat(key, ' '),
                CASE WHEN more != '' AND json_extract(more, '$.obsolete') THEN -2
                    WHEN failing THEN -1
                    WHEN NOT ready AND validations - ?1 * rejections >= seuil_graduation THEN 0
                    ELSE max(0, validations - ?1 * rejections) * 1.0 / seuil_graduation
                END AS height
            FROM agent_memory GROUP BY path, 2, height ORDER BY height DESC, path, 2"""
        for path, domain, keys, _ in self._db.execute(query, (self.settings.rejection_weight,)):
            yield rows.place_of(path), domain, sorted(keys.split())

    def titles_by_hand(self) -> dict[tuple[Place, str], str]:
        """What people called, in their trails, the patterns that `kpi.yml` only counts."""
        found = self._db.execute("SELECT path, key, title FROM prose")
        return {(rows.place_of(path), key): title for path, key, title in found}

    def update_days(self) -> dict[Place, str]:
        """When each live `kpi.yml` that has patterns says that it was last updated."""
        query = "SELECT path, coalesce(updated_at, created_at, '') FROM agent_memory GROUP BY path"
        return {rows.place_of(path): day for path, day in self._db.execute(query)}

    def _meta(self, name: str) -> str:
        found = self._db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchall()
        return str(found[0][0]) if found else ""


class ReaderView(View):
    """What one reader may search: the toolkit, some live folders, and some agents' specs.

    An open index keeps its last view for as long as nothing changes, and with it what it computed.
    """

    def __init__(
        self, db: sqlite3.Connection, kpi_paths: Sequence[str], spec_paths: Sequence[str]
    ) -> None:
        super().__init__(db)
        self._kpi_paths, self._spec_paths = kpi_paths, spec_paths
        self._remembered: dict[tuple[object, ...], Any] = {}
        self._documents: dict[int, tuple[str, str]] = {}
        query = f"SELECT id FROM shelves WHERE path {_AMONG}"
        self._shelves = [n for (n,) in db.execute(query, (_json([TOOLKIT, *kpi_paths]),))]

    def remembered(self, compute: Callable[..., _T], *arguments: object) -> _T:
        """`compute(self, *arguments)`, which depends on nothing else and so is run only once."""
        question = (compute, *arguments)
        if question not in self._remembered:
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered.clear()
            self._remembered[question] = compute(self, *arguments)
        answer: _T = self._remembered[question]
        return answer

    @cached_property
    def in_specs(self) -> dict[str, str]:
        """The keys in these specs' blocks, each with the first agent that has it."""
        query = f"SELECT key, path FROM specs WHERE path {_AMONG} ORDER BY path DESC"
        found = self._db.execute(query, (_json(self._spec_paths),))
        return {key: path[len(AGENTS) + 1 : -len(".md")] for key, path in found}

    def held(self, keys: Iterable[str] | None = None) -> list[Holding]:
        """The patterns of these folders, or those that have one of these keys."""
        where, value = (f"path {_AMONG}", self._kpi_paths) if keys is None else (_KEYED, keys)
        query = f"SELECT * FROM agent_memory WHERE {where} ORDER BY path, key"
        found = map(rows.PatternRow._make, self._db.execute(query, (_json(value),)))
        return [rows.read_holding(row) for row in found if row.path in self._folders]

    def keys_as_recorded(self) -> list[str]:
        """The keys of these folders' patterns, as their files list them: the oldest first."""
        query = f"SELECT key FROM agent_memory WHERE path {_AMONG} ORDER BY rowid"
        return [key for (key,) in self._db.execute(query, (_json(self._kpi_paths),))]

    def sources(self) -> list[tuple[str, str]]:
        """Each file that this view is made from with a digest of it, and which index this is."""
        trails = [path.removesuffix(KPI) + TRAIL for path in self._kpi_paths]
        query = f"""SELECT path, digest FROM files
            WHERE kind NOT IN ('kpi', 'trail', 'spec', 'instruction') OR path {_AMONG}
            UNION ALL SELECT name, value FROM meta WHERE name = 'origin' ORDER BY 1"""
        own = _json([*self._kpi_paths, *trails, *self._spec_paths])
        return self._db.execute(query, (own,)).fetchall()

    def text(self, place: Place, key: str) -> Text:
        """What a folder says of a pattern: `kpi.yml`, completed by a hand-written trail."""
        query = "SELECT title, lesson, notes, context FROM folder_texts WHERE path = ? AND key = ?"
        [(title, lesson, notes, context)] = self._db.execute(query, (folder_path(place, KPI), key))
        return Text(title, lesson or notes, context)

    @cached_property
    def sizes(self) -> dict[int, int]:
        """The number of terms in each document."""
        query = f"""SELECT json_group_array(id), json_group_array(size) FROM documents
            WHERE shelf {_AMONG}"""
        [(documents, sizes)] = self._db.execute(query, (_json(self._shelves),))
        return dict(zip(json.loads(documents), json.loads(sizes), strict=True))

    def postings(
        self, start: str, *, prefix: bool, only: Callable[[str], object] = bool
    ) -> list[Postings]:
        """The postings of one term, or of all that begin with it and that `only` accepts."""
        query = """SELECT term, group_concat(doc), group_concat(doc) FILTER (WHERE col = 'cue')
            FROM occurrences WHERE term BETWEEN ? AND ? GROUP BY term"""
        last = start + "\U0010ffff" if prefix else start
        found: dict[str, list[tuple[str, str, str | None]]] = {}
        for shelf in self._shelves:
            for row in self._db.execute(query, (f"{shelf}:{start}", f"{shelf}:{last}")):
                found.setdefault(row[0].partition(":")[2], []).append(row)
        return [
            Postings(term, _numbers(row[1] for row in shelved), _numbers(row[2] for row in shelved))
            for term, shelved in found.items()
            if only(term)
        ]

    def documents(self, ids: Collection[int]) -> dict[int, tuple[str, str]]:
        """The key and the file of each of these documents."""
        known = self._documents
        if new := [n for n in ids if n not in known]:
            query = f"SELECT id, key, path FROM documents WHERE id {_AMONG}"
            known |= {n: (key, path) for n, key, path in self._db.execute(query, (_json(new),))}
        return {n: known[n] for n in sorted(ids) if n in known}

    def terms(self, ids: Iterable[int]) -> dict[int, tuple[list[str], list[str]]]:
        """The terms in the cue and in the body of each of these documents."""
        query = f"SELECT id, cue, body FROM documents WHERE id {_AMONG}"
        found = self._db.execute(query, (_json(ids),))
        return {n: (cue.split(), body.split()) for n, cue, body in found}

    def texts(self) -> dict[tuple[str, str], tuple[str, Text]]:
        """The id as spelled and the text of every document, by its key and file."""
        query = f"""SELECT key, path, pattern_id, title, lesson, notes, context FROM folder_texts
            WHERE path {_AMONG}"""
        found = self._db.execute(query, (_json(self._kpi_paths),))
        return {(e.key, e.path): (e.pattern_id, e.text) for e in self.entries()} | {
            (key, path): (pattern_id, Text(title, lesson or notes, context))
            for key, path, pattern_id, title, lesson, notes, context in found
        }

    @cached_property
    def _folders(self) -> frozenset[str]:
        return frozenset(self._kpi_paths)


def _json(values: Iterable[object]) -> str:
    return json.dumps([*values])


def _numbers(lists: Iterable[str | None]) -> list[int]:
    """The numbers in some comma-separated lists. JSON's parser is the quickest way to read them."""
    numbers: list[int] = json.loads(f"[{','.join(filter(None, lists))}]")
    return numbers
