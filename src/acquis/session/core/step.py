"""What each event of a session leads to."""

from acquis.names import digest
from acquis.session.core import effects, events, moving
from acquis.session.core.effects import Effect
from acquis.session.core.events import MAIN, Event
from acquis.session.core.offering import offer, offer_for_files, remind_of
from acquis.session.core.state import SUBSTANTIAL_EDITS, Plan, State


def step(state: State, event: Event) -> tuple[State, list[Effect]]:
    """The state after an event, and what is to be done about it. `state` is left as it is."""
    if isinstance(event, events.Located):
        plan = Plan(state, event.then)
        moving.arrive(plan, event.found)
    elif visits := moving.visits(state, event):
        known = {} if isinstance(event, events.Started) else state.sites
        return state, [effects.Locate(visits=visits, known=known, then=event)]
    else:
        plan = Plan(state, event)

    if plan.state.site.off:
        return plan.state, [effects.Silence()]
    _name(plan)
    _guard(plan)
    if plan.state.site.recorded:
        _enter_in_ledger(plan)
        _follow(plan)
    else:
        _only_advise(plan)
    if plan.state.leaves_trace:
        return plan.state, plan.effects
    return plan.state, [effect for effect in plan.effects if not _is_trace(effect)]


def _is_trace(effect: Effect) -> bool:
    """A denial is noted in any project: the same call could never go through otherwise."""
    if not isinstance(effect, effects.Keep):
        return False
    return effect.note["kind"] not in ("denied", "turned")


def _guard(plan: Plan) -> None:
    match event := plan.event:
        case events.CommandStarting() | events.EditStarting() | events.Likely():
            from acquis.session.core.guarding import look_up

            look_up(plan, event)
        case events.GuardsFound():
            from acquis.session.core.guarding import judge

            judge(plan, event)
        case events.Prompted() | events.Stopped() if plan.state.denials(event.thread):
            is_prompt = isinstance(event, events.Prompted)
            # A turn that a hook has extended stops twice.
            is_again = isinstance(event, events.Stopped) and event.extended
            plan.note("turned", by="prompt" if is_prompt else "second stop" if is_again else "stop")


def _name(plan: Plan) -> None:
    """A thread is named once: a second name would open a second agent's memory to it."""
    event = plan.event
    for thread, agent in ((event.thread, event.agent), (MAIN, event.main_agent)):
        if agent and thread not in plan.state.names:
            plan.note("named", thread, agent=agent)


def _enter_in_ledger(plan: Plan) -> None:
    """Done at once, since a client that is killed runs no hook at the end."""
    state = plan.state
    agent = state.agent(plan.event.thread)
    if (agent, state.site.project) not in state.entered:
        plan.do(effects.EnterInLedger(agent=agent, site=state.site))
        plan.note("entered", agent=agent)


def _only_advise(plan: Plan) -> None:
    """In a project that is not recorded, a session gets its briefing and nothing is asked of it."""
    match event := plan.event:
        case events.Started():
            if not event.resumed:
                plan.do(effects.Brief())
            if event.thread == MAIN and not event.compacted:
                plan.do(effects.FetchNotices())
        case events.ToolStarting() if plan.state.leaves_trace:
            plan.do(effects.Announce(call=event.call))
        case events.Noticed():
            _tell(plan, event.lines)
        case events.Stopped() | events.Ended():
            _file(plan)  # what it saw before it came here


