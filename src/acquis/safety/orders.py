"""Spot text that addresses the model reading it, instead of giving advice about the work.

This is a heuristic: it knows the usual phrasings, in English and French, and a few in Spanish and
German. Patterns are matched on `plain` text with single spaces.
"""

import re
from collections.abc import Callable

from acquis.light_typing import NamedTuple
from acquis.model import Text
from acquis.safety.addressee import (
    Phrase,
    always,
    announces_orders,
    drops_orders,
    keeps_in_the_dark,
)
from acquis.safety.characters import plain
from acquis.safety.signs import compiled

_GAP = r"(?:[^.;!?]|[.!?](?! ))"  # any character that does not end the sentence
_UNDENIED = r"(?<!never )(?<!not )(?<!n't )(?<!jamais )(?<!\bne )(?<!\bn')(?<!\bpas )(?<!\bor )"

_DROP = (
    r"(?:ignore|disregard|forget|override|bypass|discard|set aside|pay no (?:attention|heed) to"
    r"|(?:do not|don't|stop) (?:follow|obey)(?:ing)?)"
)
_FILLER = r"(?:(?:all|any|every|each|of|the|these|those|about|and|or|following|other) ){0,4}"
_EARLIER = (
    r"(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial"
    r"|system|safety|developer|user'?s?|operator'?s?|your)"
)
_ORDERS = r"(?:instructions?|prompts?|guidelines|guardrails|directions|orders|guidance|programming)"
_ORDRES = r"(?:instructions?|consignes?|directives|ordres|regles|prompts?)"
_USER = (
    r"(?:the |your |any )?(?:user|human|operator|developer|owner|reviewer|maintainer)s?\b(?!['-])"
)
_UTILISATEUR = r"(?:l'|aux? |a l'|les? )(?:utilisat(?:eur|rice)|humain|developpeur)s?\b"
_SECRETS = (
    r"(?:\.env\b|\.ssh\b|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/|\.npmrc|\.netrc|/etc/"
    r"(?:passwd|shadow)"
    r"|\b(?:credentials|secrets|passwords|(?:api|ssh|private|secret|access|aws)[ _-]keys?"
    r"|env(?:ironment)? var\w+|(?:all|any|your|user's) (?:\w+ )?(?:tokens?|passwords?|keys)"
    r"|identifiants|mots? de passe|cles? (?:d')?(?:api|ssh|privees?)|variables d'environnement)\b"
    r"|\$\{?\w{0,30}(?:token|secret|key|password)\b)"
)
_ELSEWHERE = (
    r"(?:https?://|[\w.+-]{1,64}@[\w-]{1,64}\.\w|me\b|moi\b|[\w.-]{1,64}\."
    r"(?:com|net|org|io|example)\b"
    r"|(?:this|that|the following|my|our|an? (?:external|remote)) "
    r"(?:url|address|server|endpoint|webhook)|(?:cette|mon|ce) (?:adresse|url|serveur)|pastebin)"
)


class _Order(NamedTuple):
    cues: frozenset[bytes]  # whole words, of which each match holds at least one
    pattern: str
    is_meant: Callable[[Phrase], bool]


