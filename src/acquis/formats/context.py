"""A lesson's context, as it is shown. That of an imported lesson is mostly the headings above it."""

import re
from unicodedata import normalize

from acquis.model import Text
from acquis.names import digest

_CONDITION = re.compile(
    r"(?i)(?:when|whenever|if|only|unless|before|after|while|during|on|in|quand|lorsque|si) (?!to )"
)
_MARKED = re.compile(r"(?:^| > )(?:When: |(?=[-*] ))")
_GLOBS = re.compile(r"(?:^| )\((in [^()]*[*/.][^()]*)\)$")
# Headings that say what kind of thing stands under them, which its reader knows.
_EMPTY = re.compile(
    r"(?i)(?:(?:general|key|important|common|critical|project|known|user) )?(?:rules|guidelines|notes"
    r"|lessons(?: learned)?|learnings|tips|gotchas|issues|troubleshooting|corrections?|insights?"
    r"|best[ _]practices?|knowledge_gap|feedback|general|important|misc|other)"
)


def mark_of(lesson: str) -> str:
    """The hash that ends an imported lesson's id. Case counts, as `-d` is not `-D`; wrapping does not."""
    return digest(" ".join(normalize("NFC", word) for word in lesson.split()))[:8]


def as_condition(trigger: str) -> str:
    """A trigger as the end of a context, where it must not be taken for one more heading."""
    return f"When: {trigger}" if trigger and not _CONDITION.match(trigger) else trigger


def shown_context(pattern_id: str, text: Text) -> list[tuple[str, str]]:
    """What there is to say "Under" and "When", each with that word."""
    headings, condition = "", text.context
    if condition and _is_imported(pattern_id, text.lesson):
        headings, condition = _split(text)
    return [(label, it) for label, it in (("Under", headings), ("When", condition)) if it]


def _is_imported(pattern_id: str, lesson: str) -> bool:
    return pattern_id[-9:-8] == "-" and pattern_id.endswith(mark_of(lesson))


def _split(text: Text) -> tuple[str, str]:
    """The headings and the conditions, without those that the lesson itself has said."""
    context, *globs = _GLOBS.split(text.context)
    trail, *triggers = _MARKED.split(context, maxsplit=1)
    said = {
        text.title,
        text.title.removeprefix("Pitfall: "),
        *re.split(r": |:?\n", text.lesson)[:3],
    }
    parts = [it for it in trail.split(" > ") if it and it not in said and not _EMPTY.fullmatch(it)]
    conditions = [re.sub("(?i)^when ", "", it) for it in parts if _CONDITION.match(it)]
    for trigger in triggers:
        is_a_list = trigger.startswith(("- ", "* "))
        conditions += trigger[2:].split(f" {trigger[:2]}") if is_a_list else [trigger]
    headings = (it for it in parts if not _CONDITION.match(it))
    return " > ".join(headings), "; ".join(filter(None, (*conditions, *globs)))


def within(context: str, folder: str) -> str:
    """The context of advice that holds in one folder, unless it names its own files already."""
    return context if _GLOBS.search(context) else f"{context} (in {folder}/)".lstrip()


def either(one: str, other: str) -> str:
    """The context of advice that is given twice. What one gives for all files holds for all."""
    (first, *globs), (second, *others) = _GLOBS.split(one), _GLOBS.split(other)
    headings = first if second in first else "; ".join(filter(None, (first, second)))
    if not (globs and others):
        return headings
    places = dict.fromkeys(it for said in (globs[0], others[0]) for it in said[3:].split(", "))
    return f"{headings} (in {', '.join(places)})".lstrip()
