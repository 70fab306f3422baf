"""A work's paper, page by page, for the viewer that several screens share.

A long PDF takes a while to read, so these functions hold the service's lock only to find its file.
"""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from record.engine.naming import find
from record.model.errors import RecordError
from record.model.kinds import WORK
from record.papers.page_references import find_where_supported
from record.papers.paths import path_of_paper, version_of_paper
from record.papers.reader import page_png, page_words, read_paper
from record.papers.sentences import as_quote
from record.papers.typewriter import typewritten
from record.papers.values import PaperError, Rectangle, Span, Word
from record.service.desk.papers import searchable_paper
from record.service.desk.session import Desk
from record.store.cache import Cache

# A picture is between these widths, in pixels.
_NARROWEST = 400
_WIDEST = 2600
# A search within a paper gives no more places than this.
_MOST_PLACES = 500
# A millionth of a page is less than a pixel, even on a long page of plain text.
_DIGITS_OF_A_SHARE = 6
_NO_PAPER = "No paper is attached to this work."
_A_SCAN = "This paper is a scan: its pages are pictures, so no words can be selected or found."


class OfWork(msgspec.Struct, frozen=True):
    work: str


class PaperShown(msgspec.Struct, frozen=True, kw_only=True):
    # Each page's number in print. It is empty if there is nothing to show.
    labels: list[str] = []
    has_pictures: bool = False
    has_text: bool = False
    # Why there is no paper, or no text in it.
    problem: str = ""
    # It changes whenever the file does.
    version: str = ""


class OfPage(msgspec.Struct, frozen=True):
    work: str
    page: int
    # Of its picture, in pixels.
    width: int = 1200


class WordShown(msgspec.Struct, frozen=True):
    text: str
    # What stands between it and the next word in a quotation. Usually that is a space.
    gap: str
    start: int
    end: int
    box: Rectangle


class PageShown(msgspec.Struct, frozen=True):
    # Its width divided by its height.
    shape: float
    words: list[WordShown]


class Quotation(msgspec.Struct, frozen=True):
    quote: str
    # The claim's word on where it stands. A page that this names decides between like passages.
    support: str = ""


class Quotations(msgspec.Struct, frozen=True):
    work: str
    quotations: list[Quotation]


class Sought(msgspec.Struct, frozen=True):
    work: str
    words: str


class PaperFile(NamedTuple):
    path: Path
    cache: Cache


def paper_file(desk: Desk, work: str) -> PaperFile | None:
    """None if the work has no paper. The person is asked about a folder outside the record."""
    with desk.service.lock:
        record = desk.current()
        file = record.work(find(record, work, WORK, field="work")).file
    if not file:
        return None
    path = path_of_paper(desk.root, file)
    if path.exists():
        desk.folders.require(path)
    return PaperFile(path, record.cache)


def paper(desk: Desk, request: OfWork) -> PaperShown:
    file = paper_file(desk, request.work)
    if not file:
        return PaperShown(problem=_NO_PAPER)
    try:
        text = read_paper(file.path, file.cache, allow_scan=True)
    except PaperError as error:
        return PaperShown(problem=f"The paper “{file.path.name}” cannot be shown: {error}.")
    has_text = any(page.strip() for page in text.pages)
    if not has_text and not text.is_pdf:
        return PaperShown(problem=f"The paper “{file.path.name}” is empty.")
    return PaperShown(
        labels=text.labels,
        has_pictures=text.is_pdf,
        has_text=has_text,
        problem="" if has_text else _A_SCAN,
        version=version_of_paper(file.path),
    )


def page(desk: Desk, request: OfPage) -> PageShown:
    file = _required_file(desk, request.work)
    placed = page_words(file.path, file.cache, request.page)
    if not placed.width:
        placed = typewritten(placed.text)
    words = []
    for word, following in itertools.zip_longest(placed.words, placed.words[1:]):
        gap = _gap_between(word, following, placed.text) if following else ""
        box = Rectangle(*(round(share, _DIGITS_OF_A_SHARE) for share in word.box))
        words.append(WordShown(word.text, gap, word.start, word.end, box))
    return PageShown(placed.width / placed.height, words)


def _gap_between(word: Word, following: Word, text: str) -> str:
    both = as_quote(text[word.start : following.end])
    return both.removeprefix(word.text).removesuffix(following.text)


def picture(desk: Desk, request: OfPage) -> bytes:
    width = min(max(request.width, _NARROWEST), _WIDEST)
    return page_png(_required_file(desk, request.work).path, request.page, width)


def places_of(desk: Desk, request: Quotations) -> list[list[Span]]:
    """For each quotation, the slices of pages that it covers. Empty if it is not there."""
    file = _required_file(desk, request.work)
    text = searchable_paper(file.path, file.cache)
    places = []
    for quotation in request.quotations:
        found = find_where_supported(text, quotation.quote, quotation.support)
        places.append(found.spans if found else [])
    return places


def find_words(desk: Desk, request: Sought) -> list[Span]:
    """Each place that has these letters, in any case, wherever its lines end."""
    file = _required_file(desk, request.work)
    pieces = [re.escape(piece) for piece in request.words.split()]
    if not pieces:
        return []
    pattern = re.compile(r"\s+".join(pieces), re.IGNORECASE)
    places = []
    for number, text in enumerate(read_paper(file.path, file.cache).pages, start=1):
        places += [Span(number, *match.span()) for match in pattern.finditer(text)]
    return places[:_MOST_PLACES]


def _required_file(desk: Desk, work: str) -> PaperFile:
    file = paper_file(desk, work)
    if not file:
        raise RecordError(_NO_PAPER)
    return file
