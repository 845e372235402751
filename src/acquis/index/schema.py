"""The tables. Only `agent_memory` and `v_graduation_candidates` are promised to other programs."""

from acquis.index.rows import PatternRow
from acquis.index.words import SYMBOLS

VERSION = 7
"""Raise it whenever the same files would give other rows. An older index is then rebuilt."""

_TYPES = {int: "INTEGER", bool: "INTEGER", float | None: "REAL"}
_COLUMNS = (
    f"{name} {_TYPES.get(kind, 'TEXT')}" for name, kind in PatternRow.__annotations__.items()
)
_PATTERNS = f"({', '.join(_COLUMNS)})"

STATEMENTS = (
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID",
    # What each file was when it was last read, and why it was skipped if it was.
    """CREATE TABLE files (
        kind TEXT, path TEXT, stamp INTEGER, digest TEXT, line INTEGER, problem TEXT,
        PRIMARY KEY (kind, path)
    ) WITHOUT ROWID""",
    "CREATE INDEX broken_files ON files (path) WHERE problem IS NOT NULL",
    f"CREATE TABLE agent_memory {_PATTERNS}",
    "CREATE INDEX live_by_path ON agent_memory (path, key)",
    "CREATE INDEX live_by_key ON agent_memory (key)",
    "CREATE INDEX live_by_shared_key ON agent_memory (shared_key) WHERE shared_as != ''",
    "CREATE INDEX live_graduated ON agent_memory (shared_key, path) WHERE graduated",
    "CREATE INDEX untitled ON agent_memory (path) WHERE title = '' AND source != 'toolkit'",
    f"CREATE TABLE archived_memory {_PATTERNS}",
    "CREATE INDEX archived_by_path ON archived_memory (path)",
    "CREATE INDEX archived_by_key ON archived_memory (key)",
    "CREATE INDEX archived_by_shared_key ON archived_memory (shared_key) WHERE shared_as != ''",
    """CREATE VIEW v_graduation_candidates AS
        SELECT * FROM agent_memory WHERE NOT graduated AND validations >= seuil_graduation""",
    # Titles that people wrote in a trail, under the path of the kpi.yml beside it.
    "CREATE TABLE prose (path TEXT, key TEXT, title TEXT, context TEXT, PRIMARY KEY (path, key))",
    """CREATE VIEW folder_texts AS
        SELECT m.path, m.key, m.pattern_id, coalesce(p.title, m.title) AS title, m.lesson,
            iif(m.context = '', coalesce(p.context, ''), m.context) AS context, m.notes
        FROM agent_memory m LEFT JOIN prose p
            ON m.title = '' AND m.source != 'toolkit' AND p.path = m.path AND p.key = m.key""",
    # `entry` is JSON, and NULL for a broken file.
    "CREATE TABLE toolkit (path TEXT PRIMARY KEY, key TEXT, managed INTEGER, entry TEXT)",
    "CREATE INDEX toolkit_by_key ON toolkit (key)",
    "CREATE TABLE specs (path TEXT, key TEXT, PRIMARY KEY (path, key)) WITHOUT ROWID",
    "CREATE TABLE decisions (path TEXT PRIMARY KEY, decision TEXT) WITHOUT ROWID",
    "CREATE TABLE instructions (path TEXT PRIMARY KEY, project TEXT, record TEXT) WITHOUT ROWID",
    # A shelf is what is searched as a whole: the toolkit, or one live kpi.yml. In `search`, each
    # term starts with its shelf's number, so a query costs, and is ranked by, only what it may see.
    "CREATE TABLE shelves (id INTEGER PRIMARY KEY, path TEXT UNIQUE)",
    """CREATE TABLE documents (
        id INTEGER PRIMARY KEY, shelf INTEGER, size INTEGER, path TEXT, key TEXT,
        cue TEXT, body TEXT
    )""",
    "CREATE INDEX documents_by_shelf ON documents (shelf, size)",
    "CREATE INDEX documents_by_path ON documents (path)",
    f"""CREATE VIRTUAL TABLE search USING fts5(
        cue, body, content='', columnsize=0, tokenize="ascii tokenchars '{SYMBOLS}'"
    )""",
    "CREATE VIRTUAL TABLE occurrences USING fts5vocab(search, instance)",
)
