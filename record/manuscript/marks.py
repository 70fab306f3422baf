"""What the reader of each language finds in a file."""

import enum
import re
from typing import NamedTuple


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


class Mark(NamedTuple):
    offset: int
    text: str
    kind: MarkKind


def blanked(text: str) -> str:
    """Spaces in place of all but the line breaks, so that what follows keeps its position."""
    return re.sub(r"[^\n]", " ", text)
