"""The fingerprints in an entry's `origin` field, by which a later import knows the entry again.

An origin has one of these forms:

    FINGERPRINT              a work from a bibliography, or a row from a map
    TEXT-NAME-MARKS          an entry from a page: its text, its file's name, and its values
    highlights MARK MARK …   a reading from a PDF's highlights

A highlight's mark may be there again as MARK:COMMENT, with the mark of the comment that it had, and
as MARK@zotero, if it came from there. A work's origin may end in one or more words of the form
zotero:KEY:MARKS, each with the key of an item in Zotero and the marks of its values.

Origins are stored in users' records, so nothing that this module computes may ever change.
"""

import base64
import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from record.model.identifiers import identities
from record.model.outline import WorkOutline
from record.model.places import Place
from record.text.plain import title_key

# The first word of the origin of a reading that was made from a PDF's highlights.
HIGHLIGHTS = "highlights"
# What starts each word of an origin that stands for an item in Zotero.
_ZOTERO = "zotero:"
# The number of characters in the mark of a value, and in the mark of its place.
_MARK_LENGTH = 4


class PageOrigin(NamedTuple):
    """The fingerprints of a page's text and of its file's name."""

    text: str
    file_name: str

    def __str__(self) -> str:
        return f"{self.text}-{self.file_name}"


def work_origin(work: WorkOutline) -> str:
    title = work.title_key or work.title
    year = work.published[:4]
    return _fingerprint(title, work.first_author, year, *identities(work.doi, work.arxiv))


def row_origin(idea: str) -> str:
    return _fingerprint("row", title_key(idea) or idea)


def page_origin(text: str, file_stem: str) -> PageOrigin:
    """The text is taken word by word, so that rewrapping it is no change."""
    return PageOrigin(text=_fingerprint(*text.split()), file_name=_fingerprint(file_stem))


def highlight_mark(page: str, quote: str, comment: str) -> str:
    """A highlight is known by its page and its words, or by its comment if it covers no words."""
    return _fingerprint(page, title_key(quote) or comment)[:8]


def comment_mark(highlight: str, comment: str) -> str:
    """`highlight` is its mark. Backticks do not count, since an import may add some."""
    return f"{highlight}:{value_mark(comment.replace('`', '').split())}"


def zotero_highlight_mark(highlight: str) -> str:
    return f"{highlight}@zotero"


def read_zotero_items(origin: str) -> dict[str, list[str]]:
    """The marks of each item's values as they were imported, by the item's key."""
    items = {}
    for word in origin.split():
        if word.startswith(_ZOTERO):
            key, _, marks = word.removeprefix(_ZOTERO).partition(":")
            starts = range(0, len(marks), _MARK_LENGTH)
            items[key] = [marks[start : start + _MARK_LENGTH] for start in starts]
    return items


def with_zotero_item(origin: str, key: str, marks: Iterable[str]) -> str:
    start = f"{_ZOTERO}{key}:"
    others = [word for word in origin.split() if not word.startswith(start)]
    return " ".join([*others, start + "".join(marks)])


def _without_zotero_items(origin: str) -> str:
    return origin.partition(_ZOTERO)[0].rstrip()


def is_from_a_page(origin: str) -> bool:
    return "-" in origin


def is_from_highlights(origin: str) -> bool:
    return origin.startswith(HIGHLIGHTS)


def read_page_origin(origin: str) -> PageOrigin:
    """The page's two fingerprints in a stored origin. One that is not there is empty."""
    text, _, rest = _without_zotero_items(origin).partition("-")
    file_name = rest.partition("-")[0]
    return PageOrigin(text, file_name)


def without_value_marks(origin: str) -> str:
    parts = _without_zotero_items(origin).split("-")
    return "-".join(parts[:2])


def with_value_marks(origin: str, marks: Iterable[tuple[str, str]]) -> str:
    """Each pair in `marks` is the mark of a place, and the mark of the value there."""
    pairs = "".join(place + value for place, value in marks)
    return f"{without_value_marks(origin)}-{pairs}"


def read_value_marks(origin: str) -> dict[str, str]:
    """The mark of each value as it was imported, by the mark of its place."""
    parts = _without_zotero_items(origin).split("-")
    if len(parts) < 3:
        return {}
    pairs = parts[2]
    marks = {}
    for start in range(0, len(pairs), 2 * _MARK_LENGTH):
        pair = pairs[start : start + 2 * _MARK_LENGTH]
        marks[pair[:_MARK_LENGTH]] = pair[_MARK_LENGTH:]
    return marks


def place_mark(place: Place, element: str) -> str:
    """The mark of a place in an entry, or of one element of the list at that place."""
    # This text only looks like Python. It is part of the stored format, and names no class.
    return _mark(
        f"_Key(place=Place(name={place.name!a}, field={place.field!a}), element={element!a})"
    )


def value_mark(meaning: object) -> str:
    """The mark of a value, which must consist of built-in types alone."""
    return _mark(ascii(meaning))


def _fingerprint(*texts: str) -> str:
    joined = "\0".join(texts).encode(errors="replace")
    return hashlib.sha256(joined).hexdigest()[:12]


def _mark(text: str) -> str:
    """Four letters, digits, `_` or `+`. A mark has no hyphen, since hyphens divide an origin."""
    digest = hashlib.blake2b(text.encode(), digest_size=3).digest()
    return base64.b64encode(digest, altchars=b"_+").decode()
