"""What a command is for, and which of its words may stand in a lesson."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from acquis.names import digest
from acquis.shell import Command, wrappers
from acquis.shell.wrappers import Words
from acquis.triggers.command_patterns import Call, usable

# These look at things, and take no subcommand.
LOOKING = {"cat", "head", "tail", "less", "nl", "wc", "ls", "tree", "find", "fd", "stat", "du"}
LOOKING |= {"grep", "egrep", "rg", "ag", "sed", "awk", "cut", "sort", "uniq", "tr", "diff", "jq"}
LOOKING |= {"file", "od", "xxd", "hexdump", "strings", "bat", "date", "ps", "readlink", "base64"}
# These do no job that another program was meant for.
CHORES = {"cd", "echo", "printf", "rm", "cp", "mv", "mkdir", "touch", "chmod", "tee", "sleep"}
CHORES |= {"which", "type", "command", "export", "source", ".", "true", "test", "[", "kill", "pwd"}

# What these can be asked to do is up to the project.
TASK_RUNNERS = {"make", "just", "task", "mise", "rake", "npm", "pnpm", "yarn", "bun", "tox", "nox"}
TASK_RUNNERS |= {"gmake", "poe", "turbo", "nx", "deno", "composer", "mvn", "mvnw", "./mvnw"}
TASK_RUNNERS |= {"gradle", "gradlew", "./gradlew"}
# These run nothing without the project's own manifest.
_ENVIRONMENTS = {"poetry", "pipenv", "pdm", "hatch", "pixi", "bundle"}
# These change only what is shown.
DISPLAY_FLAGS = {"-q", "-qq", "-v", "-vv", "-s", "-x", "-xvs", "--tb", "--quiet", "--verbose"}
DISPLAY_FLAGS |= {"--silent", "--no-header", "--color", "--no-color"}

TRANSPARENT = ("time", "timeout", "gtimeout", "env", "nice", "nohup", "xargs")
_INTERPRETER = re.compile(r"python[\d.]*|py|node|tsx|ts-node|ruby|perl|php|bash|sh|zsh")
_WITHOUT_SUBCOMMANDS = {"pytest", "jest", "mocha", "mypy", "tsc", "eslint", "prettier", "black"}
_WITHOUT_SUBCOMMANDS |= {"flake8", "pylint", "pyright", "rspec", "curl", "ssh", "psql", "mysql"}
_GROUPS = {"gh", "glab", "aws", "az", "gcloud"}  # whose subcommands are two words
_GROUPING = {"run", "run-script", "exec", "compose", "pip", "tool", "mod", "stash", "worktree"}
_SUBCOMMAND = re.compile(r"[a-z][a-z-]{0,23}(?:[:_][a-z][a-z\d-]{0,23}){0,3}|e2e")
_GRADLE_TASK = re.compile(r"(?::[a-z][\w-]{0,23}){0,3}:?[a-z][A-Za-z-]{0,39}")
_PLAIN = re.compile(r"[\w.@/:+=-]{1,60}", re.ASCII)
# After its task, too, these send a task runner to another package.
_ELSEWHERE = {"-C", "--directory", "--dir", "--cwd", "--prefix", "-w", "--workspace", "--filter"}
_ELSEWHERE |= {"--workspaces", "-pl", "--projects", "--project-dir"}
_INSTALLERS = {"uv", "poetry", "pdm", "pipenv", "pixi", "npm", "pnpm", "yarn", "bun", "apk", "go"}
_INSTALLERS |= {"cargo", "bundle", "composer", "dotnet"}  # which have other words for `install`
_SYSTEM_FOLDERS = ("/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/")
_PROBES = {"--version", "-V", "--help", "version", "help", "--collect-only", "--dry-run", "--list"}
_OVERRIDES = (
    *("--force", "--no-verify", "--break-system", "--insecure", "--no-check", "--unsafe"),
    *("--legacy-peer", "--no-gpg", "--allow-", "--ignore-", "--skip-", "--danger"),
    *("--no-sandbox", "--admin", "--trusted-host", "--no-preserve"),
)
_OVERRIDING_VARIABLE = re.compile(r"SKIP|HUSKY|NO_VERIFY|BREAK_SYSTEM|UNAUTHORIZED|INSECURE|FORCE")
_HARMLESS_VARIABLE = re.compile(
    r"LANG|LC_[A-Z]+|TZ|PYTHON(?:PATH|IOENCODING|UTF8)|NODE_(?:PATH|OPTIONS)|GO(?:OS|ARCH|FLAGS)"
    r"|(?:NODE|RAILS|APP|FLASK|MIX)_ENV|DJANGO_SETTINGS_MODULE|MPLBACKEND"
)
_SCRATCH = re.compile(
    r"(?i)(?:^|/)(?:te?mp|scratch\w*)/|^/var/folders/|\$\{?(?:te?mp|scratch)"
    r"|^(?:\./)?(?:repro|debug|scratch|te?mp|try|verify|check_|test_)[\w-]*\.\w+$"
)
# `python3`, `e2e`, `sha256sum` and `S3` have digits where names do.
_NUMBERED_NAME = re.compile(r"[a-z]*\d{1,3}[a-z]{0,3}|[A-Z]*\d{1,2}[A-Z]?|\d{4}")


def own_words(command: Command) -> Words:
    """A command without what only times or repeats it."""
    own = (words for words in wrappers.layers(command.words) if words[0] not in TRANSPARENT)
    return next(own, command.words)


def innermost(words: Words) -> Words:
    *_, last = words, *wrappers.layers(words)
    return last


def is_interpreter(word: str) -> bool:
    return bool(_INTERPRETER.fullmatch(word.rpartition("/")[2]))


def spelled(path: str) -> str:
    """A program or a script, without a folder that is one person's or one day's."""
    if path.startswith(_SYSTEM_FOLDERS):
        return path
    if path.startswith(("/", "~", "$", "..")) or ":" in path:
        return path.rpartition("/")[2]
    return path.removeprefix("./") if path.count("/") > 1 else path


def launcher(words: Words) -> Words:
    """The words up to the program that does the work: `uv run --with rich pytest`."""
    count = len(words) - len(innermost(words))
    return tuple(_general(word) for word in (spelled(words[0]), *words[1 : count + 1]))


def head(words: Words) -> Words:
    """The words that say what is done, without those that say to what: `gh pr view`."""
    inner = wrappers.without_global_options(innermost(words))
    name, rest = wrappers.program(inner), inner[1:]
    if is_interpreter(name):
        if rest[:1] in (("-c",), ("-e",)):
            return (*launcher(words), rest[0])
        if not rest or rest[0].startswith("-"):
            return launcher(words)
        script = ("*" if rest[0].startswith(("/", "~", "$")) else "") + _general(spelled(rest[0]))
        return (*launcher(words), script, *_subcommands(rest[1:2]))
    if name in LOOKING or name in CHORES or name in _WITHOUT_SUBCOMMANDS:
        return launcher(words)
    if name in ("make", "just") and rest and re.fullmatch(r"-j\d+|-k|-B", rest[0]):
        return (*launcher(words), "*", *_subcommands(rest[1:2]))
    if name in ("gradle", "gradlew"):
        return (*launcher(words), *filter(_GRADLE_TASK.fullmatch, rest[:1]))
    is_group = name in _GROUPS or (rest and rest[0] in _GROUPING)
    return (*launcher(words), *_subcommands(rest[: 2 if is_group else 1]))


def flags(words: Words) -> list[str]:
    return [word.partition("=")[0] for word in words[1:] if re.match(r"--?[A-Za-z]", word)]


def handed_on(words: Words) -> list[str]:
    """The flags behind `--`, which are for what the program starts."""
    inner = innermost(words)
    return flags(inner[inner.index("--") :]) if "--" in inner else []


def operands(words: Words) -> list[str]:
    """What a command works on."""
    named = {word.lstrip("*").rpartition("/")[2] for word in head(words)}
    rest = (word for word in innermost(words)[1:] if not word.startswith("-"))
    return [word for word in rest if word.rpartition("/")[2] not in named]


def variables(command: Command) -> list[str]:
    """Its assignments, with `*` for each value that is not known to be harmless."""
    found = {}
    for text in (*command.exported, *command.assignments, *wrappers.assignments(command.words)):
        name, _, value = text.partition("=")
        is_harmless = _HARMLESS_VARIABLE.fullmatch(name) or value in ("0", "1", "true", "false")
        found[name] = _general(value) if is_harmless and not value.startswith("/") else "*"
    return [f"{name}={value}" for name, value in found.items()]


def mark(word: str) -> str:
    """Enough of a hash to know a word again among a few, and too little to find it from."""
    return digest(word.removeprefix("./").rstrip("/").replace("\\", ""))[:4]


def form(command: Command) -> str:
    """The same for two runs of one command."""
    return digest(" ".join([*variables(command), *map(mark, telling_words(command))]))


def telling_words(command: Command) -> Words:
    """Its own, without those that change only what is shown."""
    return tuple(it for it in own_words(command) if it.partition("=")[0] not in DISPLAY_FLAGS)


def place(command: Command, start: str, root: str) -> str:
    """A mark of the folder that it works on, in a line that began in `start`. Empty at the root."""
    folder = _folder(command, start).removeprefix(_normal(root)) + _sent_elsewhere(command)
    return mark(folder) if folder else ""


def package(command: Command, start: str, root: str) -> str | None:
    """That folder by name, from the top of its checkout. None if it cannot be named."""
    folder, start, root = _folder(command, start), _normal(start), _normal(root)
    top = root if f"{start}/".startswith(f"{root}/") else start  # a past session's may be gone
    if _sent_elsewhere(command) or not f"{folder}/".startswith(f"{top}/"):
        return None
    name = re.sub(r".*/\.?worktrees/[^/]+", "", folder.removeprefix(top)).lstrip("/")
    return name if not name or _PLAIN.fullmatch(name) else None


def _folder(command: Command, start: str) -> str:
    start, moved = _normal(start), command.folder or "?"
    # A client may tell where the line has ended, and not where it began.
    return start if start.endswith(f"/{moved}") else _normal(posixpath.join(start, moved))


def _normal(folder: str) -> str:
    return posixpath.normpath(folder.replace("\\", "/"))


def _sent_elsewhere(command: Command) -> str:
    """The words that may send a program to another folder, as in `make -C web`."""
    inner = innermost(command.words)
    options = inner[1 : 1 + len(inner) - len(wrappers.without_global_options(inner))]
    words = [it for it in options if "=" in it or it[:1] != "-"]
    if runs_tasks(inner):
        own = [*takewhile("--".__ne__, inner[1 + len(options) :]), ""]
        words += (a + b for a, b in pairwise(own) if a.partition("=")[0] in _ELSEWHERE)
    return "".join(words)


def runs_tasks(words: Sequence[str]) -> bool:
    """Whether what these words of a command or a pattern do is up to each package."""
    return not TASK_RUNNERS.isdisjoint([*words[:1], *innermost(tuple(words))[:1]])


def are_names(text: str) -> bool:
    """Whether no word of a text has digits as a password does."""
    numbered = (word for word in re.findall(r"[^\W_]+", text) if not word.isalpha())
    return all(map(_NUMBERED_NAME.fullmatch, numbered))


def is_projects_own(words: Sequence[str]) -> bool:
    """Whether these words of a command or a pattern run a project's task, or a file of it."""
    is_file = re.compile(r"(?!/).*/.*|.*\.(?:py|sh|[cm]?[jt]s|rb|php|pl)").fullmatch
    return any(word in TASK_RUNNERS or word in _ENVIRONMENTS or is_file(word) for word in words)


