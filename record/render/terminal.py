"""Laying text out for a terminal."""

import re
import textwrap
import unicodedata

_BULLET = re.compile(r" *(?:[-*+>]|\d+[.)]) +")


def wrap(text: str, first: str = "", rest: str | None = None, width: int = 100) -> str:
    """Fill paragraphs and list items to the width. Tables and code keep their lines."""
    rest = " " * len(first) if rest is None else rest
    blocks: list[tuple[str, bool]] = []
    fenced = False
    for line in text.split("\n"):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        fenced ^= is_fence
        fixed = fenced or is_fence or not line.strip() or line.lstrip().startswith(("|", "$$", "#"))
        if not fixed and blocks and not blocks[-1][1] and not _BULLET.match(line):
            blocks[-1] = f"{blocks[-1][0]} {line.strip()}", False
        else:
            blocks.append((line, fixed))
    lines: list[str] = []
    for block, fixed in blocks:
        start, bullet = rest if lines else first, _BULLET.match(block)
        hanging = rest + " " * len(bullet[0]) if bullet else rest
        filled = (
            []
            if fixed
            else textwrap.wrap(
                block,
                width,
                initial_indent=start,
                subsequent_indent=hanging,
                break_long_words=False,
                break_on_hyphens=False,
            )
        )
        lines += filled or [(start + block).rstrip()]
    return "\n".join(lines)


def columns(rows: list[list[str]], indent: str = "  ") -> str:
    """Rows of cells, lined up for a terminal."""

    def width(text: str) -> int:
        return sum(
            0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
            for c in text
        )

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = (
        "  ".join(cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join((indent + line).rstrip() for line in padded)
