"""Changing values in a YAML file, and no other byte.

Each change is tried in the least intrusive way first. It is accepted only if the whole file then
reads back as intended, so that a layout which nobody foresaw is refused and never damaged.
"""

import codecs
import contextlib
import copy
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from record.model.errors import RecordError
from record.syntax import emit, proposals
from record.syntax.decoding import decode, encoding_of
from record.syntax.offsets import Splice, line_start, spliced
from record.syntax.proposals import Proposal
from record.syntax.yamltree import Document, Node, Path, read_yaml
from record.text.plain import as_list

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NEWLINE = re.compile("\r\n|\n|\r")
# A file's kind of line end is sought in this many of its first characters.
_NEWLINE_SAMPLE = 100_000


def _leave_as_it_is(data: Any) -> None:
    """The effect of an edit that changes only the layout."""


class _Edit(NamedTuple):
    """The ways to write one change, and what that change does to the plain data at `path`."""

    proposals: Iterable[Proposal]
    path: Path = ()
    effect: Callable[[Any], object] = _leave_as_it_is


class Editor:
    """A file being edited. `bytes(editor)` gives it with its own encoding and line ends."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.text = decode(data)
        self._byte_order_mark, self._encoding = _byte_order_mark_and_encoding(data)
        first_newline = _NEWLINE.search(self.text, 0, _NEWLINE_SAMPLE)
        self._newline = first_newline[0] if first_newline else "\n"
        root = _valid_root(self.text)
        if not root:
            raise RecordError(
                f"{path} cannot be edited until it reads as YAML; run `record validate`"
            )
        self.root: Node = root
        # While `in_a_batch` plans a batch, edits are collected here and not made.
        self._batch: list[_Edit] | None = None
        self._exact = False

    def __bytes__(self) -> bytes:
        return self._byte_order_mark + self.text.encode(self._encoding)

    def encoded_alike(self, text: str) -> bytes:
        """Another text, with this file's encoding and line ends."""
        text = text.replace("\n", self._newline)
        return self._byte_order_mark + text.encode(self._encoding)

    def document(self) -> Document:
        return Document(self.text, self.root)

    def source_of(self, path: Path) -> str:
        """An element of a block list as it is typed, with its comments, moved to the left margin.

        It is empty for anything that does not start on a line of its own after a dash.
        """
        node = self._node(path)
        start = line_start(self.text, node.start)
        before = self.text[start : node.start]
        if before.strip() != "-":
            return ""
        indent = before[: before.index("-")]
        source = self.text[start : proposals.end_of_last_line(self.text, node)]
        return "\n".join(line.removeprefix(indent) for line in source.splitlines())

    @contextlib.contextmanager
    def exactly(self) -> Iterator[None]:
        """Within this, a text is written with exactly its own final line breaks where it can be.

        Otherwise it keeps the style of the text that it replaces, and so may gain or lose one.
        """
        self._exact = True
        try:
            yield
        finally:
            self._exact = False

    def set(self, path: Path, value: Any, after: str = "") -> None:
        """Gives a key a value. A new key follows the key `after`, or else goes last."""
        parent_path = path[:-1]
        key = str(path[-1])
        node = self._node(parent_path).child(key)
        if isinstance(value, list) and node and _can_be_read_as_a_list(node):
            self._adjust_list(path, value)

        parent = self._node(parent_path)
        node = parent.child(key)
        if not node:
            ways = proposals.adding_key(self.text, parent, key, value, after)
        elif node.data != "" and says_the_same(node.data, value, exact=self._exact):
            return
        else:
            ways = proposals.replacing(self.text, parent, node, value)
        self._apply(_Edit(ways, parent_path, lambda mapping: mapping.__setitem__(key, value)))

    def remove(self, path: Path) -> None:
        """Takes out a key, or an element of a list. Its comment stays."""
        parent_path = path[:-1]
        parent = self._node(parent_path)
        node = self._node(path)
        if parent is node:
            # A single value stood for a list of one, so its key goes with it.
            self.remove(parent_path)
            return
        index = parent.child_nodes().index(node)
        step = node.key.data if node.key else index
        ways = proposals.removing(self.text, parent, index, self._newline)
        self._apply(_Edit(ways, parent_path, lambda collection: collection.pop(step)))

    def insert(self, path: Path, value: Any, index: int | None = None, source: str = "") -> None:
        """Adds to a list, by default at its end.

        `source` is the element as `source_of` once gave it, and is used if it reads as `value`.
        """
        parent = self._node(path[:-1])
        node = self.root.at(path)
        if not node or not (node.elements() or node.is_flow):
            self._start_list(path, value, source)
            return
        if not isinstance(node.children, list):
            self._apply(_Edit(proposals.making_a_list(self.text, parent, node)))
            node = self._node(path)
        position = len(node.children)
        if index is not None:
            position = min(index, position)
        ways = proposals.inserting(self.text, node, value, position, source)
        self._apply(_Edit(ways, path, lambda elements: elements.insert(position, value)))

    def extend(self, path: Path, values: list[Any]) -> None:
        if not values:
            return
        first, *rest = values
        # The first may have to start the list, which cannot be done in a batch.
        self.insert(path, first)
        self.in_a_batch([partial(self.insert, path, value) for value in rest])

    def in_a_batch(self, changes: list[Callable[[], None]]) -> None:
        """Makes independent changes, reading the file back only once where that works."""
        if len(changes) > 1 and self._try_as_a_batch(changes):
            return
        for change in changes:
            change()

    def splice(self, changes: list[Splice]) -> None:
        """Changes the text unchecked, so it is only for changes that cannot break the YAML."""
        self.text = spliced(self.text, changes)
        self.root = read_yaml(self.text).root or self.root

    def replace_all(self, data: bytes) -> None:
        self.splice([(0, len(self.text), decode(data))])

    def _node(self, path: Path) -> Node:
        node = self.root.at(path)
        assert node
        return node

    def _start_list(self, path: Path, value: Any, source: str) -> None:
        self.set(path, [value])
        if source and self.source_of([*path, 0]):
            self._apply(_Edit(proposals.retyping(self.text, self._node(path), source)))

    def _adjust_list(self, path: Path, wanted: list[Any]) -> None:
        """Adds and removes elements one by one, so that those that stay keep their comments."""
        node = self._node(path)
        present = [element.data for element in node.elements()]
        if node.is_flow and not any(value in wanted for value in present):
            return
        for index, value in enumerate(wanted):
            if value not in present:
                self.insert(path, value, index)
        elements = self._node(path).elements()
        for index in reversed(range(len(elements))):
            is_still_a_list = isinstance(self._node(path).children, list)
            if is_still_a_list and elements[index].data not in wanted:
                self.remove([*path, index])

    def _apply(self, edit: _Edit) -> None:
        if self._batch is not None:
            self._batch.append(edit)
        elif not self._accept_first(edit.proposals, self._data_after([edit])):
            raise RecordError(
                f"{self.path} is laid out in a way that cannot be edited safely; "
                "make this change by hand"
            )

    def _try_as_a_batch(self, changes: list[Callable[[], None]]) -> bool:
        """Makes the first proposal of every change together. Returns whether that worked."""
        edits: list[_Edit] = []
        self._batch = edits
        try:
            for change in changes:
                change()
        finally:
            self._batch = None
        if len(edits) != len(changes):
            # Some change takes several steps, each of which must see the one before.
            return False
        combined: Proposal = []
        for edit in edits:
            combined += next(iter(edit.proposals), [])
        # The last edit takes effect first, so that no insertion shifts the index of another.
        return self._accept_first([combined], self._data_after(edits[::-1]))

    def _data_after(self, edits: list[_Edit]) -> Any:
        data = copy.deepcopy(self.root.data)
        for edit in edits:
            edit.effect(_value_at(data, edit.path))
        return data

    def _accept_first(self, ways: Iterable[Proposal], intended: Any) -> bool:
        """Takes the first proposal that reads back as intended. Returns whether there was one."""
        chosen = None
        for text in self._candidate_texts(ways):
            root = _valid_root(text)
            if not root:
                continue
            if says_the_same(root.data, intended, exact=self._exact):
                chosen = (text, root)
                break
            # If none is exact, the first that differs only in final line breaks has to do.
            if self._exact and not chosen and says_the_same(root.data, intended):
                chosen = (text, root)
        if not chosen:
            return False
        self.text, self.root = chosen
        return True

    def _candidate_texts(self, ways: Iterable[Proposal]) -> Iterator[str]:
        for way in ways:
            for proposal in proposals.keeping_comments(self.text, self.root, way):
                splices = [
                    (start, end, replacement.replace("\n", self._newline))
                    for start, end, replacement in proposal
                ]
                yield spliced(self.text, splices)


