"""What a prompt is about. "Fix it" and "try again" are about nothing, however rare their words."""

from acquis.index.words import is_slight, terms_of
from acquis.light_typing import NamedTuple

_FORGES = ("://github.com/", "://gitlab.com/", "://bitbucket.org/")
# What people say to an agent whatever the task. In a few lessons, any of them may be rare.
# Latin letters are without their accents, as in terms.
_EVERYDAY = """
    accept actually add address agree ahead already always another anything apply ask back bad best better
    bit broke broken bug carry change check clear code come confirm continue cool correct create current
    different done else error even everything explain fail feel file find fine finish first fix get
    give go going good got great happen hello help hey hi idea implement improve instead issue keep
    know last later lgtm like look lot made make many maybe mean more much need never new next nice nope
    nothing once one only option other out perfect prefer problem proceed properly put quick ran really
    redo rerun right run same say see seem show since something sound start still stuff sure take tell thing
    think try two undo up update use want way well work wrong yeah yep yet

    arrange continuer corrige corriger essaie essaye erreur lance lancer marche reessaie relance vas
    arregla arreglalo continua corrigelo ejecuta ejecutalo funciona intenta intentalo nuevo sigue
    conserte corrija erro novamente novo tente correggi correggilo esegui funziona nuovo prova riprova
    ausfuhren behebe erneut fehler fuhre funktioniert versuch versuche weiter probeer verder
    repareer fixa forsok kor prov korjaa yrita napraw sprobuj uruchom oprav zkus incearca
    calistir dene duzelt sunu coba jalankan perbaiki sua thu
    запусти исправь ошибка ошибку попробуй почини продолжай работает виправ спробуй
    δοκίμασε कोशिश حاول مرة أخرى
"""
# Where no space ends a word, these are cut out: a pair of characters across one's edge is no topic.
_EVERYDAY_UNSPACED = """
    修复 修復 修改 解决 解決 运行 運行 执行 執行 再试 再試 一次 一遍 重新 继续 繼續 检查 檢查 帮我 帮忙 幫我
    问题 問題 错误 錯誤 报错 修正 実行 一度 一回 続けて 直して 試して 確認 お願い 下さい エラー バグ
    수정 실행 다시 계속 해결 확인 고쳐 문제 오류 에러 시도 해봐 再来
"""


class Topics(NamedTuple):
    terms: frozenset[str]
    whole: frozenset[str]  # those that are more than a part of some name, as `md` is of `README.md`


def topics_of(prompt: str) -> Topics:
    if not prompt.isascii():
        for word in _EVERYDAY_UNSPACED.split():
            prompt = prompt.replace(word, " ")
    chunks = [*set(prompt.split())]
    found = terms_of(chunks)
    terms = {term for chunk in found for term in chunk if not is_slight(term)}
    terms -= _everyday(terms)
    # A name ends with itself whole. Chinese has no spaces, so there a chunk is many words.
    whole = (it[-1:] if chunk.isascii() else it for chunk, it in zip(chunks, found, strict=True))
    return Topics(frozenset(terms), frozenset(terms & set[str]().union(*whole)))


def without_pointers(prompt: str) -> str:
    """Without links to issues, and attached documents: their words say where, not what."""
    if "://" not in prompt and "@" not in prompt:
        return prompt
    lines = (line.split() for line in prompt.splitlines())
    return "\n".join(" ".join(it for it in line if not _is_pointer(it)) for line in lines)


def _is_pointer(chunk: str) -> bool:
    is_attached = chunk.startswith("@") and chunk.rstrip(".,;:?").endswith(("/", ".md"))
    return is_attached or any(forge in chunk for forge in _FORGES)


def _everyday(terms: set[str]) -> set[str]:
    """The everyday terms that may be among these. To stem them all would slow the hook."""
    starts = {term[:2] if term.isascii() else "" for term in terms}
    words = [word for word in _EVERYDAY.split() if (word[:2] if word.isascii() else "") in starts]
    return set(terms_of([" ".join(words)])[0])
