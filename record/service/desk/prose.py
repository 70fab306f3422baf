"""A person's Markdown and formulas, as a tree that the page builds without reading any HTML."""

from html.parser import HTMLParser

import msgspec

from record.engine.snapshot import Snapshot
from record.render.html import HtmlWriter

_EMPTY_ELEMENTS = ("br", "hr")


class Element(msgspec.Struct):
    tag: str
    attributes: dict[str, str]
    children: list["Element | str"]


Prose = list[Element | str]


def paragraphs(record: Snapshot, text: str, owner: str) -> Prose:
    """`owner` is the entry whose macros the formulas may use."""
    return tree_of(HtmlWriter(record).prose(text, owner))


def one_line(record: Snapshot, text: str, owner: str) -> Prose:
    return tree_of(HtmlWriter(record).inline(text, owner))


def title(record: Snapshot, text: str, owner: str) -> Prose:
    """A work's title may hold formulas, but is no Markdown."""
    return tree_of(HtmlWriter(record).title(text, owner))


def tree_of(html: str) -> Prose:
    builder = _TreeBuilder()
    # Markup would escape whatever the parser joins to it.
    builder.feed(str(html))
    builder.close()
    return builder.open_elements[0].children


class _TreeBuilder(HTMLParser):
    """It reads only what the site's writer wrote, which has escaped the person's text."""

    def __init__(self) -> None:
        super().__init__()
        self.open_elements = [Element("", {}, [])]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(tag, {name: value or "" for name, value in attrs}, [])
        self.open_elements[-1].children.append(element)
        if tag not in _EMPTY_ELEMENTS:
            self.open_elements.append(element)

    def handle_endtag(self, tag: str) -> None:
        if tag == self.open_elements[-1].tag:
            self.open_elements.pop()

    def handle_data(self, data: str) -> None:
        self.open_elements[-1].children.append(data)
