"""What a private project must keep out of every commit, whoever makes it."""

import re
from contextlib import suppress
from functools import cached_property

from acquis.errors import AcquisError, BrokenFile
from acquis.exchange.sync import paths
from acquis.exchange.sync.checkout import Checkout
from acquis.flows.workspace import Workspace
from acquis.formats.decisions import parse_decision
from acquis.layout import ARCHIVE, DECISIONS, MEMORY, folder_path, ledger_path
from acquis.names import canonical
from acquis.store import disk


class Privacy:
    def __init__(self, work: Workspace) -> None:
        self._work, self._projects = work, work.settings.private_projects

    def covers(self, path: str) -> bool:
        """Whether a file belongs to a private project, or is a decision about its patterns."""
        return paths.project_of(path) in self._projects or path in self._decisions

    @cached_property
    def entries(self) -> set[str]:
        """Toolkit entries that stand on nothing but a project that has since become private."""
        held = self._held(private=True) if self._projects else set()
        entries = self._work.entries(held)
        return {entries[key].path for key in self._unshared({*entries})}

    def shield(self, checkout: Checkout) -> None:
        """List in the repository's own, unshared ignore file what `git add -A` must not take."""
        if checkout.is_toolkit:
            patterns = [*map(_literal, map(checkout.for_git, sorted(self.entries)))]
        else:
            patterns = [_literal(checkout.prefix) + pattern for pattern in self._patterns()]
        begin, end = (f"# acquis:{word} /{checkout.prefix}\n" for word in ("begin", "end"))
        block = "".join([begin, *(f"/{pattern}\n" for pattern in patterns), end])
        file = checkout.git.exclude_file
        old = file.read_text("utf-8", "surrogateescape") if file.exists() else ""
        if block not in old:
            rest = re.sub(f"(?s){re.escape(begin)}.*?{re.escape(end)}", "", old).rstrip("\n")
            disk.write(
                str(file), f"{rest}\n{block}".lstrip("\n").encode("utf-8", "surrogateescape")
            )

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
        """Those about an id that nothing shared knows, even if its folder is now broken or gone."""
        layout, ids = self._work.layout, {}
        for path in layout.files(DECISIONS, ".yml") if self._projects else ():
            with suppress(BrokenFile):
                decision = parse_decision(layout.read(path), path)
                ids[path] = {decision.pattern, decision.into} - {""}
        unshared = self._unshared({key for keys in ids.values() for key in keys})
        return {path for path, keys in ids.items() if keys & unshared}

    def _unshared(self, keys: set[str]) -> set[str]:
        work = self._work
        holdings = work.index.holdings(keys) if keys else ()
        keys = keys - {it.pattern.key for it in holdings if it.place.key[1] not in self._projects}
        for key, entry in work.entries(keys).items():
            projects = {canonical(label.partition("/")[2]) for label in entry.proven_in}
            if not entry.managed or projects - self._projects:
                keys.remove(key)
        # An alias is no holding, so the index does not know which folders keep one.
        return keys - self._held(private=False) if keys & work.decided.aliases.keys() else keys

    def _held(self, *, private: bool) -> set[str]:
        keys: set[str] = set()
        for place in self._work.layout.all_places():
            if (place.key[1] in self._projects) == private:
                with suppress(BrokenFile):
                    keys |= {pattern.key for pattern in self._work.kpi(place).kpi.patterns}
        return keys


def shield(work: Workspace) -> None:
    """Hide private files from git as soon as they are written, and not only at the next sync."""
    with suppress(AcquisError, OSError):  # the write has succeeded, with git or without
        if checkout := Checkout.of_brain(work.layout):
            Privacy(work).shield(checkout)


def _literal(path: str) -> str:
    return re.sub(r"[\\*?\[ ]", r"\\\g<0>", path).replace("\n", "?")
