"""Closing sessions: reports are accepted, saved in the inbox, and applied under the lock."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from acquis.errors import AcquisError
from acquis.flows.workspace import Workspace
from acquis.flows.writing import drain, joined
from acquis.formats.report import Accepted, Cleaner, Heard, last_words
from acquis.layout import INBOX
from acquis.model import Progress, Text
from acquis.names import canonical
from acquis.place import DEFAULT_AGENT
from acquis.recall.similar import similar
from acquis.results import Event, Receipt, Similar
from acquis.settings import Settings
from acquis.store.checkouts import remember
from acquis.store.inbox import Inbox
from acquis.store.lock import Busy, locked
from acquis.store.named_files import named_in
from acquis.store.projects import Located, locate, stack_of
from acquis.store.repository import git_user

# Sent again without its session's id, a report would be another session's, and count twice.
_KEPT = (
    f"Nothing is lost: the report waits in {INBOX} and the next write applies it, "
    "so do not send it again."
)


def close(
    work: Workspace,
    accepted: Sequence[Accepted],
    *,
    cwd: str,
    wait: bool,
    progress: Progress | None,
) -> Receipt:
    """Save these reports and apply them. If one cannot be saved, none is."""
    here = cache(lambda: locate(work.layout, work.settings, cwd))
    filed = [_filed(work.settings, report, here) for report in accepted]
    reports = last_words(list(_completed(work, filed, cwd)))
    notes = [note for report in reports for note in report.notes]
    notes += [
        _not_recorded(work.settings, report.project)
        for report in reports
        if not work.settings.records(report.project)
    ]
    reports = [report for report in reports if work.settings.records(report.project)]
    reports = [_with_files(report, cwd, here) for report in reports]
    if here.cache_info().currsize and any(it.project == here().project for it in reports):
        remember(work.layout, [here().sighting])

    inbox = Inbox(work.layout)
    paths = inbox.put_all(reports)
    try:
        with locked(work.layout, wait=wait):
            outcomes = drain(work, set(paths), progress)
    except AcquisError as error:
        if isinstance(error, Busy) and not wait:
            return Receipt(notes=(*dict.fromkeys(notes), f"Another acquis is writing. {_KEPT}"))
        raise AcquisError(f"{error} {_KEPT}") from error

    own = [outcomes.get(path) or inbox.take_receipt(path) for path in paths]
    if failures := [outcome for outcome in own if isinstance(outcome, AcquisError)]:
        causes = " ".join(dict.fromkeys(map(str, failures)))
        share = f" ({len(failures)} of {len(own)} reports wait.)" if len(own) > 1 else ""
        raise AcquisError(f"{causes} {_KEPT}{share}") from failures[0]
    receipt = joined([*(r for r in own if isinstance(r, Receipt)), Receipt(notes=tuple(notes))])
    return replace(receipt, similar=tuple(_similar(work, reports, receipt.events)))


def author(settings: Settings) -> str:
    """Who votes and decisions are signed by."""
    login = os.environ.get("USER") or os.environ.get("USERNAME")
    return Cleaner().line((settings.author or git_user() or login or "")[:200], "author")


def _not_recorded(settings: Settings, project: str) -> str:
    if settings.is_off(project):
        return f"Nothing was recorded for {project}: Acquis is switched off for it."
    return f"Nothing was recorded for {project}: it is not in the only_projects setting."


def _filed(settings: Settings, report: Accepted, here: Callable[[], Located]) -> Accepted:
    """The report with its project. No name takes work out of a project that is private or off."""
    named = report.project
    if named and not (settings.records(named) and _is_guarded(settings, here)):
        return report
    if here().off_as:
        return report._replace(project=here().off_as)
    if named and named != here().project:
        if settings.is_private(named):
            return report
        note = f"Filed under {here().project}, not {named}: this folder is private."
        report = report._replace(notes=(*report.notes, note))
    return report._replace(project=here().project, claim=here().claim or ())


def _is_guarded(settings: Settings, here: Callable[[], Located]) -> bool:
    try:
        return bool((settings.private_projects or settings.switched_off) and here().is_guarded)
    except FileNotFoundError:  # the current folder has been removed
        return False


def _with_files(report: Accepted, cwd: str, here: Callable[[], Located]) -> Accepted:
    """The report with the files that its lessons name, if `cwd` is in their project."""

    def with_files(heard: Heard) -> Heard:
        # An observed lesson's text quotes one error, and the files in that are beside the point.
        text = " ".join(heard.use if heard.is_observed else (*heard.text, *heard.use))
        files = named_in(text, cwd)
        return replace(heard, files=files) if files and here().project == report.project else heard

    try:
        return report._replace(observations=tuple(map(with_files, report.observations)))
    except FileNotFoundError:  # the current folder has been removed
        return report


def _completed(work: Workspace, reports: Sequence[Accepted], cwd: str) -> Iterator[Accepted]:
    """The reports with what else they left out: a session, an agent and a stack."""
    stack = cache(lambda: stack_of(cwd))
    signed = author(work.settings) if any(report.observations for report in reports) else ""
    for report in reports:
        agent = report.agent or DEFAULT_AGENT
        needs_stack = report.observations and not report.stack
        if needs_stack and not work.find_place(agent, report.project):
            report = report._replace(stack=stack())
        session = report.session or f"s-{report.at[:10].replace('-', '')}-{os.urandom(4).hex()}"
        yield report._replace(session=session, agent=agent, author=signed)


def _similar(
    work: Workspace, reports: Sequence[Accepted], events: Sequence[Event]
) -> list[Similar]:
    """The known patterns that look like those just learned."""
    said = {seen.pattern_id: seen for report in reversed(reports) for seen in report.observations}
    learned: dict[tuple[str, str], dict[str, Text]] = {}
    for event in events:
        if event.new and (seen := said.get(canonical(event.pattern_id))):
            text = Text(seen.title, seen.lesson, seen.context)
            learned.setdefault((event.agent, event.project), {})[event.pattern_id] = text
    places = {names: work.find_place(*names) for names in learned}
    return [
        pair
        for names, place in places.items()
        if place
        for pair in similar(work.index, place, learned[names])
    ]
