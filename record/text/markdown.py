"""Markdown as a flat list of tokens, in which raw HTML, unsafe links and plain maths are text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from record.text.plain import collapse, is_web_address

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES)

# The kind of token for each of the parser's events that holds source text.
_LEAF_KINDS = {"Code": "code", "InlineMath": "math", "DisplayMath": "display"}
# The HTML tag for each kind of block that has one, headings aside.
_BLOCK_TAGS = {"Paragraph": "p", "Table": "table", "BlockQuote": "blockquote"}
# How many stars or underscores open each kind of emphasis.
_EMPHASIS_MARKS = {"Emphasis": 1, "Strong": 2}
# Emphasis opens only after one of these. Elsewhere its marks are plain maths, as in a*b*c.
_BEFORE_EMPHASIS = " \t\n([{\"'“‘«—–-/*_>|:"

# A character that may be markup anywhere in a text.
_MARKUP = re.compile(r"[*`$\[<\\&#>~\n\r]")
# A character that may be markup at the start of a text.
_MARKUP_AT_START = re.compile(r"[\s\d+_-]")
# An underscore that follows no letter or digit, and so may open emphasis.
_OPENING_UNDERSCORE = re.compile(r"_(?<![^\W_]_)")

# The line beneath a table's headings.
_TABLE_RULE = re.compile(r"[ >]*\|? *:?-+:? *(?:\| *:?-+:? *)*+\|? *")
# In a table's row: an escape, a pipe, or a sign that opens or closes maths.
_ROW_SIGN = re.compile(r"\\.|[|(){}$]")
# A whole line that starts with a pipe.
_TABLE_ROW = re.compile(r"(?m)^ {0,3}\|.*")
# A formula within a line.
_INLINE_FORMULA = re.compile(r"\$[^$]+\$")
# The same, with no space just within its dollars, so that it is not the text between two prices.
_TIGHT_FORMULA = re.compile(r"\$(?=\S)[^$\n]+(?<=\S)\$(?!\d)")
# The same in a title, which is not Markdown. Its group is what stands between the dollars.
FORMULA_IN_A_TITLE = re.compile(r"\$(?=\S)([^$]{1,2000})(?<=\S)\$(?!\d)")

# Code, which is passed over, or else as group 1 a displayed formula.
_CODE_OR_DISPLAY = re.compile(
    r"```(?:[^`]|`(?!``))*+```"
    r"|`[^`\n]*+`"
    r"|(\$\$(?:[^$\n]|\n(?!\s*\n)){1,20000}+\$\$)"
)
# A line that starts as a list, heading or quotation does.
_LINE_LIKE_A_BLOCK = re.compile(r"\n *(?:[-+=*>#]|\d+[.)])")
# A comment in TeX, which runs to the end of its line.
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")

# This matches up to where a backslash would keep a line from starting a block.
_STARTS_A_BLOCK = re.compile(
    # The number of a list's item,
    r"^(\d{1,9}(?=[.)](?:\s|$))"
    # or nothing before a heading, a bullet, a quotation, a fence, a link definition or a rule.
    r"|(?=#{1,6}(?:\s|$)|[+*-](?:\s|$)|>|~~~|```[^`]*$|\[[^\]]*\]:|[-*_][-*_ ]{2,}$))"
)
# This matches up to a sign that was meant as text, and that Markdown would drop.
_LOSES_A_SIGN = re.compile(
    # At the start of a line or of a list's item:
    r"^ {0,3}(?:(?:[-+*]|\d{1,9}[.)]) +)?"
    # “>50%”, “>= 3” and “# of samples”,
    r"(?=> ?[=~$]?\.?\d(?![.)] )|>=|# of "
    # and “[Smith]: wrong”, which would define a link and show nothing.
    r"|(?P<label>\[[^\]\n]{1,200}\]):\s*(?P<address><?(?:https?://|mailto:))?)",
    re.M,
)


class Token(NamedTuple):
    # text, literal, code, math, display, open, close, SoftBreak, HardBreak or Rule.
    # A literal is markup that must be shown as it was typed.
    kind: str
    # Its text, or the name of the element that it opens or closes.
    value: str
    # Offsets in the UTF-8 source.
    start: int
    end: int
    # What the parser says of an element that opens, such as a link's address.
    detail: Any = None


class _Pipe(NamedTuple):
    offset: int
    # Whether it is within brackets or dollars.
    is_enclosed: bool


def is_plain(text: str) -> bool:
    """Whether the text is one paragraph with no markup, so that it need not be parsed."""
    if _MARKUP.search(text) or _MARKUP_AT_START.match(text) or text[-1:].isspace():
        return False
    return "_" not in text or not _OPENING_UNDERSCORE.search(text)


def tokens(text: str) -> Iterator[Token]:
    """The text's tokens. Adjacent runs of text come as one."""
    run: list[Token] = []
    for token in _unmerged_tokens(text):
        if token.kind == "text":
            run.append(token)
            continue
        if run:
            merged = "".join([piece.value for piece in run])
            yield Token("text", merged, run[0].start, run[-1].end)
            run = []
        yield token


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The kind, value, start and end of each of the parser's events. A break has no value."""
    events: Any = _PARSER.events_with_range(text)
    for event, span in events:
        if isinstance(event, str):
            yield event, None, span["start"], span["end"]
        else:
            ((kind, value),) = event.items()
            yield kind, value, span["start"], span["end"]


