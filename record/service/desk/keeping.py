"""What the desk keeps from one run to the next, in a folder that git ignores.

It lies apart from the cache, which anyone may delete, because it holds words that were typed and
not yet saved.
"""

import contextlib
from pathlib import Path
from typing import TypeVar

import msgspec

from record.store.atomic import write_all

T = TypeVar("T")

FOLDER = ".record-desk"


class Keeping:
    """Values by name. A name may have a subfolder, as in `drafts/one`."""

    def __init__(self, root: Path) -> None:
        self._folder = root / FOLDER

    def read(self, name: str, shape: type[T]) -> T | None:
        with contextlib.suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path(name).read_bytes(), type=shape)
        return None

    def write(self, name: str, value: object) -> None:
        files = {self._path(name): msgspec.json.encode(value)}
        ignore_file = self._folder / ".gitignore"
        if not ignore_file.exists():
            files[ignore_file] = b"*\n"
        write_all(files)

    def forget(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def names_in(self, subfolder: str) -> list[str]:
        paths = (self._folder / subfolder).glob("*.json")
        return sorted(f"{subfolder}/{path.stem}" for path in paths)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"
