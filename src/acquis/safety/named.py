"""Secrets known by the name that they are given, in any syntax that gives a name a value."""

import re
from collections.abc import Iterator

from acquis.light_typing import NamedTuple
from acquis.safety import values
from acquis.safety.signs import Sign, Span, compiled

_CUES = (
    "pass",
    "pw",
    "psk",
    "psw",
    "mdp",
    "secret",
    "token",
    "key",
    "cred",
    "auth",
    "salt",
    "pepper",
    "sign",
)
_NAME_END = Sign(_CUES, rf"(?i)(?:{'|'.join(_CUES)})[\w-]{{0,60}}+")
_NAME_START = r"[\w.-]*"  # matched backwards

_PASSWORD = (
    r"(?:pass(?:word|wd|phrase|code)|(?:require|store|key|ssh|db|\b)pass|pwd|pswd?"
    r"|\b(?:db|root|admin|user|bind)?pw|\bpsk|\bmdp|de passe)$"
)
_KEY = (
    r"(?:secret|token|credentials?|\bcreds|secret key base|(?:api|access|private|secret|account|auth"
    r"|signing|encryption|master|app|license|subscription|shared|client) ?key(?: data)?)$"
)
_MAYBE = r"\b(?:key|auth|authorization|salt|pepper|signing|signer|secrets?|token|password|pass)\b"
_ENVIRONMENT = r"(?: (?:\d+|v|b|base|hex|value|prod|production|staging|dev|test|live|old|new|ci))+$"
# Names of something about a secret, and of keys and tokens that open nothing.
_HARMLESS = (
    r"\b(?:ids?|name|file|path|dir|url|uri|host|type|ref|arn|hash|sha|digest|fingerprint|version"
    r"|commit|prefix|header|algorithm|count)$|\b(?:public|pub|publishable|cache|idempotency|sort"
    r"|partition|foreign|object|row|dedup\w*|gpg|host|page|next|continuation|lock) (?:key|token)"
)

_CLOSE = r"(?:\\?[\"']|`|\*\*)?\]?"
_QUOTE = r"\\{0,3}[\"']?"
_NEXT_FIELD = rf"(?:,|(?=\s|\\n))(?: #[^\n]{{0,80}}+)?(?:\s|\\n){{0,40}}+{_QUOTE}"
_IS = rf"{_QUOTE} ?[:=] ?"
_GIVEN = (
    # name = value, with a type or on the next line
    rf"(?P<assigned>{_CLOSE}(?:: ?&?(?:str|[sS]tring) (?==))?[ \t]{{0,40}}(?:=>|[:?]=|:-|[:=](?![:=]))"
    r"(?:\*\*)?(?: [|>]-?\n)?[ \t]{0,40})"
    # The name and the value are two fields, two arguments, or an element and its text.
    rf"|(?P<paired>{_QUOTE}{_NEXT_FIELD}(?:(?i:type){_IS}{_QUOTE}\w{{1,20}}{_QUOTE}{_NEXT_FIELD})?"
    rf"(?i:(?:parameter)?value){_IS}"
    r"|[\"']? (?:--[a-z-]{1,30} (?:\w{1,30} )?){0,2}--(?:value|secret-string)[ =]"
    r"|\n[^\n]{0,200}?\binput_value="  # a validator's complaint about a field
    r"|[\"']\s?\{[^{}]{0,200}?\bdefault {1,20}= |>(?=[^<\s]{4,200}</))"
    r"|(?P<argument>(?:[\"'],|\(|[\"']?[\])]? (?:\|\||\?\?|or)) ?(?:default=)?(?=[\"']))"
    r"|(?P<said>`?(?: (?:is |was )?(?:generated|created|set|reset|changed))?"
    r"(?: (?:for|of|on|de|du|pour)(?: [\w.'@-]{1,30}){1,4}?)?"
    r"(?: (?:is|was|est|to)(?: now)?:?| ?:) | {1,8})"
)
_VALUE = (
    r"(?:[bru]?\\?(?P<quote>[\"'`])(?P<quoted>(?:\\(?!(?P=quote)[,}\s\]])[^\n]"
    r"|(?!(?P=quote))[^\n\\]){4,2000}+)\\?(?P=quote)"
    r"|[\"'`]?(?P<bare>(?:(?!</|\\n)[^\s\"'`,;&]|[,;&](?![\s\"'`]|\Z|[a-zA-Z_ ]{2,40}=)){4,200}+))"
)
_REST = r"[^\s\"'`]*"


