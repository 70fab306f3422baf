"""A site that follows each save, and makes first the pages that are asked for."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from record.engine.loader import empty_record
from record.model.errors import RecordError
from record.render.html import HtmlWriter
from record.render.templates import Templates
from record.site.build import Built
from record.site.preview import Preview
from record.site.search import is_cut_from_the_shards
from record.text.plain import listing

BUILDING = (
    '<!doctype html><html lang="en"><title>Building</title>'
    "<p>The site is being built. This page will follow.</p>"
)
# After this long without a save or a request, the pages that nobody has asked for are made.
_QUIET_SECONDS = 0.3


class LiveSite:
    """What the thread that builds and the threads that answer requests share."""

    def __init__(
        self, root: Path, folder: Path, drafts: bool, report: Callable[[str], None]
    ) -> None:
        self.folder = folder
        self.preview = Preview(root, folder, drafts=drafts)
        # The number of changes so far.
        self.version = 0
        # The page that stands in for every other while there is no site, or else nothing.
        self.stand_in = BUILDING
        self._report = report
        self._saves_followed = 0
        # It is held while a success or a failure is made known, since both may come at once.
        self._making_known = threading.Lock()
        self._is_idle = threading.Event()
        self._last_activity = 0.0
        self._saves: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()
        self._remaining_steps: Iterator[Built | None] = iter(())

    def saved(self, paths: list[str] | None) -> None:
        """None means that anything may have changed."""
        self._saves.put(paths)

    def keep_up(self) -> None:
        """Follows each save, and makes the remaining pages in between. It never returns."""
        while True:
            with self._showing_failure():
                try:
                    paths = self._saves.get(timeout=self._seconds_until_next_step())
                except queue.Empty:
                    self._take_a_step()
                else:
                    self._follow(paths)

    def read(self, file: str) -> bytes | None:
        """A file, brought up to date. None if the site has no such file, or cannot be built."""
        if is_cut_from_the_shards(file):
            self._is_idle.wait()
        self._last_activity = time.monotonic()
        with self._showing_failure():
            return self.preview.read(file)
        return None

    def _seconds_until_next_step(self) -> float | None:
        if self._is_idle.is_set():
            return None
        return max(0, self._last_activity + _QUIET_SECONDS - time.monotonic())

    def _follow(self, paths: list[str] | None) -> None:
        self._is_idle.clear()
        # A switch of branch comes as many saves, and the record is sound only after the last.
        while not self._saves.empty():
            more = self._saves.get()
            paths = None if paths is None or more is None else paths + more
        self.preview.follow(paths)
        self._remaining_steps = self.preview.make_the_rest()
        self._last_activity = time.monotonic()
        with self._making_known:
            self._saves_followed += 1
            # A request may have failed on the older record meanwhile, and so have ended the work.
            self._is_idle.clear()
            self.stand_in = ""
            self.version += 1

    def _take_a_step(self) -> None:
        built = next(self._remaining_steps, None)
        if not built:
            return
        lines = list(built.remarks)
        if built.drafts_left_out:
            drafts = listing(built.drafts_left_out)
            lines.append(f"Drafts are left out: {drafts}. Serve with --drafts to see them.")
        lines.append(f"Built {built.files:,} files.")
        self._report("\n".join(lines))
        self._is_idle.set()

    @contextlib.contextmanager
    def _showing_failure(self) -> Iterator[None]:
        saves_followed = self._saves_followed
        try:
            yield
        except (RecordError, OSError) as error:
            with self._making_known:
                # Otherwise the failure is of a record that has since been read anew.
                if saves_followed == self._saves_followed:
                    self._show_failure(str(error))

    def _show_failure(self, message: str) -> None:
        # The built-in templates are used, since the fault may be in the record's own.
        templates = Templates(HtmlWriter(empty_record(self.folder)))
        page = templates.render("site/broken.html", lines=message.split("\n"), as_of=None)
        if page != self.stand_in:
            self._report(message)
            self.stand_in = page
            self.version += 1
        self._is_idle.set()
