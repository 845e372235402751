"""A heading is shown as a heading, and "When" is kept for conditions."""

import pytest

from acquis.exchange.readers import read_advice
from acquis.formats.context import shown_context
from acquis.model import Text

NOTE = "# Races\n## Problem\nTests clash.\n## Fix\nUse a lock.\n## When to apply\n"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# Till\n## Tests\n- Freeze the clock in each", {"Under": "Till > Tests"}),
        ("## Lessons learned\n- Freeze the clock", {}),
        ("## [LRN-20310506-001] correction\n- Freeze the clock", {}),
        ("## When you deploy\n- Drain the queue", {}),
        (
            "---\nglobs: *.ts\n---\n## API\n- Version every route",
            {"Under": "API", "When": "in *.ts"},
        ),
        (NOTE + "Any parallel run", {"When": "Any parallel run"}),
        (
            NOTE + "- Any shared file\n- With > 2 workers",
            {"When": "Any shared file; With > 2 workers"},
        ),
        (
            "---\nid: a\ntrigger: editing routes\n---\nVersion every route",
            {"When": "editing routes"},
        ),
    ],
)
def test_of_an_imported_lesson(text, shown):
    (advice,) = read_advice(text, "CLAUDE.md")
    said = Text(advice.title, advice.lesson, advice.context)
    assert dict(shown_context(advice.pattern_id, said)) == shown


def test_the_context_of_any_other_lesson_is_its_condition():
    said = Text("Retry", "Back off.", "Load > 80%")
    assert shown_context("retry-0123abcd", said) == [("When", "Load > 80%")]


def test_a_briefing_gives_the_heading_under_the_id_that_the_lesson_always_had(brain, tmp_path):
    (tmp_path / "notes.md").write_text("## Tests\n- Never mock the database.\n")
    (added,) = brain.import_files(tmp_path / "notes.md", project="shop").patterns
    assert added.pattern_id == "never-mock-the-database-96022658"
    text = brain.context(project="shop", task="mock the database").text
    assert "Never mock the database. — Under: Tests\n" in text
