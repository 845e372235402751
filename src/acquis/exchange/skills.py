"""A toolkit entry as an Agent Skill, signed so that a later export knows its own work."""

import re
import unicodedata

from acquis.formats.context import shown_context
from acquis.formats.inert import without_expansions
from acquis.formats.markdown import inline
from acquis.formats.yamledit import scalar
from acquis.model import Entry, projects_in
from acquis.names import digest
from acquis.phrases import counted
from acquis.recall.items import triggers_of

FILE = "SKILL.md"

_NAME_CHARACTERS = 64
_DESCRIPTION_CHARACTERS = 300  # every description is loaded in every session
_ESCAPED = (
    "So that no client expands this text, a backslash may stand before an at sign or an exclamation"
    " mark, or beside the dollar sign of an argument or a client's variable. Leave it out."
)
_SIGNATURE = re.compile(r'(?m)^  generator: acquis\n  pattern: "(.+)"\n(  checksum: "(\w+)"\n)')


def skill_name(key: str) -> str:
    """Skills allow fewer characters than ids do. A hash keeps `c++` and `c#` apart."""
    latin = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", key))
    name = "-".join(re.findall("[a-z0-9]+", latin))
    if name == key and len(name) <= _NAME_CHARACTERS:
        return name
    return f"{name[: _NAME_CHARACTERS - 9].rstrip('-') or 'pattern'}-{digest(key)[:8]}"


def skill(entry: Entry) -> str:
    title, lesson, _ = entry.text
    shown = dict(shown_context(entry.key, entry.text))
    context = shown.get("When", "")
    title = inline(title or entry.pattern_id)
    when = f"When to use it: {context}" if context else lesson
    summary = inline(f"{title.rstrip('.')}. {when}", _DESCRIPTION_CHARACTERS)
    # Some readers take any three dashes for the end of the frontmatter.
    description = scalar(re.sub("-{3,}", "--", without_expansions(summary)), style='"')
    head = (
        f"---\nname: {scalar(skill_name(entry.key))}\n"
        f"description: {description}\n"
        f'metadata:\n  generator: acquis\n  pattern: "{entry.key}"\n'
    )
    parts = [f"# {title}", lesson, f"Under: {shown['Under']}" if "Under" in shown else ""]
    parts.append((triggers := triggers_of(entry.triggers)) and f"({triggers})")
    for heading, text in (("When to use it", context), ("Points of attention", entry.caveats)):
        parts += [f"## {heading}", text] if text else []
    advice = "\n\n".join(filter(None, [*parts, evidence(entry)]))
    inert = without_expansions(advice)
    body = f"---\n\n{inert}\n" if inert == advice else f"---\n\n{inert}\n\n{_ESCAPED}\n"
    return f'{head}  checksum: "{digest(head + body)}"\n{body}'


def evidence(entry: Entry) -> str:
    """How far a pattern is proven. Projects are counted, not named: an export may be public."""
    count = len(projects_in(entry.proven_in))
    return f"Proven in {counted(count, 'project')}." if count else ""


def signed_for(text: str) -> tuple[str, bool]:
    """The pattern that an export wrote this text for, if any, and whether it is as written."""
    if not (signature := _SIGNATURE.search(text)):
        return "", False
    unsigned = text[: signature.start(2)] + text[signature.end(2) :]
    return signature[1], digest(unsigned) == signature[3]
