"""Fuzzing runs outside CI. This keeps its targets working, and what it has found mended."""

import runpy
from pathlib import Path

import pytest

FUZZ = Path(__file__).parents[2] / "fuzz"
TARGETS = runpy.run_path(FUZZ / "targets.py")["TARGETS"]
BLOCK = b"<!-- acquis:begin -->\r\n%s\r\n<!-- acquis:end -->\r\n"
FOUND = {
    "kpi": [b"agent: a\nupdated_at: !tag\n"],
    "entry": [
        b"\xff\xfe",
        BLOCK % b"the only accent: \xe9",
        b"UTF-8 too: \xe7\x91\xb3\r\n" + BLOCK % b"\xe9",
        b"a\nb\r\n" + BLOCK % (b"\r" * 9),
    ],
}


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_holds_on_its_seeds(name):
    seeds = runpy.run_path(FUZZ / "seeds.py")["seeds"](name)
    assert seeds
    for data in (*seeds, *FOUND.get(name, ())):
        TARGETS[name](data)
