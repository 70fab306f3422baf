"""What every output format needs in order to write users' text."""

import re
from typing import TYPE_CHECKING, Any

from record.loading.record import Record
from record.model import ids
from record.model.text import collapse, printable

if TYPE_CHECKING:
    from record.render.formulas import Formula, Formulas


class Writer:
    """Writes for a terminal. Each other format overrides what it must escape."""

    extension = "txt"

    def __init__(self, record: Record) -> None:
        self.record = record
        # The entry, the source and the cause, for each formula that could not be typeset.
        self.failed_formulas: list[tuple[str, str, str]] = []
        self._formulas: dict[str, Formulas] = {}

    def plain(self, value: Any) -> str:
        """Text that holds no Markdown, on one line."""
        return printable(collapse(as_text(value)))

    def prose(self, text: str, owner: str = "") -> str:
        """Markdown, written in the entry `owner`, as blocks."""
        return printable(text.strip("\n").rstrip())

    def inline(self, text: str, owner: str = "") -> str:
        """Markdown within a line or a table's cell."""
        return printable(collapse(text))

    def ref(self, ref: str) -> str:
        return self.plain(ref)

    def label(self, ref: str) -> str:
        return self.record.label(ref)

    def title_of(self, ref: str) -> str:
        return self.record.names[ref].title if ref in self.record.names else ""

    def work(self, ref: str | None) -> str:
        """A work as readers know it, with its id."""
        label = self.record.label(ref) if ref else ""
        return f"{self.plain(label)} ({self.ref(ref)})" if ref and label else self.ref(ref or "an unknown work")

    def formula(self, source: str, display: bool, owner: str) -> "Formula | None":
        from record.render.formulas import Formulas

        entry = ids.entry_of(owner)
        preamble = self.record.entry(entry).macros if entry in self.record.outlines else ""
        if preamble not in self._formulas:
            self._formulas[preamble] = Formulas(f"{self.record.settings.macros}\n{preamble}")
        try:
            return self._formulas[preamble].convert(source, display)
        except ValueError as error:
            self.failed_formulas.append((entry, source, str(error)))
            return None


def as_text(value: Any) -> str:
    """A field's value in words."""
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {as_text(inner)}" for key, inner in value.items())
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def wrap(text: str, first: str = "", rest: str | None = None, width: int = 100) -> str:
    """Fill paragraphs and list items to the width. Tables and code keep their lines."""
    import textwrap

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


_BULLET = re.compile(r" *(?:[-*+>]|\d+[.)]) +")
