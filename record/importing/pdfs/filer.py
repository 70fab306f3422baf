"""Filing each PDF as the paper of a work that is held, or of a new one."""

import os
from pathlib import Path

from record.formats.citation import Fields
from record.importing.catalogue import work_outline
from record.importing.filing import Filing
from record.importing.pdfs.links import is_a_copy, paper_of, real_path, works_by_paper
from record.importing.pdfs.recognising import holders_of, works_that_fit
from record.importing.pdfs.titlepage import TitlePage, TitlePages
from record.importing.report import Location, Report
from record.importing.works import add_work
from record.model.errors import RecordError
from record.model.kinds import WORK
from record.model.origins import work_origin
from record.operations.transaction import Transaction
from record.papers.values import PaperError
from record.store.portable import posix_path_from
from record.text.plain import listing, shorten

# What each guessed field is called in a report.
_GUESSED = {
    "title": "title",
    "authors": "authors",
    "published": "date",
    "doi": "DOI",
    "arxiv": "arXiv id",
}
_WIDTH_OF_A_TITLE = 100


class PdfFiler:
    def __init__(
        self, transaction: Transaction, report: Report, pages: TitlePages, *, update: bool
    ) -> None:
        """`pages` has every PDF that will be filed, except those that are a work's `file`."""
        self._filing = Filing(transaction)
        self._root = transaction.record.root
        self._report = report
        self._pages = pages
        self._update = update
        self._linked = works_by_paper(transaction.record)

    def file(self, path: Path, work_id: str = "") -> None:
        """Without `work_id` the work is recognised, or made. A PDF that is neither is skipped."""
        location = Location(str(path))
        try:
            work_id = self._file(path, work_id, location)
        except RecordError as error:
            self._report.skip(location, str(error))
            return
        self._report.works_of_pdfs[str(path)] = work_id

    def finish(self) -> None:
        self._filing.stage()

    def _file(self, path: Path, work_id: str, location: Location) -> str:
        linked = self._linked.get(os.path.realpath(path), [])
        if linked and not work_id:
            return _only(linked)
        # A scan has no first page to read, but needs none when the person has named its work.
        is_a_named_scan = bool(work_id) and self._is_a_scan(path)
        if not linked and not is_a_named_scan:
            page = self._title_page(path)
            if not work_id:
                fitting = works_that_fit(self._filing, path, page)
                if not fitting:
                    return self._add(path, page, location)
                work_id = _only(fitting)
        self._link(work_id, path, location)
        return work_id

    def _is_a_scan(self, path: Path) -> bool:
        page = self._pages.get(path)
        return isinstance(page, PaperError) and page.reason == "scan"

    def _title_page(self, path: Path) -> TitlePage:
        page = self._pages.get(path)
        if page is None:
            raise RecordError("its work changed while the PDFs were read; import it again")
        if isinstance(page, PaperError):
            raise page
        return page

    def _add(self, path: Path, page: TitlePage, location: Location) -> str:
        filing = self._filing
        fields = dict(page.fields)
        if holders := holders_of(filing, fields.get("doi", "")):
            self._report.add_problem(
                location,
                f"it prints the DOI of {listing(holders)} but not the title, so it is filed apart; "
                "if they are one work, see `record combine`",
            )
            del fields["doi"]
        guess = _guess(fields, page)
        fields["file"] = posix_path_from(self._root, path)
        fields["origin"] = work_origin(work_outline(page.fields))
        work_id = add_work(filing, filing.numbers.next(WORK), fields).id
        self._report.count_added(location)
        self._report.add_guesses(location, [guess])
        title = shorten(fields["title"], _WIDTH_OF_A_TITLE)
        self._report.add_outcome(location, f"the new work {work_id}, “{title}”")
        return work_id

    def _link(self, work_id: str, path: Path, location: Location) -> None:
        """Makes the PDF the work's `file`, unless the work has one."""
        filing = self._filing
        if self._is_its_paper(work_id, path):
            return
        if work_id not in filing.new:
            # This refuses a file that has errors.
            filing.transaction.edit(work_id)
        held = paper_of(self._filing, work_id)
        is_missing = not os.path.isfile(real_path(self._root, held))
        if not held or (is_missing and self._update):
            filing.pending(work_id)["file"] = posix_path_from(self._root, path)
            self._report.add_outcome(location, f"the paper of {work_id}")
        elif is_missing:
            self._report.leave(
                location,
                f"it is {work_id}, whose file {held} is missing; "
                "to take this one, import it with --update",
            )
        elif is_a_copy(filing, work_id, path):
            self._report.add_outcome(location, f"a copy of {held}, the paper of {work_id}")
        else:
            self._report.add_problem(
                location,
                f"{work_id} keeps its file {held}, and the quotations are checked against that",
            )

    def _is_its_paper(self, work_id: str, path: Path) -> bool:
        held = paper_of(self._filing, work_id)
        return bool(held) and real_path(self._root, held) == os.path.realpath(path)


def _only(work_ids: list[str]) -> str:
    if len(work_ids) > 1:
        raise RecordError(
            f"it may be {listing(work_ids, 'or')}; import it alone, and name the work with --work"
        )
    return work_ids[0]


def _guess(fields: Fields, page: TitlePage) -> str:
    if not page.prints_its_title:
        return "no title could be read, so the file's name stands for it"
    guessed = [name for field, name in _GUESSED.items() if field in fields]
    return f"the {listing(guessed)}, from the first page"
