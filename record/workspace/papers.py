"""The text of a work's file, page by page."""

import hashlib
from pathlib import Path

from record.model.limits import PAPER_BYTES
from record.syntax.decoding import UnreadableError, decode, read_bytes
from record.workspace.cache import Cache


def pages_of(path: Path, cache: Cache) -> list[str]:
    """Raises UnreadableError with the cause."""
    if not path.is_file():
        raise UnreadableError("the file is missing")
    data = read_bytes(path, PAPER_BYTES)
    if b"%PDF-" not in data[:1024] and path.suffix.lower() != ".pdf":
        return decode(data).split("\f")
    name = f"text-{hashlib.sha256(data).hexdigest()}"
    pages = cache.read(name, list[str])
    if pages is None:
        pages = _extract(data)
        cache.write(name, pages)
    return pages


def page_label(path: Path, number: int) -> str:
    """As the page is numbered in print, where the PDF says so. `number` counts from 1."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            return str(document.get_page_label(number - 1) or number)
    except pypdfium2.PdfiumError:
        return str(number)


def _extract(data: bytes) -> list[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            return [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError:
        raise UnreadableError("the PDF is damaged or locked") from None
