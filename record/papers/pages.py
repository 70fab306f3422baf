"""Opening a work's paper, to seek quotations in it."""

from pathlib import Path

from record.papers.quotation import Paper
from record.papers.reader import other_texts, read_paper
from record.papers.values import PaperError
from record.store.cache import Cache


def open_paper(path: Path, cache: Cache) -> Paper | str:
    """The paper, or else the reason why it cannot be searched."""
    try:
        return paper_in(path, cache)
    except PaperError as error:
        return str(error)


def paper_in(path: Path, cache: Cache) -> Paper:
    """Raises PaperError."""
    text = read_paper(path, cache)
    return Paper(text, lambda: other_texts(path, cache, text))
