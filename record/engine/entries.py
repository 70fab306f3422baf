"""Full entries, each read when it is first asked for."""

from collections.abc import Callable
from typing import Protocol

import msgspec

from record.engine.entryfile import EntryFile, read_entry
from record.engine.index import Source
from record.engine.shelf import Shelf, as_json
from record.model.entries import Entry
from record.model.items import Item
from record.model.registry import Registry

_ENTRIES_AT_HAND, _BESIDE_A_SHELF, _FEW = 2500, 160, 150


class Entries(Protocol):
    def entry(self, source: Source) -> Entry: ...

    def items(self, source: Source) -> dict[str, Item]: ...


class EntryStore:
    """Keyed by content, so that all the snapshots of a workspace can share one."""

    def __init__(self, fetch: Callable[[Source], bytes], registry: Registry) -> None:
        self._fetch, self._registry = fetch, registry
        self._at_hand: dict[str, Entry] = {}
        self._items: dict[str, dict[str, Item]] = {}
        self._packed: dict[str, bytes] = {}
        self.shelf: Shelf | None = None
        self._last_file: tuple[Source, EntryFile] | None = None

    def read(self, source: Source) -> bytes:
        return self._fetch(source) if source.data is None else source.data

    def file(self, source: Source) -> EntryFile:
        if not self._last_file or self._last_file[0] is not source:
            self._last_file = (
                source,
                read_entry(self.read(source), self._registry, once=len(self._at_hand) > _FEW),
            )
        return self._last_file[1]

    def entry(self, source: Source) -> Entry:
        key = _key(source)
        if key not in self._at_hand:
            if len(self._at_hand) >= min(
                _ENTRIES_AT_HAND, _BESIDE_A_SHELF if self.shelf else _ENTRIES_AT_HAND
            ):
                self._pack(next(iter(self._at_hand)))
            self._at_hand[key] = self._fetched(source)
        return self._at_hand[key]

    def items(self, source: Source) -> dict[str, Item]:
        key = _key(source)
        if key not in self._items:
            self._items[key] = {item.id: item for item in self.entry(source).items()}
        return self._items[key]

    def forget(self, source: Source) -> None:
        for held in (self._at_hand, self._items, self._packed):
            held.pop(_key(source), None)

    def _fetched(self, source: Source) -> Entry:
        model = self._registry.model_of(source.id)
        if packed := self._packed.get(_key(source)):
            return model.read(msgspec.json.decode(packed))
        if self.shelf and (entry := self.shelf.get(source.digest, model)):
            return entry
        entry = self.file(source).entry
        if self.shelf and entry:
            self.shelf.put(source.digest, entry)
        return entry or model.read({"id": source.id})

    def _pack(self, key: str) -> None:
        """As JSON an entry takes a third of the memory, and comes back far quicker than from YAML."""
        entry = self._at_hand.pop(key)
        self._items.pop(key, None)
        if not self.shelf and key not in self._packed:
            self._packed[key] = as_json(entry)


def _key(source: Source) -> str:
    # A file that cannot be read takes its id from its name.
    return f"{source.digest} {source.id}"
