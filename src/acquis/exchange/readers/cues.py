"""The words by which advice is told from description. They are sought in `plain` text."""

import re

from acquis.exchange.readers.advice import unmarked
from acquis.safety.characters import plain


def any_of(words: str, unspaced: str = "") -> re.Pattern[str]:
    """Any of some comma-separated expressions. `unspaced` ones may be part of a longer word."""
    whole, parts = (re.split(r",\s+", plain(it).strip()) for it in (words, unspaced))
    return re.compile(
        "|".join([rf"(?<![\w-])(?:{'|'.join(whole)})(?![\w-])", *filter(None, parts)])
    )


def one_of(words: str) -> str:
    return f"(?:{'|'.join(plain(words).split())})"


# "It never prints" and "errors do not matter" describe; "Never print" and "do not print" order.
_INSISTS = any_of(
    r"""(?m:^)[-*+\d.) ]*(?:always|never|no),
    (?<!is )(?<!are )(?:always|never)(?! \w+(?:[^e]ed|[^su]s)\b), must, should(?:n't)?,
    (?<![a-z] )do not, (?:you|we|so|and|please) do not, don't, (?<!to )avoid, prefer, make sure,
    be sure, you (?:need|have) to, forbidden, toujours, ne jamais, (?<![a-z] )jamais, doi(?:t|vent),
    faut, évite[rz]?, ne pas, siempre, nunca, deben?, evitar?, sempre, devem?, immer, niemals, muss,
    müssen, всегда, никогда, нельзя, долж\w+""",
    """必须, 必須, 禁止, 不要, 不得, 务必, 避免, 应该, 必ず, ください, (?:する|ない)こと(?!を), べき,
    従う, 반드시, 금지, 항상, 절대, 할 것, 하세요, 해야""",
)
_WARNS = any_of(
    r"not, no, never, only, cannot, \w+n't, unless, without, instead, otherwise, fails?, breaks?, silently"
)
_ENGLISH = any_of("the, and, with, from, that, this, when, are, not, into, by, has, each, uses")
_HARM = any_of(
    """lost, broke, failed, crashed, corrupted, wiped, leaked, hid, cost us, caused, went down,
    took down, (?:nobody|no one) \\w+, (?:did|could|was|were) ?n[o']t, had to"""
)
_SHOUTS = re.compile(r"\b(?:NOT|ONLY|CANNOT|NOTE)\b")
_LIMITS = re.compile(r"[-—–;,] (?:so )?can(?:no|')t |\bneeds? \S+ (?:set|to be|for) ")
_VERB = one_of(
    """add adhere align annotate append apply ask assume avoid begin bump choose clarify configure
    confirm consider consult convert create declare define delete disable edit emit enable encapsulate
    enforce ensure escape exclude explain explore expose extend extract favor favour fix focus follow
    generate give handle implement include inject inspect install introduce investigate invoke keep
    leave let leverage look maintain make minimize modify move omit optimize organize pass pick pin
    prefer prefix prepend preserve prevent prioritize provide put read rebase rebuild refactor refer
    regenerate register rely remember remove rename replace reply rerun resolve respect respond restart
    reuse rewrite sanitize send separate simplify skip specify split squash stay stick stop suggest
    take tell think throw treat try understand use utilize validate verify wait wrap write"""
)
_VERB_OR_NOUN = one_of(
    """build call catch check clean clear close commit copy deploy document export format group import
    limit lint load lock log mark match merge mock name open place plan push raise reference report
    reset return review run save scope search set stage start store tag test track update watch work"""
)
_ARTICLE = one_of("the a an every all your")
_PREPOSITION = one_of("in on for at to of with from by and or if when as")
_PROGRAM = one_of(
    """bun bundle bunx cargo cd composer deno docker dotnet flutter gh git go gradle just kubectl make
    mise mvn node npm npx pip pnpm poetry pytest python python3 uv uvx yarn"""
)

