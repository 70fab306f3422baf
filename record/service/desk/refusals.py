"""What the page is told when a call cannot be done."""

from typing import Literal

import msgspec

from record.model.errors import RecordError
from record.operations.versions import VersionConflict
from record.service.desk.changing import ReasonNeeded
from record.service.desk.folders import FolderNotAllowed
from record.service.desk.session import Desk
from record.service.desk.wording import as_sentence, in_plain_words

_CHANGED_ELSEWHERE = (
    "This was changed elsewhere while you were writing, so nothing was saved. Your words are kept."
)
_REMOVED_ELSEWHERE = "This was removed elsewhere, so nothing was saved. Your words are kept."


class Refusal(msgspec.Struct, frozen=True):
    message: str
    # The field of the request beside which the message belongs, if there is one.
    field: str = ""
    # What would let the call succeed, if the page can ask for it.
    needs: Literal["", "newer version", "reason", "folder"] = ""
    # With a reason: whether to ask what kind of change it is, too.
    with_kind: bool = False
    # With a newer version: that version, by id. It is empty for a thing that has gone.
    versions: dict[str, str] = {}
    folder: str = ""


def refusal_for(desk: Desk, error: RecordError | OSError) -> Refusal:
    if isinstance(error, OSError):
        return Refusal(as_sentence(f"a file could not be used: {error.strerror or error}"))
    if isinstance(error, VersionConflict):
        message = _CHANGED_ELSEWHERE if error.current else _REMOVED_ELSEWHERE
        return Refusal(message, needs="newer version", versions={error.ref: error.current or ""})
    if isinstance(error, FolderNotAllowed):
        return Refusal(as_sentence(str(error)), needs="folder", folder=str(error.folder))
    if isinstance(error, ReasonNeeded):
        return Refusal(as_sentence(str(error)), needs="reason", with_kind=error.with_kind)
    message = error.worded(lambda field: field.replace("_", " "))
    with desk.service.lock:
        try:
            record = desk.current()
        except RecordError:
            # The record itself cannot be opened, and the message says which file to mend.
            return Refusal(as_sentence(message))
        return Refusal(in_plain_words(record, message), error.field)
