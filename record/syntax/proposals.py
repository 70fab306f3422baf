"""The ways in which a change could be written into a YAML text, least intrusive first.

A proposal may be wrong for the layout at hand. The editor reads each one back, and takes the first
that says what was intended.
"""

import re
from collections.abc import Iterator
from typing import Any

from rapidfuzz.distance import Postfix, Prefix

from record.syntax import emit
from record.syntax.offsets import Splice, column_of, comments_in, in_source, line_end, line_start
from record.syntax.yamltree import Node
from record.text.plain import has_words

# The splices that together make one change.
Proposal = list[Splice]

_BREAK_BEFORE_TEXT = re.compile("(?:\r\n?|\n)(?=[^\r\n])")
_COMMA = re.compile(r"\s*, ?")


def replacing(text: str, parent: Node, node: Node, value: Any) -> Iterator[Proposal]:
    """Ways to put a value in the place of a node."""
    can_keep_style = node.style or not (has_words(value) and emit.is_mistakable(value))
    if has_words(value) and has_words(node.data) and can_keep_style:
        yield [_changing_words(text, node, value)]

    end = _end_of(text, node)
    if node.key:
        after_colon = text.index(":", node.key.end) + 1
        indent = node.key.position[1] - 1
    else:
        after_colon = node.start
        indent = 0

    has_several_lines = isinstance(value, str) and "\n" in value.strip()
    if parent.is_flow or (_is_inline(node) and not has_several_lines):
        written = emit.flow(value, nested=parent.is_flow)
        if node.start < end:
            yield [(node.start, end, written)]
        else:
            yield [_insertion(after_colon, f" {written}")]

    # The comment on the key's line stays there, ahead of any lines that follow.
    end_of_key_line = line_end(text, after_colon)
    match = re.search(r"\s+#.*", text[after_colon:end_of_key_line])
    comment = match[0] if match else ""
    for written in (emit.after_colon(value, indent), f" {emit.flow(value)}"):
        first_line, line_break, rest = written.partition("\n")
        yield [(after_colon, max(end, end_of_key_line), first_line + comment + line_break + rest)]


def adding_key(text: str, mapping: Node, key: str, value: Any, after: str) -> Iterator[Proposal]:
    """Ways to add a key to a mapping, following the key `after`, or else at the end."""
    pair = emit.flow_pair(key, value)
    values = list(mapping.children.values())
    if mapping.is_flow and not values:
        yield [_insertion(mapping.start + 1, pair)]
        return
    previous = mapping.children.get(after, values[-1])
    if mapping.is_flow:
        yield [_insertion(_end_of(text, previous), f", {pair}")]
        return
    indent = mapping.position[1] - 1
    new_line = "\n" + " " * indent
    for written in (emit.mapping({key: value}, indent), pair):
        yield [_insertion(end_of_last_line(text, previous), new_line + written)]
        # A line added after a block of text that ends the file can change that text's last break.
        yield [_insertion(values[-1].key.start, written + new_line)]


def making_a_list(text: str, parent: Node, node: Node) -> Iterator[Proposal]:
    """Ways to write a single value, which stood for a list of one, as that list."""
    end = _end_of(text, node)
    if node.children is not None and not node.is_flow:
        line_breaks = _BREAK_BEFORE_TEXT.finditer(text, node.start, end)
        indents = [_insertion(line_break.end(), "  ") for line_break in line_breaks]
        yield [_insertion(node.start, "- "), *indents]
    yield [_insertion(node.start, "["), _insertion(end, "]")]
    yield from replacing(text, parent, node, [node.data])


def inserting(text: str, sequence: Node, value: Any, index: int, source: str) -> Iterator[Proposal]:
    """Ways to insert an element in a list. `source` is how it was once typed, if that is known."""
    if sequence.is_flow:
        yield [_inserting_in_brackets(text, sequence, value, index)]
        return
    first_dash = text.index("-", sequence.start)
    indent = column_of(text, first_dash)
    new_line = "\n" + " " * indent
    # The new element is laid out like the one before it, or like the last if it goes first.
    neighbour = sequence.children[index - 1]
    spellings = []
    if source:
        spellings.append(_indented(source, indent))
    if not neighbour.is_flow:
        spellings.append(emit.element(value, indent))
    spellings.append(f"- {emit.flow(value)}")
    for written in spellings:
        if index:
            yield [_insertion(end_of_last_line(text, neighbour), new_line + written)]
        else:
            yield [_insertion(first_dash, written + new_line)]


def retyping(text: str, sequence: Node, source: str) -> Iterator[Proposal]:
    """Ways to write a block list of one element as `source`. The last leaves it as it is."""
    indent = sequence.position[1] - 1
    yield [(sequence.start, _end_of(text, sequence), _indented(source, indent))]
    yield []


