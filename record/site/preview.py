"""The site of a record that is being edited.

A page is made when it is asked for, and the rest are made in quiet moments.
"""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from record.analysis.quotations import quoted_papers
from record.engine.loader import load, with_paths_read_again
from record.engine.snapshot import Snapshot
from record.papers.paths import path_of_paper
from record.site.build import Built, Site
from record.site.folder import Folder
from record.site.publication import Publication, publish
from record.site.search import is_cut_from_the_shards


class Preview:
    """Its methods may be called from several threads, which take turns."""

    def __init__(self, root: Path, folder: Path, *, drafts: bool) -> None:
        # The real paths of the papers and the linked entry files, which may lie outside notes/.
        self.also_read: set[str] = set()
        self._linked_entry_files: set[str] = set()
        self._root = root
        self._drafts = drafts
        self._folder = Folder(folder)
        self._present: Snapshot | None = None
        self._publication: Publication | None = None
        # None while the record has a fault that stops the site.
        self._site: Site | None = None
        self._working = threading.Lock()
        self._next_in_line = threading.Lock()

    def follow(self, changed: Iterable[str] | None) -> None:
        """Takes in the changed paths, or for None any change. Raises whatever stops the site."""
        with self._my_turn():
            before = self._present
            # After a failure below, the next call starts from the disk.
            self._present = None
            self._site = None
            present = self._read(before, changed)
            self._present = present
            papers = [path_of_paper(present.root, file) for file in quoted_papers.whole(present)]
            self.also_read = self._linked_entry_files.union(map(os.path.realpath, papers))
            self._publication = self._publish(present, before)
            self._site = Site(self._publication, self._folder)

    def read(self, file: str) -> bytes | None:
        """A file of the site, which is first brought up to date. None if there is no such file."""
        with self._my_turn():
            if not self._site:
                return None
            if is_cut_from_the_shards(file):
                is_there = file in self._folder.signatures
            elif unit := self._site.unit_of(file):
                self._site.make_now(unit)
                is_there = file in self._site.files_of(unit)
            else:
                is_there = False
            return (self._folder.path / file).read_bytes() if is_there else None

    def stop(self) -> None:
        """Waits for the step in hand, and lets no other begin."""
        self._next_in_line.acquire()
        self._working.acquire()

    def make_the_rest(self) -> Iterator[Built | None]:
        """Makes one unit at each step, and ends with the outcome. Drop it on calling `follow`."""
        site = self._site
        if not site:
            return
        unit_names: set[str] = set()
        stages = site.stages()
        while True:
            with self._my_turn():
                units = next(stages, None)
                if units is None:
                    break
                due = list(filter(site.is_due, units))
            unit_names.update(unit.name for unit in units)
            for unit in due:
                with self._my_turn():
                    site.make_now(unit)
                yield None
        with self._my_turn():
            built = site.finish(unit_names)
        yield built

    @contextlib.contextmanager
    def _my_turn(self) -> Iterator[None]:
        """With a single lock, a thread that takes it again and again could starve a request."""
        with self._next_in_line:
            self._working.acquire()
        try:
            yield
        finally:
            self._working.release()

    def _read(self, before: Snapshot | None, changed: Iterable[str] | None) -> Snapshot:
        if before and changed is not None:
            present = with_paths_read_again(before, changed)
            if present:
                return present
        present = load(self._root)
        self._linked_entry_files = set()
        for path in present.files:
            whole_path = f"{self._root}/{path}"
            real_path = os.path.realpath(whole_path)
            if real_path != whole_path:
                self._linked_entry_files.add(real_path)
        return present

    def _publish(self, present: Snapshot, before: Snapshot | None) -> Publication:
        """What was worked out for the last publication is passed on, so that a save costs little.

        The record as written, the one with stubs for drafts and the one that is shown differ, so
        each passes on its own results.
        """
        last_with_stubs: Snapshot | None = present.afresh()
        last_shown = present.afresh()
        if self._publication:
            last_with_stubs = self._publication.with_stubs
            last_shown = self._publication.shown
        if last_with_stubs is before:
            # No stub was needed, and what it remembered has moved to the present snapshot.
            last_with_stubs = None
        return publish(
            present,
            day=None,
            drafts=self._drafts,
            last_with_stubs=last_with_stubs,
            last_shown=last_shown,
        )
