"""Saying which argument of a request an error is about, so that a form can show it there."""

import contextlib
from collections.abc import Iterator

from record.model.errors import RecordError


@contextlib.contextmanager
def errors_about(field: str) -> Iterator[None]:
    """Give this field to any error that is raised inside and names none of its own."""
    try:
        yield
    except RecordError as error:
        if not error.field:
            error.field = field
        raise
