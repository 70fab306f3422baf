"""What the queries that rank by meaning have in common."""

from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.search.meaning import Ranker, load_vectors
from record.service.core import Service
from record.text.plain import words


class NoWordsError(UsageError):
    """A text has no word to rank by."""


def ranker_for(service: Service, record: Snapshot) -> Ranker:
    listener = service.listener
    if service.vector_source:
        vectors = service.vector_source(record, listener.notice)
    else:
        vectors = load_vectors(record, listener.notice, listener.progress("embed"))
    return Ranker(record, vectors)


def require_words(text: str | None, field: str) -> str:
    """The text, unless it has nothing to rank by."""
    if not text or not words(text):
        raise NoWordsError(f"{argument(field)} needs some words", field=field)
    return text


def source_text(work: str | None, published: str) -> str:
    """What follows a passage's title in text: ` (LIT-7, 2019)`."""
    if not work:
        return ""
    return f" ({work}, {published or 'undated'})"
