"""Where values and comments stand in the text of a YAML file, and replacing parts of that text."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import yaml

from record.syntax.yamltree import Node

# A change to a text: the offsets of its start and its end, and the text that goes between them.
Splice = tuple[int, int, str]

_NON_SPACE = re.compile(r"\S")
# For each kind of quotes, the source text that stands for one character of the value.
_QUOTED_CHARACTER = {
    "'": re.compile(r"''|\S"),
    '"': re.compile(r"\\(?:x..|u....|U........|\r\n|.)|\S", re.S),
}
_COMMENT = re.compile("#[^\r\n]*")
_LINE_END = re.compile("[\r\n]")


def spliced(text: str, changes: list[Splice]) -> str:
    """The text with the changes made. Insertions at one offset keep the order that they are in."""
    pieces = []
    position = 0
    for start, end, replacement in sorted(changes, key=lambda change: change[:2]):
        pieces.append(text[position:start])
        pieces.append(replacement)
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def in_source(text: str, node: Node, changes: list[Splice]) -> list[Splice]:
    """Turns changes to a scalar's value into changes to the file.

    Wrapping and indentation alter only spaces, so the nth other character of the value is the nth
    in the source. Each change must therefore start and end at a character that is not a space.
    """
    source_spans = _non_space_spans(text, node)
    value_offsets = [match.start() for match in _NON_SPACE.finditer(node.data)]
    splices = []
    for start, end, replacement in changes:
        source_start, _ = source_spans[bisect_left(value_offsets, start)]
        _, source_end = source_spans[bisect_left(value_offsets, end) - 1]
        splices.append((source_start, source_end, replacement))
    return splices


def _non_space_spans(text: str, node: Node) -> list[tuple[int, int]]:
    """Where each character of a scalar's value stands in the source, leaving out spaces."""
    if node.style in _QUOTED_CHARACTER:
        matches = _QUOTED_CHARACTER[node.style].finditer(text, node.start + 1, node.end - 1)
    else:
        matches = _NON_SPACE.finditer(text, _start_of_value(text, node), node.end)
    if node.style == '"':
        return [match.span() for match in matches if not _is_escaped_space(match[0])]
    return [match.span() for match in matches]


def _is_escaped_space(source: str) -> bool:
    return len(source) > 1 and not yaml.safe_load(f'"{source}"').strip()


def _start_of_value(text: str, scalar: Node) -> int:
    """A block's value starts after the line with its | or >, which may hold a comment."""
    if scalar.is_block_text:
        return line_end(text, scalar.start)
    return scalar.start


def comments_in(text: str, root: Node) -> Iterator[re.Match[str]]:
    """Each comment in order. A # within a key or a value is not one."""
    position = 0
    for start, end in sorted(_scalar_spans(text, root)):
        yield from _COMMENT.finditer(text, position, start)
        position = end
    yield from _COMMENT.finditer(text, position)


def _scalar_spans(text: str, root: Node) -> Iterator[tuple[int, int]]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.key:
            pending.append(node.key)
        if node.children is None:
            yield _start_of_value(text, node), node.end
        else:
            pending.extend(node.child_nodes())


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def line_end(text: str, offset: int) -> int:
    """The offset of the next line break, or of the end of the text."""
    match = _LINE_END.search(text, offset)
    return match.start() if match else len(text)


def column_of(text: str, offset: int) -> int:
    """How many characters come before the offset on its line."""
    return offset - line_start(text, offset)
