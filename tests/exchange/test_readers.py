"""Each test starts from a file as people, or their agents, write it."""

import json
from textwrap import dedent, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.exchange.readers import Advice, read_advice


def read(text, name="CLAUDE.md"):
    found = read_advice(dedent(text).removeprefix("\n"), name)
    advice = [item for item in found if isinstance(item, Advice)]
    return advice, [item.reason for item in found if item not in advice]


def lessons(text, name="CLAUDE.md"):
    return [advice.lesson for advice in read(text, name)[0]]


def test_a_bullet_is_a_pattern_with_its_headings_as_context():
    advice, _ = read("""
        # CLAUDE.md
        ## Backend
        ### Tests
        - Freeze the clock in tests. Real time makes them
          fail at midnight.
        - **Fixtures:** build them with the factories
          - never by hand
        """)
    assert [(a.line, a.title, a.context) for a in advice] == [
        (4, "Freeze the clock in tests", "Backend > Tests"),
        (6, "Fixtures: build them with the factories", "Backend > Tests"),
    ]
    assert advice[1].lesson.endswith("factories\n- never by hand")


def test_code_stays_whole_with_what_introduces_and_explains_it():
    code = "```sh\n# not a heading\n\n- not a bullet\nmake db\n```"
    text = f"Reset the database:\n\n{code}\n\nThis also loads the seeds."
    assert lessons(f"{text}\n\nAlways lint first.") == [text, "Always lint first."]
    assert lessons(f"- Reset it with:\n{indent(code, '  ')}") == [f"Reset it with:\n{code}"]
    assert read(f"## Commands\n{code}")[0][0][1:3] == ("Commands", code)


def test_steps_stay_together_and_numbered_rules_do_not():
    items = "1. Bump the version in the manifest file\n2. Tag the commit with that same version"
    assert lessons(f"## Releasing\n{items}") == [items]
    assert len(lessons(f"## Rules\n{items}")) == 2


def test_fragments_stay_together():
    assert lessons("## Stack\n- React 19\n- Vite") == ["- React 19\n- Vite"]
    assert len(lessons("Every endpoint needs:\n- a schema for its input\n- a test of its own")) == 1


@pytest.mark.parametrize("label", ["## Don't", "Don't:", "**Don't**\n", "- Don't:"])
def test_an_item_keeps_the_words_that_negate_it(label):
    items = "- Commit straight to the main branch\n- Never push on a Friday"
    assert lessons(f"{label}\n{indent(items, '  ' * label.startswith('-'))}") == [
        "Don't: Commit straight to the main branch",
        "Never push on a Friday",
    ]


def test_a_prohibition_reaches_through_subheadings_and_fragments():
    assert lessons("## Never\n### Git\n- Commit straight to the main branch") == [
        "Never: Commit straight to the main branch"
    ]
    assert lessons("## Avoid\n- Enums\n- Default exports") == ["Avoid:\n- Enums\n- Default exports"]


def test_what_is_not_advice_is_named():
    advice, reasons = read("""
        # Shop
        This file provides guidance to agents.

        - [Layout](#layout)
        - [Roadmap](#roadmap)
        <!-- a note to self -->
        ## Overview
        Shop sells socks.
        ## Layout
        The tree:
        ```text
        shop/
        ├── api/
        └── web/
        ```
        - `api/cart.py` — the cart
        - `api/gen/` — generated, never edit it
        ## Roadmap
        - Sell hats in the spring
        """)
    assert [a.lesson for a in advice] == ["`api/gen/` — generated, never edit it"]
    assert reasons == [
        *("preamble", "table of contents", "comment", "description of the project"),
        *("directory tree", "list of files", "status or history"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Prefer named exports\nUse early returns\nValidate input with a schema",
        "    - Prefer named exports\n    - Use early returns\n    - Validate input with a schema",
        "<rules>\n• Prefer named exports\n• Use early returns\n• Validate input with a schema\n</rules>",
        json.dumps(
            {"rules": ["Prefer named exports", "Use early returns", "Validate input with a schema"]}
        ),
        "<rule>\nname: style\nactions:\n  - type: reject\n    message: 'Prefer named exports'\n"
        "  - message: |\n      - Use early returns\n      - Validate input with a schema\n</rule>",
    ],
)
def test_rules_files_of_every_shape(text):
    found = [item.lesson for item in read_advice(text, ".cursorrules")]
    assert found == ["Prefer named exports", "Use early returns", "Validate input with a schema"]


