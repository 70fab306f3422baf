"""What the reader of each language finds in a file."""

import enum
import re
from typing import NamedTuple


class Sign(enum.Enum):
    KEY = enum.auto()
    # A key, unless the document has a label of that name.
    KEY_OR_LABEL = enum.auto()
    LABEL = enum.auto()
    INCLUDE = enum.auto()
    # Something that may bring citations, and cannot be followed.
    UNFOLLOWED = enum.auto()


class Mark(NamedTuple):
    offset: int
    text: str
    sign: Sign


def blanked(text: str) -> str:
    """With every position kept."""
    return re.sub(r"[^\n]", " ", text)