def _name_and_detail(element: Any) -> tuple[str, Any]:
    """The parser gives an element as its name, or as a dict from its name to its details."""
    if isinstance(element, str):
        return element, None
    ((name, detail),) = element.items()
    return name, detail


def _unmerged_tokens(text: str) -> Iterator[Token]:
    source = text.encode()
    # Each open element's name, and the length of its marks if those are to stay text.
    stack: list[tuple[str, int]] = []
    # How deep the parser is within an unsafe link, all of which has been given as one literal.
    skipped_depth = 0
    for kind, value, start, end in _events(text):
        if skipped_depth:
            if kind == "Start":
                skipped_depth += 1
            elif kind == "End":
                skipped_depth -= 1
        elif kind == "Text":
            yield Token("text", value, start, end)
        elif kind == "Start":
            name, detail = _name_and_detail(value)
            if name in ("Link", "Image") and not _is_safe(detail["dest_url"]):
                skipped_depth = 1
                yield _literal(source, start, end)
                continue
            mark_length = _length_of_false_emphasis(name, source, start)
            stack.append((name, mark_length))
            if mark_length:
                yield _literal(source, start, start + mark_length)
            else:
                yield Token("open", name, start, end, detail)
        elif kind == "End":
            name, mark_length = stack.pop()
            if mark_length:
                yield _literal(source, end - mark_length, end)
            else:
                yield Token("close", name, start, end)
        else:
            yield _leaf(kind, value, source, start, end)


def _leaf(kind: str, value: str | None, source: bytes, start: int, end: int) -> Token:
    """The token for a break, code, a formula or raw HTML."""
    if value is None:
        return Token(kind, "", start, end)
    # In “$5–$6” a digit follows the closing dollar, which shows that these are prices.
    is_prices = kind == "InlineMath" and source[end : end + 1].isdigit()
    if kind in _LEAF_KINDS and not is_prices:
        return Token(_LEAF_KINDS[kind], value, start, end)
    return _literal(source, start, end)


def _literal(source: bytes, start: int, end: int) -> Token:
    return Token("literal", source[start:end].decode(), start, end)


def _is_safe(url: str) -> bool:
    return is_web_address(url) or url.startswith("mailto:")


