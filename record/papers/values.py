"""What the reader of papers gives. Pages are counted from 1."""

from typing import Literal, NamedTuple

import msgspec

from record.syntax.decoding import UnreadableError

Reason = Literal[
    "missing", "scan", "damaged", "encrypted", "lfs-pointer", "too-large", "too-slow", "unreadable"
]

_MESSAGES: dict[Reason, str] = {
    "missing": "the file is missing",
    "scan": "it holds no text, and may be a scan",
    "damaged": "the PDF is damaged",
    "encrypted": "the PDF is locked with a password",
    "lfs-pointer": "it is only a Git LFS pointer; fetch the paper with `git lfs pull`",
    "too-slow": "the PDF takes too long to read, and may be damaged",
}


class PaperError(UnreadableError):
    """A paper cannot be read. The message gives the cause, and the caller adds the file's name."""

    def __init__(self, reason: Reason, message: str = "") -> None:
        super().__init__(message or _MESSAGES[reason])
        self.reason = reason

    def __reduce__(self) -> tuple[type["PaperError"], tuple[Reason, str]]:
        return PaperError, (self.reason, str(self))


class SizedLine(NamedTuple):
    text: str
    # The size of most of its type, in points.
    size: float
    # How far down the page its baseline is, from 0 to 1.
    top: float
    # False for a line that runs up or down the page, such as arXiv's stamp.
    is_level: bool


class Spelling(msgspec.Struct, frozen=True):
    """What only the whole paper can tell about the words of one page."""

    # The words that keep their hyphen where a line ends at it.
    hyphenated: frozenset[str] = frozenset()
    # The letters for each control code that the paper's fonts use as a ligature or a mark.
    codes: dict[str, str] = {}


class PaperText(msgspec.Struct, frozen=True):
    # Lines end in "\n", and there is no other control character.
    pages: list[str]
    # Each page's number in print.
    labels: list[str]
    is_pdf: bool = False
    # The lines of page 1 of a PDF.
    first_lines: list[SizedLine] = []
    # The PDF's Title, Author, Subject, Keywords and so on. Empty ones are left out.
    metadata: dict[str, str] = {}
    spelling: Spelling = Spelling()
    is_gibberish: bool = False


class OtherTexts(NamedTuple):
    """The other forms of a PDF's pages in which a quotation is sought."""

    # The reader's text, with a space for each character that is not running text.
    running: list[str]
    # What PDFium itself gives: all of it, and the running text alone.
    copied: list[str]
    copied_running: list[str]


class Heading(NamedTuple):
    title: str
    page: int
    # 1 for a section, 2 for a subsection.
    level: int


class Rectangle(NamedTuple):
    """Shares, from 0 to 1, of the width and height of the page's picture, from its top left."""

    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    """A word that is broken over two lines is two of these. In Chinese each character is one."""

    text: str
    # Its slice of the page's text.
    start: int
    end: int
    box: Rectangle


class PageWords(NamedTuple):
    text: str
    # The size of the page as it is shown, in points.
    width: float
    height: float
    words: list[Word]


class Span(NamedTuple):
    """A slice of one page's text."""

    page: int
    start: int
    end: int
