"""Secrets known by where they stand: in an address, a header, a command or a call."""

import re
from collections.abc import Callable, Iterator

from acquis.safety.signs import Sign, Span, compiled
from acquis.safety.values import is_chosen, is_jumbled, is_random, stands_in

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
    r"://(?P<user>[^\s/:@\[]{0,100}|[^\s/:\[]{1,100}(?=:[^\s/]{1,200}@)):(?!\d{1,5}[/?#,\"'])"
    r"(?P<value>[^\s/]{1,2000}|[^\s@:]{1,200})@[\w\[$<{]",
)
# With both, it runs to the last `@` before what is plainly a host, a query or a package's scope.
_HOST = (
    r"(?:[a-z\d.-]{1,100}\.(?:[a-z]{2,20}|\d{1,3})|localhost|[\w.-]{1,100}:\d{2,5})(?![^/\s\"'])"
)
_BEFORE_QUERY = r"(?!://|\?\w{2,40}=)[^\s\"'`,;]"
_TANGLED_URL = Sign(
    ("://",),
    r"://(?P<user>[^\s/:@\[]{0,100}+):(?!\d{1,5}[/?#,\"'])"
    rf"(?P<value>(?:(?!@{_HOST}|/@[a-z-]{{1,40}}/){_BEFORE_QUERY}){{1,200}})@[\w\[$<{{]",
)
# A database's path holds no `@`, so there the last one ends the password, whatever precedes it.
_DATABASES = ("postgres", "mysql", "mariadb", "mssql", "mongodb", "redis", "amqp")
_DATABASE_URL = Sign(
    _DATABASES,
    rf"(?:{'|'.join(_DATABASES)})[\w+]{{0,20}}+://(?P<user>[\w-]{{0,100}}+):"
    rf"(?P<value>(?:{_BEFORE_QUERY}){{1,200}})@[\w\[$<{{]",
)
_URL_TOKEN = Sign(
    ("://", "sig=", "signature=", "cookie"),
    r"(?i)(?:://(?=\w{20,200}(?::x-oauth-basic)?@)|[?&](?:sig|[\w-]{0,10}signature|appid|code)="
    r"|cookie: ?[\w.-]{1,40}=)(?P<value>[\w%+.=-]{16,})",
)
_SESSION_COOKIE = Sign(
    ("cookie", "curl"),
    r"(?i)(?:cookie[\"']?[: =]| -b) ?[\"']?(?:[^\s;]{1,200}; ?){0,8}?"
    r"[\w.-]{0,30}(?:sess|sid)[\w.-]{0,30}=(?P<value>[\w%+.=:/-]{16,})",
)
_HEADER = Sign(
    ("bearer", "authorization"),
    r"(?i)(?:\bbearer|authorization[\"']?\]?[ \t]?[:=,][ \t]?[\"']?(?:basic|token|api-?key|bot))"
    r"[ \t]{1,4}(?P<value>[\w~+/-][\w.~+/|-]{6,}[\w~+/-]=*)",
)

_SPACE = r"(?:[ \t]|\\\r?\n){1,40}+"
_ARGUMENTS = r"(?:\\\r?\n|;(?= ?[a-z_-]{1,30}=)|(?!&&|\. )[^\n|;`]){0,400}?"
_BARE = r"(?:(?!\\n)[^\s\"'`]){3,}+"
_QUOTED = r"(?P<quote>[\"'])(?P<quoted>(?:''(?![\s;,)]|\Z)|(?!(?P=quote))[^\n]){3,200}+)(?P=quote)"
_WORD = rf"(?:\\?{_QUOTED}|[\"']?(?P<value>(?!-[a-z-]){_BARE}))"
_PAIR = (
    r"(?:(?P<quote>[\"'])[^\s:\"']{0,100}:(?P<quoted>(?:(?!(?P=quote))[^\n]){3,200}+)"
    rf"|[^\s:]{{1,100}}:[\"']?(?P<value>{_BARE}))"
)