def _length_of_false_emphasis(name: str, source: bytes, start: int) -> int:
    """For emphasis that opens within a word, the length of its marks. For anything else, 0."""
    if name not in _EMPHASIS_MARKS or start == 0:
        return 0
    # A character takes at most four bytes.
    before = source[max(0, start - 4) : start].decode(errors="ignore")
    if before[-1:] in _BEFORE_EMPHASIS:
        return 0
    return _EMPHASIS_MARKS[name]


def top_level_blocks(text: str) -> Iterator[tuple[str, int]]:
    """Each block's tag, such as h2, p, table or blockquote, and its first line, counted from 0."""
    source = text.encode()
    line = 0
    counted_to = 0
    for tag, start in _block_starts(text):
        line += source.count(b"\n", counted_to, start)
        counted_to = start
        yield tag, line


def _block_starts(text: str) -> Iterator[tuple[str, int]]:
    """A link definition gives no event. Its words must not be lost, so it counts as a paragraph."""
    source = text.encode()
    depth = 0
    previous_end = 0
    for kind, value, start, end in _events(text):
        if depth == 0:
            definitions = source[previous_end:start].lstrip()
            if definitions:
                yield "p", start - len(definitions)
            if start < len(source):
                yield _block_tag(value), start
            previous_end = end
        if kind == "Start":
            depth += 1
        elif kind == "End":
            depth -= 1
    definitions = source[previous_end:].lstrip()
    if definitions:
        yield "p", len(source) - len(definitions)


def _block_tag(element: Any) -> str:
    name, detail = _name_and_detail(element or "")
    if name == "Heading":
        return str(detail["level"]).lower()
    return _BLOCK_TAGS.get(name, "other")


def losing_nothing(text: str) -> str:
    """The text, with a backslash before each sign that was meant as text and would be dropped."""
    text = _keep_formulas_whole(text)
    text = _keep_leading_signs(text)
    return _protect_table_pipes(text)


def _keep_formulas_whole(text: str) -> str:
    if "$$" in text:
        text = _CODE_OR_DISPLAY.sub(_display_on_one_line, text)
    if "\\|" in text and "$" in text:
        text = _TABLE_ROW.sub(lambda row: _INLINE_FORMULA.sub(_with_norms_spelled, row[0]), text)
    return text


def _display_on_one_line(match: re.Match[str]) -> str:
    """A formula's line that starts with + or = must not become a list or a heading."""
    formula = match[1]
    if formula and _LINE_LIKE_A_BLOCK.search(formula):
        return collapse(_TEX_COMMENT.sub("", formula))
    return match[0]


def _with_norms_spelled(match: re.Match[str]) -> str:
    """In a table Markdown makes \\| a single bar, but a pair of them in a formula is a norm."""
    formula = match[0]
    if formula.count("\\|") % 2 == 0:
        return formula.replace("\\|", "\\Vert{}")
    return formula


def _keep_leading_signs(text: str) -> str:
    # A text of a single line is never meant as a heading, a list or a quotation.
    if "\n" not in text.strip():
        return _STARTS_A_BLOCK.sub(r"\1\\", text.strip())
    if not any(sign in text for sign in ">#[") or not _LOSES_A_SIGN.search(text):
        return text
    code, formulas = _parsed_code_and_formulas(text)
    verbatim = code + formulas

    def with_backslash(match: re.Match[str]) -> str:
        is_verbatim = any(match.end() in span for span in verbatim)
        if is_verbatim or _defines_a_link_in_use(match, text):
            return match[0]
        return f"{match[0]}\\"

    return _LOSES_A_SIGN.sub(with_backslash, text)


def spans_of_code_and_formulas(text: str) -> tuple[list[range], list[range]]:
    """Where each is once `losing_nothing` has mended the text, as offsets of the text itself."""
    # Within a formula, these signs would start a block or a cell. A letter keeps the offsets.
    if "$$" in text:
        text = _CODE_OR_DISPLAY.sub(_display_without_line_breaks, text)
    if "|" in text and "$" in text:
        text = _TIGHT_FORMULA.sub(lambda formula: formula[0].replace("|", "I"), text)
    # A text of a single line is never meant as a block of code.
    if "\n" not in text.strip():
        text = "I" * (len(text) - len(text.lstrip())) + text.lstrip()
    return _parsed_code_and_formulas(text)


