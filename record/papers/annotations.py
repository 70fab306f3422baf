"""A page's annotations as plain values, read through PDFium's C interface."""

import ctypes
import re
from collections.abc import Iterator
from html import unescape
from itertools import product
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

from record.papers.geometry import Quadrilateral

_KINDS_THAT_MARK_TEXT = (
    pdfium.FPDF_ANNOT_HIGHLIGHT,
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_SQUIGGLY,
)
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


class Annotation(NamedTuple):
    # Its index among the annotations of its page.
    number: int
    comment: str
    marks_text: bool = False
    # If it marks text, the shape of each line of that.
    shapes: tuple[Quadrilateral, ...] = ()
    # For a reply, a pop-up note or one of a group, the number of the annotation that it belongs to.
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
    parent = _parent_number(page, handle, kind)
    # A reply is often marked as hidden, and is shown all the same beside what it answers.
    is_hidden = pdfium.FPDFAnnot_GetFlags(handle) & _NOT_SHOWN
    if is_hidden and (parent is None or kind in _KINDS_THAT_MARK_TEXT):
        return None
    if kind in _KINDS_THAT_MARK_TEXT:
        # RT stands for "reply type".
        group = parent if _string(handle, b"RT") == "Group" else None
        return Annotation(number, comment, marks_text=True, shapes=_shapes(handle), parent=group)
    if not comment:
        return None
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


def _shapes(handle: Any) -> tuple[Quadrilateral, ...]:
    """The shape of each marked line, or failing those, the box of the whole annotation."""
    shapes = []
    corners = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(handle)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(handle, index, corners):
            xs = [corners.x1, corners.x2, corners.x3, corners.x4]
            ys = [corners.y1, corners.y2, corners.y3, corners.y4]
            shapes.append(Quadrilateral(list(zip(xs, ys, strict=True))))
    whole = pdfium.FS_RECTF()
    if not shapes and pdfium.FPDFAnnot_GetRect(handle, whole):
        shapes.append(
            Quadrilateral(list(product([whole.left, whole.right], [whole.bottom, whole.top])))
        )
    return tuple(shapes)