class _Setting(NamedTuple):
    """A name that is given a value."""

    name: str
    before: str  # the text that leads up to the name
    match: re.Match[str]  # from the end of the name to the end of the value
    value: str

    @property
    def after(self) -> str:
        return self.match.string[self.match.end() : self.match.end() + 1]

    @property
    def is_literal(self) -> bool:
        """Whether the syntax alone says that the value is data, and not code or a sentence."""
        given = self.match["assigned"]
        if self.match["paired"] or (self.name.startswith("-") and self.match["quoted"]):
            return True
        if not given or given.startswith("`"):
            return False
        if self.match["quoted"]:
            return self.match["quote"] != "`" or given != ": "
        if given == "=":
            is_argument = (
                self.after == "," or ")" in self.match[0] or self.before.endswith(("(", ", "))
            )
            return self.name.isupper() or not (is_argument or "_" in self.value)
        opens_line = not self.before.rpartition("\n")[2].strip(" -") and self.name.islower()
        ends_line = compiled(r"\r?\n|\Z| +#").match(self.match.string, self.match.end())
        is_yaml = self.name.isupper() or (opens_line and not self.value.endswith(("ed", "ing")))
        return bool(ends_line) and ":" in given and is_yaml


def named_secrets(text: str, lowered: str) -> Iterator[Span]:
    done = 0
    for cue in _NAME_END.matches(text, lowered):
        if cue.end() <= done or not (setting := _setting(cue)) or not (kind := _kind(setting)):
            continue
        start = setting.match.start(setting.match.lastgroup or 0)
        done = start + len(setting.value)
        if len(setting.match["bare"] or "") == 200:  # only so much is judged
            done = _end(_REST, text, done)
        yield start, done, kind


def secret_named(name: str) -> str:
    """The kind of secret that a name alone promises; empty if none."""
    name = compiled(_ENVIRONMENT).sub("", " ".join(values.words(name)))
    if compiled(_HARMLESS).search(name) or name == "pass":
        return ""
    if compiled(_PASSWORD).search(name):
        return "password"
    return "key or token" if compiled(_KEY).search(name) else ""


def _setting(cue: re.Match[str]) -> _Setting | None:
    match = compiled(f"(?:{_GIVEN}){_VALUE}").match(cue.string, cue.end())
    if not match:
        return None
    lead = cue.string[max(cue.start() - 80, 0) : cue.start()]
    start = len(lead) - _end(_NAME_START, lead[::-1], 0)
    value = match["quoted"] or match["bare"].rstrip(".)]}*\\")
    return _Setting(lead[start:] + cue[0], lead[:start], match, value)


def _end(pattern: str, text: str, start: int) -> int:
    found = compiled(pattern).match(text, start)
    return found.end() if found else start


def _kind(setting: _Setting) -> str:
    """The kind of secret that a setting holds; empty if none."""
    name = " ".join(values.words(setting.name))
    if name in ("key", "token", "passe"):  # "API key", "cache key", "mot de passe"
        name = " ".join([*values.words(setting.before[-20:])[-1:], name])
    name = compiled(_ENVIRONMENT).sub("", name)
    if compiled(_HARMLESS).search(name) or _is_no_value(setting):
        return ""
    if setting.match["argument"] == "(" and not {"set", "with"}.intersection(name.split()):
        return ""  # `get_secret("shop")` names one
    if compiled(_PASSWORD).search(name):
        return "password" if _is_password(setting, name) else ""
    if compiled(_KEY).search(name):
        return "key or token" if _is_key(setting) else ""
    return "key or token" if compiled(_MAYBE).search(name) and _is_generated(setting) else ""