def _option(programs: str, option: str, value: str = _WORD) -> Sign:
    """The value of an option, anywhere in a command of one of these programs."""
    hints = tuple(programs.split("|"))
    start = r"(?:(?<![\w./=-])|(?<=bin/)|(?<=\\n))(?<!--name )"
    return Sign(
        hints, rf"{start}(?:{programs})(?:\.exe)?(?=\s){_ARGUMENTS}(?<=\s)(?:{option}){value}"
    )


_LOGINS = (
    _option("curl", rf"-[a-zA-Z]{{0,6}}?[uU](?:{_SPACE})?|--(?:proxy-)?user(?:=|{_SPACE})", _PAIR),
    _option("curl", r"-u [\"']?", r"(?P<value>[\w-]{20,200}):(?![^\s\"'])"),  # a key as the user
    _option("http|xh", rf"(?:-a|--auth)(?:=|{_SPACE})", _PAIR),
    _option("mysql|mysqldump|mysqladmin|mysqlsh|mariadb|mariadb-dump", "-p(?!rint|ath|erm|rune)"),
    _option("7z|7za|unrar", "-p"),
    _option("redis-cli|valkey-cli|keydb-cli", rf"(?:-a|AUTH){_SPACE}"),
    _option("mongo|mongosh|mongodump|mongorestore|mongoimport|cqlsh|cypher-shell", rf"-p{_SPACE}"),
    _option("docker login|podman login|registry login|az login|oc login", rf"-p(?:{_SPACE})?"),
    _option("sqlcmd|bcp|zip|unzip|mosquitto_pub|mosquitto_sub|ipmitool", rf"-P{_SPACE}"),
    _option("ldapsearch|ldapadd|ldapmodify|ldapwhoami|add-generic-password", rf"-w{_SPACE}"),
    _option("smbclient|rpcclient", rf"-U{_SPACE}[\"']?[^\s%]{{1,100}}%"),
    _option("sqlplus|expdp|impdp", r"\w{1,40}/(?=\S{1,200}@)", r"(?P<value>[^\s@]{3,200})"),
    _option("lftp", r"-u [^\s,]{1,100},"),
    _option("net use", r"/user:\S{1,100} (?!/)"),
    Sign(("securestring",), rf"(?i)convertto-securestring (?:-string )?{_QUOTED}"),
    Sign(("getconnection(",), rf"getConnection\([^\n,]{{1,300}},[^\n,]{{1,100}}, ?{_QUOTED}"),
    Sign(
        ("value",),  # a pair whose name comes second
        r"(?:- |\{\s{0,40}+)[\"']?value[\"']?: ?(?=[^\n{}]{3,200}?(?:,\s{0,40}+|\n {1,40}+)"
        rf"[\"']?name[\"']?: ?[\"']?\w{{0,60}}(?:PASSWORD|SECRET|TOKEN|_KEY)\b){_WORD}",
    ),
    _option("openssl", r"(?:-k |pass:)"),
    _option("ssh-keygen", rf"-[NP]{_SPACE}"),
    _option("rabbitmqctl", r"(?:add_user|change_password) \S{1,100} "),
    _option("htpasswd", r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:[^\s|>]{1,200} ){1,2}(?![|>])"),
    _option("secret set", rf"(?:-b|--body){_SPACE}"),
    _option("mc alias set", r"https?://\S{1,200} \S{1,100} "),
    Sign(("sshpass",), rf"\bsshpass -p(?:{_SPACE})?{_WORD}"),
    Sign(
        ("-stdin", "sudo -s", "chpasswd", "--with-token"),
        rf"\b(?:echo|printf)(?: -n| [\"']?%s(?:\\n)?[\"']?)? "
        rf"(?=[^\n|]{{3,200}}\| ?(?:sudo -S|(?:sudo )?chpasswd"
        rf"|[^\n|]{{0,200}}--(?:password-stdin|with-token))){_WORD}",
    ),
    Sign(("@tcp(", "@unix("), r"(?<=\w):(?P<value>[^\s:]{1,200})@(?:tcp|unix)\("),
    Sign(("jdbc:oracle:",), r"jdbc:oracle:\w{1,8}:\w{1,40}/(?P<value>[^\s@]{3,200})@"),
    Sign(("machine ",), rf"\bmachine \S{{1,200}}\s+login \S{{1,100}}\s+password {_WORD}"),
    Sign((":5432:",), r":5432:[\w*-]{1,64}:[\w*-]{1,64}:(?P<value>[^\s\"'`]{3,}+)"),
    Sign(
        ("identified ", "password"),
        r"(?i)(?:\bidentified (?:with \w{1,40} )?by |\b(?:with|encrypted|login|(?:user|role) \S{1,64})"
        rf"\s{{1,20}}password\s{{1,20}}|\bpassword(?: for \S{{1,100}} = | = (?=n')|\())n?{_QUOTED}",
    ),
    Sign(
        ("auth", "login(", "credential("),
        r"(?i)(?:auth ?= ?|basic_?auth\w{0,20}|\.login|credential)\( ?[^\n,()]{1,100}, ?" + _QUOTED,
    ),
)
_LOGIN_IN_PROSE = Sign(
    ("credentials", "creds", "login", "log in", "identifiants"),
    r"(?i)\b(?:credentials|creds|log ?in|identifiants)(?: ?:| are| is| with| as| sont) `?"
    r"[\w.@-]{1,60}(?::|`? ?/ ?`?)(?P<value>[^\s\"'`/]{6,}+)(?!/)",
)
_OTHER_NAMES = "passwort kennwort contraseña senha wachtwoord hasło пароль 密码 パスワード 비밀번호"
_IN_OTHER_LANGUAGES = Sign(
    tuple(_OTHER_NAMES.split()),
    rf"(?iu:{_OTHER_NAMES.replace(' ', '|')})[\"']? ?[:：=] ?(?=[!-~]{{6}}){_WORD}",
)
# Other words stand in these places too, so the value has to look generated.
_DOUBTFUL = (
    _option("vault|wandb|cargo", "login "),
    _option("user-secrets", r"set \S{1,100} "),
    Sign(
        ("password", "token", "secret", "api key"),  # as a label or a heading, on the line above
        r"(?im)(?:password|token|secret|api key)(?: is)?[:*]{0,3}\n\s{0,20}+(?:```\w{0,10}\n *+)?"
        r"`?(?P<value>[\w!#$%&*+-]{12,200}+)`?$",
    ),
    Sign(("auth ",), rf"(?m)(?:^|> )AUTH (?:[a-z]{{1,40}} )?(?P<value>{_BARE})$"),
)
_USER_AND_PASSWORD = Sign(
    (" -p ",),
    rf" (?:-u|--user(?:name)?) \S{{1,100}} -p {_WORD}",  # of any program
)
_REFUSED_VALUE = Sign(
    ("invalid value", "invalid argument"),  # a parser repeats the value, then names the option
    rf"(?i)invalid (?:value|argument) (?=[^\n]{{5,200}}? for (?:flag |option )?[\"']?-"
    rf"[\w-]{{0,40}}(?:password|passphrase|secret|token|api-key)(?![\w-])){_QUOTED}",
)
_BETWEEN_ARGUMENTS = r"(?<=[^\s,])[\"'], ?[\"']"
_PORTS = r"\S*:\d{2,5}(?:-\d{2,5})?(?:/(?:tc|ud)p)?|\d{2,5}:\S*|330\d|2701\d"
_PROSE = r"^[\w-]+ (?:[a-z]+,? ){0,6}?(?:the|and|then|or|with|is|takes|use) (?:[a-z]+,? )*+-"


