"""Sets of names by key, stored so that one can be found without decoding the rest."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

# Shards by number. A shard is a run of keys, each with its names.
Packed = dict[int, memoryview]
# Names that are yet to be added to sets. It is compressed, and in parts that can be added one at a time.
Pile = list[bytes]
_SHARDS, _PARTS, _WORTH_COMPRESSING = 4096, 16, 1000
# UTF-8 holds neither byte, and what zlib gives starts with neither.
_BEFORE_KEY, _BEFORE_NAMES = b"\xff", b"\xfe"
_NONE = frozenset[str]()
_Encoded = dict[bytes, bytes]


class Sets:
    def __init__(self, packed: Packed | None = None) -> None:
        self._packed = packed or {}
        self._unpacked: dict[int, bytes] = {}
        # These stand before what is packed.
        self.changed: dict[str, set[str]] = {}

    def __getitem__(self, key: str) -> Set[str]:
        found = self.changed.get(key)
        return self._as_packed(key) if found is None else found

    def __setitem__(self, key: str, names: set[str]) -> None:
        if names or self._packed_names(key):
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

    def release(self) -> None:
        """Frees the shards that have been decompressed."""
        self._unpacked.clear()

    def add(self, pile: Pile) -> None:
        for part in pile:
            for key, names in _split(zlib.decompress(part)):
                self.to_change(_decoded(key)).update(_decoded(names).split("\0"))

    def pack(self, piles: Sequence[Pile] = ()) -> Packed:
        """With these piles added. No set is made of them, since at 20,000 files those took 350 MB."""
        self._packed, self._unpacked = dict(self._packed), {}
        self._rewrite(_encoded(self.changed), lambda _, new: new)
        self.changed = {}
        for parts in zip(*piles, strict=True):
            gathered = defaultdict[bytes, list[bytes]](list)
            for key, names in _split(b"".join(map(zlib.decompress, parts))):
                gathered[key].append(names)
            self._rewrite({key: b"\0".join(names) for key, names in gathered.items()}, _united)
        return self._packed

    def _rewrite(self, changes: _Encoded, combine: Callable[[bytes, bytes], bytes]) -> None:
        for number, changed in _dealt(changes, _SHARDS).items():
            held = dict(_split(self._shard(number)))
            data = _joined(
                held | {key: combine(held.get(key, b""), names) for key, names in changed.items()}
            )
            self._packed[number] = memoryview(
                zlib.compress(data, 1) if len(data) > _WORTH_COMPRESSING else data
            )

    def _as_packed(self, key: str) -> Set[str]:
        names = self._packed_names(key)
        return set(_decoded(names).split("\0")) if names else _NONE

    def _packed_names(self, key: str) -> bytes:
        if not self._packed:
            return b""
        sought = key.encode(errors="surrogatepass")
        number = zlib.crc32(sought) % _SHARDS
        if number not in self._unpacked:
            self._unpacked[number] = self._shard(number)
        rest = self._unpacked[number].partition(_BEFORE_KEY + sought + _BEFORE_NAMES)[2]
        return rest.partition(_BEFORE_KEY)[0]

    def _shard(self, number: int) -> bytes:
        packed = self._packed.get(number, b"")
        return zlib.decompress(packed) if packed and packed[:1] != _BEFORE_KEY else bytes(packed)


def pile_of(names_by_key: Mapping[str, Iterable[str]]) -> Pile:
    """The keys of one shard all go into one part."""
    parts = _dealt(_encoded(names_by_key), _PARTS)
    return [zlib.compress(_joined(parts[number]), 1) for number in range(_PARTS)]


def _encoded(names_by_key: Mapping[str, Iterable[str]]) -> _Encoded:
    return {
        key.encode(errors="surrogatepass"): "\0".join(names).encode(errors="surrogatepass")
        for key, names in names_by_key.items()
    }


def _decoded(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


def _dealt(encoded: _Encoded, hands: int) -> dict[int, _Encoded]:
    dealt = defaultdict[int, _Encoded](dict)
    for key, names in encoded.items():
        dealt[zlib.crc32(key) % hands][key] = names
    return dealt


def _joined(encoded: _Encoded) -> bytes:
    return b"".join(
        [_BEFORE_KEY + key + _BEFORE_NAMES + names for key, names in encoded.items() if names]
    )


def _split(data: bytes) -> Iterable[tuple[bytes, bytes]]:
    _, *pieces = data.replace(_BEFORE_NAMES, _BEFORE_KEY).split(_BEFORE_KEY)
    return zip(pieces[::2], pieces[1::2], strict=True)


def _united(old: bytes, new: bytes) -> bytes:
    names = old + b"\0" + new if old else new
    return b"\0".join(dict.fromkeys(names.split(b"\0"))) if b"\0" in names else names
