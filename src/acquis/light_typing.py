"""`typing`, for the modules that hooks load. Importing the real one is a tenth of a hook's time.

A name is the real one for a type checker, and in any process that has loaded `typing` anyway.
Otherwise it is a stand-in that does what the running program needs, which is next to nothing.
"""

import sys
from operator import itemgetter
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

    class _Tuple(tuple):
        """What `namedtuple` makes, which compiles a function for each of some thirty classes."""

        __slots__ = ()

        def __new__(cls, /, *values, **named):
            if named or len(values) != len(cls._fields):
                rest, given = cls._fields[len(values) :], cls._field_defaults | named
                if len(values) > len(cls._fields) or not named.keys() <= {*rest} <= given.keys():
                    raise TypeError(f"{cls.__name__} has the fields {cls._fields}")
                values += tuple(map(given.__getitem__, rest))
            return tuple.__new__(cls, values)

        def __repr__(self):
            fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
            return f"{type(self).__name__}({fields})"

        def __getnewargs__(self):
            return tuple(self)

        @classmethod
        def _make(cls, values):
            return cls(*values)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, /, **changes):
            return type(self)(*(self._asdict() | changes).values())

    class _MakesNamedTuples(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = tuple(body["__annotations__"])
            body["_field_defaults"] = {field: body[field] for field in fields if field in body}
            body |= {field: property(itemgetter(at)) for at, field in enumerate(fields)}
            body |= {"_fields": fields, "__match_args__": fields, "__slots__": ()}
            return type(name, (_Tuple,), body)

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
