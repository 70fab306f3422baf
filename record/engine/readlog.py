"""Which value read what. New reads are in memory, and earlier ones in a table of the cache."""

from collections import defaultdict
from collections.abc import Set

from record.engine.reads import EVERYTHING
from record.store.cache import Cache
from record.store.readers import ReadersTable

# How many values' reads are turned into rows at once, which bounds the memory that it takes.
_VALUES_A_BATCH = 20_000


class ReadLog:
    def __init__(self, saved: ReadersTable | None = None) -> None:
        self.saved = saved
        # The keys whose saved readers have been taken, and so need not be looked up again.
        self._taken: set[str] = set()
        # What each value read, joined by NUL, since a set for each takes far more memory.
        self._keys_by_reader: dict[str, str] = {}
        # The same the other way round, by what was read.
        self._readers_by_key: dict[str, set[str]] = {}
        # Reads that are in neither of those two yet. Most runs never need them there.
        self._unindexed: dict[str, str] = {}

    def note(self, reader: str, keys: Set[str]) -> None:
        if not keys:
            return
        joined = "\0".join(keys)
        a_key_holds_nul = joined.count("\0") >= len(keys)
        if EVERYTHING in keys or a_key_holds_nul:
            joined = EVERYTHING
        self._unindexed[reader] = joined

    def take_readers(self, keys: Set[str]) -> set[str]:
        """The values that read any of these. The caller forgets them, so their reads are dropped.

        Raises `CacheUnavailableError` if the saved reads cannot be had.
        """
        self._index_recent_reads()
        readers: set[str] = set()
        unasked = keys - self._taken
        if self.saved and unasked:
            readers = self.saved.readers_of(unasked)
            self._taken.update(unasked)
        for key in keys:
            readers.update(self._readers_by_key.pop(key, ()))
        for reader in readers:
            self._drop_reads_of(reader)
        return readers

    def save(self, cache: Cache, owner: str, *, is_last: bool) -> None:
        """Moves the reads from memory into the owner's table, or raises `CacheUnavailableError`.

        After the last move the table is made ready for a later run to ask.
        """
        if not self.saved or not self.saved.belongs_to(owner):
            self.saved = ReadersTable.create(cache, owner, copy_of=self.saved)
        self._taken.clear()
        unsaved = [*self._keys_by_reader.items(), *self._unindexed.items()]
        for start in range(0, len(unsaved), _VALUES_A_BATCH):
            readers_by_key = defaultdict[str, list[str]](list)
            for reader, joined in unsaved[start : start + _VALUES_A_BATCH]:
                for key in joined.split("\0"):
                    readers_by_key[key].append(reader)
            self.saved.add(readers_by_key)
        self._keys_by_reader = {}
        self._readers_by_key = {}
        self._unindexed = {}
        if is_last:
            self.saved.build_index()

    def _index_recent_reads(self) -> None:
        for reader, joined in self._unindexed.items():
            self._drop_reads_of(reader)
            self._keys_by_reader[reader] = joined
            for key in joined.split("\0"):
                self._readers_by_key.setdefault(key, set()).add(reader)
        self._unindexed = {}

    def _drop_reads_of(self, reader: str) -> None:
        if reader not in self._keys_by_reader:
            return
        for key in self._keys_by_reader.pop(reader).split("\0"):
            readers = self._readers_by_key.get(key, set())
            readers.discard(reader)
            if not readers:
                self._readers_by_key.pop(key, None)
