"""Saying which argument of a request an error is about, so that a form can show it there."""

import contextlib
from collections.abc import Iterator

from record.engine.arguments import find
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.kinds import EntryKind


@contextlib.contextmanager
def errors_about(field: str) -> Iterator[None]:
    """Give this field to any error that is raised inside and names none of its own."""
    try:
        yield
    except RecordError as error:
        if not error.field:
            error.field = field
        raise


def find_argument(record: Snapshot, text: str, kind: EntryKind | None = None, *, field: str) -> str:
    """The id that was typed in a field of a request."""
    with errors_about(field):
        return find(record, text, kind)
