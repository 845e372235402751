"""A sync from start to end. The lock is held for the files, and never across the network."""

import random
import time
from collections.abc import Iterator

from acquis.errors import AcquisError, BrokenFile, InvalidInput
from acquis.exchange.sync import paths
from acquis.exchange.sync.answers import Answers
from acquis.exchange.sync.branch import Branch
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import SUBMODULE, Blob, GitFailed, Tree, difference, require_git
from acquis.exchange.sync.joining import connect
from acquis.exchange.sync.lost import Lost, hold_back_losses
from acquis.exchange.sync.merge.sides import Keep, Sides
from acquis.exchange.sync.namesakes import is_anothers, make_way, unrelated
from acquis.exchange.sync.privacy import Privacy
from acquis.exchange.sync.pull import finish_pull
from acquis.exchange.sync.remote import NoRemote, OutOfReach
from acquis.exchange.sync.rewritten import arrival, hold_back_purged
from acquis.exchange.sync.shared_rules import (
    local_rules,
    promote_by_shared_rules,
    with_shared_rules,
)
from acquis.exchange.sync.working import Conflicted, flaw_on_disk, plan_merge, snapshot, write_merge
from acquis.flows.instructions import files as instruction_files
from acquis.flows.instructions.arrivals import arrived
from acquis.flows.promote import promote
from acquis.flows.workspace import Workspace
from acquis.flows.writing import commit_plan, joined, writing
from acquis.layout import DECISIONS, PROJECTS, TOOLKIT, Layout
from acquis.model import projects_in
from acquis.phrases import counted
from acquis.results import Receipt, Synced
from acquis.safety import redact
from acquis.stoppage import note_sync_stopped, note_sync_worked
from acquis.store.commit import ChangedMeanwhile
from acquis.store.lock import Busy, locked
from acquis.store.projects import open_register, unmatched_tables

_PUSHES = 12
_REPLANS = 3
_SAFE = "Nothing is lost: this machine's memory is committed, and the next sync sends it."


def sync(
    work: Workspace,
    *,
    remote: str | None,
    keep: Keep | None,
    lost: Lost | None = None,
    push: bool = True,
) -> Synced:
    if keep not in (None, "mine", "theirs"):
        raise InvalidInput(f"keep is {keep!r}. Write 'mine' or 'theirs'.")
    if lost not in (None, "restore", "delete"):
        raise InvalidInput(f"lost is {lost!r}. Write 'restore' or 'delete'.")
    with locked(work.layout, name="sync.lock"):  # one sync at a time, while closes go on
        if remote is not None:
            require_git()
            connect(work.layout, remote)
        try:
            exchange = _Sync(work, _branches(work.layout), keep, lost)
            synced = exchange.run(push)
        except Exception as error:
            _note_failure(work, error)
            raise
        if exchange.held_back:
            cause = f"{exchange.held_back[0]} Then run `acquis sync`."
            note_sync_stopped(work.layout, redact(f"Sync has stopped for one file: {cause}")[0])
        else:
            note_sync_worked(work.layout)
        return synced


def _branches(layout: Layout) -> list[Branch]:
    require_git()
    checkouts = [Checkout.of_toolkit(layout), Checkout.of_brain(layout)]
    if not any(checkouts):
        raise NoRemote(f"the brain at {layout.root} is not kept in git.")
    return [Branch(checkout) for checkout in checkouts if checkout]


def _note_failure(work: Workspace, error: Exception) -> None:
    """Nobody watches an automatic sync. The note is shown in sessions, so it quotes no lesson."""
    if isinstance(error, NoRemote) and not work.settings.auto_sync:
        note_sync_worked(work.layout)  # a brain that is not meant to be shared has not stopped
        return
    if isinstance(error, Conflicted):
        cause = f"{counted(len(error.conflicts), 'conflict')} with the remote. `acquis sync` "
        cause += "shows both sides, and `acquis sync --keep mine` or `--keep theirs` chooses."
    elif isinstance(error, OutOfReach):
        cause = "the remote is still out of reach. `acquis sync` says why."
    elif isinstance(error, AcquisError):
        cause = " ".join(redact(str(error))[0].split())
    else:
        cause = "it failed unexpectedly. `acquis sync` shows how."
    may_pass = isinstance(error, OutOfReach | Busy | ChangedMeanwhile)
    note_sync_stopped(work.layout, f"Sync has stopped: {cause}", may_pass=may_pass)


