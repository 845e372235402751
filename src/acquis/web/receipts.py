"""What a form leaves for the page that follows it: a receipt or a refusal, and its draft.

A form is applied once however often it is sent, and its answer is shown once. Addresses hold only
the names of these, so none can put words on the page.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from secrets import token_hex
from typing import NamedTuple, TypeVar

from acquis import Receipt
from acquis.names import digest
from acquis.web.fields import Outdated

_KEPT = 100
_T = TypeVar("_T")


class Receipts:
    def __init__(self) -> None:
        self._by_form: dict[str, Receipt] = {}
        self._unread: dict[str, Receipt | Exception] = {}

    def once(self, form: Mapping[str, str], change: Callable[[], Receipt]) -> Receipt:
        """Every load of a page marks its forms anew, so equal forms are a double click or a resend."""
        sending = digest(repr(sorted(form.items())))
        if receipt := self._by_form.get(sending):
            notes = (*receipt.notes, "The form was sent twice, and applied once.")
            receipt = replace(receipt, notes=notes)
        else:
            _keep(self._by_form, sending, receipt := change())
        return receipt

    def leave(self, answer: Receipt | Exception) -> str:
        _keep(self._unread, name := token_hex(8), answer)
        return name

    def take(self, name: str) -> Receipt | Exception | None:
        return self._unread.pop(name, None)


class Draft(NamedTuple):
    """`outdated` is said at every reload, as the form then stands for the newer version."""

    form: Mapping[str, str] = {}
    outdated: Outdated | None = None


class Drafts:
    """Forms that changed nothing. One that is shown again keeps its `load`, and so its name."""

    def __init__(self) -> None:
        self._forms: dict[str, Draft] = {}

    def keep(self, form: Mapping[str, str], refusal: Exception | None = None) -> str:
        draft = Draft(form, refusal if isinstance(refusal, Outdated) else None)
        _keep(self._forms, name := digest(form.get("load", "")), draft)
        return name

    def find(self, name: str) -> Draft:
        return self._forms.get(name, Draft())

    def drop(self, form: Mapping[str, str]) -> None:
        self._forms.pop(digest(form.get("load", "")), None)


def _keep(latest: dict[str, _T], key: str, value: _T) -> None:
    latest[key] = value
    if len(latest) > _KEPT:
        del latest[next(iter(latest))]
