"""Reading a file's bytes, and turning them into text."""

import json
import os
from pathlib import Path

from record.model.errors import RecordError
from record.model.limits import too_large


class UnreadableError(RecordError):
    """A file cannot be read. The message gives the cause, and the caller adds the file's name."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def encoding_of(data: bytes) -> str:
    """UTF-8, unless a byte order mark or zero bytes show that it is UTF-16 or UTF-32."""
    return json.detect_encoding(data)


def decode(data: bytes) -> str:
    """The text, without any byte order mark. Raises UnreadableError."""
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = "the file is not UTF-8 text; open it in an editor and save it as UTF-8"
        raise UnreadableError(message, line) from None


def read_bytes(path: Path | str, limit: int) -> bytes:
    """A whole file. One of more than `limit` bytes raises UnreadableError before it is read."""
    try:
        with open(path, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            if size > limit:
                raise UnreadableError(too_large(limit))
            file.seek(0)
            return file.read(size)
    except OSError as error:
        raise UnreadableError(f"the file cannot be read: {error.strerror or error}") from None


def read_text(path: Path, limit: int) -> str:
    """A whole file as text, with Unix line ends."""
    return with_unix_line_ends(decode(read_bytes(path, limit)))


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
