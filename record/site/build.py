"""Building the site, making again only the pages that read something which has changed."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from record.engine.kept import as_kept, keep
from record.engine.loader import load
from record.engine.sets import Pile
from record.engine.shelf import temporary_shelf
from record.engine.snapshot import LARGE, Snapshot
from record.model.limits import ENTRY_BYTES
from record.render.documents import formula_remarks
from record.render.templates import BUILT_IN, CUSTOM_STYLE
from record.site.addresses import address_units
from record.site.entries import entry_unit
from record.site.folder import Folder
from record.site.indexes import index_units, tables_read
from record.site.ledger import Ledger, Made
from record.site.pages import Files, Pages, Unit, digest
from record.site.publication import Publication, publish
from record.site.search import Shards
from record.store.cache import Cache, code_stamp
from record.store.lock import lock_on
from record.store.parallel import apart, in_parallel
from record.syntax.decoding import read_text

Progress = Callable[[int, int], None]
_ASSETS = {
    "style.css": ("style.css", "site/site.css", CUSTOM_STYLE),
    "site.js": tuple(
        f"site/{name}.js" for name in ("dom", "shards", "tables", "graph", "preview", "search")
    ),
}


class Built(NamedTuple):
    files: int
    written: int
    removed: int
    remarks: list[str]
    drafts_left_out: Sequence[str] = ()


class _Batch(NamedTuple):
    made: dict[str, Made]
    # Of each file, as `Folder.stage` gave it.
    states: dict[str, str]
    reads: list[Pile]


def build(root: Path, target: Path, *, day: str | None, drafts: bool, progress: Progress) -> Built:
    # A past day's entries are not what their files say, so nothing of such a site is kept.
    name = "" if day else f"site-{digest(target.resolve())}"

    def published() -> Publication:
        present = load(root, keeping="later", shelf=shelf)
        publication = publish(
            present, day=day, drafts=drafts, shown_before=as_kept(present, name) if name else None
        )
        # No save will follow, so the memory of what was judged can go.
        return publication._replace(judged=publication.shown)

    with temporary_shelf() as shelf:
        if name and _is_large_and_new(root, name):
            apart(lambda: keep(_with_its_tables(published().shown), name))
        return _build(published(), target, name, progress)


def _is_large_and_new(root: Path, name: str) -> bool:
    """Preparing 20,000 files leaves a process at 310 MB, and each helper too. Starting from the cache takes 120 MB."""
    cache = Cache(root)
    return (
        not cache.holds(name)
        and sum(len(files) for _, _, files in os.walk(root / "notes")) > LARGE
        and cache.prepare()
    )


def _with_its_tables(record: Snapshot) -> Snapshot:
    """They must be up to date before it is known which pages are."""
    for table in tables_read():
        table.up_to_date(record)
    return record


def _build(publication: Publication, target: Path, name: str, progress: Progress) -> Built:
    target.mkdir(parents=True, exist_ok=True)
    with lock_on(target):
        folder = Folder(target)
        try:
            built = Site(publication, folder).build(progress)
        finally:
            folder.discard()
        keep(publication.shown, name)
    return built


class Site:
    def __init__(self, publication: Publication, folder: Folder) -> None:
        self._publication, self._folder = publication, folder
        self._record = record = _with_its_tables(publication.shown)
        self._pages, self._ledger = Pages(record), Ledger(record)
        self._stamp = code_stamp(
            "views", "render", "site", "history", "formats", BUILT_IN, record.root / "templates"
        )

    def build(self, progress: Progress) -> Built:
        """No file changes until all have been made."""
        names, states = set[str](), dict[str, str]()
        for units in self.stages():
            names.update(unit.name for unit in units)
            states |= self._make(list(filter(self.is_due, units)), progress)
        progress(1, 1)
        return self.finish(names, written=self._install(states))

    def stages(self) -> Iterator[list[Unit]]:
        """Each needs the files of those before it. An entry's page comes with its shard, so that it is read once."""
        shards = Shards(self._record)
        entries = (
            unit
            for number, names in enumerate(shards.members)
            for unit in (*(entry_unit(self._pages, name) for name in names), shards.unit(number))
        )
        # The longest units are lists, and should not be left for last.
        yield [*self._lists(), *entries]
        yield [
            shards.filters(
                self._folder.first_line, [self._ledger.seal_of(one) for one in shards.names()]
            )
        ]

    def unit_of(self, file: str) -> Unit | None:
        """The one that would make a page. Not the search's filters, which need every shard."""
        stem = file.removesuffix(".html").partition("~")[0]
        if (entry := stem.partition("-on.")[0]) in self._record.outlines:
            return entry_unit(self._pages, entry)
        if file.startswith("search/") and (
            shard := Shards(self._record).unit_called(file.removesuffix(".js"))
        ):
            return shard
        name = "assets" if file in _ASSETS else stem
        return next((unit for unit in self._lists() if unit.name == name), None)

    def is_due(self, unit: Unit) -> bool:
        last = self._ledger.still_true(unit.name)
        if not last or last.given != self._given(unit):
            return True
        return any(self._folder.marks.get(name) != mark for name, mark in last.marks.items())

    def make_now(self, unit: Unit) -> None:
        if self.is_due(unit):
            self._install(self._make([unit], lambda *_: None))

    def files_of(self, unit: Unit) -> list[str]:
        return list(self._ledger.made[unit.name].marks)

    def finish(self, names: set[str], written: int = 0) -> Built:
        """Removes the files of all units but these."""
        made = self._ledger.keep_only(names)
        wanted = {name for one in made for name in one.marks}
        remarks = [
            *sorted({remark for one in made for remark in one.remarks}),
            *self._pages.templates.remarks(),
        ]
        return Built(
            len(wanted),
            written,
            self._folder.prune(wanted),
            remarks,
            self._publication.drafts_left_out,
        )

    def _lists(self) -> Iterator[Unit]:
        yield Unit("assets", self._assets)
        yield from address_units(self._pages)
        yield from index_units(self._pages, self._publication.warnings)

    def _given(self, unit: Unit) -> str:
        return digest((self._stamp, unit.given)) if unit.given else self._stamp

    def _make(self, units: list[Unit], progress: Progress) -> dict[str, str]:
        memo, places = self._record.memo, {unit.name: at for at, unit in enumerate(units)}

        def make_run(run: Sequence[Unit]) -> list[_Batch]:
            progress(places[run[0].name], len(units))
            batch = _Batch({}, {}, [])
            for unit in self._record.with_eviction(run):
                self._make_one(unit, batch)
            batch.reads.extend(memo.hand_over())
            return [batch]

        states, earlier_reads = dict[str, str](), memo.hand_over()
        try:
            for batch in in_parallel(
                make_run, units, list[_Batch], run=min(max(len(units) // 64, 4), 64)
            ):
                self._ledger.enter(batch.made, batch.reads)
                states |= batch.states
        except BaseException:
            # What was read for the values of this attempt is lost, so they could never be found stale.
            memo.values.clear()
            raise
        finally:
            memo.take_over(earlier_reads)
        return states

    def _make_one(self, unit: Unit, batch: _Batch) -> None:
        writer = self._pages.writer
        writer.failed_formulas.clear()
        files = self._ledger.watch(unit.name, unit.make)
        batch.states.update({name: self._folder.stage(name, text) for name, text in files.items()})
        seal = digest(unit.seal(files)) if unit.seal else ""
        batch.made[unit.name] = Made(
            self._given(unit), dict.fromkeys(files, ""), formula_remarks(writer), seal
        )

    def _install(self, states: dict[str, str]) -> int:
        written = self._folder.install(states)
        self._ledger.note_marks(self._folder.marks)
        return written

    def _assets(self) -> Files:
        paths = {
            name: filter(None, map(self._pages.templates.find, sources))
            for name, sources in _ASSETS.items()
        }
        return {
            name: "\n".join(read_text(path, ENTRY_BYTES) for path in found)
            for name, found in paths.items()
        }
