"""Find credentials by their shape, or by the name that they are given."""

import re
from collections.abc import Callable, Iterator

from acquis.safety.signs import Sign, compiled

MARK = "[redacted]"

_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[0-9A-F]{2}))"  # also after `\n` and `%3D`
_RANDOM = r"(?=[\w-]{0,40}[A-Z0-9])"  # as opposed to a-long-name-with-dashes

# Shapes that leave no doubt. Each ends greedily, so that no tail of a longer token is left behind.
_TOKENS = {
    "GitHub token": Sign(
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}",
    ),
    "GitLab token": Sign(("glpat-", "gldt-", "glrt-", "glptt-"), r"gl(?:pat|dt|rt|ptt)-[\w-]{20,}"),
    "AWS key": Sign(("akia", "asia"), rf"{_START}A[KS]IA[A-Z0-9]{{16,}}"),
    "Google key": Sign(
        ("aiza", "ya29.", "gocspx-"), r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"
    ),
    "Slack token": Sign(("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,}"),
    "Stripe key": Sign(
        ("k_live_", "k_test_", "whsec_"),
        rf"{_START}(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{{16,}}",
    ),
    "model API key": Sign(
        ("sk-", "gsk_", "xai-", "pplx-", "hf_", "r8_"),
        rf"{_START}(?:sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{{20,}}|[A-Za-z0-9]{{20}}[\w-]*"
        r"|(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}\d)[\w-]{32,})"
        rf"|(?:gsk_|xai-|pplx-|hf_|r8_)[A-Za-z0-9]{{30,}})",
    ),
    "registry token": Sign(
        ("npm_", "pypi-", "dckr_pat_", "rubygems_"),
        r"npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}|rubygems_[a-f0-9]{40,}",
    ),
    "service token": Sign(
        ("_v1_", "shp", "hvs.", "lin_api_", "sbp_", "sb_secret_", "glsa_", "sntry", "tskey-",
         "dapi", "atatt", "pmak-", "ntn_", "figd_", "nfp_", "dp.pt.", "dp.st."),
        rf"{_START}(?:(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|sbp_|dapi)[a-f0-9]{{32,}}"
        rf"|(?:hvs\.|lin_api_|sb_secret_|glsa_|sntry[su]_|tskey-|ATATT|PMAK-|ntn_|figd_|nfp_"
        rf"|dp\.[ps]t\.){_RANDOM}[\w=-]{{28,}})",
    ),
    "SendGrid key": Sign(("sg.",), r"SG\.[\w-]{16,32}\.[\w-]{16,}"),
    "Telegram token": Sign((":aa",), r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
    "JWT": Sign(
        ("eyj",), r"(?:(?<![\w-])|(?<=\\n)|(?<=%3D))eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]++)++"
    ),
    "webhook": Sign(
        ("hooks.slack.com/", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)"
        r"/(?P<value>[\w/-]{24,})",
    ),
    "private key": Sign(("age-secret-key-",), r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
}  # fmt: skip

_KEY_LINE = r"(?:[\s>\"',#]|\\[nr])"
_PRIVATE_KEY = Sign(
    ("private key",),
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:"
    r"(?:[^-]++|-(?!----(?:BEGIN|END) ))*+-----END [A-Z0-9 ]{0,50}-----"
    # Cut short: its headers, then every line that still looks like a key.
    rf"|(?:{_KEY_LINE}*+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,80}})*+"
    rf"(?:{_KEY_LINE}*+[A-Za-z0-9+/=]{{16,}}+)++(?:\n[A-Za-z0-9+/=]++(?=\n|\Z))?)",
)
_URL = Sign(
    ("://",),
    # A password may hold an unescaped `@` or `/`, and a user name an `@`.
    r"://(?:[^\s/:@\[]{0,100}|[^\s/:\[]{1,100}(?=:[^\s/]{1,200}@)):(?!\d{1,5}[/?#,\"'])"
    r"(?P<value>[^\s/]{1,2000}|[^\s@:]{1,200})@[\w\[$<{]",
)
_URL_TOKEN = Sign(
    ("://", "sig=", "signature=", "cookie"),
    r"(?i)(?:://(?=\w{20,200}@)|[?&](?:sig|[\w-]{0,10}signature)=|cookie: ?[\w.-]{1,40}=)"
    r"(?P<value>[\w%+.=-]{16,})",
)
_HEADER = Sign(
    ("bearer", "authorization"),
    r"(?i)(?:\bbearer|authorization[\"']?[ \t]?[:=][ \t]?[\"']?(?:basic|token|apikey))"
    r"[ \t]{1,4}(?P<value>[\w~+/-][\w.~+/-]{6,}[\w~+/-]=*)",
)
_LOGIN = Sign(
    ("curl", "mysql", "mariadb", "sshpass", "docker login"),
    r"(?:\bcurl\b[^\n|;]{0,200}? (?:-u ?|--user[ =])[\"']?[^\s:]{1,100}:"
    r"|\b(?:mysql|mariadb)[^\n|;]{0,200}? -p[\"']?"
    r"|\b(?:sshpass|docker login[^\n|;]{0,200}?) -p ?[\"']?)(?P<value>[^\s\"'`]{4,})",
)
_VALUE = (
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\n\"'`]{4,2000}+)(?P=quote)"
    r"|[\"'`]?(?P<value>(?:[^\s\"'`,;&]|[,;&](?![\s\"'`]|\Z|[\w.-]{1,40}=)){4,}+))"
)
_GIVEN = (
    r"(?P<given>(?:\\?[\"']|`|\*\*)?[ \t]{0,8}(?:=>|:=|[:=](?![:=]))"
    r"(?:\*\*)?[ \t]{0,8}\\?| is | est | )"
)
_PASSWORD = Sign(
    ("pass", "pwd", "mdp"),
    rf"(?i)(?P<name>pass(?:word|wd|phrase)|[_-]pass|pwd|mot de passe|\bmdp){_GIVEN}{_VALUE}",
)
_NAMED_KEY = Sign(
    ("secret", "token", "key", "credential"),
    r"(?i)(?P<name>secret(?:[_-]?key(?:_base)?)?|token|credentials?"
    rf"|(?:api|access|private|account|auth|signing|encryption|master"
    rf"|app)[ _-]?key){_GIVEN}{_VALUE}",
)

_TEMPLATE = (
    r"(?i)\$[{(]|\$(?:env:)?[a-z_]+\d?\b|(?-i:\$[A-Z_][A-Z0-9_]*\b)|[<{\[]|%[(s]|%\w+%|#\{"
    r"|[x*.•…_-]+$|(?:(?:your|my|the|db)[_-]?)?(?:pass(?:word|wd)?|pwd|token|api[_-]?key)$"
)
_STAND_IN = (
    r"(?i)your|votre|change[_-]?(?:me|it|this)|placeholder|redacted|xxxx|\*\*\*|\.\.\.|…"
    r"|^(?:example|dummy|fake|sample|todo|replace|insert)|[_-]here$"
)
_CODE = (
    r"[A-Za-z_][\w.:?]*[(\[<]|(?:[a-z_]\w{0,30}|[A-Za-z]{1,30})(?:(?:\??\.|::|->)[A-Za-z_]\w{0,30})+\W*$"
    r"|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|[.~]*/[a-z._-]+\d*(?:/|$)|[A-Za-z]:\\|\w+://|arn:"
)
_WORD_PART = r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])"
_IDENTIFIER = r"[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

