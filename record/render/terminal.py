"""Laying text out for a terminal."""

import re
import textwrap
import unicodedata
from typing import NamedTuple

# What starts an item of a list, or a line of a quotation.
_BULLET = re.compile(r" *(?:[-*+>]|\d+[.)]) +")
# What opens or closes a block of code.
_FENCES = ("```", "~~~")
# What starts a table's row, a displayed formula, or a heading.
_UNFILLED_STARTS = ("|", "$$", "#")


class _Block(NamedTuple):
    text: str
    # A paragraph or list item is filled to the width. Anything else is one line, kept as it is.
    is_filled: bool


def wrap(text: str, first: str = "", rest: str | None = None, width: int = 100) -> str:
    """Fills Markdown to the width. `first` starts the first line, and `rest` each later one."""
    if rest is None:
        rest = " " * len(first)
    lines: list[str] = []
    for block in _blocks(text):
        start = rest if lines else first
        if block.is_filled:
            lines += _filled(block.text, start, rest, width)
        else:
            lines.append((start + block.text).rstrip())
    return "\n".join(lines)


def _blocks(text: str) -> list[_Block]:
    blocks: list[_Block] = []
    in_code = False
    for line in text.split("\n"):
        content = line.strip()
        is_fence = content.startswith(_FENCES)
        if is_fence:
            in_code = not in_code
        if in_code or is_fence or not content or content.startswith(_UNFILLED_STARTS):
            blocks.append(_Block(line, is_filled=False))
        elif blocks and blocks[-1].is_filled and not _BULLET.match(line):
            blocks[-1] = _Block(f"{blocks[-1].text} {content}", is_filled=True)
        else:
            blocks.append(_Block(line, is_filled=True))
    return blocks


def _filled(paragraph: str, start: str, indent: str, width: int) -> list[str]:
    """The later lines of a list item hang under its text. Ids and addresses are never broken."""
    bullet = _BULLET.match(paragraph)
    if bullet:
        indent += " " * len(bullet[0])
    return textwrap.wrap(
        paragraph,
        width,
        initial_indent=start,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def columns(rows: list[list[str]], indent: str = "  ") -> str:
    """Rows of cells, lined up."""
    widths = [max(map(_display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [_padded(cell, width) for cell, width in zip(row, widths, strict=True)]
        line = indent + "  ".join(cells)
        lines.append(line.rstrip())
    return "\n".join(lines)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _display_width(text))


def _display_width(text: str) -> int:
    """In a terminal an accent takes no column, and a Chinese character takes two."""
    width = 0
    for character in text:
        if unicodedata.combining(character):
            continue
        is_wide = unicodedata.east_asian_width(character) in ("W", "F")
        width += 2 if is_wide else 1
    return width
