"""`observations.md` as people write and reformat it."""

import pytest
from support import BY_HAND

from acquis import BrokenFile
from acquis.formats.ledger import ledger_line, parse_ledger
from acquis.formats.trail import Trail, TrailEntry
from acquis.formats.votes import vote_line
from acquis.model import Session, Text, Vote
from acquis.place import Place

FRENCH = (BY_HAND / "agent-memory/debug/boutique/observations.md").read_text("utf-8")
VOTES = [Vote(f"s-{n}", "jitter", "validated", "2026-03-25T10:00:00Z", n) for n in range(5)]
LINES = [vote_line(vote) for vote in VOTES]


def trail(text):
    return Trail(text.encode(), "observations.md")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "  \n"),
        (" :**", "\xa0:**"),
        (" :**", "** :"),
        (" :**", ":**"),
        ("\n**", "\n- **"),
        (" — ", " - "),
        ("Pattern tenté", "PATTERN  TENTE"),
        ("KPI impact", "Impact KPI"),
        ("✅ Validé", "valide"),
        ("## 2026-03-02", "## 2 mars 2026"),
    ],
)
def test_a_hand_written_trail_reads_the_same_however_it_is_typed(old, new):
    told = trail(FRENCH).entries()
    assert [entry.vote.outcome for entry in told] == ["validated"] * 3 + ["partial"]
    assert trail(FRENCH.replace(old, new)).entries() == told


def test_entries_by_hand_are_found_between_those_of_acquis():
    def appended(text, vote):
        entry = TrailEntry(vote, (1, 0), "By Acquis", note=vote.session)
        return trail(text).appended(Place("a", "b"), [entry], "en").decode()

    mine = "\n**Pattern tried:** Mine\n\n**KPI impact:** none on `mine`\n"
    mixed = trail(appended(appended(FRENCH, VOTES[0]) + mine, VOTES[1]))

    told = [(entry.vote.pattern, entry.vote.session, entry.note) for entry in mixed.entries()[4:]]
    assert told == [("jitter", "s-0", "s-0"), ("mine", "s-0", ""), ("jitter", "s-1", "s-1")]
    assert mixed.prose() == trail(FRENCH).prose() | {"mine": Text("Mine")}


def test_a_heading_in_a_fence_is_no_session():
    sessions = trail("## 25/03/2026 — a\n```\n## 2026-03-01 — b\n```\n## 03/04/2026 — c\n").sessions
    assert sessions == [("a", "2026-03-25", 1), ("c", "2026-04-03", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(f"> {line}" for line in LINES),
        " ".join(LINES),
        "\n".join(LINES).replace(",", ",\n  "),
        "\n".join(LINES).replace("{", '{"of_a_later_release":1,'),
        "Each `<!-- acquis:vote ... -->` line is a vote.\n" + "\n".join(LINES),
    ],
)
def test_reformatting_loses_no_vote(text):
    assert trail(text).votes == VOTES


@pytest.mark.parametrize("position", range(len(LINES)))
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{", ""),
        ("}", "},{}"),
        (" -->", " x"),
        ("validated", "maybe"),
        (":1,", ':"1",'),
        ("2026-", ""),
    ],
)
def test_a_damaged_vote_is_named_not_skipped(position, old, new):
    lines = [line.replace(old, new) if n == position else line for n, line in enumerate(LINES)]
    with pytest.raises(BrokenFile, match=f"observations.md:{position + 1}: this vote line"):
        _ = trail("\n".join(lines)).votes


@pytest.mark.parametrize("junk", ["{", "[]", '{"at": 1}', "{line}{line}", "{line},{line}"])
def test_a_damaged_ledger_line_is_named_not_skipped(junk):
    line = ledger_line(Session("2026-03-25T10:00:00Z", "s", "a", "p"))
    text = f"{line}\n{junk.replace('{line}', line.strip())}\n{line}"
    with pytest.raises(BrokenFile, match="ledger:3: "):
        parse_ledger(text.encode(), "ledger")
