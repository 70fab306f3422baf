"""Selecting words of a paper at the desk with the mouse, where the reader says that they stand."""

from pathlib import Path

from record.engine.loader import load
from record.papers.locating import quotation_spans
from record.papers.reader import page_words
from record.papers.values import Rectangle
from record.store.cache import Cache

# Words that are further apart than this share of the page's width have a box each.
_WIDEST_SPACE = 0.03


def quotation_boxes(
    path: Path, cache: Cache, quote: str, likely_page: int | None = None
) -> dict[int, list[Rectangle]]:
    """By page, a box for each line of the quotation. Empty if it is not there."""
    spans = quotation_spans(path, cache, quote, likely_page)
    boxes = {}
    for page in dict.fromkeys(span.page for span in spans):
        slices = [(span.start, span.end) for span in spans if span.page == page]
        word_boxes = []
        for word in page_words(path, cache, page).words:
            if any(word.start < end and start < word.end for start, end in slices):
                word_boxes.append(word.box)
        boxes[page] = _joined_by_line(word_boxes)
    return boxes


def _joined_by_line(words: list[Rectangle]) -> list[Rectangle]:
    lines: list[Rectangle] = []
    for word in words:
        if lines and _is_beside(word, lines[-1]):
            lefts, tops, rights, bottoms = zip(word, lines[-1], strict=True)
            lines[-1] = Rectangle(min(lefts), min(tops), max(rights), max(bottoms))
        else:
            lines.append(word)
    return lines


def _is_beside(word: Rectangle, line: Rectangle) -> bool:
    gap = max(word.left - line.right, line.left - word.right)
    return line.top < (word.top + word.bottom) / 2 < line.bottom and gap < _WIDEST_SPACE


def boxes_on_screen(page, folder, file, words):
    """The left, top, right and bottom of each line of the words, once they are scrolled to."""
    ((number, boxes),) = quotation_boxes(folder.path(file), load(folder.root).cache, words).items()
    sheet = page.locator(f".sheet[data-page='{number}']")
    scroll = """(sheet, share) => {
        const pages = sheet.closest(".viewer-pages");
        pages.scrollTop = sheet.offsetTop + share * sheet.offsetHeight - 150
    }"""
    sheet.evaluate(scroll, boxes[0].top)
    sheet.locator(".sheet-text span").first.wait_for(state="attached")
    area = sheet.bounding_box()
    on_screen = []
    for box in boxes:
        left, right = (area["x"] + share * area["width"] for share in (box.left, box.right))
        top, bottom = (area["y"] + share * area["height"] for share in (box.top, box.bottom))
        on_screen.append((left, top, right, bottom))
    return on_screen


def drag_over(page, folder, file, words):
    boxes = boxes_on_screen(page, folder, file, words)
    left, top, _, bottom = boxes[0]
    page.mouse.move(left + 1, (top + bottom) / 2)
    page.mouse.down()
    _, top, right, bottom = boxes[-1]
    page.mouse.move(right - 1, (top + bottom) / 2, steps=3)
    page.mouse.up()


def middle_of(page, folder, file, words):
    left, top, right, bottom = boxes_on_screen(page, folder, file, words)[0]
    return (left + right) / 2, (top + bottom) / 2
