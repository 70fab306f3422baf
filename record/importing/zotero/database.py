"""Reading a database that Zotero may have open, without ever writing to it."""

import contextlib
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from record.model.errors import RecordError

# The latest changes may be in either of these. SQLite applies them when it opens the copy.
_SIDE_FILES = ("-wal", "-journal")
# The seconds to wait before each try at a copy.
_PAUSES = (0, 0.2, 1, 3)


@contextlib.contextmanager
def copy_of(database: Path) -> Iterator[sqlite3.Connection]:
    """Zotero locks out every other reader for as long as it runs, so a copy is read."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            copy = _copy_at_rest(database, Path(folder))
            with contextlib.closing(sqlite3.connect(copy)) as connection:
                connection.text_factory = lambda data: data.decode(errors="replace")
                yield connection
    except OSError as error:
        raise RecordError(
            f"{database} cannot be copied: {error.strerror}; close Zotero, and try again"
        ) from None
    except sqlite3.Error as error:
        raise RecordError(
            f"{database} is damaged, or is not from Zotero 6 or later ({error}); "
            "open it in Zotero, and try again"
        ) from None


def _copy_at_rest(database: Path, folder: Path) -> Path:
    """Files that were copied while Zotero wrote to them may not belong together."""
    files = [database, *(Path(f"{database}{ending}") for ending in _SIDE_FILES)]
    for pause in _PAUSES:
        time.sleep(pause)
        before = _versions(files)
        for file in files:
            copy = folder / file.name
            copy.unlink(missing_ok=True)
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(file, copy)
        if _versions(files) == before:
            return folder / database.name
    raise RecordError(f"Zotero is writing to {database}; try again when it has finished")


def _versions(files: list[Path]) -> dict[Path, tuple[int, int]]:
    versions = {}
    for file in files:
        with contextlib.suppress(FileNotFoundError):
            status = file.stat()
            versions[file] = (status.st_size, status.st_mtime_ns)
    return versions
