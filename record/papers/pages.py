"""Opening a work's paper: its text page by page, and the labels of its pages.

PDFium is slow to load, so it is imported only when the cache lacks a paper's text.
"""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path

from record.model.limits import PAPER_BYTES
from record.papers.quotation import Paper
from record.store.cache import Cache
from record.syntax.decoding import UnreadableError, decode, read_bytes

# A PDF's header may stand anywhere within this many of its first bytes.
_HEADER_BYTES = 1024


def open_paper(path: Path, cache: Cache) -> Paper | str:
    """The paper, or else the reason why it cannot be searched."""
    try:
        paper = paper_in(path, cache)
    except UnreadableError as error:
        return str(error)
    except OSError:
        return "the file cannot be opened"
    if len(paper.blank_pages) == len(paper.pages):
        return "it holds no text, and may be a scan"
    return paper


def paper_in(path: Path, cache: Cache) -> Paper:
    """Reads a PDF, or a text with form feeds between its pages. Raises UnreadableError."""
    if not path.is_file():
        raise UnreadableError("the file is missing")
    data = read_bytes(path, PAPER_BYTES)
    is_pdf = b"%PDF-" in data[:_HEADER_BYTES] or path.suffix.lower() == ".pdf"
    if not is_pdf:
        return Paper(decode(data).split("\f"))
    checksum = hashlib.sha256(data).hexdigest()

    @functools.cache
    def running_text() -> list[str]:
        return _cached_pages(cache, f"running-{checksum}", _running_text, data)

    pages = _cached_pages(cache, f"raw-text-{checksum}", _all_text, data)
    return Paper(pages, running_text)


def page_label(path: Path, number: int) -> str:
    """The page's number in print, if the PDF gives it. `number` counts from 1."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            return str(document.get_page_label(number - 1) or number)
    except pypdfium2.PdfiumError:
        return str(number)


def _cached_pages(
    cache: Cache, key: str, extract: Callable[[bytes], list[str]], data: bytes
) -> list[str]:
    pages = cache.read(key, list[str])
    if pages is not None:
        return pages

    import pypdfium2

    try:
        pages = extract(data)
    except pypdfium2.PdfiumError:
        raise UnreadableError("the PDF is damaged or locked") from None
    cache.write(key, pages)
    return pages


def _all_text(data: bytes) -> list[str]:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        return [page.get_textpage().get_text_range() for page in document]


def _running_text(data: bytes) -> list[str]:
    from record.papers.layout import running_text

    return running_text(data)
