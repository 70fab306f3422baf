"""Where a quotation stands in a paper. These raise PaperError, as the reader does."""

from pathlib import Path

from record.papers.pages import paper_in
from record.papers.values import Span
from record.store.cache import Cache


def quotation_spans(
    path: Path, cache: Cache, quote: str, likely_page: int | None = None
) -> list[Span]:
    """The slices of the pages' text that the quotation covers. Empty if it is not there.

    Words that occur more than once are taken on the likely page, or else where they first stand.
    """
    found = paper_in(path, cache).find(quote, likely_page)
    return found.spans if found else []
