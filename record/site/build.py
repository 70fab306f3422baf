"""Building the site, making again only the pages that read something which has changed."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from record.analysis.quotations import quoted_papers
from record.engine.entries import prune_cached_entries
from record.engine.jobs import JobResults
from record.engine.loader import load
from record.engine.saving import save, saved_snapshot
from record.model.limits import ENTRY_BYTES
from record.model.progress import Progress
from record.render.documents import formula_remarks
from record.render.templates import CUSTOM_STYLE
from record.site.addresses import address_units
from record.site.entries import entry_unit
from record.site.folder import Folder, Staging
from record.site.indexes import index_units, tables_read
from record.site.menu import menu_of
from record.site.pages import Files, Pages, Unit, digest
from record.site.patterns import match_titled_patterns, pattern_units, pattern_warnings
from record.site.publication import Publication, publish
from record.site.search import Shards
from record.store.lock import lock_on
from record.store.parallel import in_parallel
from record.store.stamps import folder_stamp
from record.syntax.decoding import read_text

_SCRIPTS = ("dom", "shards", "query", "tables", "graph", "preview", "search")
# Each asset, with the files among the templates that are joined to make it.
_ASSETS = {
    "style.css": ["style.css", "site/site.css", CUSTOM_STYLE],
    "site.js": [f"site/{name}.js" for name in _SCRIPTS],
}


class Built(NamedTuple):
    files: int
    written: int
    removed: int
    remarks: list[str]
    drafts_left_out: Sequence[str] = ()


class _Output(msgspec.Struct, array_like=True, gc=False):
    """What a unit last made."""

    # A digest of what the unit was given, of the menu, and of the record's own templates.
    inputs: str
    # Its files, each with the signature that it had once it was in place.
    signatures: dict[str, str]
    remarks: list[str]
    # For a search shard, a digest of its Bloom filter, from which the slices are cut.
    filter_digest: str


class _Batch(NamedTuple):
    """What one process made of some units."""

    outputs: dict[str, _Output]
    staged: dict[str, Staging]
    # What the units read did not reach the cache, so it cannot be told when they fall due.
    has_lost_reads: bool


def build(root: Path, target: Path, *, day: str | None, drafts: bool, progress: Progress) -> Built:
    # A past day's entries are not what their files say, so such a site is not cached.
    cache_name = "" if day else f"site-{digest(target.resolve())}"
    publication = _publish_for_one_build(root, cache_name, day=day, drafts=drafts)
    target.mkdir(parents=True, exist_ok=True)
    with lock_on(target):
        folder = Folder(target)
        try:
            built = Site(publication, folder, cache_name).build(progress)
        finally:
            folder.discard()
        save(publication.shown, cache_name)
    return built


def _publish_for_one_build(
    root: Path, cache_name: str, *, day: str | None, drafts: bool
) -> Publication:
    present = load(root, saving="later", cache_entries=True)
    prune_cached_entries(present.cache, [source.digest for source in present.files.values()])
    last_shown = saved_snapshot(present, cache_name) if cache_name else None
    publication = publish(present, day=day, drafts=drafts, last_shown=last_shown)
    # No edit will follow, so the memory of the snapshot that gave the warnings can be freed.
    return publication._replace(with_stubs=publication.shown)


class Site:
    def __init__(self, publication: Publication, folder: Folder, cache_name: str = "") -> None:
        """`cache_name` is that under which the snapshot will be saved, if it will be."""
        self._publication = publication
        self._folder = folder
        self._cache_name = cache_name
        self._record = publication.shown
        # Until the tables are up to date, it is not known which pages are.
        for table in tables_read():
            table.up_to_date(self._record)
        self._stopped_patterns = match_titled_patterns(self._record)
        self._pattern_warnings = pattern_warnings(self._record, publication.warnings)
        # A helper process could not tell this one which versions of the papers it had read.
        for file in quoted_papers.whole(self._record):
            self._record.paper_version(file)
        self._pages = Pages(self._record, menu_of(self._record, publication.warnings))
        self._outputs = JobResults(self._record, "pages", _Output)
        # The cache as a whole is stamped by the code and the built-in templates.
        own_templates = folder_stamp(self._record.root / "templates")
        self._templates_and_menu = digest((own_templates, self._pages.menu))

    def build(self, progress: Progress) -> Built:
        """Makes all that is due. No file changes until all have been made."""
        # Helpers must find the cache ready for their reads.
        if not self._save_reads():
            self._outputs.stop_tracking()
        unit_names: set[str] = set()
        batches = []
        for units in self.stages():
            unit_names.update(unit.name for unit in units)
            due = list(filter(self.is_due, units))
            for batch in self._make_in_parallel(due, progress):
                self._outputs.update(batch.outputs)
                batches.append(batch)
        if any(batch.has_lost_reads for batch in batches):
            self._outputs.stop_tracking()
        progress(1, 1)
        return self.finish(unit_names, written=self._install(batches))

    def stages(self) -> Iterator[list[Unit]]:
        """The units, in stages of which each needs the files of those before it."""
        shards = Shards(self._record)
        # The lists take longest, and should not be left for last.
        units = list(self._list_units())
        # An entry's page is made next to its search shard, so that the entry is loaded once.
        for number, names in enumerate(shards.members):
            units += [self._entry_unit(name) for name in names]
            units.append(shards.unit(number))
        yield units
        filter_digests = [self._outputs[name].filter_digest for name in shards.names()]
        yield [shards.filters(self._folder.first_line, filter_digests)]

    def unit_of(self, file: str) -> Unit | None:
        """The unit that makes a file. None for the search's filters, which need every shard."""
        stem = file.removesuffix(".html").partition("~")[0]
        entry = stem.partition("-on.")[0]
        if entry != stem:
            # A row also makes the pages of its past days under its former ids.
            entry = self._record.resolve(entry) or entry
        if entry in self._record.outlines:
            return self._entry_unit(entry)
        if file.startswith("search/"):
            shard = Shards(self._record).unit_called(file.removesuffix(".js"))
            if shard:
                return shard
        name = "assets" if file in _ASSETS else stem
        for unit in self._list_units():
            if unit.name == name:
                return unit
        return None

    def is_due(self, unit: Unit) -> bool:
        """Whether what it read or was given has changed, or one of its files has been touched."""
        output = self._outputs.current(unit.name)
        if not output or output.inputs != self._inputs_of(unit):
            return True
        on_disk = self._folder.signatures
        return any(on_disk.get(file) != signature for file, signature in output.signatures.items())

    def make_now(self, unit: Unit) -> None:
        if self.is_due(unit):
            batch = self._make_batch([unit])
            self._outputs.update(batch.outputs)
            self._install([batch])

    def files_of(self, unit: Unit) -> list[str]:
        return list(self._outputs[unit.name].signatures)

    def finish(self, unit_names: set[str], written: int = 0) -> Built:
        """Removes the files of all units but these."""
        files: set[str] = set()
        remarks: set[str] = set()
        for output in self._outputs.keep_only(unit_names):
            files.update(output.signatures)
            remarks.update(output.remarks)
        return Built(
            files=len(files),
            written=written,
            remarks=[
                *self._publication.redactions,
                *self._stopped_patterns,
                *sorted(remarks),
                *self._pages.templates.remarks(),
            ],
            removed=self._folder.prune(files),
            drafts_left_out=self._publication.drafts_left_out,
        )

    def _entry_unit(self, name: str) -> Unit:
        return entry_unit(self._pages, name, self._pattern_warnings.get(name, []))

    def _list_units(self) -> Iterator[Unit]:
        """The units that belong to no single entry."""
        yield Unit("assets", self._assets)
        yield from address_units(self._pages)
        yield from pattern_units(self._pages)
        yield from index_units(self._pages, self._publication.warnings)

    def _inputs_of(self, unit: Unit) -> str:
        return digest((self._templates_and_menu, unit.given))

    def _make_in_parallel(self, units: list[Unit], progress: Progress) -> list[_Batch]:
        def make(some_units: Sequence[Unit]) -> list[_Batch]:
            with self._record.cache.held_open():
                batch = self._make_batch(some_units)
                return [batch._replace(has_lost_reads=not self._save_reads())]

        # Small batches share the work evenly, and large ones cost less to hand over.
        batch_size = min(max(len(units) // 64, 4), 64)
        return in_parallel(
            make, units, list[_Batch], batch_size, lambda done: progress(done, len(units))
        )

    def _make_batch(self, units: Sequence[Unit]) -> _Batch:
        batch = _Batch(outputs={}, staged={}, has_lost_reads=False)
        writer = self._pages.writer
        for unit in self._record.with_eviction(units):
            writer.failed_formulas.clear()
            files = self._outputs.run(unit.name, unit.make)
            for file, text in files.items():
                batch.staged[file] = self._folder.stage(file, text)
            batch.outputs[unit.name] = _Output(
                inputs=self._inputs_of(unit),
                signatures=dict.fromkeys(files, ""),
                remarks=formula_remarks(writer),
                filter_digest=digest(unit.shared(files)) if unit.shared else "",
            )
        return batch

    def _save_reads(self) -> bool:
        return bool(self._cache_name) and self._outputs.save_reads(self._cache_name)

    def _install(self, batches: list[_Batch]) -> int:
        """Puts the files in place, notes their signatures, and returns how many were written."""
        staged = {}
        for batch in batches:
            staged.update(batch.staged)
        written = self._folder.install(staged)
        for batch in batches:
            for output in batch.outputs.values():
                for file in output.signatures:
                    output.signatures[file] = self._folder.signatures[file]
        return written

    def _assets(self) -> Files:
        assets = {}
        for name, parts in _ASSETS.items():
            paths = [self._pages.templates.find(part) for part in parts]
            assets[name] = "\n".join(read_text(path, ENTRY_BYTES) for path in paths if path)
        assets["style.css"] = self._pages.templates.fit_to_custom_style(assets["style.css"])
        return assets
