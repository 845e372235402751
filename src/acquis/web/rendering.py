"""Templates to responses. Whatever a template prints is text, unless the template wrote the tags."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from acquis.phrases import counted
from acquis.safety import visible

_STYLE = "".join(
    files("acquis.web").joinpath(f"styles/{name}.css").read_text(encoding="utf-8")
    for name in ("base", "ladder", "pattern", "review")
)
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()

HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under `no-referrer`, a form's Origin would be "null"
    "X-Content-Type-Options": "nosniff",
}


def render(template: str, status: int, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(values), status, HEADERS)


def _as_seen(value: object) -> object:
    """Files are edited by hand too, and may hold characters that hide or reorder text."""
    return visible(value) if type(value) is str else value


def _with_code(sentence: str) -> Markup:
    """One of Acquis's own sentences, with the `commands` in it set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(visible(sentence)))))


_templates = Environment(
    loader=PackageLoader("acquis.web"),
    autoescape=True,
    auto_reload=False,
    finalize=_as_seen,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["style"] = Markup(_STYLE)
_templates.filters |= {
    "with_code": _with_code,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "number": "{:,}".format,
    "counted": counted,
}
