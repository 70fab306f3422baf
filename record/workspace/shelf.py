"""Entries put aside as JSON in a temporary folder, by whichever process reads each first.

They come back without being parsed as YAML, and meanwhile take no memory.
"""

import contextlib
import os
import tempfile
from collections.abc import Iterator

import msgspec

from record.model.entries import Entry


class Shelf:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def put(self, digest: str, entry: Entry) -> None:
        with contextlib.suppress(OSError), open(f"{self._folder}/{digest}", "xb", buffering=0) as file:
            file.write(as_json(entry))

    def get(self, digest: str, model: type[Entry]) -> Entry | None:
        """Another process may be half way through writing it."""
        with contextlib.suppress(OSError, msgspec.DecodeError), open(f"{self._folder}/{digest}", "rb", 0) as file:
            return model.read(msgspec.json.decode(file.read()))
        return None


def as_json(entry: Entry) -> bytes:
    return entry.model_dump_json(exclude_unset=True, by_alias=True).encode()


@contextlib.contextmanager
def temporary_shelf() -> Iterator[Shelf]:
    with tempfile.TemporaryDirectory(prefix="record-entries-", ignore_cleanup_errors=True) as folder:
        yield Shelf(os.fspath(folder))
