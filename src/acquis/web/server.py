"""Listening on the loopback address, until the person interrupts."""

import errno
import gc
import os
import socket
from collections.abc import Callable

import uvicorn

from acquis.errors import AcquisError
from acquis.web.gate import HOST, Keys
from acquis.web.site import Site


def serve(brain_path: str, port: int, listening: Callable[[str], None]) -> None:
    """Serve a brain. `listening` is told the address once a request to it would be answered."""
    keys = Keys.new()
    site = Site(brain_path, keys)
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            site.application(port),
            ws="none",
            lifespan="off",
            log_level="error",
            access_log=False,  # every address holds the token
            proxy_headers=False,
            server_header=False,
        )
        gc.freeze()  # or each page of a large brain pays for a sweep of all that was imported
        listening(f"http://{HOST}:{port}{keys.link('/')}")
        uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened: {cause}"
        raise AcquisError(
            f"port {port} {cause}. Choose another with --port, or let --port 0 pick a free one."
        ) from None
    # Connections inherit this. Without it, a page waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
