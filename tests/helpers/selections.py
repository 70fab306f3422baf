"""Selecting words of a paper at the desk with the mouse, where the reader says that they stand."""

from record.engine.loader import load
from record.papers.locating import quotation_boxes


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
