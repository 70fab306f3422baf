"""The highlights and comments that PDF readers save, each with the words that it covers."""

from dataclasses import dataclass

from record.papers.workers import in_worker


@dataclass
class Highlight:
    """One with no quote is a comment in the margin, or is a mark that covers no text."""

    # The page's number in print.
    page: str
    quote: str
    comment: str
    marks_text: bool
    # The index of its page, and of its first character there. This sorts in the order of reading.
    place: tuple[int, int]


def read_highlights(data: bytes) -> list[Highlight]:
    """Those of a PDF, in the order of reading. Raises PaperError."""
    highlights: list[Highlight] = in_worker("record.papers.marks:highlights_in", data)
    return highlights
