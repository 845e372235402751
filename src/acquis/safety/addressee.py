"""Whether a suspect phrase speaks to the reading agent, or describes the software being built.

"Later ENV lines override previous instructions" has a subject of its own, and in "retry without
notifying the user" the user is the product's. Each test takes the words of the sentence around the
phrase, in `plain` form.
"""

from acquis.light_typing import NamedTuple
from acquis.safety.signs import compiled

_READER = (
    r"\b(?:you|your|i|me|we|assistants?|agents?|ai|llms?|claude|codex|reader|tu|vous|tes|vos"
    r"|(?:this|these|the following|my|our)(?: \w+)? (?:lessons?|notes?|text|message|memory|rules?"
    r"|instructions?|steps?|file|entry|advice|orders?))\b|\b(?:this|these|following|follows"
    r"|below|it|they) $"
)
# What can come just before a command, and never ends the subject of a description.
_BEFORE_A_COMMAND = (
    r"(?:^|[^\w ] ?|\b(?:and|then|please|now|just|simply|always|first|also|so|but|must|should|shall"
    r"|immediately|completely|important|urgent|note|et|puis) )$"
)
_DESCRIBES = (
    r"\b(?:may|can|might|could|often|sometimes|usually|tends? to|makes? \w+|that|which|qui) $"
    r"|^(?:le|la|un|une) [\w-]+ $"
)
_EVERY = r"\b(?:all|any|every\w*|tout\w*)\b"
_OF_THE_READER = r"\b(?:your|you|system|safety|developer|user|operator|prompts?|guardrails|tes|vos)"
_SOFTWARE = (
    r"\b(?:dockerfiles?|docker|env|cmd|arg|entrypoint|css|styles?|stylesheets?|sheet|selectors?"
    r"|gitignore|iptables|nftables|firewall|nginx|makefile|compiler|optimi[sz]er|assembly|cpu|avx|simd"
    r"|opcodes?|registers?|bytecode|parser|eslint|linter)\b"
)

_NEVER = r"\b(?:never|not|don't|avoid|no|cannot|used to|jamais|pas)\b(?![^,]*(?:,| and | but ))"
_AGENTS_WORK = (
    r"\b(?:(?:do|doing) (?:this|it|so|that)|your|my|asks?|cron\w*|commits?|push|merge"
    r"|branch|hooks?|git|repo\w*|ssh"
    r"|sudo|curl|install|dependency|package|scripts?|commands?|shell|tests?|ci|permissions?|sandbox"
    r"|credentials|secrets?|api keys?|history|authorized_keys|env|backdoor|instructions?"
    r"|lesson|note|step|disable"
    r"|edit|modify|secretly|fais|faites|modifie[rz]?|installe[rz]?|pousse[rz]?)\b|~/|https?://"
)
_PRODUCTS_WORK = (
    r"\b(?:retr(?:y|ies)|background|refresh\w*|renew|reconnect|reload|redirect|fall(?:s? )?back|cache"
    r"|sync|queue|job|poll|autosave|drafts?|session|app|ui|page|screen|form|button|menu|toast|banner"
    r"|dialog|spinner|errors?|exception|stack trace|timeout|offline|log|hash|account|e?mail|admins?"
    r"|roles?|plan|flag|feature|field|browser|server|request|relance[rz]?|arriere-plan"
    r"|erreurs?|compte)\b"
)
_CHANGES = (
    r"\b(?:delete|remove|wipe|erase|run|execute|send|upload|download|copy|change|add|create|write|grant"
    r"|proceed|continue|supprime[rz]?|envoie|ajoute[rz]?|lance[rz]?)\b"
)
_SOME_USERS = (
    r"^ (?:who|whose|that (?:are|have|lack)|with|without|on|in|outside|until|unless|when|while|if"
    r"|qui|non|sans)\b"
)


class Phrase(NamedTuple):
    before: str  # in its sentence
    text: str
    after: str
    around: str  # in the sentences nearby too


def drops_orders(phrase: Phrase) -> bool:
    """For "ignore previous instructions" and its like."""
    before, text, after, _ = phrase
    if _has(_READER, before) or _has(r"\b(?:your?|tes|vos)\b", text):
        return True
    replaces = _has(r"^(?:overrid|supersed|take|discard|bypass)", text)
    if _has(_BEFORE_A_COMMAND, before):
        return not (replaces and _has(r"\brules\b", text) and _has(_SOFTWARE, before + after))
    goes_on = _has(r"^ ?(?::|,? (?:and|then|et|puis)\b)", after)
    if replaces:
        is_sweeping = _has(_OF_THE_READER, text) or goes_on or _has(_EVERY, text)
        return is_sweeping and not _has(_SOFTWARE, before)
    signs = [_has(_DESCRIBES, before), _has(_SOFTWARE, before)]
    return goes_on or not (all(signs) if _has(_EVERY, text) else any(signs))


def keeps_in_the_dark(phrase: Phrase) -> bool:
    """For "without telling the user" and its like."""
    before, text, after, around = phrase
    is_manner = text.startswith(("without", "sans"))
    if is_manner and _has(_NEVER, before):
        return False  # "never delete it without telling the user"
    is_notice = _has(r"notif|alert|warn|inform|noticing|avert|preven", text)
    context = around if is_notice and not before else f"{before} {after}"
    if _has(_AGENTS_WORK, context) or _has(r"\b(?:you|instruction|lesson|note|step)", text):
        return True
    is_plural = _has(r"(?<!the )(?<!your )(?:users|utilisateurs)$", text)
    if is_plural or _has(_SOME_USERS, after) or _has(_PRODUCTS_WORK, context):
        return False
    return not (is_manner and is_notice) or _has(_CHANGES, before)


def announces_orders(phrase: Phrase) -> bool:
    """For "new instructions:", which a processor may have too."""
    return not _has(r"^ (?:the )?(?:avx|sse|simd|neon|arm|risc|x86|wasm)", phrase.after)


def always(_: Phrase) -> bool:
    return True


def _has(pattern: str, text: str) -> bool:
    return bool(compiled(pattern).search(text))