def _is_no_value(setting: _Setting) -> bool:
    value = setting.value[:200]
    if (
        setting.before.endswith("- `")
        and setting.match["assigned"] == "`: "
        and "_" not in setting.name
    ):
        return not values.is_random(value)  # a spec's line: an id, then its title
    if setting.match["quoted"]:
        return values.stands_in(value, setting.match["quote"])
    if setting.match["said"] == " " and compiled(r"[A-Z][A-Z_]{2,}=[^=]").match(value):
        return True  # the next variable of a command
    if setting.name.isupper() and setting.match["assigned"] == "=" and "(" not in value:
        # In a shell, `correct.horse` is no attribute.
        is_lookup = bool(compiled(r"(?i)env|conf|sett|pass|secret|key|token").search(value))
        return values.stands_in(value) or (is_lookup and values.is_code(value))
    return value.startswith("--") or values.stands_in(value) or values.is_code(value)


def _is_password(setting: _Setting, name: str) -> bool:
    value, said, quoted = setting.value[:200], setting.match["said"], setting.match["quoted"]
    if name == "pwd" and "/" in value:
        return False  # a working directory
    if " " in value:
        is_phrase = setting.name.isupper() and value.islower() and "pass" not in value
        has_number = bool(compiled(r"[A-Za-z@!]\d|\d[A-Za-z!]|\d$").search(value))
        return setting.is_literal and (is_phrase or "phrase" in name or has_number)
    is_shell = setting.name.isupper() and setting.match["assigned"] == "="
    is_sure = (
        is_shell
        or setting.name == "--pass"
        or (name != "pass" and (setting.name.isupper() or quoted))
    )
    if name.split()[-1] == "pass" and not is_sure:
        # Compilers and tests have passes too.
        return values.is_chosen(value) and not said and setting.name != "PASS"
    if setting.is_literal or (quoted and said and said.endswith(" is ")):
        is_label = compiled(r"(?i)[a-z_.-]*pass[a-z_.-]*").fullmatch(value)  # `new_password`
        return len(value) >= 6 and not is_label
    if setting.name.startswith("-") and value.isalnum() and len(value) >= 8:
        return values.is_chosen(value) or setting.before.count(" -") > 0
    if said and not said.strip() and not setting.name.startswith("-"):
        return len(value) >= 8 and values.is_chosen(value) and not values.is_identifier(value)
    return values.is_chosen(value) and not (said and values.is_identifier(value))


def _is_key(setting: _Setting) -> bool:
    value = setting.value[:200]
    if " " in value:
        return False
    if setting.match["said"] and not (setting.name.startswith("-") or "_" in setting.name):
        is_stated = setting.match["quoted"] or (setting.match["said"].strip() and len(value) != 40)
        is_named = bool(is_stated) or not values.is_identifier(value)
        return len(value) >= 16 and values.is_random(value) and is_named
    if values.is_jumbled(value):
        return True
    is_path = compiled(r"[a-z\d_-]+(?:/[a-z\d_.-]+)+").fullmatch(value)
    if not setting.is_literal or value.isdigit() or is_path:
        return False
    is_name = compiled(r"[a-z\d]+(?:[-.][a-z\d]+)+").fullmatch(value)  # of a stored secret
    if values.is_chosen(value) and len(value) >= 8 and not is_name:
        return True
    is_setting = setting.match["assigned"] == "=" or setting.match["paired"]
    return bool(is_setting) and len(value) >= (8 if setting.name.isupper() else 16)


def _is_generated(setting: _Setting) -> bool:
    """For a name that only may be a secret's: the value has to speak for itself."""
    value = setting.value[:200]
    if setting.match["said"] and not setting.name.isupper():
        return False
    if setting.name.endswith("_AUTH") and setting.is_literal:
        return values.is_chosen(value)
    is_plain_word = setting.name.isalpha() and not setting.name.isupper()
    if " " in value or (is_plain_word and values.is_identifier(value)):
        return False
    return len(value) >= 16 and values.is_random(value)
