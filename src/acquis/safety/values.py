"""What a value is, judged by itself: random, a password that a person chose, or only a stand-in."""

from acquis.safety.signs import compiled, word_set

_PART = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_SPEAKABLE = (
    r"(?i)(?=.*[aeiouy])(?!.*(?:[^aeiouy]{5}|q[^ul]|[jxz][^aeiouypt]|[^aeiouybdnr][jxz])).{3,}"
    r"|id|db|str|to|of|in|is|on|my|by|os|pw|pwd|cfg|ctx|ssh|ssl|tls|sql|jwt|https?|html|xml|smtp|npm|src"
)
_HEX = r"(?=.*\d)(?:(?=.*[a-f])[\da-f]+|(?=.*[A-F])[\dA-F]+)|[a-f]{32,}"
_UUID = r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"

# Forms that a generated password almost never has, and forms that it may have by chance.
_REFERENCE = (
    r"\\*\$\\*(?:\{[{\w!#]|\([a-zA-Z<]|\$?(?:[A-Z_][A-Z\d_]*|\d)(?![A-Za-z\d])(?:$|[\\\"'/:$]))|\{\{"
    r"|[xX*.•…_#-]+$|.*(?:[xX]{4}|\*\*\*|\.\.\.|…)|[a-z][a-z\d+]*://|arn:|ENC[\[(]|<%|%s$|\{\d?\}$"
)
_TEMPLATE = (
    r"\\*\$|[<{\[][\w .:/|'-]+[>}\]]?$|[@!:][a-zA-Z_.:/@'-]+$|%[(\w]|#\{|.*(?:\$\{|\{\{"
    r"|\$[A-Z_]{3}|<\w+>)"
)
_FILE = (
    r"(?i)(?:[.~]{0,2}/|[a-z]:\\)[\w .@~\\/-]*$|[\w.@~\\/-]*\.(?:json|ya?ml|toml|ini|conf|cfg|env|txt"
    r"|db|keystore|pem|key|crt|cer|der|pub|p8|p12|pfx|jks|gpg|asc|enc|age|xml|md|py|[jt]sx?|go|rs|sh|properties)"
    r"(?::\d+)*$|id_(?:rsa|ecdsa|ed25519)"
)
_CODE = r"[&*(]*[A-Za-z_][\w.:?>-]*(?:[(\[<{](?!\d{2})|(?:\.|::|->)[A-Za-z_]+\d?\W*$)"
_NUMBERED_WORD = (
    r"(?i)^(?:s3|ec2|k8s|e2e|2fa|db\d)|neo4j|o?auth\d|base64|b64|sha\d+|md5"
    r"|\d{1,4}(?=pass|token|key|secret)"
)
# A digit or a sign in the place of a letter
_PASSWORD_SPELLING = r"[A-Za-z\d]{3,}(?:\d[A-Za-z]|[!#^&*+])[^_]*$|.*[A-Z]\d[a-z]{2}"
_CONSTANT = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$"
_TECHNICAL = (
    r"(?i)(?:argon|pbkdf|sha|md|base|utf|aes|rsa|oauth|[hre]s|ed|x|pkcs|fido|iso|rfc|cve|v|python)-?\d"
    r"|\d+\+?-?(?:bit|byte|char|digit|day|hour|min)|[\d.:/-]+$"
)

# One of these words makes a value an example. The others do when it has nothing else.
_EXAMPLE_WORDS = word_set(
    "your votre change changeme changeit changethis placeholder redacted example dummy fake sample"
    " todo replace replaceme insert paste here generate"
)
_GENERIC_WORDS = word_set(
    "password passwd pass pwd pw passphrase secret token key api apikey access auth app user username"
    " name my the a an some new old db database test testing dev local admin root postgres mysql guest"
    " default motdepasse mot de passe"
    " foo bar value string str text none null nil undefined true false yes no empty unset set not"
    " required optional hidden masked missing invalid expired incorrect wrong include omit same origin"
    " prompt ask env environment variable stdin file real actual strong secure super long random from"
    " keychain vault current bearer basic read write inherit enabled disabled only"
    " client id personal pat needed whatever something bcrypt scrypt authorization host port"
)
_RUN_TOGETHER = (
    r"(?i)(?:my|your|some|new|insert|super|top|api|key|here|pwd|pass(?:word)?|secret|token){2,5}"
)


def words(name: str) -> list[str]:
    """The words and numbers of `refreshTokenV2` or `DB_PASSWORD`, in lower case."""
    return [part.lower() for part in compiled(_PART).findall(name)]


def is_worded(value: str) -> bool:
    """Whether a value is mostly words, as names in code are."""
    parts = [part for part in words(value) if not part.isdigit()]
    return _spoken(parts) >= 0.75 * sum(map(len, parts))