def test_wrapped_prose_is_not_cut():
    text = "Socks come in pairs.\nBefore you change a price, read the\n[guide](prices.md) from\nFinance."
    assert lessons(text) == [text]


def test_a_cursor_rule_keeps_its_globs_though_they_are_not_yaml():
    advice, _ = read("---\ndescription: API\nglobs: *.ts, *.js\n---\n- Version every route\n")
    assert [(a.line, a.context) for a in advice] == [(5, "API (in *.ts, *.js)")]


@pytest.mark.parametrize(
    "parts",
    [
        "**Problem**: Dates compared wrongly.\n\n**Fix**: Compare ISO strings.",
        "**Date**: 2026-02-04\n**Problem**: Dates compared wrongly.\n**Fix**: Compare ISO strings.",
        "- **Problem:** Dates compared wrongly.\n- **Fix:** Compare ISO strings.",
        "### Problem\nDates compared wrongly.\n### Fix\nCompare ISO strings.\n### Metadata\n- a: b",
    ],
)
def test_an_incident_is_one_lesson_with_its_remedy_first(parts):
    (advice,), _ = read(f"# Lessons\n## 2026-02-04 — SQLite dates\n{parts}", "lessons.md")
    assert advice.title == "SQLite dates"
    assert advice.lesson == "Compare ISO strings.\n\nProblem: Dates compared wrongly."


def test_incidents_in_a_row_or_a_table_are_told_apart():
    expected = [f"Do {n} now.\n\nMistake: Forgot {n}." for n in "AB"]
    assert (
        lessons("".join(f"Mistake: Forgot {n}.\nRule: Do {n} now.\n\n" for n in "AB")) == expected
    )
    rows = "".join(f"| Forgot {n}. | Do {n} now. |\n" for n in "AB")
    assert lessons(f"| Mistake | Rule |\n|---|---|\n{rows}") == expected
    assert lessons("[2026-10-25] | a raté | vérifier A\n[2026-10-26] | a raté | vérifier B") == [
        f"a raté | vérifier {n}" for n in "AB"
    ]


def test_a_learning_is_titled_by_its_summary():
    (advice,), _ = read("""
        ## [LRN-20260322-001] correction
        **Priority**: high

        ### Summary
        Ask before removing a file.
        ### Suggested Action
        Propose it first.
        """)
    assert advice.title == "Ask before removing a file"
    assert advice.lesson == "Ask before removing a file.\n\nSuggested Action: Propose it first."


def test_a_topic_file_is_one_lesson():
    body = "Use plain SQL.\n\n**Why:** push drops a table.\n\n**How to apply:** on each migration."
    head = "---\nname: feedback_push\ndescription: Never run schema push\ntype: feedback\n---\n"
    (advice,), _ = read(head + body)
    assert (advice.title, advice.lesson) == ("Never run schema push", body)


def test_a_playbook_keeps_its_counters_as_a_note():
    advice, _ = read("""
        ## API_USAGE
        [api-00001] helpful=5 harmful=1 :: Page until the list is empty:
        ```python
        ## not a heading
        ```
        - [api-00002] Read the docs first.
        """)
    assert [(a.lesson, a.context, a.note) for a in advice] == [
        (
            "Page until the list is empty:\n```python\n## not a heading\n```",
            "Api usage",
            "[api-00001] helpful=5 harmful=1",
        ),
        ("Read the docs first.", "Api usage", "[api-00002]"),
    ]


