"""One attempt at filing all the bibliographies, pages and maps of an import."""

import copy
from pathlib import Path
from typing import TYPE_CHECKING

from record.formats.citation import Citation, Fields
from record.importing.bibliography import CitationFiler
from record.importing.filing import Filing
from record.importing.inputs import Input
from record.importing.linking import Linker
from record.importing.maps.comparisons import GridFiler
from record.importing.maps.grids import Grid
from record.importing.maps.lines import MapLine
from record.importing.maps.rows import file_row, given_row_id
from record.importing.movedsections import describe_moved_sections
from record.importing.pages.filer import PageFiler
from record.importing.pages.page import Page
from record.importing.recognising import Arrivals
from record.importing.renumbering import Renumbering
from record.importing.report import Location, Message, Report
from record.importing.slots import origin_with_marks
from record.importing.updating import describe_doubt, update_entry
from record.importing.zotero.filer import ZoteroFiler
from record.model import ids
from record.model.entries import Work
from record.model.origins import is_from_a_page
from record.model.progress import Progress
from record.operations.guarding import CorrectionRule
from record.operations.rename import Rename
from record.operations.transaction import Transaction

if TYPE_CHECKING:
    from record.importing.zotero.library import Item

# A work or row that comes from no page can refer to other entries only if it has one of these.
_REFERRING_FIELDS = frozenset(("sections", "summary", "verdict", *Work.relations()))

_Item = Page | Citation | MapLine | Grid


