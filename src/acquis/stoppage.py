"""What has stopped by itself, and stays stopped until a person acts. Hooks read this."""

from acquis.layout import INBOX, Layout


def stoppages(layout: Layout) -> list[str]:
    """A sentence for each thing that has stopped, with its cause and its remedy."""
    if layout.files(INBOX, ".json"):
        return ["Reports wait in the inbox. `acquis check` says why."]
    return []
