"""Serving a web application to this machine alone."""

import contextlib
import socket
from collections.abc import Awaitable, Callable

import uvicorn

from record.model.errors import RecordError

ADDRESS = "127.0.0.1"
# When the server is stopped, a request that is still being answered gets this long to finish.
_SECONDS_TO_FINISH = 5


def listen(port: int) -> socket.socket:
    """Takes the port, or for 0 any that is free. Connections wait until `serve` answers them."""
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        raise RecordError(
            f"port {port} cannot be used ({error.strerror}); choose another with --port",
            field="port",
        ) from None
    # Without this, an answer's body waits 40 ms for its headers to be acknowledged. asyncio sets it
    # only on sockets that it made, and each connection inherits it from here.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def port_of(listener: socket.socket) -> int:
    port: int = listener.getsockname()[1]
    return port


def own_hosts(port: int) -> tuple[str, ...]:
    """The values of `Host` that mean this server.

    Any other is a name that was made to resolve here, through which a page elsewhere could read.
    """
    names = (ADDRESS, "localhost")
    with_port = tuple(f"{name}:{port}" for name in names)
    if port == 80:
        return names + with_port
    return with_port


def serve(app: Callable[..., Awaitable[None]], listener: socket.socket) -> None:
    """Answers requests until Ctrl-C. It logs none, since an address may hold a secret."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with contextlib.closing(listener):
        uvicorn.Server(config).run(sockets=[listener])
