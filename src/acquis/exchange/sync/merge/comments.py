"""Merging YAML whose known values already agree, so that only what people typed around them differs."""

import re
from collections.abc import Set
from functools import partial

from acquis.exchange.sync.merge.lines import Lines, both_additions, merge_text
from acquis.exchange.sync.merge.sides import Referee, Sides
from acquis.formats.values import field_name

_KEY = re.compile(r"""[\s-]*["']?([\w -]+?)["']?\s*:(?:\s|$)""")
_COMMENT = re.compile(r"(?:^|\s)(#.*)")


def merge_yaml(sides: Sides[str], agreed: Set[str], referee: Referee) -> str:
    """`agreed` names the keys that have one value on every side, however it is written."""
    return merge_text(sides, referee, partial(_join, agreed))


def _join(agreed: Set[str], clash: Sides[Lines]) -> Lines | None:
    keys = clash.each(_keys)
    if not clash.base and not keys.mine & keys.theirs:
        return both_additions(clash)
    comments = clash.each(lambda lines: [it[1] for it in map(_COMMENT.search, lines) if it])
    code = clash.each(
        lambda lines: [*filter(None, (_COMMENT.sub("", it).rstrip() for it in lines))]
    )
    # Lines that do not start with a key go on with a value that may be anyone's.
    is_layout = keys.mine | keys.theirs <= agreed and all(_KEY.match(it[0]) for it in code if it)
    is_reworded = comments.disagree and {*comments.base} - {*comments.mine, *comments.theirs}
    if is_reworded or (code.disagree and not is_layout):
        return None
    kept = clash.theirs if code.changed == code.theirs else clash.mine
    added = (it for it in comments.theirs + comments.mine if it not in comments.base)
    missing = [it for it in dict.fromkeys(added) if not any(it in line for line in kept)]
    indent = re.split(r"\S", kept[0])[0] if kept else ""
    return [*(indent + comment for comment in missing), *kept]


def _keys(lines: Lines) -> set[str]:
    return {field_name(found[1]) for found in map(_KEY.match, lines) if found}
