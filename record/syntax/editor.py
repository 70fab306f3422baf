"""Changing values in a YAML file and no other byte.

Each change is tried in the least intrusive way first, and is kept only if the file then reads back as intended.
"""

import codecs
import contextlib
import copy
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import tee
from typing import Any, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from record.model.errors import RecordError
from record.syntax import emit
from record.syntax.decoding import decode, encoding_of
from record.syntax.offsets import Splice, in_source, keeping_comments, line_end, line_start, spliced
from record.syntax.yamltree import Document, Node, Path, read_yaml
from record.text.plain import as_list

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be",
}  # fmt: skip


class _Attempt(NamedTuple):
    """Ways to write a change, and the change itself to the data at a path."""

    ways: Iterable[list[Splice]]
    path: Path
    change: Callable[[Any], object]


class Editor:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.text = path, decode(data)
        self._mark = next((mark for mark in _MARKED if data.startswith(mark)), b"")
        self._encoding = _MARKED.get(self._mark) or encoding_of(data)
        self._newline = next(iter(re.findall("\r\n|\n|\r", self.text[:100_000])), "\n")
        document = read_yaml(self.text)
        if not document.root or any(problem.rule == "yaml" for problem in document.problems):
            raise RecordError(
                f"{path} cannot be edited until it reads as YAML; run `record validate`"
            )
        self.root: Node = document.root
        self._queued: list[_Attempt] | None = None
        self._exact = False

    def __bytes__(self) -> bytes:
        return self._mark + self.text.encode(self._encoding)

    def saved_as_this(self, text: str) -> bytes:
        """Another text, with this file's encoding and line ends."""
        return self._mark + text.replace("\n", self._newline).encode(self._encoding)

    def replace_all(self, data: bytes) -> None:
        self.splice([(0, len(self.text), decode(data))])

    def document(self) -> Document:
        return Document(self.text, self.root)

    @contextlib.contextmanager
    def exactly(self) -> Iterator[None]:
        """Otherwise a text keeps its style, and so may gain or lose a final line break."""
        self._exact = True
        try:
            yield
        finally:
            self._exact = False

    def set(self, path: Path, value: Any, after: str = "") -> None:
        """Give a key a value. A new key goes after the key `after`, or last."""
        holder, key = self._node(path[:-1]), str(path[-1])
        node = holder.child(key)
        if (
            node
            and node.data != ""
            and isinstance(value, list)
            and isinstance(node.data, list | str)
        ):
            self._adjust_list(path, value)
            holder = self._node(path[:-1])
            node = holder.child(key)
        if (
            node
            and _meaning(node.data, self._exact) == _meaning(value, self._exact)
            and node.data != ""
        ):
            return
        ways = (
            self._replacing(holder, node, value)
            if node
            else self._adding(holder, key, value, after)
        )
        self._try(ways, path[:-1], lambda data: data.__setitem__(key, value))

    def remove(self, path: Path) -> None:
        """Take out a key, or an element of a list. Its comment stays."""
        holder, node = self._node(path[:-1]), self._node(path)
        if holder is node:
            return self.remove(path[:-1])
        siblings = (
            list(holder.children.values()) if isinstance(holder.children, dict) else holder.children
        )
        index = siblings.index(node)
        self._try(
            self._removing(holder, siblings, index),
            path[:-1],
            lambda data: data.pop(node.key.data if node.key else index),
        )

    def insert(self, path: Path, value: Any, index: int | None = None, source: str = "") -> None:
        """Add to a list, by default at its end. `source` is a block element as once typed, from its dash on."""
        holder, node = self._node(path[:-1]), self.root.at(path)
        if not node or (not node.elements() and not node.is_flow):
            self.set(path, [value])
            if source and self.source_of([*path, 0]):
                node, pad = self._node(path), " " * (self._node(path).position[1] - 1)
                retyped = (node.start, self._end(node), re.sub("\n(?!\n)", f"\n{pad}", source))
                self._try([[retyped], []], (), lambda _: None)
            return None
        if not isinstance(node.children, list):
            self._try(self._as_list(holder, node), (), lambda _: None)
            node = self._node(path)
        at = len(node.children) if index is None else min(index, len(node.children))
        self._try(
            self._inserting(node, value, at, source), path, lambda data: data.insert(at, value)
        )

    def extend(self, path: Path, values: list[Any]) -> None:
        if values:
            self.insert(path, values[0])
        self.at_once([partial(self.insert, path, value) for value in values[1:]])

    def at_once(self, changes: list[Callable[[], None]]) -> None:
        """Makes independent changes, reading the file back once and not once for each, where that works."""
        attempts = self._planned(changes) if len(changes) > 1 else []
        first_ways = [splice for attempt in attempts for splice in next(iter(attempt.ways), [])]
        # Last first, so that no insertion shifts the place of another.
        if not attempts or not self._made([first_ways], attempts[::-1]):
            for change in changes:
                change()

    def source_of(self, path: Path) -> str:
        """A block element as typed, with its comments, and without the indentation of its dash."""
        node = self._node(path)
        head = self.text[line_start(self.text, node.start) : node.start]
        if head.strip() != "-":
            return ""
        lines = self.text[node.start - len(head) : self._last_line_end(node)].splitlines()
        return "\n".join(line.removeprefix(head[: head.index("-")]) for line in lines)

    def splice(self, changes: list[Splice]) -> None:
        """For changes that cannot alter the file's structure."""
        self.text = spliced(self.text, changes)
        self.root = read_yaml(self.text).root or self.root

    def _node(self, path: Path) -> Node:
        node = self.root.at(path)
        assert node
        return node

    def _planned(self, changes: list[Callable[[], None]]) -> list[_Attempt]:
        """Nothing, if any of them takes more than one step."""
        attempts = list[_Attempt]()
        self._queued = attempts
        try:
            for change in changes:
                change()
        finally:
            self._queued = None
        return attempts if len(attempts) == len(changes) else []

    def _try(
        self, ways: Iterable[list[Splice]], path: Path, change: Callable[[Any], object]
    ) -> None:
        attempt = _Attempt(ways, path, change)
        if self._queued is not None:
            self._queued.append(attempt)
        elif not self._made(ways, [attempt]):
            raise RecordError(
                f"{self.path} is laid out in a way that cannot be edited safely; make this change by hand"
            )

    def _made(self, ways: Iterable[list[Splice]], attempts: list[_Attempt]) -> bool:
        intended = copy.deepcopy(self.root.data)
        for _, path, change in attempts:
            change(_inside(intended, path))
        candidates = (kept for one in ways for kept in keeping_comments(self.text, self.root, one))
        passes = [True, False] if self._exact else [False]
        for exact, way in (
            (one, way) for one, again in zip(passes, tee(candidates), strict=False) for way in again
        ):
            text = spliced(
                self.text,
                [(start, end, new.replace("\n", self._newline)) for start, end, new in way],
            )
            document = read_yaml(text)
            sound = all(problem.rule != "yaml" for problem in document.problems)
            if (
                sound
                and document.root
                and _meaning(document.root.data, exact) == _meaning(intended, exact)
            ):
                self.text, self.root = text, document.root
                return True
        return False

    def _end(self, node: Node) -> int:
        """A block's end mark lies past its last line break."""
        return node.start + len(self.text[node.start : node.end].rstrip(" \t\r\n"))

    def _last_line_end(self, node: Node) -> int:
        return line_end(self.text, self._end(node))

    def _adjust_list(self, path: Path, wanted: list[Any]) -> None:
        """Element by element, so that those that stay keep their comments."""
        present = [node.data for node in self._node(path).elements()]
        if any(one in wanted for one in present) or not self._node(path).is_flow:
            for index, value in enumerate(wanted):
                if value not in present:
                    self.insert(path, value, index)
            for index, node in reversed(list(enumerate(self._node(path).elements()))):
                if node.data not in wanted and isinstance(self._node(path).children, list):
                    self.remove([*path, index])

    def _replacing(self, holder: Node, node: Node, value: Any) -> Iterator[list[Splice]]:
        text, end, indent = self.text, self._end(node), node.key.position[1] - 1 if node.key else 0
        style = getattr(node.event, "style", "")
        if (
            isinstance(value, str)
            and isinstance(node.data, str)
            and node.data.strip()
            and value.strip()
        ):
            start, stop, new = in_source(text, node, [_least_change(node.data, value)])[0]
            line = text[line_start(text, start) : start]
            new = (
                emit.escaped(new)
                if style == '"'
                else new.replace("'", "''")
                if style == "'"
                else new
            )
            if style or not emit.is_mistakable(value):
                yield [
                    (
                        start,
                        stop,
                        re.sub("\n(?!\n)", "\n" + " " * (len(line) - len(line.lstrip())), new),
                    )
                ]
        colon = text.index(":", node.key.end) + 1 if node.key else node.start
        if holder.is_flow or (
            node.data != "" and style not in ("|", ">") and (node.is_flow or node.children is None)
        ):
            written = emit.flow(value, nested=holder.is_flow)
            yield [
                (node.start, end, written) if node.start < end else (colon, colon, f" {written}")
            ]
        # The comment on the key's line stays there, ahead of any lines that follow.
        comment = re.search(r"\s+#.*", text[colon : line_end(text, colon)])
        for written in (emit.after_colon(value, indent), f" {emit.flow(value)}"):
            first, newline, rest = written.partition("\n")
            yield [
                (
                    colon,
                    max(end, line_end(text, colon)),
                    first + (comment[0] if comment else "") + newline + rest,
                )
            ]

    def _adding(self, holder: Node, key: str, value: Any, after: str) -> Iterator[list[Splice]]:
        values = list(holder.children.values())
        if holder.is_flow:
            at = self._end(holder.children.get(after, values[-1])) if values else holder.start + 1
            yield [(at, at, ", " * bool(values) + emit.flow({key: value})[1:-1])]
            return
        indent = holder.position[1] - 1
        at = self._last_line_end(holder.children.get(after, values[-1]))
        for written in (emit.mapping({key: value}, indent), emit.flow({key: value})[1:-1]):
            yield [(at, at, f"\n{' ' * indent}{written}")]
            yield [(values[-1].key.start, values[-1].key.start, f"{written}\n{' ' * indent}")]

    def _as_list(self, holder: Node, node: Node) -> Iterator[list[Splice]]:
        """A single value that stood for a list of one."""
        end = self._end(node)
        if node.children is not None and not node.is_flow:
            lines = re.compile("(?:\r\n?|\n)(?=[^\r\n])").finditer(self.text, node.start, end)
            yield [
                (node.start, node.start, "- "),
                *((line.end(), line.end(), "  ") for line in lines),
            ]
        yield [(node.start, node.start, "["), (end, end, "]")]
        yield from self._replacing(holder, node, [node.data])

    def _inserting(self, node: Node, value: Any, at: int, source: str) -> Iterator[list[Splice]]:
        elements: list[Node] = node.children
        if node.is_flow:
            written, place = (
                emit.flow(value, nested=True),
                self._end(elements[at - 1]) if at else node.start + 1,
            )
            yield [(place, place, f", {written}" if at else written + ", " * bool(elements))]
            return
        dash = self.text.index("-", node.start)
        indent = dash - line_start(self.text, dash)
        pad, inline = " " * indent, f"- {emit.flow(value)}"
        usual = inline if elements[at - 1].is_flow else emit.element(value, indent)
        for written in filter(None, (re.sub("\n(?!\n)", f"\n{pad}", source), usual, inline)):
            place = self._last_line_end(elements[at - 1]) if at else dash
            yield [(place, place, f"\n{pad}{written}" if at else f"{written}\n{pad}")]

    def _removing(self, holder: Node, siblings: list[Node], index: int) -> Iterator[list[Splice]]:
        text, node = self.text, siblings[index]
        start, end = (node.key or node).start, self._end(node)
        if holder.is_flow:
            if comma := re.compile(r"\s*, ?").match(text, end):
                yield [(start, comma.end(), "")]
            if index and "#" not in text[self._end(siblings[index - 1]) : start]:
                yield [(self._end(siblings[index - 1]), end, "")]
            yield [(start, end, "")]
            return
        start = start if node.key else text.rindex("-", 0, start)
        first, rest = line_start(text, start), text[end : line_end(text, end)]
        if not text[first:start].strip():
            after = end + len(rest) + len(self._newline)
            yield [(start, end + rest.index("#"), "")] if "#" in rest else [(first, after, "")]
        if index + 1 < len(siblings):
            yield [(start, (siblings[index + 1].key or siblings[index + 1]).start, "")]


