"""`record import`: filing all that the files hold, and leaving the record without errors."""

import copy
from collections.abc import Callable
from pathlib import Path

from record.edit.transaction import Transaction
from record.exchange import tables
from record.exchange.citation import Citation
from record.exchange.filing import Filing
from record.exchange.inputs import Input, read_inputs
from record.exchange.linking import Linker
from record.exchange.notes import NoteFiler
from record.exchange.page import Page
from record.exchange.report import Line, Report
from record.exchange.rows import file_row, row_number
from record.loading.record import Record
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.vocabulary import RELATIONS

Progress = Callable[[int, int], None]
_ROUNDS = 5


def import_paths(
    work: Transaction, paths: list[Path], read: str | None, today: str, progress: Progress
) -> tuple[Report, Record]:
    """Stages the import. Returns its report, and the record as it will be."""
    by_key = (one.id for one in work.record.of_kind("work") if read and one.key == read)
    subject = ids.entry_id(read or "") or next(by_key, "")
    if read and not subject.startswith("LIT-"):
        raise UsageError(f"--work names a work, such as LIT-7; “{read}” does not")
    given = read_inputs(paths, work.record.root, progress)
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


def _file_all(
    filing: Filing, report: Report, given: Input, read: str, refused: dict[tuple[str, int], str], progress: Progress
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
