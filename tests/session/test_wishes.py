"""A person's correction or lasting wish is noticed; ordinary requests and pasted text are not."""

import pytest

from acquis.session.wishes import reads_like_a_wish

WISHES = [
    "No, we use uv here, never pip",
    "In every repo of mine, commit messages are in English.",
    "Looks good. From now on run the linter first",
    "please don’t touch the generated client",
    "NEVER force-push to main!",
    "No, use python3.12, not 3.9",
    "Use pnpm instead of npm.",
    "stop adding comments to every line",
    "We use tabs in this project",
    "Tests should always run with TZ=UTC",
    "How many times do I have to say it?",
    "Can you add that to AGENTS.md?",
    "never edit `src/gen/api_v2.ts`",
    "never edit src/gen/api_v2.ts",
    "don't run ./scripts/deploy.sh --prod",
    "Désormais, écris les messages de commit en français.",
    "arrête de lancer toute la suite de tests",
    "Non, ici on utilise uv",
    "N'utilise jamais pip",
    "ne touche pas aux migrations, s'il te plaît",
    "Lance toujours les tests avant de pousser",
    "À l’avenir, demande-moi d’abord",
    "utilise pnpm plutôt que npm",
    "Il ne faut jamais modifier ce fichier",
    "Réponds-moi toujours en français",
    "préviens-nous toujours avant",
    "pas de pip ici",
    "no tabs in this repo",
    "remember: the tests need TZ=UTC",
    "Règle : un commit par sujet",
]


@pytest.mark.parametrize("prompt", WISHES)
def test_a_wish(prompt):
    assert reads_like_a_wish(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "no",
        "no thanks",
        "Add a retry to the upload function and commit",
        "The spinner never stops, and the page always shows the old total.",
        "Should we always validate here?",
        "I don't understand this failure",
        "never mind, carry on",
        "don't worry about it",
        "stop the server",
        'Change the button to say "Never show this again"',
        "Corrige le test qui échoue",
        "ça ne marche toujours pas",
        "toujours la même erreur",
        "je ne vois pas le bouton",
        "pas de souci ici",
        "no errors here",
        "I can't remember",
        "warning: do not use this option, it is deprecated",
        "[lint] never use var here",
        "Implement the following plan:\n\nNever block the main thread.",
    ],
)
def test_an_ordinary_prompt(prompt):
    assert not reads_like_a_wish(prompt)


@pytest.mark.parametrize(
    "form",
    ["```\n{}\n```", "<system-reminder>\n{}\n</system-reminder>", "> {}", "    {}", "// {}"],
)
def test_what_was_pasted_or_added_by_the_client_is_not_the_persons_word(form):
    block = form.format("Never use pip.")
    assert not reads_like_a_wish(f"Look at this:\n{block}\nWhat does it mean?")
    assert reads_like_a_wish(f"Look at this:\n{block}\nAlways ask me first.")


def test_only_the_start_of_a_long_prompt_is_read():
    filler = "some words\n" * 100_000
    assert reads_like_a_wish("Never use pip.\n" + filler)
    assert not reads_like_a_wish(filler + "Never use pip.")
    assert not reads_like_a_wish("<pasted>\nNever use pip.\n" + filler + "</pasted>")
