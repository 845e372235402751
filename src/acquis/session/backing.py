"""Whether words that the person did type back what an agent made of them.

Nothing here understands the words. What is plainly unrelated is refused, and what is unclear is
left to the person.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from acquis.index.words import is_slight, terms_of
from acquis.names import canonical
from acquis.session import quotes
from acquis.session.wishes import is_for_the_moment, reads_like_a_wish, wishes_in
from acquis.triggers import Triggers

# Any two sentences about work may share one of these.
_NO_SUBJECT = """
    use always never ever do make go ahead run get keep stop want need like try sure good fine great
    right yeah yep thing way time one more only every everywhere anywhere instead first next without
    really still up out off well work continue proceed remember rule project repo repository dont
    utilise utiliser utilisez toujours jamais fais faire fait faut vas va lance lancer ici plus bien
    bon accord veux dois doit partout projet depot chose fois sans avant apres
"""
# The model has already taken the words for a wish, so weaker cues will do than for the hint.
_WEAK_CUE = re.compile(
    r"^(?:no|non|nope)\b|^(?:use(?! (?:the|this|that|a) )|utilise|utilisez|not|pas(?! encore))\b"
    r"|\b(?:instead|rather than|au lieu|plutot|everywhere|partout|must|by default|par defaut)\b"
    r"|\b(?:forbidden|banned|whenever|every time|chaque fois|for future|i want you to|je veux que tu)\b"
    r"|\b(?:always|never|(?:you|we) (?:should|need to|have to|can actually)|il faut|tu dois)\b"
    r"|\b(?:immer|niemals|nie|siempre|nunca|sempre|всегда|никогда)\b|हमेशा|कभी"
    r"|不 要|不 用|别|別|勿|禁|总 是|以 后|始 终|记 住|な い で|必 ず|常 に|항 상|절 대|지 마",
    re.MULTILINE,
)
_PLAIN_NO = re.compile(r"\s*(?:no|non|nope|wrong)\b\W*", re.IGNORECASE)
_TASK = re.compile(
    r"(?:(?:now|ok|okay|please|then|and|also|(?:can|could|i want) you|to|let s|maintenant|peux tu)\s)*"
    r"(?:fix|look|read|show|open|find|explain|debug|investigate|implement|add|create|rename|update"
    r"|remove|delete|refactor|review|check|why|what|where|how"
    r"|corrige|repare|regarde|lis|montre|ouvre|cherche|explique|ajoute|cree|supprime|pourquoi)\b"
)
_IN_PLACE_OF = quotes.word_set("instead rather lieu plutot")
# A clause with one of these may be put either way: "never push without asking", "ask before".
_EITHER_WAY = quotes.word_set("""
    without before unless until only forget hate keep still again alone limits
    sans avant sauf seulement oublie deteste encore plus
