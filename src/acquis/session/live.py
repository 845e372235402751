"""The host of a session that is going on: its journal is a file, and its slow work is detached."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress

from acquis.layout import INBOX, Layout
from acquis.light_typing import TYPE_CHECKING
from acquis.names import canonical, digest
from acquis.place import Place
from acquis.session import local
from acquis.session.core.events import Event, Site, Visit
from acquis.session.core.state import Note, State
from acquis.session.runner import Answer, Runner
from acquis.session.sites import Sites

if TYPE_CHECKING:
    from acquis.results import Receipt
    from acquis.session.filing import Filing
    from acquis.session.sightings import Sighting
    from acquis.stops import Stop

AGENT_VARIABLE, OFF_VARIABLE = "ACQUIS_AGENT", "ACQUIS_OFF"
_IN_THE_INBOX = "_inbox"
_PATIENCE_SECONDS = 1
_MAX_TYPED_BYTES = 200_000


def agent_in(environ: Mapping[str, str]) -> str:
    name = environ.get(AGENT_VARIABLE)
    return canonical(name) if name else ""


def is_switched_off(environ: Mapping[str, str]) -> bool:
    return environ.get(OFF_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")


class Live:
    """One session of one brain. Without `hooked`, it is known only to this process."""

    is_heard = True

    def __init__(
        self, layout: Layout, session: str, report_tool: str = "", *, hooked: bool = True
    ) -> None:
        self.layout, self.session, self._hooked = layout, session, hooked
        plain = session.isascii() and session.replace("-", "").isalnum() and len(session) < 100
        self._name = session if plain else digest(session)
        self._sites = Sites(layout)
        self._chores: list[str] = []
        self._to_count: list[Note] = []
        self.runner = Runner(layout, self, self._read_journal(), report_tool, session=session)
        self.runner.silenced = os.path.exists(local.path(layout, "silenced", self._name))

    @property
    def state(self) -> State:
        return self.runner.state

    @property
    def is_followed(self) -> bool:
        """Whether this brain's hooks keep its journal, or have silenced it."""
        return self.runner.silenced or bool(self.state.site.project)

    @property
    def began(self) -> float:
        """When it started, or was last resumed."""
        notes = [note for note in self._journal() if isinstance(note, dict) and "at" in note]
        starts = [*notes[:1], *(note for note in notes if note.get("kind") == "resumed")]
        return float(starts[-1]["at"]) if starts else 0

    def run(self, happened: Iterable[Event]) -> Answer:
        try:
            answer = self.runner.run(happened)
            self._count_what_was_given(answer)
            return answer
        finally:
            if self._chores:
                from acquis.session import chores

                with local.Attempt(self.layout, "starting the chores"):
                    chores.start(self.layout, self._chores)
                self._chores = []

    def keep(self, note: Note) -> bool:
        if note["kind"] in ("entered", "shown", "asked", "found"):
            self._to_count.append(note)
        if note["kind"] == "found":  # so that the next session reports it, if this one is killed
            self._append("unfiled", self._name, self.session + "\n")
        return self._append("sessions", f"{self._name}.jsonl", json.dumps(note) + "\n")

    def keep_typed(self, text: str, wishes: Iterable[str]) -> None:
        """Apart from the journal, which every hook has to read."""
        from acquis.session.quotes import hashed

        self._append("typed", self._name, hashed(text, os.urandom(16), wishes) + "\n")
        with suppress(OSError):
            if os.path.getsize(local.path(self.layout, "typed", self._name)) > _MAX_TYPED_BYTES:
                prompts = self.typed()
                latest = "".join(f"{prompt}\n" for prompt in prompts[len(prompts) // 2 :])
                local.replace(self.layout, "typed", self._name, latest)

    def typed(self) -> list[str]:
        """The person's prompts, each as `quotes.hashed` left it."""
        return local.read(self.layout, "typed", self._name).splitlines()

    def tell_later(self, line: str) -> None:
        """Leave a line for the person, which is removed when the turn's end shows it."""
        self._append("notices", self._name, line + "\n")

    def take_back(self, start: str) -> None:
        """Remove those lines left for the person that start so."""
        for line in local.take(self.layout, "notices", self._name).splitlines():
            if not line.startswith(start):
                self.tell_later(line)

    def count(self, stop: "Stop") -> None:
        from acquis import stops

        stops.add(self.layout, stop)

    def around(self, path: str, known: Mapping[str, Site]) -> tuple[Site, str] | None:
        return self._sites.around(path, known)

    def locate(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None:
        return self._sites.find(cwd, visit, known)

    def silence(self) -> None:
        """An empty file tells the session's later hooks, its MCP server and its shell."""
        self._append("silenced", self._name, "")

    def enter_in_ledger(self, agent: str, site: Site, at: float) -> None:
        """The entry is saved before the hook answers, and written by the next chores to run."""
        from acquis.session import chores

        entry = chores.WaitingSession(self.session, agent, site.project, site.folder, at)
        if self._append("entries", os.urandom(8).hex(), json.dumps(entry)):
            self._chores.append(chores.LEDGER)

    def announce(self, call: str, thread: str) -> None:
        """An MCP server outlives `/clear` and serves every subagent. The id of the tool call is all
        that it shares with the hook, so the hook leaves the rest under that id."""
        self._append("calls", digest(call), json.dumps([self.session, thread]) + "\n")

    def claim_turn(self, at: float, per_day: int) -> bool:
        return local.claim(self.layout, "ask", at, per_day)

    def sightings(self, key: str) -> "list[Sighting]":
        from acquis.session.sightings import Sighting

        try:
            return [Sighting(*row) for row in json.loads(local.read(self.layout, "refusals", key))]
        except (ValueError, TypeError):
            return []

    def keep_sightings(self, key: str, sightings: "list[Sighting]") -> None:
        with suppress(OSError):
            local.replace(self.layout, "refusals", key, json.dumps(sightings))

    def file(self, layout: Layout, filing: "Filing") -> "Receipt":
        """Here and now, which is rare enough, so that the next session finds it."""
        from acquis.brain import Brain
        from acquis.results import Receipt

        receipt = Receipt()
        with local.Attempt(layout, "reporting what was observed"):
            receipt = filing.close(Brain(layout.root), wait=False)
            if filing.reports and layout.files(INBOX, ".json"):
                self._append("unfiled", _IN_THE_INBOX, "")
        return receipt

    def file_leftovers(self) -> None:
        """A session that was killed has left its findings in its journal."""
        with local.Attempt(self.layout, "reporting what was observed"):
            for name in local.names(self.layout, "unfiled"):
                session = local.read(self.layout, "unfiled", name).partition("\n")[0]
                if session and not (other := Live(self.layout, session)).runner.silenced:
                    for line in other.runner.file() if other.state.unfiled else ():
                        self.tell_later(f"Acquis: {line}.")
                if name != _IN_THE_INBOX:
                    local.take(self.layout, "unfiled", name)
            if _IN_THE_INBOX in local.names(self.layout, "unfiled"):
                local.take(self.layout, "unfiled", _IN_THE_INBOX)
                self._apply_inbox()

    def _apply_inbox(self) -> None:
        """Another process was writing when a session reported. That seldom takes long."""
        from acquis.brain import Brain

        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.layout.files(INBOX, ".json") and time.monotonic() < deadline:
            Brain(self.layout.root).close([], wait=False)
            time.sleep(_PATIENCE_SECONDS / 20)

    def notices(self, at: float) -> list[str]:
        from acquis.stoppage import broken_instructions, stoppages

        lines = local.take(self.layout, "notices", self._name).splitlines()
        lines += local.take(self.layout, "notices", local.FROM_SYNC).splitlines()
        broken = broken_instructions(self.layout, self.state.site.project)
        lines += [f"Acquis: {sentence}" for sentence in (*stoppages(self.layout), *broken)]
        if self.state.site.recorded and (
            audit := local.take(self.layout, "notices", local.day(at))
        ):
            lines.append(audit)
        return lines

    def do_chores(self, place: Place, at: float, *, starting: bool) -> None:
        from acquis.recall import offer
        from acquis.session import chores

        with local.Attempt(self.layout, "starting the chores"):
            auto_sync = offer.settings(self.layout).auto_sync
            self._chores += chores.due(self.layout, at, auto_sync=auto_sync, starting=starting)
            if not starting:
                self._chores.append(chores.briefing_for(place))

    def _count_what_was_given(self, answer: Answer) -> None:
        notes, self._to_count = self._to_count, []
        characters = len(answer.context + answer.denial + answer.request)
        if self._hooked and self.state.site.recorded and (notes or characters):
            from acquis.session.counting import count

            count(self.layout, self.session, self.state, notes, characters)

    def _journal(self) -> list[Note]:
        return _notes(local.read(self.layout, "sessions", f"{self._name}.jsonl").splitlines())

    def _read_journal(self) -> State:
        state = State()
        for note in self._journal():
            try:
                state.apply(note)
            except (LookupError, TypeError):
                continue  # not a note that this release can use
        return state

    def _append(self, kind: str, name: str, text: str) -> bool:
        """Where nothing can be written, lessons are still worth offering."""
        if self._hooked:
            with suppress(OSError):
                local.append(self.layout, kind, name, text)
                return True
        return False


def _notes(lines: list[str]) -> list[Note]:
    """Every hook reads them all, so they are parsed at once unless a crash has cut one short."""
    try:
        notes: list[Note] = json.loads(f"[{','.join(lines)}]")
    except ValueError:
        half = len(lines) // 2
        return _notes(lines[:half]) + _notes(lines[half:]) if half else []
    return notes


def announced(layout: Layout, call: str) -> tuple[str, str] | None:
    """The session and the thread that a hook saw making an MCP call."""
    with suppress(ValueError, IndexError):
        session, thread = json.loads(local.take(layout, "calls", digest(call)).splitlines()[-1])
        return session, thread
    return None