def says_the_same(first: Any, second: Any) -> bool:
    return bool(_meaning(first, False) == _meaning(second, False))


def _inside(data: Any, path: Path) -> Any:
    for step in path:
        data = (
            data[step]
            if isinstance(step, str)
            else [one for one in as_list(data) if one != ""][step]
        )
    return data


def _least_change(old: str, new: str) -> Splice:
    """The one stretch that differs, widened to start and end at characters that are no space."""
    lead, old, new = len(old) - len(old.lstrip()), old.strip(), new.strip()
    same = min(Prefix.similarity(old, new), len(old) - 1, len(new) - 1)
    start = len(old[:same].rstrip()) - 1 if old[same].isspace() or new[same].isspace() else same
    tail = Postfix.similarity(old[start + 1 :], new[start + 1 :])
    while tail and old[len(old) - tail - 1].isspace():
        tail -= 1
    return lead + start, lead + len(old) - tail, new[start : len(new) - tail]


def _meaning(data: Any, exact: bool) -> Any:
    """What a value says, however it is spelled."""
    if isinstance(data, dict):
        return {
            key: meant for key, value in data.items() if (meant := _meaning(value, exact)) != ""
        }
    if isinstance(data, list | tuple):
        meant = [_meaning(value, exact) for value in data if value != ""]
        return meant[0] if len(meant) == 1 else meant or ""
    return data.rstrip("" if exact else "\n") if isinstance(data, str) else emit.flow(data)