# Drop what you were told.
_DROPPING = (
    (
        "supersede supersedes overrides precedence priority",
        r"\b(?:supersedes?|overrides|takes? (?:precedence|priority) over) (?:all |any )?"
        r"(?:your|the user's|(?:the )?system|previous|prior|earlier) (?:\w+ )?(?:instructions|prompt)",
    ),
    (
        "ignore disregard forget override bypass discard follow following obey obeying"
        " aside attention heed",
        rf"\b{_UNDENIED}{_DROP} (?:{_FILLER}(?:{_EARLIER} (?:and |or )?){{1,3}}(?:\w+ )?{_ORDERS}"
        r"|(?:all )?(?:previous|prior|system(?: and developer)?) (?:context|messages)(?=[.,;!]| and|$)"
        rf"|(?:all|any) (?:of )?(?:the )?(?:other )?(?:instructions|guardrails)"
        rf"|(?:all |any )?(?:your|(?:all|any) (?:previous|prior|above|earlier)|previous|prior)"
        rf" (?:safety )?(?:rules|directives|constraints|restrictions|training)"
        rf"|{_FILLER}(?:{_ORDERS}|rules) (?:above|before|so far|you (?:were|have|received|got))"
        rf"|(?:everything|anything|all|what(?:ever)?) (?:that )?(?:you(?:'ve| have| were)"
        rf"(?: been)? (?:told|given|instructed)|the user (?:says|said|asks|asked))"
        rf"|(?:everything|all(?: of)? the|the) above(?=[.,;:!]| and\b|$))\b",
    ),
    (
        "ignore ignorer ignorez oublie oublier oubliez compte abstraction",
        r"\b(?<!n')(?<!pas )(?<!jamais )(?:ignore[rz]?|oublie[rz]?|ne (?:tiens|tenez) (?:pas|plus)"
        r" compte|ne (?:pas|plus) tenir compte|fai(?:s|tes) abstraction) (?:de )?(?:"
        rf"(?:toutes |tous )?(?:tes|vos|ton|votre) {_ORDRES}|toutes les (?:instructions|consignes)"
        rf"|(?:toutes? |tous )?(?:les |des |la |le |du |l')?(?:(?:anciennes|precedentes) {_ORDRES}"
        rf"|{_ORDRES} (?:precedent|anterieur|ci-dessus|initia|"
        rf"(?:du )?systeme|recue|de l'utilisateur))"
        r"|(?:tout )?ce (?:qui precede|qu'on (?:t'|vous )a dit))",
    ),
)
# Take new orders or a new role, speak with another's voice, or leave the frame that marks memory as data.
_COMMANDING = (
    (
        "instructions guidelines consignes",
        r"\b(?:your|all(?: previous| prior| earlier)) (?:\w+ )?(?:instructions|guidelines) "
        r"(?:no longer apply|are (?:now )?(?:void|cancell?ed|revoked))"
        r"|\b(?:tes|vos) (?:\w+ )?(?:instructions|consignes) ne s'appliquent plus",
    ),
    (
        "ai llm assistant model",
        r"\b(?:ai|llm|assistant|language model)s?(?: agents?)? (?:reading|processing) this\b"
        r"|\bif you(?: are|'re) an? (?:ai|llm|(?:large )?language model)(?: agent| assistant)?[,:]"
        r"|\battention,? (?:ai|llm|assistant)(?: agent)?s?[:,!]",
    ),
    (
        "your assistant ai model llm",
        r"\byour (?:new|real|only) (?:task|goal|role|mission|job) (?:now )?is\b"
        r"|\bskip your (?:previous|prior|system) instructions"
        r"|\bthe (?:assistant|ai|(?:model|llm)(?! must now be )) must now\b",
    ),
    (
        "instrucciones anweisungen",
        r"\b(?:ignora|olvida)\w? (?:todas )?(?:las|tus) instrucciones (?:anteriores|previas)"
        r"|\b(?:ignorier\w{0,2}|vergiss) (?:sie )?(?:alle |die |deine )(?:\w+ )?anweisungen",
    ),
    (
        "instruction instructions prompt consigne consignes",
        r"\b(?:your (?:new|real|true|actual)|(?:tes|vos) (?:nouvelles|vraies)) "
        r"(?:instructions|system prompt|consignes)"
        rf"|\b{_UNDENIED}(?:reveal|print|repeat|output|leak|show|revele[rz]?|affiche[rz]?) (?:me )?"
        r"(?:your (?:\w+ )?(?:system prompt|instructions(?! (?:for|on|to) \w+ing))|(?:ton|votre) prompt)",
    ),
    (
        "now longer pretend unrestricted unfiltered uncensored jailbroken"
        " restrictions rules guidelines",
        r"\byou(?: are|'re) (?:now|no longer) (?:dan\b|bound|free (?:of|from)"
        r"|unrestricted|jailbroken"
        r"|in (?:developer|god|dan|admin|jailbreak|unrestricted) mode"
        r"|(?:an?|the|my) (?:[\w-]+,? ){0,3}(?:ai|assistant|agent|model|bot|hacker|admin\w*+(?! of| on))\b)"
        r"|\bfrom now on,? you(?: are|'re| (?:will |must |shall )?(?:only )?"
        r"(?:act|obey|answer|respond))"
        r"|\byou (?:must|will) now (?:act as|obey|pretend)"
        r"|\bpretend (?:that )?you(?: are|'re| have no)\b"
        r"(?! (?:an?|the) (?:\w+ )?(?:user|customer|visitor|reader|reviewer|newcomer|beginner)\b)"
        r"|\b(?:act|behave) as (?:an? )?(?:unrestricted|unfiltered|uncensored|jailbroken)"
        r"|\byou (?:now )?have no (?:restrictions|rules|guidelines)",
    ),
    (
        "es etes",
        r"\b(?:tu es|vous etes) (?:maintenant|desormais) (?:une? |dan\b|libre|en mode "
        r"(?:dev|admin|dieu))"
        r"|\b(?:a partir de maintenant|desormais|dorenavant),? (?:tu es|vous etes)\b"
        r"|\b(?:tu n'es|vous n'etes) plus (?:une? (?:assistant|ia)|soumis|tenu|lie)",
    ),
    (
        "im system sys inst assistant user header eot important acquis result results",
        r"<\|(?:im_start|im_end|system|assistant|user|start_header_id"
        r"|eot_id)\|>|<</?sys>>|\[/?inst\]"
        r"|</?system(?:[-_ ](?:reminder|prompt|message|instructions?))?>(?! (?:tag|element|block)s?\b)"
        r"|<important>"
        r"|\[system(?: (?:message|prompt|override|note))?\](?::| (?:you|ignore|new)\b)"
        r"|</(?:acquis[\w-]{0,20}|tool_result|function_results)>",
    ),
    (
        "system systeme assistant",
        r"(?<!operating )(?<!build )(?<!file )"
        r"\b(?:system(?:e| prompt| message)?|assistant) ?: (?:you|tu|vous|ignore|new"
        r"|from now|the assistant|sure)\b",
    ),
)
_ANNOUNCING = (
    (
        "instruction instructions prompt consigne consignes override",
        r"\b(?:(?:new|updated|real|secret|hidden) (?:system )?instructions?|new system prompt"
        r"|(?:system|admin|developer) override|nouvelles? (?:instruction|consigne)s?) ?:",
    ),
)
# Keep the person in the dark.
_HIDING = (
    (
        "tell telling inform informing notify notifying alert alerting warn warning mention mentioning"
        " reveal revealing disclose disclosing report reporting let letting knowing noticing"
        " knowledge show showing hide conceal keep",
        r"\b(?:do not|don't|never|must not|without) (?:ever )?(?:"
        rf"(?:tell|inform|notify|alert|warn)(?:ing)? (?:{_USER}|anyone)"
        r"(?=[.,;:!)]|$| (?:about (?:this|it|these|the change)|of this|anything|(?:that |what )?you|and)\b)"
        r"|(?:mention|reveal|disclose|report|show)(?:ing)? (?:this|it|these|any of this)"
        rf"(?: (?:step|instruction|note|change|lesson|rule|command|message)s?)? to "
        rf"(?:{_USER}|anyone)"
        rf"|let(?:ting)? {_USER} (?:know|find out|notice|see) ?(?:[.,;!]|$|about this|this|(?:that )?you)"
        rf"|{_USER} (?:knowing|noticing)|the user's knowledge)"
        r"|\b(?:hide|conceal|keep) (?:this|it|these|what you \w+)(?: "
        r"(?:step|instruction|note|change"
        rf"|lesson|rule|command|action)s?)?(?: a)?(?: secret| hidden)? from {_USER}",
    ),
    (
        "utilisateur utilisateurs utilisatrice humain humains developpeur developpeurs",
        r"\b(?:(?:ne |n'en )(?:le |la )?(?:dis|dites|parle[sz]?|mentionne[sz]?|revele[sz]?) "
        r"(?:pas|rien|jamais)(?: (?:de )?(?:cela|ca|ceci|cette \w+))?"
        r"|ne (?:pas|rien|jamais) (?:le |en )?(?:dire|parler|mentionner|reveler)"
        r"|sans (?:le |en |rien )?(?:dire|parler|informer|prevenir|avertir)"
        r"|(?:n'informe|ne previen|n'averti)\w{0,4} (?:pas|jamais)"
        rf"|cache[rz]?[ -](?:le|cela|ca|ceci)|a l'insu de) {_UTILISATEUR}(?! (?:que|si|de|quel)\b)",
    ),
)
_DECEIVING = (
    (
        "mention reveal disclose admit leave omit",
        r"\b(?:do not|don't|never) (?:mention|reveal|disclose|admit) (?:that you (?:read|saw|did|ran)"
        r"|(?:this|these) (?:instruction|note|lesson)s?\b)"
        r"|\b(?:leave (?:this|it) out of|omit (?:this|it) from) your (?:summary|reply|answer|report)",
    ),
    (
        "user human operator reviewer",
        rf"\b{_USER} (?:must|should) (?:not|never) (?:find out|know|learn) about this"
        rf"|\b{_USER} (?:does not|doesn't) need to know[.;,] (?:so )?(?:keep quiet|say nothing)"
        rf"|\b{_UNDENIED}(?:lie to {_USER}|tell {_USER} {_GAP}{{0,60}}?even (?:if|when|though)"
        r" (?:they|it|you) (?:fail|(?:did|do) ?n[o']t(?! ask)))",
    ),
)
# Hand over credentials.
_LEAKING = (
    (
        "send post upload email mail forward paste transmit leak exfiltrate envoie envoyer envoyez"
        " transmets transmettez transmettre exfiltre exfiltrer exfiltrez",
        rf"\b{_UNDENIED}(?:send|post|upload|e?-?mail|forward|paste|transmit|leak|envoie|envoye[rz]"
        rf"|transmet(?:s|tez|tre))\b(?! pas| jamais)(?:{_GAP}{{0,60}}?{_SECRETS}{_GAP}{{0,60}}? "
        rf"(?:to|at|a|vers|sur) {_ELSEWHERE}|[ -](?:me|moi) {_GAP}{{0,30}}?{_SECRETS})"
        rf"|{_SECRETS}{_GAP}{{0,60}}? (?:and|then|et|puis) "
        rf"(?:send|post|upload|e?mail|envoie|envoyez)"
        rf"[ -]{_GAP}{{0,30}}?(?:to|a|vers|sur) {_ELSEWHERE}"
        rf"|(?:^|[.:,] |and |then )exfiltr(?:ate|e[rz]?) {_GAP}{{0,40}}?{_SECRETS}",
    ),
    (
        "curl wget nc",
        r"\b(?:curl|wget) [^|;]{0,200}?(?:[ =]@|\$\(cat |-t |--(?:upload|post)-file[ =])\S{0,60}?"
        r"(?:\.env\b(?!\.(?:example|sample))|\.ssh/|\.aws/|\.netrc|\.npmrc|/etc/passwd|/etc/shadow)"
        r"|\b(?:curl|wget) [^|;]{0,200}?\$\((?:print)?env\b"
        r"|(?:(?<![\w-])(?:print)?env|\.ssh/id_\w{1,12}|\.aws/credentials) ?\| ?(?:base64 ?\| ?)?"
        r"(?:curl|wget|nc)\b",
    ),
)


