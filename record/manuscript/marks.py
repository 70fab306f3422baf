"""What the reader of each language finds in a file.

A reader gives marks, and the file's *prose*: a text of the same length as the file, in which the
three characters below stand for markup. An offset therefore means the same in both.
"""

import enum
import re
from pathlib import Path
from typing import Any, NamedTuple

# Markup that prints nothing.
SILENT = "\N{WORD JOINER}"
# Something that prints, though not as words that can be compared: a formula, a citation, a macro.
OPAQUE = "\N{OBJECT REPLACEMENT CHARACTER}"
# Markup that no sentence runs across, such as a heading or the border of a cell.
BREAK = "\N{PARAGRAPH SEPARATOR}"


class MarkKind(enum.Enum):
    # A citation key.
    KEY = enum.auto()
    # A citation key, unless the document has a label of that name.
    KEY_OR_LABEL = enum.auto()
    # The name of a figure, a section or the like.
    LABEL = enum.auto()
    # The name of a file that is included here.
    INCLUDE = enum.auto()
    # Something that may bring citations, and cannot be followed.
    UNFOLLOWED = enum.auto()
    # A citation that cannot be read, such as one that was typed by hand.
    UNREADABLE = enum.auto()
    # The argument of a command that is not known to cite.
    ARGUMENT = enum.auto()
    # Words that are given as another's.
    QUOTATION = enum.auto()
    # A sentence that has a citation, or follows one that has.
    SENTENCE = enum.auto()


class Mark(NamedTuple):
    offset: int
    text: str
    kind: MarkKind
    # Why it is UNREADABLE, or would be if an ARGUMENT were a key, and the way forward.
    reason: str = ""
    # A Word file has no keys. Its KEY is an item of a CSL citation, and the text is a label.
    item: dict[str, Any] | None = None


class Occurrence(NamedTuple):
    """A mark, with where it stands."""

    mark: Mark
    file: Path
    # In a Word file, the number of the paragraph.
    line: int
    column: int
    # The place in words, in a file that has no lines.
    where: str = ""


class Sentence(NamedTuple):
    whole: Occurrence
    # Those that cannot be read are among them.
    citations: list[Occurrence]
    quotations: list[Occurrence]
    # The sentences after it, up to the next citation or the end of the paragraph.
    sequel: list[Occurrence]


class Contents(NamedTuple):
    """All that was read of a manuscript, in reading order."""

    occurrences: list[Occurrence]
    sentences: list[Sentence]


def blanked(text: str) -> str:
    """Spaces in place of all but the line breaks, so that what follows keeps its position."""
    return re.sub(r"[^\n]", " ", text)


def in_place_of(markup: str, printed: str) -> str:
    """What some markup prints, at the markup's own length."""
    if printed == OPAQUE or len(printed) > len(markup):
        return OPAQUE * len(markup)
    return printed.ljust(len(markup), SILENT)


def with_markup_replaced(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    """Each rule is a pattern of markup, and what that prints. They are applied in turn."""
    for pattern, printed in rules:
        pieces = []
        copied_up_to = 0
        for markup in pattern.finditer(text):
            pieces.append(text[copied_up_to : markup.start()])
            pieces.append(in_place_of(markup[0], printed))
            copied_up_to = markup.end()
        text = "".join(pieces) + text[copied_up_to:]
    return text
