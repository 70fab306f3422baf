"""Opening the desk on a folder and on a port."""

import contextlib
import socket
from pathlib import Path

from record.model.errors import RecordError
from record.service.desk.session import Desk
from record.store import loopback
from record.store.files import find_root
from record.store.loopback import ADDRESS, own_hosts, port_of, serve

# What the front end needs in order to serve.
__all__ = ["ADDRESS", "listen", "open_desk", "own_hosts", "port_of", "serve"]


def open_desk(folder: Path, by: str) -> Desk:
    try:
        root = find_root(folder)
    except RecordError:
        root = folder.resolve()
    return Desk(root, by)


def listen(desk: Desk, port: int | None) -> socket.socket:
    """Without a port it takes that of the last run, if it is free.

    A browser keeps what was typed while the desk was stopped, but only for the same port.
    """
    if port is not None:
        return loopback.listen(port)
    with contextlib.suppress(RecordError, OverflowError):
        return loopback.listen(desk.keeping.read("port", int) or 0)
    return loopback.listen(0)
