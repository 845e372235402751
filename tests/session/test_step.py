"""The core is a function of its state and its event."""

import copy
import json

from hypothesis import given
from hypothesis import strategies as st

from acquis.session.core import effects, events
from acquis.session.core.events import Site
from acquis.session.core.state import State
from acquis.session.core.step import step

SITES = {
    "/code": Site(root="/code", folder="/code", project="code"),
    "/code/a": Site(root="/code/a", folder="/code/a", project="a", draws=True),
    "/code/b": Site(root="/code/b", folder="/code/b", project="b", draws=True),
}
folders = st.sampled_from(sorted(SITES))
passed = st.sampled_from([True, False, None])
calls = st.sampled_from(["c1", "c2", "c3"])


def event(kind, **fields):
    common = {"thread": st.sampled_from(["", "sub"]), "agent": st.sampled_from(["", "debug"])}
    return st.builds(kind, at=st.just(0.0), cwd=folders, **common, **fields)


sessions = st.lists(
    st.one_of(
        event(events.Started, compacted=st.booleans()),
        event(events.Prompted, text=st.just("zebra")),
        event(events.CommandEnded, call=calls, line=st.just("make zebra"), passed=passed),
        event(events.BackgroundEnded, call=calls, passed=passed),
        event(events.FileEdited, paths=st.tuples(folders)),
        event(events.FileRead, paths=st.tuples(folders)),
        event(events.Shown, ids=st.just(("jitter",))),
        event(events.Reported, news=st.just(("learned jitter",))),
        event(events.Noticed, lines=st.just(("Stopped.",))),
        *map(event, (events.Stopped, events.TurnGranted, events.Ended)),
    ),
    max_size=25,
)


def pure_step(state, happened):
    before = copy.deepcopy(vars(state))
    after, asked = step(state, happened)
    assert vars(state) == before
    assert step(state, happened)[1] == asked
    if asked and isinstance(asked[0], effects.Locate):
        found = tuple((v, SITES.get((happened.cwd, *v.parts)[-1])) for v in asked[0].visits)
        found = tuple(pair for pair in found if pair[1])
        return pure_step(after, events.Located(at=0.0, found=found, then=happened))
    return after, asked


@given(sessions)
def test_a_step_changes_nothing_and_its_notes_add_up_to_its_state(session):
    state, journal = State(), []
    for happened in session:
        state, asked = pure_step(state, happened)
        journal += [json.dumps(effect.note) for effect in asked if isinstance(effect, effects.Keep)]
    again = State()
    for line in journal:
        again.apply(json.loads(line))
    assert vars(again) == vars(state)
    assert "zebra" not in "".join(journal)
