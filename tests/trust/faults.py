"""Runs a job in a child process whose disk fails, or which dies, at a chosen step."""

import builtins
import errno
import json
import os
import traceback
from itertools import count

from acquis import AcquisError
from acquis.store import disk

KILLED = "killed"


def in_child(job):
    """What the job returns, the message that it was refused with, or KILLED."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writing, json.dumps(_outcome(job)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        said = pipe.read()
    _, status = os.waitpid(child, 0)
    assert status == 0
    outcome = json.loads(said) if said else KILLED
    assert "Traceback" not in str(outcome), outcome
    return outcome


def with_fault(job, how, step):
    """Run a job that meets a fault at its nth step on the disk; None if it has fewer steps.

    "kill" ends the process there, "fail" fails that step, and "full" fails every later one too.
    """

    def faulty():
        steps = count()

        def tick():
            now = next(steps)
            if how == "kill" and now == step:
                os._exit(0)
            if now == step or (how == "full" and now > step):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        _before_each_step(tick)
        job()
        return "done" if next(steps) > step else None

    return in_child(faulty)


def _outcome(job):
    try:
        return job()
    except AcquisError as error:
        return str(error)
    except BaseException:
        return traceback.format_exc()


def _before_each_step(tick):
    def ticking(call):
        def step(*arguments, **options):
            tick()
            return call(*arguments, **options)

        return step

    os.fsync = lambda _: None  # a process that dies loses nothing that it has written
    for name in ("fsync", "replace", "mkdir", "unlink"):
        setattr(os, name, ticking(getattr(os, name)))

    def open_tearing(path, mode):
        file = builtins.open(path, mode)  # noqa: SIM115
        write = file.write

        def torn(data):
            write(data[: len(data) // 2])
            file.flush()
            tick()
            write(data[len(data) // 2 :])

        file.write = torn
        return file

    disk.open = open_tearing