_Span = tuple[int, int, str]


def redact(text: str) -> tuple[str, tuple[str, ...]]:
    """The text with each secret replaced by a mark, and the kinds of secret that were found."""
    kinds: dict[str, None] = {}
    # A mark can uncover a token that was glued to the one it replaces.
    while spans := _spans(text):
        pieces, position = [], 0
        for start, end, kind in spans:
            pieces.append(text[position:start])
            position, kinds[kind] = end, None
        text = MARK.join([*pieces, text[position:]])
    return text, tuple(kinds)


def find_secrets(text: str) -> list[tuple[int, str]]:
    """The line, counted from 1, and the kind of each secret."""
    found, line, position = [], 1, 0
    for start, _, kind in _spans(text):
        line += text.count("\n", position, start)
        position = start
        found.append((line, kind))
    return found


def _spans(text: str) -> list[_Span]:
    """Where the secrets are, in order. Those that overlap are one, named by the surer sign."""
    merged: list[_Span] = []
    for start, end, kind in sorted(_candidates(text), key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            first, last, kind = merged.pop()
            start, end = first, max(end, last)
        merged.append((start, end, kind))
    return merged


def _candidates(text: str) -> Iterator[_Span]:
    lowered = text.lower()
    for kind, sign in _TOKENS.items():
        for match in sign.matches(text, lowered):
            yield *match.span(match.lastgroup or 0), kind
    for kind, sign, is_real in _SUSPECTS:
        for match in sign.matches(text, lowered):
            group = match.lastgroup or 0
            value = match[group].rstrip(".)]}*\\") if group == "value" else match[group]
            if not (group and MARK[:-1] in value) and is_real(value, match):
                yield match.start(group), match.start(group) + len(value), kind


def _is_key_block(value: str, _: re.Match[str]) -> bool:
    return bool(compiled(r"[A-Za-z0-9+/]{16}|\n[A-Za-z0-9+/=]{4,}\n").search(value))


def _is_literal(value: str, _: re.Match[str]) -> bool:
    return bool(value) and not compiled(_TEMPLATE).match(value)


def _is_header_value(value: str, match: re.Match[str]) -> bool:
    encoded = "basic" in match[0][:30].lower() and not value[1:].islower()
    return not _stands_in(value) and (encoded or _looks_random(value))


def _is_password(value: str, match: re.Match[str]) -> bool:
    if len(value) < 6 or _stands_in(value):
        return False
    if match["quoted"] and " " in value and match["name"].lower() != "passphrase":
        return _is_assigned(match) and any(map(str.isdigit, value))
    if _is_assigned(match) and (match["quoted"] or match["name"].isupper() or _is_setting(match)):
        return "pass" not in value.lower() or any(map(str.isdigit, value))
    if compiled(
        r"(?i)(?:argon|pbkdf|sha|md|base|utf|aes|rsa|oauth)-?\d|\d+-?(?:bit|char|digit)"
    ).match(value):
        return False
    if value.isdigit():
        return match["given"] == "="
    mixed = bool(compiled(r"\d|[!@#$%^&*+]\w").search(value)) and any(map(str.isalpha, value))
    if match["given"] == " " and not _is_flag(match):
        return mixed and value != value.lower() and len(value) >= 8 and value.isascii()
    return mixed or _looks_random(value) or (_is_flag(match) and match["given"] == "=")


def _is_named_key(value: str, match: re.Match[str]) -> bool:
    if " " in value or _stands_in(value):
        return False
    if not (_is_assigned(match) or _is_flag(match)):
        return len(value) >= 20 and _looks_random(value) and not _is_identifier(value)
    # "Idempotency token: <a UUID>" names a thing; `API_TOKEN=<a UUID>` opens one.
    in_prose = match["name"].lower() == "token" and not _before(match).strip()
    if in_prose and _is_identifier(value):
        return False
    shortest = 8 if match["name"].isupper() else 16
    is_plain = _is_setting(match) and len(value) >= shortest and not value.isdigit()
    return is_plain or _looks_random(value)


def _is_assigned(match: re.Match[str]) -> bool:
    return "=" in match["given"] or ":" in match["given"]


def _is_setting(match: re.Match[str]) -> bool:
    """Whether this is `name=value` as in a shell or a query, and not an argument in code."""
    if match["given"] != "=":
        return False
    after = match.string[match.end() : match.end() + 1]
    is_argument = after == "," or ")" in match[0] or _before(match) == "("
    return match["name"].isupper() or not (is_argument or "_" in (match["value"] or ""))


def _is_flag(match: re.Match[str]) -> bool:
    return bool(compiled(r"--(?:[a-z]+-)*$").search(_before(match, 24)))


def _before(match: re.Match[str], count: int = 1) -> str:
    return match.string[max(match.start() - count, 0) : match.start()]


def _is_identifier(value: str) -> bool:
    return bool(compiled(_IDENTIFIER).fullmatch(value))


def _stands_in(value: str) -> bool:
    """Whether a value is a placeholder, or code that fetches the real one."""
    head = value[:200]
    return bool(compiled(_CODE).match(head) or compiled(_TEMPLATE).match(head)) or bool(
        compiled(_STAND_IN).search(head)
    )


def _looks_random(value: str) -> bool:
    """Whether a value is long, and not made of words as `refreshTokenV2` is."""
    if len(value) < 10 or not value.isascii() or not any(map(str.isalpha, value)):
        return False
    rest = compiled(rf"{_WORD_PART}|[\W_]").sub("", value)
    digits = sum(map(str.isdigit, rest))
    return digits >= 3 or (len(rest) >= 6 and len(value) >= 16 and value != value.lower())


# Places where a secret may stand, each with the test that tells it from an example.
_SUSPECTS: tuple[tuple[str, Sign, Callable[[str, re.Match[str]], bool]], ...] = (
    ("private key", _PRIVATE_KEY, _is_key_block),
    ("password in a URL", _URL, _is_literal),
    ("key or token", _URL_TOKEN, lambda value, _: _looks_random(value)),
    ("authorization header", _HEADER, _is_header_value),
    ("password", _LOGIN, _is_literal),
    ("password", _PASSWORD, _is_password),
    ("key or token", _NAMED_KEY, _is_named_key),
)
