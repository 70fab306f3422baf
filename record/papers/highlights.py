"""The highlights and comments that PDF readers save."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from record.syntax.decoding import UnreadableError
from record.text.plain import collapse, words

_MARKING = (pdfium.FPDF_ANNOT_HIGHLIGHT, pdfium.FPDF_ANNOT_UNDERLINE, pdfium.FPDF_ANNOT_SQUIGGLY)
# PDFium writes one of these for a hyphen that ends a line.
_BROKEN_WORD = re.compile(r"(\w*)[\x02\ufffe\xad]\s*(\w*)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass
class Highlight:
    """With no quote, it is a comment in the margin, or covers no text."""

    page: str
    quote: str
    comment: str
    marks_text: bool
    # Its page's number, and where it starts there, in the order of reading.
    place: tuple[int, int]


@dataclass
class MarkedPaper:
    highlights: list[Highlight] = field(default_factory=list)
    # Where its own identifiers and title are printed: the first page, and the metadata.
    front: str = ""
    has_text: bool = False


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, xs: tuple[float, ...], ys: tuple[float, ...]) -> "_Box":
        return cls(min(xs), min(ys), max(xs), max(ys))

    def holds_middle_of(self, other: "_Box") -> bool:
        x, y = (other.left + other.right) / 2, (other.bottom + other.top) / 2
        return self.left <= x <= self.right and self.bottom <= y <= self.top


def read_highlights(data: bytes) -> MarkedPaper:
    """Raises UnreadableError."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            texts = [page.get_textpage().get_text_range() for page in document]
            paper = MarkedPaper(
                front=" ".join([*texts[:1], *document.get_metadata_dict().values()])
            )
            paper.has_text, whole = any(text.strip() for text in texts), " ".join(texts).lower()
            for number, page in enumerate(document):
                label = document.get_page_label(number) or str(number + 1)
                paper.highlights += sorted(
                    _on_page(page, number, label, whole), key=lambda one: one.place
                )
            return paper
    except pypdfium2.PdfiumError:
        raise UnreadableError(
            "the PDF is damaged or locked, so its highlights cannot be read"
        ) from None


def _on_page(page: Any, number: int, label: str, whole: str) -> list[Highlight]:
    found: dict[int, Highlight] = {}
    replies: list[tuple[int, str]] = []
    letters: list[tuple[str, _Box]] | None = None
    for index, annotation in _annotations(page):
        kind, comment = pdfium.FPDFAnnot_GetSubtype(annotation), _comment(annotation)
        if kind in _MARKING:
            letters = letters or _letters(page)
            start, quote = _covered(letters, _boxes(annotation), whole)
            # Some readers copy the marked text into the comment.
            comment = "" if "".join(words(comment)) == "".join(words(quote)) and quote else comment
            found[index] = Highlight(label, quote, comment, True, (number, start))
        elif comment and (parent := _answered(page, annotation, kind)) is not None:
            replies.append((parent, comment))
        elif comment and kind != pdfium.FPDF_ANNOT_LINK:
            found[index] = Highlight(label, "", comment, False, (number, 0))
    for parent, comment in replies:
        holder = found.setdefault(parent, Highlight(label, "", "", False, (number, 0)))
        holder.comment = (
            holder.comment
            if comment in holder.comment
            else f"{holder.comment}\n\n{comment}".strip()
        )
    return list(found.values())


def _annotations(page: Any) -> Iterator[tuple[int, Any]]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, index):
            try:
                yield index, annotation
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)


def _answered(page: Any, annotation: Any, kind: int) -> int | None:
    """The annotation that a reply, or a pop-up note, belongs to."""
    parent = pdfium.FPDFAnnot_GetLinkedAnnot(
        annotation, b"Parent" if kind == pdfium.FPDF_ANNOT_POPUP else b"IRT"
    )
    if not parent:
        return None
    index = int(pdfium.FPDFPage_GetAnnotIndex(page, parent))
    pdfium.FPDFPage_CloseAnnot(parent)
    return index if index >= 0 else None


def _comment(annotation: Any) -> str:
    """A reply that only sets a review's state says nothing. Acrobat may keep a comment as rich text alone."""
    if pdfium.FPDFAnnot_HasKey(annotation, b"StateModel"):
        return ""
    rich = unescape(
        re.sub(r"<[^>]*>", "", re.sub(r"</p>|<br\s*/?>", "\n", _string(annotation, b"RC")))
    )
    return re.sub(r"\r\n?", "\n", _string(annotation, b"Contents") or rich).strip()


def _string(annotation: Any, key: bytes) -> str:
    size = pdfium.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    pdfium.FPDFAnnot_GetStringValue(
        annotation, key, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size
    )
    return buffer.raw[: size - 2].decode("utf-16-le", "replace")


def _boxes(annotation: Any) -> list[_Box]:
    """One for each marked line. Readers disagree on the order of its corners."""
    boxes, quad, rect = [], pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
            boxes.append(
                _Box.around(
                    (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                )
            )
    if not boxes and pdfium.FPDFAnnot_GetRect(annotation, rect):
        boxes.append(_Box.around((rect.left, rect.right), (rect.bottom, rect.top)))
    return boxes


def _letters(page: Any) -> list[tuple[str, _Box]]:
    text = page.get_textpage()
    codes = (pdfium.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    return [
        (chr(min(code, 0x10FFFF)), _Box(*text.get_charbox(index, loose=True)))
        for index, code in enumerate(codes)
    ]


def _covered(letters: list[tuple[str, _Box]], boxes: list[_Box], whole: str) -> tuple[int, str]:
    """Where the marked text starts, and that text in whole words. An ellipsis stands for what lies between."""
    text = "".join(letter for letter, _ in letters)
    marked = {
        at for at, (_, box) in enumerate(letters) if any(one.holds_middle_of(box) for one in boxes)
    }
    runs: list[list[int]] = []
    is_running = False
    for word in re.finditer(r"(?:[^\s\x02\ufffe\xad]|[\x02\ufffe\xad]\s*)+", text):
        inside = [at for at in range(*word.span()) if at in marked]
        # A stroke that only grazes a word did not mean it.
        is_meant = 2 * len(inside) >= len(re.findall(r"\w", word[0])) > 0 or len(inside) == len(
            word[0]
        )
        if is_meant and is_running:
            runs[-1][1] = word.end()
        elif is_meant:
            runs.append(list(word.span()))
        is_running = is_meant
    pieces = (
        _BROKEN_WORD.sub(lambda match: _rejoined(match, whole), text[start:end])
        for start, end in runs
    )
    quote = collapse(" … ".join(pieces)).translate(_LIGATURES)
    return runs[0][0] if runs else 0, quote.encode("utf-16", "surrogatepass").decode(
        "utf-16", "replace"
    )


def _rejoined(match: re.Match[str], whole: str) -> str:
    """A word broken at the end of a line keeps its hyphen if the paper spells it so elsewhere."""
    hyphenated = f"{match[1]}-{match[2]}"
    return hyphenated if hyphenated.lower() in whole else match[1] + match[2]
