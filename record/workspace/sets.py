"""Sets of names by key, stored so that a few can be read without decoding the rest."""

import zlib
from collections.abc import Set

import msgspec

Packed = dict[int, memoryview]
_SHARDS, _WORTH_COMPRESSING = 1024, 4000
# The first byte of what zlib gives, with which no MessagePack mapping starts.
_ZLIB = 0x78
_DECODER = msgspec.msgpack.Decoder(dict[str, str])
_NONE = frozenset[str]()


class Sets:
    def __init__(self, packed: Packed | None = None) -> None:
        self._packed = packed or {}
        self._unpacked: dict[int, dict[str, str]] = {}
        # These stand before what is packed.
        self.changed: dict[str, set[str]] = {}

    def __getitem__(self, key: str) -> Set[str]:
        found = self.changed.get(key)
        return self._as_packed(key) if found is None else found

    def __setitem__(self, key: str, names: set[str]) -> None:
        if names or (self._packed and key in self._shard(_shard_of(key))):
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
        by_shard: dict[int, dict[str, str]] = {}
        for key, names in self.changed.items():
            by_shard.setdefault(_shard_of(key), {})[key] = "\0".join(names)
        packed = dict(self._packed)
        for number, changed in by_shard.items():
            shard = {key: names for key, names in (self._shard(number) | changed).items() if names}
            data = msgspec.msgpack.encode(shard)
            packed[number] = memoryview(zlib.compress(data, 1) if len(data) > _WORTH_COMPRESSING else data)
        self._packed, self._unpacked, self.changed = packed, {}, {}
        return packed

    def _as_packed(self, key: str) -> Set[str]:
        joined = self._packed and self._shard(_shard_of(key)).get(key)
        return set(joined.split("\0")) if joined else _NONE

    def _shard(self, number: int) -> dict[str, str]:
        if number not in self._unpacked:
            packed = self._packed.get(number)
            self._unpacked[number] = (
                _DECODER.decode(zlib.decompress(packed) if packed[0] == _ZLIB else packed) if packed else {}
            )
        return self._unpacked[number]


def _shard_of(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace")) % _SHARDS