def _display_without_line_breaks(match: re.Match[str]) -> str:
    if match[1]:
        return match[1].replace("\n", "I")
    return match[0]


def _parsed_code_and_formulas(text: str) -> tuple[list[range], list[range]]:
    """In characters, where tokens count in bytes."""
    source = text.encode()
    code: list[range] = []
    formulas: list[range] = []
    bytes_passed = 0
    end = 0
    for token in tokens(text):
        is_formula = token.kind in ("math", "display")
        is_code = token.kind == "code" or (token.kind == "open" and token.value == "CodeBlock")
        if is_formula or is_code:
            start = end + len(source[bytes_passed : token.start].decode())
            end = start + len(source[token.start : token.end].decode())
            bytes_passed = token.end
            spans = formulas if is_formula else code
            spans.append(range(start, end))
    return code, formulas


def _defines_a_link_in_use(match: re.Match[str], text: str) -> bool:
    if not match["label"] or not match["address"]:
        return False
    return text.lower().count(match["label"].lower()) > 1


def _protect_table_pipes(text: str) -> str:
    """Escapes the pipes that would make a row too long, since Markdown drops the cells over."""
    if "|" not in text or "\n" not in text:
        return text
    lines = text.split("\n")
    # How many the table has that the line is in, or 0 outside a table.
    columns = 0
    for index, line in enumerate(lines):
        if not line.strip():
            columns = 0
        elif columns:
            lines[index] = _with_surplus_pipes_escaped(line, columns)
        elif index > 0 and "|" in line and _TABLE_RULE.fullmatch(line):
            columns = len(cell_borders(line)) + 1
            lines[index - 1] = _with_surplus_pipes_escaped(lines[index - 1], columns)
    return "\n".join(lines)


def _with_surplus_pipes_escaped(row: str, columns: int) -> str:
    surplus = set(cell_borders(row)) - set(cell_borders(row, columns))
    pieces = []
    start = 0
    for offset in sorted(surplus):
        pieces.append(row[start:offset])
        start = offset
    pieces.append(row[start:])
    return "\\".join(pieces)


def cell_borders(line: str, columns: int | None = None) -> list[int]:
    """The offsets of the pipes between the cells of a table's row.

    If there are too many for `columns`, those most like maths, as in P_{W|S}, are left out.
    """
    pipes = _inner_pipes(line)

    def likeness_to_maths(pipe: _Pipe) -> tuple[int, bool]:
        neighbours = line[pipe.offset - 1] + line[pipe.offset + 1]
        sides_without_a_space = 2 - neighbours.count(" ")
        return sides_without_a_space, pipe.is_enclosed

    if columns is not None and len(pipes) >= columns:
        pipes = sorted(pipes, key=likeness_to_maths)[: columns - 1]
    return sorted(pipe.offset for pipe in pipes)


def _inner_pipes(line: str) -> list[_Pipe]:
    """The unescaped pipes of a row, but for those that open and close it."""
    first = len(line) - len(line.lstrip(" >"))
    last = len(line.rstrip()) - 1
    pipes = []
    bracket_depth = 0
    in_formula = False
    for match in _ROW_SIGN.finditer(line):
        sign = match[0]
        if sign == "|" and match.start() not in (first, last):
            pipes.append(_Pipe(match.start(), is_enclosed=bracket_depth > 0 or in_formula))
        elif sign in ("(", "{"):
            bracket_depth += 1
        elif sign in (")", "}"):
            bracket_depth = max(0, bracket_depth - 1)
        elif sign == "$":
            in_formula = not in_formula
    return pipes
