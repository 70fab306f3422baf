"""YAML as a tree of text with positions, built from the events of the C parser.

Every scalar stays text, so that `no` and `1705.07800` are read as they were typed.
"""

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

# The keys and list indexes that lead from the root to a node.
Path = Sequence[str | int]

LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
# Fewer trees are cached for texts of at least this many characters.
_LONG_TEXT = 30_000
_NULLS = ("null", "Null", "NULL", "~")
# A LaTeX command such as \beta, whose start YAML reads as an escape within double quotes.
_ESCAPED_COMMAND = re.compile(
    r"(?<!\\)(?:\\\\)*(\\(?:[abefvNLP_0]|[tr](?=[a-z])|n(?=[a-z])))[A-Za-z]*"
)
# A # with no space after it, as in "sample #3", was probably meant as part of the value.
_ACCIDENTAL_COMMENT = re.compile(r"[ \t]+#[^\s#]")


class Problem(NamedTuple):
    """Something wrong at a place in one file."""

    rule: str
    span: Span
    message: str
    # The id of the item that the problem lies in.
    item: str = ""
    # Whether the problem is that a key is missing.
    is_absence: bool = False
    # The key that the problem is about.
    field: str = ""


class Node:
    """A value, and where it stands in the text.

    `data` is the plain value: text, or lists and dicts of text. `children` has the same shape but
    holds nodes, and is None for a scalar. A value in a mapping has the node of its key as `key`.
    """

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
    def start_with_key(self) -> int:
        """The offset of its key, or its own if it has no key."""
        return (self.key or self).start

    @property
    def position(self) -> tuple[int, int]:
        """Its line and column, counted from 1."""
        mark = self.event.start_mark
        return mark.line + 1, mark.column + 1

    @property
    def style(self) -> str:
        """A scalar's quotation mark, | or >. It is empty for a plain scalar and a collection."""
        return getattr(self.event, "style", None) or ""

    @property
    def is_block_text(self) -> bool:
        """Whether it is a scalar that is written on the lines after a | or >."""
        return self.style in ("|", ">")

    @property
    def is_flow(self) -> bool:
        """Whether it is a collection that is written within [ ] or { }."""
        return self.children is not None and bool(self.event.flow_style)

    def child_nodes(self) -> list["Node"]:
        """The values of a mapping, or all the members of a list. A scalar has none."""
        if isinstance(self.children, dict):
            return list(self.children.values())
        return self.children or []

    def elements(self) -> list["Node"]:
        """The node as a list, without empty values. A single value stands for a list of one."""
        nodes = self.children if isinstance(self.children, list) else [self]
        return [node for node in nodes if node.data != ""]

    def child(self, step: str | int) -> "Node | None":
        """The value of a key, or one of `elements`."""
        if isinstance(step, int):
            rest = self.elements()[step:]
            return rest[0] if rest else None
        if isinstance(self.children, dict):
            return self.children.get(step)
        return None

    def at(self, path: Path) -> "Node | None":
        node = self
        for step in path:
            child = node.child(step)
            if child is None:
                return None
            node = child
        return node

    def nearest(self, path: Path) -> "Node":
        """Follows the path, passing over each step that leads nowhere."""
        node = self
        for step in path:
            node = node.child(step) or node
        return node


@dataclass
class Document:
    """A parsed text. It has no root if it is empty or cannot be parsed."""

    text: str
    root: Node | None = None
    problems: list[Problem] = field(default_factory=list)

    def report(self, node: Node, message: str, rule: str = "yaml", *, field: str = "") -> None:
        self.problems.append(Problem(rule, self.span(node), message, field=field))

    def span(self, node: Node, needle: str = "") -> Span:
        """The span of the words `needle` within a node, however they are wrapped.

        Failing that, it is the span of a whole scalar, or of the first line of a collection.
        """
        start = node.start
        if needle:
            words = map(re.escape, needle.split())
            pattern = re.compile(r"\s+".join(words) + r"(?![^\W_])")
            if match := pattern.search(self.text, start, node.end):
                return self.span_of(node, match.start(), match.end())
        if node.children is None:
            source = self.text[start : node.end].rstrip()
            return self.span_of(node, start, start + len(source))
        line, column = node.position
        line_break = LINE_BREAK.search(self.text, start, node.end)
        end = line_break.start() if line_break else node.end
        return Span(line, column, line, column + end - start)

    def span_of(self, node: Node, start: int, end: int) -> Span:
        """The span between two offsets of the text, both of which lie within the node."""
        first = _position_after(node.position, self.text[node.start : start])
        last = _position_after(first, self.text[start:end])
        return Span(*first, *last)


def read_yaml(text: str, *, once: bool = False) -> Document:
    """Parses a text. With `once`, it is one of a great many, and its tree is not cached."""
    if once:
        return _parse(text)
    parse = _parse_short if len(text) < _LONG_TEXT else _parse_long
    cached = parse(text)
    # Callers add problems of their own, which must not reach the cache.
    return Document(text, cached.root, list(cached.problems))


def split_lines(text: str) -> list[str]:
    """The lines as YAML counts them."""
    if any(line_break in text for line_break in "\r\x85\u2028\u2029"):
        return LINE_BREAK.split(text)
    return text.split("\n")


def _position_after(position: tuple[int, int], text: str) -> tuple[int, int]:
    """The line and column at the end of a text that starts at this position."""
    line, column = position
    lines = split_lines(text)
    if len(lines) == 1:
        return line, column + len(text)
    return line + len(lines) - 1, len(lines[-1]) + 1


class _AbandonedError(Exception):
    """No tree can be built, for a reason that is already among the document's problems."""


