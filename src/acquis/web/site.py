"""The addresses. Each shows a page, and takes the forms that it shows."""

import asyncio
import threading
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
from acquis.web.fields import Typed
from acquis.web.gate import Keys, Refused, admit, admit_change, is_from_this_page
from acquis.web.receipts import Drafts, Receipts
from acquis.web.rendering import HEADERS, brain_option, render
from acquis.web.review import review
from acquis.web.trying import tried

_PAGES = {
    "/": pages.ladder,
    "/pattern": pages.lesson,
    "/instructions": pages.instructions,
    "/review": review,
}


class Site:
    def __init__(self, brain_path: str, keys: Keys) -> None:
        self._keys = keys
        self._turn = threading.Lock()  # so that each request hears of its own skipped files
        self._skipped: list[str] = []
        self._brain = Brain(brain_path, warn=self._skipped.append)
        self._receipts, self._drafts = Receipts(), Drafts()
        self._has_receipt = False  # the last page did
        self._brain.status(limit=0)  # a missing brain is told on the terminal, not in the browser
        self._visit("/", {}, {})  # the first visitor should not wait for templates to compile

    def application(self, port: int) -> Starlette:
        answer = partial(self._answer, port)
        return Starlette(routes=[Route("/{path:path}", answer, methods=["GET", "POST"])])

    async def _answer(self, port: int, request: Request) -> Response:
        form: dict[str, str] = {}
        is_sending = request.method == "POST"
        try:
            if is_sending and is_from_this_page(request):  # even a refusal gives its text back
                form = await _read_form(request)
            admit(request, self._keys, port)
            if is_sending:
                admit_change(request, self._keys, form)
            path, query = request.scope["path"], dict(request.query_params)
            return await asyncio.to_thread(self._visit, path, query, form)
        except Refused as refusal:
            return render("refused.html", 403, message=str(refusal), typed=Typed(form))
        except (ClientDisconnect, asyncio.CancelledError):  # a closed tab, or a second Ctrl-C
            return Response(status_code=503)

    def _visit(self, path: str, query: dict[str, str], form: Mapping[str, str]) -> Response:
        with self._turn:
            self._skipped.clear()
            asked = {name: query[name] for name in pages.PARAMETERS if name in query}
            if form and path in _PAGES:
                return self._take(path, asked, form)
            draft = self._drafts.find(query.get("draft", ""))
            answer = self._receipts.take(query.get("done", ""))
            response = self._page(path, asked, form or draft.form, answer or draft.outdated)
            if path not in _PAGES:  # such as a browser's request for an icon
                return response
            follows_a_receipt, self._has_receipt = self._has_receipt, isinstance(answer, Receipt)
            return _outdating_back(response) if follows_a_receipt or "q" in asked else response

    def _take(self, path: str, query: Mapping[str, str], form: Mapping[str, str]) -> Response:
        """Act on a form, then send the browser back to its page: a reload or Back resends nothing."""

        def back(**names: str) -> Response:
            return RedirectResponse(self._keys.link(path, **{**query, **names}), 303, HEADERS)

        if form.get("action") == "try":
            return back(draft=self._drafts.keep(form))
        try:
            receipt = self._receipts.once(form, lambda: change(self._brain, form))
        except (AcquisError, OSError) as error:
            return back(draft=self._drafts.keep(form, error), done=self._receipts.leave(error))
        self._drafts.drop(form)
        return _outdating_back(back(into="", done=self._receipts.leave(receipt)))

    def _page(
        self,
        path: str,
        query: Mapping[str, str],
        draft: Mapping[str, str],
        answer: Receipt | Exception | None,
    ) -> Response:
        receipt, refusal = (None, answer) if isinstance(answer, Exception) else (answer, None)
        try:
            trial = tried(self._brain, draft) if draft.get("action") == "try" else None
        except (AcquisError, OSError) as error:
            trial, refusal = None, error
        status = 400 if isinstance(refusal, InvalidInput) else 409 if refusal else 200
        show = partial(self._show, path, query, draft, refusal, receipt=receipt)
        if path not in _PAGES:
            return show("nothing.html", 404, problem="there is no page at this address.")
        try:
            template, values = _PAGES[path](self._brain, query)
        except (AcquisError, OSError) as error:
            return show("nothing.html", status if refusal else _status(error), problem=str(error))
        return show(template, status, trial=trial, **values)

    def _show(
        self,
        path: str,
        query: Mapping[str, str],
        draft: Mapping[str, str],
        refusal: Exception | None,
        template: str,
        status: int,
        /,
        **values: object,
    ) -> Response:
        return render(
            template,
            status,
            link=self._keys.link,
            here=partial(self._keys.link, path, **query),
            path=path,
            keys=self._keys,
            load=draft.get("load") or token_hex(8),
            brain_path=self._brain.path,
            brain_option=brain_option(self._brain.path),
            skipped=self._skipped,
            refusal=str(refusal or ""),
            sent=draft,
            typed=Typed(draft, refusal),
            **values,
        )


def _outdating_back(response: Response) -> Response:
    """Chromium keeps the page before for Back, with its old menus and forms, until a cookie changes."""
    response.set_cookie("acquis-reload", token_hex(4), 5, httponly=True, samesite="strict")
    return response


async def _read_form(request: Request) -> dict[str, str]:
    """A form's second button names the action that it takes `instead` of the form's own."""
    form = {name: str(value) for name, value in (await request.form(max_files=0)).items()}
    if "instead" in form:
        form["action"] = form.pop("instead")
    return form


def _status(error: Exception) -> int:
    """Of a page that cannot be made: it is not there, or it is refused, or the brain is unreadable."""
    if isinstance(error, InvalidInput):
        return 404
    return 409 if type(error) is AcquisError else 500
