"""Brains to measure, written straight to disk in the shape that years of closes would leave."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from acquis.formats.toolkit import new_entry
from acquis.formats.trail import Trail, TrailEntry
from acquis.layout import KPI, TRAIL, folder_path, ledger_path
from acquis.model import Entry, Text, Vote
from acquis.place import Place
from benchmarks.data import Lesson

HERE = Place("default", "project-0")
"""The folder that is searched and closed into."""

_AGENTS = ("default", "debug", "review", "deploy")
_PER_FOLDER = 50
_GRADUATED_ONE_IN = 20
_DAY = "2026-03-02"
_PATTERN = """\
  - pattern_id: {id}
    title: {title}
    lesson: {lesson}
    domain: general
    validations: {validations}
    counted: [{counted}, 0]
    rejections: 0
    recent: [{recent}]
    kpi_score: {score}
    graduated: {graduated}
    seuil_graduation: 3
    last_validated: {day}
    notes: ""
"""


def one_folder(root: Path, lessons: Sequence[Lesson]) -> Path:
    """Every lesson in one folder, so that one search ranges over them all."""
    _write_kpi(root, HERE, [_pattern(lesson, 1) for lesson in lessons])
    return _settled(root)


def many_folders(root: Path, lessons: Sequence[Lesson]) -> Path:
    """Fifty lessons a folder and four agents a project; one lesson in twenty is in the toolkit."""
    for number, start in enumerate(range(0, len(lessons), _PER_FOLDER)):
        place = Place(_AGENTS[number % len(_AGENTS)], f"project-{number // len(_AGENTS)}")
        patterns = []
        for position, lesson in enumerate(lessons[start : start + _PER_FOLDER], start):
            graduated = position % _GRADUATED_ONE_IN == 0
            patterns.append(_pattern(lesson, 3 if graduated else position % 3, graduated))
            if graduated:
                _write_entry(root, place, lesson, f"domain-{position // _GRADUATED_ONE_IN % 25}")
        _write_kpi(root, place, patterns)
        _write_ledger(root, place, [f"s-{number}"])
    return _settled(root)


def long_trail(root: Path, place: Place, lessons: Sequence[Lesson], sessions: int) -> None:
    """A folder in which each of many sessions voted on one of these lessons."""
    names, parts = [f"long-{number}" for number in range(sessions)], []
    for number, session in enumerate(names):
        lesson = lessons[number % len(lessons)]
        wording = Text(lesson.title, lesson.lesson).wording
        vote = Vote(session, lesson.pattern_id, "validated", f"{_DAY}T09:00:00Z", number)
        entry = TrailEntry(vote._replace(wording=wording), (1, 0), lesson.title, note="It held.")
        written = Trail(None, TRAIL).appended(place, [entry], "en").decode()
        parts.append(written[written.index("\n## ") :] if parts else written)
    votes = sessions // len(lessons)
    patterns = [_pattern(lesson, votes, counted=votes) for lesson in lessons]
    _write_kpi(root, place, patterns, sessions)
    _write(root / folder_path(place, TRAIL), "".join(parts))
    _write_ledger(root, place, names)
    _settled(root)


def past_sessions(root: Path, place: Place, sessions: int) -> None:
    _write_ledger(root, place, [f"past-{number}" for number in range(sessions)])


def _pattern(lesson: Lesson, validations: int, graduated: bool = False, counted: int = 0) -> str:
    return _PATTERN.format(
        id=json.dumps(lesson.pattern_id),
        title=json.dumps(lesson.title, ensure_ascii=False),
        lesson=json.dumps(lesson.lesson, ensure_ascii=False),
        validations=validations,
        counted=counted,
        recent=", ".join(["validated"] * min(validations, 5)),
        score=round(min(validations / 3, 1), 2),
        graduated=str(graduated).lower(),
        day=_DAY,
    )


def _write_kpi(root: Path, place: Place, patterns: list[str], sessions: int = 1) -> None:
    _write(
        root / folder_path(place, KPI),
        f"agent: {place.agent}\nprojet: {place.project}\nstack: general\n"
        f"patterns:\n{''.join(patterns)}created_at: {_DAY}\nupdated_at: {_DAY}\n"
        f"sessions_count: {sessions}\nsessions_counted: {sessions}\n"
        f"graduated_patterns: {sum('graduated: true' in pattern for pattern in patterns)}\n",
    )


def _write_entry(root: Path, place: Place, lesson: Lesson, domain: str) -> None:
    path, text = f"toolkit/{domain}/{lesson.pattern_id}.md", Text(lesson.title, lesson.lesson)
    entry = Entry(lesson.pattern_id, path, text, proven_in=(place.label,), wording=text.wording)
    _write(root / path, new_entry(entry, "en").decode())


def _write_ledger(root: Path, place: Place, sessions: Sequence[str]) -> None:
    known = {"at": f"{_DAY}T09:00:00Z", "agent": place.agent, "project": place.project}
    lines = "".join(json.dumps({"session": session, **known}) + "\n" for session in sessions)
    _write(root / ledger_path(place.project), lines)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def _settled(root: Path) -> Path:
    time.sleep(0.2)  # the index reads a file again while its timestamp is this fresh
    return root
