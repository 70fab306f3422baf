"""A whole PDF's text, read in a worker process."""

import contextlib
from pathlib import Path
from typing import Any

from record.papers.document import as_shown, opened, opened_page, printable
from record.papers.glyphs import Glyphs
from record.papers.pagetext import Draft, draft_of
from record.papers.spelling import spelled, spelling_of
from record.papers.tokens import is_gibberish
from record.papers.values import PaperText, SizedLine, Spelling

# A line's size is the median of this many of its characters.
_SAMPLES_OF_A_LINE = 7


def text_of(path: Path) -> PaperText:
    with opened(path) as document:
        return text_of_document(document)


def text_of_document(document: Any) -> PaperText:
    drafts = []
    labels = []
    first_lines = []
    for number in range(1, len(document) + 1):
        with opened_page(document, number) as page:
            glyphs = Glyphs(page)
            draft = draft_of(glyphs)
            if number == 1:
                first_lines = _sized_lines(page, glyphs, draft)
        drafts.append(draft.text())
        labels.append(_label(document, number))
    metadata = _metadata(document)
    spelling = spelling_of(drafts)
    pages = [spelled(draft, spelling) for draft in drafts]
    first_lines = [_spelled_line(line, spelling) for line in first_lines]
    return PaperText(
        pages,
        labels,
        is_pdf=True,
        first_lines=first_lines,
        metadata=metadata,
        spelling=spelling,
        is_gibberish=is_gibberish("".join(pages)),
    )


def _label(document: Any, number: int) -> str:
    with contextlib.suppress(UnicodeError):
        return printable(document.get_page_label(number - 1)) or str(number)
    return str(number)


def _metadata(document: Any) -> dict[str, str]:
    metadata = {}
    for key in document.METADATA_KEYS:
        with contextlib.suppress(UnicodeError):
            if value := printable(document.get_metadata_value(key)):
                metadata[key] = value
    return metadata


def _sized_lines(page: Any, glyphs: Glyphs, draft: Draft) -> list[SizedLine]:
    lines = []
    for indexes in draft.lines:
        inked = [index for index in indexes if draft.letters[index].strip()]
        if not inked:
            continue
        step = len(inked) // _SAMPLES_OF_A_LINE + 1
        pens = sorted(map(glyphs.pen, inked[::step]), key=lambda pen: pen.size)
        pen = pens[len(pens) // 2]
        across, down = as_shown(page, pen.x, pen.y)
        further_across, further_down = as_shown(page, pen.x + pen.cosine, pen.y + pen.sine)
        is_level = abs(further_across - across) >= abs(further_down - down)
        lines.append(SizedLine(draft.text_of(indexes), round(pen.size, 1), down, is_level))
    return lines


def _spelled_line(line: SizedLine, spelling: Spelling) -> SizedLine:
    return line._replace(text=spelled(line.text, spelling))
