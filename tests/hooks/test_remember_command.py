"""`acquis remember` in the shell of an agent."""

import os

from support import acquis
from telling import UV, texts

SAID = "No, we use uv here, never pip"


def remember(root, shop, session, *options, **variables):
    env = os.environ | {"CLAUDE_CODE_SESSION_ID": session, **variables}
    return acquis("remember", UV, *options, "--brain", root, env=env, cwd=shop).stdout


def test_it_needs_words_that_the_person_typed_in_this_session(claude, root, shop):
    claude.prompt(SAID)
    assert "no instruction" in remember(root, shop, claude.session)
    assert "no instruction" in remember(root, shop, "without-hooks", "--quote", SAID)
    assert "switched off" in remember(root, shop, claude.session, "--quote", SAID, ACQUIS_OFF="1")
    assert texts(root) == []

    assert "To undo: acquis withdraw" in remember(root, shop, claude.session, "--quote", SAID)
    assert texts(root) == [UV]
