"""Accepted reports that are not applied yet. Saving one takes no lock, so none is ever turned away."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from acquis import filesystem
from acquis.errors import AcquisError, BrokenFile
from acquis.formats.dates import timestamp
from acquis.formats.projects import Claim
from acquis.formats.report import Accepted, Heard
from acquis.layout import INBOX, Layout
from acquis.model import OUTCOMES
from acquis.names import canonical
from acquis.report import Observation
from acquis.results import Event, Receipt
from acquis.store import disk
from acquis.store.commit import cannot_write, check_inside
from acquis.triggers import Triggers

_DAY = 86_400


class Inbox:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._last = 0

    def waiting(self) -> list[str]:
        """The reports' paths, oldest first."""
        return self._layout.files(INBOX, ".json")

    def put_all(self, reports: Sequence[Accepted]) -> list[str]:
        """Save reports, or take them all back if one cannot be saved: their sender is told so."""
        paths: list[str] = []
        try:
            for report in reports:
                paths.append(self.put(report))
        except AcquisError:
            for path in paths:
                disk.discard(self._layout.absolute(path))
            raise
        return paths

    def put(self, report: Accepted) -> str:
        self._last = max(time.time_ns(), self._last + 1)  # clocks tick more slowly than this runs
        path = f"{INBOX}/{self._last:020}-{os.urandom(4).hex()}.json"
        check_inside(self._layout, path)
        values = report._asdict() | {"observations": [vars(o) for o in report.observations]}
        data = json.dumps(values, ensure_ascii=False).encode()
        try:
            if not os.path.lexists(ignore := self._layout.absolute(f"{INBOX}/.gitignore")):
                disk.write(ignore, b"*\n")
            disk.write(self._layout.absolute(path), data)
        except OSError as error:
            disk.discard(self._layout.absolute(path))  # its sender is told that it was not taken
            raise cannot_write(INBOX, error) from error
        return path

    def read(self, path: str) -> Accepted:
        return parse_saved(self._layout.read(path), path)

    def remove(self, path: str) -> None:
        """Durably, or an old report could come back and undo a later correction."""
        try:
            filesystem.remove(self._layout.absolute(path))
            disk.sync_folder(self._layout.absolute(INBOX))
        except OSError as error:
            raise cannot_write(INBOX, error) from error

    def leave_receipt(self, path: str, receipt: Receipt) -> None:
        """For the sender of a report that another process applied. Losing one loses no memory."""
        with suppress(OSError), open(self._receipt_path(path), "w") as file:
            json.dump(asdict(receipt), file)

    def take_receipt(self, path: str) -> Receipt:
        try:
            with open(saved := self._receipt_path(path)) as file:
                values = json.load(file)
            filesystem.remove(saved)
            events = tuple(Event(**event) for event in values["events"])
            return Receipt(events=events, notes=tuple(values["notes"]))
        except (OSError, ValueError):
            return Receipt(notes=("Another process applied this report.",))

    def tidy(self) -> None:
        """Drop what senders that died a day ago or more left behind."""
        with suppress(OSError):
            receipts = os.scandir(os.path.dirname(self._receipt_path("any")))
            for path in [
                *(r.path for r in receipts),
                *disk.leftovers(self._layout.absolute(INBOX)),
            ]:
                if os.path.getmtime(path) < time.time() - _DAY:
                    filesystem.remove(path)

    def _receipt_path(self, path: str) -> str:
        return self._layout.cache("receipts", os.path.basename(path))


def parse_saved(data: bytes | None, path: str) -> Accepted:
    try:
        values = json.loads(data or b"")
        checked = values.pop("checked", ())  # where format 1 kept it
        values["observations"] = tuple(
            Heard(**{"checked": said["pattern_id"] in checked, **_with_tuples(said)})
            for said in values["observations"]
        )
        return _verified(Accepted(**values))
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise BrokenFile(path, 1, "this is not a saved report. Move it away.") from None


def _with_tuples(said: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(it) if isinstance(it, list) else it for name, it in said.items()}


def _verified(report: Accepted) -> Accepted:
    """A file put here by hand must not stop every later write, nor name a folder elsewhere."""
    names = [it.name for it in fields(Observation) if it.name not in Triggers._fields]
    texts = [getattr(heard, name) for heard in report.observations for name in names]
    texts += [text for heard in report.observations for listed in heard.triggers for text in listed]
    texts += [path for heard in report.observations for path in heard.files]
    texts += [report.session, report.agent, report.project, report.stack, report.at, report.author]
    texts += [*report.shown, *report.claim]
    "".join(texts).encode()  # which raises unless all are text that a file can hold
    names = [report.agent, report.project, *(seen.pattern_id for seen in report.observations)]
    if (
        not all(name and name == canonical(name) for name in names)
        or not all(seen.outcome in OUTCOMES for seen in report.observations)
        or not all(
            isinstance(flag, bool)
            for it in report.observations
            for flag in (it.checked, it.from_output)
        )
        or len(report.claim) not in (0, len(Claim._fields))
        or report.at != timestamp(datetime.fromisoformat(report.at))
    ):
        raise ValueError
    return report