def is_random(value: str) -> bool:
    """Whether a value looks generated: few words, and many changes between digits and cases."""
    if len(value) < 10 or not value.isascii() or not any(map(str.isalpha, value)):
        return False
    if is_hex(value) or is_uuid(value):
        return True
    parts = words(value)
    changes = len(parts) - len(compiled(r"[A-Za-z\d]+").findall(value))
    size = sum(map(len, parts))
    letters = [part for part in parts if not part.isdigit()]
    if not changes:
        return len(parts) == 1 and size >= 16 and not _spoken(letters)
    long_words = _spoken([part for part in letters if len(part) > 3])
    return changes >= max(3, size / 6) and _spoken(letters) < 0.65 * size and long_words < size / 2


def is_hex(value: str) -> bool:
    return bool(compiled(_HEX).fullmatch(value))


def is_uuid(value: str) -> bool:
    return bool(compiled(_UUID).fullmatch(value))


def is_identifier(value: str) -> bool:
    """Whether a value has the form of a commit hash, a SHA-256 digest or a UUID."""
    return is_uuid(value) or (is_hex(value) and (len(value) <= 12 or len(value) in (40, 64)))


def is_chosen(value: str) -> bool:
    """Whether a word in a sentence looks like a password: `Soleil2026!`, and not `argon2id`."""
    if len(value) < 6 or (compiled(_TECHNICAL).match(value) and not is_random(value)):
        return False
    return bool(compiled(r"\d|\w[!@#$%^&*+]\w").search(value)) or is_jumbled(value)


def is_jumbled(value: str) -> bool:
    """A weaker sign than `is_random`, for a value whose name already says what it is."""
    is_mixed = len(value) >= 12 and value not in (value.lower(), value.upper()) and value.isascii()
    is_encoded = bool(compiled(r"(?=.*\d)(?=.*[+/])[A-Za-z\d+/]{32,}=*").fullmatch(value))
    return is_random(value) or (is_mixed and (is_encoded or not is_worded(value)))


def is_code(value: str) -> bool:
    """Whether a value without quotes is an expression that fetches the real one."""
    is_password = compiled(r"(?:[A-Z][a-z]+\.)+[A-Z][a-z]+\d$").match(value)
    return bool(compiled(_CODE).match(value)) and is_worded(value) and not is_password


def is_reference(value: str, quote: str = "") -> bool:
    """Whether a value names a variable, a file or a slot to fill."""
    if _only_looks_like_a_variable(value, quote):
        return False
    if compiled(_REFERENCE).match(value):
        return True
    if compiled(_FILE).match(value):
        return "." in value or not is_random(value)
    if compiled(_TEMPLATE).match(value):
        return is_worded(value) and not compiled(r"\d\d|^\[.*\d").search(value)
    return bool(compiled(_CONSTANT).match(value)) and not is_random(value)


def stands_in(value: str, quote: str = "") -> bool:
    """Whether a value is a reference or a placeholder, and so no secret wherever it stands."""
    if is_reference(value, quote):
        return True
    parts = words(value)
    if _EXAMPLE_WORDS.intersection(parts) and is_worded(value):
        return True
    if not compiled(r"[\w .:/-]+\W*").fullmatch(value):
        return False
    if compiled(_RUN_TOGETHER).fullmatch(value):
        return True
    return _is_generic(parts)


def _only_looks_like_a_variable(value: str, quote: str) -> bool:
    """Whether a `$` or a `%` is a letter of a password, as in `$uperS3cret9`.

    Single quotes expand nothing, but may stand inside double ones: `'$DB_PASSWORD'` is a variable.
    """
    if not compiled(r"(?=%|.*\$)[\w$!@#%^&*+?.-]{5,}").fullmatch(value):
        return False
    spelling = compiled(_NUMBERED_WORD).sub("", value[1:])
    if value[0] in "$%" and compiled(_PASSWORD_SPELLING).match(spelling):
        return True
    if quote != "'" or "$" not in value or compiled(r"\$[A-Z][A-Z\d]+").fullmatch(value):
        return False
    return not any(map(_is_usual_variable, compiled(r"\$([A-Za-z_]\w+)").findall(value)))


def _is_usual_variable(name: str) -> bool:
    is_one_case = name.isupper() or name.islower()
    return (is_one_case and "_" in name) or _is_generic(words(name))


def _is_generic(parts: list[str]) -> bool:
    return _GENERIC_WORDS.issuperset(part for part in parts if part not in ("1", "2"))


def _spoken(parts: list[str]) -> int:
    return sum(len(part) for part in parts if compiled(_SPEAKABLE).fullmatch(part))
