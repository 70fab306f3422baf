"""A live record that learns of changes from the operating system."""

from collections.abc import Iterator

from record.service.live import LiveRecord
from record.site.watching import saves


class WatchedRecord(LiveRecord):
    def note_saved(self, paths: list[str] | None) -> None:
        """Has the next look at the disk take in these paths. None stands for any."""

    def changes_on_disk(self) -> Iterator[None]:
        """Yields whenever files have changed. It never ends."""
        for paths in saves(self.root, also_read=set):
            if paths != []:
                self.note_saved(paths)
                yield
