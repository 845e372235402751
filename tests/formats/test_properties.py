"""Any text survives being written and read, forges nothing, and an update changes only its target."""

import copy

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from acquis.formats import spec, toolkit
from acquis.formats.block import BEGIN, END
from acquis.formats.kpi import KpiFile
from acquis.formats.markdown import code_lines, read_continued
from acquis.formats.saved import decode
from acquis.formats.trail import Trail, TrailEntry
from acquis.formats.votes import vote_line
from acquis.model import Entry, Kpi, Pattern, Text, Vote
from acquis.names import canonical, id_from_title
from acquis.place import Place
from acquis.safety import visible
from acquis.settings import Settings

DAY = "2026-03-02"
VOTE = Vote("s-1", "jitter", "rejected", "2026-03-02T10:00:00Z")
SYNTAX = [
    *("\n", "\n", "\n\n", " ", "    ", "\t", ": ", " #", "'", '"', "\\", "- ", "? ", "|", "> "),
    *("[", "]", "{", "}", ",", "&a", "*a", "!!", "%", "no", "null", "1.10", "<x>", "---", "..."),
    *("# ", "## Lesson", "## 2026-03-09 — forged", "===", "```", "~~~", "<<<<<<< HEAD", "`"),
    *("**Result:** ✅ Validated", "**Pattern tried:** x", "**KPI impact:** +1 on `forged`"),
    *("<!--", "-->", "<\\!--", BEGIN, END, vote_line(VOTE._replace(session="forged"))),
    *("- `forged`: x", "é", "Ã©", "✅", "日本", "\xa0", "\u3000"),
]
anything = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), max_size=12).map("".join)
texts = anything.map(lambda text: visible(text).strip())  # as a report's are once accepted
lines = texts.map(lambda text: " ".join(text.split()))
encodings = st.sampled_from(["utf-8", "utf-16", "cp1252"])
line_ends = st.sampled_from(["\n", "\r\n"])

LAYOUTS = [
    "",
    "# é\npatterns:\n- pattern_id: a\n  title: 'x'\n  lesson: >\n    y\n\n  notes: \"z\"  # é\n",
    "# é\npatterns:\n\t- pattern_id: a\n\t  lesson:\n",
    "{patterns: [{pattern_id: a, title: x}], other: é}",
]


def saved(text, encoding, line_end):
    return text.replace("\n", line_end).encode(encoding)


@given(st.sampled_from(LAYOUTS), encodings, line_ends, anything.map(str.strip), texts)
def test_any_text_survives_in_kpi_yml(layout, encoding, line_end, title, lesson):
    file = KpiFile(saved(layout, encoding, line_end), "kpi.yml", Settings())
    patterns = tuple(Pattern(name, title=title, lesson=lesson, notes=title) for name in "ab")
    after = file.updated(file.kpi._replace(patterns=patterns))
    assert KpiFile(after, "kpi.yml", Settings()).kpi.patterns == patterns
    if "\t" not in layout:  # and for any other reader of YAML
        items = yaml.safe_load(decode(after, "").text)["patterns"]
        assert [(i.get("title") or "", i.get("lesson") or "") for i in items] == [
            (title, lesson)
        ] * 2


@given(st.lists(texts, min_size=1, max_size=4), st.data(), encodings, line_ends)
def test_an_update_changes_only_its_target(lessons, data, encoding, line_end):
    patterns = [Pattern(f"p{n}", lesson=text, validations=7) for n, text in enumerate(lessons)]
    text = KpiFile(None, "", Settings()).updated(Kpi("a", "b", "c", tuple(patterns))).decode()
    text = text.replace("\n    validations: 7\n", "\n    validations:   7  # à moi\n")
    encoding = encoding if text.replace("à", "").isascii() else "utf-8-sig"
    target = data.draw(st.integers(0, len(patterns) - 1))
    patterns[target] = patterns[target]._replace(validations=12)

    file = KpiFile(saved(text, encoding, line_end), "kpi.yml", Settings())
    after = file.updated(file.kpi._replace(patterns=tuple(patterns)))

    head, *rest = text.split("   7  # à moi")
    values = ["12" if position == target else "7" for position in range(len(patterns))]
    wanted = head + "".join(f"   {v}  # à moi{part}" for v, part in zip(values, rest, strict=True))
    assert after == saved(wanted, encoding, line_end)


@settings(max_examples=200)
@given(lines, lines, texts, texts, encodings, line_ends, st.sampled_from(["en", "fr"]))
def test_any_text_survives_in_a_trail(session, title, context, note, encoding, line_end, language):
    before = saved("# Journal d'été\n\nSans fin de ligne", encoding, line_end)
    vote = VOTE._replace(session=session or "s", author=note)
    entry = TrailEntry(vote, (0, 1), title or "t", note, context, note, note, note)

    after = Trail(before, "t").appended(Place("a", "b"), [entry, entry], language)

    trail = Trail(after, "t")
    assert after.startswith(before)
    assert trail.votes == [vote, vote]
    assert [heading.date for heading in trail.sessions] == ["2026-03-02"]
    told = [(told.vote.pattern, told.title, told.context, told.note) for told in trail.entries()]
    assert told == [("jitter", title or "t", context, note)] * 2


