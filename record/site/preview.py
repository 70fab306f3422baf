"""The site of a record that is being edited. A page is made when it is asked for, and the rest in quiet moments."""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from record.engine.loader import load, with_paths_read_again
from record.engine.snapshot import Snapshot
from record.rules.quotes import path_of_paper, quoting
from record.site.build import Built, Site
from record.site.folder import Folder
from record.site.publication import Publication, publish


class Preview:
    def __init__(self, root: Path, folder: Path, *, drafts: bool) -> None:
        self._root, self._drafts, self._folder = root, drafts, Folder(folder)
        self._present: Snapshot | None = None
        self._publication: Publication | None = None
        self._site: Site | None = None
        self._working, self._next_in_line = threading.Lock(), threading.Lock()
        # Files outside notes/ that the record reads.
        self._linked: set[str] = set()
        self.also_read: set[str] = set()

    def follow(self, changed: Iterable[str] | None) -> None:
        """`changed` holds paths from the root, or is None if anything may have changed. Raises what stops the site."""
        with self._my_turn():
            self._site, before, self._present = None, self._present, None
            present = self._present = self._read(before, changed)
            judged, shown = (
                self._publication[:2] if self._publication else (present.afresh(), present.afresh())
            )
            papers = (path_of_paper(present, file) for file in quoting.whole(present))
            self.also_read = {*self._linked, *map(os.path.realpath, papers)}
            self._publication = publish(
                present,
                day=None,
                drafts=self._drafts,
                judged_before=judged if judged is not before else None,
                shown_before=shown,
            )
            self._site = Site(self._publication, self._folder)

    def make(self, file: str) -> bool:
        """Brings a page up to date. False if there is no such page."""
        with self._my_turn():
            if not self._site or not (unit := self._site.unit_of(file)):
                return False
            self._site.make_now(unit)
            return file in self._site.files_of(unit)

    def make_the_rest(self) -> Iterator[Built | None]:
        """One unit at each step, and then the outcome. It must be dropped when `follow` is called."""
        if not (site := self._site):
            return
        names, stages = set[str](), site.stages()
        while True:
            with self._my_turn():
                units = next(stages, None)
                due = list(filter(site.is_due, units or ()))
            if units is None:
                break
            names.update(unit.name for unit in units)
            for unit in due:
                with self._my_turn():
                    site.make_now(unit)
                yield None
        with self._my_turn():
            built = site.finish(names)
        yield built

    @contextlib.contextmanager
    def _my_turn(self) -> Iterator[None]:
        """With one lock alone, a thread that takes it again and again could keep a request waiting for good."""
        with self._next_in_line:
            self._working.acquire()
        try:
            yield
        finally:
            self._working.release()

    def _read(self, before: Snapshot | None, changed: Iterable[str] | None) -> Snapshot:
        if before and changed is not None and (present := with_paths_read_again(before, changed)):
            return present
        present = load(self._root)
        paths = (f"{self._root}/{path}" for path in present.files)
        self._linked = {real for path in paths if (real := os.path.realpath(path)) != path}
        return present
