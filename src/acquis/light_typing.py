"""`typing`, for the modules that hooks load. Importing the real one is a tenth of a hook's time.

A name is the real one for a type checker, and in any process that has loaded `typing` anyway.
Otherwise it is a stand-in that does what the running program needs, which is next to nothing.
"""

import sys
from collections import namedtuple
from types import GenericAlias

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import (
        Any,
        Literal,
        NamedTuple,
        NoReturn,
        Protocol,
        Self,
        TypeVar,
        dataclass_transform,
    )
else:

    class _Annotation:
        __class_getitem__ = classmethod(GenericAlias)

    class _MakesNamedTuples(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            defaults = [body.pop(field) for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults)
            for attribute, value in body.items():
                setattr(made, attribute, value)
            return made

    _STAND_INS = {
        **dict.fromkeys(("Any", "Literal", "NoReturn", "Protocol", "Self"), _Annotation),
        "NamedTuple": _MakesNamedTuples("NamedTuple", (), {}),
        "TypeVar": lambda _name: _Annotation,
        "dataclass_transform": lambda **_options: lambda decorated: decorated,
    }

    def __getattr__(name):
        if name not in _STAND_INS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # From Python 3.14, a class's body no longer holds its annotations.
        if "typing" in sys.modules or sys.version_info >= (3, 14):
            import typing

            return getattr(typing, name)
        return _STAND_INS[name]


__all__ = [
    "TYPE_CHECKING",
    "Any",
    "Literal",
    "NamedTuple",
    "NoReturn",
    "Protocol",
    "Self",
    "TypeVar",
    "dataclass_transform",
]
