"""A form is applied once however often it is sent, and a receipt is shown once."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from secrets import token_hex

from acquis import Receipt
from acquis.names import digest

_KEPT = 100


class Receipts:
    def __init__(self) -> None:
        self._by_form: dict[str, Receipt] = {}
        self._unread: dict[str, Receipt] = {}

    def once(self, form: Mapping[str, str], change: Callable[[], Receipt]) -> str:
        """Make a form's change, and name its receipt: no address can then put words on the page.

        Every load of a page marks its forms anew, so equal forms are a double click or a resend.
        """
        sending = digest(repr(sorted(form.items())))
        if receipt := self._by_form.get(sending):
            notes = (*receipt.notes, "The form was sent twice, and applied once.")
            receipt = replace(receipt, notes=notes)
        else:
            _keep(self._by_form, sending, receipt := change())
        _keep(self._unread, name := token_hex(8), receipt)
        return name

    def take(self, name: str) -> Receipt | None:
        return self._unread.pop(name, None)


def _keep(latest: dict[str, Receipt], key: str, value: Receipt) -> None:
    latest[key] = value
    if len(latest) > _KEPT:
        del latest[next(iter(latest))]
