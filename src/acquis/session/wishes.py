"""Whether a prompt reads like a correction or a lasting wish, in English or French.

This only earns the model a hint, and the model judges. The cues are phrases, compared in lower
case and without accents or punctuation: a regular expression as large would take longer to compile
than a hook may run.
"""

import re
import unicodedata
from collections.abc import Iterator

from acquis.session.typed import typed_by_the_person

_MAX_CHARACTERS = 4_000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_CLAUSE_END = re.compile(r"[,;:()!—]| - ")
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"')
_WORD = re.compile("[a-z0-9]+")


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in text.split(","))


# These say that something is meant to last, or was said before, even in a question.
_LASTING = _phrases("""
    from now on, from here on, going forward, in future sessions, henceforth,
    keep in mind, bear in mind, remember that, remember this, remember to, you remember this,
    memorize, memorise, as a rule, rule of thumb, house rule, our convention, our policy,
    every repo, every project, all my repos, all my projects, all our repos, all our projects,
    any of my, i told you, i already told, i said, i keep telling, how many times, you keep,
    you in the future, make you remember, help you remember, we agreed, i asked you not,
    why are you still, not what i asked, not what i wanted, without asking, without my,
    desormais, dorenavant, a partir de maintenant, a lavenir, a partir daujourdhui, retiens,
    souviens toi, rappelle toi, garde en tete, noublie pas, noublie jamais, notre convention,
    tous mes projets, tous mes depots, tous mes repos, tous nos projets, chez nous, je tai dit,
    je tai deja dit, combien de fois, pas ce que jai demande, sans me demander, sans mon accord
""")
# These do so in a statement.
_RULE = _phrases("""
    next time you, better not to, whenever you, whenever we, every time you, each time you,
    any time you, we always, we never, we dont use, we do not use, we prefer, i always,
    i never want, i prefer, id prefer, i dont want you, i do not want you, i hate, you to always,
    you to never, should always, should never, must always, must never, must not, is never,
    are never, never again, not allowed to, is forbidden, off limits, not ever,
    should not, shouldnt, mustnt, we only do, we only use, we only ever,
    before creating a, before opening a, before merging, before every, after every, after each,
    when creating a, when opening a, when committing, when you commit, by convention,
    before committing, before pushing, before you commit, before you push,
    la prochaine fois, chaque fois que tu, on utilise, on nutilise, nous utilisons, je prefere,
    on prefere, je ne veux pas que, je ne veux plus, je veux pas que, je veux plus, je deteste,
    faut toujours, faut jamais, ne faut pas, dois toujours, doit toujours, doivent toujours,
    dois jamais, doit jamais, doivent jamais, ne dois pas, ne doit pas, ne doivent pas, plus jamais,
    interdit, systematiquement, avant de commiter, avant de pousser, avant chaque
""")
# These do so at the start of a clause, where they give an order.
_ORDER = _phrases("""
    never, always, dont, do not, avoid, prefer, only use, only ever, no more, remember, quit,
    we use, we only, here we, in this repo we, in this project we, in the future, in future,
    jamais, toujours, arrete de, arretez de, arrete dutiliser, arrete avec, cesse de, evite, evitez,
    privilegie, prefere, pense a, plus de
""")
_NO_ORDER = _phrases("""
    never mind, dont worry, do not worry, dont know, dont think, dont see, dont understand,
    dont hallucinate, do not hallucinate, dont necessarily, dont get it, dont remember,
    dont care, dont bother, dont hesitate, do not hesitate, toujours pas, toujours le meme,
    toujours la meme, toujours rien, toujours une erreur, plus de details, plus de detail,
    jamais vu, ne tinquiete, nhesite, ne marche, ne fonctionne, ne compile, ne passe,
    marche toujours, fonctionne toujours, echoue toujours, plante toujours
""")
_BEFORE_AN_ORDER = {"please", "pls", "and", "but", "also", "so", "just", "ok", "okay", "yes", "no"}
_BEFORE_AN_ORDER |= {"stp", "svp", "et", "mais", "surtout", "oui", "non", "alors", "donc"}
_REFUSALS = ("no", "nope", "wrong", "non")
_USE = _phrases("use, utilise, utilisez")
_RATHER_THAN = _phrases("not, never, instead, rather than, pas, jamais, plutot, au lieu")
_HEADINGS = _phrases("remember, reminder, rule, new rule, convention, rappel, regle, a retenir")
_NONE_OF = _phrases("no, pas de, ici pas de")
_HERE = _phrases("here, in this repo, in this project, ici, dans ce depot, dans ce projet")
_TROUBLE = _phrases("""
    problem, problems, issue, issues, error, errors, change, changes, need, luck, probleme, souci
""")
_PRONOUNS = ("moi", "nous", "le", "la", "les", "lui")
_SUBJECTS = ("je", "elle", "ce", "le")
_FOR_THE_MOMENT = _phrases("""
    yet, for now, this time, today, right now, pour linstant, pour le moment, cette fois, aujourdhui
""")
_MEMORY_FILES = _phrases("claude md, claudemd, cloudmd, agents md, your memory, ta memoire")
_ABOUT_A_RULE = _phrases("""
    add, put, update, note, write, save, instructions, rule, said, says, should, want, mention,
    ajoute, mets, ecris, dit, regle
""")