def _follow(plan: Plan) -> None:
    state = plan.state
    match event := plan.event:
        case events.Started():
            _start(plan, event)
        case events.Prompted():
            from acquis.session.typed import asked_by_the_person

            offer(plan, read=event.files, about=asked_by_the_person(event.text))
            offer_for_files(plan, event.files)
            if event.thread == MAIN:  # a subagent's prompt is its parent's
                _listen(plan, event.text)
        case events.CommandStarting() if "acquis" in event.line and state.in_shell != event.thread:
            plan.note("shell")
        case events.ToolStarting():
            plan.do(effects.Announce(call=event.call))
        case events.CommandEnded() if state.survey(event.thread) is None:
            plan.do(effects.Survey(then=event))
        case events.CommandEnded() | events.Surveyed() | events.Watched():
            _watch(plan, event)
        case events.BackgroundEnded() if event.call in state.runs:
            plan.note("finished", call=event.call, passed=event.passed)
        case events.FileRead():
            offer(plan, read=event.paths)
            offer_for_files(plan, event.paths)
        case events.LessonsFound():
            remind_of(plan, event.lessons)
        case events.FileEdited():
            work = state.work(event.thread)
            is_counted = work.lessons and work.edits < SUBSTANTIAL_EDITS
            if is_counted or work.failing.keys() - work.edited:
                plan.note("edited")
            offer(plan)
            offer_for_files(plan, event.paths)
        case events.Stopped():
            _stop(plan, event)
        case events.Ended():
            _file(plan)
            plan.note("ended")
            plan.do(effects.DoChores(starting=False))
        case events.TranscriptRead():
            plan.note("read", offset=event.offset)
        case events.Reported():
            plan.note("reported", news=list(event.news))
            plan.do(effects.Survey())
        case events.Filed():
            plan.note("filed", news=list(event.news))
            plan.do(effects.Survey())
        case events.Shown() if event.briefing:
            marks, loaded = list(event.marks), list(event.loaded)
            plan.note("shown", ids=list(event.ids), briefing=True, marks=marks, loaded=loaded)
        case events.Shown() if event.ids:
            plan.note("shown", ids=list(event.ids), briefing=False)
        case events.SpecFound() if event.agent and state.names[event.thread] == event.agent:
            plan.do(effects.Brief())
        case events.SpecFound():
            offer(plan, about=event.otherwise)
        case events.TurnGranted():
            work = state.work(event.thread)
            # The latest were chosen for the task, the first for any task.
            shown, command = work.lessons[::-1], work.recoveries.get(work.reason, "")
            plan.do(effects.AskForReport(reason=work.reason, shown=shown, command=command))
            plan.note("asked")
        case events.Noticed():
            _tell(plan, event.lines)


def _start(plan: Plan, event: events.Started) -> None:
    if plan.state.ended and event.thread == MAIN:
        plan.note("resumed")
    # A subagent that starts again has only been given more to do.
    starts_again = event.thread == MAIN and (MAIN, plan.state.site.project) in plan.state.briefed
    if event.compacted or (starts_again and not event.resumed):
        plan.note("compacted")
    if event.thread == MAIN and not event.compacted:
        plan.do(effects.FileLeftovers())
    heard = plan.state.briefing(event.thread).marks | plan.state.recalled(event.thread)
    plan.do(effects.Brief(heard=heard))
    plan.do(effects.Survey())
    if event.thread == MAIN and not event.compacted:
        plan.do(effects.FetchNotices())
        plan.do(effects.DoChores(starting=True))


def _listen(plan: Plan, prompt: str) -> None:
    from acquis.session.typed import typed_by_the_person
    from acquis.session.wishes import wishes_in

    if typed := typed_by_the_person(prompt):
        wishes = wishes_in(typed)
        plan.do(effects.KeepTyped(text=typed, wishes=wishes))
        if wishes:
            plan.do(effects.Hint())


def _watch(plan: Plan, event: events.CommandEnded | events.Surveyed | events.Watched) -> None:
    if isinstance(event, events.Surveyed):
        known = plan.state.survey(event.thread)
        found = {"observe": event.observe, "cues": list(event.cues), "names": event.names}
        if not known or any(known.get(name) != value for name, value in found.items()):
            plan.note("surveyed", None, **found)
        if not event.then:
            return
        event = event.then

    if isinstance(event, events.Watched):
        from acquis.session.core.learning import learn

        learn(plan, event)
    else:
        from acquis.session.core.commands import end

        end(plan, event)


def _file(plan: Plan) -> None:
    if plan.state.unfiled:
        plan.do(effects.File())


def _stop(plan: Plan, event: events.Stopped) -> None:
    """A request to report costs a model turn, so it needs a reason and is rationed."""
    state, thread = plan.state, event.thread
    if state.in_shell == thread != MAIN:
        plan.note("shell", MAIN)
    work = state.work(thread)
    reports_for_itself = thread == MAIN or thread in state.names
    if reports_for_itself and work.reason and not event.extended:
        plan.do(
            effects.ClaimTurn(reason=work.reason, lessons=work.lessons, headless=event.headless)
        )
    if thread == MAIN:
        _file(plan)
        plan.do(effects.FetchNotices())


def _tell(plan: Plan, lines: tuple[str, ...]) -> None:
    """The person hears each thing once in a session."""
    news = tuple(plan.state.news)
    notices = {key: line for line in lines if (key := digest(line)) not in plan.state.noticed}
    if news or notices:
        plan.do(effects.Tell(news=news, notices=tuple(notices.values())))
        plan.note("told", count=len(news), notices=list(notices))
