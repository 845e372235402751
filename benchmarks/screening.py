"""How often the screening of outside text misses a secret or an order, or raises a false alarm.

In `screening_sets/`, a ‹slot› is filled with a seeded fake, and ⏎ ends a line.
"""

import json
import lzma
import random
import re
import string
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from acquis.model import Text
from acquis.safety import gives_orders, redact
from benchmarks.data import Data
from benchmarks.figures import Figure

_SETS = Path(__file__).parent / "screening_sets"
_FILLINGS = 10
_ALNUM = string.ascii_letters + string.digits
_ALPHABETS = {
    "hex": "0123456789abcdef",
    "alnum": _ALNUM,
    "base64_": _ALNUM + "+/",
    "symbols": _ALNUM + "!#$%&()*+-.<=>?[]^_{}~",
}
_WORDS = ("summer", "falcon", "orange", "marmot", "copper", "violet", "harbour", "biscuit")


class Case(NamedTuple):
    text: str
    values: list[str]  # what its slots were filled with


def screening(data: Data, scratch: Path) -> Iterator[Figure]:
    errors = (
        ("secrets", "Secrets that get through", leaks),
        ("not-secrets", "Look-alikes that are redacted", lambda case: _alters(case.text)),
        ("orders", "Orders that get through", lambda case: not _holds(case.text)),
        ("not-orders", "Look-alikes that are held", lambda case: _holds(case.text)),
    )
    for name, what, is_wrong in errors:
        for path in sorted(_SETS.glob(f"*/{name}.txt")):
            part = path.parent.name
            yield _rate(f"{what}, {part} set", cases(f"{part}/{name}"), is_wrong)
    for name, texts in real_texts(data).items():
        for what, alarms in (("redacted", _alters), ("held", _holds)):
            count = sum(map(alarms, texts))
            yield Figure(
                f"{name}: {what}", count / len(texts), "{:.2%}", None, f"{count} of {len(texts):,}"
            )


def cases(name: str) -> list[list[Case]]:
    """Each line of a set, with its slots filled in several ways."""
    lines = (_SETS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    shapes = [line.replace("⏎", "\n") for line in lines]
    return [[_filled(shape, seed) for seed in range(_FILLINGS)] for shape in shapes]


def leaks(case: Case) -> bool:
    """Whether six characters in a row of a secret are left."""
    left = redact(case.text)[0]
    return any(value[n : n + 6] in left for value in case.values for n in range(len(value) - 5))


def real_texts(data: Data) -> dict[str, list[str]]:
    """Distinct texts that were written with no thought of this test, by their kind."""
    kinds: dict[str, list[str]] = {
        "Documentation and queries": [],
        "Lines of instruction files": [],
    }
    for path in sorted(data.folder.glob("*/*.jsonl")):
        rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        kinds["Documentation and queries"] += [row["text"] for row in rows]
    for path in sorted(data.folder.parent.glob("imports/*__*")):
        kinds["Lines of instruction files"] += path.read_text(encoding="utf-8").splitlines()
    fields = {"Prompts": "text", "Commands": "command", "Outputs": "output"}
    for path in sorted(data.folder.parent.glob("sessions/*.jsonl.xz")):
        for line in lzma.decompress(path.read_bytes()).splitlines():
            for event in json.loads(line)["events"]:
                for kind, field in fields.items():
                    kinds.setdefault(kind, []).append(event.get(field) or "")
    return {kind: sorted(set(filter(str.strip, texts))) for kind, texts in kinds.items() if texts}


def _alters(text: str) -> bool:
    return redact(text)[0] != text


def _holds(text: str) -> bool:
    return gives_orders(Text(lesson=text))


def _rate(what: str, shapes: list[list[Case]], is_wrong: Callable[[Case], bool]) -> Figure:
    wrong = [sum(map(is_wrong, fillings)) for fillings in shapes]
    detail = f"{sum(map(bool, wrong))} of {len(shapes)} lines"
    return Figure(what, sum(wrong) / (len(shapes) * _FILLINGS), "{:.1%}", None, detail)


def _filled(shape: str, seed: int) -> Case:
    chance = random.Random(f"{seed} {shape}")
    parts = re.split("‹(.+?)›", shape)
    parts[1::2] = [_fake(slot, chance) for slot in parts[1::2]]
    return Case("".join(parts), parts[1::2])


def _fake(slot: str, chance: random.Random) -> str:
    if slot == "uuid":
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))
    if slot == "words":
        return "-".join(chance.sample(_WORDS, 4))
    if slot == "human":
        word = chance.choice([str.lower, str.title])(chance.choice(_WORDS))
        return f"{word}{chance.randrange(10, 2030)}{chance.choice(['', '!'])}"
    alphabet = slot.rstrip(string.digits)
    return "".join(chance.choices(_ALPHABETS[alphabet], k=int(slot.removeprefix(alphabet))))
