"""Reading the members of a zip, such as a Word file or a project from Overleaf, in memory."""

import zipfile
import zlib
from pathlib import Path
from typing import Self

from record.model.errors import RecordError
from record.model.limits import IMPORT_BYTES, MEGABYTE

# The other methods cannot be made to stop at a given size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_IS_ENCRYPTED = 0x1


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._zip = zipfile.ZipFile(path)
        except _DAMAGE:
            raise self.damaged() from None
        # Some programs on Windows write names with backslashes.
        self.members = {info.filename.replace("\\", "/"): info for info in self._zip.infolist()}
        self._unpacked: dict[str, bytes] = {}
        self._bytes_left = IMPORT_BYTES

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def read(self, name: str) -> bytes:
        """Only what is read counts towards the limit, so pictures do not."""
        if name not in self._unpacked:
            self._unpacked[name] = self._unpack(self.members[name])
        return self._unpacked[name]

    def damaged(self) -> RecordError:
        cause = "the file is damaged, or was cut short"
        return RecordError(f"{self.path}: {cause}; save or download it again")

    def _unpack(self, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & _IS_ENCRYPTED or member.compress_type not in _METHODS:
            cause = "it has a password, or is packed in an unusual way"
            raise RecordError(f"{self.path}: {cause}; unpack it, and check its main file")
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            limit = f"the limit of {IMPORT_BYTES // MEGABYTE} MB"
            raise RecordError(f"{self.path}: its text unpacks to more than {limit}; split it")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size)
        except _DAMAGE:
            raise self.damaged() from None
