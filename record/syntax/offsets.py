"""Where values and comments stand in a YAML file's text."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import yaml

from record.syntax.yamltree import Node

Splice = tuple[int, int, str]
_PIECES = {
    "'": re.compile(r"''|\S"),
    '"': re.compile(r"\\(?:x..|u....|U........|\r\n|.)|\S", re.S),
}
_ANY = re.compile(r"\S")


def in_source(text: str, node: Node, changes: list[Splice]) -> list[Splice]:
    """Changes to a scalar's value as changes to the file. Each starts and ends at a character that is no space."""
    style, start, end = node.event.style or "", node.start, node.end
    if style in _PIECES:
        start, end = start + 1, end - 1
    elif style:
        start = line_end(text, start)
    pieces = _PIECES.get(style, _ANY).finditer(text, start, end)
    spans = [
        one.span()
        for one in pieces
        if style != '"' or len(one[0]) == 1 or yaml.safe_load(f'"{one[0]}"').strip()
    ]
    solid = [one.start() for one in _ANY.finditer(node.data)]
    return [
        (spans[bisect_left(solid, a)][0], spans[bisect_left(solid, b) - 1][1], new)
        for a, b, new in changes
    ]


def keeping_comments(text: str, root: Node, changes: list[Splice]) -> Iterator[list[Splice]]:
    """The changes, with any comment that they would delete moved to the line above, or else to the top."""
    spans = [(start, end, new) for start, end, new in changes if "#" in text[start:end]]
    lost = (
        [
            one[0]
            for one in comments_in(text, root)
            if any(a <= one.start() < b and one[0] not in new for a, b, new in spans)
        ]
        if spans
        else []
    )
    if not lost:
        yield changes
        return
    for at in (line_start(text, spans[0][0]), 0):
        indent = re.compile(" *").match(text, at)
        yield [
            (at, at, "".join(f"{indent[0] if indent else ''}{comment}\n" for comment in lost)),
            *changes,
        ]


def comments_in(text: str, root: Node) -> Iterator[re.Match[str]]:
    scalars, pending = [], [root]
    while pending:
        node = pending.pop()
        pending += [node.key] if node.key else []
        if node.children is None:
            scalars.append(
                (
                    line_end(text, node.start) if node.event.style in ("|", ">") else node.start,
                    node.end,
                )
            )
        else:
            pending += node.children.values() if isinstance(node.children, dict) else node.children
    at = 0
    for start, end in [*sorted(scalars), (len(text), len(text))]:
        yield from re.compile("#[^\r\n]*").finditer(text, at, start)
        at = end


def spliced(text: str, changes: list[Splice]) -> str:
    pieces, at = [], 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def line_end(text: str, at: int) -> int:
    found = re.compile("[\r\n]").search(text, at)
    return found.start() if found else len(text)


def line_start(text: str, at: int) -> int:
    return max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1
