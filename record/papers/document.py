"""Opening a PDF and its pages, in a worker process."""

import contextlib
import ctypes
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import pypdfium2
from pypdfium2 import raw as pdfium

from record.model.errors import UsageError
from record.papers.values import Heading, PaperError
from record.papers.workers import restart_the_clock

_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
# PDFium gives places on a picture as whole numbers, so they are asked for on a very large one.
_GRID = 100_000
_MOST_BYTES_AT_ONCE = 32 * 1024 * 1024


@contextlib.contextmanager
def opened(pdf: Path | bytes) -> Iterator[Any]:
    try:
        with _source_of(pdf) as source, pypdfium2.PdfDocument(source) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        raise PaperError("encrypted" if error.err_code in _LOCKED else "damaged") from None
    except FileNotFoundError:
        raise PaperError("missing") from None


def _source_of(pdf: Path | bytes) -> contextlib.AbstractContextManager[bytes | BinaryIO]:
    """PDFium reads bytes by itself, but calls back into Python for each piece of a file."""
    if isinstance(pdf, bytes):
        return contextlib.nullcontext(pdf)
    if pdf.stat().st_size <= _MOST_BYTES_AT_ONCE:
        return contextlib.nullcontext(pdf.read_bytes())
    return pdf.open("rb")


@contextlib.contextmanager
def opened_page(document: Any, number: int) -> Iterator[Any]:
    if not 1 <= number <= len(document):
        raise UsageError(f"the paper ends on page {len(document)}", field="page")
    restart_the_clock()
    with contextlib.closing(document[number - 1]) as page:
        yield page


def printable(text: str) -> str:
    """One line, without the control characters that a PDF's titles and labels may hold."""
    letters = [letter if letter.isprintable() else " " for letter in text]
    return " ".join("".join(letters).split())


def as_shown(page: Any, x: float, y: float) -> tuple[float, float]:
    """A point as shares of the width and height of the page, once it is cropped and rotated."""
    across = ctypes.c_int()
    down = ctypes.c_int()
    pdfium.FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, x, y, across, down)
    return across.value / _GRID, down.value / _GRID


def bookmarks(path: Path) -> list[Heading]:
    headings = []
    with opened(path) as document:
        for bookmark in document.get_toc():
            destination = bookmark.get_dest()
            index = destination.get_index() if destination else None
            title = ""
            with contextlib.suppress(UnicodeError):
                title = printable(bookmark.get_title())
            if title and index is not None and index < len(document):
                headings.append(Heading(title, index + 1, bookmark.level + 1))
    return headings
