"""What must hold for any bytes. A parser may refuse them with a message, and do nothing else.

Each target reads its input, then makes the change that Acquis would make and reads that back.
The input and the change may be refused. What was written may not, so it is read outside the `try`.
"""

import json
from contextlib import suppress
from datetime import UTC, datetime

from acquis.errors import BrokenFile, InvalidInput
from acquis.formats import dates, spec, toolkit
from acquis.formats.decisions import parse_decision
from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger, with_session
from acquis.formats.projects import Claim, parse_claims, readable_claims, with_claims
from acquis.formats.report import accept
from acquis.formats.report_file import read_reports
from acquis.formats.settings import SettingsFile
from acquis.formats.trail import Trail, TrailEntry
from acquis.formats.validated import ValidatedFile
from acquis.model import Edit, Entry, Pattern, Session, Text, Vote
from acquis.names import canonical
from acquis.place import Place
from acquis.safety import visible
from acquis.settings import Settings
from acquis.store.inbox import parse_saved
from acquis.store.zones import check_zone

PLACE = Place("debug", "shop")
AT = "2026-03-25T10:00:00Z"


def kpi(data):
    """Also the decoder, the YAML reader and editor, and the numbers and dates."""
    try:
        file = KpiFile(data, "kpi.yml", Settings())
        voted = [
            old._replace(validations=old.validations + 1, recent=("rejected",), kpi_score=0.33)
            for old in file.kpi.patterns
        ]
        added = Pattern("zz-fuzzed", title="Ã© ✅", lesson=_as_text(data[:200]))
        patterns = (*(p for p in voted if p.key != added.key), added)
        after = file.updated(file.kpi._replace(patterns=patterns, updated_at=AT[:10]))
    except BrokenFile:
        return
    read = KpiFile(after, "kpi.yml", Settings()).kpi
    assert (read.updated_at, len(read.patterns)) == (AT[:10], len(patterns))


def trail(data):
    """Also vote lines, Markdown and the dates in headings."""
    text = _as_text(data)
    entry = TrailEntry(Vote("s-1", "p", "noted", AT), (0, 0), title=text, note=text)
    fresh = Trail(Trail(None, "t").appended(PLACE, [entry], "en"), "t")
    assert (fresh.votes, len(fresh.sessions)) == ([entry.vote], 1)
    assert [told.note for told in fresh.entries()] == [text]
    dates.readings(text[:60])
    try:
        before = Trail(data, "t")
        votes, _ = before.votes, before.prose()
    except BrokenFile:
        return
    after = before.appended(PLACE, [entry], "en")
    assert after.startswith(data)
    assert Trail(after, "t").votes == [*votes, entry.vote]


def entry(data):
    """Toolkit entries, and the blocks of specs and of `validated.md`."""
    path, text = "toolkit/web/p.md", _as_text(data)
    said = Text(" ".join(text[:40].split()), text, text[::-1].strip())
    written = toolkit.new_entry(Entry("p", path, said, text, managed=True), "en")
    assert toolkit.parse_entry(written, path)[2:4] == (said, text)
    _reword(data, path)
    _withdraw(data, path)
    try:
        spec.block_ids(data, "a.md")
    except BrokenFile:
        return
    after = spec.with_lines(data, "a.md", "a", [spec.spec_line("日本", said, 2, "en")], "en")
    check_zone(Edit("scribe", "agents/a.md", data, after))
    assert spec.block_ids(after, "a.md") == ["日本"]
    listed = ValidatedFile(data, "v").updated(PLACE, {"p": ("waiting", "")})
    assert ValidatedFile(listed or data, "v").state("p") == "waiting"


def _reword(data, path):
    text = Text("Title", "Lesson", "Context")
    try:
        toolkit.parse_entry(data, path)
        after = toolkit.with_text(data, path, text)
    except BrokenFile:
        return
    assert toolkit.parse_entry(after, path).text == text


def _withdraw(data, path):
    try:
        old = toolkit.parse_entry(data, path)
        if not old.managed:
            return
        new = old._replace(active=False, reason="why", proven_in=("a/b",))
        after = toolkit.with_status(data, new)
    except BrokenFile:
        return
    check_zone(Edit("toolkit-scribe", path, data, after))
    assert toolkit.parse_entry(after, path) == new


def report(data):
    """JSON, JSON Lines and YAML, and the gate with its names."""
    for name in ("standard input", "report.yml"):
        with suppress(InvalidInput):
            for raw in read_reports(data, name):
                accepted = accept(raw, datetime(2026, 6, 1, tzinfo=UTC), {})
                json.dumps(accepted, default=vars, ensure_ascii=False).encode()
                for key in (accepted.project, *(o.pattern_id for o in accepted.observations)):
                    assert canonical(key) == key
                    assert "/" not in key and ".." not in key


def records(data):
    """The small files: settings, the ledger, decisions, saved reports and `_projects.yml`."""
    with suppress(BrokenFile):
        file = SettingsFile(data, "acquis.toml")
        file.unknown_keys()
        assert file.over(Settings()).threshold >= 1
    with suppress(BrokenFile):
        parse_decision(data, "d.yml")
    with suppress(BrokenFile):
        parse_saved(data, "r.json")
    readable_claims(data, "p")
    try:
        claims = [*parse_claims(data, "p")[1:], Claim("shop", "example.com/shop")]
        after = with_claims(data, "p", claims)
    except BrokenFile:
        pass
    else:
        assert set(parse_claims(after, "p")) == set(claims)
    try:
        sessions = parse_ledger(data, "l")
    except BrokenFile:
        return
    closed = Session(AT, "é", *PLACE.key)
    assert parse_ledger(with_session(data, "l", closed), "l") == [*sessions, closed]


def _as_text(data):
    """As a report's text is by the time that it is stored."""
    return visible(data.decode(errors="ignore")).strip()


TARGETS = {target.__name__: target for target in (kpi, trail, entry, report, records)}
