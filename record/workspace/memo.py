"""Remembering what is worked out from a snapshot, and forgetting only what a change touches."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

T = TypeVar("T")
# What is read by whatever looks at all the files.
EVERYTHING = object()


class Memo:
    """For a snapshot that is asked once and dropped. It keeps no account of what was read."""

    def __init__(self) -> None:
        self.values: dict[Hashable, Any] = {}

    def work_out(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self.values[key] = make()
        return value

    def read(self, key: Hashable) -> None:
        """Notes that the value being worked out depends on this."""

    def watching(self, mapping: Mapping[str, T], topic: str) -> Mapping[str, T]:
        """The mapping, with each look-up noted as a reading of (topic, key)."""
        return mapping

    def successor(self, changed: Iterable[Hashable]) -> "Memo":
        return Memo()


class TrackingMemo(Memo):
    """Knows what each value read, so that the next snapshot can keep the values that a change leaves true."""

    def __init__(self) -> None:
        super().__init__()
        self._reads: dict[Hashable, tuple[Hashable, ...]] = {}
        self._readers: dict[Hashable, set[Hashable]] = {}
        # What has been read so far by each value that is being worked out, innermost last.
        self._open: list[set[Hashable]] = [set()]

    def work_out(self, key: Hashable, make: Callable[[], T]) -> T:
        self._open.append(set())
        try:
            value = super().work_out(key, make)
        finally:
            reads = self._open.pop()
        self._reads[key] = (EVERYTHING,) if EVERYTHING in reads else tuple(reads)
        for source in self._reads[key]:
            self._readers.setdefault(source, set()).add(key)
        return value

    def read(self, key: Hashable) -> None:
        if len(self._open) > 1:
            self._open[-1].add(key)

    def watching(self, mapping: Mapping[str, T], topic: str) -> Mapping[str, T]:
        return _Watched(mapping, topic, self.read)

    def successor(self, changed: Iterable[Hashable]) -> Memo:
        """The values move, and are not copied. This memo stays usable, and starts again from nothing."""
        heir = TrackingMemo()
        heir.values, heir._reads, heir._readers = self.values, self._reads, self._readers
        self.values, self._reads, self._readers = {}, {}, {}
        heir._forget([EVERYTHING, *changed])
        return heir

    def _forget(self, pending: list[Hashable]) -> None:
        while pending:
            key = pending.pop()
            self.values.pop(key, None)
            for source in self._reads.pop(key, ()):
                if readers := self._readers.get(source):
                    readers.discard(key)
                    if not readers:
                        del self._readers[source]
            pending += self._readers.pop(key, ())


class _Watched(Mapping[str, T]):
    def __init__(self, mapping: Mapping[str, T], topic: str, read: Callable[[Hashable], None]) -> None:
        self._mapping, self._topic, self._read = mapping, topic, read

    def __getitem__(self, key: str) -> T:
        self._read((self._topic, key))
        return self._mapping[key]

    def __iter__(self) -> Iterator[str]:
        self._read(EVERYTHING)
        return iter(self._mapping)

    def __len__(self) -> int:
        self._read(EVERYTHING)
        return len(self._mapping)
