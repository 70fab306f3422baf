"""Making sure that a merged file has every comment of both sides, but none that a side deleted."""

import re
from collections import Counter
from typing import NamedTuple

from record.syntax.offsets import comments_in, line_end, line_start
from record.syntax.weave.sides import (
    Identity,
    IdPath,
    Versions,
    end_of_content,
    named_children,
    normal_text,
    path_to,
)
from record.syntax.yamltree import Node, read_yaml


class _Comment(NamedTuple):
    text: str
    # The value that it stands beside or above.
    place: IdPath


def with_comments_of_both(text: str, root: Node, versions: Versions, identity: Identity) -> str:
    """The merged text, with lost comments put back and deleted ones taken out."""
    if not any(data and b"#" in data for data in versions):
        return text
    base, ours, theirs = (_comments_of(data, identity) for data in versions)
    in_base = _counted(base)
    missing = _merged_counts(in_base, _counted(ours), _counted(theirs))

    # The last goes first, so that a deletion shifts no offset that is still to come.
    for match in reversed(list(comments_in(text, root))):
        words = match[0].rstrip()
        if words in in_base and missing[words] <= 0:
            text = _without_comment(text, match)
        missing[words] -= 1

    for comment in theirs + ours:
        if missing[comment.text] > 0:
            missing[comment.text] -= 1
            text = _with_comment(text, comment, identity)
    return text


def _counted(comments: list[_Comment]) -> Counter[str]:
    return Counter(comment.text for comment in comments)


def _merged_counts(base: Counter[str], ours: Counter[str], theirs: Counter[str]) -> Counter[str]:
    """How often each comment belongs in the merged file."""
    added_by_either = (ours | theirs) - base
    left_by_both = base & ours & theirs
    return added_by_either + left_by_both


def _comments_of(data: bytes | None, identity: Identity) -> list[_Comment]:
    if not data:
        return []
    text = normal_text(data)
    root = read_yaml(text).root
    if not root:
        return []
    comments = []
    for match in comments_in(text, root):
        place = _first_place_after(line_start(text, match.start()), text, root, identity)
        comments.append(_Comment(match[0].rstrip(), place))
    return comments


def _first_place_after(offset: int, text: str, node: Node, identity: Identity) -> IdPath:
    """The innermost of the first values within the node that end after the offset."""
    if not node.children:
        return ()
    for name, child in named_children(node, identity):
        is_block_collection = child.children and not child.is_flow
        end = end_of_content(text, child) if is_block_collection else child.end
        if end > offset:
            return (name, *_first_place_after(offset, text, child, identity))
    return ()


def _without_comment(text: str, comment: re.Match[str]) -> str:
    before = text[: comment.start()].rstrip(" ")
    has_its_own_line = not before or before.endswith("\n")
    if has_its_own_line:
        return before + text[comment.end() + 1 :]
    return before + text[comment.end() :]


def _with_comment(text: str, comment: _Comment, identity: Identity) -> str:
    """Puts a comment on a line above its value, or at the top if that would change the data."""
    root = read_yaml(text).root
    assert root
    node = root.nearest(path_to(comment.place, root, identity))
    start = line_start(text, node.start_with_key)
    line = text[start : line_end(text, start)]
    indent = line.removesuffix(line.lstrip())
    commented = f"{text[:start]}{indent}{comment.text}\n{text[start:]}"
    read_back = read_yaml(commented).root
    if read_back and read_back.data == root.data:
        return commented
    return f"{comment.text}\n{text}"
