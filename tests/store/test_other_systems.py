"""What Windows and macOS do otherwise, played here by their documented errors and calls."""

import errno
import fcntl
import os
import sys
from types import SimpleNamespace

import pytest

from acquis import Brain, filesystem

LESSON = {"outcome": "validated", "title": "Retry with jitter", "lesson": "Back off on a 429."}


def on(monkeypatch, platform):
    monkeypatch.setattr(filesystem, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(filesystem, "time", SimpleNamespace(sleep=lambda _: None))


def held_open(monkeypatch, times):
    """Each file is refused that many times, as while a reader has it."""
    refusals = {}

    def refusing(operation):
        def attempt(*arguments):
            key = (operation, *arguments)
            refusals[key] = refusals.get(key, 0) + 1
            if refusals[key] <= times:
                raise PermissionError(errno.EACCES, "The file is being used by another process")
            return operation(*arguments)

        return attempt

    calls = {"replace": refusing(os.replace), "unlink": refusing(os.unlink), "fsync": os.fsync}
    monkeypatch.setattr(filesystem, "os", SimpleNamespace(**calls))
    monkeypatch.setattr(filesystem, "open", refusing(open), raising=False)


def test_on_windows_a_close_waits_for_readers(tmp_path, monkeypatch):
    brain = Brain.init(tmp_path / "brain")
    on(monkeypatch, "win32")
    held_open(monkeypatch, times=3)
    for _ in range(3):
        receipt = brain.close({"project": "shop", "observations": [LESSON]})
    assert "graduated" in [event.kind for event in receipt.events]
    assert not list((tmp_path / "brain").rglob("_inbox/*.json"))


def test_a_file_that_stays_open_is_an_error_in_the_end(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("kept")
    on(monkeypatch, "win32")
    held_open(monkeypatch, times=1000)
    with pytest.raises(PermissionError):
        filesystem.remove(str(tmp_path / "file"))
    assert (tmp_path / "file").read_text() == "kept"


def test_elsewhere_a_refusal_is_final(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("kept")
    on(monkeypatch, "linux")
    held_open(monkeypatch, times=1)
    with pytest.raises(PermissionError):
        filesystem.remove(str(tmp_path / "file"))


@pytest.mark.parametrize("is_supported", [True, False])
def test_on_macos_the_drive_is_told_to_write(tmp_path, monkeypatch, is_supported):
    brain, calls = Brain.init(tmp_path / "brain"), []

    def control(_, command):
        calls.append(command)
        if not is_supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    on(monkeypatch, "darwin")
    drive = SimpleNamespace(**{**vars(fcntl), "F_FULLFSYNC": "full", "fcntl": control})
    monkeypatch.setitem(sys.modules, "fcntl", drive)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    brain.close({"project": "shop", "observations": [LESSON]})
    each = ["full"] if is_supported else ["full", "plain"]
    assert len(calls) > 2
    assert calls == each * (len(calls) // len(each))
