"""A disposable store under .record-cache. Whatever goes wrong with it costs only time."""

import contextlib
import os
import sys
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")
FOLDER = ".record-cache"
_PACKAGE = Path(__file__).parent.parent


def code_stamp(*folders: Path | str) -> str:
    """Changes whenever the code that produced a cached value does."""
    marks = [sys.version]
    for folder in folders:
        for parent, children, names in os.walk(_PACKAGE / folder):
            children[:] = sorted(child for child in children if child != "__pycache__")
            # An editor's lock file may be a link to nothing.
            for name in sorted(one for one in names if not one.startswith(".")):
                status = os.stat(os.path.join(parent, name))
                marks.append(f"{name} {status.st_size} {status.st_ctime_ns}")
    return f"{zlib.crc32(' '.join(marks).encode(errors='replace')):08x}"


class Cache:
    def __init__(self, root: Path, declarations: str = "") -> None:
        """What a file means depends on the kinds that are declared."""
        self.folder = root / FOLDER
        self.enabled = not os.environ.get("RECORD_NO_CACHE") and not self.folder.is_symlink()
        self.stamp = (
            code_stamp(
                "text",
                "model",
                "syntax",
                "store",
                "papers",
                "engine",
                "analysis",
                "search",
                "rules",
            )
            + f"{zlib.crc32(declarations.encode()):x}"
        )

    def read(self, name: str, shape: type[T]) -> T | None:
        if self.enabled:
            with contextlib.suppress(OSError, msgspec.DecodeError):
                data = memoryview((self.folder / name).read_bytes())
                length = len(self._header(b""))
                if data[:length] == self._header(data[length:]):
                    return msgspec.msgpack.decode(data[length:], type=shape)
        return None

    def write(self, name: str, value: object) -> None:
        """A function is called for the value, so that one that cannot be encoded costs only time too."""
        if not self.prepare():
            return
        temporary = self.folder / f"{name}.{os.getpid()}.tmp"
        try:
            body = msgspec.msgpack.encode(value() if callable(value) else value)
            with temporary.open("xb") as file:
                file.writelines((self._header(body), body))
            temporary.replace(self.folder / name)
        except (OSError, UnicodeError):
            with contextlib.suppress(OSError):
                temporary.unlink()

    def holds(self, name: str) -> bool:
        return self.enabled and os.path.isfile(self.folder / name)

    def prepare(self) -> bool:
        """Make the folder, ignored by git. False if the cache cannot be used."""
        ignore = self.folder / ".gitignore"
        try:
            if self.enabled and not (ignore.exists() and ignore.read_bytes() == b"*\n"):
                self.folder.mkdir(exist_ok=True)
                ignore.unlink(missing_ok=True)
                ignore.write_bytes(b"*\n")
        except OSError:
            return False
        return self.enabled

    def _header(self, body: bytes | memoryview) -> bytes:
        return f"{self.stamp} {zlib.crc32(body):08x}\n".encode()