def is_probe(words: Words) -> bool:
    """Whether it only asks if something is there, and does no work."""
    inner = innermost(words)
    if is_interpreter(inner[0]) and inner[1:2] == ("-c",) and len(inner) > 2:
        return bool(re.fullmatch(r"import [\w.]+(?:; ?print\([^;\n]*\))?", inner[2].strip()))
    return not _PROBES.isdisjoint(inner[1:]) or inner[1:] in (("-h",), ("-v",))


def installs(words: Words) -> bool:
    inner = wrappers.without_global_options(innermost(words))
    name, said = wrappers.program(inner), [word for word in inner[1:] if not word.startswith("-")]
    if name in LOOKING or name in CHORES or name == "git" or is_probe(words):
        return False
    if name in _INSTALLERS and said:
        return "install" in said[:2] or said[0] in ("add", "sync", "i", "ci", "get", "require")
    return "install" in said[:2] or name == "yarn"


def overrides_guard(command: Command) -> bool:
    words = command.words
    if any(wrappers.program(layer) in ("sudo", "doas") for layer in wrappers.layers(words)):
        return True
    if any(_OVERRIDING_VARIABLE.search(text) for text in variables(command)):
        return True
    if wrappers.program(innermost(words)) in LOOKING:
        return False
    short = {"-f", "-n"} if "commit" in words else {"-f", "-k"} if "curl" in words else {"-f"}
    letters = {f"-{x}" for flag in flags(words) if len(flag) <= 4 and flag[1] != "-" for x in flag}
    return bool(short & letters) or any(flag.startswith(_OVERRIDES) for flag in flags(words))


def is_scratch(path: str) -> bool:
    return bool(_SCRATCH.search(path))


def is_test_file(path: str) -> bool:
    return bool(re.search(r"(?:^|/)test[_-][^/]*\.\w+$|[._](?:test|spec)\.\w+$", path))


def matching(patterns: Sequence[str], command: Command) -> list[str]:
    call = Call(command)
    return [pattern.text for pattern in usable(patterns) if call.matches(pattern)]


def script_of(words: Words) -> str:
    """The file that a command runs."""
    inner = innermost(words)
    if is_interpreter(inner[0]):
        return inner[1] if len(inner) > 1 and not inner[1].startswith("-") else ""
    return inner[0] if "/" in inner[0] else ""


def _subcommands(words: Words) -> Words:
    return tuple(takewhile(_SUBCOMMAND.fullmatch, words))


def _general(word: str) -> str:
    """A URL may hold a password, and an assignment anything."""
    if wrappers.is_assignment(word):
        return word.partition("=")[0] + "=*"
    return word if _PLAIN.fullmatch(word) and "://" not in word else "*"
