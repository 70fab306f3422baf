"""A page's annotations as plain values, read through PDFium's C interface."""

import ctypes
import re
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

_KINDS_THAT_MARK_TEXT = (
    pdfium.FPDF_ANNOT_HIGHLIGHT,
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_SQUIGGLY,
)


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, xs: list[float], ys: list[float]) -> "Box":
        return cls(min(xs), min(ys), max(xs), max(ys))

    def holds_middle_of(self, other: "Box") -> bool:
        x = (other.left + other.right) / 2
        y = (other.bottom + other.top) / 2
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Annotation(NamedTuple):
    # Its index among the annotations of its page.
    number: int
    comment: str
    marks_text: bool = False
    # If it marks text, a box for each line of that.
    boxes: tuple[Box, ...] = ()
    # If it is a reply or a pop-up note, the number of the annotation that it belongs to.
    parent: int | None = None


def annotations_on(page: Any) -> Iterator[Annotation]:
    """The annotations that mark text or say something."""
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        handle = pdfium.FPDFPage_GetAnnot(page, number)
        if not handle:
            continue
        try:
            annotation = _read(page, number, handle)
        finally:
            pdfium.FPDFPage_CloseAnnot(handle)
        if annotation:
            yield annotation


def _read(page: Any, number: int, handle: Any) -> Annotation | None:
    kind = pdfium.FPDFAnnot_GetSubtype(handle)
    comment = _comment(handle)
    if kind in _KINDS_THAT_MARK_TEXT:
        return Annotation(number, comment, marks_text=True, boxes=_boxes(handle))
    if not comment:
        return None
    parent = _parent_number(page, handle, kind)
    # What a link says is the publisher's description of it, and no reader's comment.
    if kind == pdfium.FPDF_ANNOT_LINK and parent is None:
        return None
    return Annotation(number, comment, parent=parent)


def _parent_number(page: Any, handle: Any, kind: int) -> int | None:
    # IRT stands for "in reply to".
    key = b"Parent" if kind == pdfium.FPDF_ANNOT_POPUP else b"IRT"
    parent = pdfium.FPDFAnnot_GetLinkedAnnot(handle, key)
    if not parent:
        return None
    number = int(pdfium.FPDFPage_GetAnnotIndex(page, parent))
    pdfium.FPDFPage_CloseAnnot(parent)
    return number if number >= 0 else None


def _comment(handle: Any) -> str:
    # A reply that only sets the state of a review says nothing.
    if pdfium.FPDFAnnot_HasKey(handle, b"StateModel"):
        return ""
    # Acrobat may save a comment only as rich text.
    text = _string(handle, b"Contents") or _without_markup(_string(handle, b"RC"))
    return re.sub(r"\r\n?", "\n", text).strip()


def _without_markup(rich_text: str) -> str:
    with_line_breaks = re.sub(r"</p>|<br\s*/?>", "\n", rich_text)
    return unescape(re.sub(r"<[^>]*>", "", with_line_breaks))


def _string(handle: Any, key: bytes) -> str:
    size = pdfium.FPDFAnnot_GetStringValue(handle, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    pointer = ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR))
    pdfium.FPDFAnnot_GetStringValue(handle, key, pointer, size)
    # The last two bytes are the terminating zero.
    return buffer.raw[: size - 2].decode("utf-16-le", "replace")


def _boxes(handle: Any) -> tuple[Box, ...]:
    """A box for each marked line, or failing those, the box of the whole annotation."""
    boxes = []
    corners = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(handle)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(handle, index, corners):
            # PDF readers disagree on the order of the corners.
            xs = [corners.x1, corners.x2, corners.x3, corners.x4]
            ys = [corners.y1, corners.y2, corners.y3, corners.y4]
            boxes.append(Box.around(xs, ys))
    whole = pdfium.FS_RECTF()
    if not boxes and pdfium.FPDFAnnot_GetRect(handle, whole):
        boxes.append(Box.around([whole.left, whole.right], [whole.bottom, whole.top]))
    return tuple(boxes)
