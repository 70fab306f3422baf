"""Small PDFs with text in any script and at any place, and highlights laid on any PDF."""

import ctypes
import io
import math
import re

import pypdfium2
from pdfs import file_of
from pypdfium2 import raw as pdfium

WIDTH = 600
HEIGHT = 800
# The type is Courier, so a letter is this share of its size wide.
LETTER_WIDTH = 0.6


def typeset(*pages, from_the_right=False, skew=0, keys="", catalogue="", size=10):
    """Each page is a list of lines. In one, ^8^ is raised, «words» are highlighted, and
    "@X Y SIZE text" is placed by hand. `skew` turns all of it by so many degrees. `keys` are
    more keys for each page.
    """
    text = "".join(line for page in pages for line in page)
    letters = sorted({letter for letter in text if letter > "~"})
    codes = {letter: 128 + number for number, letter in enumerate(letters)}
    pairs = {chr(code): code for code in range(32, 127)} | codes
    mapping = "".join(
        f"1 beginbfchar <{code:02x}> <{letter.encode('utf-16-be').hex()}> endbfchar\n"
        for letter, code in pairs.items()
    )
    widths = f"/FirstChar 0 /LastChar 255 /Widths [{'600 ' * 256}]"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalogue} >>",
        "",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Courier {widths} /ToUnicode 4 0 R >>",
        _stream(f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange\n{mapping}endcmap"),
    ]
    kids = []
    for lines in pages:
        setter = _Setter(codes, from_the_right, skew)
        for row, line in enumerate(lines):
            setter.set(line, 500 if from_the_right else 80, 700 - 14 * row, size)
        objects.append(_stream("\n".join(setter.operators)))
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] {keys} "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects)} 0 R "
            f"/Annots [{' '.join(setter.annotations)}] >>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    return file_of(objects)


def highlighted(path, marks):
    """The PDF with a highlight for each mark: a page's number, and boxes on its picture."""
    with pypdfium2.PdfDocument(path) as document:
        for number, (page_number, boxes) in enumerate(marks):
            page = document[page_number - 1]
            annotation = pdfium.FPDFPage_CreateAnnot(page, pdfium.FPDF_ANNOT_HIGHLIGHT)
            for left, top, right, bottom in boxes:
                corners = [(left, top), (right, top), (left, bottom), (right, bottom)]
                points = [value for corner in corners for value in _on_the_page(page, *corner)]
                pdfium.FPDFAnnot_AppendAttachmentPoints(annotation, pdfium.FS_QUADPOINTSF(*points))
            comment = ctypes.create_string_buffer(f"mark {number}\0".encode("utf-16-le"))
            pointer = ctypes.cast(comment, pdfium.FPDF_WIDESTRING)
            pdfium.FPDFAnnot_SetStringValue(annotation, b"Contents", pointer)
            pdfium.FPDFPage_CloseAnnot(annotation)
        saved = io.BytesIO()
        document.save(saved)
    return saved.getvalue()


def _on_the_page(page, across, down):
    grid = 100_000
    x = ctypes.c_double()
    y = ctypes.c_double()
    place = (round(across * grid), round(down * grid))
    pdfium.FPDF_DeviceToPage(page, 0, 0, grid, grid, 0, *place, x, y)
    return x.value, y.value


def _stream(text):
    return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"


class _Setter:
    """Sets the lines of one page. All that is highlighted on it is one highlight."""

    def __init__(self, codes, from_the_right, skew):
        self.operators = []
        self._codes = codes
        self._step = -1 if from_the_right else 1
        self._cosine = math.cos(math.radians(skew))
        self._sine = math.sin(math.radians(skew))
        self._corners = []

    @property
    def annotations(self):
        if not self._corners:
            return []
        points = " ".join(self._corners)
        return [f"<< /Subtype /Highlight /Rect [0 0 {WIDTH} {HEIGHT}] /QuadPoints [{points}] >>"]

    def set(self, line, x, y, size):
        if line.startswith("@"):
            *place, line = line[1:].split(" ", 3)
            x, y, size = map(float, place)
        is_raised = False
        for piece in re.findall(r"[«»^]|[^«»^]+", line):
            if piece == "«":
                start = x
            elif piece == "»":
                self._corners += [
                    self._turned(at, y + rise) for rise in (9, -3) for at in (start, x)
                ]
            elif piece == "^":
                is_raised = not is_raised
            elif is_raised:
                x = self._draw(piece, x, y + 0.36 * size, 0.7 * size)
            else:
                x = self._draw(piece, x, y, size)

    def _draw(self, text, x, y, size):
        codes = [f"<{self._codes.get(letter, ord(letter)):02x}>" for letter in text]
        width = LETTER_WIDTH * size
        # From the right, the pen goes back by two letters after each.
        shown = (" 1200 " if self._step < 0 else "").join(codes)
        start = self._turned(x - width if self._step < 0 else x, y)
        turn = f"{self._cosine:f} {self._sine:f} {-self._sine:f} {self._cosine:f}"
        self.operators.append(f"BT /F {size:f} Tf {turn} {start} Tm [{shown}] TJ ET")
        return x + self._step * width * len(text)

    def _turned(self, x, y):
        """The page turns about its middle."""
        x -= WIDTH / 2
        y -= HEIGHT / 2
        turned_x = WIDTH / 2 + x * self._cosine - y * self._sine
        turned_y = HEIGHT / 2 + x * self._sine + y * self._cosine
        return f"{turned_x:f} {turned_y:f}"
