"""Guessing the headings and paragraphs of plain text, and marking them as Markdown."""

import re

from record.importing.pages.remarks import CORRECTION_START

_LIST_OR_TABLE_LINE = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s|\s*\|.*\|\s*$")
_BULLET = re.compile(r"^(\s*)•")
# A short line of words, perhaps numbered, that does not end as a sentence does.
_LIKE_A_HEADING = re.compile(r"(?:\d+\.? )?[^\W\d_][\w ,'’&/()–:-]{1,58}[\w)]\s*")
_MOST_WORDS_IN_A_HEADING = 8
_SENTENCE_ENDINGS = (".", "!", "?", ":", ")", "”", '"')
# A longer line than this was not wrapped, and so is a whole paragraph.
_LONGEST_WRAPPED_LINE = 120


def as_markdown(text: str) -> str:
    """The text, with its bare headings marked and blank lines between its paragraphs."""
    lines = text.split("\n")
    written = []
    previous = ""
    is_after_heading = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        starts_anew = _may_start_a_block(line) and (is_after_heading or _may_end_a_block(previous))
        if starts_anew and _is_heading(line, following):
            marked = f"\n## {line}"
        else:
            marked = _BULLET.sub(r"\1-", line)
            if CORRECTION_START.match(line) or (starts_anew and _needs_a_gap(previous, line)):
                marked = f"\n{marked}"
        written.append(marked)
        previous = line
        is_after_heading = marked.startswith("\n## ")
    return "\n".join(written)


def _may_start_a_block(line: str) -> bool:
    """A line that is indented, or starts in lower case, goes on from the line before."""
    first = line[:1]
    return not first.islower() and not first.isspace()


def _may_end_a_block(line: str) -> bool:
    text = line.rstrip()
    return not text or text.endswith(_SENTENCE_ENDINGS) or _is_list_or_table(line)


def _is_heading(line: str, following: str) -> bool:
    if not _LIKE_A_HEADING.fullmatch(line) or len(line.split()) > _MOST_WORDS_IN_A_HEADING:
        return False
    if _is_list_or_table(line) or CORRECTION_START.match(line):
        return False
    # It may be only the start of a sentence that was wrapped.
    return not following[:1].islower()


def _needs_a_gap(previous: str, line: str) -> bool:
    """Whether a list or a table starts or ends between two lines, or a paragraph ends there."""
    if _is_list_or_table(line):
        return not _is_list_or_table(previous)
    if _is_list_or_table(previous):
        return True
    return len(previous) > _LONGEST_WRAPPED_LINE or previous.rstrip().endswith(":")


def _is_list_or_table(line: str) -> bool:
    return bool(_LIST_OR_TABLE_LINE.match(line))