def reads_like_a_wish(prompt: str) -> bool:
    return bool(wishes_in(prompt))


def wishes_in(prompt: str) -> tuple[str, ...]:
    """The sentences that read like one, with `it` in the place of what they quote."""
    prompt = typed_by_the_person(prompt)[:_MAX_CHARACTERS]
    return tuple(filter(_is_wish, _typed_sentences(prompt)))


def is_for_the_moment(sentence: str) -> bool:
    return _holds(_plain(sentence), _FOR_THE_MOMENT)


def _is_wish(sentence: str) -> bool:
    text = _plain(sentence)
    if _holds(text, _LASTING) or (_holds(text, _MEMORY_FILES) and _holds(text, _ABOUT_A_RULE)):
        return True
    if sentence.endswith("?"):
        return False
    clauses = [_plain(clause) for clause in _CLAUSE_END.split(sentence)]
    if clauses[0].strip() in _REFUSALS and len(text.split()) > 3:
        return True
    if _holds(text, _RULE) or (clauses[0] in _HEADINGS and "".join(clauses[1:]).strip()):
        return True
    return any(_is_order(clause, text) or _is_house_rule(clause) for clause in clauses)


def _is_house_rule(clause: str) -> bool:
    """`no pip here`, `pas de pip ici`."""
    return clause.startswith(_NONE_OF) and _holds(clause, _HERE) and not _holds(clause, _TROUBLE)


def _is_order(clause: str, sentence: str) -> bool:
    """Whether a clause forbids something, or asks for it every time or in place of another."""
    words = clause.split()
    for at, word in enumerate(words[:-1]):
        if at > 0 and words[at - 1] not in _BEFORE_AN_ORDER:
            continue
        opening = words[at : at + 4]
        start = f" {' '.join(opening)} "
        if start.startswith(_NO_ORDER):
            continue
        if start.startswith(_ORDER) or (word == "stop" and opening[1].endswith("ing")):
            return True
        if start.startswith(_USE) and _holds(sentence.partition(f" {word}")[2], _RATHER_THAN):
            return True
        if _is_french_order(opening):
            return True
    return False


def _is_french_order(words: list[str]) -> bool:
    """`ne touche pas`, `n'utilise jamais`, `dis-moi toujours`: a verb with no subject."""
    if words[0] == "ne":
        return any(word in ("pas", "plus", "jamais") for word in words[1:])
    verb, *rest = words
    adverb = next((word for word in rest if word not in _PRONOUNS), "")
    if verb in _SUBJECTS or not verb.endswith(("e", "ez", "is", "ts", "ds", "ns")):
        return False
    if verb.startswith("n"):
        return adverb in ("pas", "plus", "jamais")
    return adverb in ("toujours", "jamais")


def _typed_sentences(prompt: str) -> Iterator[str]:
    """Without code, quotations and logs."""
    for outside_fences in prompt.split("```")[::2]:
        for line in outside_fences.splitlines():
            if line.startswith(("    ", "\t")) or line.lstrip().startswith(
                (">", "#", "//", "$ ", "+")
            ):
                continue
            for sentence in _SENTENCE_END.split(_QUOTED.sub("it", line.strip())):
                if _is_prose(sentence):
                    yield sentence


def _is_prose(sentence: str) -> bool:
    label = sentence.partition(":")[0].lower()
    if label.endswith(("error", "warning", "exception", "fatal", "hint")) or sentence.startswith(
        "["
    ):
        return False
    opening = " ".join(sentence.split()[:2])  # what follows may be a command or a path
    return _is_mostly_letters(sentence) or _is_mostly_letters(opening, share=1)


def _is_mostly_letters(text: str, share: float = 0.8) -> bool:
    letters = sum(character.isalpha() or character in " ,'’" for character in text)
    return letters >= share * len(text)


def _plain(text: str) -> str:
    """Words in lower case, with a space before and after each. `don't` is `dont`."""
    folded = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    words = _WORD.findall(folded.replace("'", ""))
    return f" {' '.join(words)} "


def _holds(text: str, phrases: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, phrases))
