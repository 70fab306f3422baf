"""`record import`: tell each file's kind, read it, and file what it holds."""

import copy
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from record.edit.transaction import Transaction
from record.exchange import bibtex, csl, ris, tables
from record.exchange.citation import Citation
from record.exchange.filing import Filing
from record.exchange.linking import Linker
from record.exchange.notes import NoteFiler
from record.exchange.page import Page, read_page
from record.exchange.report import Line, Report
from record.exchange.rows import file_row, row_number
from record.loading.decoding import UnreadableError, read_bytes, read_text
from record.loading.record import Record
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.limits import ENTRY_BYTES, IMPORT_BYTES, too_large
from record.model.vocabulary import RELATIONS

Progress = Callable[[int, int], None]
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_NOTES = (".md", ".markdown", ".txt")
_KNOWN = (*_WORKBOOKS, *_NOTES, ".bib", ".bibtex", ".biblatex", ".ris", ".nbib", ".json", ".csv", ".tsv")
_ROUNDS = 5


@dataclass
class _Input:
    citations: list[Citation] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    lines: list[tables.MapLine] = field(default_factory=list)
    # Numbered ids that the text names, which no new entry may take.
    named: set[str] = field(default_factory=set)


def import_paths(
    work: Transaction, paths: list[Path], read: str | None, today: str, progress: Progress
) -> tuple[Report, Record]:
    """Stages the import. Returns its report, and the record as it will be."""
    by_key = (one.id for one in work.record.of_kind("work") if read and one.key == read)
    subject = ids.entry_id(read or "") or next(by_key, "")
    if read and not subject.startswith("LIT-"):
        raise UsageError(f"--work names a work, such as LIT-7; “{read}” does not")
    given = _read_all(list(_files(paths, work.record.root)), progress)
    # An entry that would leave the record with an error is left out, and the rest filed again without it.
    refused: dict[tuple[str, int], str] = {}
    for _ in range(_ROUNDS):
        work.reset()
        report, filing = Report(), Filing(work, today)
        places = _file_all(filing, report, given, subject, refused, progress)
        held = filing.stage()
        after, gained = work.preview()
        if not gained:
            return report, after
        refused |= {places[held[one.path]]: one.message for one in gained if held.get(one.path) in places}
    raise RecordError(
        f"nothing was written, since the import would add an error: {gained[0].path}: {gained[0].message}"
    )


def _files(paths: list[Path], root: Path) -> Iterator[Path]:
    seen = set[Path]()
    for path in paths:
        found = [path] if not path.is_dir() else []
        for folder, children, names in os.walk(path):
            own = [root / "schemas", root / "templates"]
            children[:] = sorted(
                one for one in children if one[0] not in "._" and Path(folder, one).resolve() not in own
            )
            wanted = (name for name in sorted(names) if name[0] not in "._~" and name.lower() != "readme.md")
            found += [Path(folder, name) for name in wanted if name.lower().endswith(_KNOWN)]
        if not found:
            raise RecordError(f"{path} holds nothing that can be imported")
        for file in found:
            if (real := Path(os.path.realpath(file))) not in seen:
                seen.add(real)
                yield file


def _read_all(files: list[Path], progress: Progress) -> _Input:
    given, bibs = _Input(), dict[str, str]()
    for done, file in enumerate(files):
        progress(done, len(files))
        try:
            if not file.is_file():
                raise UnreadableError("this is not a regular file")
            _read(file, given, bibs)
        except UnreadableError as error:
            given.citations.append(Citation(str(file), error.line, problem=str(error)))
    expected = sum(text.count("\n@") + 1 for text in bibs.values())
    for done, citation in enumerate(bibtex.read_bibtex(bibs)):
        progress(done, expected)
        given.citations.append(citation)
    order = {str(file): index for index, file in enumerate(files)}
    given.citations.sort(key=lambda citation: order[citation.path])
    return given


