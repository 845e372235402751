"""The `acquis` program."""

import gc
import os
import sys

from acquis.light_typing import NoReturn


def main() -> int:
    if sys.getfilesystemencoding() == "ascii":  # a bare C locale, which can open no "café/"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A command lives for a moment and makes few cycles, so sweep rarely, and not at exit.
    gc.set_threshold(200_000)
    try:
        return _dispatch(sys.argv[1:])
    finally:
        gc.freeze()


def _dispatch(arguments: list[str]) -> int:
    # A hook runs on every prompt and must always exit 0, so it goes around the command line.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        _run_hook(arguments[1:])

    from acquis.cli.main import run

    return run(arguments)


def _run_hook(arguments: list[str]) -> NoReturn:
    """Spares a hook taking the interpreter apart at the end, which is a tenth of its time."""
    from acquis.hooks import main as hook

    status = hook(arguments)
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    sys.exit(main())
