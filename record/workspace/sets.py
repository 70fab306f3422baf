"""Sets of names by key, stored so that a few can be read without decoding the rest."""

import zlib
from collections.abc import Set

import msgspec

Packed = dict[int, bytes]
_SHARDS = 512
_DECODER = msgspec.msgpack.Decoder(dict[str, set[str]])
_NONE = frozenset[str]()


class Sets:
    def __init__(self, packed: Packed | None = None) -> None:
        self._packed = packed or {}
        self._unpacked: dict[int, dict[str, set[str]]] = {}
        # These stand before what is packed.
        self.changed: dict[str, set[str]] = {}

    def __getitem__(self, key: str) -> Set[str]:
        found = self.changed.get(key)
        return self._as_packed(key) if found is None else found

    def __setitem__(self, key: str, names: set[str]) -> None:
        if names or self._as_packed(key):
            self.changed[key] = names
        else:
            self.changed.pop(key, None)

    def to_change(self, key: str) -> set[str]:
        """The set itself, which any copy shares."""
        if key not in self.changed:
            self.changed[key] = set(self._as_packed(key))
        return self.changed[key]

    def copy(self) -> "Sets":
        twin = Sets(self._packed)
        twin._unpacked, twin.changed = self._unpacked, dict(self.changed)
        return twin

    def pack(self) -> Packed:
        by_shard: dict[int, dict[str, set[str]]] = {}
        for key, names in self.changed.items():
            by_shard.setdefault(_shard_of(key), {})[key] = names
        packed = dict(self._packed)
        for number, changed in by_shard.items():
            shard = _DECODER.decode(packed[number]) | changed if number in packed else changed
            packed[number] = msgspec.msgpack.encode({key: names for key, names in shard.items() if names})
        self._packed, self._unpacked, self.changed = packed, {}, {}
        return packed

    def _as_packed(self, key: str) -> Set[str]:
        if not self._packed or (number := _shard_of(key)) not in self._packed:
            return _NONE
        if number not in self._unpacked:
            self._unpacked[number] = _DECODER.decode(self._packed[number])
        return self._unpacked[number].get(key, _NONE)


def _shard_of(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace")) % _SHARDS
