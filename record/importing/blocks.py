"""The outer structure of a Markdown file: its front matter, its blocks, and a table's cells."""

import json
import re
from itertools import pairwise
from typing import Any, NamedTuple

from record.syntax.decoding import UnreadableError
from record.syntax.offsets import comments_in
from record.syntax.yamltree import read_yaml
from record.text.markdown import cell_borders, top_level_blocks

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
# A line of front matter whose value has a colon and no quotation marks.
_VALUE_WITH_A_COLON = re.compile(r"(?m)^(?P<key>[\w-]+: +)(?P<value>\w[^\n]*: [^\n]*)$")
# What a note's template leaves in front matter where it had nothing to put.
_EMPTY_VALUES: tuple[object, ...] = ("", [], "null", "~")
_CLOSING_PIPE = re.compile(r"(?<!\\)\|$")


class FrontMatter(NamedTuple):
    # The values that are not empty, by their keys in lower case.
    values: dict[str, Any]
    comments: list[str]
    # The text after the front matter.
    body: str


class Block(NamedTuple):
    # As in HTML: p, h2, table and so on.
    tag: str
    # The number of its first line, counted from 1.
    line: int
    source: str


def split_front_matter(text: str) -> FrontMatter:
    """Raises UnreadableError if the front matter is not YAML."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return FrontMatter({}, [], text)
    source = match[1] or ""
    body = text[match.end() :]

    document = read_yaml(source)
    if any(problem.rule == "yaml" for problem in document.problems):
        # Templates paste in a title as it is, and a colon in it breaks the YAML.
        document = read_yaml(_VALUE_WITH_A_COLON.sub(_with_value_quoted, source))
    for problem in document.problems:
        if problem.rule == "yaml":
            lines_before = text.count("\n", 0, match.start(1))
            line = lines_before + problem.span.line
            raise UnreadableError(f"in its front matter, {problem.message}", line)

    if not document.root or not isinstance(document.root.data, dict):
        # Text between two rules is no front matter, and belongs to the body.
        if document.text.strip():
            return FrontMatter({}, [], text)
        return FrontMatter({}, [], body)

    values = {}
    for key, value in document.root.data.items():
        if value not in _EMPTY_VALUES:
            values[key.lower()] = value
    comments = [comment[0] for comment in comments_in(document.text, document.root)]
    return FrontMatter(values, comments, body)


def split_blocks(text: str) -> list[Block]:
    """The top-level blocks. Each runs up to the next, so that no line is lost between them."""
    lines = text.split("\n")
    openings = list(top_level_blocks(text))
    borders = [start for _, start in openings]
    borders.append(len(lines))
    blocks = []
    for (tag, start), end in zip(openings, borders[1:], strict=True):
        source = "\n".join(lines[start:end]).strip("\n").rstrip()
        blocks.append(Block(tag, start + 1, source))
    return blocks


def table_rows(source: str) -> list[list[str]]:
    """The cells of a table's heading, and then those of each row. A cell may hold a pipe."""
    heading, rule, *rows = [line.strip() for line in source.split("\n")]
    columns = len(cell_borders(rule)) + 1
    return [_cells(line, columns) for line in (heading, *rows)]


def _cells(line: str, columns: int) -> list[str]:
    """A short row is padded with empty cells."""
    # A row need not begin or end with a pipe. Its border then lies just outside the line.
    first_border = 0 if line.startswith("|") else -1
    last_border = len(line)
    if _CLOSING_PIPE.search(line):
        last_border -= 1
    borders = [first_border, *cell_borders(line, columns), last_border]

    cells = []
    for left, right in pairwise(borders):
        cell = line[left + 1 : right].strip()
        cells.append(cell.replace("\\|", "|"))
    while len(cells) < columns:
        cells.append("")
    return cells


def _with_value_quoted(line: re.Match[str]) -> str:
    return line["key"] + json.dumps(line["value"], ensure_ascii=False)
