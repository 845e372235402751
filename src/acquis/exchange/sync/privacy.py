"""What a private project must keep out of every commit, whoever makes it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from acquis.errors import AcquisError, BrokenFile
from acquis.exchange.sync import paths
from acquis.exchange.sync.checkout import Checkout
from acquis.flows.workspace import Workspace
from acquis.formats.given import parse_given
from acquis.layout import (
    ARCHIVE,
    DECISIONS,
    GIVEN,
    INSTRUCTIONS,
    LOCAL_INSTRUCTIONS,
    MEMORY,
    Layout,
    folder_path,
    instruction_scope,
    ledger_path,
)
from acquis.model import Decision, Holding, projects_in
from acquis.names import canonical
from acquis.rules.advice import Lesson, marks
from acquis.settings import Settings
from acquis.store import disk
from acquis.store.projects import former_names
from acquis.store.repository import published


class Privacy:
    def __init__(self, work: Workspace) -> None:
        self._work, self._projects = work.afresh(), work.settings.private_projects

    def covers(self, path: str) -> bool:
        """Whether a file belongs to a private project, or is a decision or an instruction of one."""
        if paths.project_of(path) in self._projects:
            return True
        return path in self._decisions or path in self._instructions

    @cached_property
    def entries(self) -> set[str]:
        """Toolkit entries that stand on nothing but a project that has since become private."""
        return {
            lesson.entry.path
            for lesson in self._work.lessons(self._private_keys())
            if lesson.entry and lesson.holdings and not self._is_shared(lesson)
        }

    def shield(self, checkout: Checkout) -> None:
        """List in the repository's own, unshared ignore file what `git add -A` must not take."""
        if checkout.is_toolkit:
            entries = map(checkout.for_git, sorted(self.entries))
            blocks = {"acquis": [*map(_literal, entries)]}
        else:
            # Release 0.1 rewrites the first block, and knows nothing of what is in the second.
            listed = {
                "acquis": self._patterns(),
                "acquis-instructions": self._instruction_patterns(),
            }
            prefix = _literal(checkout.prefix)
            blocks = {name: [prefix + it for it in patterns] for name, patterns in listed.items()}
        file = checkout.git.exclude_file
        new = old = file.read_text("utf-8", "surrogateescape") if file.exists() else ""
        for name, patterns in blocks.items():
            begin, end = (f"# {name}:{word} /{checkout.prefix}\n" for word in ("begin", "end"))
            block = "".join([begin, *(f"/{pattern}\n" for pattern in patterns), end])
            if block not in new:
                rest = re.sub(f"(?s){re.escape(begin)}.*?{re.escape(end)}", "", new).rstrip("\n")
                new = f"{rest}\n{block}".lstrip("\n")
        if new != old:
            disk.write(str(file), new.encode("utf-8", "surrogateescape"))

    def _instruction_patterns(self) -> list[str]:
        folders = (f"{INSTRUCTIONS}/{project}/" for project in sorted(self._projects))
        return [*map(_literal, (f"{LOCAL_INSTRUCTIONS}/", *folders, *sorted(self._instructions)))]

    @cached_property
    def _instructions(self) -> set[str]:
        return private_instructions(self._work.layout, self._work.settings)

    def _patterns(self) -> list[str]:
        folders = [
            folder_path(it) for it in self._work.layout.all_places() if it.key[1] in self._projects
        ]
        ledgers = map(ledger_path, self._projects)
        named = [*paths.LOCAL, *sorted({*folders, *ledgers, *self._decisions, *self.entries})]
        to_come = (
            f"{parent}/[!_]*/{_literal(project)}/"
            for project in sorted(self._projects)
            for parent in (MEMORY, ARCHIVE)
        )
        return [*map(_literal, named), *to_come, "**/.*.acquis-tmp"]

    @cached_property
    def _decisions(self) -> set[str]:
        """Those about advice that nothing shared has, even if its folder is now broken or gone."""
        decisions = self._work.index.decisions() if self._projects else []
        ids = {key for it in decisions for key in (it.pattern, it.into, it.differs_from) if key}
        shared = set[str]()
        for lesson in self._work.lessons(ids):
            if self._is_shared(lesson) or self._was_sent(lesson):
                shared.update(lesson.marks(), [lesson.key])
        if any(decision.kind == "merge" for decision in decisions):
            # An alias is no holding, so the index does not know which folders keep one.
            shared.update(mark for it in self._listed(private=False) for mark in marks(it))
        return {
            f"{DECISIONS}/{decision.name}.yml"
            for decision in decisions
            if not all(map(shared.intersection, _lessons_in(decision)))
        }

    def _is_shared(self, lesson: Lesson) -> bool:
        if lesson.entry and (
            not lesson.entry.managed or projects_in(lesson.entry.proven_in) - self._projects
        ):
            return True
        return any(holding.place.key[1] not in self._projects for holding in lesson.holdings)

    def _was_sent(self, lesson: Lesson) -> bool:
        """Without the decision, other machines would undo what it does to the lesson's entry."""
        if not lesson.entry:
            return False
        folder, name = os.path.split(self._work.layout.absolute(lesson.entry.path))
        return published(folder, name) is not None

    def _private_keys(self) -> set[str]:
        return {holding.pattern.key for holding in self._listed(private=True)}

    def _listed(self, *, private: bool) -> Iterator[Holding]:
        for place in self._work.layout.all_places() if self._projects else ():
            if (place.key[1] in self._projects) == private:
                with suppress(BrokenFile):
                    yield from (Holding(place, it) for it in self._work.kpi(place).kpi.patterns)


def private_instructions(layout: Layout, settings: Settings) -> set[str]:
    """The files of those that hold in a private project, or were given while in one."""
    files = layout.instruction_files()
    private = set(filter(paths.is_local, files))
    if not (files and settings.private_projects):
        return private
    renamed = former_names(layout, settings)
    try:
        given = parse_given(layout.read(GIVEN))
    except BrokenFile:  # any of them may have been
        return set(files)
    for path in files:
        projects = [(instruction_scope(path) or ("",))[0]]
        if how := given.get(canonical(path.rpartition("/")[2][:-3])):
            projects.append(how.project)
        if any(
            settings.is_private(renamed.get(it, it)) or settings.is_private(it) for it in projects
        ):
            private.add(path)
    return private


def _lessons_in(decision: Decision) -> list[tuple[str, ...]]:
    """The marks of each lesson that a decision is about."""
    if decision.kind == "approve":  # its `about` is not marks
        return [(key,) for key in (decision.pattern, decision.differs_from) if key]
    lessons = [decision.about or (decision.pattern,)]
    return [*lessons, decision.about_into or (decision.into,)] if decision.into else lessons


def shield(work: Workspace) -> None:
    """Hide private files from git as soon as they are written, and not only at the next sync."""
    with suppress(AcquisError, OSError):  # the write has succeeded, with git or without
        if checkout := Checkout.of_brain(work.layout):
            Privacy(work).shield(checkout)


def _literal(path: str) -> str:
    return re.sub(r"[\\*?\[ ]", r"\\\g<0>", path).replace("\n", "?")
