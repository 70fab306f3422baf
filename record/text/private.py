"""What in Markdown is for its writer alone: comments, and the paths of local files."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from record.text.markdown import spans_of_code_and_formulas
from record.text.paths import SIGN_OF_A_PATH, local_paths

# What is published in place of a path.
LOCAL_FILE = "[local file]"

# HTML's comments, and Obsidian's.
_COMMENT_OPENING = re.compile(r"(?<!\\)(?:<!--|%%)")
_COMMENT_CLOSINGS = {"<!--": "-->", "%%": "%%"}
# This dollar opens no formula, whatever dollar follows it.
_DOLLAR_OF_A_VARIABLE = re.compile(r"\$(?=\{?(?:HOME|PWD|TMPDIR|SCRATCH)\}?/|env:)")
# It stands in for each character that is to be passed over. It is no markup and no part of a path.
_BLANK = "^"
# Once a comment with one of these is gone, the text around it may parse differently.
_CHANGES_THE_PARSE = re.compile(r"[`$<\n]|~~~")
# A text is parsed again at most this often, or many such comments would take quadratic time.
_MOST_PARSES = 50


class Cut(NamedTuple):
    """Some characters of a text that are not published."""

    start: int
    end: int
    is_comment: bool


def public(text: str) -> str:
    """The text without its comments, and with each path replaced."""
    return without(text, cuts_in(text))


def may_be_private(text: str) -> bool:
    """A quick test. Text that fails it has no cuts."""
    return "%%" in text or "<!--" in text or bool(SIGN_OF_A_PATH.search(text))


def cuts_in(text: str) -> list[Cut]:
    """In order. None lies in a formula, and no comment lies in code."""
    if not may_be_private(text):
        return []
    comments = list(_comments(text))
    visible = _blanked(text, [range(cut.start, cut.end) for cut in comments])
    if not SIGN_OF_A_PATH.search(visible):
        return comments
    _, formulas = _code_and_formulas(visible)
    paths = local_paths(_blanked(visible, formulas))
    return sorted(comments + [Cut(start, end, is_comment=False) for start, end in paths])


def without(text: str, cuts: list[Cut]) -> str:
    pieces = []
    position = 0
    for cut in cuts:
        start, end = _with_idle_space(text, cut) if cut.is_comment else (cut.start, cut.end)
        pieces.append(text[position:start])
        if not cut.is_comment:
            pieces.append(LOCAL_FILE)
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def _comments(text: str) -> Iterator[Cut]:
    """Of a comment and a formula or code that overlap, the one that opens first counts."""
    position = 0
    verbatim: list[range] | None = None
    parses = 0
    last_closings = {opening: text.rfind(closing) for opening, closing in _COMMENT_CLOSINGS.items()}
    while opening := _COMMENT_OPENING.search(text, position):
        position = opening.end()
        if verbatim is None:
            verbatim = _verbatim_spans(text) if parses < _MOST_PARSES else []
            parses += 1
        if _is_within(verbatim, opening.start()):
            continue
        if last_closings[opening[0]] >= position:
            closing = _COMMENT_CLOSINGS[opening[0]]
            position = text.index(closing, position) + len(closing)
        elif _starts_a_line(text, opening.start()):
            # It is never closed, and so runs to the end, as it does in an editor.
            position = len(text)
        else:
            continue
        yield Cut(opening.start(), position, is_comment=True)
        has_verbatim_signs = verbatim or "`" in text or "$" in text
        if has_verbatim_signs and _CHANGES_THE_PARSE.search(text, opening.start(), position):
            text = _blanked(text, [range(opening.start(), position)])
            verbatim = None


def _verbatim_spans(text: str) -> list[range]:
    code, formulas = _code_and_formulas(text)
    return sorted(code + formulas, key=lambda span: span.start)


def _starts_a_line(text: str, offset: int) -> bool:
    line_start = text.rfind("\n", 0, offset) + 1
    return not text[line_start:offset].strip()


def _with_idle_space(text: str, comment: Cut) -> tuple[int, int]:
    """A comment with the space that it would leave, which could split a table or start code."""
    start = comment.start
    end = comment.end
    if _starts_a_line(text, start):
        while text[end : end + 1] in (" ", "\t"):
            end += 1
        if text[end : end + 1] == "\n":
            return text.rfind("\n", 0, start) + 1, end + 1
    elif text[end : end + 1] in " \n.,;:":
        while text[start - 1] == " ":
            start -= 1
    return start, end


def _code_and_formulas(text: str) -> tuple[list[range], list[range]]:
    return spans_of_code_and_formulas(_DOLLAR_OF_A_VARIABLE.sub(_BLANK, text))


def _is_within(spans: list[range], offset: int) -> bool:
    index = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return index >= 0 and offset in spans[index]


def _blanked(text: str, spans: list[range]) -> str:
    """The spans are in order, and do not overlap."""
    pieces = []
    position = 0
    for span in spans:
        pieces += [text[position : span.start], _BLANK * len(span)]
        position = span.stop
    pieces.append(text[position:])
    return "".join(pieces)