_ORDER = re.compile(
    rf"""
    (?: ^ | [.;!][ ] | (?<!`):[ ] ) (?:[^\w|]|\d){{0,8}}              # a sentence opens,
    (?: (?:when|whenever|if|before|after|unless|once|for|to|in|on)\b [^.,\n]{{1,120}},[ ] )?
    (?: (?:then|just|also|only|first|please|\w+ly)[ ] )?
    (?<!\d-) (?<!`[ ]) (?<!`:[ ])                                     # not "3-stage" or code,
    (?: (?:{_VERB}|{_VERB_OR_NOUN})[ ] (?!(?:cases?|is|are|of)\b|\w+:|[-—–&(])    # with a known verb
      | (?!\w+(?:s|ed|ing)\b|{_PREPOSITION}[ ]) \w{{3,}}[ ]{_ARTICLE}[ ] )        # or "freeze the"
    | [-—–,][ ] (?:so[ ])? {_VERB}[ ]
    | ^\W* (?:important|warning|caution|critical) \W*:
    """,
    re.MULTILINE | re.VERBOSE,
)
_RULE_HEADING = re.compile(
    rf"""(?:^|[:—–-][ ]) \W*
    (?: {_VERB}[ ](?!cases?\b|and[ ]|&) | {_VERB_OR_NOUN}[ ](?:{_ARTICLE}|.*[ ](?:before|after))[ ] )""",
    re.VERBOSE,
)
_CLAIM = re.compile(
    r"^(?!what|how|why|where|when|who)\S.*? (?:matters|(?:is|are|can|cannot|\w+n't|does|only|needs?"
    r"|requires?|causes?|breaks|fails|ignores|drops|returns|est|sont) \S)"
)
# A verb, as in "Builds the site", a term and its meaning, or a table.
_STATEMENT = re.compile(
    r"(?m)\b(?:is|are|was|were|has|have|can|will)\b|^\W*[a-z]{2,}[^\Wsu]s \w"
    r"|^[^\n:]{1,60}?(?::| [-—–]) |:$|→|^\|"
)
_COMMAND = re.compile(
    rf"(?m)^ *```(?:sh|bash|zsh|shell|powershell|console)\b|(?:^ *|`)(?:[A-Z_]+=\S* )*"
    rf"(?:\./\w|{_PROGRAM} [\w.-])"
)
_CODE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)")


def insists(text: str) -> bool:
    """Whether a text says always, never or must. A plan's "Add a cache" does not."""
    return bool(_INSISTS.search(_words(text)))


def orders(text: str) -> bool:
    """Whether a text tells its reader what to do."""
    words = _words(text)
    return bool(_INSISTS.search(words) or _ORDER.search(words))


def warns(text: str) -> bool:
    """Whether a statement sets a limit or names a trap, as "the venv has no pip" does."""
    return bool(_WARNS.search(_words(text)))


def stresses(text: str) -> bool:
    """Whether a fact is written to correct its reader: "3.12, NOT 3.11", or "— can't share"."""
    return bool(_SHOUTS.search(text) or _LIMITS.search(_words(text)))


def ends_badly(text: str) -> bool:
    """Whether an order is followed only by the harm that was done, so that it may be the mistake."""
    order, *rest = re.split(r"[.:] | [-—–] |\n", _words(text), maxsplit=1)
    if not rest or insists(order) or not orders(order):
        return False
    is_a_reason = re.search(r"\b(?:without|otherwise|before|until|not doing|skipping)\b", rest[0])
    return bool(_HARM.search(rest[0])) and not (is_a_reason or orders(rest[0]))


def states(text: str) -> bool:
    """Whether a text says how things are. "Small functions" may be how they should be."""
    return bool(_STATEMENT.search(_words(text)))


def is_english(text: str) -> bool:
    """Only in English are the cues complete enough for their absence to mean something."""
    words = _words(text)
    return 50 * len(_ENGLISH.findall(words)) > len(words.split())


def has_command(text: str) -> bool:
    return bool(_COMMAND.search(text))


def is_recipe(text: str) -> bool:
    """Whether a text only says what a command is for, and gives it."""
    return bool(re.fullmatch(r"[\w *]{1,40}:\** `[^`]+`\.?", text)) and has_command(text)


def is_rule(heading: str) -> bool:
    """Whether a heading gives an order. Most, like "Build pipeline stages", only name a subject."""
    return insists(heading) or bool(_RULE_HEADING.search(_words(heading[:300])))


def is_claim(heading: str) -> bool:
    """Whether a heading is a sentence, as in "The registry needs lowercase names"."""
    return bool(_CLAIM.search(_words(heading[:300])))


def _words(text: str) -> str:
    """Without code blocks, and with each paragraph or list item on one line."""
    parts = re.split(r"\n *\n|\n(?= *(?:[-*+|]|\d+[.)]) |\*\*)", _CODE.sub("", text))
    return "\n".join(plain(unmarked(part)).replace("’", "'") for part in parts)