def _parse(text: str) -> Document:
    document = Document(text)
    try:
        _build_tree(document)
    except yaml.YAMLError as error:
        return Document(text, problems=[_syntax_problem(error, text)])
    except _AbandonedError:
        document.root = None
    return document


# An edit, and above all a merge, reads one text several times. Nodes never change once they are
# built, so the readers can share them.
_parse_short = functools.lru_cache(maxsize=320)(_parse)
_parse_long = functools.lru_cache(maxsize=12)(_parse)


def _syntax_problem(error: yaml.YAMLError, text: str) -> Problem:
    lines = LINE_BREAK.split(text)
    line, column, message = explain(error, lines)
    end_column = max(column, len(lines[line - 1]) + 1)
    return Problem("yaml", Span(line, column, line, end_column), message)


def _build_tree(document: Document) -> None:
    """Makes a node of each event, and puts it in the collection that is open.

    This loop runs for every value of every file, so its usual cases are written out in place.
    """
    next_event = yaml.CBaseLoader(document.text).get_event
    may_have_comments = "#" in document.text
    open_collections: list[Node] = []
    # A key whose value is yet to come.
    key: Node | None = None
    event: Any
    for event in iter(next_event, None):
        kind = type(event)
        if kind is ScalarEvent:
            node = Node(event, event.value)
            if event.style == '"':
                _report_escaped_command(document, node)
            elif may_have_comments and not event.style:
                _report_accidental_comment(document, node)
        elif kind is MappingStartEvent:
            node = Node(event, {}, {})
        elif kind is SequenceStartEvent:
            node = Node(event, [], [])
        elif kind is MappingEndEvent or kind is SequenceEndEvent:
            _set_end(open_collections.pop(), event)
            continue
        elif kind is AliasEvent:
            node = Node(event, "")
        else:
            # A stray --- with nothing after it is harmless.
            is_second_document = kind is DocumentStartEvent and document.root
            if is_second_document and getattr(next_event(), "value", None) != "":
                message = "a second document starts here; put each entry in its own file"
                document.report(Node(event, ""), message)
                return
            continue

        if event.anchor or event.tag:
            _report_anchor_or_tag(document, node)

        if key is not None:
            _add_pair(document, open_collections[-1], key, node)
            key = None
        elif not open_collections:
            document.root = node
        elif type(open_collections[-1].data) is list:
            open_collections[-1].data.append(node.data)
            open_collections[-1].children.append(node)
        elif node.children is None:
            key = node
        else:
            message = "a key must be text; put quotes around a value that starts with { or ["
            document.report(node, message)
            raise _AbandonedError

        if node.children is not None:
            open_collections.append(node)
            if len(open_collections) > NESTING:
                document.report(node, TOO_DEEP)
                raise _AbandonedError


def _set_end(collection: Node, end_event: Any) -> None:
    """A block collection ends with its last value. Its end event lies past any comments below."""
    if collection.is_flow:
        collection.end = end_event.end_mark.index
    elif collection.children:
        collection.end = collection.child_nodes()[-1].end


def _add_pair(document: Document, mapping: Node, key: Node, value: Node) -> None:
    name = key.data
    if name in mapping.data:
        _report_repeated_key(document, mapping.children[name].key, key)
        return
    if value.data == "" and mapping.is_flow and not _has_colon(document.text, key, value):
        cause = "inside { }, a comma ends the value before it; put quotes around the whole value"
        document.report(key, f"“{shorten(name, 60)}” was read as a key: {cause}")
        return
    # Only in a correction's `was` does null differ from text: it says that there was no value.
    if name == "was" and value.data in _NULLS and not value.style:
        value.data = None
    value.key = key
    mapping.data[name] = value.data
    mapping.children[name] = value


def _has_colon(text: str, key: Node, value: Node) -> bool:
    return text[key.end : value.end + 1].lstrip().startswith(":")


def _report_repeated_key(document: Document, first: Node, second: Node) -> None:
    lines = f"lines {first.position[0]} and {second.position[0]}"
    name = shorten(second.data, 60)
    document.report(second, f"“{name}” is given twice, on {lines}; merge the two")


def _report_anchor_or_tag(document: Document, node: Node) -> None:
    if type(node.event) is AliasEvent:
        feature = "an *alias"
    elif node.event.anchor:
        feature = "an &anchor"
    else:
        feature = "a !tag"
    cure = "write the value out, in quotes"
    document.report(node, f"YAML reads this as {feature}, which a record may not use; {cure}")


def _report_accidental_comment(document: Document, node: Node) -> None:
    """Reports a plain scalar that a # cuts short, if this is one."""
    if not _ACCIDENTAL_COMMENT.match(document.text, node.end):
        return
    first_line = LINE_BREAK.split(document.text[node.start : node.end + 200])[0]
    meant = first_line.strip().replace("'", "''")
    cure = f"write '{meant}', or put a space after the #"
    message = f"YAML reads the # and what follows as a comment; {cure}"
    document.report(node, message, "suspicious-text")


def _report_escaped_command(document: Document, node: Node) -> None:
    """Reports the first LaTeX command in a double-quoted scalar that was read as an escape."""
    source = document.text[node.start + 1 : node.end - 1]
    for match in _ESCAPED_COMMAND.finditer(source):
        escape = match[1]
        is_in_maths = source.count("$", 0, match.start()) % 2 == 1
        # Outside maths, \n is nearly always meant as a line break.
        if escape == "\\n" and not is_in_maths:
            continue
        meant = shorten(source, 80).replace("'", "''")
        message = f"in double quotes, {escape} is an escape and not a backslash; write '{meant}'"
        document.report(node, message, "suspicious-text")
        return
