"""What the frame around every screen shows and does."""

import hashlib
from pathlib import Path

import msgspec

from record.model.errors import RecordError
from record.service.desk.session import Desk


class Status(msgspec.Struct, frozen=True, kw_only=True):
    title: str
    # The label of the act that would be taken back next.
    last_act: str


class Undo(msgspec.Struct, frozen=True):
    # The label that the person saw. Another tab may have acted since.
    act: str


class Folder(msgspec.Struct, frozen=True):
    folder: str


def record_key(desk: Desk) -> str:
    """Tells this record's drafts from another's, in a browser that has seen both on one port."""
    return hashlib.sha256(bytes(desk.root)).hexdigest()[:16]


def status(desk: Desk) -> Status:
    return Status(
        title=desk.current().settings.title,
        last_act=desk.acts[-1].label if desk.acts else "",
    )


def undo(desk: Desk, request: Undo) -> str:
    if not desk.acts:
        raise RecordError("there is nothing to undo")
    if desk.acts[-1].label != request.act:
        raise RecordError("something else was done since, in another tab, so nothing was undone")
    return desk.undo()


def allow_folder(desk: Desk, request: Folder) -> None:
    desk.folders.allow(Path(request.folder))
