"""Reports are redacted, but what a person types into a file is not. Sync looks before it commits."""

from contextlib import suppress

from acquis.errors import BrokenFile
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Tree
from acquis.exchange.sync.merge.sides import Sides
from acquis.formats.saved import decode
from acquis.formats.secrets import secrets_in
from acquis.layout import Layout
from acquis.safety.secrets import Secret


def new_secret(
    layout: Layout, path: str, checkout: Checkout, trees: Sides[Tree]
) -> BrokenFile | None:
    """One that this file's last commit or the remote has is past saving, or was found to be none."""
    with suppress(BrokenFile):
        if not (found := _secrets(layout.read(path), path)):
            return None
        own = (checkout.read({path: tree[path]})[path] for tree in trees[1:] if path in tree)
        known = {secret.value for data in own for secret in _secrets(data, path)}
        if new := [secret for secret in found if secret.value not in known]:
            sent = b"\n".join(checkout.read(trees.theirs).values())  # scribes copy a lesson's text
            for line, kind, value in new:
                if value.encode() not in sent:
                    advice = "Take it out, or commit the file with git if it is no secret."
                    return BrokenFile(path, line, f"this looks like a secret ({kind}). {advice}")
    return None


def _secrets(data: bytes | None, path: str) -> list[Secret]:
    return secrets_in(decode(data, path).text, path)
