"""Importing into a brain that holds the same words, cut as an earlier release cut them."""

import pytest
from support import counters, report, snapshot

from acquis.exchange.readers import Advice
from acquis.report import Observation, Report

WHERE = {"agent": "debug", "project": "shop"}
WARNING = "Never start the worker by hand."
REMEDY = "Run `make worker` instead."
FACT = "The shop has three services."
FILE = f"## Worker\n{WARNING}\n\n{REMEDY}\n## Architecture\n{FACT}\n"


def id_of(lesson):
    return Advice(0, lesson, lesson).pattern_id


@pytest.fixture(params=["shop", "elsewhere"])
def source(request, tmp_path, brain):
    path = tmp_path / request.param / "CLAUDE.md"
    path.parent.mkdir()
    path.write_text(FILE)
    pieces = [
        Observation(outcome="noted", pattern_id=id_of(it), title=it, lesson=it, source="CLAUDE.md")
        for it in (WARNING, REMEDY, FACT)
    ]
    brain.close(Report(observations=pieces, session="earlier-import", **WHERE))
    return path


def vote(brain, lesson):
    brain.close(report("validated", id_of(lesson), title="", lesson=""))


def obsolete(root):
    return [it for it in (WARNING, REMEDY, FACT) if counters(root, id_of(it)).get("obsolete")]


def test_pieces_without_votes_give_way_to_the_whole(root, brain, source):
    (whole,) = brain.import_files(source, **WHERE).patterns
    assert whole.lesson == f"{WARNING}\n\n{REMEDY}"
    # Nothing shows that a fact from a file of that name came from this one, if it is elsewhere.
    fact = [FACT] if source.parent.name == "shop" else []
    assert obsolete(root) == [WARNING, REMEDY, *fact]
    before = snapshot(root)
    assert not brain.import_files(source, **WHERE).patterns
    assert snapshot(root) == before


def test_pieces_with_votes_stay_and_are_not_duplicated(root, brain, source):
    vote(brain, WARNING)
    vote(brain, FACT)
    done = brain.import_files(source, **WHERE)
    assert done.patterns == () and obsolete(root) == []
    assert done.skipped[0].reason == "imported already, in other pieces"
    assert counters(root, id_of(WARNING))["validations"] == 1


def test_a_withdrawn_piece_does_not_come_back_inside_the_whole(root, brain, source):
    brain.withdraw(id_of(REMEDY))
    assert brain.import_files(source, **WHERE).patterns == ()
    assert WARNING not in obsolete(root)


def test_an_edit_beside_a_piece_with_votes_is_imported(root, brain, source):
    vote(brain, WARNING)
    source.write_text(FILE.replace("make worker", "just worker"))
    (whole,) = brain.import_files(source, **WHERE).patterns
    assert "just worker" in whole.lesson and WARNING not in obsolete(root)


@pytest.mark.parametrize("source", ["shop"], indirect=True)
@pytest.mark.parametrize(
    "text", [WARNING, f"<!--\n{REMEDY}\n-->", f"## Don't\n- {REMEDY}", f"{REMEDY[:-1]} on Linux."]
)
def test_votes_do_not_keep_a_piece_that_has_left_or_changed(root, brain, source, text):
    vote(brain, REMEDY)
    source.write_text(text)
    brain.import_files(source, **WHERE)
    assert REMEDY in obsolete(root)
