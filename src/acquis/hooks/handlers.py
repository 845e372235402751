"""What each event of a session leads to."""

import os
from collections.abc import Callable

from acquis.hooks import identity, local
from acquis.hooks.event import MAX_CONTEXT_BYTES, TOOL_PREFIX, Event, Reply
from acquis.hooks.journal import MAIN, Journal
from acquis.layout import AGENTS, INBOX, Layout
from acquis.settings import Settings


def handle(layout: Layout, event: Event) -> Reply:
    if not (handler := _HANDLERS.get(event.name)):
        return {}
    local.mark_fired(layout, event.client, event.name)
    if event.name == "PreToolUse" and event.edits:
        from acquis.hooks import guard

        return guard.judge(layout, event)
    if not event.session:
        return {}
    journal = Journal(layout, event.session)
    # Any event may be the first: hooks can be installed, or `.acquis/` deleted, in mid-session.
    if not journal.project and not _open(journal, event):
        starts = event.name in ("SessionStart", "SubagentStart")
        return event.context(_briefing(journal, event.thread)) if starts else {}
    # Compaction ends with a SubagentStop that no subagent stands behind.
    if event.name != "SubagentStop":
        _name(journal, event.thread, identity.declared(event))
    return handler(journal, event)


def _open(journal: Journal, event: Event) -> bool:
    """Start the journal, and tell whether this project is recorded at all."""
    from acquis.recall import offer
    from acquis.store.projects import resolve_project

    settings = None  # broken ones may be keeping this project out, so nothing is recorded
    with local.Attempt(journal.layout, "reading the settings"):
        settings = offer.settings(journal.layout)
    cwd = os.path.abspath(event.cwd)
    project, _, _ = resolve_project(journal.layout, settings or Settings(), cwd)
    journal.leaves_trace = bool(settings and settings.records(project))
    journal.note("opened", project=project, cwd=cwd)
    names = {MAIN: identity.from_environment(), event.thread: identity.declared(event)}
    for thread, agent in names.items():
        if agent:
            journal.note("named", thread, agent=agent)
    if journal.leaves_trace:
        _enter_in_ledger(journal, event.thread)
    return journal.leaves_trace


def _name(journal: Journal, thread: str, agent: str) -> bool:
    """A thread is named once: a second name would open a second agent's memory to it."""
    if not agent or thread in journal.names:
        return False
    journal.note("named", thread, agent=agent)
    _enter_in_ledger(journal, thread)
    return True


def _enter_in_ledger(journal: Journal, thread: str) -> None:
    """Done at the start, since a client that is killed runs no hook at the end."""
    from acquis.brain import Brain
    from acquis.hooks.current import Caller

    with local.Attempt(journal.layout, "entering a session in the ledger"):
        report = Caller(journal, thread).identity()
        Brain(journal.layout.root).close(report, cwd=journal.cwd, wait=False)


def _session_start(journal: Journal, event: Event) -> Reply:
    from acquis.hooks import chores

    if journal.ended:
        journal.note("opened", project=journal.project, cwd=journal.cwd)
    if event.text("source") == "compact":
        journal.note("compacted", event.thread)
        return _subagent_start(journal, event)
    reply = _subagent_start(journal, event) | _for_the_person(journal)
    with local.Attempt(journal.layout, "starting the chores"):
        daily = [chores.AUDIT] if local.claim(journal.layout, chores.AUDIT) else []
        chores.start(journal.layout, _due(journal.layout) + daily)
    return reply


def _subagent_start(journal: Journal, event: Event) -> Reply:
    return event.context(_briefing(journal, event.thread))


def _prompt(journal: Journal, event: Event) -> Reply:
    prompt = event.text("prompt")
    if prompt.lstrip().startswith("<task-notification>"):
        from acquis.hooks.outcomes import note_notification

        note_notification(journal, prompt)
        return {}
    # The client reads a file mentioned as `@path` without any tool call.
    mentioned = [word[1:].rstrip(".,:;") for word in prompt.split() if word.startswith("@")]
    return event.context(_adopt_spec(journal, event, mentioned) or _lessons(journal, event, prompt))


