"""The base of events and effects."""

from acquis.light_typing import Self, dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record:
    """Reads like a frozen dataclass, and is checked like one by mypy.

    Every hook defines some thirty of these, which as named tuples would cost it a sixth of the
    floor. Named tuples cannot inherit fields either.
    """

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, _value: object) -> None:
        raise AttributeError(f"{name} cannot be changed")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def replace(self, **fields: object) -> Self:
        return type(self)(**{**vars(self), **fields})
