"""The text of a work's file, page by page."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path

from record.model.limits import PAPER_BYTES
from record.papers.quotation import Paper
from record.store.cache import Cache
from record.syntax.decoding import UnreadableError, decode, read_bytes


def paper_in(path: Path, cache: Cache) -> Paper:
    """Raises UnreadableError with the cause."""
    if not path.is_file():
        raise UnreadableError("the file is missing")
    data = read_bytes(path, PAPER_BYTES)
    if b"%PDF-" not in data[:1024] and path.suffix.lower() != ".pdf":
        return Paper(decode(data).split("\f"))
    digest = hashlib.sha256(data).hexdigest()

    def pages(name: str, extract: Callable[[bytes], list[str]]) -> list[str]:
        found = cache.read(f"{name}-{digest}", list[str])
        if found is None:
            import pypdfium2

            try:
                found = extract(data)
            except pypdfium2.PdfiumError:
                raise UnreadableError("the PDF is damaged or locked") from None
            cache.write(f"{name}-{digest}", found)
        return found

    return Paper(pages("text", _all_text), functools.cache(lambda: pages("running", _running_text)))


def page_label(path: Path, number: int) -> str:
    """As the page is numbered in print, where the PDF says so. `number` counts from 1."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            return str(document.get_page_label(number - 1) or number)
    except pypdfium2.PdfiumError:
        return str(number)


def _all_text(data: bytes) -> list[str]:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        return [page.get_textpage().get_text_range() for page in document]


def _running_text(data: bytes) -> list[str]:
    from record.papers.layout import running_text

    return running_text(data)
