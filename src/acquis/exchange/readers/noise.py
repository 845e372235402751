"""What instruction files hold besides advice, and which shows in its shape."""

import re
from collections.abc import Sequence

from acquis.exchange.readers import cues

COMMENT = "comment"
CONTENTS = "table of contents"
DESCRIPTION = "description of the project"
DIAGRAM = "diagram"
FILES = "list of files"
METADATA = "metadata"
STATUS = "status or history"
TREE = "directory tree"

_PREAMBLE = re.compile(
    r"(?i)this (?:file|document) (?:provides|contains|describes)|you are an? |\W*no \w+ yet"
)
_DONE = re.compile(r"\W*(?:DONE|TODO|WIP)\b|\[[xX]\] ")
_BRANCH = re.compile(r"(?m)^[ │|]*(?:[├└]─+|[|+`\\]--) ?[\w.\[(<]")
_DRAWN = re.compile(r"[─│┌┐└┘═║▼▲↓↑]|^\s*(?:→|[|v^]\s*$)|\+-{3}")
_LINK = r"!?\[[^\[\]]{0,200}\]\([^()]{0,500}\)"
_PATH = r"(?:[\w.<>{}\[\]*@~-]*/[\w./<>{}\[\]*@-]*|[\w*-]*\.[a-z]\w{0,5}\b)"
_FILE_ENTRY = re.compile(rf"[|*`\[ ]*{_PATH}[*`]*(?:\]\([^()]*\))?(?: *[—–:|→#(]| +--? |$)")


def text_noise(text: str) -> str:
    """Why a paragraph or a list item is not advice; empty if it may be."""
    if not any(map(str.isalpha, re.sub(_LINK, "", text))):
        if "](#" in text:
            return CONTENTS
        return "link" if "](" in text else "no words"
    if re.fullmatch(r"(?:@\S++\s*+)++|<?https?://\S+", text):
        return "link"
    if re.fullmatch(r"\[[^\[\]]*\]|<[^<>]*>|\{\{[^{}]*\}\}|TODO|TBD|N/A|None\.?", text.strip("_*")):
        return "placeholder"
    if _PREAMBLE.match(text) and not cues.orders(text.partition(". ")[2]):
        return "preamble"
    return STATUS if _DONE.match(text) and not cues.insists(text) else ""


def drawing_in(text: str) -> str:
    """What a block, fenced or not, draws; empty if it is not a drawing."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("```")]
    if len(_BRANCH.findall(text)) >= max(2, len(lines) / 2):
        return TREE
    drawn = sum(bool(_DRAWN.search(line)) for line in lines)
    is_chart = re.match(r"```(?:mermaid|plantuml|dot)\b", text)
    is_sketch = text.startswith("```") and drawn > 1 and 2 * drawn >= len(lines)
    return DIAGRAM if is_chart or (is_sketch and not cues.has_command(text)) else ""


def lists_files(entries: Sequence[str]) -> bool:
    """Whether most of a list's items, or of a table's rows, say what a file is."""
    return len(entries) > 1 and 3 * sum(map(names_a_file, entries)) >= 2 * len(entries)


def names_a_file(entry: str) -> bool:
    found = _FILE_ENTRY.match(entry[:300])
    # `Node.js: 20` names no file, and `./run.sh` and `/review` are commands.
    return bool(found and re.search("[/`]", found[0]) and not re.match(r"[|*` ]*\.?/", found[0]))
