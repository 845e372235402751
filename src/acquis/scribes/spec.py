"""The scribe: keeps the block in an agent's spec, which has the lessons proven in several projects."""

from collections.abc import Mapping
from itertools import accumulate

from acquis.formats.spec import block_lines, spec_line, with_lines
from acquis.model import Edit
from acquis.names import canonical
from acquis.place import Place
from acquis.rules.verdict import Verdict, merit, projects
from acquis.scribes import Step, event
from acquis.settings import Settings


def line_for(agent: str, verdict: Verdict, settings: Settings) -> str:
    """What an agent's spec should say of a lesson, room permitting; empty for nothing."""
    if not verdict.entry or agent not in verdict.agents:
        return ""
    proven = len(projects(verdict.proven_in))
    return spec_line(verdict.lesson.key, verdict.entry.text, proven, settings.language)


def fitting(
    agent: str, proven: Mapping[str, Verdict], kept: Mapping[str, str], settings: Settings
) -> dict[str, str]:
    """The lines of the best-proven lessons, then those `kept`, as many as the block can hold."""
    ranked = sorted(sorted(proven), key=lambda key: merit(proven[key], settings), reverse=True)
    lines = {key: line_for(agent, proven[key], settings) for key in ranked} | dict(kept)
    sizes = accumulate(len(line) + 1 for line in lines.values())
    fits = (key for key, size in zip(lines, sizes, strict=True) if size <= settings.spec_characters)
    return {key: lines[key] for key in sorted(fits)}


def keep_block(
    cause: Place,
    path: str,
    data: bytes | None,
    proven: Mapping[str, Verdict],
    kept: Mapping[str, str],
    settings: Settings,
) -> Step:
    """Bring a spec in line with what its agent has proven. `cause` is the folder that moved."""
    agent = canonical(cause.agent)
    old, new = block_lines(data, path), fitting(agent, proven, kept, settings)
    if new == old:
        return Step()
    events = [
        event("enriched", own_folder(agent, proven[key], cause), key, f"it entered {path}")
        for key in new
        if key not in old
    ]
    for key in (key for key in old if key not in new):
        detail = f"it left {path}, which is full" if key in proven else f"it left {path}"
        events.append(event("reverted", cause, key, detail))
    after = with_lines(data, path, cause.agent, list(new.values()), settings.language)
    return Step([Edit("scribe", path, data, after)], events)


def own_folder(agent: str, verdict: Verdict, preferred: Place | None = None) -> Place:
    """One of the folders in which an agent proved a lesson."""
    own = [place for place in verdict.proven_in if canonical(place.agent) == agent]
    return preferred if preferred in own else own[0]
