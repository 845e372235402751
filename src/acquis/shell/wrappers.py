"""Programs that run another command: `sudo`, `timeout`, `uv run`, `bash -c` and the like."""

from collections.abc import Iterator
from functools import lru_cache

Words = tuple[str, ...]

_UV_OPTIONS = (
    "-p -w --python --with --with-requirements --with-editable --from --project --directory "
    "--package --extra --group --only-group --no-group --env-file --index --index-url"
)
# Each wrapper, with those of its options that take the next word as their value.
_WRAPPERS = {
    "builtin": "",
    "bun x": "-p --package",
    "bundle exec": "",
    "bunx": "-p --package",
    "caffeinate": "-t -w",
    "command": "",
    "conda run": "-n -p --name --prefix --cwd",
    "corepack": "",
    "cross-env": "",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "gtimeout": "-k -s --kill-after --signal",
    "hatch run": "",
    "nice": "-n",
    "nohup": "",
    "npm exec": "-p -w --package --workspace",
    "npx": "-p -w --package --workspace",
    "pdm run": "-p",
    "pipenv run": "",
    "pipx run": "--spec --python",
    "pixi run": "-e --environment",
    "pnpm dlx": "--package",
    "pnpm exec": "",
    "pnpx": "--package",
    "poetry run": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -p -C -D --user --group --chdir",
    "time": "-f -o",
    "timeout": "-k -s --kill-after --signal",
    "uv run": _UV_OPTIONS,
    "uvx": _UV_OPTIONS,
    "watch": "-n --interval",
    "xargs": "-I -J -L -n -P -d -E -s -a",
    "xvfb-run": "-n -s",
    "yarn dlx": "-p --package",
    "yarn exec": "",
}
_COMPOSE = "-f= --file= -p= --project-name= --profile= --env-file= --project-directory="
_GRADLE = "-p= --project-dir= -q --quiet -i --info -s --stacktrace --no-daemon --offline --console="
_MAVEN = "-f= --file= -pl= --projects= -s= -T= -P= -am -B --batch-mode -ntp -q -e -o -U -V"
# Options that may stand before a subcommand and leave its job as it is. Those with `=` take a value,
# and those with `*` may go on in any way.
_GLOBAL_OPTIONS = {
    "apt": "-y -q -qq",
    "apt-get": "-y -q -qq",
    "aws": "--profile= --region= --output= --endpoint-url= --no-cli-pager",
    "bun": "--cwd= --filter= --bun",
    "cargo": "-q --quiet --locked --offline +*",
    "docker": "-H= --host= --context=",
    "docker compose": _COMPOSE,
    "docker-compose": _COMPOSE,
    "gh": "-R= --repo=",
    "git": "-C= -c= --git-dir= --work-tree= -P --no-pager --no-optional-locks",
    "go": "-C=",
    **dict.fromkeys(("gradle", "gradlew"), f"{_GRADLE} -D* -P*"),
    "helm": "-n= --namespace= --kube-context= --kubeconfig=",
    "kubectl": "-n= --namespace= --context= --kubeconfig=",
    "make": "-C= --directory= -s",
    **dict.fromkeys(("mvn", "mvnw"), f"{_MAVEN} -D* -P*"),
    "npm": "--prefix= -w= --workspace= -s --silent",
    "pip": "-q --quiet --no-cache-dir --disable-pip-version-check",
    "pnpm": "-C= --dir= -F= --filter= -r --recursive -w -s --silent",
    "poetry": "-C= --directory=",
    "terraform": "-chdir=",
    "uv": "--directory= --project= -q --quiet",
    "yarn": "--cwd= -s --silent",
}
_REPEATERS = ("xargs", "watch", "find", "setsid")  # their status is not that of one run
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
# Programs that are also installed under a name that ends in their version. `base64` is not one.
_VERSIONED = ("python", "pip", "pypy", "ipython", "ruby", "gem", "php", "perl", "lua")
_MAX_LAYERS = 8


def program(words: Words) -> str:
    """The name of a command's program, without its folder."""
    return words[0].rpartition("/")[2] if words else ""


def plainer_names(word: str) -> list[str]:
    """`python3` and `python` for `python3.12`. None for a name without a version."""
    stem = word.rstrip("0123456789.")
    if stem == word or stem.rpartition("/")[2] not in _VERSIONED:
        return []
    major = stem + word[len(stem) :].partition(".")[0]
    return [stem] if major == word else [major, stem]


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    name = name.removesuffix("+")
    if name.endswith("]"):
        name = name.partition("[")[0]
    return bool(equals) and name.isascii() and name.isidentifier()