def placed_secrets(text: str, lowered: str) -> Iterator[Span]:
    yield from _in_places(text, lowered)
    if compiled(f"{_BETWEEN_ARGUMENTS}-").search(text):
        yield from _in_listed_commands(text)


def _in_listed_commands(text: str) -> Iterator[Span]:
    """Programs print a command as a list, `['mysql', '-p…']`. Read it as it would be typed."""
    gaps = compiled(_BETWEEN_ARGUMENTS)
    dropped = {n for gap in gaps.finditer(text) for n in range(gap.start() + 1, gap.end())}
    origin = [n for n in range(len(text) + 1) if n not in dropped]
    typed = gaps.sub(" ", text)
    for start, end, kind in _in_places(typed, typed.lower()):
        yield origin[start], origin[end], kind


def _in_places(text: str, lowered: str) -> Iterator[Span]:
    for kind, sign, is_real in _PLACES:
        for match in sign.matches(text, lowered):
            group = match.lastgroup or 0
            value = match[group].rstrip(".,;\\") if group == "value" else match[group]
            if value and is_real(value if group == 0 else value[:200], match):
                yield match.start(group), match.start(group) + len(value), kind


def _is_key_block(value: str, _: re.Match[str]) -> bool:
    return bool(compiled(r"[A-Za-z0-9+/]{16}|\n[A-Za-z0-9+/=]{4,}\n").search(value))


