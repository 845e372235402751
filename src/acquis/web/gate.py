"""Who may see the page and who may change the brain through it.

The token travels in every link and never in a cookie, which a browser would also hand to any other
program that listens on this machine: cookies ignore ports.
"""

import secrets
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.requests import Request

HOST = "127.0.0.1"


class Refused(Exception):
    """A request that gets nothing of the brain, not even its path."""


class Keys(NamedTuple):
    """The secrets of one run. The address holds the first; only the page's forms hold the second."""

    token: str
    form: str

    @classmethod
    def new(cls) -> "Keys":
        return cls(secrets.token_urlsafe(24), secrets.token_urlsafe(24))

    def link(self, path: str, **query: object) -> str:
        given = {name: value for name, value in query.items() if value}
        return f"{path}?{urlencode({**given, 'token': self.token}, errors='replace')}"


def admit(request: Request, keys: Keys, port: int) -> None:
    """Refuse a request without the token, or under a name that another site could own."""
    hosts = [name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")]
    if request.headers.get("host", "").lower() not in hosts:
        raise Refused(f"This page answers only as {' or '.join(hosts)}.")
    if not _same(request.query_params.get("token", ""), keys.token):
        raise Refused(
            "Open the whole address that `acquis ui` printed. Its token is new at each start."
        )


def is_from_this_page(request: Request) -> bool:
    own = f"http://{request.headers.get('host', '').lower()}"
    site = request.headers.get("sec-fetch-site", "none")
    return request.headers.get("origin", own) == own and site in ("same-origin", "none")


def admit_change(request: Request, keys: Keys, form: Mapping[str, str]) -> None:
    """Refuse a form that one of these pages did not send, even if it knows the address."""
    if not (is_from_this_page(request) and _same(form.get("key", ""), keys.form)):
        raise Refused("Changes are accepted only from this page's own forms. Nothing was changed.")


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
