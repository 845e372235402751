"""The three addresses. Each shows a page, and takes the forms that it shows."""

import asyncio
import threading
from collections import deque
from collections.abc import Mapping
from functools import partial
from secrets import token_hex

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from acquis import AcquisError, Brain, InvalidInput, Receipt
from acquis.web import pages
from acquis.web.changes import change
from acquis.web.gate import Keys, Refused, admit, admit_change
from acquis.web.rendering import HEADERS, render

_PAGES = {"/": pages.ladder, "/pattern": pages.pattern, "/review": pages.review}
_RECEIPTS_KEPT = 20


class Site:
    def __init__(self, brain_path: str, keys: Keys) -> None:
        self._keys = keys
        self._turn = threading.Lock()  # so that each request hears of its own skipped files
        self._skipped: list[str] = []
        self._brain = Brain(brain_path, warn=self._skipped.append)
        # A redirect names its receipt, so that no address can put words on the page.
        self._receipts: deque[tuple[str, Receipt]] = deque(maxlen=_RECEIPTS_KEPT)
        self._brain.status(limit=0)  # a missing brain is told on the terminal, not in the browser
        self._visit("/", {}, None)  # the first visitor should not wait for templates to compile

    def application(self, port: int) -> Starlette:
        answer = partial(self._answer, port)
        return Starlette(routes=[Route("/{path:path}", answer, methods=["GET", "POST"])])

    async def _answer(self, port: int, request: Request) -> Response:
        form = None
        try:
            admit(request, self._keys, port)
            if request.method == "POST":
                fields = await request.form(max_files=0)
                form = {name: str(value) for name, value in fields.items()}
                admit_change(request, self._keys, form)
            path, query = request.scope["path"], dict(request.query_params)
            return await asyncio.to_thread(self._visit, path, query, form)
        except Refused as refusal:
            return render("refused.html", 403, message=str(refusal))
        except (ClientDisconnect, asyncio.CancelledError):  # a closed tab, or a second Ctrl-C
            return Response(status_code=503)

    def _visit(self, path: str, query: dict[str, str], form: Mapping[str, str] | None) -> Response:
        receipt = dict(self._receipts).get(query.get("done", ""))
        query = {name: query[name] for name in pages.PARAMETERS if name in query}
        show = partial(
            render,
            link=self._keys.link,
            here=partial(self._keys.link, path, **query),
            path=path,
            keys=self._keys,
            brain_path=self._brain.path,
            skipped=self._skipped,
            receipt=receipt,
            typed=form or {},
        )
        if path not in _PAGES:
            return show("nothing.html", 404, problem="there is no page at this address.")
        with self._turn:
            self._skipped.clear()
            status, problem = 200, ""
            try:
                if form is not None:
                    return self._change(path, query, form)
            except (AcquisError, OSError) as error:
                status, problem = 400 if isinstance(error, InvalidInput) else 409, str(error)
            try:
                template, values = _PAGES[path](self._brain, query)
            except (AcquisError, OSError) as error:
                status = 404 if isinstance(error, InvalidInput) else 500
                return show("nothing.html", status, problem=str(error))
            return show(template, status, problem=problem, **values)

    def _change(self, path: str, query: Mapping[str, str], form: Mapping[str, str]) -> Response:
        """Make the change, then send the browser back to its page: a reload must not repeat it."""
        self._receipts.append((name := token_hex(4), change(self._brain, form)))
        back = self._keys.link(path, **{**query, "into": "", "done": name})
        return RedirectResponse(back, 303, HEADERS)
