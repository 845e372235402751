"""What one command shows about the lessons that are known, and about those that may be born."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from acquis.light_typing import NamedTuple
from acquis.names import shorter_id
from acquis.session.watching import forms, lessons
from acquis.session.watching.findings import Finding, Verdict
from acquis.session.watching.fixes import clears_flag, fix, hands_on, may_supply
from acquis.session.watching.refusals import Refusal, may_be_kept, refusals
from acquis.shell import Command
from acquis.triggers import Triggers
from acquis.triggers.command_patterns import ShellLine
from acquis.triggers.matching import match_line

_PATIENCE = 30  # how many calls after a refusal a command may still be its fix
_COMPLAINT = r"(?im)^.{0,80}?(?:\berror\b|\bfatal\b|usage:|traceback|\bfail|not found|no such)"


class Known(NamedTuple):
    """A lesson with triggers that the agent may see here."""

    id: str
    triggers: Triggers
    observed: bool = False
    seen_failing: bool = False  # its `avoid` has, in this project
    shown: bool = False  # in this conversation
    forms: Sequence[str] = ()  # of the commands that failed
    places: Sequence[str] = ()  # and of their folders


class Run(NamedTuple):
    """A line that has ended."""

    number: int
    text: str
    output: str
    passed: bool | None  # by its exit status
    read: Mapping[Command, bool]  # the outcomes that its output settles
    root: str
    passed_before: Callable[[Command], bool]
    folder: str = ""  # where it began, if not at the root

    def place(self, command: Command) -> str:
        return forms.place(command, self.folder or self.root, self.root)

    def placed(self, refusal: Refusal, command: Command) -> Refusal | None:
        """Each package has its own tasks and programs. A lesson about a task must name it."""
        refusal = refusal._replace(place=self.place(command))
        if not (refusal.is_of_one_package or refusal.kind in ("program", "module")):
            return refusal
        package = forms.package(command, self.folder or self.root, self.root)
        if package is None or (package and not may_be_kept([package], self.text)):
            return None if refusal.is_of_one_package else refusal
        return refusal._replace(
            package=package, needs_fix=refusal.needs_fix or refusal.is_of_one_package
        )


def weigh(
    run: Run, line: ShellLine, findings: Mapping[str, Finding], known: Sequence[Known]
) -> dict[str, Finding]:
    """The findings after a run, by id."""
    scale = _Scale(run, line, findings, known)
    refused = refusals(run.text, line.commands, run.output, run.passed)
    for refusal, command in refused:
        scale.refused(refusal, command)
    blamed = [command for _, command in refused]
    for command in (call.command for call in line.calls):
        if command in blamed:
            continue
        if scale.has_failed(command):
            scale.failed(command)
            continue
        if scale.has_passed(command) or (not refused and _seems_to_work(command, run)):
            scale.worked(command)
        if forms.installs(command.words):
            scale.installed(command)
    return scale.findings


class _Scale:
    def __init__(
        self, run: Run, line: ShellLine, findings: Mapping[str, Finding], known: Sequence[Known]
    ) -> None:
        self.run, self.line = run, line
        self.findings = dict(findings)
        self.known = {lesson.id: lesson for lesson in known}

    def has_passed(self, command: Command) -> bool:
        by_status = bool(self.run.passed) and command.status == "decides"
        return by_status or self.run.read.get(command, False)

    def has_failed(self, command: Command) -> bool:
        """When `a && b` fails, nobody knows which of the two did."""
        if self.run.read.get(command) is False:
            return True
        bearing = [other for other in self.line.commands if other.status != "hidden"]
        work = [other for other in bearing if other.words and other.words[0] not in forms.CHORES]
        return self.run.passed is False and work == [command]

    def refused(self, refusal: Refusal, command: Command) -> None:
        own = self._id_of(refusal, command)
        for lesson in self._advising(command):
            is_at_fault = any(refusal.word in _words_of(use) for use in lesson.triggers.use)
            if (is_at_fault or lesson.id == own) and self._is_at_home(command, lesson):
                self._vote(lesson.id, "rejected", lesson.triggers.use[0], command)
        is_covered = self.failed(command)
        if own in self.findings and self.findings[own].outcome == "rejected":
            return
        if (placed := self.run.placed(refusal, command)) and (own in self.known or not is_covered):
            is_fickle = not refusal.broad and self.run.passed_before(command)
            if own in self.known or own in self.findings or not is_fickle:
                self._count_failure(own, placed)

    def failed(self, command: Command) -> bool:
        """Whether a reported lesson foretold it. Nobody knows that one's error, so any will do."""
        reported = [lesson for lesson in self._avoiding(command) if not lesson.observed]
        for lesson in reported:
            self._count_failure(lesson.id, None)
        return bool(reported)

    def worked(self, command: Command) -> None:
        if forms.is_probe(command.words) or forms.overrides_guard(command):
            return
        for finding in list(self.findings.values()):
            if finding.refusal and finding.outcome in ("noted", "validated", "rejected"):
                self._follow_up(finding, finding.refusal, command)
        if not self.has_passed(command):
            return
        # The fix of one mistake is no sign that the lesson about another was followed.
        is_a_fix = forms.matching([it.use for it in self.findings.values() if it.use], command)
        for lesson in self._advising(command):
            finding = self.findings.get(lesson.id, Finding(lesson.id))
            is_informed = finding.failures or (lesson.shown and not (is_a_fix and lesson.observed))
            if (
                is_informed
                and not finding.supplied
                and (uses := _changes(lesson.triggers, command))
            ):
                self._vote(lesson.id, "validated", uses[0], command)
        for lesson in self._avoiding(command):
            if lesson.observed and self._refutes(command, lesson):
                self._vote(lesson.id, "obsolete", lesson.triggers.avoid[0], command)

    def installed(self, command: Command) -> None:
        """Whatever passes from now on may owe it to that, until the error comes again."""
        for finding in list(self.findings.values()):
            is_earlier = finding.last_failure < self.run.number
            if is_earlier and finding.refusal and may_supply(finding.refusal, command.words):
                self.findings[finding.id] = finding._replace(supplied=True)

    def _follow_up(self, finding: Finding, refusal: Refusal, command: Command) -> None:
        if finding.last_failure == self.run.number:
            return  # the rest of the refused line was written before its error was seen
        is_unchanged = _is_unchanged(command, refusal)
        if self._is_elsewhere(command, refusal):
            # Each folder has tasks of its own. With no other fix, it was tried in the wrong one.
            if is_unchanged and finding.use is None:
                self._void(finding)
            return
        if is_unchanged:
            self._void(finding)
            return
        if finding.use is not None or finding.supplied or self.run.number > finding.open_until:
            return
        use = fix(refusal, command, self.line.commands)
        if use is None and clears_flag(refusal, forms.own_words(command)):
            self._void(finding)
        if use is None or (use and not self._is_sound(use, refusal, command)):
            return
        if refusal.package and self.run.place(command) != refusal.place:
            finding = finding._replace(refusal=refusal._replace(package=""))
        self.findings[finding.id] = finding._replace(use=use)
        lesson = self.known.get(finding.id)
        advised = lesson.triggers.use if lesson and lesson.observed else ()
        if self.has_passed(command) and (not advised or use in advised):
            self._vote(finding.id, "validated", use or refusal.avoid[0], command)

    def _is_elsewhere(self, command: Command, refusal: Refusal) -> bool:
        if refusal.is_of_one_package:
            return self.run.place(command) != refusal.place
        return refusal.kind == "subcommand" and self.run.place(command) not in (refusal.place, "")

    def _void(self, finding: Finding) -> None:
        self.findings[finding.id] = finding._replace(outcome="", use=None, check="")

    def _is_sound(self, use: str, refusal: Refusal, command: Command) -> bool:
        """The two patterns must tell this command from the one that failed."""
        triggers = Triggers(avoid=tuple(refusal.avoid), use=(use,))
        is_told_apart = forms.matching([use], command) and not _is_avoided(triggers, command)
        return bool(is_told_apart) and may_be_kept([use], self.run.text)

    def _refutes(self, command: Command, lesson: Known) -> bool:
        """Whether it passed in the form that failed, and in no better place."""
        avoid = lesson.triggers.avoid
        is_prepared = any(other.words[:1] in (("source",), (".",)) for other in self.line.commands)
        # A trigger names no folder, so it is wrong if the command passes at the root.
        is_elsewhere = self.run.place(command) and not self._is_at_home(command, lesson)
        # So is one that only says that a task is missing, once any package has that task.
        is_of_a_task = forms.runs_tasks(avoid[0].split()) and not lessons.is_broad(lesson.id, avoid)
        if is_prepared or (is_elsewhere and (lesson.triggers.use or not is_of_a_task)):
            return False
        if not lessons.is_broad(lesson.id, avoid):
            return _is_as_written(command, avoid)
        if lesson.forms:
            return forms.form(command) in lesson.forms
        # It failed long ago, or on another machine. Only a run of everything can tell.
        words = forms.telling_words(command)
        is_whole = " ".join(words) in avoid and not forms.is_interpreter(words[-1])
        return is_whole and not forms.variables(command)

    def _is_at_home(self, command: Command, lesson: Known) -> bool:
        """Whether it ran in the folder of an observed lesson's mistake; the root, if in doubt."""
        places = set(lesson.places)
        home = places.pop() if len(places) == 1 else ""
        return not lesson.observed or self.run.place(command) == home

    def _id_of(self, refusal: Refusal, command: Command) -> str:
        """A lesson with a fix also covers other ways to its mistake, as `/bin/cat -A` is."""
        own = lessons.id_of(refusal)
        same = [key for key in self.known if shorter_id(key) == own]
        covering = [
            lesson.id
            for lesson in self._avoiding(command)
            if lesson.observed and lesson.triggers.use and not refusal.broad
            if not lessons.is_broad(lesson.id, lesson.triggers.avoid)
            if refusal.avoid[0].endswith(lesson.triggers.avoid[0])
        ]
        return [*same, *covering, own][0]

    def _avoiding(self, command: Command) -> Iterator[Known]:
        return (lesson for lesson in self.known.values() if _is_avoided(lesson.triggers, command))

    def _advising(self, command: Command) -> Iterator[Known]:
        """The lessons that this command follows, of those whose mistake has been seen here."""
        for lesson in self.known.values():
            finding = self.findings.get(lesson.id)
            is_seen = lesson.seen_failing or (finding and finding.failures)
            is_followed = forms.matching(lesson.triggers.use, command)
            if is_seen and is_followed and not _is_avoided(lesson.triggers, command):
                yield lesson

    def _count_failure(self, pattern_id: str, refusal: Refusal | None) -> None:
        """A repeated failure takes no vote away, but it does show that the lesson still holds."""
        finding = self.findings.get(pattern_id, Finding(pattern_id))
        if finding.outcome == "" and pattern_id not in self.known:
            return  # it has passed here unchanged
        if finding.last_failure == self.run.number:
            return  # a line counts once, also when its client tells of it twice
        if finding.outcome in ("obsolete", ""):
            finding = finding._replace(outcome="noted")
        self.findings[pattern_id] = finding._replace(
            refusal=refusal,
            failures=finding.failures + 1,
            last_failure=self.run.number,
            open_until=self.run.number + _PATIENCE,
            supplied=False,
        )

    def _vote(self, pattern_id: str, outcome: Verdict, check: str, command: Command) -> None:
        finding = self.findings.get(pattern_id, Finding(pattern_id))
        is_read = command.status != "decides" or self.run.passed is None
        if finding.outcome != outcome or (finding.read and not is_read):
            self.findings[pattern_id] = finding._replace(outcome=outcome, check=check, read=is_read)


