"""What instruction files hold besides advice. When in doubt, it is advice."""

import re
from collections.abc import Sequence

from acquis.exchange.readers.advice import unmarked
from acquis.safety.characters import plain

METADATA, DESCRIPTION, _STATUS = "metadata", "description of the project", "status or history"

_SECTIONS = {
    "table of contents": r"(?:table of )?contents|toc|sommaire|table des matieres",
    METADATA: r"metadata|rule details|filters|licen[cs]e|credits|authors?",
    DESCRIPTION: r"(?:(?:project|repository|repo) )?overview|about(?: this \w+)?"
    r"|what (?:this|it) is|introduction|presentation|project (?:description|context|summary)",
    _STATUS: r"roadmap|to-?dos?|backlog|(?:current|project) (?:status|state)"
    r"|recent (?:\w+ )?(?:work|changes|activity)|(?:version|revision) history|next steps",
}
_ADVISES = re.compile(
    r"\b(?:always|never|must|should|do not|don't|avoid|prefer|instead|before|make sure|ensure"
    r"|toujours|jamais|doit|faut|eviter?|ne pas)\b|(?:^|[.;:] )(?:use|run|keep|read|add|put)\b"
)
_PREAMBLE = re.compile(
    r"(?:this|ce) (?:file|document|guide|fichier) (?:provides|contains|describes|gives|is (?:a|the)"
    r" guide|fournit|contient|decrit)|you are an? (?:[\w./-]+,? ){0,5}(?:expert|senior|developer"
    r"|engineer|assistant)|format ?: ?\[|command failures and|\W*(?:none|nothing|no \w+) yet"
)
_PROGRESS = re.compile(r"\W*(?:DONE|TODO|WIP)\b|\[x\] |\d+ [\w ,]{0,60} (?:tests|coverage|at \d+%)")
_LINK = r"!?\[[^\[\]]{0,200}\]\([^()]{0,500}\)"
_PATH = r"(?:[\w.<>{}\[\]*@~-]*/[\w./<>{}\[\]*@-]*|[\w*-]*\.[a-z]\w{0,5}\b)"
_FILE_ENTRY = re.compile(rf"[|*`\[ ]*{_PATH}[*`]*(?:\]\([^()]*\))?(?: *[—–:|→#(]| +--? |$)")
_TREE_LINE = re.compile(rf"[\s|+`-]*(?!\./){_PATH}(?: +(?:#|//|<-|←|--? |—|\().*| {{2,}}\w.*)?$")


def section_noise(heading: str) -> str:
    """Why what is under a heading is not advice, unless it says otherwise; empty if it may be."""
    if re.search(r"(?i)\bas of \d", heading):
        return _STATUS
    name = re.sub(r"^[\W\d]+|\W+$", "", plain(heading[:100]).partition("(")[0])
    return next((why for why, names in _SECTIONS.items() if re.fullmatch(names, name)), "")


def is_inherited(reason: str) -> bool:
    """Whether a section's subsections are set aside with it."""
    return reason == _STATUS


def advises(text: str) -> bool:
    return bool(_ADVISES.search(plain(unmarked(text))))


def text_noise(text: str) -> str:
    """Why a paragraph or a list item is not advice; empty if it may be."""
    if not any(map(str.isalpha, re.sub(_LINK, "", text))):
        return "table of contents" if "](#" in text else "link" if "](" in text else "no words"
    if re.fullmatch(r"(?:@\S++\s*+)++|<?https?://\S+", text):
        return "link"
    if re.fullmatch(r"\[[^\[\]]*\]|<[^<>]*>|\{\{[^{}]*\}\}|TODO|TBD|N/A|None\.?", text.strip("_*")):
        return "placeholder"
    why = (
        "preamble" if _PREAMBLE.match(plain(text[:200])) else _STATUS * bool(_PROGRESS.match(text))
    )
    return why if why and not advises(text) else ""


def describes(text: str) -> bool:
    """Whether the opening words of a document only say what it, or its project, is."""
    return (
        bool(re.match(r"(?:\S+ ){1,4}(?:is an?|est une?) |Ensures ", text)) and "\n\n" not in text
    )


def is_tree(code: str) -> bool:
    """Whether a block, fenced or not, draws folders and files."""
    lines = [line[:300] for line in code.split("\n") if line.strip(" `~")]
    lines = lines[1:] if code.lstrip("`~")[:1].isalpha() and code[0] in "`~" else lines
    branches = sum(
        bool(re.match(r"[\s│|]*(?:[├└]─+|[|+`\\]--) ?[\w.\[(<]", line)) for line in lines
    )
    paths = sum(bool(_TREE_LINE.match(line)) for line in lines)
    drawn = branches >= 2 and 2 * branches >= len(lines)
    return drawn or (
        paths >= 3 and paths >= 0.8 * len(lines) and any("/" in line for line in lines)
    )


def lists_files(entries: Sequence[str]) -> bool:
    """Whether most of a list's items, or of a table's rows, say what a file is."""
    return len(entries) > 1 and 3 * sum(map(names_a_file, entries)) >= 2 * len(entries)


def names_a_file(entry: str) -> bool:
    found = _FILE_ENTRY.match(entry[:300])
    # `Node.js: 20` names no file, and `./run.sh` and `/review` are commands.
    return bool(found and re.search("[/`]", found[0]) and not re.match(r"[|*` ]*\.?/", found[0]))
