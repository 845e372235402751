"""What a heading says of the text under it."""

import re
from typing import Literal

from acquis.exchange.readers import cues
from acquis.exchange.readers.cues import any_of, one_of
from acquis.exchange.readers.labels import role_of
from acquis.safety.characters import plain

Subject = Literal["rules", "commands", "description", "status", "contents", "metadata", ""]

# The first that is named decides, so "Architecture rules" are rules.
_SUBJECTS: dict[Subject, re.Pattern[str]] = {
    "contents": any_of("^(?:table of )?contents$, ^toc$, ^sommaire$, ^table des matières$"),
    "metadata": any_of("^(?:metadata|rule details|filters|licen[cs]e|credits|authors?)$"),
    "rules": any_of(
        """rules, guidelines?, conventions?, principles, practices, standards, style, constraints,
        values, preferences, lessons, learnings, learned, helped, insights, takeaways, gotchas?,
        pitfalls, traps, known issues, mistakes, caveats, tips, notes$, troubleshooting,
        anti-?patterns, ^do'?s?$, don'?ts?, do not, never, always, avoid, règles, leçons, pièges,
        erreurs, reglas, regras, lecciones, lições, convenciones, convenções, errores, erros, regeln,
        konventionen, правила""",
        "规则, 规范, 约定, 注意, 教训, 原则, ルール, 規約, 教訓, 규칙, 주의, 컨벤션, 선호, 교훈",
    ),
    "status": any_of(
        r"""roadmap, ^(?:to-?dos?|backlog|status|done|completed|plans?|progress)$, in progress,
        (?:implementation|migration|project) plan, active context, recent(?:ly)?, next steps?,
        (?:current|project|implementation|active) (?:status|state|work|focus|tasks?|sprint|challenges),
        original prompt, état actuel, en cours""",
        "进度, 進捗, 現在の, 完了した",
    ),
    "commands": any_of("commands?, commandes, comandos, befehle, команды", "命令, コマンド, 명령"),
    "description": any_of(
        """overview, ^about, introduction, vision, features, ^supported, ^available, architecture,
        (?:^|(?:project|directory|repo|repository|code|codebase|file|folder) )(?:structure|layout),
        (?:key|source|core|main|related|reference) (?:files|components|concepts|types|modules),
        directories, tech\\w* (?:stack|context), endpoints, references, aperçu, utilisateurs, équipe,
        modèle économique, concurrence, arquite[ct]+ura, estruc?tura, visão geral, übersicht,
        architektur, архитектура, структура, обзор""",
        """概述, 简介, 架构, 结构, 技术栈, 概要, 構成, アーキテクチャ, 技術スタック, ライブラリ, 개요,
        아키텍처, 구조, 기술 스택""",
    ),
}
_NAME_WORDS = 4  # a longer heading is the title of one story
_NEAR = 3  # a list's lead and two headings: a condition further up is the chapter's
_DATE = r"\[?\d{4}-\d\d-\d\d\]?"
_ENTRY = rf"(?:session )?{_DATE}|(?:lesson|rule|leçon) #?\d+"
_NUMBERING = re.compile(
    rf"(?i)^(?:[^\w❌🚫]{{1,3}} )?(?:(?:\[[\w-]{{1,20}}\d[\w-]{{0,20}}\]|{_ENTRY}"
    r"|\d{1,3}[.)](?= ))[\s:|.—–-]*)*"
)
_NAMES_THE_FILE = re.compile(
    r"(?i)\.mdc?\b|\b(?:guide|guidelines|instructions|memory|lessons|learnings|leçons)\b"
)
_ANNOUNCES = any_of("these, following, below, rules, things, this$, ^what, ces, suivante?s")
# Without these words above it, an item would say the opposite, or claim too much.
_FORBIDS = any_of(
    """don'?ts?, do not, never, avoid, not to, must not, forbidden, prohibited, banned,
    should(?: not|n't), (?:not |dis)allowed, not permitted, no circumstances, off[ -]limits,
    out of scope, anti-?patterns?, mistakes, ask first, (?:requires?|needs?) (?:approval|permission),
    éviter, interdits?, jamais, ne pas, pas faire, nunca, evitare?, (?:no hacer|não fazer|non fare),
    prohibido, proibido, verboten, vermeiden, niemals, nicht tun, запрещено, нельзя, не делать""",
    "❌, 🚫, 禁止, 不要, いけない, 금지, 하지 말",
)
_ALLOWS = re.compile(
    r"^\W*(?:dos?|always|a faire|what work(?:s|ed)|good \w+)\W*$|\bdo'?s?\b.{1,6}\bdon'?t|\bstrategies"
)
_POOR = one_of(
    """bad poor wrong failed unsuccessful worst broken harmful rejected abandoned discarded
    reverted discouraged deprecated obsolete outdated superseded"""
)
_WAY = one_of(
    """habit approach attempt idea practice pattern experiment alternative option way thing fix
    solution design strateg turn move advice"""
)
# A poor way of working, what came of one, or a clause that tells it. "Failed builds" is a subject.
_REGRETS = any_of(
    rf"""{_POOR} {_WAY}\w*, (?:old|previous|earlier) (?:way|approach|attempt)\w*, tried (?:and|but),
    ^\W*{_POOR}(?:\W*$| ?[(/:&]| and | or ), \({_POOR}\),
    ^(?:what|things|stuff|\w+ (?:that|which|we)) .*{_POOR},
    (?:incidents|outages|failures|regressions|errors|disasters|accidents)(?= (?:we|i|so far)\b),
    (?:past|previous|earlier|prior|our) (?:\w+ )?(?:incident|outage|failure|error|disaster)s?,
    ^\W*(?:incidents|outages|failures)(?: log)?\W*$, incident (?:log|history), post-?mortems?,
    dead[ -]ends?, false starts, missteps, blunders, regrets, (?:went|gone|got|did) wrong, backfired,
    (?:did ?n.?t|did not|never) (?:work|help)(?:ed)?, ^(?:what|things)\b.*(?:n.t|not|no longer) work,
    (?:we|i|we.ve|already|things|was) tried, ^(?:what|\w+ that) (?:broke|bit|burne?[dt]|hurt), stop doing,
    mauvaises \w+, malas \w+, más práticas, échecs, obsolètes?, obsolet[oa]s?, veraltet""",
    "失败的, 废弃, 失敗した, 失敗例, 非推奨, 실패한",
)
_TRAPS = any_of("pitfalls, traps, gotchas")
# These may head mistakes or their cures, as "Failed builds" does.
_DOUBTS = any_of(
    rf"{_POOR}, dangerous, unsafe, incident, outage, smells, ^legacy$, no longer, \w*(?:not|n't) work\w*"
)
_CONDITION = any_of("when, whenever, if, before, after, unless, only, quand, lorsque, si, avant")
_PROHIBITION = re.compile(r"\W*(?:never|do not|don't|avoid|jamais|ne)\b")
_SELF_EVIDENT = re.compile(rf"{_PROHIBITION.pattern}|\W*(?:always|no|toujours)\b")
_DEED = re.compile(r"\W*(?:\w{2,}(?:ing|[^e]ed)|ran|forgot|wrote|made|left|put|set|did|took) ")


