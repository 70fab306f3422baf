"""The highlights and comments that PDF readers save, each with the words that it covers."""

from dataclasses import dataclass, field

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


@dataclass
class MarkedPaper:
    highlights: list[Highlight] = field(default_factory=list)
    # The first page and the metadata, where the paper gives its own title and identifiers.
    front: str = ""
    has_text: bool = False


def read_highlights(data: bytes) -> MarkedPaper:
    """Reads a PDF. Raises PaperError."""
    paper: MarkedPaper = in_worker("record.papers.marks:marked_paper", data)
    return paper
