"""YAML as a tree of text with positions, built from the C parser's events."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from record.model.findings import Span
from record.model.limits import NESTING
from record.syntax.yamlhints import TOO_DEEP, explain
from record.text.plain import shorten

Path = Sequence[str | int]
LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_SHORT = 30_000
_NULLS = ("null", "Null", "NULL", "~")
_ESCAPED_COMMAND = re.compile(
    r"(?<!\\)(?:\\\\)*(\\(?:[abefvNLP_0]|[tr](?=[a-z])|n(?=[a-z])))[A-Za-z]*"
)
_CUT = re.compile(r"[ \t]+#[^\s#]")


class Problem(NamedTuple):
    rule: str
    span: Span
    message: str
    # The item that it lies in.
    item: str = ""
    # It reports a key as absent.
    is_absence: bool = False


class Node:
    """`data` is the plain value: text, or lists and dicts of text. `children` has the same shape, with nodes."""

    __slots__ = ("children", "data", "end", "event", "key")

    def __init__(self, event: Any, data: Any, children: Any = None) -> None:
        self.event = event
        self.data = data
        self.children = children
        self.end: int = event.end_mark.index
        self.key: Node | None = None

    @property
    def start(self) -> int:
        return int(self.event.start_mark.index)

    @property
    def position(self) -> tuple[int, int]:
        return self.event.start_mark.line + 1, self.event.start_mark.column + 1

    @property
    def is_flow(self) -> bool:
        return self.children is not None and bool(self.event.flow_style)

    def elements(self) -> list["Node"]:
        """The node as a list. A single value stands for a list of one, and an empty value is absent."""
        return [
            node
            for node in (self.children if isinstance(self.children, list) else [self])
            if node.data != ""
        ]

    def child(self, step: str | int) -> "Node | None":
        if isinstance(step, int):
            return next(iter(self.elements()[step:]), None)
        return self.children.get(step) if isinstance(self.children, dict) else None

    def at(self, path: Path) -> "Node | None":
        node: Node | None = self
        for step in path:
            node = node.child(step) if node else None
        return node

    def nearest(self, path: Path) -> "Node":
        node = self
        for step in path:
            node = node.child(step) or node
        return node


@dataclass
class Document:
    text: str
    root: Node | None = None
    problems: list[Problem] = field(default_factory=list)

    def report(self, node: Node, message: str, rule: str = "yaml") -> None:
        self.problems.append(Problem(rule, self.span(node), message))

    def span(self, node: Node, needle: str = "") -> Span:
        """Of some text within a node; failing that, of a single value, or of a collection's first line."""
        start, end = node.start, node.end
        if needle:
            pattern = r"\s+".join(map(re.escape, needle.split())) + r"(?![^\W_])"
            if match := re.compile(pattern).search(self.text, start, end):
                return self.span_of(node, *match.span())
        if node.children is None:
            return self.span_of(node, start, start + len(self.text[start:end].rstrip()))
        line, column = node.position
        stop = LINE_BREAK.search(self.text, start, end)
        return Span(line, column, line, column + (stop.start() if stop else end) - start)

    def span_of(self, node: Node, start: int, end: int) -> Span:
        """Of offsets within a node."""
        first = _advanced(node.position, self.text[node.start : start])
        return Span(*first, *_advanced(first, self.text[start:end]))


def _advanced(position: tuple[int, int], text: str) -> tuple[int, int]:
    lines = split_lines(text)
    return position[0] + len(lines) - 1, len(lines[-1]) + (1 if len(lines) > 1 else position[1])


class _StopError(Exception):
    pass


def read_yaml(text: str, *, once: bool = False) -> Document:
    """With `once`, it is one of a great many, and not worth remembering."""
    known = (_read if once else _read_short if len(text) < _SHORT else _read_long)(text)
    return Document(text, known.root, list(known.problems))


def _read(text: str) -> Document:
    document = Document(text)
    try:
        _build(document)
    except yaml.YAMLError as error:
        document.root = None
        lines = LINE_BREAK.split(text)
        line, column, message = explain(error, lines)
        document.problems = [
            Problem(
                "yaml", Span(line, column, line, max(column, len(lines[line - 1]) + 1)), message
            )
        ]
    except _StopError:
        document.root = None
    return document


