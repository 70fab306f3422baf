"""The site's folder. Each file ends in a checksum of its name and text, by which a later build knows its own."""

import contextlib
import os
import re
import shutil
import zlib
from pathlib import Path

from record.model.errors import RecordError
from record.text.plain import listing

_STAGING = ".record-staging"
_SEAL = re.compile(rb"(?:<!--|/\*) record [0-9a-f]{8} (?:-->|\*/)\n\Z")
_KINDS = (".html", ".xml", ".css", ".js")


class Folder:
    """Nothing that is there changes until `install`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        (path / "search").mkdir(parents=True, exist_ok=True)
        if (path / "search").is_symlink():
            raise RecordError(
                f"{path / 'search'} is a link that the build did not make; move it, or use another folder"
            )
        self.discard()
        (path / _STAGING / "search").mkdir(parents=True)
        self.marks = self._scan()

    def stage(self, name: str, text: str) -> str:
        """Returns `same`, `staged`, or `foreign` where another's file is in the way."""
        data, present = (
            _sealed(name, text.encode(errors="replace")),
            self._read(name) if name in self.marks else None,
        )
        if present == data:
            return "same"
        with open(f"{self.path}/{_STAGING}/{name}", "wb") as file:
            file.write(data)
        return "staged" if present is None or _is_own(name, present) else "foreign"

    def first_line(self, name: str) -> str:
        staged = f"{self.path}/{_STAGING}/{name}"
        with open(staged if os.path.exists(staged) else self.path / name, "rb") as file:
            return file.readline().decode()

    def install(self, states: dict[str, str]) -> int:
        """Returns how many files were written."""
        if foreign := sorted(name for name, state in states.items() if state == "foreign"):
            raise RecordError(
                f"nothing was built: in {self.path}, {listing(foreign)} would be overwritten, "
                "but the build did not make it, or it has been edited since; move it away"
            )
        staged = [name for name, state in states.items() if state == "staged"]
        for name in staged:
            os.replace(f"{self.path}/{_STAGING}/{name}", f"{self.path}/{name}")
            self.marks[name] = _mark(os.lstat(f"{self.path}/{name}"))
        return len(staged)

    def prune(self, wanted: set[str]) -> int:
        """Returns how many files of earlier builds were removed."""
        gone = [name for name in self.marks.keys() - wanted if _is_own(name, self._read(name))]
        for name in gone:
            os.unlink(self.path / name)
            del self.marks[name]
        return len(gone)

    def discard(self) -> None:
        shutil.rmtree(self.path / _STAGING, ignore_errors=True)

    def _scan(self) -> dict[str, str]:
        marks: dict[str, str] = {}
        for prefix in ("", "search/"):
            with os.scandir(self.path / prefix) as files:
                marks |= {
                    prefix + one.name: _mark(one.stat(follow_symlinks=False))
                    for one in files
                    if one.name.endswith(_KINDS)
                }
        return marks

    def _read(self, name: str) -> bytes:
        with contextlib.suppress(OSError):
            path = self.path / name
            return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
        return b""


def _mark(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_ctime_ns}"


def _sealed(name: str, data: bytes) -> bytes:
    opening, closing = (b"<!--", b"-->") if name.endswith("ml") else (b"/*", b"*/")
    checksum = zlib.crc32(data.replace(b"\r\n", b"\n"), zlib.crc32(os.fsencode(name)))
    return b"%s%s record %08x %s\n" % (data, opening, checksum, closing)


def _is_own(name: str, data: bytes) -> bool:
    # Git may have changed the line ends of a site that was committed.
    data = data.replace(b"\r\n", b"\n")
    seal = _SEAL.search(data, max(0, len(data) - 40))
    return bool(seal) and data == _sealed(name, data[: seal.start() if seal else 0])
