"""Reading notices from the Retraction Watch CSV, with no network."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.lookup.news import News
from record.lookup.notices import read_notice
from record.model.errors import RecordError
from record.model.limits import RETRACTIONS_BYTES
from record.syntax.decoding import UnreadableError, encoding_of, read_bytes

# The headings of the columns that are read, in lower case and without spaces.
_PAPER_DOI = "originalpaperdoi"
_PAPER_PMID = "originalpaperpubmedid"
_NATURE = "retractionnature"
_DATE = "retractiondate"
_NOTICE_DOI = "retractiondoi"
# In the order of the fields of a row.
_COLUMNS = (_PAPER_DOI, _PAPER_PMID, _NATURE, _DATE, _NOTICE_DOI)
_REQUIRED_COLUMNS = (_PAPER_DOI, _NATURE, _DATE)
# The published file has the month first. A spreadsheet may have saved it with the day first.
_SLASHED_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})\b")
# With dots, the day is always first.
_DOTTED_DATE = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")


class _Row(NamedTuple):
    line: int
    paper_doi: str
    paper_pmid: str
    nature: str
    date: str
    notice_doi: str


class _Header(NamedTuple):
    line: int
    separator: str
    headings: list[str]


def read_retractions(record: Snapshot, work_ids: list[str], path: Path) -> News:
    """The file's notices for the given works, which are matched by DOI or PubMed id."""
    news = News()
    by_identifier = defaultdict(list)
    for work_id in work_ids:
        work = record.work(work_id)
        if work.doi:
            by_identifier[work.doi.lower()].append(work.id)
        if work.pmid:
            by_identifier[work.pmid].append(work.id)
        if work.doi or work.pmid:
            news.checked.append(work.id)
        elif work.title:
            news.unchecked[work.id] = "no DOI or PubMed id"

    # Any row may show which way round the dates are, so none is read until all have been seen.
    matches = []
    is_day_first = False
    for row in _read_rows(path):
        is_day_first = is_day_first or _must_be_day_first(row.date)
        doi = row.paper_doi.lower().rpartition("doi.org/")[2]
        if matched_ids := by_identifier.get(doi) or by_identifier.get(row.paper_pmid):
            matches.append((row, matched_ids))

    for row, matched_ids in matches:
        if notice := _notice_in(row, is_day_first=is_day_first):
            for work_id in matched_ids:
                news.notices.setdefault(work_id, []).append(notice)
        else:
            news.problems.append(
                f"{path}:{row.line}: {matched_ids[0]} has a notice of an unknown kind, "
                f"“{row.nature}”; look at it"
            )
    return news


def _read_rows(path: Path) -> Iterator[_Row]:
    try:
        data = read_bytes(path, RETRACTIONS_BYTES)
    except UnreadableError as error:
        raise RecordError(f"{path}: {error}") from None
    # The published file is not known to be valid throughout, and only its ASCII columns are read.
    text = io.TextIOWrapper(io.BytesIO(data), encoding_of(data), errors="replace", newline="")
    header = _read_header(text)
    if not all(heading in header.headings for heading in _REQUIRED_COLUMNS):
        raise RecordError(
            f"{path}:{header.line}: this is not the Retraction Watch file, "
            "which has the columns OriginalPaperDOI, RetractionNature and RetractionDate"
        )

    positions = _positions_of_columns(header.headings)
    reader = csv.reader(text, delimiter=header.separator, strict=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield _read_row(header.line + reader.line_num, cells, positions)
    except (csv.Error, IndexError):
        line = header.line + reader.line_num
        raise RecordError(
            f"{path}:{line}: the file is cut short or damaged here; fetch it again"
        ) from None
    if reader.line_num == 0:
        raise RecordError(f"{path}: the file holds no rows; fetch it again")


def _read_header(text: TextIO) -> _Header:
    """Reads up to the line of headings. A file without one gives a header with no headings."""
    for number, line in enumerate(text, start=1):
        line = line.lower().replace(" ", "")
        if _PAPER_DOI in line:
            separator = max(",;\t", key=line.count)
            headings = [cell.strip('"\r\n') for cell in line.split(separator)]
            return _Header(number, separator, headings)
    return _Header(line=1, separator=",", headings=[])


def _positions_of_columns(headings: list[str]) -> list[int | None]:
    """Where each field of a row stands. None for a column that the file lacks."""
    positions = {heading: headings.index(heading) for heading in headings}
    return [positions.get(heading) for heading in _COLUMNS]


def _read_row(line: int, cells: list[str], positions: list[int | None]) -> _Row:
    """Raises IndexError for a row that is cut short."""
    values = ["" if position is None else cells[position].strip() for position in positions]
    return _Row(line, *values)


def _must_be_day_first(date: str) -> bool:
    """Whether the date starts with a number that is too large for a month."""
    match = _SLASHED_DATE.match(date)
    return match is not None and int(match[1]) > 12


def _notice_in(row: _Row, *, is_day_first: bool) -> Fields | None:
    doi = row.notice_doi
    # Some notices carry the paper's own DOI, which would not tell two of them apart.
    if doi.lower() == row.paper_doi.lower():
        doi = ""
    issued = _year_first(row.date, is_day_first=is_day_first)
    return read_notice(row.nature, issued=issued, doi=doi)


def _year_first(date: str, *, is_day_first: bool) -> str:
    slashed = _SLASHED_DATE.match(date)
    if slashed and not is_day_first:
        month, day, year = slashed.groups()
    elif match := slashed or _DOTTED_DATE.match(date):
        day, month, year = match.groups()
    else:
        return date
    return f"{year}-{month}-{day}"
