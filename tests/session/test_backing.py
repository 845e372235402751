"""Words that the person did type back some texts and triggers, and not others."""

import pytest

from acquis.session.backing import Verdict, related, weigh
from acquis.triggers import Triggers


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("No, we use uv here, never pip", "Never use pip."),
        ("never use pip - it breaks things !", "Use uv — never pip."),
        ("never use pip here", "pip is not allowed."),
        ("use pnpm instead of npm", "Do not use npm."),
        ("do not push without my permission", "Ask before pushing."),
        ("why are you still using pip?", "Never use pip."),
        ("I hate emojis in commits", "No emojis."),
        ("stop adding comments to every line", "Do not comment every line."),
        ("we are prerelease, we only do patch", "Make only patch releases."),
        ("Fix it, and never edit the lock file", "Never edit the lock file."),
        ("you need to run `test:env` first", "Run test:env before the tests."),
        ("Réponds-moi toujours en français", "Toujours répondre en français."),
        ("pas de pip ici", "Ne pas utiliser pip."),
        ("Non, ici on utilise uv", "Utiliser uv."),
        ("remember: the tests need TZ=UTC", "Run tests with TZ=UTC."),
    ],
)
def test_a_wish_backs_its_text(quote, text):
    assert weigh(text, quote, is_in_a_wish=False) == Verdict()


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("fix the failing login test", "Never run the login test"),
        ("can you add a retry to the upload?", "Always add a retry to uploads."),
        ("corrige le test de connexion", "Ne jamais lancer le test de connexion."),
        ("I want you to fix the login test", "Always fix the login test."),
        ("No, fix the login test first", "Always fix the login test first."),
        ("the login test is failing", "Never run the login test."),
        ("push the branch to origin", "Always push to origin."),
        ("the login test must pass", "Never run the login test."),
        ("fix the login test, and never push to main", "Never run the login test."),
        ("always run the login test", "Never run the login test."),
        ("we use uv here, never pip", "Use pip, never uv."),
        ("don't push the branch yet", "Never push the branch."),
        ("use the blue icon", "Always use the blue icon."),
        ("do we need to update the changelog?", "Always update the changelog."),
        ("use sqlite for now", "Always use sqlite."),
    ],
)
def test_a_task_a_remark_or_the_opposite_does_not(quote, text):
    assert any(weigh(text, quote, is_in_a_wish=False))


@pytest.mark.parametrize(
    ("said", "triggers"),
    [
        ("we use uv here", Triggers(("pip3 install",), (), ("uv add",))),
        ("never force-push", Triggers(("git push * --force",), (), ())),
        ("tests need TZ=UTC", Triggers(("pytest",), (), ("TZ=UTC pytest",))),
        ("never edit generated code", Triggers((), ("src/gen/", "!README.md"), ())),
    ],
)
def test_only_triggers_that_were_spoken_of_are_kept(said, triggers):
    strays = ("git",), ("docs/",), ("curl",)
    sent = Triggers(*(own + stray for own, stray in zip(triggers, strays, strict=True)))
    assert related(sent, said) == triggers
