"""Entries put aside as JSON in a temporary file, by whichever process reads each first.

They come back without being parsed as YAML, and meanwhile take no memory.
"""

import contextlib
import struct
import tempfile
import zlib
from collections.abc import Iterator
from io import RawIOBase

import msgspec

from record.model.entries import Entry

# Before each entry: the digest of its file, and the checksum and length of its JSON.
_LABEL = struct.Struct("65pII")


class Shelf:
    def __init__(self, path: str) -> None:
        self._path = path
        # By digest, the checksum, start and length of each entry whose label has been read.
        self._places: dict[str, tuple[int, int, int]] = {}
        self._labels_read_to = 0

    def put(self, digest: str, entry: Entry) -> None:
        """In one write, so that processes do not mingle theirs."""
        data = as_json(entry)
        with contextlib.suppress(OSError), open(self._path, "ab", buffering=0) as file:
            file.write(_LABEL.pack(digest.encode(), zlib.crc32(data), len(data)) + data)

    def get(self, digest: str, model: type[Entry]) -> Entry | None:
        """Another process may be half way through writing it, or may have found the disk full."""
        with contextlib.suppress(OSError, KeyError), open(self._path, "rb", buffering=0) as file:
            if digest not in self._places:
                self._read_new_labels(file)
            checksum, start, length = self._places[digest]
            file.seek(start)
            if zlib.crc32(data := file.read(length)) == checksum:
                return model.read(msgspec.json.decode(data))
        return None

    def _read_new_labels(self, file: RawIOBase) -> None:
        file.seek(self._labels_read_to)
        while len(label := file.read(_LABEL.size) or b"") == _LABEL.size:
            digest, checksum, length = _LABEL.unpack(label)
            start = self._labels_read_to + _LABEL.size
            self._places[digest.decode(errors="replace")] = checksum, start, length
            self._labels_read_to = file.seek(start + length)


def as_json(entry: Entry) -> bytes:
    return entry.model_dump_json(exclude_unset=True, by_alias=True).encode()


@contextlib.contextmanager
def temporary_shelf() -> Iterator[Shelf]:
    with tempfile.TemporaryDirectory(
        prefix="record-entries-", ignore_cleanup_errors=True
    ) as folder:
        yield Shelf(f"{folder}/shelf")
