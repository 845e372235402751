"""Templates to responses. Whatever a template prints is text, unless the template wrote the tags."""

import os
import re
import shlex
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from acquis.formats.context import shown_context
from acquis.layout import default_brain, find_brain
from acquis.names import digest
from acquis.phrases import counted
from acquis.safety import visible
from acquis.web.fields import LABELS, fields_of
from acquis.web.seals import is_shared, seal_of
from acquis.web.trying import UNSAVED

_STYLE = "".join(
    files("acquis.web").joinpath(f"styles/{name}.css").read_text(encoding="utf-8")
    for name in ("base", "ladder", "lesson", "instructions", "review", "guards")
)
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
# A command is in backticks, or ends its sentence after a colon.
_CODE = re.compile(r"`([^`]+)`|(?<=: )(acquis \w+ (?!.*: acquis ).+)$")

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


def brain_option(path: str) -> str:
    """What a command needs in order to act on this brain, from any terminal."""
    is_usual = path == os.path.abspath(default_brain()) == os.path.abspath(find_brain())
    return "" if is_usual else f" --brain {shlex.quote(path)}"


def _as_seen(value: object) -> object:
    """Files are edited by hand too, and may hold characters that hide or reorder text."""
    return visible(value) if type(value) is str else value


@pass_context
def _with_code(context: Context, sentence: str) -> Markup:
    """One of Acquis's own sentences, with the `commands` in it set as code, and ready to paste."""

    def code(found: re.Match[str]) -> str:
        text = found[1] or found[2]
        is_for_this_brain = text.startswith("acquis ") and not text.startswith("acquis init")
        return f"<code>{text}{escape(context.get('brain_option', '')) if is_for_this_brain else ''}</code>"

    return Markup(_CODE.sub(code, str(escape(visible(sentence)))))


_templates = Environment(
    loader=PackageLoader("acquis.web"),
    autoescape=True,
    auto_reload=False,
    finalize=_as_seen,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"style": Markup(_STYLE), "labels": LABELS, "unsaved": UNSAVED}
_templates.globals["shown_context"] = shown_context
_templates.tests["shared"] = is_shared
_templates.filters |= {
    "with_code": _with_code,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "number": "{:,}".format,
    "counted": counted,
    "digest": digest,
    "fields": fields_of,
    "seal": seal_of,
}
