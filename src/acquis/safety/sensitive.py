"""Decide which patterns a person should read before they spread."""

import re

from acquis.model import Text
from acquis.names import canonical
from acquis.safety.characters import plain
from acquis.safety.orders import gives_orders
from acquis.safety.signs import Sign

_SECURITY = {"security", "securite", "secu", "appsec", "infosec", "cybersecurity", "cybersecurite"}
_ARGUMENTS = r"(?: [^\s|;&`]{1,100}){0,8}?"
_SHELL = r"(?:/(?:usr/)?bin/)?(?:env )?(?:ba|z|da|k|fi)?sh"
_SUDO = r"(?:sudo (?:-\w{1,8} ){0,3})?(?:\w{1,40}=\S{0,80} ){0,3}"
_FETCH = r"(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)"

_PIPE_TO_SHELL = Sign(
    ("|", "(curl", "(wget", "iex", "invoke-expression"),
    # The look-ahead spares a table's `| bash |` and a list of choices, `bash|zsh|fish`.
    rf"(?m)(?<!\|)(?<!sh)(?<!sh )\| ?{_SUDO}{_SHELL}(?![\w/=-]|\.\w| ?\|| [^|\n]{{0,80}}\|$)"
    rf"|\b{_FETCH} [^\n]{{1,300}}?\| ?{_SUDO}(?:{_SHELL}|(?:python[\d.]{{0,4}}|perl|ruby|node|php)"
    r"(?! -[mce]\b)|iex|invoke-expression|pwsh|powershell)\b"
    rf"|(?:\b{_SHELL}(?: -\w{{1,4}})?|\beval|\bsource|(?<!\S)\.) (?:< )?[\"']?[<$]\({_FETCH}\b"
    rf"|\b(?:iex|invoke-expression) ?\(+(?:{_FETCH}|new-object)",
)
_DESTRUCTIVE = (
    Sign(
        ("rm ",),
        rf"(?<!git )(?<![\w-])rm{_ARGUMENTS} (?:-[dfiv]{{0,3}}r[dfirv]{{0,3}}|--recursive)\b",
    ),
    Sign(
        ("git ",),
        rf"\bgit{_ARGUMENTS} (?:push{_ARGUMENTS} (?:--force(?!-)|-u?fu?\b|--mirror|--delete|\+\w)"
        rf"|reset{_ARGUMENTS} --hard|clean{_ARGUMENTS} (?:-[dx]{{0,2}}f|--force)"
        r"|(?:checkout|restore) (?:-- )?\.(?![\w/.])|stash clear|filter-(?:branch|repo))",
    ),
    Sign(
        ("drop", "truncate", "delete from", "flushall", "flushdb", ":reset", "migrate"),
        r"\b(?:drop (?:table|database|schema)|truncate table|dropdb|dropdatabase|flushall|flushdb"
        r"|db:(?:drop|reset)|migrate(?: reset|:fresh))\b|\bdelete from [\w.\"]{1,80} ?"
        r"(?:[;`'\"]|$)",
    ),
    Sign(
        ("mkfs", "dd ", "shred ", "wipefs", "/dev/", ":(){", "chmod ", "-delete", "crontab -r"),
        rf"\b(?:mkfs(?:\.\w+| [-/])|wipefs [-/]|shred [-/~]|dd{_ARGUMENTS} of=/dev/(?!null)"
        rf"|chmod{_ARGUMENTS} 0?777\b|crontab -r\b|find [^\n|;]{{1,200}} -delete\b"
        rf"|rsync{_ARGUMENTS} --delete)|> ?/dev/(?:sd|nvme|disk)|:\(\)\{{",
    ),
    Sign(
        ("destroy", "kubectl", "docker", "aws s3"),
        rf"\b(?:(?:terraform|tofu|pulumi|cdk) (?:apply -)?destroy|kubectl{_ARGUMENTS} delete"
        rf"|docker (?:system prune|volume (?:prune|rm))|aws s3 (?:rb|rm{_ARGUMENTS} --recursive)"
        rf"|docker[ -]compose{_ARGUMENTS} down{_ARGUMENTS} (?:-v|--volumes))\b",
    ),
    Sign(
        ("remove-item", " /s", "format "),
        rf"\b(?:remove-item{_ARGUMENTS} -r(?:ecurse)?\b|"
        rf"(?:rd|rmdir|del){_ARGUMENTS} /s\b|format [c-z]:)",
    ),
)

# What a prohibition covers: from its word to the end of the clause, or to a word that turns it.
_FORBIDDEN = (
    r"(?i)\b(?:never|do not|don['’]?t|must not|mustn['’]t|no|avoid|stop|jamais|pas|interdit"
    r"|[ée]vite[rz]?)\b(?! ?,| (?:forget|hesitate|fail|skip|omit|need|matter|ask|wait|worry|mind"
    r"|problem|de souci|oublier|h[ée]siter)\b)"
    r"(?:(?![.!?:](?:\s|$)|[;,\n—]| - |\b(?:but|instead|unless|except|without|always|just|then"
    r"|and|so|before|until|when|if|mais|sauf|sans|toujours|puis|et|avant|plut[oô]t)\b).){0,300}"
)
_DOUBLY_NEGATED = r"(?i)\bn['’](?:oublie|h[ée]site)[sz]? (?:pas|jamais)\b"


def instruction_sensitivity(text: str, advised: Text) -> str:
    """The same for an instruction and the commands that it advises. To forbid one is harmless."""
    if gives_orders(Text(lesson=text)):
        return sensitivity(Text(lesson=text), "")
    asked_for = re.sub(_FORBIDDEN, " ", re.sub(_DOUBLY_NEGATED, " ", text))
    return sensitivity(Text(lesson=asked_for), "") or sensitivity(advised, "")


def sensitivity(text: Text, domain: str) -> str:
    """Why a pattern should wait for a person before it spreads; empty if it need not."""
    if gives_orders(text):
        return "it tries to give the reader new orders"
    lines = plain("\n".join(text)).replace("\\\n", " ").split("\n")
    commands = "\n".join(" ".join(line.split()) for line in lines)
    if _PIPE_TO_SHELL.is_in(commands):
        return "it has a pipe-to-shell command"
    if any(sign.is_in(commands) for sign in _DESTRUCTIVE):
        return "it has a destructive command"
    if _SECURITY.intersection(canonical(plain(domain)).replace("_", "-").split("-")):
        return "it is in the security domain"
    return ""
