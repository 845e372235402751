"""The hooks, in processor time, with 500 lessons, 30 instructions and 5,000 past sessions."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from acquis import Brain
from acquis.layout import KPI, Layout, folder_path
from acquis.session import chores, local
from acquis.session.core.events import Site
from acquis.session.live import Live
from acquis.session.local import python_module
from benchmarks import instructions
from benchmarks.brains import HERE, one_folder, past_sessions
from benchmarks.data import Data, Lesson
from benchmarks.figures import Figure, duration
from benchmarks.timing import ACQUIS, Command, compare, floor, processor_seconds, run

_ROUNDS = 61
_LESSONS, _SESSIONS = 500, 5000
_COMMANDS_SO_FAR = 29  # as in the average recorded session
_PROMPT_WORDS = 30
_LOADED_CHARACTERS = 30_000
_PASSED = f"{'...':73}[100%]\n3 passed, 40 deselected in 0.12s"


class Hooks:
    """What Claude Code sends, and Codex where it differs. No round repeats another's input."""

    def __init__(self, data: Data, scratch: Path):
        self.repository = scratch / HERE.project
        self.transcript = scratch / "transcript.jsonl"
        (self.repository / "tests").mkdir(parents=True)
        for step in (
            ["init", "-q"],
            ["remote", "add", "origin", f"git@example.com:a/{HERE.project}"],
        ):
            subprocess.run(["git", *step], cwd=self.repository, check=True)
        self._lessons = data.lessons(_LESSONS)
        (self.repository / "CLAUDE.md").write_text(_instruction_file(self._lessons), "utf-8")
        self.root = one_folder(scratch / "brain", self._lessons)
        _add_triggers(self.root / folder_path(HERE, KPI))
        past_sessions(self.root, HERE, _SESSIONS)
        instructions.give(Brain(self.root), project=HERE.project, cwd=scratch)
        self._questions, self._serial = data.questions(), count()

    def hook(self, name: str, client: str = "claude-code", session: str = "", **fields) -> Command:
        sent = {"hook_event_name": name, "session_id": session or client, **fields}
        sent |= {"cwd": str(self.repository), "transcript_path": str(self.transcript)}
        as_installed = [*python_module("acquis"), "hook", client, "--brain", self.root]
        return Command(as_installed, json.dumps(sent))

    def start(self, _round: int) -> Command:
        return self.hook("SessionStart", session=f"new-{next(self._serial)}", source="startup")

    def start_after_a_change(self, number: int) -> Command:
        vote = ["--pattern-id", self._lessons[number].pattern_id, "--outcome", "partial"]
        run(Command([ACQUIS, "close", *vote, "--project", HERE.project, "--brain", self.root]))
        return self.start(number)

    def ledger_entry(self, _round: int) -> Command:
        site = Site(root="", folder=str(self.repository), project=HERE.project)
        session = Live(Layout(self.root), f"new-{next(self._serial)}")
        session.enter_in_ledger(HERE.agent, site, time.time())
        return Command([*python_module(chores.__name__), self.root, chores.LEDGER])

    def prompt(self, number: int) -> Command:
        words = " ".join(self._questions[10 * number :]).split()[:_PROMPT_WORDS]
        return self.hook("UserPromptSubmit", prompt=" ".join(words))

    def before(self, _round: int) -> Command:
        return self.hook("PreToolUse", **self._call())

    def before_a_parsed_command(self, _round: int) -> Command:
        return self.hook("PreToolUse", **self._call("uv run python -m pytest -k case_{} > log"))

    def before_a_denied_command(self, _round: int) -> Command:
        return self.hook("PreToolUse", session="denied", **self._call("pip install case-{}"))

    def before_an_edit(self, number: int) -> Command:
        file = {"file_path": str(self.repository / f"tests/test_{number}.py")}
        return self.hook("PreToolUse", tool_name="Edit", tool_input=file)

    def after(self, _round: int) -> Command:
        return self.hook("PostToolUse", tool_response={"stdout": _PASSED}, **self._call())

    def after_a_read(self, number: int) -> Command:
        file = {"file_path": str(self.repository / f"tests/test_{number}.py")}
        return self.hook("PostToolUse", tool_name="Read", tool_input=file)

    def after_in_codex(self, _round: int) -> Command:
        call = self._call()
        words = ["bash", "-lc", call["tool_input"]["command"]]
        item = {"type": "CommandExecution", "id": call["tool_use_id"], "command": words}
        with self.transcript.open("a") as file:
            print(json.dumps({"payload": {"item": {**item, "exit_code": 0}}}), file=file)
        return self.hook("PostToolUse", "codex", tool_response=_PASSED, **call)

    def _call(self, command: str = "uv run pytest -q tests -k case_{} 2>&1 | tail -20") -> dict:
        serial = next(self._serial)
        line = f"cd {self.repository} && {command.format(serial)}"
        return {"tool_name": "Bash", "tool_use_id": f"c{serial}", "tool_input": {"command": line}}


def _instruction_file(lessons: Sequence[Lesson]) -> str:
    """Some of the lessons, which the client loads by itself."""
    text = "".join(f"- {lesson.lesson}\n" for lesson in lessons)
    return text[:_LOADED_CHARACTERS]


def _add_triggers(kpi: Path) -> None:
    """To every lesson, ten of them for each program."""
    *lessons, rest = kpi.read_text(encoding="utf-8").split("    domain:")
    triggers = (f"    avoid: [tool-{n // 10} task-{n}]\n    domain:" for n in range(len(lessons)))
    kpi.write_text("".join(map(str.__add__, lessons, triggers)) + rest, encoding="utf-8")


def hooks(data: Data, scratch: Path) -> Iterator[Figure]:
    sent = Hooks(data, scratch)

    def against_floor(
        what: str, make: Callable[[int], Command], limit: float = 0, rounds: int = _ROUNDS
    ) -> Figure:
        found = compare(rounds, make, floor, processor_seconds)
        detail = f"{duration(found.seconds)}; floor {duration(found.reference)}"
        target = ("≤", limit) if limit else None
        return Figure(what, found.ratio, "{:.2f}× the floor", target, detail)

    for number in range(_COMMANDS_SO_FAR):
        processor_seconds(sent.after(number))
        processor_seconds(sent.after_in_codex(number))
    if "acquis-memory" not in run(sent.hook("SessionStart", source="resume")):
        raise SystemExit("The hook gave no briefing, so its time would mean nothing.")
    if '"deny"' not in run(sent.before_a_denied_command(0)):
        raise SystemExit("The hook denied nothing, so its time would mean nothing.")
    yield against_floor("A session starts", sent.start, 3.5)
    yield against_floor("A prompt", sent.prompt, 2)
    yield against_floor("Before a command", sent.before, 1.5)
    yield against_floor("Before a command that has to be parsed", sent.before_a_parsed_command, 1.5)
    yield against_floor("Before a command that is denied", sent.before_a_denied_command)
    yield against_floor("Before an edit", sent.before_an_edit, 1.5)
    yield against_floor("After a command", sent.after, 1.5)
    yield against_floor("After a file is read", sent.after_a_read, 1.5)
    yield against_floor("After a command, in Codex", sent.after_in_codex, 1.5)
    yield against_floor(
        "Detached at a start: the ledger, the next briefing", sent.ledger_entry, rounds=5
    )
    yield against_floor("A start after a change from outside", sent.start_after_a_change, rounds=5)
    if troubles := local.troubles(Layout(sent.root)):
        raise SystemExit(f"A hook failed, so its time means nothing: {troubles[0]}")