def _seems_to_work(command: Command, run: Run) -> bool:
    """Enough to name a fix, or to doubt a refusal, but never to vote."""
    is_muted = any(target == "/dev/null" for _, target in command.redirections)
    if not run.passed or is_muted or command.status != "hidden" or not run.output.strip():
        return False
    return not re.search(_COMPLAINT, run.output[:2000] + "\n" + run.output[-2000:])


def _is_unchanged(command: Command, refusal: Refusal) -> bool:
    if refusal.broad:
        return forms.form(command) == refusal.form
    is_moved = hands_on(refusal, forms.own_words(command))
    return _is_as_written(command, refusal.avoid) and not is_moved


def _is_as_written(command: Command, avoid: Sequence[str]) -> bool:
    """`uv run pytest` and `.venv/bin/pytest` match `pytest`, but are not what failed."""
    words = forms.own_words(command)
    if forms.variables(command) or words[0].startswith(("~", "$")):
        return False
    written = words[0] if words[0].startswith("/") else forms.spelled(words[0])
    matched = forms.matching(avoid, command)
    return any(pattern.split()[0] in (written, command.words[0]) for pattern in matched)


def _changes(triggers: Triggers, command: Command) -> list[str]:
    """The advice that a command follows. To leave something out is no sign of following any."""
    followed = forms.matching(triggers.use, command)
    return [use for use in followed if not any(x.startswith(f"{use} ") for x in triggers.avoid)]


def _is_avoided(triggers: Triggers, command: Command) -> bool:
    return match_line(triggers, ShellLine([command])) is not None


def _words_of(pattern: str) -> list[str]:
    return [word.strip("*") for word in pattern.split()]
