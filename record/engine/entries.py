"""Full entries, each read when it is first asked for."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, cast

import msgspec

from record.engine.entryfile import EntryFile, read_entry
from record.engine.index import Source
from record.model.entries import Entry
from record.model.items import Item
from record.model.registry import Registry
from record.store.cache import Cache

# How many entries are held in memory as models.
_MOST_IN_MEMORY = 2500
# The same, where the others can be had from the cache.
_MOST_BESIDE_THE_CACHE = 160
# Past this many entries a job is going through the record, and will not want a file's YAML again.
_FEW = 150
# Before the digest of a file, the name under which the cache holds its entry.
_CACHED = "entry-"


class Entries(Protocol):
    """Where a snapshot gets its full entries."""

    def entry(self, source: Source) -> Entry: ...

    def items(self, source: Source) -> dict[str, Item]: ...


class EntryStore:
    """Entries are held by their content, so that all the snapshots of a record can share a store.

    One that does not fit in memory is put aside as JSON, which takes a third of the room and comes
    back far quicker than YAML. The JSON goes into the cache if one is given, and other processes
    can then use it too.
    """

    def __init__(
        self, fetch: Callable[[str, str], bytes], registry: Registry, cache: Cache | None = None
    ) -> None:
        """`fetch` is given a path and a digest, and gives the bytes."""
        self._fetch = fetch
        self._registry = registry
        self._cache = cache
        # Oldest first.
        self._entries: dict[str, Entry] = {}
        self._items: dict[str, dict[str, Item]] = {}
        self._evicted: dict[str, bytes] = {}
        self._last_file: tuple[Source, EntryFile] | None = None

    def read(self, source: Source) -> bytes:
        if source.data is not None:
            return source.data
        return self._fetch(source.path, source.digest)

    def file(self, source: Source) -> EntryFile:
        if not self._last_file or self._last_file[0] is not source:
            file = read_entry(self.read(source), self._registry, once=len(self._entries) > _FEW)
            self._last_file = (source, file)
        return self._last_file[1]

    def entry(self, source: Source) -> Entry:
        key = _key(source)
        if key not in self._entries:
            self._make_room()
            self._entries[key] = self._load(source)
        return self._entries[key]

    def items(self, source: Source) -> dict[str, Item]:
        key = _key(source)
        if key not in self._items:
            self._items[key] = {item.id: item for item in self.entry(source).items()}
        return self._items[key]

    def forget(self, source: Source) -> None:
        key = _key(source)
        self._entries.pop(key, None)
        self._items.pop(key, None)
        self._evicted.pop(key, None)

    def _load(self, source: Source) -> Entry:
        if source.is_redacted:
            return cast(Entry, source.redacted_entry)
        model = self._registry.model_of(source.id)
        if self._cache:
            as_json = self._cache.read(_CACHED + source.digest, bytes)
        else:
            as_json = self._evicted.get(_key(source))
        if as_json:
            return model.read(msgspec.json.decode(as_json))
        entry = self.file(source).entry
        if not entry:
            return model.read({"id": source.id})
        if self._cache:
            cache_entries(self._cache, {source.digest: entry})
        return entry

    def _make_room(self) -> None:
        room = _MOST_BESIDE_THE_CACHE if self._cache else _MOST_IN_MEMORY
        if len(self._entries) < room:
            return
        oldest = next(iter(self._entries))
        entry = self._entries.pop(oldest)
        self._items.pop(oldest, None)
        if not self._cache and oldest not in self._evicted:
            self._evicted[oldest] = _as_json(entry)


def cache_entries(cache: Cache, by_digest: Mapping[str, Entry]) -> None:
    cache.write_many({_CACHED + digest: _as_json(entry) for digest, entry in by_digest.items()})


def prune_cached_entries(cache: Cache, wanted_digests: Iterable[str]) -> None:
    cache.prune(_CACHED, {_CACHED + digest for digest in wanted_digests})


def _as_json(entry: Entry) -> bytes:
    return entry.model_dump_json(exclude_unset=True, by_alias=True).encode()


def _key(source: Source) -> str:
    # The id is part of it because a file that cannot be parsed takes its id from its name.
    return f"{source.digest} {source.id} {source.is_redacted} {source.respellings}"
