"""One-page PDFs with type of several sizes, as a paper's first page has."""

BODY = "The cushions held twelve times their dry mass, and gave it up over a day or so."


def title_page(title, *lines, above=(), stamp="", metadata=""):
    """The title's lines are large. Any other line is text, or a size and text.

    Running text follows the first of `lines`, which is the byline. `stamp` runs up the margin.
    """
    rows = [*above, *((18, line) for line in title.split("\n")), *lines[:1]]
    rows += [(12, "Abstract"), *[BODY] * 8, *lines[1:]]
    stream = ""
    height = 760
    for row in rows:
        size, text = (9, row) if isinstance(row, str) else row
        height -= size * 1.4
        stream += f"BT /F {size} Tf 60 {height:.1f} Td {_shown(text)} ET\n"
    if stamp:
        stream += f"BT /F 20 Tf 0 1 -1 0 30 250 Tm {_shown(stamp)} ET\n"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R"
        " /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}endstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
        f"<< {metadata} >>",
    ]
    body = "%PDF-1.7\n"
    offsets = "xref\n0 7\n0000000000 65535 f \n"
    for number, source in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{source}\nendobj\n"
    trailer = f"trailer\n<< /Size 7 /Root 1 0 R /Info 6 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + offsets + trailer).encode()


def _shown(text):
    return f"<{text.encode('cp1252').hex()}> Tj"
