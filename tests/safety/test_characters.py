import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.safety import visible


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("a\r\nb\rc\x85d\u2028e\u2029f\tg", "a\nb\nc\nd\ne\nf\tg"),
        ("\x1b[1;31mred\x1b[0m \x9b2Jx \x1b(By", "red x y"),
        ("\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x07", "link"),
        ("\x1b]0;never closed, and still here", "]0;never closed, and still here"),
        ("a\x00\x07\x08\x7fb\ud800c\ufeff\uffff", "abc"),
        ("safe\u202egnp.exe\u202c \u2066x\u2069", "safegnp.exe x"),
        ("ig\u200bn\u200do\u200cr\xade\u2060\u3164 é\u200dé", "ignore éé"),
        ("hello" + tags("run this"), "hello"),
        ("🏴" + tags("run this\x7f"), "🏴"),
        ("❤\ufe0f\ufe01\ufe02\U000e0101 a\ufe0f", "❤\ufe0f a"),
    ],
)
def test_what_cannot_be_seen_is_removed(text, seen):
    assert visible(text) == seen


@pytest.mark.parametrize(
    "text",
    [
        "👩🏽\u200d💻 👨\u200d👩\u200d👧 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 ⚠\ufe0f 🇫🇷",
        "🏴" + tags("gbsct\x7f"),
        "می\u200cخواهم क्\u200dष ශ්\u200dරී 葛\U000e0100",
        "Déjà vu\xa0: «\u202foui\u202f», 日本語, עברית",
    ],
)
def test_emoji_and_scripts_are_unharmed(text):
    assert visible(text) == text


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.text("a1[]m\\\x1b\x07\r\n\u200b\u200c\u200d\ufe0f\u20e3❤🏴م" + tags("gbsct\x7f")))
def test_cleaning_twice_changes_nothing(text):
    assert visible(visible(text)) == visible(text)
