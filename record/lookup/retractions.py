"""Notices from the Retraction Watch CSV, with no network."""

import csv
import io
import re
from pathlib import Path

from record.engine.snapshot import Snapshot
from record.lookup.news import News
from record.lookup.services import notice
from record.model.errors import RecordError
from record.model.limits import RETRACTIONS_BYTES
from record.syntax.decoding import UnreadableError, encoding_of, read_bytes

_COLUMNS = (
    "originalpaperdoi",
    "retractionnature",
    "retractiondate",
    "retractiondoi",
    "originalpaperpubmedid",
)
_MONTH_FIRST = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})\b")


def read_retractions(record: Snapshot, names: list[str], path: Path) -> News:
    news, held = News(), dict[str, list[str]]()
    for work in map(record.work, names):
        for key in filter(None, (work.doi.lower(), work.pmid)):
            held.setdefault(key, []).append(work.id)
        if work.doi or work.pmid:
            news.checked.append(work.id)
        elif work.title:
            news.unchecked[work.id] = "no DOI or PubMed id"
    rows, day_first = _matching_rows(path, held)
    for line, (doi, nature, date, notice_doi, _), works in rows:
        if (slashed := _MONTH_FIRST.match(date)) and not day_first:
            date = f"{slashed[3]}-{slashed[1]}-{slashed[2]}"
        elif slashed or (slashed := re.match(r"(\d\d?)\.(\d\d?)\.(\d{4})", date)):
            date = f"{slashed[3]}-{slashed[2]}-{slashed[1]}"
        # Where the notice has the paper's own DOI, that does not tell two notices apart.
        if found := notice(nature, date, notice_doi if notice_doi.lower() != doi.lower() else ""):
            for name in works:
                news.notices.setdefault(name, []).append(found)
        else:
            news.problems.append(
                f"{path}:{line}: {works[0]} has a notice of an unknown kind, “{nature}”; look at it"
            )
    return news


def _matching_rows(
    path: Path, held: dict[str, list[str]]
) -> tuple[list[tuple[int, list[str], list[str]]], bool]:
    """Also whether a spreadsheet has turned the dates day first."""
    try:
        data = read_bytes(path, RETRACTIONS_BYTES)
    except UnreadableError as error:
        raise RecordError(f"{path}: {error}") from None
    # The published file is not known to be valid throughout, and only its ASCII columns are read.
    text = io.TextIOWrapper(io.BytesIO(data), encoding_of(data), errors="replace", newline="")
    skipped, header = next(
        (
            (at, line)
            for at, line in enumerate(text)
            if _COLUMNS[0] in line.lower().replace(" ", "")
        ),
        (0, ""),
    )
    separator = max(",;\t", key=header.count)
    head = [cell.lower().replace(" ", "").strip('"\r\n') for cell in header.split(separator)]
    if not set(_COLUMNS[:3]) <= set(head):
        raise RecordError(
            f"{path}:{skipped + 1}: this is not the Retraction Watch file, "
            "which has the columns OriginalPaperDOI, RetractionNature and RetractionDate"
        )
    columns = [head.index(name) if name in head else None for name in _COLUMNS]
    reader, rows, day_first = csv.reader(text, delimiter=separator, strict=True), [], False
    try:
        for row in (row for row in reader if "".join(row).strip()):
            cells = ["" if column is None else row[column].strip() for column in columns]
            day_first |= bool((date := _MONTH_FIRST.match(cells[2])) and int(date[1]) > 12)
            if works := held.get(cells[0].lower().rpartition("doi.org/")[2]) or held.get(cells[4]):
                rows.append((skipped + reader.line_num + 1, cells, works))
    except (csv.Error, IndexError):
        raise RecordError(
            f"{path}:{skipped + reader.line_num + 1}: the file is cut short or damaged here; fetch it again"
        ) from None
    if not reader.line_num:
        raise RecordError(f"{path}: the file holds no rows; fetch it again")
    return rows, day_first
