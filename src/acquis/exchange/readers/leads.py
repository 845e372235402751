"""Short texts that point to what follows them, or back to what came before."""

import re

from acquis.exchange.readers import cues, headings
from acquis.exchange.readers.advice import unmarked
from acquis.safety.characters import plain

LABEL_WORDS = 12  # a longer introduction to a list says something itself
FRAGMENT_WORDS = 3  # so few mean nothing alone
_REFERS_BACK = re.compile(
    r"""\W* (?:this|that|these|those|it|they|then|or|and|but|otherwise|doing[ ]so|why|when[ ](?:not[ ])?to
        |to[ ](?:fix|recover)|cela|ceci|puis|sinon)\b
        (?![ ](?:project|repo|repository|codebase|app|application|package|file|document|is)\b|'s)
    | (?:(?:also|only)[ ])? (?:works|applies|happens)[ ]                # a verb without its subject
    | (?!.*(?:n't|\b(?:not|never|avoid|no|if|when))\b) [^.\n]* \binstead\b(?![ ]of)  # "Use Y instead"
    """,
    re.VERBOSE,
)
_BARE_ORDER = re.compile(r"[^\w`]*(?:always|never|do|do not|don.?ts?|avoid|must(?: not)?)[^\w.]*")
_POINTS_AHEAD = re.compile(r"\b(?:the following|below|these)\b")


def introduces(text: str) -> bool:
    ending = text[-200:].rstrip("*_ ")
    return ending.endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*\n.!]{1,60}\*\*", text))


def is_label(text: str) -> bool:
    """Whether a text only announces a list. "Prefer a map in these cases:" also advises."""
    words = len(text.split(maxsplit=LABEL_WORDS))
    if words > LABEL_WORDS or not introduces(text):
        return False
    return words <= FRAGMENT_WORDS or not cues.orders(text) or headings.announces(text)


def is_bare_order(text: str) -> bool:
    """A word such as NEVER, which leaves it to what follows to say what."""
    return bool(_BARE_ORDER.fullmatch(plain(text[:200])))


def lacks_its_colon(text: str) -> bool:
    """Whether a text leads to the list under it all the same: as a title, or as a prohibition."""
    is_a_few_words = re.fullmatch(r"[^\W\d][\w/&-]*(?: [\w/&-]+){0,5}", text)
    if is_a_few_words and not cues.orders(text):
        return True
    return not introduces(text) and bool(_POINTS_AHEAD.search(plain(prohibition_in(text))))


def prohibition_in(lead: str) -> str:
    """The last sentence of what leads to a list, if it forbids the items."""
    sentence = unmarked(re.split(r"(?<=[.!?])\s+|\n\n", lead[-400:].strip())[-1]).rstrip(" :.!")
    return sentence if headings.forbids(sentence) else ""


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(plain(text[:200])))
