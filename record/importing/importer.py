"""The operation behind `record import`. It files what the files hold, and adds no error."""

import copy
import os
from dataclasses import dataclass
from pathlib import Path

from record.engine.naming import find, work_called
from record.engine.snapshot import Snapshot
from record.importing.attempt import Attempt
from record.importing.inputs import Input, read_inputs
from record.importing.luria.config import LuriaRecord, find_luria_records
from record.importing.luria.declaring import declare_luria_record
from record.importing.pdfs.links import works_by_paper
from record.importing.report import Location, Report
from record.importing.sources import Sources
from record.importing.vault import import_vault
from record.model import ids
from record.model.errors import RecordError, UsageError, argument
from record.model.kinds import WORK
from record.model.progress import Progress, ignore_progress
from record.operations.transaction import Transaction
from record.text.plain import count

# Leaving out one entry can cause an error in another, so several attempts may be needed.
_MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class Import:
    sources: Sources
    # The work that a note or a PDF is a reading of, for those that do not say.
    work: str | None = None
    progress: Progress = ignore_progress
    # Whether to take what has changed in notes and in Zotero since they were imported.
    update: bool = False

    def apply(self, transaction: Transaction) -> Report:
        sources = self.sources
        report = self._import_texts(transaction, sources.texts)
        for vault in sources.vaults:
            import_vault(transaction, vault, report, self.progress)
        if sources.named_pdfs or sources.other_pdfs:
            self._import_pdfs(transaction, report)
        if sources.named_pdfs or sources.libraries:
            self._import_highlights(transaction, report)
        report.count_matched_pdfs()
        for folder, pdfs in sources.pdfs_among_texts.items():
            _report_pdfs_left(transaction.settle(), folder, pdfs, report)
        return report

    def _import_texts(self, transaction: Transaction, paths: list[Path]) -> Report:
        """Imports bibliographies, notes and maps together, since they may refer to each other.

        An entry that would give the record an error is refused, and the rest are filed again.
        """
        default_work = self._default_work(transaction.record)
        contents, luria_report = self._read(transaction, paths)
        zotero_items = []
        for library in self.sources.libraries:
            zotero_items += library.items
        refusals: dict[Location, str] = {}
        for _ in range(_MOST_ATTEMPTS):
            transaction.reset()
            report = copy.deepcopy(luria_report)
            attempt = Attempt(transaction, report, default_work=default_work, update=self.update)
            attempt.run(contents, zotero_items, refusals, self.progress)
            errors = transaction.gained_errors()
            if not errors:
                return report
            for error in errors:
                if location := attempt.source_of(error.path):
                    refusals[location] = error.message
        raise RecordError(
            "nothing was written, since the import would add an error: "
            f"{errors[0].path}: {errors[0].message}"
        )

    def _read(self, transaction: Transaction, paths: list[Path]) -> tuple[Input, Report]:
        """Reads the files, and declares the kinds of any luria record that they belong to.

        Also returns the report on making those declarations.
        """
        luria_records = find_luria_records(paths)
        prefixes = list(transaction.record.registry.prefixes)
        given_ids: dict[Path, str] = {}
        for luria in luria_records:
            prefixes += luria.prefixes
            given_ids |= luria.entry_ids
        contents = read_inputs(
            _without_generated_pages(paths, luria_records),
            root=transaction.record.root,
            prefixes=tuple(dict.fromkeys(prefixes)),
            given_ids=given_ids,
            progress=self.progress,
        )
        report = Report()
        for luria in luria_records:
            declare_luria_record(transaction, luria, contents.pages, report)
        return contents, report

    def _default_work(self, record: Snapshot) -> str:
        """The id that `work` stands for. No entry need have it yet."""
        if not self.work:
            return ""
        work_id = ids.entry_id(self.work) or work_called(record, self.work, field="work") or ""
        if not WORK.names(work_id):
            raise UsageError(
                f"{argument('work')} names a work, such as LIT-7; “{self.work}” does not",
                field="work",
            )
        return work_id

    def _import_pdfs(self, transaction: Transaction, report: Report) -> None:
        # The PDF reader is slow to load, and most imports have no PDF.
        from record.importing.pdfs.filer import PdfFiler

        record = transaction.settle()
        work_id = ""
        if self.work and self.sources.named_pdfs:
            work_id = find(record, self.work, WORK, field="work")
        filer = PdfFiler(transaction, report, self.sources.title_pages, update=self.update)
        for pdf in self.sources.named_pdfs:
            filer.file(pdf, work_id)
        for pdf in self.sources.other_pdfs:
            filer.file(pdf)
        filer.finish()

    def _import_highlights(self, transaction: Transaction, report: Report) -> None:
        from record.importing.highlights import HighlightFiler
        from record.importing.zotero.readings import file_highlights, report_what_is_absent

        filer = HighlightFiler(transaction, report, update=self.update)
        for library in self.sources.libraries:
            report_what_is_absent(library, list(transaction.record.works()), report)
            file_highlights(library, filer, report)
        named_pdfs = self.sources.named_pdfs
        for done, pdf in enumerate(named_pdfs, 1):
            if work_id := report.works_of_pdfs.get(str(pdf)):
                filer.file_from_pdf(work_id, pdf)
            self.progress(done, len(named_pdfs))


def _report_pdfs_left(record: Snapshot, folder: Path, pdfs: list[Path], report: Report) -> None:
    if not pdfs:
        return
    linked = works_by_paper(record)
    left = []
    for pdf in pdfs:
        if os.path.realpath(pdf) not in linked and str(pdf) not in report.works_of_pdfs:
            left.append(pdf)
    if left:
        report.add_outcome(
            Location(str(folder)),
            f"passed over {count(len(left), 'PDF')}, since the folder holds more than PDFs; "
            f"name those that are papers, such as {left[0].parent / '*.pdf'}",
        )


def _without_generated_pages(paths: list[Path], luria_records: list[LuriaRecord]) -> list[Path]:
    """Replaces a folder that holds luria's entries with their files.

    Its other Markdown files are pages that luria generates from the entries.
    """
    entry_files: list[Path] = []
    for luria in luria_records:
        entry_files += luria.entry_ids

    chosen = []
    for path in paths:
        inside = []
        if path.is_dir():
            folder = path.resolve()
            for file in entry_files:
                if file.is_relative_to(folder):
                    # The report names a file by the path that the user typed.
                    inside.append(path / file.relative_to(folder))
        chosen += inside or [path]
    return chosen
