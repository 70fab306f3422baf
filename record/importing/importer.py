"""`record import`: filing all that the files hold, and leaving the record without errors."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from record.formats.citation import Citation
from record.importing import tables
from record.importing.filing import Filing
from record.importing.inputs import Input, read_inputs
from record.importing.linking import Linker
from record.importing.notes import NoteFiler
from record.importing.page import Page
from record.importing.report import Line, Report
from record.importing.rows import file_row, row_number
from record.model import ids
from record.model.entries import Work
from record.model.errors import RecordError, UsageError, argument
from record.model.kinds import WORK
from record.operations.transaction import Transaction
from record.workspace.arguments import find, work_called
from record.workspace.snapshot import Snapshot

Progress = Callable[[int, int], None]
_ROUNDS = 5


@dataclass(frozen=True)
class Import:
    paths: list[Path]
    # The work that a note is a reading of, where it does not say.
    work: str | None = None
    progress: Progress = lambda *_: None

    def apply(self, work: Transaction) -> Report:
        pdfs = [path for path in self.paths if path.suffix.lower() == ".pdf" and not path.is_dir()]
        report = self._file_texts(work, [path for path in self.paths if path not in pdfs])
        for path in pdfs:
            from record.importing.marked import import_highlights

            record = work.settle()
            import_highlights(work, path, find(record, self.work, WORK) if self.work else "", report)
        return report

    def _file_texts(self, work: Transaction, paths: list[Path]) -> Report:
        subject, given = self._work_read(work.record), read_inputs(paths, work.record.root, self.progress)
        # An entry that would leave the record with an error is left out, and the rest filed again without it.
        refused: dict[tuple[str, int], str] = {}
        for _ in range(_ROUNDS):
            work.reset()
            report, filing = Report(), Filing(work)
            places = _file_all(filing, report, given, subject, refused, self.progress)
            held = filing.stage()
            if not (gained := work.gained_errors()):
                return report
            refused |= {places[held[one.path]]: one.message for one in gained if held.get(one.path) in places}
        raise RecordError(
            f"nothing was written, since the import would add an error: {gained[0].path}: {gained[0].message}"
        )

    def _work_read(self, record: Snapshot) -> str:
        subject = ids.entry_id(self.work or "") or work_called(record, self.work or "") or ""
        if self.work and not WORK.names(subject):
            raise UsageError(f"{argument('work')} names a work, such as LIT-7; “{self.work}” does not")
        return subject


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
            if name in places and fields.keys() & {"sections", "summary", "claims", "verdict", *Work.relations()}:
                group[name] = linker.link(fields)
                report.guess(*places[name], linker.guesses)
                linker.guesses = []
    report.placeholders = sorted((name for name, fields in filing.new.items() if "draft" in fields), key=ids.sort_key)
    return places
