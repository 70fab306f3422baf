"""Opening the desk on a folder and on a port."""

import contextlib
import socket
from pathlib import Path

import msgspec

from record.analysis.staleness import all_stale
from record.model.errors import RecordError
from record.operations.numbers import Numbers
from record.rules.soundness import errors_and_save
from record.service import setup
from record.service.desk import people
from record.service.desk.session import Desk, holds_a_record
from record.store import loopback
from record.store.files import find_root
from record.store.loopback import ADDRESS, own_hosts, port_of, serve
from record.text.plain import collapse

# What the front end needs in order to serve.
__all__ = ["ADDRESS", "listen", "open_desk", "own_hosts", "serve"]


def open_desk(folder: Path, by: str) -> Desk:
    """On the record around the folder. If there is none, the desk offers to start one in it."""
    root = folder.resolve()
    with contextlib.suppress(RecordError):
        around = find_root(folder)
        if holds_a_record(around):
            root = around
    desk = Desk(root, by)
    if desk.has_record:
        # Only a program with no other thread can share the parsing among the cores.
        desk.current()
        people.recognise(desk)
    return desk


def listen(desk: Desk, port: int | None) -> socket.socket:
    """Without a port it takes that of the last run, if it is free.

    A browser keeps what was typed while the desk was stopped, but only for the same port.
    """
    listener = _last_port_or_any(desk) if port is None else loopback.listen(port)
    desk.port = port_of(listener)
    if desk.has_record:
        _remember_port(desk)
    return listener


def warm_up(desk: Desk) -> None:
    """Does ahead of time what would slow the first act. Other calls come in between the steps."""
    if not desk.has_record:
        return
    for step in (errors_and_save, all_stale, Numbers):
        with desk.service.lock:
            step(desk.current())


class Start(msgspec.Struct, frozen=True):
    title: str = ""
    name: str = ""


def start(desk: Desk, request: Start) -> None:
    """Starts a record in the desk's folder."""
    setup.init(setup.Init(folder=desk.root, title=collapse(request.title)))
    desk.by = ""
    if request.name.strip():
        people.introduce(desk, people.Introduction(name=request.name))
    _remember_port(desk)
    desk.announce_change()


def _last_port_or_any(desk: Desk) -> socket.socket:
    with contextlib.suppress(RecordError, OverflowError):
        return loopback.listen(desk.keeping.read("port", int) or 0)
    return loopback.listen(0)


def _remember_port(desk: Desk) -> None:
    # A record that cannot be written can still be read.
    with contextlib.suppress(RecordError):
        desk.keeping.write("port", desk.port)