def layers(words: Words) -> Iterator[Words]:
    """A command, then the one that it runs, and so on inward."""
    for _ in range(_MAX_LAYERS):
        if not words:
            return
        yield words
        words = wrapped(words)


@lru_cache(maxsize=256)
def wrapped(words: Words) -> Words:
    """The command that this one runs. It is empty if this one is no wrapper."""
    name = program(words)
    if name.rstrip("0123456789.") in ("python", "py", "pypy"):
        return _module(words)
    if name == "find":
        return _executed_by_find(words)
    if name == "command" and words[1:2] in (("-v",), ("-V",)):
        return ()
    if name in _WRAPPERS:
        rest = _after_options(words[1:], _WRAPPERS[name])
        return rest[1:] if name in ("timeout", "gtimeout") else rest
    words = without_global_options(words)
    if len(words) > 2 and (name := f"{name} {words[1]}") in _WRAPPERS:
        return _after_options(words[2:], _WRAPPERS[name])
    return ()


def without_global_options(words: Words) -> Words:
    """`git push` for `git -C api push`."""
    name = program(words)
    if name not in _GLOBAL_OPTIONS:
        return words
    rest = _after_global_options(words[1:], name)
    if rest and (group := f"{name} {rest[0]}") in _GLOBAL_OPTIONS:
        rest = (rest[0], *_after_global_options(rest[1:], group))
    return (words[0], *rest)


def _after_global_options(words: Words, owner: str) -> Words:
    options, at = _GLOBAL_OPTIONS[owner].split(), 0
    starts = tuple(option[:-1] for option in options if option.endswith("*"))
    while at < len(words):
        name, equals, _ = words[at].partition("=")
        if not equals and f"{name}=" in options:
            at += 2
        elif name + equals in options or name.startswith(starts):
            at += 1
        else:
            break
    return words[at:]


def assignments(words: Words) -> list[str]:
    """Those that wrappers make for the command inside, as in `env TZ=UTC pytest`."""
    *_, innermost = words, *layers(words)
    return [word for word in words[: len(words) - len(innermost)] if is_assignment(word)]


def passes_status_on(words: Words) -> bool:
    """Whether a command's exit status is that of one run of its innermost layer."""
    return not any(program(layer) in _REPEATERS for layer in layers(words))


def inline_script(words: Words) -> str | None:
    """The script of `bash -c`, or of its like."""
    options, operands = shell_arguments(words) or ((), ())
    if operands and "c" in _letters(options):
        return operands[0]
    return None


def runs_its_input(words: Words) -> bool:
    """Whether a command is a shell that takes its script from a here-document or a pipe."""
    if (arguments := shell_arguments(words)) is None:
        return False
    options, operands = arguments
    return not operands or "s" in _letters(options)


def shell_arguments(words: Words) -> tuple[Words, Words] | None:
    """The options and the operands of the shell that a command starts to run something."""
    for layer in layers(words):
        if program(layer) in _SHELLS:
            at = 1
            while at < len(layer) and layer[at].startswith(("-", "+")):
                at += 2 if layer[at].endswith(("o", "O")) else 1
            if "n" not in _letters(layer[1:at]):  # which only checks the syntax
                return layer[1:at], layer[at:]
    return None


def _letters(options: Words) -> str:
    return "".join(option for option in options if option[:1] == "-" and option[:2] != "--")


def _after_options(words: Words, with_value: str) -> Words:
    options, at = with_value.split(), 0
    while at < len(words) and (words[at].startswith("-") or is_assignment(words[at])):
        at += 2 if words[at] in options else 1
    return words[at:]


def _module(words: Words) -> Words:
    at = 1
    while at < len(words) and words[at].startswith("-") and words[at] not in ("-c", "-"):
        if words[at] == "-m":
            return words[at + 1 :]
        if words[at].startswith("-m"):
            return (words[at][2:], *words[at + 1 :])
        at += 2 if words[at] in ("-W", "-X") else 1
    return ()


def _executed_by_find(words: Words) -> Words:
    start = next((at + 1 for at, word in enumerate(words) if word in ("-exec", "-execdir")), 0)
    if not start:
        return ()
    end = next((at for at in range(start, len(words)) if words[at] in (";", "+")), len(words))
    return words[start:end]