def subject_of(heading: str) -> Subject:
    name = re.sub(r"^[\W\d]+|\W+$", "", plain(heading[:200]))
    return next((subject for subject, words in _SUBJECTS.items() if words.search(name)), "")


def unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading).strip(" :")


def undated(text: str) -> str:
    return re.sub(rf"^\**{_DATE}\**[\s:|—–-]*", "", text)


def names_the_file(heading: str) -> bool:
    return bool(_NAMES_THE_FILE.search(heading)) and not regrets(heading)


def announces(text: str) -> bool:
    """Whether an order, such as "Follow these rules", leaves it to a list to say what to do."""
    return bool(_ANNOUNCES.search(plain(text)))


def forbids(label: str) -> bool:
    """Whether what stands under a label is not to be done. "Never push on a Friday" is a rule."""
    name = plain(label[:200])
    is_a_rule = len(name.split()) > 3 and cues.is_rule(label) and not announces(label)
    return regrets(label) or (
        bool(_FORBIDS.search(name)) and not (_ALLOWS.search(name) or is_a_rule)
    )


def regrets(label: str) -> bool:
    """Whether a label opens an account of what did not work, as "Failed approaches" does."""
    name = plain(label[:200])
    return bool(_REGRETS.search(name)) and not (_CONDITION.match(name) or cues.is_rule(label))