# An edit, and above all a merge, reads one text several times. Nodes are never changed, so they can be shared.
_read_short, _read_long = (
    functools.lru_cache(maxsize=320)(_read),
    functools.lru_cache(maxsize=12)(_read),
)


def _build(document: Document) -> None:
    next_event = yaml.CBaseLoader(document.text).get_event
    stack: list[Node] = []
    key: Node | None = None
    has_hash = "#" in document.text
    event: Any
    for event in iter(next_event, None):
        kind = type(event)
        if kind is ScalarEvent:
            node = Node(event, event.value)
            if has_hash or event.style == '"':
                _suspect(document, node)
        elif kind is MappingStartEvent:
            node = Node(event, {}, {})
        elif kind is SequenceStartEvent:
            node = Node(event, [], [])
        elif kind is MappingEndEvent or kind is SequenceEndEvent:
            _close(stack.pop(), event)
            continue
        elif kind is AliasEvent:
            node = Node(event, "")
        elif kind is DocumentStartEvent and document.root:
            if getattr(next_event(), "value", None) != "":
                document.report(
                    Node(event, ""), "a second document starts here; put each entry in its own file"
                )
                return
            continue
        else:
            continue
        if event.anchor or event.tag:
            _refuse_marker(document, node)
        if key is not None:
            _pair(document, stack[-1], key, node)
            key = None
        elif not stack:
            document.root = node
        elif type(stack[-1].data) is list:
            stack[-1].data.append(node.data)
            stack[-1].children.append(node)
        elif node.children is None:
            key = node
        else:
            document.report(
                node, "a key must be text; put quotes around a value that starts with { or ["
            )
            raise _StopError
        if node.children is not None:
            stack.append(node)
            if len(stack) > NESTING:
                document.report(node, TOO_DEEP)
                raise _StopError


def _close(node: Node, event: Any) -> None:
    children = node.children.values() if isinstance(node.children, dict) else node.children
    node.end = event.end_mark.index if node.is_flow else next(reversed(children), node).end


def _pair(document: Document, mapping: Node, key: Node, value: Node) -> None:
    name = key.data
    if name in mapping.data:
        first = mapping.children[name].key.position[0]
        message = f"“{shorten(name, 60)}” is given twice, on lines {first} and {key.position[0]}; merge the two"
        document.report(key, message)
        return
    if (
        value.data == ""
        and mapping.is_flow
        and not document.text[key.end : value.end + 1].lstrip().startswith(":")
    ):
        cause = "inside { }, a comma ends the value before it; put quotes around the whole value"
        document.report(key, f"“{shorten(name, 60)}” was read as a key: {cause}")
        return
    if name == "was" and value.data in _NULLS and not value.event.style:
        value.data = None
    value.key = key
    mapping.data[name] = value.data
    mapping.children[name] = value


def _refuse_marker(document: Document, node: Node) -> None:
    event = node.event
    what = "an *alias" if type(event) is AliasEvent else "an &anchor" if event.anchor else "a !tag"
    document.report(
        node,
        f"YAML reads this as {what}, which a record may not use; write the value out, in quotes",
    )


def _suspect(document: Document, node: Node) -> None:
    text, style = document.text, node.event.style
    if not style and _CUT.match(text, node.end):
        typed = LINE_BREAK.split(text[node.start : node.end + 200])[0].strip().replace("'", "''")
        message = f"YAML reads the # and what follows as a comment; write '{typed}', or put a space after the #"
        document.report(node, message, "suspicious-text")
    elif style == '"':
        source = text[node.start + 1 : node.end - 1]
        for match in _ESCAPED_COMMAND.finditer(source):
            # \n is nearly always meant as a line break, unless it stands in maths.
            if match[1] != "\\n" or source.count("$", 0, match.start()) % 2:
                typed = shorten(source, 80).replace("'", "''")
                message = f"in double quotes, {match[1]} is an escape and not a backslash; write '{typed}'"
                document.report(node, message, "suspicious-text")
                break


def split_lines(text: str) -> list[str]:
    """As YAML counts them."""
    return (
        LINE_BREAK.split(text)
        if any(sign in text for sign in "\r\x85\u2028\u2029")
        else text.split("\n")
    )
