"""What has happened so far in a session: the sum of its notes.

Each hook is a new process, so each appends its notes to a journal, and the next adds them up again.
A note holds names, folders, ids, hashes and the few facts of a refusal: no prompt, and no whole
command or output.
"""

from collections.abc import Mapping

from acquis.light_typing import Any, Literal
from acquis.place import DEFAULT_AGENT
from acquis.session.core.effects import Effect, Keep
from acquis.session.core.events import MAIN, Event, Site
from acquis.session.core.record import Record

Note = Mapping[str, Any]
Reason = Literal["discovery", "repair", "lessons", ""]
"""A failure was got past with a changed command or setup; or with edits; or work followed lessons."""

SUBSTANTIAL_EDITS = 3
_NOWHERE = Site(root="", folder="", recorded=False)


class Work(Record):
    """What one agent has done since it last reported, or was asked to."""

    lessons: tuple[str, ...] = ()  # shown since then
    covered: frozenset[str] = frozenset()  # shown before then
    failing: Mapping[str, Note] = {}  # the last attempt at each job that has not passed since
    edited: frozenset[str] = frozenset()  # those of the jobs after whose failure files changed
    recoveries: Mapping[Reason, str] = {}  # each with the name of its last command
    edits: int = 0  # since a lesson was shown
    checked: bool = False  # a command has passed since then
    recalled: bool = False  # a lesson was chosen for the task, and not just briefed

    @property
    def reason(self) -> Reason:
        """The best reason to ask for a report."""
        if "discovery" in self.recoveries:
            return "discovery"
        if "repair" in self.recoveries:
            return "repair"
        is_substantial = self.recalled or self.edits >= SUBSTANTIAL_EDITS
        return "lessons" if self.checked and is_substantial else ""


_NO_WORK = Work()


class Denial(Record):
    """A call that was denied, and goes through if it is made again."""

    call: str  # "command" or "edit", and then "made anyway"
    at: float
    turn: Literal["same", "over", "next"] = "same"

    def after(self, boundary: str) -> "Denial | None":
        """That of a command lasts through the next turn, as the model may stop to ask about it."""
        if self.call != "command" or self.turn == "next":
            return None
        if boundary == "prompt":
            return self.replace(turn="next")
        return None if (self.turn, boundary) == ("over", "stop") else self.replace(turn="over")


class Briefed(Record):
    """What the briefings in a thread's conversation have held."""

    lessons: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()
    loaded: frozenset[str] = frozenset()  # the lessons that its client gave it instead


