"""Citations in Pandoc's Markdown, and in Quarto's."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import pyromark

from record.importing.linking import CITED_KEY
from record.manuscript import myst
from record.manuscript.latex import LatexReader
from record.manuscript.marks import BREAK, OPAQUE, Mark, MarkKind, blanked, with_markup_replaced

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
# A comment, a web address or a link's target. An @ in these is no citation.
_NOT_PROSE = re.compile(r"<!--.*?-->|https?://[^\s>)\]]+|(?<=\])\([^()\s]*\)", re.S)
# Text that ends within an item of a list. Pandoc has more kinds of list than CommonMark.
_ENDS_IN_A_LIST = re.compile(
    rb"(?m)^ {0,3}\(?(?:[A-Za-z#]|[ivxIVX]+|\d+|@[\w-]*)[.)] .*\n"  # The item's first line,
    rb"(?:\S.*\n)*"  # the rest of its paragraph,
    rb"(?:[ \t].*\n|\n)*[ \t]*\Z"  # and then only indented or empty lines.
)
# How many bytes before an indented block are searched for the item that it belongs to.
_LONGEST_ITEM = 2000
# The label of a numbered example, such as `(@good) This is good.`
_EXAMPLE_LABEL = re.compile(
    r"(?m)(?:\A|(?<=\n\n)|(?<=\n)(?=\(@[\w-]*\) .*\n\(@)|(?<=\.\n))\(@([\w-]+)\) "
)
# `{#name}` after a heading or a figure, or `#| label: name` in a cell of code.
_LABEL = re.compile(r"\{[^{}\n]*?#([\w:.-]+)|(?:#|//|%%)\| *label: *([\w:-]+)")
# Quarto's `{{< include file >}}` and `{{< embed file >}}`.
_SHORTCODE = re.compile(
    r"""(?<!\{)\{\{< *(?P<verb>include|embed) +"""
    r"""(?:"(?P<quoted>[^"]+)"|(?P<bare>\S+?))(?: [^>]*)?>\}\}"""
)
# The prefixes that Pandoc's filters and Quarto keep for cross-references.
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|tbl|tab|eq|sec|lst|thm|lem|def|cor|prp|cnj|exm|exr|sol|rem|alg"
    r"|nte|tip|wrn|imp|cau)[:-]"
)

# Each kind of markup, with what it prints.
_MARKUP = [
    # Front matter.
    (re.compile(r"\A---\n.*?\n(?:---|\.\.\.)\n", re.S), BREAK),
    # A comment.
    (re.compile(r"<!--.*?-->", re.S), ""),
    # A link with no text, and citations in brackets.
    (re.compile(r"\[\]\([^()\s]*\)|\[[^\[\]@]{0,300}@[^\[\]]{1,2000}\]"), OPAQUE),
    # A citation in the text, perhaps with its page.
    (re.compile(rf"(?:{CITED_KEY.pattern})(?: \[[^\[\]]{{1,60}}\])?"), OPAQUE),
    # A MyST role's name, a footnote's mark, an HTML entity and a superscript.
    (re.compile(rf"\{{[\w:]+\}}(?={OPAQUE})|\[\^[^\]\s]+\]|&#?\w+;|\^[^\s^]+\^"), OPAQUE),
    # A TeX command, with its arguments.
    (re.compile(r"\\[A-Za-z]+\*?(?:\[[^\[\]]*\]|\{[^{}]*\})*"), OPAQUE),
    # A heading, a list's bullet, a fenced division and the border of a table's cell.
    (re.compile(r"(?m)^#+ .*|^[ \t]*(?:[-*+]|\d+[.)]) |^:::.*|(?<!\\)\|"), BREAK),
    # What surrounds a link's text, an HTML tag, and attributes in braces.
    (re.compile(r"\[(?=[^\[\]]*\]\()|\]\([^()]*\)|</?[A-Za-z][^<>\n]*>|\{[#.][^{}\n]*\}"), ""),
    # The marks of a block quotation, of emphasis and of an escape.
    (re.compile(r"(?m)^[ \t]*>+|[*\\]|(?<!\w)_+|_+(?!\w)"), ""),
]


def is_like_a_cross_reference(key: str) -> bool:
    return bool(_CROSS_REFERENCE.match(key))


def marks(source: str) -> Iterator[Mark]:
    text = _without_code(myst.without_fences(source), blanked)
    text = _NOT_PROSE.sub(lambda match: blanked(match[0]), text)
    yield from myst.marks(source, text)
    # A label may stand in a cell of code, so these are sought in the whole source.
    for label in _LABEL.finditer(source):
        yield Mark(label.start(), label[1] or label[2], MarkKind.LABEL)
    for label in _EXAMPLE_LABEL.finditer(text):
        yield Mark(label.start(), label[1], MarkKind.LABEL)
    for key in CITED_KEY.finditer(text):
        yield Mark(key.start(), key[1] or key[2], MarkKind.KEY_OR_LABEL)
    for shortcode in _SHORTCODE.finditer(text):
        kind = MarkKind.INCLUDE if shortcode["verb"] == "include" else MarkKind.UNFOLLOWED
        yield Mark(shortcode.start(), shortcode["quoted"] or shortcode["bare"], kind)
    # Raw LaTeX passes through to a PDF. In Markdown, a % starts no comment.
    for mark in LatexReader().marks(text.replace("%", " ")):
        if mark.kind is MarkKind.KEY:
            yield mark


def prose(source: str) -> str:
    text = _without_code(myst.without_fences(source), _as_prose)
    return with_markup_replaced(text, _MARKUP)


def _as_prose(code: str) -> str:
    is_a_block = code.endswith("\n") or code.startswith(("```", "~~~"))
    filler = BREAK if is_a_block else OPAQUE
    return filler * len(code)


def _without_code(text: str, replacement: Callable[[str], str]) -> str:
    """With code and formulas replaced."""
    # The parser gives positions in bytes.
    data = text.encode(errors="replace")
    pieces = []
    copied_up_to = 0
    for event, byte_range in _PARSER.events_with_range(data.decode()):
        start = byte_range["start"]
        end = byte_range["end"]
        if start >= copied_up_to and _is_code(event, data, start):
            pieces.append(data[copied_up_to:start].decode())
            pieces.append(replacement(data[start:end].decode()))
            copied_up_to = end
    pieces.append(data[copied_up_to:].decode())
    return "".join(pieces)


def _is_code(event: Any, data: bytes, start: int) -> bool:
    """Whether the parser's event, which begins at `start`, is code or a formula to Pandoc."""
    if not isinstance(event, dict):
        return False
    if "Code" in event or "InlineMath" in event or "DisplayMath" in event:
        return True
    opened = event.get("Start")
    if not isinstance(opened, dict) or "CodeBlock" not in opened:
        return False
    if opened["CodeBlock"] != "Indented":
        return True
    # What is indented under a list continues its item.
    return not _ENDS_IN_A_LIST.search(data, max(start - _LONGEST_ITEM, 0), start)
