"""Telling the owner where the site differs from what they wrote."""

import re
from typing import NamedTuple

from record.syntax.yamltree import Document
from record.text.plain import shorten
from record.text.private import LOCAL_FILE, Cut

# The keys and positions that lead to a value from the top of its file.
Keys = tuple[str | int, ...]

# Where a cut starts: something that YAML writes the same in every style.
_LANDMARK = re.compile(r"%%|<!--|[A-Za-z0-9]+")


class Change(NamedTuple):
    """Some characters of a text that the site does not show as they are written."""

    keys: Keys
    text: str
    cut: Cut
    wording: str
    # It is the key that was changed, such as a section's heading, and not its value.
    is_key: bool = False


def remarks_on(path: str, document: Document, changes: list[Change]) -> list[str]:
    """`path:line: change` for each, in order of line."""
    located = sorted((_line_of(document, change), change.wording) for change in changes)
    return [f"{path}:{line}: {wording}" for line, wording in dict.fromkeys(located)]


def wording_of(text: str, cut: Cut) -> str:
    if cut.is_comment:
        return "a comment is left out of the site"
    path = shorten(text[cut.start : cut.end], 200)
    return f"the path “{path}” is shown as {LOCAL_FILE}"


def _line_of(document: Document, change: Change) -> int:
    """A value is not spelled as its file spells it, so occurrences of a landmark are counted."""
    assert document.root
    node = document.root.nearest(change.keys)
    if change.is_key and node.key:
        node = node.key
    landmark = _LANDMARK.search(change.text, change.cut.start, change.cut.end)
    if not landmark:
        return node.position[0]
    start = node.start
    if node.is_block_text:
        # The line of the | or > may hold a comment of YAML's own.
        start = document.text.index("\n", start)
    in_file = re.compile(re.escape(landmark[0])).finditer(document.text, start, node.end)
    offsets = [match.start() for match in in_file] or [node.start]
    earlier = change.text.count(landmark[0], 0, landmark.start())
    offset = offsets[min(earlier, len(offsets) - 1)]
    return document.span_of(node, offset, offset).line
