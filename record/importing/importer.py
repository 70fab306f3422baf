"""`record import`: filing all that the files hold, and leaving the record without errors."""

import copy
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from record.engine.arguments import find, work_called
from record.engine.snapshot import Snapshot
from record.formats.citation import Citation
from record.importing import tables
from record.importing.attachments import attached_pdf
from record.importing.declaring import declare_settings
from record.importing.filing import Filing
from record.importing.inputs import Input, read_inputs
from record.importing.linking import Linker
from record.importing.luria import declare, luria_around
from record.importing.notes import NoteFiler
from record.importing.page import Page
from record.importing.report import Line, Report
from record.importing.rows import file_row, row_number
from record.importing.updating import update, with_value_marks
from record.importing.vault import import_vault, is_vault
from record.model import ids
from record.model.entries import Work
from record.model.errors import RecordError, UsageError, argument
from record.model.kinds import WORK
from record.operations.transaction import Transaction

Progress = Callable[[int, int], None]
_ROUNDS = 5


@dataclass(frozen=True)
class Import:
    paths: list[Path]
    # The work that a note is a reading of, where it does not say.
    work: str | None = None
    progress: Progress = lambda *_: None
    # Take what has changed in notes that were imported before.
    update: bool = False

    def apply(self, work: Transaction) -> Report:
        pdfs = [path for path in self.paths if path.suffix.lower() == ".pdf" and not path.is_dir()]
        vaults = list(filter(is_vault, self.paths))
        report = self._file_texts(
            work, [path for path in self.paths if path not in (*pdfs, *vaults)]
        )
        for path in vaults:
            import_vault(work, path, report, self.progress)
        for path in pdfs:
            from record.importing.marked import import_highlights

            record = work.settle()
            import_highlights(
                work, path, find(record, self.work, WORK) if self.work else "", report
            )
        return report

    def _file_texts(self, work: Transaction, paths: list[Path]) -> Report:
        subject, (given, remarks) = self._work_read(work.record), self._read(work, paths)
        # An entry that would leave the record with an error is left out, and the rest filed again without it.
        refused: dict[tuple[str, int], str] = {}
        for _ in range(_ROUNDS):
            work.reset()
            report, filing = Report(guessed=list(remarks)), Filing(work)
            places = _file_all(
                filing,
                report,
                given,
                NoteFiler(filing, report, subject, update=self.update),
                refused,
                self.progress,
            )
            held = filing.stage()
            for name, fields in filing.updates.items():
                work.settle()
                held[work.record.path_of(name)], source = name, Path(places[name][0]).name
                report.updated.append(name)
                report.left += [
                    Line(*places[name], message) for message in update(work, name, fields, source)
                ]
            if not (gained := work.gained_errors()):
                return report
            refused |= {
                places[held[one.path]]: one.message
                for one in gained
                if held.get(one.path) in places
            }
        raise RecordError(
            f"nothing was written, since the import would add an error: {gained[0].path}: {gained[0].message}"
        )

    def _read(self, work: Transaction, paths: list[Path]) -> tuple[Input, list[Line]]:
        """A luria record is declared first, and gives only its entries, and not the pages that it generates."""
        records = {luria.path: luria for path in paths if (luria := luria_around(path))}
        files = {luria.path: list(luria.entry_files()) for luria in records.values()}
        chosen = []
        for path in paths:
            inside = (
                [
                    one
                    for found in files.values()
                    for one in found
                    if one.is_relative_to(path.resolve())
                ]
                if path.is_dir()
                else []
            )
            chosen += [path / one.relative_to(path.resolve()) for one in inside] or [path]
        prefixes = (
            *work.record.registry.prefixes,
            *(one for luria in records.values() for one in luria.schemes if one.isalpha()),
        )
        given, remarks = (
            read_inputs(chosen, work.record.root, tuple(dict.fromkeys(prefixes)), self.progress),
            [],
        )
        for luria in records.values():
            own = set(files[luria.path])
            if pages := [
                page for page in given.pages if page.given and Path(page.path).resolve() in own
            ]:
                declare(luria, pages)
                declare_settings(work, luria.settings)
                remarks += [
                    Line(os.path.relpath(luria.path), 1, remark) for remark in luria.remarks
                ]
        return given, remarks

    def _work_read(self, record: Snapshot) -> str:
        subject = ids.entry_id(self.work or "") or work_called(record, self.work or "") or ""
        if self.work and not WORK.names(subject):
            raise UsageError(
                f"{argument('work')} names a work, such as LIT-7; “{self.work}” does not"
            )
        return subject


def _file_all(
    filing: Filing,
    report: Report,
    given: Input,
    markdown: NoteFiler,
    refused: dict[tuple[str, int], str],
    progress: Progress,
) -> dict[str, tuple[str, int]]:
    """Returns where in the input each entry came from."""
    pages, places = copy.deepcopy(given.pages), dict[str, tuple[str, int]]()
    filing.numbers.taken.update(
        given.named,
        (page.given for page in pages),
        filter(None, map(row_number, given.lines)),
        [markdown.read],
    )
    filing.reserved = {citation.fields.get("key", "").lower() for citation in given.citations}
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
            fields = msgspec.to_builtins(item.fields)
            if pdf := attached_pdf(
                fields.get("extra", {}).get("file", ""), Path(item.path), filing.record.root
            ):
                fields["file"] = pdf
            name, is_new, remark = filing.file_work(fields)
            report.count(is_new)
            report.guess(*place, item.guesses if is_new else [])
            report.problems += [Line(*place, remark)] * bool(remark)
            places.setdefault(name, place)
        else:
            places[file_row(filing, report, item)] = place
    progress(len(items), len(items))
    markdown.link_supersessions(pages)
    linker = Linker(
        filing, {Path(page.path).stem.lower(): page.name for page in pages if page.name}
    )
    from_pages = {page.name for page in pages}
    for group in (filing.new, filing.fills, filing.updates):
        for name, fields in list(group.items()):
            model = filing.record.registry.model_of(name)
            if name in places and (
                name in from_pages
                or fields.keys() & {"sections", "summary", "verdict", *Work.relations()}
            ):
                group[name] = linker.link(model, fields)
                report.guess(*places[name], linker.guesses)
                linker.guesses = []
            if group is filing.new and "-" in fields.get("origin", "") and name in from_pages:
                group[name] = with_value_marks(model, group[name])
    report.placeholders = sorted(
        (name for name, fields in filing.new.items() if "draft" in fields), key=ids.sort_key
    )
    return places
