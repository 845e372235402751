"""Drive basic-memory, in its own environment: `run_basic_memory.py build|warm|cold FOLDER`.

It searches by keyword, its fastest mode, and its warm searches call its MCP server in process.
"""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("basic-memory"))


def main(action: str, folder: Path) -> None:
    notes = folder / "notes"
    os.environ.update(
        BASIC_MEMORY_CONFIG_DIR=str(folder / "config"),
        BASIC_MEMORY_HOME=str(notes),
        BASIC_MEMORY_DEFAULT_SEARCH_TYPE="text",
        BASIC_MEMORY_INDEX_CHANGES="false",  # no watcher at work while searches are timed
        HF_HUB_OFFLINE="1",  # keywords need no model
    )
    if action == "build":
        notes.mkdir()
        for name, title, lesson in json.loads((folder / "lessons.json").read_text()):
            (notes / f"{name}.md").write_text(f"# {title}\n\n{lesson}\n", encoding="utf-8")
        # On a busy machine a few notes fail on its own database's lock; another pass takes them.
        sys.exit(all(subprocess.call([COMMAND, "reindex", "--search"]) for _ in range(3)))
    questions = json.loads((folder / "questions.json").read_text())
    if action == "cold":
        os.execv(COMMAND, [COMMAND, "tool", "search-notes", questions[0]])
    print(json.dumps(asyncio.run(warm(questions))))


async def warm(questions: list[str]) -> list[tuple[float, int]]:
    from basic_memory.mcp.server import mcp
    from basic_memory.mcp.tools import search_notes
    from fastmcp import Client

    timings = []
    async with Client(mcp):  # starts the server, which keeps its database open
        for question in questions:
            start = time.perf_counter()
            found = await search_notes(
                question, page_size=5, search_type="text", output_format="json"
            )
            hits = len(found["results"]) if isinstance(found, dict) else 0
            timings.append((time.perf_counter() - start, hits))
    return timings


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
