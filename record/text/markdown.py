"""Markdown as a flat list of tokens, in which raw HTML, unsafe links and plain maths are only text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from record.text.plain import collapse, is_web_address

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES)
_TABLE_RULE = re.compile(r"[ >]*\|? *:?-+:? *(?:\| *:?-+:? *)*+\|? *")
_CELL_MARKS = re.compile(r"\\.|[|(){}$]")
_BEFORE_EMPHASIS = " \t\n([{\"'“‘«—–-/*_>|:"
_MARKUP = re.compile(r"[*`$\[<\\&#>~\n\r]")
_OPENING_UNDERSCORE, _BLOCK_START = re.compile(r"_(?<![^\W_]_)"), re.compile(r"[\s\d+_-]")
_BEYOND_SIMPLE = "`$[<\\&#>~\r\t"
_TAG_BEYOND_SIMPLE = re.compile(r"<(?!/|p>|li>|ul>|em>|strong>)")
_EMPHASIS_IN_A_WORD = re.compile(
    rf"<(?<=[^{re.escape(_BEFORE_EMPHASIS)}]<)(?:em|strong)>|<(?<=[/]em><)[es]|<(?<=/strong><)[es]"
)
_STARTS_BLOCK = re.compile(
    r"^(\d{1,9}(?=[.)](?:\s|$))|(?=#{1,6}(?:\s|$)|[+*-](?:\s|$)|>|~~~|```[^`]*$|\[[^\]]*\]:|[-*_][-*_ ]{2,}$))"
)
# “>50%” at the start of a line or list item, and “[Smith]: wrong”, which would define a link and show nothing.
_LOSES_SIGN = re.compile(
    r"^ {0,3}(?:(?:[-+*]|\d{1,9}[.)]) +)?"
    r"(?=> ?[=~$]?\.?\d(?![.)] )|>=|# of |(?P<label>\[[^\]\n]{1,200}\]):\s*(?P<address><?(?:https?://|mailto:))?)",
    re.M,
)
_CODE_OR_DISPLAY = re.compile(
    r"```(?:[^`]|`(?!``))*+```|`[^`\n]*+`|(\$\$(?:[^$\n]|\n(?!\s*\n)){1,20000}+\$\$)"
)
_BLOCK_WITHIN = re.compile(r"\n *(?:[-+=*>#]|\d+[.)])")
_TAGS = {"Paragraph": "p", "Table": "table", "BlockQuote": "blockquote"}
_LEAVES = {"Code": "code", "InlineMath": "math", "DisplayMath": "display"}


class Token(NamedTuple):
    """`kind` is text, literal, code, math, display, open, close, SoftBreak, HardBreak or Rule.

    A literal is markup that must show as typed. `start` and `end` are offsets in the UTF-8 source.
    """

    kind: str
    value: str
    start: int
    end: int
    detail: Any = None


def is_plain(text: str) -> bool:
    """Whether the text is one paragraph with no markup, so that it need not be parsed."""
    if _MARKUP.search(text) or _BLOCK_START.match(text) or text[-1:].isspace():
        return False
    return "_" not in text or not _OPENING_UNDERSCORE.search(text)


def simple_html(text: str) -> str | None:
    """The parser's own HTML, for paragraphs, plain lists and emphasis. It needs no `tokens`.

    None if the text may hold anything else.
    """
    if any(map(text.__contains__, _BEYOND_SIMPLE)) or "\n" not in text.strip():
        return None
    html = _PARSER.html(text)
    if _TAG_BEYOND_SIMPLE.search(html) or _EMPHASIS_IN_A_WORD.search(html):
        return None
    # It starts and ends each block on a line of its own.
    for block in ("<p>", "<ul>", "<li>", "</p>", "</ul>", "</li>"):
        html = html.replace(f"{block}\n", block)
    return html.replace("\n<ul>", "<ul>")


def cell_borders(line: str, columns: int | None = None) -> list[int]:
    """The offsets of the pipes between a table row's cells, leaving out those of maths such as P_{W|S}."""
    first, last = len(line) - len(line.lstrip(" >")), len(line.rstrip()) - 1
    pipes: list[tuple[int, bool]] = []
    depth, in_maths = 0, False
    for match in _CELL_MARKS.finditer(line):
        mark, at = match[0], match.start()
        if mark == "|" and at not in (first, last):
            pipes.append((at, depth > 0 or in_maths))
        depth = max(0, depth + (mark in "({") - (mark in ")}"))
        in_maths ^= mark == "$"
    if columns is None or len(pipes) < columns:
        return [at for at, _ in pipes]

    def unlikeliness(pipe: tuple[int, bool]) -> tuple[int, bool]:
        at, enclosed = pipe
        return (line[at - 1] != " ") + (line[at + 1] != " "), enclosed

    return sorted(at for at, _ in sorted(pipes, key=unlikeliness)[: columns - 1])


def losing_nothing(text: str) -> str:
    """The text, with a backslash before each sign that Markdown would drop though it was meant as text."""
    return protect_table_pipes(_keep_leading_signs(_keep_formulas_whole(text)))


def _keep_formulas_whole(text: str) -> str:
    """A line of a formula that starts with + or = is no list or heading, and in a table \\|x\\| is a norm."""

    def display(match: re.Match[str]) -> str:
        return (
            collapse(re.sub(r"(?<!\\)%.*", "", match[0]))
            if match[1] and _BLOCK_WITHIN.search(match[0])
            else match[0]
        )

    def norms(match: re.Match[str]) -> str:
        return match[0].replace("\\|", "\\Vert{}") if match[0].count("\\|") % 2 == 0 else match[0]

    text = _CODE_OR_DISPLAY.sub(display, text) if "$$" in text else text
    if "\\|" in text and "$" in text:
        text = re.sub(r"(?m)^ {0,3}\|.*", lambda row: re.sub(r"\$[^$]+\$", norms, row[0]), text)
    return text


