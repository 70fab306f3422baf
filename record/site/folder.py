"""The site's folder.

Each file that a build writes ends in a checksum of its name and text. By that a later build knows
which files are its own, and never overwrites or removes anyone else's.
"""

import contextlib
import os
import re
import shutil
import zlib
from pathlib import Path
from typing import Literal

from record.model.errors import RecordError
from record.store.portable import changed_at, move_over
from record.text.plain import listing

# What `stage` found: the file is there already, or is ready, or someone else's is in the way.
Staging = Literal["same", "staged", "foreign"]

_STAGING_FOLDER = ".record-staging"
_CHECKSUM = re.compile(rb"(?:<!--|/\*) record [0-9a-f]{8} (?:-->|\*/)\n\Z")
# A checksum's comment is shorter than this.
_TAIL_BYTES = 40
_SUFFIXES = (".html", ".xml", ".css", ".js")


class Folder:
    """Nothing that is in it changes until `install`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        search = path / "search"
        search.mkdir(parents=True, exist_ok=True)
        if search.is_symlink():
            raise RecordError(
                f"{search} is a link that the build did not make; move it, or use another folder"
            )
        self.discard()
        (path / _STAGING_FOLDER / "search").mkdir(parents=True)
        # For each file that is there, a text that changes if the file is touched.
        self.signatures = self._scan()

    def stage(self, name: str, text: str) -> Staging:
        """Writes a file aside, unless it is there already."""
        data = _with_checksum(name, text.encode(errors="replace"))
        existing = self._read(name) if name in self.signatures else None
        if existing == data:
            return "same"
        with open(self._staged_path(name), "wb") as file:
            file.write(data)
        if existing is None or _is_own(name, existing):
            return "staged"
        return "foreign"

    def first_line(self, name: str) -> str:
        """Of the file as it will be once all is installed."""
        path = self._staged_path(name)
        if not os.path.exists(path):
            path = f"{self.path}/{name}"
        with open(path, "rb") as file:
            return file.readline().decode()

    def install(self, outcomes: dict[str, Staging]) -> int:
        """Puts the staged files in place, and returns how many there were."""
        foreign = sorted(name for name, outcome in outcomes.items() if outcome == "foreign")
        if foreign:
            raise RecordError(
                f"nothing was built: in {self.path}, {listing(foreign)} would be overwritten, "
                "but the build did not make it, or it has been edited since; move it away"
            )
        staged = [name for name, outcome in outcomes.items() if outcome == "staged"]
        for name in staged:
            target = f"{self.path}/{name}"
            move_over(self._staged_path(name), target)
            self.signatures[name] = _signature(os.lstat(target))
        return len(staged)

    def prune(self, wanted: set[str]) -> int:
        """Removes the other files of earlier builds, and returns how many there were."""
        removed = 0
        for name in self.signatures.keys() - wanted:
            if _is_own(name, self._read(name)):
                os.unlink(self.path / name)
                del self.signatures[name]
                removed += 1
        return removed

    def discard(self) -> None:
        """Removes whatever is staged."""
        shutil.rmtree(self.path / _STAGING_FOLDER, ignore_errors=True)

    def _staged_path(self, name: str) -> str:
        return f"{self.path}/{_STAGING_FOLDER}/{name}"

    def _scan(self) -> dict[str, str]:
        signatures = {}
        for prefix in ("", "search/"):
            for file in list(os.scandir(self.path / prefix)):
                if file.name.endswith(_SUFFIXES):
                    signatures[prefix + file.name] = _signature(file.stat(follow_symlinks=False))
        return signatures

    def _read(self, name: str) -> bytes:
        """Nothing, unless it is a plain file that can be read."""
        path = self.path / name
        with contextlib.suppress(OSError):
            if path.is_file() and not path.is_symlink():
                return path.read_bytes()
        return b""


def _signature(status: os.stat_result) -> str:
    return f"{status.st_size} {changed_at(status) or status.st_mtime_ns}"


def _with_checksum(name: str, data: bytes) -> bytes:
    checksum = zlib.crc32(data.replace(b"\r\n", b"\n"), zlib.crc32(os.fsencode(name)))
    if name.endswith((".html", ".xml")):
        return b"%s<!-- record %08x -->\n" % (data, checksum)
    return b"%s/* record %08x */\n" % (data, checksum)


def _is_own(name: str, data: bytes) -> bool:
    # Git may have changed the line ends of a site that was committed.
    data = data.replace(b"\r\n", b"\n")
    checksum = _CHECKSUM.search(data, max(0, len(data) - _TAIL_BYTES))
    if not checksum:
        return False
    return data == _with_checksum(name, data[: checksum.start()])
