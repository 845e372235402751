"""The `acquis` program."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    # A hook runs on every prompt and must always exit 0, so it goes around the command line.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from acquis.hooks import main as hook

        return hook(arguments[1:])

    from acquis.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