INSTINCT = "---\nid: {0}\ntrigger: 'when {0}'\nconfidence: 0.9\ndomain: git\n{1}"


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("instincts.yaml", INSTINCT.format("{0}", "---\n\n# A name\n\n## Action\n\nDo {0}.\n\n")),
        ("instincts.yaml", INSTINCT.format("{0}", "action: Do {0}.\n")),
        (
            "i.jsonl",
            '{{"trigger": "when {0}", "confidence": 0.9, "domain": "git", "action": "Do {0}."}}\n',
        ),
    ],
)
def test_instincts(name, form):
    advice, _ = read("# Curated\n\n" + "".join(map(form.format, "abc")), name)
    assert [a[2:] for a in advice] == [
        (f"Do {n}.", f"when {n}", "confidence=0.9", "git") for n in "abc"
    ]


def test_ids_tell_apart_what_differs_and_nothing_else():
    opening = "When a branch has been merged into the trunk by a reviewer, remove it with"
    small, capital = read(f"- {opening} `-d`\n- {opening} `-D`")[0]
    (moved,), _ = read(f"## Git\n\n* {opening}\n  `-d`")
    assert moved.pattern_id == small.pattern_id != capital.pattern_id
    assert read("- Café first")[0][0].pattern_id == read("- Cafe\u0301 first")[0][0].pattern_id


LINES = [
    "# A",
    "## Fix",
    "---",
    "```",
    "- ",
    "  - Do it:",
    "1. Go",
    "|a|b|",
    "|-|-|",
    "",
    "> ",
    "<!--",
]
LINES += ["**Why:**", "Trigger: x", "[a-001] x", "Words go here.", "    code", "<rule>", "name: x"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_any_text_gives_usable_patterns(lines):
    for advice in read("\n".join(lines))[0]:
        assert advice.lesson.strip() and advice.title and "\n" not in advice.title


def test_a_heading_may_be_the_advice():
    text = "## Never mock the database\nIt hid a bug.\n\nTwice.\n## Use pnpm, not npm\n"
    assert lessons(text) == [
        "Never mock the database\n\nIt hid a bug.\n\nTwice.",
        "Use pnpm, not npm",
    ]


def test_advice_that_starts_like_a_label_is_neither_lost_nor_joined():
    items = ["Pin every base image.", "**Status:** answer 404 for a missing page", "Rule: tag it"]
    assert lessons("\n".join(f"- {item}" for item in items)) == [*items[:2], "tag it"]


def test_a_bare_line_above_a_list_is_its_heading():
    (advice,), _ = read("Naming Conventions\n- Use dashes in the names of folders")
    assert advice.context == "Naming Conventions"


def test_a_file_pasted_from_a_chat_reads_like_a_clean_one():
    clean = "\n## Tests\n- Freeze the clock first\n"
    assert read_advice(f"```markdown{clean}```".replace(" ", "\xa0"), "a.md") == read_advice(
        clean, "a.md"
    )


def test_json_with_comments_nulls_and_escapes():
    record = {"content": "Keep\u200b it tidy 🧹", "section": None, "helpful": 2}
    (advice,), _ = read("// exported\n" + json.dumps({"bullets": {"a": record}}), "playbook.json")
    assert advice[2:5] == ("Keep it tidy 🧹", "", "helpful=2")


@pytest.mark.parametrize(
    "text", ["@" * 200 + " and words", "Good: a\n\n" * 500], ids=["at", "labels"]
)
def test_text_that_repeats_itself_is_still_read(text):
    assert len(lessons(text)) == 1


@pytest.mark.parametrize("label", ["## Never edit", "Never edit:"])
def test_files_that_advice_is_about_are_kept(label):
    (lesson,) = lessons(f"{label}\n- `gen/`\n- `vendor/`")
    assert lesson.split() == ["Never", "edit:", "-", "`gen/`", "-", "`vendor/`"]
