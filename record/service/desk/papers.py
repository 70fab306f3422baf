"""The papers that the desk has lately searched, kept ready for the next quotation."""

from functools import lru_cache
from pathlib import Path

from record.papers.pages import paper_in
from record.papers.paths import version_of_paper
from record.papers.quotation import Paper
from record.store.cache import Cache

# Enough for the card on show and those ahead of it. A long paper takes some megabytes.
_PAPERS_KEPT = 4


def searchable_paper(path: Path, cache: Cache) -> Paper:
    """Raises PaperError. Its first search costs far more than any later one."""
    return _paper_at_version(path, version_of_paper(path), cache)


@lru_cache(maxsize=_PAPERS_KEPT)
def _paper_at_version(path: Path, version: str, cache: Cache) -> Paper:
    return paper_in(path, cache)