def _is_url_password(value: str, match: re.Match[str]) -> bool:
    """Examples come in pairs, such as `user:secret` and `shop:shop`."""
    if value == "secret" and not match["user"]:
        return True
    return value != match["user"] and not stands_in(value)


def _is_header_value(value: str, match: re.Match[str]) -> bool:
    encoded = "basic" in match[0][:30].lower() and not value[1:].islower()
    return not stands_in(value) and (encoded or is_jumbled(value))


def _is_login(value: str, match: re.Match[str]) -> bool:
    if compiled(_PROSE).search(match[0][: match.start(match.lastgroup or 0) - match.start()]):
        return _is_chosen(value, match)  # the option may be another program's
    quote = match.groupdict().get("quote") or ""
    return not (stands_in(value, quote) or compiled(_PORTS).fullmatch(value.rstrip(")")))


def _is_generated(value: str, _: re.Match[str]) -> bool:
    return is_jumbled(value) and not stands_in(value)


def _is_chosen(value: str, _: re.Match[str]) -> bool:
    return is_chosen(value) and not stands_in(value) and not compiled(_PORTS).fullmatch(value)


def _is_password_of_user(value: str, match: re.Match[str]) -> bool:
    """MySQL's `-p` asks for the password, and a database's name may follow it."""
    is_mysql = "mysql" in match.string[max(match.start() - 60, 0) : match.start()]
    is_database = is_mysql and compiled(r"[a-z]+(?:_[a-z\d]+)+").fullmatch(value)
    return _is_chosen(value, match) and not is_database


# Places where a secret may stand, each with the test that tells it from an example.
_PLACES: tuple[tuple[str, Sign, Callable[[str, re.Match[str]], bool]], ...] = (
    ("private key", _PRIVATE_KEY, _is_key_block),
    ("password in a URL", _URL, _is_url_password),
    ("password in a URL", _TANGLED_URL, _is_url_password),
    ("password in a URL", _DATABASE_URL, _is_url_password),
    ("key or token", _URL_TOKEN, lambda value, _: is_random(value)),
    *(("key or token", sign, _is_generated) for sign in (_SESSION_COOKIE, *_DOUBTFUL)),
    ("authorization header", _HEADER, _is_header_value),
    *(("password", sign, _is_login) for sign in _LOGINS),
    ("password", _LOGIN_IN_PROSE, _is_chosen),
    ("password", _IN_OTHER_LANGUAGES, _is_chosen),
    ("password", _USER_AND_PASSWORD, _is_password_of_user),
    ("password", _REFUSED_VALUE, _is_login),
)
