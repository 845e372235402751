"""An exported block is a copy. What it says may have been taken back since."""

import re
from collections.abc import Iterable

from acquis.index.view import ReaderView
from acquis.names import canonical
from acquis.rules.advice import is_offered

SIGNATURE = "`acquis export` rewrites this list."
_LIST = re.escape(SIGNATURE) + r"\n\n((?:- .*\n(?:(?:  .*)?\n)*)+)"
_ID = r"\(`([^`\s]+)`\)\Z"


def items_in(texts: Iterable[str]) -> dict[str, str]:
    """The exported items in some files, by the id that ends each."""
    signed = (text.replace("\r\n", "\n") + "\n" for text in texts if SIGNATURE in text)
    lists = (found for text in signed for found in re.findall(_LIST, text))
    items = (item.strip() for found in lists for item in re.split(r"\n(?=- )", found))
    return {found[1]: item for item in items if (found := re.search(_ID, item))}


def retired(view: ReaderView, project: str, offered: Iterable[str]) -> list[str]:
    """The ids of what is withdrawn or obsolete, unless other advice is `offered` under them.

    An id that this brain does not know is not among them: a teammate may have exported it.
    """
    ids = {veto.pattern for veto in view.decided.vetoes}
    ids |= {it.pattern.key for it in view.held() if it.pattern.obsolete}
    ids |= {
        entry.key
        for entry in view.entries()
        if not (is_offered(entry, view.decided) or view.decided.resolve(entry.key) != entry.key)
    }
    ids |= {it.id for it in view.instructions(project) if it.status == "withdrawn"}
    return sorted(ids - set(map(canonical, offered)))
