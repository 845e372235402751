import pytest

from acquis.recall.repeats import Said, wording

FILE = """\
# Rules\r
* **Never** use tabs. Keep lines
  short, and `git branch -d` old ones.\r
- In Go: use gofmt.
Prefer const
Export one thing

## Don't
1. Mock the database
"""


@pytest.mark.parametrize(
    ("text", "is_imported", "found"),
    [
        ("Never use tabs", False, True),
        ("Keep lines short, and git branch -d old ones.", False, True),
        ("Export one thing.", False, True),
        ("Don't: mock the database", True, True),
        ("Pitfall: Mock the database", True, True),
        ("Use tabs.", True, False),
        ("Use gofmt.", False, False),
        ("Keep lines short, and git branch -D old ones.", True, False),
        ("Never use tabs. Nor spaces.", True, False),
        ("", False, False),
    ],
)
def test_a_text_is_found_only_whole(text, is_imported, found):
    assert Said([FILE]).covers(wording(text, is_imported=is_imported)) is found
