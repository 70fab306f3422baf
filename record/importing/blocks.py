"""The outer structure of a Markdown or plain-text file."""

import json
import re
from itertools import pairwise
from typing import Any

from record.syntax.decoding import UnreadableError
from record.syntax.offsets import comments_in
from record.syntax.yamltree import read_yaml
from record.text.markdown import cell_borders, top_level_blocks

CORRECTION = re.compile(r"(?i)[\s>*_]*(?:correction|corrected|note of)\b(?=[^\n]{0,30}\d)")
# Templates paste a title in as it is.
_WITH_A_COLON = re.compile(r"(?m)^([\w-]+: +)(\w[^\n]*: [^\n]*)$")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_LIST_OR_TABLE = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s|\s*\|.*\|\s*$")
_TITLE = re.compile(r"(?:\d+\.? )?[^\W\d_][\w ,'’&/()–:-]{1,58}[\w)]\s*")
_LONGEST_WRAPPED_LINE = 120


def front_matter(text: str) -> tuple[dict[str, Any], list[str], str]:
    """Its keys in lower case, its comments, and the text after it. Raises UnreadableError."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, [], text
    document, rest = read_yaml(match[1] or ""), text[match.end() :]
    if any(one.rule == "yaml" for one in document.problems):
        document = read_yaml(
            _WITH_A_COLON.sub(
                lambda line: line[1] + json.dumps(line[2], ensure_ascii=False), match[1]
            )
        )
    if problem := next((one for one in document.problems if one.rule == "yaml"), None):
        line = problem.span.line + text.count("\n", 0, match.start(1))
        raise UnreadableError(f"in its front matter, {problem.message}", line)
    if not document.root or not isinstance(document.root.data, dict):
        return {}, [], text if document.text.strip() else rest
    keys = {
        key.lower(): value
        for key, value in document.root.data.items()
        if value not in ("", [], "null", "~")
    }
    return keys, [comment[0] for comment in comments_in(document.text, document.root)], rest


def blocks_of(text: str) -> list[tuple[str, int, str]]:
    """Each top-level block: its tag, its first line and its source. Together they hold every line."""
    lines = text.split("\n")
    starts = list(top_level_blocks(text))
    ends = [*(start for _, start in starts[1:]), len(lines)]
    return [
        (tag, start + 1, "\n".join(lines[start:end]).strip("\n").rstrip())
        for (tag, start), end in zip(starts, ends, strict=False)
    ]


def table_rows(source: str) -> list[list[str]]:
    """The heading and the rows of a table, whose cells may hold pipes."""
    lines = [line.strip() for line in source.split("\n")]
    columns, rows = len(cell_borders(lines[1])) + 1, []
    for line in (lines[0], *lines[2:]):
        borders = [
            0 if line.startswith("|") else -1,
            *cell_borders(line, columns),
            len(line) - bool(re.search(r"(?<!\\)\|$", line)),
        ]
        cells = [
            line[start + 1 : end].strip().replace("\\|", "|") for start, end in pairwise(borders)
        ]
        rows.append(cells + [""] * (columns - len(cells)))
    return rows


def as_markdown(text: str) -> str:
    """Plain text, with its bare headings marked and its paragraphs set apart."""
    lines, written = text.split("\n"), list[str]()
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        listed, was_listed = bool(_LIST_OR_TABLE.match(line)), bool(_LIST_OR_TABLE.match(before))
        ending, corrects = before.rstrip()[-1:], bool(CORRECTION.match(line))
        closed = ending in '.!?:)”"' or was_listed or written[-1].startswith("\n## ")
        starts = closed and not line[:1].islower() and not line[:1].isspace()
        is_title = _TITLE.fullmatch(line) and len(line.split()) < 9 and not after[:1].islower()
        if starts and is_title and not listed and not corrects:
            written.append(f"\n## {line}")
            continue
        ends_paragraph = not listed and (len(before) > _LONGEST_WRAPPED_LINE or ending == ":")
        apart = corrects or (starts and (listed != was_listed or ends_paragraph))
        written.append("\n" * apart + re.sub(r"^(\s*)•", r"\1-", line))
    return "\n".join(written)
