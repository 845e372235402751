"""Toolkit entries and specs as people edit and save them."""

import pytest
from support import replace_in, vote

from acquis import BrokenFile
from acquis.formats.block import BEGIN, END
from acquis.formats.spec import block_ids
from acquis.formats.toolkit import parse_entry
from acquis.model import Text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_withdrawal_changes_only_what_scribes_keep_in_files_saved_on_windows(
    brain, root, encoding
):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    vote(brain, "vvv")
    entry, spec = root / "toolkit/node/jitter.md", root / "agents/debug.md"
    replace_in(entry, "status: active", "Status: 'active'  # déjà vu\nowner: no")
    text = entry.read_text("utf-8").rstrip()
    entry.write_bytes(saved(text))
    spec.write_bytes(saved(mine := f"Débogue.\n{BEGIN}\n{END}\nSans fin"))

    assert "enriched" in vote(brain, "vvv", project="blog")
    assert block_ids(spec.read_bytes(), "") == ["jitter"]
    brain.withdraw("jitter")

    text = text.replace("[debug/shop]", "[]").replace("'active'", "'withdrawn'")
    assert entry.read_bytes() == saved(text.replace("vu\n", "vu\nreason: a person withdrew it\n"))
    assert spec.read_bytes() == saved(mine)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Just a note.", Text(lesson="Just a note.")),
        ("---\nA rule above and below\n---", Text(lesson="---\nA rule above and below\n---")),
        ("# T\nWhen.\n## LESSON:\nDo.", Text("T", "Do.", "When.")),
        ("# T\n## Leçon\n```sh\n# Lesson\n```", Text("T", "```sh\n# Lesson\n```")),
        ("---\ntitle: T\n---\nDo.", Text("T", "Do.")),
    ],
)
def test_a_hand_written_entry_loses_none_of_its_text(body, text):
    assert parse_entry(body.encode(), "toolkit/web/note.md").text == text


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("\n---\n", "\n", ":1: the frontmatter needs a '---' line"),
        ("---\n", "", ":1: the frontmatter needs a '---' line"),
        ("status: withdrawn", "status: withdrwan", ":3: status is 'withdrwan'"),
    ],
)
def test_a_slip_in_the_frontmatter_does_not_bring_a_withdrawn_entry_back(
    brain, root, old, new, said
):
    vote(brain, "vvvrr")
    replace_in(root / "toolkit/node/jitter.md", old, new)
    assert [said in str(problem) for problem in brain.check()] == [True]
    assert brain.recall("jitter", agent="other", project="other") == []


@pytest.mark.parametrize("marks", [[BEGIN], [END, BEGIN], [BEGIN, END, BEGIN, END]])
def test_a_block_whose_markers_do_not_pair_up_is_not_guessed_at(marks):
    with pytest.raises(BrokenFile, match=f"spec:{len(marks)}: the block needs one"):
        block_ids("\n".join(marks).encode(), "spec")
