"""The first draft of a merged file, with each piece as the side that changed it typed it."""

import re
from typing import NamedTuple

from record.syntax.editor import says_the_same
from record.syntax.offsets import column_of, line_end, line_start
from record.syntax.weave.sides import (
    Identity,
    Versions,
    end_of_content,
    named_children,
    normal_text,
)
from record.syntax.yamltree import Node, read_yaml

# An item's id, such as C12.
_NUMBERED_NAME = re.compile(r"[A-Z]\d+")
_FINAL_COMMENTS_AND_BLANK_LINES = re.compile(r"(?m)(?:^ *(?:#.*)?\n)*\Z")


class _Piece(NamedTuple):
    """Whole lines of a file: a key with its value, an element of a list, or the entire file."""

    file_text: str
    lead_start: int
    start: int
    end: int
    node: Node

    @property
    def lead(self) -> str:
        """The comments and blank lines above it."""
        return self.file_text[self.lead_start : self.start]

    @property
    def body(self) -> str:
        return self.file_text[self.start : self.end]


class _Block(NamedTuple):
    """A piece that holds a block collection, cut into a piece for each child."""

    # The lines before the first child, such as the one with the collection's own key.
    head: str
    children: dict[str, _Piece]
    # The lines after the last child.
    tail: str
    # How far the children's keys or dashes are indented.
    indent: int


def woven(versions: Versions, identity: Identity) -> str:
    """A first draft of the merged text. Where both sides changed one value, it may hold either."""
    base, ours, theirs = map(_whole_file, versions)
    if not ours or not theirs:
        return ""
    return _merged_body(base, ours, theirs, shift=0, identity=identity)


def _whole_file(data: bytes | None) -> _Piece | None:
    if not data:
        return None
    text = normal_text(data)
    root = read_yaml(text).root
    if not root:
        return None
    return _Piece(text, lead_start=0, start=0, end=len(text), node=root)


def _merged_body(
    base: _Piece | None, ours: _Piece, theirs: _Piece, shift: int, identity: Identity
) -> str:
    """Merges a piece that both sides have. `shift` moves their lines to our indentation."""
    if theirs.body == ours.body or (base and theirs.body == base.body):
        return ours.body
    if base and ours.body == base.body:
        return _shifted(theirs.body, shift)

    our_block = _as_block(ours, identity)
    their_block = _as_block(theirs, identity)
    if our_block and their_block and _can_interleave(our_block, their_block):
        base_block = _as_block(base, identity) if base else None
        return _merged_block(base_block, our_block, their_block, shift, identity)
    if _is_unchanged(base, ours) and not _is_unchanged(base, theirs):
        return _shifted(theirs.body, shift)
    return ours.body


def _merged_block(
    base: _Block | None, ours: _Block, theirs: _Block, shift: int, identity: Identity
) -> str:
    head = ours.head
    if base and ours.head == base.head:
        head = _shifted(theirs.head, shift)
    base_children = base.children if base else {}
    child_shift = ours.indent - theirs.indent
    children = [
        _merged_child(
            base_children.get(name),
            ours.children.get(name),
            theirs.children.get(name),
            child_shift,
            identity,
        )
        for name in _merged_order(list(ours.children), list(theirs.children))
    ]
    tail = _merged_lines(base.tail if base else None, ours.tail, theirs.tail)
    return head + "".join(children) + tail


def _merged_child(
    base: _Piece | None, ours: _Piece | None, theirs: _Piece | None, shift: int, identity: Identity
) -> str:
    """A child with its lead. It is left out if one side removed it and the other left it alone."""
    if ours and theirs:
        lead = _merged_lines(base.lead if base else None, ours.lead, theirs.lead)
        return lead + _merged_body(base, ours, theirs, shift, identity)
    if ours and not _is_unchanged(base, ours):
        return ours.lead + ours.body
    if theirs and not _is_unchanged(base, theirs):
        return _shifted(theirs.lead + theirs.body, shift)
    return ""


def _is_unchanged(base: _Piece | None, side: _Piece) -> bool:
    return base is not None and says_the_same(base.node.data, side.node.data)


def _as_block(piece: _Piece, identity: Identity) -> _Block | None:
    """None unless the piece holds a block collection whose children all have different names."""
    node = piece.node
    text = piece.file_text
    if not node.children or node.is_flow:
        return None
    named = named_children(node, identity)
    _, first_child = named[0]
    head = _head(piece, _first_line_start(text, first_child))

    children = {}
    lead_start = piece.start + len(head)
    for name, child in named:
        end = line_end(text, end_of_content(text, child)) + 1
        children[name] = _Piece(text, lead_start, _first_line_start(text, child), end, child)
        lead_start = end
    if len(children) < len(named):
        return None

    first_marker = first_child.key.start if first_child.key else text.index("-", node.start)
    tail = text[lead_start : piece.end]
    return _Block(head, children, tail, indent=column_of(text, first_marker))


def _first_line_start(text: str, child: Node) -> int:
    """The start of the line that holds the child's key or dash."""
    if child.key:
        return line_start(text, child.key.start)
    return line_start(text, text.rindex("-", 0, child.start))


def _head(piece: _Piece, first_child_start: int) -> str:
    """Comments right above the first child belong to it, except at the top of the file."""
    lines = piece.file_text[piece.start : first_child_start]
    comments = _FINAL_COMMENTS_AND_BLANK_LINES.search(lines)
    if comments and piece.start > 0:
        return lines[: comments.start()]
    return lines


def _can_interleave(ours: _Block, theirs: _Block) -> bool:
    """The line of an element's first key also holds its dash, so that key must stay first."""
    our_name, our_first = next(iter(ours.children.items()))
    their_name, their_first = next(iter(theirs.children.items()))
    if _is_key_after_a_dash(our_first) or _is_key_after_a_dash(their_first):
        return our_name == their_name and ours.indent == theirs.indent
    return True


def _is_key_after_a_dash(piece: _Piece) -> bool:
    return piece.node.key is not None and piece.body.lstrip().startswith("- ")


def _merged_order(ours: list[str], theirs: list[str]) -> list[str]:
    """Items stay in order of number. Otherwise a new name goes before what follows it for them."""
    if _is_in_numbered_order(ours) and _is_in_numbered_order(theirs):
        return sorted({*ours, *theirs}, key=_number_of)
    names = list(ours)
    waiting = []
    for name in theirs:
        if name not in ours:
            waiting.append(name)
        elif waiting:
            position = names.index(name)
            names[position:position] = waiting
            waiting = []
    return names + waiting


def _is_in_numbered_order(names: list[str]) -> bool:
    if not all(_NUMBERED_NAME.fullmatch(name) for name in names):
        return False
    return names == sorted(names, key=_number_of)


def _number_of(name: str) -> int:
    return int(name[1:])


def _merged_lines(base: str | None, ours: str, theirs: str) -> str:
    """Merges comments and blank lines. If both sides changed them, their new ones follow ours."""
    if base == ours:
        return theirs
    if base == theirs:
        return ours
    known = {*ours.splitlines(), *(base or "").splitlines()}
    added = [f"{line}\n" for line in theirs.splitlines() if line not in known]
    return ours + "".join(added)


def _shifted(text: str, shift: int) -> str:
    """Indents each line by `shift` more spaces, or by fewer if that is negative."""
    if shift >= 0:
        return re.sub(r"(?m)^(?=.)", " " * shift, text)
    return re.sub(rf"(?m)^ {{1,{-shift}}}", "", text)
