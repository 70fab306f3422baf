"""The one reader of papers, for search, quotations, highlights, agents and the desk.

A paper is a PDF, or a text with form feeds between its pages. Every function here may be called
from any thread, and raises PaperError for a paper that cannot be read. Pages are counted from 1.
"""

import hashlib
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from record.model.errors import UsageError
from record.model.limits import PAPER_BYTES, too_large
from record.papers.paths import version_of_paper
from record.papers.values import Heading, OtherTexts, PageWords, PaperError, PaperText, Reason
from record.store.cache import Cache
from record.syntax.decoding import UnreadableError, read_text

if TYPE_CHECKING:
    from concurrent.futures import Future

# A PDF's header may stand anywhere within this many of its first bytes.
_HEADER_BYTES = 1024
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_SOFT_HYPHEN = re.compile(r"[\xad\ufffe\x02]\s*")


class _Outcome(NamedTuple):
    """A failure is cached too, so that a PDF that hangs is waited for only once."""

    text: PaperText | None
    failure: Reason = "damaged"
    message: str = ""


def read_paper(path: Path, cache: Cache, *, allow_scan: bool = False) -> PaperText:
    """With `allow_scan`, a paper with no text gives its empty pages, and is no error."""
    text = _pdf_text(path, cache) if _is_pdf(path) else _plain_text(path)
    if allow_scan:
        return text
    if not any(re.search(r"\w", page) for page in text.pages):
        raise PaperError("scan")
    if text.is_gibberish:
        raise PaperError("scan", "its fonts do not say which letters they draw; run OCR on it")
    return text


def read_papers(
    paths: Iterable[Path], cache: Cache
) -> Iterator[tuple[Path, PaperText | PaperError]]:
    """Reads several papers at a time, and gives each in turn with its text or its error."""
    from concurrent.futures import ThreadPoolExecutor

    from record.papers.workers import MOST_WORKERS

    def text_or_error(path: Path) -> tuple[Path, PaperText | PaperError]:
        try:
            return path, read_paper(path, cache)
        except PaperError as error:
            return path, error

    # Each thread only waits for a worker process.
    threads = min(os.cpu_count() or 1, MOST_WORKERS)
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[tuple[Path, PaperText | PaperError]]] = deque()
    try:
        for path in paths:
            pending.append(pool.submit(text_or_error, path))
            # Reading only a little ahead keeps a whole library out of memory.
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def outline_of(path: Path, cache: Cache) -> list[Heading]:
    """The PDF's bookmarks, or else the lines that look like headings."""
    from record.papers.headings import headings_in

    text = read_paper(path, cache, allow_scan=True)
    bookmarks: list[Heading] = []
    if text.is_pdf:
        bookmarks = _ask("document:bookmarks", path)
    return bookmarks or headings_in(text.pages)


def page_png(path: Path, page: int, width: int = 1200) -> bytes:
    """A picture that is `width` pixels wide, or narrower if it would have too many pixels."""
    if not _is_pdf(path):
        raise PaperError("unreadable", "it is plain text, and has no pictures of pages")
    picture: bytes = _ask("pictures:png_of", path, page, width)
    return picture


def page_words(path: Path, cache: Cache, page: int) -> PageWords:
    """A page's text, as `read_paper` gives it, and its words. Plain text has no words to place."""
    text = read_paper(path, cache, allow_scan=True)
    if not 1 <= page <= len(text.pages):
        raise UsageError(f"the paper ends on page {len(text.pages)}", field="page")
    if not text.is_pdf:
        return PageWords(text.pages[page - 1], width=0, height=0, words=[])
    words: PageWords = _ask("words:words_on", path, page, text.spelling)
    return words


def other_texts(path: Path, cache: Cache, text: PaperText) -> OtherTexts:
    """These take ten times as long as the text, so only a quotation that needs them asks."""
    if not text.is_pdf:
        return OtherTexts(running=[], copied=text.pages, copied_running=[])
    version = version_of_paper(path)
    name = f"other-texts-{_checksum(path, version, cache)}"
    others = cache.read(name, OtherTexts)
    if others:
        return others
    try:
        others = OtherTexts(*_ask("running:other_texts_of", path, text.spelling))
    except PaperError:
        return OtherTexts([], [], [])
    if version_of_paper(path) == version:
        cache.write(name, others)
    return others


def _ask(job: str, path: Path, *arguments: object) -> Any:
    # A paper that is in the cache needs no worker.
    from record.papers.workers import in_worker

    return in_worker(f"record.papers.{job}", path.absolute(), *arguments)


def _is_pdf(path: Path) -> bool:
    """Raises PaperError for a file that is no paper at all."""
    if not os.path.isfile(path):
        raise PaperError("missing")
    try:
        if path.stat().st_size > PAPER_BYTES:
            raise PaperError("too-large", too_large(PAPER_BYTES))
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
    except OSError as error:
        raise _cannot_be_read(error) from None
    if header.startswith(_LFS_POINTER):
        raise PaperError("lfs-pointer")
    return b"%PDF-" in header or path.suffix.lower() == ".pdf"


def _cannot_be_read(error: OSError) -> PaperError:
    return PaperError("unreadable", f"the file cannot be read: {error.strerror or error}")


def _plain_text(path: Path) -> PaperText:
    try:
        text = read_text(path, PAPER_BYTES)
    except UnreadableError as error:
        raise PaperError("unreadable", str(error)) from None
    pages = []
    for page in text.split("\f"):
        pages.append(_CONTROL_CHARACTER.sub(" ", _SOFT_HYPHEN.sub("", page)))
    labels = [str(number) for number in range(1, len(pages) + 1)]
    return PaperText(pages, labels)


def _pdf_text(path: Path, cache: Cache) -> PaperText:
    version = version_of_paper(path)
    name = f"text-{_checksum(path, version, cache)}"
    outcome = cache.read(name, _Outcome)
    if not outcome:
        try:
            outcome = _Outcome(_ask("extraction:text_of", path))
        except PaperError as error:
            outcome = _Outcome(None, error.reason, str(error))
        if version_of_paper(path) == version:
            cache.write(name, outcome)
    if not outcome.text:
        raise PaperError(outcome.failure, outcome.message)
    return outcome.text


def _checksum(path: Path, version: str, cache: Cache) -> str:
    """Text is cached by the file's checksum, so a paper that is moved is not read again."""
    name = f"paper {str(path.absolute())!a}"
    known = cache.read(name, tuple[str, str])
    if known and known[0] == version:
        return known[1]
    try:
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise _cannot_be_read(error) from None
    cache.write(name, (version, checksum))
    return checksum
