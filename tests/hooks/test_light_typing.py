"""A hook's named tuples do what the real ones do."""

import subprocess
import sys

PROGRAM = """
import copy, pickle, sys
from acquis.light_typing import NamedTuple

class Point(NamedTuple):
    x: int
    y: str = "up"
    z: tuple = ()

    @property
    def double(self):
        return self._replace(x=2 * self.x)

point = Point(1, z=(2,))
print(point, point.double, point._asdict(), Point._make([1, 2, 3]), Point._fields)
print(pickle.loads(pickle.dumps(point)), copy.deepcopy(point), point == (1, "up", (2,)), point.y)
match point:
    case Point(x, y):
        print(x, y, Point._field_defaults, hash(point) == hash((1, "up", (2,))))
for wrong in ("Point()", "Point(1, 2, 3, 4)", "Point(1, x=2)", "Point(1, w=2)", "point._replace(w=1)"):
    try:
        print(eval(wrong))
    except (TypeError, ValueError):
        print("refused")
print("typing" in sys.modules)
"""


def test_they_agree():
    light, real = (
        subprocess.check_output([sys.executable, "-c", first + PROGRAM], text=True).splitlines()
        for first in ("", "import typing")
    )
    assert light[:-1] == real[:-1]
    assert light.count("refused") == 5
    assert light[-1] == "False" or sys.version_info >= (3, 14)
