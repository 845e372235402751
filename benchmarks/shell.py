"""The reader of shell lines beside shfmt (BSD-3-Clause), on every recorded command. None is run."""

import json
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from acquis.shell import Command, commands, wrappers
from benchmarks import recorded, timing
from benchmarks.data import Data
from benchmarks.figures import Figure
from benchmarks.peers import _CACHE

_BATCH = 100
_SEPARATOR = "acquis-benchmark-next-line"
_TESTS = {"TestClause": "[[", "ArithmCmd": "(("}  # shfmt gives these an expression, not words


def shell(data: Data, _scratch: Path) -> Iterator[Figure]:
    lines = sorted({event["command"] for event in recorded.events(data, "command")})
    shfmt = _Shfmt()
    expected = {line: found for line, found in shfmt.read(lines) if found is not None}
    pairs = [(commands(line), found) for line, found in expected.items()]
    refused = len(lines) - len(pairs)
    detail = f"{len(pairs):,} distinct lines; shfmt refuses {refused} more"
    same = sum(_compared(ours) == _compared(theirs) for ours, theirs in pairs)
    what = "Lines with the same commands, words, assignments and here-documents"
    yield Figure(what, same / len(pairs), "{:.2%}", ("≥", 0.999), detail)
    times = [_milliseconds(line) for line in lines]
    slowest = f"{quantiles(times, n=100)[-1]:.2f} ms at the 99th percentile"
    yield Figure("Processor time to read a line, median", median(times), "{:.2f} ms", None, slowest)


def _compared(found: list[Command]) -> Counter:
    return Counter(
        (_words(command), command.assignments, command.here_documents) for command in found
    )


def _words(command: Command) -> tuple[str, ...]:
    if command.words and command.words[0] in _TESTS.values():
        return command.words[:1]
    return command.words


def _milliseconds(line: str) -> float:
    start = time.process_time()
    commands(line)
    return (time.process_time() - start) * 1000


class _Shfmt:
    """The shfmt on the PATH, or else conda-forge's, installed outside the project."""

    def __init__(self) -> None:
        self.program = shutil.which("shfmt") or _CACHE / "shfmt/bin/shfmt"
        if not Path(self.program).exists():
            if not (installer := shutil.which("micromamba")):
                raise SystemExit("This section needs shfmt, or micromamba to install it.")
            create = (installer, "create", "-y", "-p", _CACHE / "shfmt", "-c", "conda-forge")
            timing.run(timing.Command([*create, "go-shfmt=3.13.1"]))

    def read(self, lines: list[str]) -> Iterator[tuple[str, list[Command] | None]]:
        """The commands of each line, or None for a line that shfmt refuses."""
        for start in range(0, len(lines), _BATCH):
            yield from self._batch(lines[start : start + _BATCH])

    def _batch(self, lines: list[str]) -> Iterator[tuple[str, list[Command] | None]]:
        """Lines are parsed together, and apart again if one of them spoils the rest."""
        source = "".join(f"{line}\n\n{_SEPARATOR}\n" for line in lines).encode()
        parsed = subprocess.run(
            [self.program, "-ln=bash", "--to-json"], input=source, capture_output=True
        )
        groups: list[list[dict]] = [[]]
        for statement in [] if parsed.returncode else json.loads(parsed.stdout)["Stmts"]:
            if _written(statement, source) == _SEPARATOR:
                groups.append([])
            else:
                groups[-1].append(statement)
        if len(groups) == len(lines) + 1:
            for line, statements in zip(lines, groups, strict=False):
                yield line, self._with_scripts(list(_commands(statements, source)))
        elif len(lines) == 1:
            yield lines[0], None
        else:
            yield from self._batch(lines[: len(lines) // 2])
            yield from self._batch(lines[len(lines) // 2 :])

    def _with_scripts(self, found: list[Command]) -> list[Command] | None:
        """To shfmt the script of `bash -c` is a word, so it is given that too."""
        scripts = []
        for command in found:
            if (script := wrappers.inline_script(command.words)) is not None:
                scripts.append(script)
            elif wrappers.runs_its_input(command.words):
                scripts += command.here_documents
        for _, inner in self.read(scripts):
            if inner is None:
                return None
            found += inner
        return found


def _commands(node: object, source: bytes) -> Iterator[Command]:
    if isinstance(node, list):
        for child in node:
            yield from _commands(child, source)
    elif isinstance(node, dict):
        if ("Cmd" in node or "Redirs" in node) and (command := _command(node, source)):
            yield command
        yield from _commands(list(node.values()), source)


def _command(statement: dict, source: bytes) -> Command | None:
    node, redirections = statement.get("Cmd", {}), statement.get("Redirs", [])
    documents = tuple(_here_documents(redirections, source))
    if node.get("Type") == "CallExpr":
        words = tuple(_word(word, source) for word in node.get("Args", []))
        assignments = tuple(_assignment(one, source) for one in node.get("Assigns", []))
        return Command(words, assignments, (), documents)
    if node.get("Type") == "DeclClause":
        arguments = (_assignment(one, source) for one in node.get("Args", []))
        return Command((node["Variant"]["Value"], *arguments), (), (), documents)
    if node.get("Type") in _TESTS:
        return Command((_TESTS[node["Type"]],))
    return Command((), (), (), documents) if redirections else None


def _here_documents(redirections: list[dict], source: bytes) -> Iterator[str]:
    for redirection in redirections:
        operator = source[redirection["OpPos"]["Offset"] :][:3]
        if operator == b"<<<":
            yield _word(redirection["Word"], source) + "\n"
        elif operator.startswith(b"<<"):
            quoted = re.search(r"['\"\\]", _written(redirection["Word"], source))
            escape = "(?!)()" if quoted else r"\\\n|\\([$`\\])"
            body = _word(redirection.get("Hdoc", {}), source, escape)
            yield re.sub(r"(?m)^\t+", "", body) if operator == b"<<-" else body


def _assignment(node: dict, source: bytes) -> str:
    if "Value" not in node:
        return _written(node, source)
    name = source[node["Pos"]["Offset"] : node["Value"]["Pos"]["Offset"]].decode()
    return name + _word(node["Value"], source)


def _word(node: dict, source: bytes, escape: str = r"(?s)\\\n|\\(.)") -> str:
    """shfmt leaves escapes in the text, and says only which quotes it stands in."""
    parts = []
    for part in node.get("Parts", []):
        value = part.get("Value", "")
        if part["Type"] == "Lit":
            parts.append(re.sub(escape, r"\1", value))
        elif part["Type"] == "DblQuoted":
            parts.append(_word(part, source, r'\\\n|\\([$`\\"])'))
        elif part["Type"] != "SglQuoted":
            parts.append(_written(part, source))
        elif part.get("Dollar"):
            parts.append(value.encode("latin-1", "backslashreplace").decode("unicode_escape"))
        else:
            parts.append(value)
    return "".join(parts)


def _written(node: dict, source: bytes) -> str:
    return source[node["Pos"]["Offset"] : node["End"]["Offset"]].decode(errors="replace")