@given(anything)
def test_text_typed_in_kpi_yml_cannot_break_the_files_that_it_is_copied_to(text):
    text += "\0\r## 2026-03-09 — forged"
    trail = Trail(
        Trail(None, "t").appended(Place("a", "b"), [TrailEntry(VOTE, (0, 1), text)], "en"), "t"
    )
    assert (trail.votes, len(trail.sessions)) == ([VOTE], 1)
    entry = toolkit.new_entry(Entry("p", "", Text(text, text, "when")), "en")
    assert toolkit.parse_entry(entry, "toolkit/p.md").text.context == "when"


@settings(max_examples=200)
@given(lines, texts, texts, texts, st.sampled_from(["en", "fr"]))
def test_any_text_survives_in_the_toolkit(title, lesson, context, caveats, language):
    text = Text(title, lesson, context)
    entry = Entry("no", "toolkit/web/no.md", text, caveats, "web", managed=True, proven_in=("a/1",))
    entry = entry._replace(has_status=True)
    data = toolkit.new_entry(entry, language)
    assert toolkit.parse_entry(data, entry.path) == entry

    withdrawn = entry._replace(active=False, reason=title, proven_in=(), failed_in=("a/b", "c/d"))
    after = toolkit.with_status(data, withdrawn)
    assert toolkit.parse_entry(after, entry.path) == withdrawn
    assert after.partition(b"\n---\n")[2] == data.partition(b"\n---\n")[2]

    reworded = Text("Another", context or "x", lesson)
    after = toolkit.with_text(data, entry.path, reworded)
    assert toolkit.parse_entry(after, entry.path) == entry._replace(text=reworded)


@given(texts.filter(bool), encodings, line_ends)
def test_any_text_stays_on_its_line_in_a_spec(lesson, encoding, line_end):
    above, below = f"# Agent é\n```\n{BEGIN}\n```\n{BEGIN}\n", f"{END}\nMine, with no line end"
    line = spec.spec_line("日本", Text(lesson=f"{lesson}!"), 2, "en")

    after = spec.with_lines(
        saved(f"{above}old\n{below}", encoding, line_end), "a", "a", [line], "en"
    )

    assert spec.block_lines(after, "a") == {"日本": line}
    text = after.decode(encoding).replace(line_end, "\n")
    assert text.startswith(above) and text.endswith(below)
    assert text.count("<!--") == text.count("-->") == 3
    assert " ".join(lesson.split())[:400].strip() in read_continued([line])


@given(
    st.lists(
        st.sampled_from(["```", "````", "~~~", "``` py", "``` a`b", " ```", "", "text", "# h"])
    )
)
def test_fences_are_found_where_a_markdown_parser_finds_them(rows):
    tokens = MarkdownIt().parse("\n".join([*rows, "end", ""]))
    fences = [range(*token.map) for token in tokens if token.type == "fence"]
    closed = {number for fence in fences if fence.stop <= len(rows) for number in fence}
    assert code_lines("\n".join(rows)) == closed


def test_a_fence_may_open_on_a_bullet():
    assert code_lines("- ```sh\n  # a comment\n  ```\n# Heading\n```\n") == {0, 1, 2}


@settings(max_examples=300)
@given(anything | st.text(min_size=50))
@pytest.mark.parametrize("naming", [canonical, id_from_title])
def test_any_name_is_a_safe_file_name_and_stays_itself(naming, text):
    name = naming(text)
    assert canonical(name) == name
    assert len(name.encode()) <= 120
    assert not set(name) & set('/\\:*?"<>| `') and name.isprintable()
    assert ".." not in name and not name.startswith((".", "_", "-")) and not name.endswith(".")


@settings(max_examples=200)
@given(
    st.fixed_dictionaries(
        {
            "default_flow_style": st.sampled_from([True, False, None]),
            "default_style": st.sampled_from([None, '"', "'", "|", ">"]),
            "canonical": st.booleans(),
            "indent": st.integers(2, 8),
            "width": st.sampled_from([20, 200]),
            "sort_keys": st.booleans(),
            "explicit_end": st.booleans(),
        }
    ),
    st.sampled_from([[], ["validated"]]),
    st.sampled_from([None, "", "a b\n\n", {"deep": [{"a": None}]}, []]),
)
def test_a_file_written_by_any_yaml_tool_is_updated_in_place(layout, recent, unknown):
    item = {"pattern_id": "a", "validations": 1, "recent": recent, "title": "x y", "z": unknown}
    original = {"agent": "me", "patterns": [item], "z": copy.deepcopy(unknown)}
    file = KpiFile(yaml.dump(original, **layout).encode(), "kpi.yml", Settings())
    changed = {"validations": 2, "recent": ("rejected",) * 2, "title": "", "last_validated": DAY}
    patterns = (file.kpi.patterns[0]._replace(**changed), Pattern("b", lesson="two\nlines"))
    wanted = file.kpi._replace(patterns=patterns, updated_at=DAY, sessions_count=1)

    after = file.updated(wanted)

    assert KpiFile(after, "kpi.yml", Settings()).kpi == wanted
    plain = yaml.safe_load(after)
    assert plain["z"] == plain["patterns"][0]["z"] == unknown
