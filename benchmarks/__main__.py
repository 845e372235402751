"""`python -m benchmarks DATA [SECTION...]`"""

import argparse
import compileall
import tempfile
from pathlib import Path

import acquis
from benchmarks import (
    hooks,
    imports,
    languages,
    learn,
    page,
    peers,
    prompts,
    quality,
    replay,
    screening,
    shell,
    speed,
    summaries,
    triggers,
    wishes,
)
from benchmarks.data import Data, Missing
from benchmarks.figures import table, write_into

MANUAL = Path(__file__).parent.parent / "docs/benchmarks.md"
SECTIONS = {
    "commands": speed.commands,
    "hooks": hooks.hooks,
    "replay": replay.replay,
    "summaries": summaries.hidden_outcomes,
    "learn": learn.learn,
    "triggers": triggers.triggers,
    "wishes": wishes.wishes,
    "imports": imports.imports,
    "shell": shell.shell,
    "screening": screening.screening,
    "scale": speed.scale,
    "page": page.page,
    "peers": peers.peers,
    "keyword": quality.keyword,
    "hybrid": quality.hybrid,
    "silence": quality.silence,
    "prompts": prompts.prompts,
    "languages": languages.languages,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=f"Measure Acquis and write the figures into docs/{MANUAL.name}. "
        "Exits 1 if a target is missed.",
    )
    parser.add_argument("data", type=Path, help="the folder of the retrieval sets and sessions")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--dry-run", action="store_true", help="leave the page as it is")
    parser.add_argument(
        "--repositories", type=Path, help="the folder of the clones; default: DATA/repositories"
    )
    arguments = parser.parse_args()
    data = Data(arguments.data, arguments.repositories)
    if not (data.folder / "eslint-messages").is_dir():
        parser.error(f"{arguments.data} has no eslint-messages/. See docs/{MANUAL.name}.")
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"no section {', '.join(unknown)}. Choose from {', '.join(SECTIONS)}.")

    compileall.compile_dir(Path(acquis.__file__).parent, quiet=1)  # as an installer does
    missed = False
    for section in arguments.sections or SECTIONS:
        print(f"\n{section}", flush=True)
        figures = []
        try:
            with tempfile.TemporaryDirectory(prefix="acquis-bench-") as scratch:
                for figure in SECTIONS[section](data, Path(scratch)):
                    print(figure.row, flush=True)
                    figures.append(figure)
                    missed |= figure.misses
        except Missing as missing:
            print(f"Skipped: {missing}. See docs/{MANUAL.name}.")
            continue
        if not arguments.dry_run:
            write_into(MANUAL, section, table(figures))
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