""")
_LINKS = quotes.word_set("is are must should may est sont")  # "pip is not allowed"
# Who asks for one of a line has spoken of the others.
_RIVAL_TOOLS = (
    quotes.word_set("pip uv poetry pipenv conda pdm"),
    quotes.word_set("npm npx pnpm yarn bun"),
    quotes.word_set("docker podman"),
    quotes.word_set("grep rg ripgrep"),
)
_EVERYWHERE = (
    r"\b(?:everywhere|anywhere|globally|global|partout|globalement|uberall|überall)\b"
    r"|\b(?:every|all|any|each|other|whatever|whichever|across|tous|toutes|chaque|autres?|quel)\b"
    r"[^.!?\n]{0,25}\b(?:repos?|repositor|projects?\b|codebases?|projets?|d[ée]p[oô]ts?)"
    r"|(?:所有|每个|任何|全て|すべて|全部).{0,4}(?:项目|仓库|プロジェクト|リポジトリ)"
)
_ONLY_HERE = (
    r"\b(?:in|across|of|for) (?:this|the|our) (?:repo|repository|project|codebase)\b"
    r"|\b(?:dans|de) (?:ce|le) (?:repo|d[ée]p[oô]t|projet)\b"
)
_NEARLY_ALL = 0.75
_SHORTEST_PART = 3  # of a word that stands for it, as `gen` does for `generated`


class Verdict(NamedTuple):
    """Both are empty if the quote backs the text."""

    refusal: str = ""  # why it is no instruction
    doubt: str = ""  # why the person has to say


def weigh(text: str, quote: str, *, is_in_a_wish: bool) -> Verdict:
    """`is_in_a_wish`: the sentence that the quote is part of read like a lasting wish."""
    if _subjects(quote).isdisjoint(_subjects(text)):
        return Verdict(
            refusal="the quote and the text share no subject word. Quote the words that state "
            "the wish, and write the text in the person's language."
        )
    rest = quote[no.end() :] if (no := _PLAIN_NO.match(quote)) else quote
    is_wish = reads_like_a_wish(rest) or (is_in_a_wish and not no)
    has_a_cue = not quote.endswith("?") and bool(_WEAK_CUE.search(_plain(quote)))
    is_task = bool(_TASK.match(_plain(rest)))
    if is_task and not (is_wish or has_a_cue):
        return Verdict(
            refusal="the quote asks for a task, and states no lasting wish. "
            "If the person stated one, quote that sentence."
        )
    if not is_wish and (is_task or not has_a_cue):
        return Verdict(doubt="does not read like a correction or a lasting wish")
    if all(map(is_for_the_moment, wishes_in(quote) or [quote])):
        return Verdict(doubt="seems to be meant for the moment")
    if not _agree(text, quote):
        return Verdict(doubt="does not seem to forbid, or to ask for, what the text does")
    return Verdict()


def is_the_same_wish(one: str, other: str) -> bool:
    """Whether they share nearly all their subject words, and do not say the opposite."""
    ours, theirs = _subjects(one), _subjects(other)
    return len(ours & theirs) >= _NEARLY_ALL * len(ours | theirs) and _agree(one, other)


def says_everywhere(quote: str) -> bool:
    return bool(re.search(_EVERYWHERE, quote, re.I)) and not re.search(_ONLY_HERE, quote, re.I)


def related(triggers: Triggers, said: str) -> Triggers:
    """Those that share a word with what was said, and those that go with them."""
    named = _words([said])
    advised = [pattern for pattern in triggers.use if _is_named(pattern, named)]
    with_advice = named | _words(pattern for pattern in advised if "=" in pattern)
    with_advice.update(*(tools for tools in _RIVAL_TOOLS if tools & named))
    avoid = tuple(pattern for pattern in triggers.avoid if _is_named(pattern, with_advice))
    paths = [it for it in triggers.avoid_paths if it.startswith("!") or _is_named(it, named)]
    if all(pattern.startswith("!") for pattern in paths):
        paths = []
    use = tuple(it for it in triggers.use if _is_named(it, named | _words(avoid)))
    return Triggers(avoid, tuple(paths), use)


def _agree(text: str, quote: str) -> bool:
    """Whether both ask for one thing, or both forbid one."""
    pairs = zip(_sides(text), _sides(quote), strict=True)
    return any(_subjects(ours) & _subjects(theirs) for ours, theirs in pairs)


def _sides(text: str) -> tuple[str, str]:
    """The words of what it asks for, and those of what it forbids."""
    asked: list[str] = []
    forbidden: list[str] = []
    for clause in quotes.clauses(text):
        early, late = quotes.negations(clause)
        if early is None:
            early = next((at for at, word in enumerate(clause) if word in _IN_PLACE_OF), None)
        turn = len(clause) if early is None else early
        if late is not None or (early and (clause[early - 1] in _LINKS or clause[early] == "ne")):
            turn = 0
        either_way = not _EITHER_WAY.isdisjoint(clause)
        asked += clause if either_way else clause[:turn]
        forbidden += clause if either_way else clause[turn:]
    return _joined(asked), _joined(forbidden)


def _joined(words: list[str]) -> str:
    """As they were typed: no space parts two characters of a script that has none."""
    return re.sub(r"(?<=[\u0e00-\ud7af]) (?=[\u0e00-\ud7af])", "", " ".join(words))


def _plain(text: str) -> str:
    """A line for each clause."""
    return "\n".join(map(" ".join, quotes.clauses(text)))


def _subjects(text: str) -> set[str]:
    """Its words as a search would have them, without those of grammar and of any order."""
    words = [word for word in text.split() if (key := canonical(word)) and not is_slight(key)]
    terms, common = terms_of([" ".join(words), _NO_SUBJECT])
    return {term for term in terms if not is_slight(term)} - set(common)


def _words(texts: Iterable[str]) -> set[str]:
    """`pip3` is `pip`."""
    words = (word for text in texts for clause in quotes.clauses(text) for word in clause)
    return {word.rstrip("0123456789") or word for word in words if not is_slight(word)}


def _is_named(pattern: str, named: set[str]) -> bool:
    words = _words([pattern])
    return not words or any(_are_akin(word, other) for word in words for other in named)


def _are_akin(one: str, other: str) -> bool:
    """The same word, or one that starts or ends the other: `pytest` is akin to `tests`."""
    short, long = sorted((one.removesuffix("s"), other.removesuffix("s")), key=len)
    if len(short) < _SHORTEST_PART:
        return short == long
    return long.startswith(short) or long.endswith(short)
