"""Opening a work's paper for an agent, which names the work and never the file."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError, UsageError
from record.model.kinds import WORK
from record.papers.paths import path_of_paper
from record.papers.values import PaperError
from record.service.core import Service

# In pixels. Small print can be read at this width, and models shrink a picture that is larger.
_PICTURE_WIDTH = 1100


class PagePicture(NamedTuple):
    work: str
    page: int
    page_count: int
    png: bytes


@contextlib.contextmanager
def opened_paper(record: Snapshot, name: str) -> Iterator[tuple[str, Path]]:
    """The work's id and its paper. A failure to read that, within the block, names the work."""
    work = find(record, name, WORK, field="work")
    file = record.work(work).file
    if not file:
        raise RecordError(
            f"{work} has no `file`; ask a person to add one, or read its abstract with `show`",
            field="work",
        )
    try:
        yield work, path_of_paper(record.root, file)
    except PaperError as error:
        message = f"the file of {work} cannot be read: {error}"
        if error.reason == "scan":
            message += "; `page_picture` can show its pages"
        raise RecordError(message, field="work") from None


def require_page(work: str, page: int, page_count: int) -> None:
    if page > page_count:
        raise UsageError(f"{work} ends on page {page_count}", field="page")


def page_picture(service: Service, name: str, page: int) -> PagePicture:
    """A scan has pictures too."""
    # The reader of papers is slow to load.
    from record.papers.reader import page_png, read_paper

    with service.lock:
        record = service.current()
        with opened_paper(record, name) as (work, path):
            page_count = len(read_paper(path, record.cache, allow_scan=True).pages)
            require_page(work, page, page_count)
            return PagePicture(work, page, page_count, page_png(path, page, _PICTURE_WIDTH))
