"""Parse many `kpi.yml` files in a second process while the first indexes them.

Parsing is half of a rebuild. The result is only ever a short cut: rows are used when they come from
the very bytes that the index read, and whatever the other process fails to deliver is parsed as usual.
It is a plain child, not a fork, so it inherits no lock and ends when its pipe closes.
"""

import gc
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from acquis.errors import BrokenFile
from acquis.formats.kpi import KpiFile
from acquis.index import rows
from acquis.layout import Layout
from acquis.settings import Settings

Parsed = Callable[[str, str], list[rows.PatternRow] | None]
"""The rows of a path, asked for in order, if they were parsed from content with this digest."""


@contextmanager
def parsing_in_parallel(
    layout: Layout, settings: Settings, paths: Sequence[str]
) -> Iterator[Parsed]:
    child = _start() if (os.cpu_count() or 1) > 1 and not hasattr(sys, "frozen") else None
    if not (child and child.stdin and child.stdout):
        yield lambda _path, _digest: None
        return
    answers, awaited = child.stdout, set(paths)

    def parsed(path: str, digest: str) -> list[rows.PatternRow] | None:
        with suppress(ValueError):
            if path in awaited and (answer := json.loads(answers.readline()))[:2] == [path, digest]:
                return [*map(rows.PatternRow._make, answer[2])]
        return None

    try:
        with suppress(OSError), child.stdin as job:
            job.write(
                json.dumps([__file__, layout.root, rows.write_settings(settings), paths]).encode()
            )
        yield parsed
    finally:
        child.kill()
        child.wait()
        answers.close()


def _start() -> "subprocess.Popen[bytes] | None":
    # -P: nothing is imported from the current folder.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except OSError:
        return None


def _serve() -> None:
    source, root, stored, paths = json.load(sys.stdin)
    layout, settings = Layout(root), rows.read_settings(stored)
    for path in paths if source == __file__ else ():  # another copy of Acquis might parse otherwise
        try:
            data = layout.read(path)
            found = rows.pattern_rows(path, KpiFile(data, path, settings).kpi, settings)
            print(json.dumps([path, rows.digest_of(data), found]), flush=True)
        except BrokenFile:
            print("[]", flush=True)


if __name__ == "__main__":
    gc.set_threshold(200_000)  # the parser makes many objects and no cycles
    _serve()