class Attempt:
    def __init__(
        self, transaction: Transaction, report: Report, *, default_work: str, update: bool
    ) -> None:
        """`default_work` is the work that a note is a reading of, if the note does not say."""
        self._transaction = transaction
        self._report = report
        self._default_work = default_work
        self._filing = Filing(transaction)
        self._page_filer = PageFiler(self._filing, report, default_work=default_work, update=update)
        self._zotero_filer = ZoteroFiler(self._filing, report, update=update)
        self._citation_filer = CitationFiler(self._filing, report, update=update)
        self._grid_filer = GridFiler(self._filing, report, self._citation_filer, update=update)
        # Where in the input each entry came from, by its id.
        self._sources: dict[str, Location] = {}
        # The id of the entry in each file that the attempt has written.
        self._ids_by_path: dict[str, str] = {}

    def run(
        self,
        contents: Input,
        zotero_items: list["Item"],
        refusals: dict[Location, str],
        progress: Progress,
    ) -> None:
        """Puts the input into the transaction, but skips what `refusals` gives a cause for."""
        # Filing a page uses up its front matter, which a later attempt needs whole.
        pages = copy.deepcopy(contents.pages)
        self._reserve_ids_and_keys(contents, zotero_items)
        self._page_filer.expect(pages)

        # Works go first, so that the notes and rows that name them can find them.
        work_pages = [page for page in pages if page.is_work]
        other_pages = [page for page in pages if not page.is_work]
        items: list[_Item] = [
            *work_pages,
            *contents.citations,
            *other_pages,
            *contents.map_lines,
            *contents.grids,
        ]
        self._file_zotero_items(zotero_items, refusals, progress)
        for done, item in enumerate(items):
            progress(done, len(items))
            self._file(item, refusals)
        progress(len(items), len(items))

        self._page_filer.link_supersessions(pages)
        renumbering = self._link_references(pages)
        self._report_placeholders()
        self._ids_by_path = self._filing.stage()
        self._zotero_filer.record_corrections()
        self._citation_filer.record_corrections()
        self._grid_filer.record_changes()
        self._apply_updates(renumbering)
        self._apply_renamings()

    def source_of(self, path: str) -> Location | None:
        """Where in the input the entry in this file of the record came from."""
        if path not in self._ids_by_path:
            return None
        return self._sources.get(self._ids_by_path[path])

    def _reserve_ids_and_keys(self, contents: Input, zotero_items: list["Item"]) -> None:
        """Keeps a new entry from being given an id or a key that the input means for another."""
        taken = self._filing.numbers.taken
        taken.add(self._default_work)
        taken.update(contents.mentioned_ids)
        taken.update(page.given_id for page in contents.pages)
        for line in contents.map_lines:
            if row_id := given_row_id(line):
                taken.add(row_id)
        of_zotero = [item.citation for item in zotero_items]
        citations = contents.citations + of_zotero
        self._filing.arrivals = Arrivals([citation.fields for citation in citations])
        for citation in citations:
            key = citation.fields.get("key", "")
            self._filing.catalogue.reserved_keys.add(key.lower())

    def _file_zotero_items(
        self, zotero_items: list["Item"], refusals: dict[Location, str], progress: Progress
    ) -> None:
        for done, item in enumerate(zotero_items):
            progress(done, len(zotero_items))
            location = Location(item.citation.path)
            if cause := refusals.get(location) or item.citation.problem:
                self._report.skip(location, cause)
            else:
                self._sources.setdefault(self._zotero_filer.file(item), location)

    def _file(self, item: _Item, refusals: dict[Location, str]) -> None:
        location = Location(item.path, item.line)
        if location in refusals:
            self._report.skip(location, refusals[location])
        elif isinstance(item, Page):
            self._page_filer.file(item)
            self._sources[item.filed_id] = location
        elif isinstance(item, MapLine):
            row_id = file_row(self._filing, self._report, item)
            self._sources.setdefault(row_id, location)
        elif isinstance(item, Grid):
            earlier = set(self._filing.new)
            self._grid_filer.file(item)
            self._sources |= dict.fromkeys(self._filing.new.keys() - earlier, location)
        elif item.problem:
            self._report.skip(location, item.problem)
        else:
            work_id = self._citation_filer.file(item)
            self._sources.setdefault(work_id, location)

    def _link_references(self, pages: list[Page]) -> Renumbering:
        """Turns references into ids. This waits until every entry of the input has its id."""
        filing = self._filing
        filed_pages = [page for page in pages if page.filed_id]
        page_ids = {page.filed_id for page in filed_pages}
        ids_by_file_name = {Path(page.path).stem.lower(): page.filed_id for page in filed_pages}
        # Items are matched by their texts, which may themselves name items. So a rough match
        # serves to renumber those names for the real one.
        rough = Renumbering(filing, filed_pages, Linker(filing, ids_by_file_name))
        renumbering = Renumbering(filing, filed_pages, Linker(filing, ids_by_file_name, rough))
        linker = Linker(filing, ids_by_file_name, renumbering)

        for entries in (filing.new, filing.fills, filing.updates):
            # Linking adds placeholders to the new entries, so the loop goes over a copy.
            for entry_id, fields in list(entries.items()):
                may_refer = entry_id in page_ids or not _REFERRING_FIELDS.isdisjoint(fields)
                if may_refer and entry_id in self._sources:
                    entries[entry_id] = self._linked(linker, entry_id, fields)

        # The marks are of the values as they are written, and so with their links in place.
        for entry_id, fields in list(filing.updates.items()):
            model = filing.record.registry.model_of(entry_id)
            if origin_with_marks(model, fields) == filing.record.outlines[entry_id].origin:
                del filing.updates[entry_id]
        for entry_id, fields in filing.new.items():
            if entry_id in page_ids and is_from_a_page(fields.get("origin", "")):
                model = filing.record.registry.model_of(entry_id)
                fields["origin"] = origin_with_marks(model, fields)
        return renumbering

    def _linked(self, linker: Linker, entry_id: str, fields: Fields) -> Fields:
        model = self._filing.record.registry.model_of(entry_id)
        linked, guesses = linker.link(model, fields)
        self._report.add_guesses(self._sources[entry_id], guesses)
        return linked

    def _report_placeholders(self) -> None:
        new = self._filing.new
        placeholders = [entry_id for entry_id in new if "draft" in new[entry_id]]
        self._report.placeholders = sorted(placeholders, key=ids.sort_key)

    def _apply_updates(self, renumbering: Renumbering) -> None:
        """An entry with anything in doubt is left whole, so that no addition can go astray."""
        rule = CorrectionRule(self._transaction)
        for entry_id, fields in self._filing.updates.items():
            record = self._transaction.settle()
            self._ids_by_path[record.path_of(entry_id)] = entry_id
            source = self._sources[entry_id]
            match = renumbering.match(entry_id)
            left = [describe_doubt(entry_id, doubt, rule) for doubt in match.doubts]
            left += describe_moved_sections(record, fields)
            if not left:
                theirs = renumbering.renumbered(fields)
                before = bytes(self._transaction.edit(entry_id))
                left = update_entry(self._transaction, theirs, Path(source.path).name, rule)
                if left or bytes(self._transaction.edit(entry_id)) != before:
                    self._report.updated.append(self._filing.renamings.get(entry_id, entry_id))
                guesses = [f"{entry_id}.{name} was reworded" for name in match.reworded]
                self._report.add_guesses(source, guesses)
            self._report.left += [Message(*source, problem) for problem in left]

    def _apply_renamings(self) -> None:
        for old_id, new_id in self._filing.renamings.items():
            self._transaction.settle()
            renamed = Rename(old_id, new_id).apply(self._transaction)
            self._ids_by_path[renamed.path] = old_id
