"""What programs may rely on can be imported, and its types can be read at run time."""

import dataclasses
import inspect
from typing import get_args, get_type_hints

import pytest

import acquis

METHODS = [name for name in vars(acquis.Brain) if not name.startswith("_")]


def hints_of(name):
    member = getattr(acquis.Brain, name)
    return get_type_hints(member.fget if isinstance(member, property) else member)


def records_in(hint):
    if dataclasses.is_dataclass(hint):
        yield hint
        inner = get_type_hints(hint).values()
    else:
        inner = get_args(hint)
    for part in inner:
        yield from records_in(part)


@pytest.mark.parametrize("name", METHODS)
def test_a_methods_types_can_be_read_and_its_records_imported(name):
    hints = hints_of(name)
    assert "return" in hints
    for record in (record for hint in hints.values() for record in records_in(hint)):
        assert getattr(acquis, record.__name__) is record


def test_every_exported_name_is_a_class():
    assert [name for name in acquis.__all__ if not inspect.isclass(getattr(acquis, name))] == []