def _before_tool(journal: Journal, event: Event) -> Reply:
    if event.tool.startswith(TOOL_PREFIX):
        from acquis.hooks.current import announce_call
        from acquis.hooks.outcomes import catch_up

        announce_call(journal.layout, event)
        catch_up(journal, event)
    elif event.tool == "Bash" and journal.in_shell != event.thread:
        journal.note("shell", event.thread)
    return {}


def _after_tool(journal: Journal, event: Event) -> Reply:
    if event.edits:
        work = journal.work(event.thread)
        if work.lessons and not work.applied:
            journal.note("edited", event.thread)
    elif event.tool == "Read":
        return event.context(_adopt_spec(journal, event, [event.text("tool_input", "file_path")]))
    elif event.tool == "Bash":
        from acquis.hooks import outcomes
        from acquis.session import checks

        line = event.text("tool_input", "command")
        if outcomes.note_command(journal, event):
            output = event.text("error").partition("\n")[2] or event.text("tool_response")
            return event.context(_lessons(journal, event, f"{line}\n{output}"))
        return event.context(_adopt_spec(journal, event, checks.files_read(line)))
    return {}


def _stop(journal: Journal, event: Event) -> Reply:
    from acquis.hooks import asking
    from acquis.hooks.outcomes import catch_up

    catch_up(journal, event)
    if journal.in_shell == event.thread != MAIN:
        journal.note("shell", MAIN)
    request = asking.request(journal, event)
    reply = event.one_more_turn(request) if request else {}
    return reply | _for_the_person(journal) if event.name == "Stop" else reply


def _session_end(journal: Journal, _event: Event) -> Reply:
    from acquis.hooks import chores

    journal.note("ended")
    chores.start(journal.layout, _due(journal.layout))
    return {}


def _due(layout: Layout) -> list[str]:
    from acquis.hooks import chores
    from acquis.recall import offer

    waiting = [chores.INBOX] if layout.files(INBOX, ".json") else []
    return [*waiting, chores.SYNC] if offer.settings(layout).auto_sync else waiting


def _briefing(journal: Journal, thread: str) -> str:
    from acquis.recall import offer

    agent, project = journal.agent(thread), journal.project
    found = offer.briefing(
        journal.layout, agent=agent, project=project, max_bytes=MAX_CONTEXT_BYTES
    )
    journal.show(thread, found.patterns)
    return found.text


def _lessons(journal: Journal, event: Event, text: str) -> str:
    from acquis.recall import offer

    found = offer.relevant(
        journal.layout,
        agent=journal.agent(event.thread),
        project=journal.project,
        text=text,
        exclude=journal.shown[event.thread],
        max_bytes=MAX_CONTEXT_BYTES,
    )
    journal.show(event.thread, found.patterns)
    return found.text


def _adopt_spec(journal: Journal, event: Event, paths: list[str]) -> str:
    """A conversation that loads an agent's spec becomes that agent, and gets its briefing."""
    specs = [path for path in paths if path.endswith(".md") and AGENTS in f"{event.cwd}/{path}"]
    if not specs or MAIN in journal.names:
        return ""
    named = _name(journal, event.thread, identity.from_spec(journal.layout, event.cwd, specs))
    return _briefing(journal, event.thread) if named else ""


def _for_the_person(journal: Journal) -> Reply:
    from acquis.hooks.wording import news_line

    lines = [news_line(journal.news), local.take(journal.layout, "notices", local.today())]
    if journal.news:
        journal.note("told", count=len(journal.news))
    return {"systemMessage": "\n".join(filter(None, lines))} if any(lines) else {}


_HANDLERS: dict[str, Callable[[Journal, Event], Reply]] = {
    "SessionStart": _session_start,
    "SubagentStart": _subagent_start,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "PostToolUseFailure": _after_tool,
    "Stop": _stop,
    "SubagentStop": _stop,
    "SessionEnd": _session_end,
}
