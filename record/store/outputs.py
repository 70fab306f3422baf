"""Writing output where the user asks, without destroying a file that the tool did not write.

The output itself bears no mark. What was last written to each place is noted in the cache's folder,
and if that note is lost, the only cost is a needless copy.
"""

import contextlib
import hashlib
import itertools
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from record.model.errors import RecordError
from record.store.atomic import write_all
from record.store.cache import OUTPUT_NOTE_PREFIX, Cache


class Copy(NamedTuple):
    """A file that was replaced, and where what it held was kept."""

    replaced: Path
    kept_as: Path


class Destination:
    """A file or a folder that a record's output goes to."""

    def __init__(self, root: Path | None, place: Path, kind: str = "document") -> None:
        """Each `kind` of output has its own note. Without a record's `root` there is none."""
        self._place = place
        self._cache = Cache(root) if root else None
        real_place = os.fsencode(os.path.realpath(place))
        self._note_name = f"{OUTPUT_NOTE_PREFIX}{kind}-{_fingerprint(real_place)}"
        # The fingerprint of each file that was last written here.
        self.written = self._read_note()

    def holds_own_output(self, path: Path) -> bool:
        """Whether the file is just as this record last wrote it."""
        if path not in self.written or not path.is_file():
            return False
        return _fingerprint(path.read_bytes()) == self.written[path]

    def write(
        self, files: Mapping[Path, bytes], *, is_own: Callable[[bytes], bool] = lambda data: False
    ) -> list[Copy]:
        """Writes all or none. `is_own` tells from a file's bytes alone that it needs no copy."""
        changing = {path: data for path, data in files.items() if not holds(path, data)}
        copies: dict[Path, Copy] = {}

        def keep_a_copy(path: Path) -> None:
            if path in copies or not path.is_file() or self.holds_own_output(path):
                return
            present = path.read_bytes()
            if present and not is_own(present):
                copies[path] = Copy(path, _copy_beside(path, present))

        write_all(changing, keep_a_copy)
        for path in files.keys() - changing.keys():
            # A tool such as make goes by the time of writing.
            with contextlib.suppress(OSError):
                os.utime(path)
        self.written = {path: _fingerprint(data) for path, data in files.items()}
        self._write_note()
        return list(copies.values())

    def _read_note(self) -> dict[Path, str]:
        if not self._cache or not self._cache.enabled:
            return {}
        try:
            encoded = (self._cache.folder / self._note_name).read_bytes()
            note = msgspec.msgpack.decode(encoded, type=dict[bytes, str])
        except (OSError, msgspec.DecodeError, UnicodeError):
            return {}
        written = {}
        for name, fingerprint in note.items():
            path = Path(os.fsdecode(name))
            if not path.anchor and ".." not in path.parts:
                written[self._place / path] = fingerprint
        return written

    def _write_note(self) -> None:
        if not self._cache or not self._cache.prepare():
            return
        note = {}
        for path, fingerprint in self.written.items():
            note[os.fsencode(path.relative_to(self._place))] = fingerprint
        file = self._cache.folder / self._note_name
        with contextlib.suppress(OSError, RecordError):
            # A link could lead the write to any file.
            file.unlink(missing_ok=True)
            write_all({file: msgspec.msgpack.encode(note)})


def holds(path: Path, data: bytes) -> bool:
    """Whether there is a file with exactly these bytes."""
    try:
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False


def _copy_beside(path: Path, data: bytes) -> Path:
    """Its name is the file's with .bak, or if that is taken .2.bak, and so on."""
    if path.is_symlink():
        path = Path(os.path.realpath(path))
    copy = path.with_name(f"{path.name}.bak")
    for number in itertools.count(2):
        if not os.path.lexists(copy):
            break
        if holds(copy, data) and not copy.samefile(path):
            return copy
        copy = path.with_name(f"{path.name}.{number}.bak")
    with copy.open("xb") as file:
        shutil.copymode(path, copy)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return copy


def _fingerprint(data: bytes) -> str:
    """It ignores the kind of line end, which git and editors change unasked."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32]
