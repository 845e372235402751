"""One page of a long list."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")


class Paging(NamedTuple):
    number: int  # from 1
    size: int
    total: int

    @classmethod
    def nearest(cls, asked: str, size: int, total: int) -> "Paging":
        """The page that was asked for, or the closest: lists shrink as a person works on them."""
        return cls(min(page_number(asked), cls(1, size, total).last), size, total)

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.start + self.size, self.total)

    def of(self, items: Sequence[_T]) -> Sequence[_T]:
        return items[self.start : self.end]


def page_number(asked: str) -> int:
    try:
        return max(1, int(asked))
    except ValueError:
        return 1
