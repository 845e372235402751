"""What the tests of instructions share."""

from acquis.layout import Layout
from acquis.recall import offer

UV = "Use uv, never pip."
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def holding(root, project="shop"):
    return offer.instructions(Layout(root), project)


def texts(root, project="shop"):
    return [instruction.text for instruction in holding(root, project)]


def by_hand(root, path, text):
    file = root / "agent-memory/_instructions" / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file
