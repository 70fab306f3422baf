"""Bytes into text."""

import json
from pathlib import Path

from record.model.errors import RecordError
from record.model.limits import too_large


class UnreadableError(RecordError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def encoding_of(data: bytes) -> str:
    """UTF-8, unless a byte order mark or zero bytes say UTF-16 or UTF-32."""
    return json.detect_encoding(data)


def decode(data: bytes) -> str:
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError(
            "the file is not UTF-8 text; open it in an editor and save it as UTF-8", line
        ) from None


def read_bytes(path: Path | str, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            size = file.seek(0, 2)
            file.seek(0)
            if size > limit:
                raise UnreadableError(too_large(limit))
            return file.read(size)
    except OSError as error:
        raise UnreadableError(f"the file cannot be read: {error.strerror or error}") from None


def read_text(path: Path, limit: int) -> str:
    """A whole file, with its line ends made uniform."""
    return decode(read_bytes(path, limit)).replace("\r\n", "\n").replace("\r", "\n")
