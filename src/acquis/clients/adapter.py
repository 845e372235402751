"""What a session needs to know of its client. The defaults are those of one with only MCP."""

from collections.abc import Iterable, Mapping

from acquis.light_typing import TYPE_CHECKING, Any
from acquis.session.core.events import MAIN, Event
from acquis.session.core.record import Record

if TYPE_CHECKING:
    from acquis.layout import Layout
    from acquis.session.runner import Answer

Reply = dict[str, Any]
EARLIER_ROWS = "earlier rows"
"""The key under which a reply lists objects to be printed before it, each on a line."""


class Payload:
    """What a client sends a hook. Each release adds fields, so an absent or odd one is empty."""

    def __init__(self, fields: Mapping[str, Any], layout: "Layout | None" = None) -> None:
        self.fields = fields
        self.layout = layout  # the brain that it is sent to, where an adapter may keep a `Memo`

    def but(self, **fields: object) -> "Payload":
        return Payload({**self.fields, **fields}, self.layout)

    def text(self, *path: str) -> str:
        value: object = self.fields
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""


class Origin(Record):
    """Where a shell command or an MCP call comes from, as far as its client says."""

    session: str = ""
    thread: str | None = MAIN  # None when only the hooks can tell
    call: str = ""  # the id of the tool call, as the hooks know it


class Adapter:
    name: str
    has_hooks = False
    report_tool = ""  # what the model calls the MCP tool `report`
    is_found_by_process = False  # its server or its shell may not be told the session

    def may_have_sent(self, payload: Payload, environ: Mapping[str, str]) -> bool:
        """Whether to answer its own hook line, which other clients may run too."""
        return True

    def has_sent(self, payload: Payload, environ: Mapping[str, str]) -> bool:
        """Whether it is the one that runs another client's line. Variables may be inherited."""
        return False

    def heading(self, payload: Payload) -> tuple[str, str]:
        """The name of the hook, empty for one that is not to be answered; and the session."""
        return "", ""

    def events(self, payload: Payload, at: float, offsets: Mapping[str, int]) -> Iterable[Event]:
        """What has happened. `offsets` has each thread's last `TranscriptRead`."""
        return ()

    def reply(self, payload: Payload, answer: "Answer") -> Reply:
        return {}

    def loaded(self, payload: Payload, environ: Mapping[str, str]) -> Iterable[str]:
        """The text of each instruction file that the client itself gives this thread's model.

        A briefing does not repeat it, so in doubt a file is left out. `clients.loading` helps.
        """
        return ()

    def is_headless(self, environ: Mapping[str, str]) -> bool:
        """Whether it runs with no person, and only its last message will be read."""
        return environ.get("CI", "").strip().lower() not in ("", "0", "false", "no")

    def shell_origin(self, environ: Mapping[str, str]) -> Origin | None:
        """The session whose agent runs a shell with these variables."""
        return None

    def mcp_origin(self, meta: Mapping[str, str], environ: Mapping[str, str]) -> Origin | None:
        """Who makes an MCP call, from its `_meta` and the server's variables."""
        return None

    def mcp_folder(self, environ: Mapping[str, str]) -> str:
        """The folder being worked on, if the server's variables name it."""
        return ""
