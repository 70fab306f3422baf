"""The versions of a file in a merge, and how one place is found in each of them."""

from collections.abc import Callable
from typing import Any

from record.syntax.decoding import decode, with_unix_line_ends
from record.syntax.yamltree import Node
from record.text.plain import as_list

# A file in the common ancestor (None if both sides added it), on our side, and on theirs.
Versions = tuple[bytes | None, bytes, bytes]
# Gives the name by which an element of a list is known in every version, such as its id.
Identity = Callable[[Any], str]
# A path in which an element of a list is given by its identity, since its index may differ.
IdPath = tuple[str, ...]


def normal_text(data: bytes) -> str:
    """The file as text in which every line, even the last, ends with a Unix line break."""
    return with_unix_line_ends(decode(data)).removesuffix("\n") + "\n"


def named_children(collection: Node, identity: Identity) -> list[tuple[str, Node]]:
    """Each value with its key, or each element with its identity."""
    if isinstance(collection.children, dict):
        return list(collection.children.items())
    return [(identity(element.data), element) for element in collection.children]


def path_to(place: IdPath, root: Node, identity: Identity) -> list[str | int]:
    """The path of a place in this tree, with an index in the place of each identity."""
    path: list[str | int] = []
    for step in place:
        node = root.at(path)
        if node and path:
            path.append(_key_or_index(node.data, step, identity))
        else:
            path.append(step)
    return path


def _key_or_index(data: Any, step: str, identity: Identity) -> str | int:
    if isinstance(data, dict) and step in data:
        return step
    names = [identity(element) for element in as_list(data) if element != ""]
    if step in names:
        return names.index(step)
    return step


def last_value(node: Node) -> Node:
    """The last scalar or bracketed collection within a block collection, or the node itself."""
    while node.children and not node.is_flow:
        node = node.child_nodes()[-1]
    return node


def end_of_content(text: str, node: Node) -> int:
    """The end of the node's last value, before any blank lines and comments that follow it."""
    last = last_value(node)
    end = last.start + len(text[last.start : last.end].rstrip())
    if last.key:
        return max(end, last.key.end)
    return end
