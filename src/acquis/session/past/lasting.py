"""The lasting wishes among a person's past prompts.

A hint in a live session may be wrong, since the model judges. These are read by the person, so a
sentence has to say that it is meant to last, or to have been typed in several sessions.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from acquis.model import Text
from acquis.safety import redact, visible
from acquis.safety.sensitive import instruction_sensitivity
from acquis.session.backing import is_the_same_wish
from acquis.session.typed import typed_by_the_person
from acquis.session.wishes import is_for_the_moment, reads_like_a_wish

_LONGEST_PROMPT = 1_500  # a longer one is mostly pasted
_WORDS = range(3, 41)
_SESSIONS_WITHOUT_A_CUE = 2
_FEWEST_WORDS_WITHOUT_A_CUE = 4
_ALIKE = 0.85  # the share of their words that two wordings of one wish have in common
_SENTENCE_END = re.compile(
    r"""(?<=[.!?])(?<!\b\w\.\w\.)(?<!\betc\.)(?<!\bvs\.)(?<!\bex\.)\s++
    (?!(?:unless|except|but\ not|only\ (?:if|when)|sauf|[àa]\ moins)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_BULLET = re.compile(r"^(?:[-*•]+|\d+[.)])\s+")
_OPENING = re.compile(r"[\w`'\"@(]|--?\w")  # what starts otherwise is a drawing, or a command
_BEFORE_A_PASTE = re.compile(
    r"\b(?:here(?:['’]s| is| are) the|says?|said|wrote|pasted?|output|voici l[ae]s?)\b.*:$",
    re.IGNORECASE,
)
_MUSING = re.compile(
    r"\b(?:ideally|maybe|perhaps|theoretically|probably|why|peut-[êe]tre)\b", re.IGNORECASE
)
# "never asserted" and "never gets" describe, where "never push" orders.
_LASTS = re.compile(
    r"""
    (?:^|[,;:(]\s*|\b(?:please|and|but|we|you|should|must|to|i)\s+)(?:also\ )?(?:never|always)
        (?!\ \w+(?:[^e]ed|[^su]s)\b)(?![\w-])
    |(?:^|[,;:]\s*)(?:in\ (?:the\ )?future|we\ only)
    |\b(?:from\ (?:now|here)\ on|going\ forward|henceforth|(?:keep|bear)\ in\ mind
    |remember(?:\ that|\ to|:)|as\ a\ rule|our\ (?:convention|policy)|house\ rule|never\ again
    |without\ (?:my|asking)|(?:whenever|every\ time|each\ time)\ (?:you|we)|better\ not\ to
    |we\ (?:use|prefer)|(?:don['’]?t|do\ not|only)\ (?:ever|use)|stop\ using|avoid\ using
    |(?:every|all\ (?:my|our))\ (?:repo|project)s?|^(?:no[,.]?\ )?use\ \S+(?:\ here)?,?\ (?:not|instead)
    |toujours|jamais|d[ée]sormais|dor[ée]navant|[àa]\ partir\ de\ maintenant|[àa]\ l['’]avenir
    |retiens|on\ utilise|n['’]utilise|chaque\ fois\ que|sans\ (?:me\ demander|mon\ accord))(?!\w)
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Sentence(NamedTuple):
    project: str
    text: str  # as it was last typed
    sessions: frozenset[str]


class Kept(NamedTuple):
    """An instruction, and the person's words that an agent made it of."""

    text: str
    quote: str = ""


class Wishes:
    def __init__(self) -> None:
        self._heard: dict[tuple[str, str], Sentence] = {}  # the latest last
        self._prompts: set[tuple[float, int]] = set()  # a resumed session has them again

    def hear(self, prompt: str, at: float, project: str, session: str) -> None:
        if (at, hash(prompt)) in self._prompts:
            return
        self._prompts.add((at, hash(prompt)))
        for text in _sentences(prompt):
            key = project, _words_of(text)
            earlier = self._heard.pop(key, Sentence(project, text, frozenset()))
            self._heard[key] = Sentence(project, text, earlier.sessions | {session})

    def lasting(self, instructions: Callable[[str], Iterable[Kept]]) -> list[Sentence]:
        """The most often typed first, then the latest, without a project's instructions."""
        projects = {project for project, _ in self._heard}
        known = {project: list(instructions(project)) for project in projects}
        found: list[Sentence] = []
        for wish in filter(_is_lasting, reversed(self._heard.values())):
            is_kept = any(_is_kept_as(wish.text, it) for it in known[wish.project])
            if not is_kept and not any(_alike(wish, it) for it in found):
                found.append(wish)
        return sorted(found, key=lambda wish: -len(wish.sessions))


def _is_lasting(wish: Sentence) -> bool:
    """One that could do harm is not offered ready to run: it may have been pasted."""
    if "[redacted]" in wish.text or _MUSING.search(wish.text):
        return False
    is_repeated = len(wish.sessions) >= _SESSIONS_WITHOUT_A_CUE
    says_enough = len(wish.text.split()) >= _FEWEST_WORDS_WITHOUT_A_CUE
    is_meant = bool(_LASTS.search(wish.text)) or (is_repeated and says_enough)
    return is_meant and not instruction_sensitivity(wish.text, Text())


def _is_kept_as(wish: str, kept: Kept) -> bool:
    words, text, quote = (f" {_words_of(it)} " for it in (wish, *kept))
    if words == text or (quote.strip() and (quote in words or words in quote)):
        return True
    return is_the_same_wish(wish, kept.text)


def _alike(one: Sentence, other: Sentence) -> bool:
    ours, theirs = (set(_words_of(it.text).split()) for it in (one, other))
    return one.project == other.project and len(ours & theirs) >= _ALIKE * len(ours | theirs)


def _words_of(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _sentences(prompt: str) -> Iterator[str]:
    typed = typed_by_the_person(prompt)
    if len(typed) > _LONGEST_PROMPT or not reads_like_a_wish(typed):
        return
    for line in redact(visible(typed))[0].splitlines():
        if line.startswith(("    ", "\t")):
            continue
        for sentence in _SENTENCE_END.split(_BULLET.sub("", line.strip())):
            words = sentence.split()
            is_whole = len(words) in _WORDS and not sentence.endswith(("?", ":"))
            is_whole &= bool(_OPENING.match(sentence))
            if is_whole and not is_for_the_moment(sentence) and reads_like_a_wish(sentence):
                yield " ".join(words)
        if _BEFORE_A_PASTE.search(line.rstrip()[-200:]):
            return