def removing(text: str, parent: Node, index: int, newline: str) -> Iterator[Proposal]:
    """Ways to take a key or an element out of a collection."""
    siblings = parent.child_nodes()
    if parent.is_flow:
        yield from _removing_from_brackets(text, siblings, index)
        return
    node = siblings[index]
    start = node.key.start if node.key else text.rindex("-", 0, node.start)
    end = _end_of(text, node)
    start_of_line = line_start(text, start)
    end_of_line = line_end(text, end)
    if not text[start_of_line:start].strip():
        comment_start = text.find("#", end, end_of_line)
        if comment_start >= 0:
            yield [(start, comment_start, "")]
        else:
            yield [(start_of_line, end_of_line + len(newline), "")]
    # The first key of an element shares its line with the dash, which the next key then takes.
    if index + 1 < len(siblings):
        yield [(start, siblings[index + 1].start_with_key, "")]


def keeping_comments(text: str, root: Node, proposal: Proposal) -> Iterator[Proposal]:
    """The proposal, with any comment that it deletes put on the line above, or else at the top."""
    risky = [(start, end, new) for start, end, new in proposal if "#" in text[start:end]]
    lost = _deleted_comments(text, root, risky)
    if not lost:
        yield proposal
        return
    first_start, _, _ = risky[0]
    for offset in (line_start(text, first_start), 0):
        line = text[offset : line_end(text, offset)]
        indent = " " * (len(line) - len(line.lstrip(" ")))
        lines = "".join(f"{indent}{comment}\n" for comment in lost)
        yield [_insertion(offset, lines), *proposal]


def end_of_last_line(text: str, node: Node) -> int:
    """The end of the node's last line, which is past any comment there."""
    return line_end(text, _end_of(text, node))


def _end_of(text: str, node: Node) -> int:
    """The end of the node's last character. The parser puts a block's end past its line breaks."""
    return node.start + len(text[node.start : node.end].rstrip(" \t\r\n"))


def _insertion(offset: int, text: str) -> Splice:
    return offset, offset, text


def _indented(text: str, indent: int) -> str:
    """Indents each line but the first, leaving blank lines blank."""
    return re.sub("\n(?!\n)", "\n" + " " * indent, text)


def _is_inline(node: Node) -> bool:
    """Whether it is a scalar or bracketed collection that a value on one line can replace."""
    if node.data == "" or node.is_block_text:
        return False
    return node.is_flow or node.children is None


def _changing_words(text: str, scalar: Node, value: str) -> Splice:
    """Replaces only the words that differ, so that the quotes and the wrapping stay."""
    [(start, end, words)] = in_source(text, scalar, [_least_change(scalar.data, value)])
    if scalar.style == '"':
        words = emit.escaped(words)
    elif scalar.style == "'":
        words = words.replace("'", "''")
    before = text[line_start(text, start) : start]
    indent = len(before) - len(before.lstrip())
    return start, end, _indented(words, indent)


def _least_change(old: str, new: str) -> Splice:
    """The one stretch of `old` that differs, widened until it neither starts nor ends in space."""
    leading_spaces = len(old) - len(old.lstrip())
    old = old.strip()
    new = new.strip()
    start = min(Prefix.similarity(old, new), len(old) - 1, len(new) - 1)
    if old[start].isspace() or new[start].isspace():
        start = len(old[:start].rstrip()) - 1
    shared_tail = Postfix.similarity(old[start + 1 :], new[start + 1 :])
    old_end = len(old) - shared_tail
    new_end = len(new) - shared_tail
    while old_end < len(old) and old[old_end - 1].isspace():
        old_end += 1
        new_end += 1
    return leading_spaces + start, leading_spaces + old_end, new[start:new_end]


def _inserting_in_brackets(text: str, sequence: Node, value: Any, index: int) -> Splice:
    written = emit.flow(value, nested=True)
    if index:
        return _insertion(_end_of(text, sequence.children[index - 1]), f", {written}")
    if sequence.children:
        return _insertion(sequence.start + 1, f"{written}, ")
    return _insertion(sequence.start + 1, written)


def _removing_from_brackets(text: str, siblings: list[Node], index: int) -> Iterator[Proposal]:
    """With the comma after it, or else with the comma before it, or else alone."""
    start = siblings[index].start_with_key
    end = _end_of(text, siblings[index])
    if comma := _COMMA.match(text, end):
        yield [(start, comma.end(), "")]
    if index:
        end_of_previous = _end_of(text, siblings[index - 1])
        if "#" not in text[end_of_previous:start]:
            yield [(end_of_previous, end, "")]
    yield [(start, end, "")]


def _deleted_comments(text: str, root: Node, splices: list[Splice]) -> list[str]:
    if not splices:
        return []
    deleted = []
    for comment in comments_in(text, root):
        for start, end, replacement in splices:
            if start <= comment.start() < end and comment[0] not in replacement:
                deleted.append(comment[0])
                break
    return deleted