def _read(file: Path, given: _Input, bibs: dict[str, str]) -> None:
    path, suffix = str(file), file.suffix.lower()
    text = "" if suffix in _WORKBOOKS else read_text(file, IMPORT_BYTES)
    is_markdown = suffix in (".md", ".markdown")
    if suffix in (*_WORKBOOKS, ".csv", ".tsv"):
        lines = (
            tables.read_csv(path, text)
            if suffix not in _WORKBOOKS
            else tables.read_workbook(path, read_bytes(file, IMPORT_BYTES))
        )
        if not lines:
            raise UnreadableError(tables.NO_HEADER)
        given.lines += lines
    elif (not is_markdown and re.match(r'\s*(?:\[\s*[{\]]|\{\s*")', text)) or (suffix == ".json" and text.strip()):
        given.citations += csl.read_csl(path, text)
    elif not is_markdown and ris.MEDLINE_START.search(text):
        given.citations += ris.read_medline(path, text)
    elif not is_markdown and ris.RIS_START.search(text):
        given.citations += ris.read_ris(path, text)
    elif not is_markdown and re.search(r"(?m)^\s{0,20}@\w+\s*[{(]", text):
        bibs[path] = text
    elif suffix in _NOTES:
        if len(text) > ENTRY_BYTES:
            raise UnreadableError(too_large(ENTRY_BYTES))
        page = read_page(path, text)
        is_reading = page.given or page.text.claims or {"citekey", "paper", "doi", "authors"} & page.text.front.keys()
        lines = (
            []
            if is_reading
            else tables.read_markdown_map(path, text) or (tables.read_csv(path, text) if "\t" in text[:500] else [])
        )
        given.lines += lines
        given.pages += [] if lines else [page]
    else:
        raise UnreadableError("no entry was found; this is not BibTeX, RIS, MEDLINE, CSL-JSON, a note or a map")
    if suffix in (*_NOTES, ".csv", ".tsv"):
        given.named.update(filter(None, map(ids.entry_id, re.findall(r"(?<![\w-])(?:LIT|NOTE|ROW)-\d+", text))))


def _file_all(
    filing: Filing, report: Report, given: _Input, read: str, refused: dict[tuple[str, int], str], progress: Progress
) -> dict[str, tuple[str, int]]:
    """Returns where in the input each entry came from."""
    pages, places = copy.deepcopy(given.pages), dict[str, tuple[str, int]]()
    filing.numbers.taken.update(
        given.named, (page.given for page in pages), filter(None, map(row_number, given.lines)), [read]
    )
    filing.reserved = {citation.fields.get("key", "").lower() for citation in given.citations}
    markdown = NoteFiler(filing, report, read)
    works = [page for page in pages if page.is_work]
    items: list[Page | Citation | tables.MapLine] = [
        *works,
        *given.citations,
        *(page for page in pages if not page.is_work),
        *given.lines,
    ]
    for done, item in enumerate(items):
        progress(done, len(items))
        place = item.path, getattr(item, "line", 1)
        if cause := refused.get(place) or getattr(item, "problem", ""):
            report.skip(*place, cause)
        elif isinstance(item, Page):
            markdown.file(item)
            places[item.name] = place
        elif isinstance(item, Citation):
            name, is_new, remark = filing.file_work(copy.deepcopy(item.fields))
            report.count(is_new)
            report.guess(*place, item.guesses if is_new else [])
            report.problems += [Line(*place, remark)] * bool(remark)
            places.setdefault(name, place)
        else:
            places[file_row(filing, report, item)] = place
    progress(len(items), len(items))
    markdown.link_supersessions(pages)
    linker = Linker(filing, {Path(page.path).stem.lower(): page.name for page in pages if page.name})
    for group in (filing.new, filing.fills):
        for name, fields in list(group.items()):
            if name in places and fields.keys() & {"sections", "summary", "claims", "verdict", *RELATIONS}:
                group[name] = linker.link(fields)
                report.guess(*places[name], linker.guesses)
                linker.guesses = []
    report.placeholders = sorted((name for name, fields in filing.new.items() if "draft" in fields), key=ids.sort_key)
    return places