def says_the_same(first: Any, second: Any, *, exact: bool = False) -> bool:
    """Whether two values differ only in spelling. With `exact`, final line breaks count."""
    return bool(_meaning(first, exact) == _meaning(second, exact))


def _meaning(data: Any, exact: bool) -> Any:
    """A value in one spelling: scalars are text, empty values go, and a list of one is that one."""
    if isinstance(data, str):
        return data if exact else data.rstrip("\n")
    if isinstance(data, dict):
        meanings = {key: _meaning(value, exact) for key, value in data.items()}
        return {key: meaning for key, meaning in meanings.items() if meaning != ""}
    if isinstance(data, list | tuple):
        elements = [_meaning(value, exact) for value in data if value != ""]
        if len(elements) == 1:
            return elements[0]
        return elements or ""
    return emit.flow(data)


def _byte_order_mark_and_encoding(data: bytes) -> tuple[bytes, str]:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return mark, encoding
    return b"", encoding_of(data)


def _valid_root(text: str) -> Node | None:
    """The text's tree, unless it is empty or has an error of YAML."""
    document = read_yaml(text)
    if any(problem.rule == "yaml" for problem in document.problems):
        return None
    return document.root


def _can_be_read_as_a_list(node: Node) -> bool:
    return node.data != "" and isinstance(node.data, list | str)


def _value_at(data: Any, path: Path) -> Any:
    """Follows a path through plain data, counting elements as `Node.elements` does."""
    for step in path:
        if isinstance(step, str):
            data = data[step]
        else:
            elements = [element for element in as_list(data) if element != ""]
            data = elements[step]
    return data
