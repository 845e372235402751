"""`ui`: the local page."""

import threading
from contextlib import suppress

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command


@command("acquis ui --port 8400 --no-browser")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on 127.0.0.1. The default, 0, picks a free one.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def ui(shell: Shell, port: int, no_browser: bool) -> None:
    """Look into the brain, and decide, in your browser.

    The address holds a token that is new at each start. Ctrl-C stops the page.
    """
    import webbrowser

    from acquis.web.server import serve

    def listening(url: str) -> None:
        shell.show({"url": url}, lambda: screen.say(url))
        screen.say(Styled(f"Serving {shell.brain.path}. Ctrl-C stops.", "dim"), err=True)
        if not no_browser:  # a browser in the terminal returns only when it is closed
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(shell.brain.path, port, listening)
