import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquis.index.words import SYMBOLS, is_slight, terms_of


def terms(text):
    return set(terms_of([text])[0])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("retrying", "Retries"),
        ("getUserId", "get_user_id"),
        ("HTTPServer", "http-server"),
        ("déconnecté", "DE\u0301CONNECTE"),
        ("nœud", "noeud"),
        ("ŒUVRE", "oeuvre"),
        ("ﬁchier", "fichier"),
        ("Straße", "strasse"),
        ("ＡＰＩ", "api"),
        ("ﾃﾞｰﾀ", "データ"),
        ("l’index", "l'index"),
        ("src\\app\\main.py", "src/app/main.py"),
        ("time\u200bout", "timeout"),
    ],
)
def test_spellings_of_one_word_agree(one, other):
    assert terms(one) == terms(other) != set()


@pytest.mark.parametrize(
    ("one", "other"), [("C++", "C#"), ("C++", "C"), ("==", "==="), ("が", "か")]
)
def test_different_words_stay_apart(one, other):
    assert terms(one) and terms(other)
    assert terms(one).isdisjoint(terms(other))


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("parseJSONBody()", "json"),
        ("rm -rf", "-rf"),
        ("src/payment_api/client.ts:12", "paymentApi"),
        ("429s", "429"),
        ("__init__", "init"),
        ("数据库连接池耗尽", "连接池"),
        ("Dockerのキャッシュを消す", "docker"),
        ("Dockerのキャッシュを消す", "キャッシュ"),
    ],
)
def test_a_part_finds_the_whole(text, part):
    assert set() < terms(part) <= terms(text)


def test_a_hash_is_not_cut_into_noise():
    assert terms("28b344f4f9") == {"28b344f4f9"}


def test_grammar_is_slight():
    assert [term for term in terms_of(["the cache de la base"])[0] if not is_slight(term)] == [
        "cach",
        "base",
    ]


@given(st.text(st.characters()) | st.text("aB1_-./:+#é连 \n"))
def test_any_text_gives_terms_that_sqlite_keeps_whole(text):
    for term in terms(text):
        assert term.encode()
        assert all(not c.isascii() or c.islower() or c.isdigit() or c in SYMBOLS for c in term)
        assert term.split() == [term]
