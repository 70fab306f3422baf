"""Small PDFs with annotations, written out without a library."""

# Where the first line starts, in points.
LEFT = 50
TOP = 700
LINE_SPACING = 14
# The type is Courier, so every letter has this width.
LETTER_WIDTH = 6
# Object 1 is the catalogue, and object 2 is the list of pages.
FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>"
PAGE_KEYS = (
    "/Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >>"
)


def string(text):
    """Any text as a PDF string."""
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


def highlight(lines, *pieces, extra="", subtype="Highlight", corners=(0, 1, 2, 3)):
    """An annotation over each piece of text, where it first stands in the lines.

    `extra` holds more keys. `corners` is the order in which each box's corners are given.
    """
    points = []
    for piece in pieces:
        box = _corners_around(piece, lines)
        points += [box[index] for index in corners]
    place = f"/Rect [0 0 600 800] /QuadPoints [{' '.join(points)}]"
    return f"<< /Type /Annot /Subtype /{subtype} {place} {extra} >>"


def pdf(*pages, first_label=1):
    """Each page is its lines and its annotations. In one of those, @N refers to the page's Nth."""
    # The first two are filled in once the pages have their numbers.
    objects = ["", "", FONT]
    page_references = []
    for lines, annotations in pages:
        objects += _page_objects(lines, annotations, first_number=len(objects) + 1)
        page_references.append(_reference(len(objects)))
    labels = f"/PageLabels << /Nums [0 << /S /D /St {first_label} >>] >>"
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R {labels} >>"
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(page_references)}] /Count {len(pages)} >>"
    return file_of(objects)


def _corners_around(piece, lines):
    row = next(number for number, line in enumerate(lines) if piece in line)
    left = LEFT + LETTER_WIDTH * lines[row].index(piece)
    right = left + LETTER_WIDTH * len(piece)
    bottom = TOP - LINE_SPACING * row - 3
    top = bottom + 12
    return [f"{left} {top}", f"{right} {top}", f"{left} {bottom}", f"{right} {bottom}"]


def _reference(number):
    return f"{number} 0 R"


def _page_objects(lines, annotations, first_number):
    """The page's annotations, then its text, and last the page itself."""
    references = [_reference(first_number + index) for index in range(len(annotations))]
    objects = []
    for annotation in annotations:
        for index, reference in enumerate(references):
            annotation = annotation.replace(f"@{index}", reference)
        objects.append(annotation)
    contents = _reference(first_number + len(annotations))
    objects.append(_text_stream(lines))
    objects.append(f"<< {PAGE_KEYS} /Contents {contents} /Annots [{' '.join(references)}] >>")
    return objects


def _text_stream(lines):
    text = " T* ".join(f"<{line.encode('latin-1').hex()}> Tj" for line in lines)
    stream = f"BT /F 10 Tf {LINE_SPACING} TL {LEFT} {TOP} Td {text} ET"
    return f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream"


def file_of(objects):
    size = len(objects) + 1
    body = "%PDF-1.7\n"
    offsets = f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, source in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{source}\nendobj\n"
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + offsets + trailer).encode()