def forbidding(above: tuple[str, ...]) -> str:
    """The nearest heading that makes what is under it a mistake, unless a nearer one mends it."""
    for distance, label in enumerate(reversed(above)):
        if regrets(label) or (distance < _NEAR - 1 and forbids(label)):
            return label
        if _mends(label):
            break
    return ""


def _mends(label: str) -> bool:
    name = plain(label)
    is_the_moral = name in ("lessons", "lessons learned", "takeaways", "what we learned")
    return is_the_moral or bool(_ALLOWS.search(name)) or role_of(label) == "remedy"


def changes_sense(label: str) -> bool:
    return bool(_CONDITION.match(plain(label))) or forbids(label)


def with_sense(lesson: str, *labels: str) -> str:
    """An item, after those of the headings above it that it cannot be understood without."""
    opening, said = plain(lesson[:40]), lesson
    for distance, label in enumerate(reversed(labels)):
        name = plain(label)
        if regrets(label):
            return said if _PROHIBITION.match(opening) else labelled(label, said)
        if _mends(label):
            break
        if _FORBIDS.search(name) and not _SELF_EVIDENT.match(opening):
            if forbids(label) or (distance < _NEAR and said == lesson):
                return labelled(label, said)
        elif _CONDITION.match(name) and distance < _NEAR and said == lesson:
            said = labelled(label, lesson)
    return said


def with_doubt(lesson: str, *labels: str) -> str:
    """An order that may be the mistake keeps its heading, whose words may be all that says so."""
    near = [label for label in labels if label][-2:]
    if not near or lesson.startswith(("Pitfall: ", *(f"{label}:" for label in labels if label))):
        return lesson
    if _mends(near[-1]) or cues.insists(lesson) or not cues.orders(lesson):
        return lesson
    for label in reversed(near):
        if (
            _DOUBTS.search(plain(label))
            and not cues.is_rule(label)
            and len(label.split()) <= _NAME_WORDS
        ):
            return labelled(label, lesson)
    promises_rules = subject_of(near[-1]) == "rules" and not _TRAPS.search(plain(near[-1]))
    return labelled(near[-1], lesson) if cues.ends_badly(lesson) and not promises_rules else lesson


def names_a_mistake(heading: str, above: tuple[str, ...], *, tells_a_story: bool) -> bool:
    """Whether an entry is headed by what went wrong, which must not be taken for what to do."""
    if cues.insists(heading) or regrets(heading):
        return False
    is_deed = bool(_DEED.match(plain(heading)))
    if not forbidding(above):
        return heading.startswith(("❌", "🚫")) or (is_deed and tells_a_story)
    is_a_sentence = is_deed or cues.is_rule(heading) or cues.is_claim(heading)
    return is_a_sentence or (tells_a_story and len(heading.split()) > 2)


def as_pitfall(heading: str) -> str:
    return f"Pitfall: {heading.lstrip('❌🚫 ') or heading}"


def labelled(label: str, text: str) -> str:
    starts_a_block = re.match(r"[-*+|] |\d+\. |```|~~~", text)
    return f"{label}:\n{text}" if starts_a_block else f"{label}: {text}"