class _Sync:
    """The toolkit's branch, if it has its own, comes first: the brain's files refer to it."""

    def __init__(
        self, work: Workspace, branches: list[Branch], keep: Keep | None, lost: Lost | None
    ) -> None:
        self._work, self._branches, self._keep, self._lost = work, branches, keep, lost
        self._shared = [branch for branch in branches if branch.remote.name]
        self._answers = Answers(work.layout)
        self.held_back: list[BrokenFile] = []
        self._receipts: list[Receipt] = []
        self._received: set[str] = set()
        self._sent: set[str] = set()

    def run(self, push: bool) -> Synced:
        self._read_settings()
        for branch in self._branches:
            self._receipts.append(finish_pull(self._work, branch, self._keep))
            if not (branch.remote.local or branch.checkout.is_toolkit):
                raise AcquisError(f"{branch.git.folder} is on no branch. Run `git switch BRANCH`.")
        self._fetch()
        for attempt in range(_PUSHES):
            outgoing = self._merge()
            if push and (error := self._unreadable_decision()):
                raise AcquisError(
                    f"{error} A decision that cannot be read may be a veto, so nothing is sent "
                    "until it is mended. Then sync again."
                )
            if push:
                self._stop_at_a_slip(outgoing)
            if not push or all(self._push(*pair) for pair in outgoing.items()):
                self._answers.forget()
                return self._result()
            if attempt:  # several machines are at it, so step out of their rhythm
                time.sleep(random.uniform(0, 0.2 * attempt))
                self._fetch()
        raise OutOfReach(f"other machines kept pushing first. {_SAFE}")

    def _stop_at_a_slip(self, outgoing: dict[Branch, str]) -> None:
        """Once a project has been pushed, it is too late to learn that its table was mistyped."""
        layout, settings = self._work.layout, self._work.settings
        if not settings.private_projects:
            return
        sent: set[str] = set()
        for branch, commit in outgoing.items():
            changed = difference(*map(branch.checkout.tree, (branch.remote.tip, commit)))
            sent.update(map(paths.project_of, changed))
            if branch.checkout.is_toolkit:  # its entries name the projects that proved them
                entries = (it for it in self._work.index.entries() if it.path in changed)
                sent.update(*(projects_in(it.proven_in) for it in entries))
        if slips := unmatched_tables(layout, settings, near=sent - {"", *settings.shared_projects}):
            raise AcquisError(
                f"{slips[0]} Nothing was sent. Mend the table; or, if it is meant for another "
                "project, run `acquis project --shared` in this one. Then sync again."
            )

    def _fetch(self) -> None:
        try:
            if not self._shared:
                raise NoRemote("the brain is committed, but its repository has no remote.")
            for branch in self._shared:
                branch.remote.fetch()
        except (GitFailed, NoRemote) as error:
            with writing(self._work):
                self._record()
            if isinstance(error, NoRemote):
                raise
            raise OutOfReach(f"the remote cannot be reached: {error} {_SAFE}") from error

    def _push(self, branch: Branch, commit: str) -> bool:
        if commit == (before := branch.remote.tip):
            return True
        try:
            if pushed := branch.remote.push(commit):
                self._sent |= difference(*map(branch.checkout.tree, (before, commit))).keys()
        except GitFailed as error:
            raise AcquisError(f"{branch.remote} did not take the push: {error} {_SAFE}") from error
        return pushed

    def _merge(self) -> dict[Branch, str]:
        """Take in what was fetched, and return the commit that each remote should have."""
        with writing(self._work) as drained:
            self._receipts.append(drained)
            bases = self._record()
            instructions = instruction_files.own(self._work)
            if self._take(bases):
                self._apply_rules()
                self._receipts.append(arrived(instructions, instruction_files.own(self._work)))
            outgoing: dict[Branch, str] = {}
            self.held_back = []
            for branch in self._shared:
                commits = Sides(bases[branch], branch.head, branch.remote.tip)
                tree, held_back = snapshot(self._work, branch.checkout, commits)
                self.held_back += held_back
                hold_back_purged(self._work, branch, tree, self._keep, self._answers)
                tree = self._with_toolkit(tree, outgoing)
                outgoing[branch] = branch.conclude(tree, Privacy(self._work))
            return outgoing

    def _record(self) -> dict[Branch, str]:
        """Commit what this machine has learned, and return what each branch last had of its remote."""
        self._require_toolkit()
        bases = {branch: branch.look() for branch in self._branches}
        notes = hold_back_losses(self._work, bases, self._lost, self._answers)
        for branch in self._shared:
            notes += make_way(self._work, branch, bases[branch])
        self._receipts.append(Receipt(notes=tuple(notes)))
        self._apply_rules()
        for branch, base in bases.items():
            tree = snapshot(self._work, branch.checkout, Sides(base, branch.head, base)).tree
            branch.record(tree, Privacy(self._work))
        return bases

    def _take(self, bases: dict[Branch, str], replans: int = _REPLANS) -> bool:
        """Merge into the working files, and again if a person saves one meanwhile."""
        arrivals = [
            arrival(self._work, it, bases[it], self._keep, self._answers) for it in self._shared
        ]
        merged = plan_merge(self._work, arrivals, self._keep)
        if merged.conflicts and not self._keep:
            raise Conflicted(merged.conflicts)
        self._received |= {*merged.changes, *merged.moves.values()}
        try:
            write_merge(self._work.layout, merged)
        except ChangedMeanwhile:
            if not replans:
                raise
            self._take(bases, replans - 1)
        notes = tuple(f"{conflict} Kept {self._keep}." for conflict in merged.conflicts)
        self._receipts.append(Receipt(notes=notes))
        return bool(merged.changes or merged.moves)

    def _apply_rules(self) -> None:
        if not self._unreadable_decision():
            plan = promote_by_shared_rules if self._shared else promote
            self._receipts.append(commit_plan(self._work, plan))
        self._read_settings()  # they may have come with the merge

    def _read_settings(self) -> None:
        work = self._work
        settings = work.index.settings()
        if self._shared:
            settings = with_shared_rules(work.layout, settings)
        self._work = Workspace(work.layout, work.index, settings, work.warn)

    def _unreadable_decision(self) -> BrokenFile | None:
        files = self._work.layout.files(DECISIONS, ".yml")
        return next(filter(None, (flaw_on_disk(self._work, path) for path in files)), None)

    def _require_toolkit(self) -> None:
        """Without its submodule, the rules would write every entry anew, where git does not look."""
        branch = self._branches[0]
        if _is_submodule(branch.checkout.tree(branch.remote.tip)):
            raise AcquisError(
                f"{TOOLKIT}/ is a submodule that is not checked out. Run `git pull` and "
                f"`git submodule update --init` in {branch.git.folder}, then sync again."
            )

    @staticmethod
    def _with_toolkit(tree: Tree, outgoing: dict[Branch, str]) -> Tree:
        """A submodule points to the commit that is pushed just before."""
        for commit in filter(None, outgoing.values()) if _is_submodule(tree) else ():
            tree[TOOLKIT] = Blob(SUBMODULE, commit)
        return tree

    def _result(self) -> Synced:
        receipt = joined(self._receipts)
        work = self._work
        notes = [
            *map(str, unmatched_tables(work.layout, work.settings)),
            *receipt.notes,
            *local_rules(work.index.settings(), work.settings),
        ]
        if PROJECTS in self._received:
            notes += unrelated(work.layout)
        if self._branches[-1].checkout.is_toolkit:
            notes.append(
                "Only the toolkit is kept in git. `acquis sync --remote URL` shares the rest."
            )
        for branch in self._branches:
            notes += branch.notes
            if branch not in self._shared:
                notes.append(f"{branch.git.folder} has no remote, so it was only committed.")
            notes += _left_out(branch.checkout, Privacy(self._work))
            projects = {*map(paths.project_of, branch.checkout.tree(branch.remote.tip))}
            notes += [
                f"{project} is private here, so nothing more of it is sent; but {branch.remote} "
                "still has what was shared before."
                for project in sorted(projects & work.settings.private_projects)
                if not is_anothers(open_register(work.layout, work.settings), project)
            ]
        return Synced(
            remote=str(self._shared[-1].remote),
            received=tuple(sorted(self._received)),
            sent=tuple(sorted(self._sent)),
            events=receipt.events,
            notes=tuple(dict.fromkeys(notes)),
        )


def _is_submodule(tree: Tree) -> bool:
    return TOOLKIT in tree and tree[TOOLKIT].mode == SUBMODULE


def _left_out(checkout: Checkout, privacy: Privacy) -> Iterator[str]:
    ignored = checkout.ignored()
    if missed := [p for p in ignored if not privacy.covers(p) and p not in privacy.entries]:
        yield (
            f"Not shared, because git ignores them: {counted(len(missed), 'file')} of memory, such "
            f"as {missed[0]}. `git check-ignore -v` names the rule."
        )
