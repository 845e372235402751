"""Which prompts bring a lesson, in a memory so small that every word in it is rare."""

import pytest

from acquis.index.languages import in_its_language
from acquis.recall.topics import topics_of

HERE = {"agent": "default", "project": "shop"}
LESSONS = {
    "jitter": ("Try the payment API again with jitter", "It fixes the 429s in bursts at checkout."),
    "lint": ("Run the formatter to fix a lint error", "It works on each changed file."),
    "changeset": ("Add a changeset to each pull request", "See README.md, then continue."),
    "bugs": ("Report bugs on GitHub", "Use https://github.com/acme/web-shop/issues for that."),
    "war": ("Copy the war file to bin", "Tomcat will die otherwise."),
    "disk": ("Measure folders with du", "The CA bundle is under the MIT licence."),
    "de": (
        "Die Migration bricht ab, wenn der Worker läuft",
        "Das ist nicht mit dem Buch zu lösen.",
    ),
    "es": ("Cierra la conexión antes del despliegue", "Es lo que hay que hacer para que no falle."),
    "it": ("Svuota la vecchia cartella", "Non è una cosa che si può fare con questo."),
    "pl": ("Zablokuj tabelę przed kopią", "To nie jest tak, że się nie da."),
    "ru": ("Обнови зависимости перед сборкой", "Это нужно для того, чтобы кэш не устарел."),
    "zh": ("我们需要先关闭连接池", "这个是可以修复的,再试一次请求。"),
}


@pytest.fixture(autouse=True)
def lessons(brain):
    noted = [
        {"outcome": "noted", "pattern_id": f"p-{name}", "title": title, "lesson": lesson}
        for name, (title, lesson) in LESSONS.items()
    ]
    brain.close({**HERE, "observations": noted})


def offered(brain, prompt):
    return [name.removeprefix("p-") for name in brain.context(task=prompt, **HERE).patterns]


def found(brain, query):
    return [hit.pattern_id.removeprefix("p-") for hit in brain.recall(query, **HERE)]


@pytest.mark.parametrize(
    "prompt",
    [
        "fix it",
        "run it",
        "try again",
        "Try it again, please.",
        "continue",
        "fix the error",
        "run it and fix the errors",
        "does it work?",
        "fix the bug",
        "change the file",
        "https://github.com/acme/web-shop/issues/57",
        "do the same in @README.md",
        "再试一次",
        "исправь это",
        "修复它",
    ],
)
def test_a_prompt_about_nothing_brings_nothing(brain, prompt):
    assert offered(brain, prompt) == []


def test_a_search_still_finds_everyday_words(brain):
    assert found(brain, "try again") == ["jitter"]


@pytest.mark.parametrize(
    ("prompt", "lesson"),
    [
        ("fix the lint error", "lint"),
        ("create a changeset for this", "changeset"),
        ("The payment API answers 429. Try again, and see https://github.com/a/b/pull/1", "jitter"),
        ("why does tomcat die on this war?", "war"),
        ("Warum ist der Worker bei den Migrationen blockiert?", "de"),
        ("¿Por qué fallan las conexiones en los despliegues?", "es"),
        ("почему сборка падает на зависимостях?", "ru"),
        ("我们怎么关闭连接池", "zh"),
    ],
)
def test_a_prompt_with_a_topic_brings_its_lesson(brain, prompt, lesson):
    assert offered(brain, prompt) == [lesson]


@pytest.mark.parametrize(
    "prompt",
    [
        "Das Logo ist nicht mit der Seite zu sehen, die ich habe",
        "Ich bin mit dem Logo nicht zufrieden, das war zu klein",
        "der die das",
        "¿Qué es lo que hay que hacer para que el botón no se vea?",
        "Non è questo che si può fare con il pulsante",
        "To nie jest tak, że przycisk się nie świeci",
        "Это не то, что нужно для кнопки",
        "mets la couleur du bouton pour le titre",
        "我们需要这个按钮是可以的",
    ],
)
def test_the_common_words_of_a_language_match_nothing(brain, prompt):
    assert found(brain, prompt) == offered(brain, prompt) == []


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("die", "war"),
        ("bin war", "war"),
        ("the war is not in bin", "war"),
        ("du is slow", "disk"),
        ("which CA", "disk"),
        ("Warum ist `bin` nicht da?", "war"),
        ("Ist das auch MIT?", "disk"),
        ("Was ist das?\nwar not found in bin", "war"),
    ],
)
def test_a_technical_word_is_found_though_it_is_common_elsewhere(brain, query, lesson):
    assert lesson in found(brain, query)


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("зависимостями", "ru"),
        ("кэша", "ru"),
        ("dove sono le vecchie cartelle", "it"),
        ("co jest w tabelach", "pl"),
        ("wo sind die Bücher", "de"),
    ],
)
def test_an_inflected_word_is_found(brain, query, lesson):
    assert found(brain, query) == [lesson]


def test_an_instruction_is_not_found_by_common_words(brain):
    brain.remember("Schreibe die Tests immer auf Deutsch.", project="shop")
    assert found(brain, "Ist die Ampel immer auf rot?") == []


@pytest.mark.parametrize("text", ["", "'", "ist \ud800 das", "это \0 '' я'", "и" * 10_000])
def test_odd_text_is_read(brain, text):
    assert found(brain, f"{text} tomcat") == ["war"]


def test_english_is_left_as_it_is():
    text = "Also take care: a bare man page can come in handy, so dig  in. Ask jest, os and io."
    assert in_its_language(text) == (text, {})


def test_one_word_picks_one_lesson_and_in_a_long_prompt_only_if_no_other_has_it(brain):
    titles = {
        "a": "Sign each commit",
        "b": "Lint before a commit in the docs",
        "c": "On EMFILE, wait",
    }
    noted = [{"outcome": "noted", "pattern_id": name, "title": it} for name, it in titles.items()]
    brain.close({**HERE, "observations": noted})
    assert offered(brain, "commit") == ["a"]
    assert offered(brain, "Restyle the sidebar in blue. Then commit.") == []
    assert offered(brain, "node server.js\nError: EMFILE") == ["c"]


@pytest.mark.parametrize(
    "prompt", ["spróbuj jeszcze raz", "thử lại", "다시 시도해 봐", "tekrar dene", "спробуй ще раз"]
)
def test_trying_again_is_no_topic_in_any_language(prompt):
    assert topics_of(in_its_language(prompt)[0]).terms == set()