def _as_one_line(line: str) -> str:
    """A single line is no heading, list or quotation, so “>50%” and “# of samples” keep their signs."""
    return _STARTS_BLOCK.sub(r"\1\\", line.strip())


def _keep_leading_signs(text: str) -> str:
    if "\n" not in text.strip():
        return _as_one_line(text)
    if not any(map(text.__contains__, ">#[")) or not _LOSES_SIGN.search(text):
        return text
    source = text.encode()
    sealed = [
        range(len(source[: token.start].decode()), len(source[: token.end].decode()))
        for token in tokens(text)
        if token.kind in ("code", "math", "display") or token[:2] == ("open", "CodeBlock")
    ]

    def kept(match: re.Match[str]) -> str:
        defines_a_link = (
            match["label"] and text.lower().count(match["label"].lower()) > 1 and match["address"]
        )
        return (
            match[0]
            if defines_a_link or any(match.end() in span for span in sealed)
            else f"{match[0]}\\"
        )

    return _LOSES_SIGN.sub(kept, text)


def protect_table_pipes(text: str) -> str:
    """Escape the pipes that would make a row too long, since Markdown drops the cells left over."""
    if "|" not in text or "\n" not in text:
        return text
    lines, columns = text.split("\n"), 0
    for index, line in enumerate(lines):
        row = index
        if not line.strip():
            columns = 0
        elif not columns and index and "|" in line and _TABLE_RULE.fullmatch(line):
            columns, row = len(cell_borders(line)) + 1, index - 1
        if columns:
            source = lines[row]
            inner = sorted(set(cell_borders(source)) - set(cell_borders(source, columns)))
            lines[row] = "\\".join(
                source[a:b] for a, b in zip([0, *inner], [*inner, None], strict=True)
            )
    return "\n".join(lines)


def tokens(text: str) -> Iterator[Token]:
    """Adjacent runs of text come as one token."""
    run: list[Token] = []
    for token in _tokens(text):
        if token.kind == "text":
            run.append(token)
            continue
        if run:
            yield Token("text", "".join([piece.value for piece in run]), run[0].start, run[-1].end)
            run = []
        yield token


def _tokens(text: str) -> Iterator[Token]:
    source = text.encode()
    events: Any = _PARSER.events_with_range(text)
    # For each open element: its name, and how many characters of its marks stay text (0 for real markup).
    stack: list[tuple[str, int]] = []
    skipped = 0
    for event, span in events:
        start, end = span["start"], span["end"]
        if isinstance(event, str):
            if not skipped:
                yield Token(event, "", start, end)
            continue
        ((kind, value),) = event.items()
        if skipped:
            skipped += (kind == "Start") - (kind == "End")
        elif kind == "Text":
            yield Token("text", value, start, end)
        elif kind == "Start":
            name, detail = (value, None) if isinstance(value, str) else next(iter(value.items()))
            if name in ("Link", "Image") and not _is_safe(value[name]):
                skipped = 1
                yield Token("literal", source[start:end].decode(), start, end)
                continue
            marks = (name == "Emphasis") + 2 * (name == "Strong")
            if (
                marks
                and source[max(0, start - 4) : start].decode(errors="ignore")[-1:]
                in _BEFORE_EMPHASIS
            ):
                marks = 0
            stack.append((name, marks))
            yield _mark(source, start, marks) if marks else Token("open", name, start, end, detail)
        elif kind == "End":
            name, marks = stack.pop()
            yield _mark(source, end - marks, marks) if marks else Token("close", name, start, end)
        elif kind in _LEAVES and not (kind == "InlineMath" and source[end : end + 1].isdigit()):
            yield Token(_LEAVES[kind], value, start, end)
        else:
            yield Token("literal", source[start:end].decode(), start, end)


def top_level_blocks(text: str) -> Iterator[tuple[str, int]]:
    """Each block's tag, such as h2, p, table or blockquote, and the line that it starts on, counted from 0."""
    source, depth, line, counted, covered = text.encode(), 0, 0, 0, 0
    events: Any = _PARSER.events_with_range(text)
    for event, span in [*events, ("End of text", {"start": len(source), "end": len(source)})]:
        ((kind, value),) = event.items() if isinstance(event, dict) else [(event, "")]
        if not depth:
            name, detail = (
                (value, dict[str, str]()) if isinstance(value, str) else next(iter(value.items()))
            )
            # A link definition gives no event, but its words must not be lost.
            unclaimed = len(source[covered : span["start"]].lstrip())
            starts = [("p", span["start"] - unclaimed)] * bool(unclaimed)
            if span["start"] < len(source):
                starts.append(
                    (
                        detail["level"].lower() if name == "Heading" else _TAGS.get(name, "other"),
                        span["start"],
                    )
                )
            for tag, start in starts:
                line, counted = line + source.count(b"\n", counted, start), start
                yield tag, line
            covered = span["end"]
        depth += (kind == "Start") - (kind == "End")


def _mark(source: bytes, start: int, length: int) -> Token:
    return Token("literal", source[start : start + length].decode(), start, start + length)


def _is_safe(link: dict[str, str]) -> bool:
    return is_web_address(link["dest_url"]) or link["dest_url"].startswith("mailto:")