class State:
    """Only `apply` changes a state, and the core calls it on a copy."""

    def __init__(self) -> None:
        self.sites: dict[str, Site] = {}  # everywhere that it has been, by root
        self.site = _NOWHERE  # where it works now
        self.settled = False  # it has a repository of its own, and is not just looking around
        self.projects: set[str] = set()  # those that it has worked in
        self.cwds: dict[str, str] = {}
        self.ended = False
        self.names: dict[str, str] = {}  # the agent of each thread that has one of its own
        self.entered: set[tuple[str, str]] = set()  # in the ledger, by agent and project
        self.briefed: set[tuple[str, str]] = set()  # by thread and project
        self.ever_shown: set[str] = set()
        self.runs: dict[str, Note] = {}  # by tool call, oldest first
        self.offsets: dict[str, int] = {}  # how much of each thread's transcript has been read
        self.in_shell = MAIN  # the thread that is running an `acquis` command
        self.news: list[str] = []
        self.noticed: set[str] = set()  # hashes of the notices that the person has had
        self.denied: dict[tuple[str, str], Denial] = {}  # by thread and `Hit.key`
        self.warned: set[tuple[str, str, str]] = set()  # lessons, by thread, project and id
        self.files_met: set[tuple[str, str]] = set()  # whose lessons were given, by thread and hash
        self.findings: dict[tuple[str, str, str], Note] = {}  # by agent, project and id
        self.unfiled: set[tuple[str, str, str]] = set()  # those that have changed since a report
        self._surveys: dict[tuple[str, str], Note] = {}  # by agent and project
        self._recalled: dict[tuple[str, str], frozenset[str]] = {}
        self._shown: dict[tuple[str, str], frozenset[str]] = {}
        self._briefings: dict[tuple[str, str], Briefed] = {}
        self._work: dict[str, Work] = {}

    def copy(self) -> "State":
        twin = State()
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, dict | set | list) else value)
        return twin

    @property
    def leaves_trace(self) -> bool:
        """Whether it has a journal: to be recorded, or to remember where it must not be."""
        return any(
            site.private or site.off or (site.recorded and site.project in self.projects)
            for site in self.sites.values()
        )

    def agent(self, thread: str) -> str:
        return self.names.get(thread) or self.names.get(MAIN, DEFAULT_AGENT)

    def shown(self, thread: str) -> frozenset[str]:
        """The ids of this project that a thread has been shown, and can still see."""
        return self._shown.get((thread, self.site.project), frozenset())

    def recalled(self, thread: str) -> frozenset[str]:
        """Those of them that it was given for a task or a call, and not just in a briefing."""
        return self._recalled.get((thread, self.site.project), frozenset())

    def briefing(self, thread: str) -> Briefed:
        return self._briefings.get((thread, self.site.project), Briefed())

    def survey(self, thread: str) -> Note | None:
        """Whether to `observe` here, and the `cues` and `names` of what lessons are about."""
        return self._surveys.get((self.agent(thread), self.site.project))

    def findings_here(self, thread: str) -> dict[str, Note]:
        here = self.agent(thread), self.site.project
        return {key[2]: note["finding"] for key, note in self.findings.items() if key[:2] == here}

    def work(self, thread: str) -> Work:
        return self._work.get(self._reporter(thread), _NO_WORK)

    def denials(self, thread: str) -> list[tuple[str, str]]:
        return [key for key in self.denied if key[0] == thread]

    def outcomes(self) -> dict[str, bool | None]:
        """How each command ended the last time that it ran here, by hash. None is unknown."""
        outcomes: dict[str, bool | None] = {}
        for run in self.runs.values():
            if run["project"] == self.site.project:
                outcomes.update(dict.fromkeys(run["seen"] + run["blames"]))
                if (passed := run["passed"]) is not None:
                    outcomes.update(dict.fromkeys(run["proves" if passed else "blames"], passed))
                outcomes.update(run.get("read", {}))
        return outcomes

    def read_from_output(self) -> set[str]:
        """The hashes among those whose outcome a summary told, and no exit status."""
        read: set[str] = set()
        for run in self.runs.values():
            if run["project"] == self.site.project:
                read = read.difference(run["seen"]).union(run.get("read", ()))
        return read

    def apply(self, note: Note) -> None:
        thread, project = note["thread"], self.site.project
        match note["kind"]:
            case "ran":
                self.runs.setdefault(note["call"], {**note, "passed": None, "project": project})
                self._finish(note["call"], note["passed"])
            case "finished":
                self._finish(note["call"], note["passed"])
            case "summed up":
                self.runs[note["call"]] = {**self.runs[note["call"]], "read": note["read"]}
            case "surveyed":
                self._surveys[self.agent(thread), project] = note
                self.files_met.clear()
            case "met":
                self.files_met.update((thread, file) for file in note["files"])
            case "found":
                lesson = note["agent"], note["project"], note["finding"]["id"]
                self.findings[lesson] = note
                self.unfiled.add(lesson)
            case "filed":
                self.unfiled.clear()
                self.news += note["news"]
            case "failed" | "recovered" | "edited" | "checked":
                self._follow_work(thread, note)
            case "visited":
                self.sites[note["site"]["root"]] = site = Site(**note["site"])
                if site.root == self.site.root:
                    self._work_at(site)
            case "opened":
                root = note.get("root", note["cwd"])
                site = Site(root=root, folder=note["cwd"], project=note["project"])
                self._work_at(self.sites.setdefault(root, site))
                self.settled, self.ended = note.get("settled", False), False
            case "cwd":
                self.cwds[thread] = note["cwd"]
            case "ended" | "resumed":
                self.ended = note["kind"] == "ended"
            case "named":
                self.names[thread] = note["agent"]
            case "entered":
                self.entered.add((note["agent"], project))
            case "shown":
                self._show(thread, note["ids"])
                if note.get("briefing"):
                    self._brief(thread, note)
                else:
                    self._recalled[thread, project] = self.recalled(thread).union(note["ids"])
                    self._change_work(thread, recalled=True)
            case "compacted":
                self._shown = {key: ids for key, ids in self._shown.items() if key[0] != thread}
                self._recalled = {key: it for key, it in self._recalled.items() if key[0] != thread}
                self.denied = {key: call for key, call in self.denied.items() if key[0] != thread}
                self._briefings = {k: it for k, it in self._briefings.items() if k[0] != thread}
                self.files_met = {key for key in self.files_met if key[0] != thread}
                self.warned = {key for key in self.warned if key[0] != thread}
            case "denied":
                self.denied[thread, note["key"]] = Denial(call=note["call"], at=note["at"])
            case "turned":
                for key in self.denials(thread):
                    if lasting := self.denied.pop(key).after(note["by"]):
                        self.denied[key] = lasting
            case "warned":
                self.warned.add((thread, note["project"], note["id"]))
            case "read":
                self.offsets[thread] = note["offset"]
            case "shell":
                self.in_shell = thread
            case "asked" | "reported":
                work = self.work(thread)
                covered = work.covered.union(work.lessons)
                left = Work(covered=covered, failing=work.failing, edited=work.edited)
                self._work[self._reporter(thread)] = left
                self.news += note.get("news", ())
            case "told":
                del self.news[: note["count"]]
                self.noticed.update(note.get("notices", ()))

    def _work_at(self, site: Site) -> None:
        self.projects.add(site.project)
        self.site = site

    def _reporter(self, thread: str) -> str:
        """A built-in subagent works for the main thread, which reports for both."""
        return thread if thread in self.names else MAIN

    def _change_work(self, thread: str, **fields: object) -> None:
        self._work[self._reporter(thread)] = self.work(thread).replace(**fields)

    def _show(self, thread: str, ids: list[str]) -> None:
        self._shown[thread, self.site.project] = self.shown(thread).union(ids)
        self.ever_shown.update(ids)
        work = self.work(thread)
        known = work.covered.union(work.lessons)
        self._change_work(thread, lessons=(*work.lessons, *(x for x in ids if x not in known)))

    def _brief(self, thread: str, note: Note) -> None:
        before = self.briefing(thread)
        self.briefed.add((thread, self.site.project))
        self._briefings[thread, self.site.project] = Briefed(
            lessons=before.lessons.union(note["ids"]),
            marks=before.marks.union(note.get("marks", ())),
            loaded=frozenset(note.get("loaded", ())),
        )

    def _finish(self, call: str, passed: bool | None) -> None:
        run = self.runs[call]
        if passed is not None and run["passed"] is None:
            self.runs[call] = {**run, "passed": passed}

    def _follow_work(self, thread: str, note: Note) -> None:
        work = self.work(thread)
        match note["kind"]:
            case "failed":
                job = note["attempt"]["job"]
                failing = {**work.failing, job: note["attempt"]}
                self._change_work(thread, failing=failing, edited=work.edited - {job})
            case "recovered":
                failing = {job: it for job, it in work.failing.items() if job != note["job"]}
                recoveries = {**work.recoveries, note["reason"]: note.get("name", "")}
                self._change_work(thread, failing=failing, recoveries=recoveries)
            case "edited":
                edits = work.edits + 1 if work.lessons else 0
                self._change_work(thread, edits=edits, edited=frozenset(work.failing))
            case "checked":
                self._change_work(thread, checked=True)


class Plan:
    """One step as it is worked out: the next state, and the effects so far."""

    def __init__(self, state: State, event: Event) -> None:
        self.state, self.event = state, event
        self.effects: list[Effect] = []
        self._given = state

    def do(self, effect: Effect) -> None:
        self.effects.append(effect)

    def note(self, kind: str, thread: str | None = None, **facts: object) -> None:
        """Change the state, by a note that the journal gets too."""
        thread = self.event.thread if thread is None else thread
        note = {"kind": kind, "thread": thread, "at": round(self.event.at, 3), **facts}
        if self.state is self._given:
            self.state = self._given.copy()
        self.state.apply(note)
        self.do(Keep(note=note))
