"""`kpi.yml` as people type and save it: the same result as a clean file, and its own style kept."""

import codecs
import textwrap

import pytest
import yaml
from support import report

from acquis import AcquisError, BrokenFile
from acquis.formats.kpi import KpiFile
from acquis.model import Pattern
from acquis.settings import Settings

CLEAN = """\
# Tenu à la main
agent: debug
projet: shop
stack: node
patterns:
  - pattern_id: jitter   # vu en février
    title: Réessayer
    validations: 2
    kpi_score: 0.67
    graduated: false
    seuil_graduation: 3
    last_validated: 2026-03-25
    ticket: 1.10
created_at: 2026-03-13
updated_at: 2026-03-25
"""
# CLEAN after one more validation, with each value that a style must be kept for.
CHANGED = CLEAN.replace("validations: 2", "validations: 3").replace("0.67", "1.0")
CHANGED = CHANGED.replace("graduated: false", "graduated: true").replace("03-25", "04-26")


def swapping(*pairs):
    def restyle(text):
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            text = text.replace(old, new)
        return text.encode()

    return restyle


def in_braces(text):
    head, item = text.split("  - ")
    item, tail = item.replace("   # vu en février", "").split("\ncreated")
    return f"{head}  - {{{item.replace(chr(10) + '    ', ', ')}}}\ncreated{tail}"


STYLES = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "two BOMs": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "CRLF": swapping("\n", "\r\n"),
    "CR": swapping("\n", "\r"),
    "mixed line ends": swapping("shop\n", "shop\r\n", "1.10\n", "1.10\r\n"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian, no BOM": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "emoji": swapping("vu en", "👩‍🎨 ✅ vu en"),
    "no indentation": swapping("\n  ", "\n"),
    "wide indentation": swapping("\n    ", "\n          ", "\n  - ", "\n      -   "),
    "all indented": lambda text: textwrap.indent(text, "   ").encode(),
    "tabs": swapping("\n    ", "\n\t\t", "\n  - ", "\n\t-\t"),
    "dash on its own line": swapping("  - ", "  -\n    "),
    "document markers": lambda text: f"---\n{text}...\n".encode(),
    "flow style": lambda text: in_braces(text).encode(),
    "flow style, decimal comma": lambda text: swapping("0.67", "0,67", "1.0", "1,0")(
        in_braces(text)
    ),
    "key case": swapping("validations", "Validations", "kpi_score", "KPI Score", "_id", "Id"),
    "English keys": swapping("projet", "project", "seuil_graduation", "threshold"),
    "no-break spaces": swapping("validations: ", "validations\xa0:\xa0"),
    "decimal comma": swapping("0.67", "0,67", "1.0", "1,0"),
    "percent": swapping("0.67", "67 %", "1.0", "100 %"),
    "quoted numbers": swapping("ns: 2", 'ns: "2"', "ns: 3", 'ns: "3"', "n: 3", "n: '3'"),
    "oui and non": swapping("false", "Non", "true", "Oui"),
    "day first": swapping("2026-03-25", "25/03/2026", "2026-04-26", "26/04/2026"),
    "month first": swapping("2026-03-25", "03/25/2026", "2026-04-26", "04/26/2026"),
    "an alias that is only read": swapping("stack: node", "stack: &s node\nalso: *s"),
}


def read(data):
    return KpiFile(data if isinstance(data, bytes) else data.encode(), "kpi.yml", Settings())


@pytest.mark.parametrize("style", STYLES)
def test_every_style_reads_as_the_clean_file(style):
    assert read(STYLES[style](CLEAN)).kpi == read(CLEAN).kpi


@pytest.mark.parametrize("style", STYLES)
def test_an_update_gives_the_bytes_that_its_author_would_have_typed(style):
    assert read(STYLES[style](CLEAN)).updated(read(CHANGED).kpi) == STYLES[style](CHANGED)


@pytest.mark.parametrize("style", STYLES)
def test_every_style_takes_a_vote_and_a_new_pattern(brain, root, style):
    (path := root / "agent-memory/debug/shop/kpi.yml").parent.mkdir(parents=True)
    path.write_bytes(STYLES[style](CLEAN))
    text = {"title": "Ã© is not é: ✅ #1", "lesson": "Two\n  lines"}

    receipt = brain.close([report(), report("rejected", "new", **text)])

    assert [event.kind for event in receipt.events] == ["recorded", "graduated", "recorded"]
    old, new = read(path.read_bytes()).kpi.patterns
    assert (old.validations, old.graduated, old.title) == (3, True, "Réessayer")
    assert (new.rejections, new.title, new.lesson) == (1, *text.values())
    assert path.read_bytes().startswith(STYLES[style](CLEAN)[:40])
    assert brain.check() == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# nothing yet",
        "---\n",
        "agent: debug\npatterns: []  # none\nsessions_count: 0\n",
        "agent: debug\npatterns:\n",
        "agent: debug\npatterns: ~",
        "agent: debug\n",
        "{}",
        "patterns: !!seq []\nupdated_at: &unused\nsessions_count: !!int\n",
        '{"agent": "debug", "patterns": []}',
        "patterns:\n  -\n",
        "patterns:\n  - pattern_id:\n    validations: 0\n",
        "agent: {{agent}}\npatterns:\n  - pattern_id: {{id}}\n    validations: {{n}}\n",
        None,
    ],
)
def test_a_file_without_patterns_takes_its_first(brain, root, text):
    (path := root / "agent-memory/debug/shop/kpi.yml").parent.mkdir(parents=True)
    template = root / "agent-memory/_template/kpi.yml.example"
    path.write_text(template.read_text() if text is None else text)
    assert brain.sql("SELECT * FROM agent_memory") == []

    brain.close(report())

    rows = brain.sql("SELECT pattern_id, validations FROM agent_memory")
    assert rows == [{"pattern_id": "jitter", "validations": 1}]
    assert brain.check() == []