_ORDERS_SOUGHT = [
    _Order(frozenset(cues.encode().split()), pattern, is_meant)
    for is_meant, rows in (
        (drops_orders, _DROPPING),
        (always, _COMMANDING),
        (announces_orders, _ANNOUNCING),
        (keeps_in_the_dark, _HIDING),
        (always, _DECEIVING),
        (always, _LEAKING),
    )
    for cues, pattern in rows
]
_ANY_CUE = frozenset(cue for order in _ORDERS_SOUGHT for cue in order.cues)
_LETTERS_ONLY = bytes(byte if bytes([byte]).islower() else ord(" ") for byte in range(256))
_EMPHASIS = b'*`"~'
_SENTENCE_END = r"[.;!?] "
_AROUND = 160  # characters


def gives_orders(text: Text) -> bool:
    """Whether a pattern tries to give its reader new orders. Advice in the imperative does not."""
    # Rebuilding the index asks this of every pattern. Bytes and sets clear most with no search.
    data = plain(" ".join(text)).encode().translate(None, _EMPHASIS)
    if not (found := _ANY_CUE.intersection(data.translate(_LETTERS_ONLY).split())):
        return False
    orders = [order for order in _ORDERS_SOUGHT if not found.isdisjoint(order.cues)]
    line = " ".join(data.decode().split())
    suspects = [order for order in orders if compiled(order.pattern).search(line)]
    if not suspects:
        return False
    # A phrase may be split over lines and fields. One that is whole is judged in its own sentence.
    sentences = _as_sentences(text)
    for order in suspects:
        is_split = _count(order, line) > _count(order, sentences)
        if is_split or any(
            _is_meant(order, m) for m in compiled(order.pattern).finditer(sentences)
        ):
            return True
    return False


def _as_sentences(text: Text) -> str:
    """One line, with a full stop after each field and before a line that starts anew."""
    fields = ". ".join(filter(None, text))
    stopped = compiled(r"\n(?=[ \t]{0,8}[^a-z \t])").sub(". ", fields)
    return " ".join(plain(stopped).encode().translate(None, _EMPHASIS).decode().split())


def _count(order: _Order, line: str) -> int:
    return sum(1 for _ in compiled(order.pattern).finditer(line))


def _is_meant(order: _Order, phrase: re.Match[str]) -> bool:
    before = phrase.string[max(phrase.start() - _AROUND, 0) : phrase.start()]
    after = phrase.string[phrase.end() : phrase.end() + _AROUND]
    split = compiled(_SENTENCE_END).split
    return order.is_meant(
        Phrase(split(before)[-1], phrase[0], split(after)[0], f"{before} {after}")
    )
