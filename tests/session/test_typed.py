"""What in a prompt is the person's: to be searched for, and to be quoted as their word."""

import pytest

from acquis.session.core import effects
from acquis.session.core.events import Prompted, Site
from acquis.session.core.state import State
from acquis.session.core.step import step
from acquis.session.typed import asked_by_the_person, typed_by_the_person

SAID = "The payment API answers 429."
BLOCKS = [
    "<system-reminder>\n{}\n</system-reminder>",
    "<system-reminder>{}</system-reminder>",
    '<cross-session-message from="other">\n{}\n</cross-session-message>',
    '<teammate-message teammate_id="a">{}</teammate-message>',
    "<ide_opened_file>{}</ide_opened_file>",
    "<bash-stdout>{}</bash-stdout><bash-stderr></bash-stderr>",
    "<task-notification>\n{}\n</task-notification>\nRead the output file to retrieve the result: /a",
    "<system-reminder>a </system-reminder> {} </system-reminder>",
    "[Request interrupted by user for tool use]",
    "[Image: source: /tmp/{}.png]",
]
NOTICES = [
    "[SYSTEM NOTIFICATION - NOT USER INPUT]\nAn automated event.\n\n{}",
    "[SYSTEM NOTIFICATION - NOT USER INPUT] {}",
    "Another Claude session sent a message:\n<cross-session-message>a</cross-session-message>\n{}",
    "This session is being continued from a previous conversation.\n{}",
    "Stop hook feedback:\n{}",
    "Implement the following plan:\n\n{}",
    "<system-reminder>\n{}",
]


def searched(prompt):
    state = State()
    state.site = Site(root="shop", folder="shop", project="shop")
    done = step(state, Prompted(at=0, text=prompt))[1]
    return [effect.text for effect in done if isinstance(effect, effects.Recall)]


@pytest.mark.parametrize("form", BLOCKS + NOTICES)
def test_what_the_client_wrote_is_neither_searched_nor_quoted(form):
    assert searched(form.format(SAID)) == []
    assert typed_by_the_person(form.format(SAID)) == ""
    assert searched(f"rename the sidebar\n{form.format(SAID)}") == ["rename the sidebar"]


@pytest.mark.parametrize("form", BLOCKS)
def test_the_person_may_go_on_after_a_block(form):
    prompt = f"{form.format(SAID)}\nrename the sidebar"
    assert searched(prompt) == [typed_by_the_person(prompt)] == ["rename the sidebar"]


@pytest.mark.parametrize(
    "form",
    [
        "```\n{}\n```",
        "> {}",
        "<logs>\n{}\n</logs>",
        '<pasted_content id="1">\n{}\n</pasted_content>',
        "<command-name>/debug</command-name>\n<command-args>{}</command-args>",
        "# Task\n{}",
    ],
)
def test_what_they_pasted_is_searched_but_is_not_their_word(form):
    assert SAID in searched(form.format(SAID))[0]
    assert SAID not in typed_by_the_person(form.format(SAID))


@pytest.mark.parametrize("prompt", ["<date-picker> is blank", "why is <system-reminder> shown?"])
def test_a_tag_that_is_talked_about_is_kept(prompt):
    assert asked_by_the_person(prompt) == typed_by_the_person(prompt) == prompt


def test_the_end_of_a_long_log_is_searched_and_that_of_a_long_block_is_not():
    filler = "a <b-c> line\n" * 50_000
    assert asked_by_the_person(filler + SAID).endswith(SAID)
    assert asked_by_the_person(f"<bash-stdout>{filler}{SAID}</bash-stdout>") == ""
