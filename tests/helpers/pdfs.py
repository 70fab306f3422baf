"""Small PDFs with annotations, written out by hand. The type is Courier, so each letter is six points wide."""

_LEFT, _TOP, _LEADING, _WIDTH = 50, 700, 14, 6


def string(text):
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


def highlight(lines, *pieces, extra="", subtype="Highlight", corners=(0, 1, 2, 3)):
    """Over each piece of text, where it first stands."""
    points = []
    for piece in pieces:
        row = next(number for number, line in enumerate(lines) if piece in line)
        left, bottom = _LEFT + _WIDTH * lines[row].index(piece), _TOP - _LEADING * row - 3
        right, top = left + _WIDTH * len(piece), bottom + 12
        points += [
            f"{x} {y}"
            for x, y in (
                [(left, top), (right, top), (left, bottom), (right, bottom)][at] for at in corners
            )
        ]
    return f"<< /Type /Annot /Subtype /{subtype} /Rect [0 0 600 800] /QuadPoints [{' '.join(points)}] {extra} >>"


def pdf(*pages, first_label=1):
    """Each page is its lines and its annotations. In an annotation, @N refers to the page's Nth one."""
    objects = ["", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>"]
    kids = []
    for lines, annotations in pages:
        text = " T* ".join(f"<{line.encode('latin-1').hex()}> Tj" for line in lines)
        stream, first = f"BT /F 10 Tf {_LEADING} TL {_LEFT} {_TOP} Td {text} ET", len(objects) + 1
        for one in annotations:
            for index in range(len(annotations)):
                one = one.replace(f"@{index}", f"{first + index} 0 R")
            objects.append(one)
        listed = " ".join(f"{first + index} 0 R" for index in range(len(annotations)))
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
        frame = "/Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< {frame} /Contents {len(objects)} 0 R /Annots [{listed}] >>")
        kids.append(f"{len(objects)} 0 R")
    objects[0] = (
        f"<< /Type /Catalog /Pages 2 0 R /PageLabels << /Nums [0 << /S /D /St {first_label} >>] >> >>"
    )
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    data, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{data}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n".encode()
