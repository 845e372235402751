"""Fuzzing runs outside CI. This keeps its targets working, and what it has found mended."""

import ast
import runpy
import sys
from pathlib import Path

import pytest

FUZZ = Path(__file__).parents[2] / "fuzz"
TARGETS = runpy.run_path(FUZZ / "targets.py")["TARGETS"]
seeds = runpy.run_path(FUZZ / "seeds.py")["seeds"]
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
    for data in (*seeds(name), *FOUND.get(name, ())):
        TARGETS[name](data)


def test_the_seeds_reach_every_assertion():
    """A target lets a refusal pass, so one that refused everything would otherwise hold too."""
    source, reached = FUZZ / "targets.py", set()
    nodes = ast.walk(ast.parse(source.read_text("utf-8")))
    assertions = {node.lineno for node in nodes if isinstance(node, ast.Assert)}

    def trace(frame, _event, _argument):
        if frame.f_code.co_filename != str(source):
            return None
        reached.add(frame.f_lineno)
        return trace

    cases = [(target, data) for name, target in TARGETS.items() for data in seeds(name)]
    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        for target, data in cases:
            target(data)
    finally:
        sys.settrace(earlier)
    assert assertions - reached == set()