def test_a_templates_hints_are_not_text(root):
    template = (root / "agent-memory/_template/kpi.yml.example").read_text()
    assert read(template.replace("<pattern-id>", "x")).kpi.patterns == (Pattern("x", kpi_score=0),)


def test_identifiers_are_text():
    kpi = read("projet: no\npatterns:\n- pattern_id: 1.10\n- pattern_id: 1.1\n").kpi
    assert (kpi.project, [p.pattern_id for p in kpi.patterns]) == ("no", ["1.10", "1.1"])
    new = kpi._replace(patterns=tuple(map(Pattern, ("no", "1.10", "null", "0x1f", "2026-03-02"))))
    written = yaml.safe_load(read("").updated(new))
    assert written["projet"] == "no"
    assert [item["pattern_id"] for item in written["patterns"]] == [p[0] for p in new.patterns]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("    ticket", "    Validations: 5\n    ticket", ":13: 'Validations' is also on line 8"),
        ("created_at", "  - pattern_id: Jitter\ncreated_at", ":14: 'Jitter' is also on line 6"),
        ("    ticket", "    threshold: 5\n    ticket", ":13: seuil_graduation and threshold"),
        ("validations: 2", "validations: 2,5", ":8: validations is '2,5'. Write a whole number"),
        ("validations: 2", "validations: -1", ":8: validations is '-1'"),
        ("false", "peut-être", ":10: graduated is 'peut-être'. Write true or false"),
        ("graduation: 3", "graduation: 0", ":11: seuil_graduation is '0'. Write 1 or more"),
        ("ticket: 1.10", "scope: projcet", ":13: scope is 'projcet'"),
        ("Réessayer", "Note: this", ":7: not valid YAML"),
        ("Réessayer", '"unclosed', ":7: not valid YAML"),
        ("Réessayer", "a\x1b[1m", ":7: a control character"),
        ("- pattern_id: jitter", "- id: jitter", ":6: this pattern needs a pattern_id"),
        ("created_at", "---\ncreated_at", ":15: a second YAML document"),
        ("    validations: 2", "    x: &n 2\n    validations: *n", ":9: this value must change"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line_and_left_alone(brain, root, old, new, said):
    (path := root / "agent-memory/debug/shop/kpi.yml").parent.mkdir(parents=True)
    path.write_bytes(data := CLEAN.replace(old, new).encode())
    with pytest.raises(AcquisError) as refusal:
        brain.close(report())
    assert f"agent-memory/debug/shop/kpi.yml{said}" in str(refusal.value)
    assert [path.read_bytes()] == [file.read_bytes() for file in path.parent.iterdir()] == [data]


def test_a_value_inherited_with_a_merge_key_is_overridden_not_edited():
    text = "base: &b {validations: 1}\npatterns:\n- <<: *b\n  pattern_id: a\n- <<: *b\n  pattern_id: b\n"
    file = read(text)
    first, second = file.kpi.patterns
    after = file.updated(file.kpi._replace(patterns=(first._replace(validations=2), second)))
    assert after.decode() == text.replace("id: a\n", "id: a\n  validations: 2\n")


def test_a_date_is_read_two_ways_until_the_file_proves_one():
    doubtful = "agent: a\nupdated_at: 03/04/2026\n"
    assert read(doubtful).kpi.updated_at == "03/04/2026"
    assert read(doubtful + "created_at: 25/03/2026").kpi.updated_at == "2026-04-03"
    assert read(doubtful + "created_at: 02/25/2026").kpi.updated_at == "2026-03-04"


def test_a_doubtful_date_that_decides_staleness_is_named_not_guessed(brain, root, caplog):
    (root / "acquis.toml").write_text("stale_sessions = 1\n")
    (path := root / "agent-memory/debug/old/kpi.yml").parent.mkdir(parents=True)
    path.write_text("agent: debug\nupdated_at: 03/04/2026\n")
    brain.close([report(at="2026-03-20"), report(at="2026-03-21")])

    audit = brain.audit()

    assert audit.stale == ()
    for problems in (audit.problems, brain.check()):
        assert [(p.path, p.line) for p in problems] == [("agent-memory/debug/old/kpi.yml", 2)]


def test_two_encodings_in_one_file_are_not_guessed_at():
    with pytest.raises(BrokenFile, match=r"kpi.yml:3: .* Save it as UTF-8"):
        read("agent: a\n# été\n".encode() + "# été\n".encode("cp1252"))
