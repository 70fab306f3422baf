"""A page's dated remarks: its correction paragraphs, and the lines of luria's `history`."""

import re
from dataclasses import dataclass
from typing import Any

from record.model import ids
from record.model.dates import full_date
from record.text.plain import as_list, as_text

# "Correction", "Corrected" or "Note of", with a digit soon after.
CORRECTION_START = re.compile(r"(?i)[\s>*_]*(?:correction|corrected|note of)\b(?=[^\n]{0,30}\d)")
# 2026-03-01, 1/3/2026, 1st March 2026 or March 1, 2026.
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:\w\w)? [A-Za-z]{3,9}\.?,? \d{4}|[A-Za-z]{3,9}\.? \d\d?(?:\w\w)?,? \d{4}"
)
# An opening that gives only the date and the source, once "DATE" stands for the date.
_BARE_OPENING = re.compile(
    r"(?i)[\s>*_]*(?:correction|corrected)[\s,(]*(?:on |of )?DATE"
    r"[\s,(]*(?:(?:from|by) )?(?:[A-Z]+-\w+)?\)?[*_]*[:.][*_]*\s+"
)
# A "Note of DATE" may report anything, so it is an error only if its own heading says so.
_DATED_NOTE = re.compile(r"(?i)[\s>*_]*note of\b")
_WORD_FOR_AN_ERROR = re.compile(
    r"(?i)\b(?:correct(?:ion|ions|ed)|errors?|errat(?:um|a)|wrong|mis(?:take|taken|read|stated))\b"
)
_SOURCE_ID = re.compile(r"(?<![\w-])(?:NOTE|LIT)-[a-z0-9]+")
_ALL_IN_ITALICS = re.compile(r"([*_])(?!\1)(?P<text>.*)\1", re.S)
# The date is sought this near the start, and the source this near the date.
_SOUGHT_WITHIN = 80


@dataclass
class Remark:
    """What becomes a correction in the entry."""

    date: str
    why: str
    # The heading of the section that it is about. A line of luria's `history` has none.
    heading: str = ""
    # The id of the note or work that prompted it.
    source: str = ""
    kind: str = "error"
    # The paragraph as it was typed, if it also stays in its section, beside what it corrects.
    paragraph: str = ""


def read_correction(text: str, heading: str) -> Remark | None:
    """The remark that a paragraph or a heading makes, if it is a dated correction.

    Raises ValueError if it is one whose date cannot be read.
    """
    if not CORRECTION_START.match(text):
        return None
    date = _DATE.search(text[:_SOUGHT_WITHIN])
    if not date:
        return None
    remark = Remark(date=full_date(date[0]), why=_reason(text, date[0]), heading=heading)
    if _DATED_NOTE.match(text) and not _WORD_FOR_AN_ERROR.search(text):
        remark.kind = "clarification"
    if source := _SOURCE_ID.search(text[: date.end() + _SOUGHT_WITHIN]):
        remark.source = ids.entry_id(source[0]) or ""
    return remark


def read_history(history: Any) -> list[Remark] | None:
    """The remarks in luria's `history`, where each line has a date, a note and a version.

    Returns None if the value has another shape.
    """
    lines = as_list(history)
    try:
        dates = [full_date(line["date"]) for line in lines]
    except (KeyError, TypeError, ValueError):
        return None
    remarks = []
    for date, line in zip(dates, lines, strict=True):
        remarks.append(Remark(date=date, why=history_line_as_prose(line), kind="clarification"))
    return remarks


def _reason(text: str, typed_date: str) -> str:
    """The correction's words, without an opening that gives only the date and the source."""
    if italics := _ALL_IN_ITALICS.fullmatch(text):
        text = italics["text"]
    opening = _BARE_OPENING.match(text.replace(typed_date, "DATE", 1))
    if not opening:
        return text
    opening_length = opening.end() - len("DATE") + len(typed_date)
    return text[opening_length:]


def history_line_as_prose(line: dict[str, Any]) -> str:
    sentences = []
    for key, value in line.items():
        if key not in ("date", "note"):
            sentences.append(f"{key.capitalize()} {as_text(value)}.")
    sentences.append(as_text(line.get("note")))
    return " ".join(sentences).strip() or "Revised."
