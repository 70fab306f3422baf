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


def paper_of(record: Snapshot, name: str) -> tuple[str, Path]:
    """The work's id, and the path of its paper."""
    work = find(record, name, WORK, field="work")
    file = record.work(work).file
    if not file:
        raise RecordError(
            f"{work} has no `file`; ask a person to add one, or read its abstract with `show`",
            field="work",
        )
    return work, path_of_paper(record.root, file)


@contextlib.contextmanager
def naming_the_work(work: str) -> Iterator[None]:
    """A failure to read a paper, within the block, says whose paper it is."""
    try:
        yield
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
        work, path = paper_of(record, name)
    # A page can be slow to draw, and other calls need not wait for it.
    with naming_the_work(work):
        page_count = len(read_paper(path, record.cache, allow_scan=True).pages)
        require_page(work, page, page_count)
        return PagePicture(work, page, page_count, page_png(path, page, _PICTURE_WIDTH))
