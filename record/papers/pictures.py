"""A page as a picture, drawn in a worker process."""

import io
import math
from pathlib import Path

from record.papers.document import opened, opened_page

_MOST_PIXELS = 8_000_000
_LONGEST_SIDE = 8000


def png_of(path: Path, number: int, width: int) -> bytes:
    with opened(path) as document, opened_page(document, number) as page:
        page_width, page_height = page.get_size()
        # PDFium rounds the size up, so half a pixel less gives exactly the width that was asked.
        scale = min(
            (max(width, 1) - 0.5) / page_width,
            math.sqrt(_MOST_PIXELS / (page_width * page_height)),
            _LONGEST_SIDE / max(page_width, page_height),
        )
        picture = page.render(scale=scale).to_pil()
        png = io.BytesIO()
        picture.save(png, "PNG", compress_level=3)
    return png.getvalue()
