"""The cache: a SQLite database under .record-cache. Whatever goes wrong with it costs only time.

A connection lasts for one operation, or for one `held_open` block. So none is shared between
threads or carried across a fork, and a cache that is deleted meanwhile is simply made again.
"""

import contextlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from record.store.stamps import code_stamp

T = TypeVar("T")

FOLDER = ".record-cache"
# How the name starts of each file that notes what output was written to one place.
OUTPUT_NOTE_PREFIX = "written-"
# How long to wait for another process's write to end.
_BUSY_SECONDS = 5
# Large pages make large values quicker to read. With a write-ahead log, readers never wait.
_SCHEMA = """
pragma page_size = 16384;
pragma journal_mode = wal;
create table if not exists cached (name text primary key, checksum integer, value blob);
"""
# Embeddings take hours to make and do not depend on the code, so they outlive an upgrade.
_OUTLIVE_AN_UPGRADE = (".gitignore", "vectors-", OUTPUT_NOTE_PREFIX)
# Another version's files are removed once nothing has written to them for a week.
_SECONDS_UNTIL_ABANDONED = 7 * 24 * 60 * 60
# The files that SQLite makes for one database.
_SUFFIXES = ("", "-wal", "-shm", "-journal")


class CacheUnavailableError(Exception):
    """The cache is turned off, absent, busy, read-only or damaged."""


class CacheDamagedError(sqlite3.DatabaseError):
    """A row does not match its checksum. SQLite itself checks only the structure of its file."""


class _OpenConnection(threading.local):
    """What one thread has open."""

    database: sqlite3.Connection | None = None
    # How many `held_open` blocks the thread is inside.
    depth = 0


class Cache:
    def __init__(self, root: Path, declarations: str = "") -> None:
        """A value is read back only under the `declarations` of kinds that it was written under."""
        self.folder = root / FOLDER
        self.enabled = not os.environ.get("RECORD_NO_CACHE") and not self.folder.is_symlink()
        self._declarations = zlib.crc32(declarations.encode())
        # Changes with the code, and with what a file means to it.
        self.stamp = f"{code_stamp()}{self._declarations:x}"
        self._path = self.folder / f"cache-{code_stamp()}.sqlite"
        self._open = _OpenConnection()

    def read(self, name: str, shape: type[T]) -> T | None:
        """The value that was written under a name, or None if it cannot be had."""
        query = "select rowid, checksum from cached where name = ?"
        with contextlib.suppress(CacheUnavailableError, msgspec.DecodeError):
            with self.connected() as database:
                row = database.execute(query, [name]).fetchone()
                if not row:
                    return None
                rowid, checksum = row
                # A query would copy the value twice, and a snapshot may take many megabytes.
                with database.blobopen("cached", "value", rowid, readonly=True) as blob:
                    encoded = blob.read()
            # This also fails if another process has replaced the row in between.
            if checksum == self._checksum(name, encoded):
                return msgspec.msgpack.decode(encoded, type=shape)
        return None

    def holds(self, name: str) -> bool:
        query = "select 1 from cached where name = ?"
        with contextlib.suppress(CacheUnavailableError), self.connected() as database:
            return database.execute(query, [name]).fetchone() is not None
        return False

    def write(self, name: str, value: object) -> None:
        self.write_many({name: value})

    def write_many(self, values: Mapping[str, object]) -> None:
        """Writes all or none. Text that is not valid Unicode cannot be cached."""
        if not values or not self.enabled:
            return
        with contextlib.suppress(CacheUnavailableError, UnicodeError):
            rows = []
            for name, value in values.items():
                encoded = msgspec.msgpack.encode(value)
                rows.append((name, self._checksum(name, encoded), encoded))
            with self.writing() as database:
                database.executemany("insert or replace into cached values (?, ?, ?)", rows)

    def prune(self, prefix: str, wanted: Collection[str]) -> None:
        """Removes the values whose names start with the prefix and are not wanted."""
        query = "select name from cached where name glob ?"
        with contextlib.suppress(CacheUnavailableError), self.writing() as database:
            rows = database.execute(query, [prefix + "*"])
            unwanted = [row for row in rows if row[0] not in wanted]
            database.executemany("delete from cached where name = ?", unwanted)

    @contextlib.contextmanager
    def connected(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        """A connection, which is held open for the block.

        Any failure is raised as `CacheUnavailableError`, and a damaged database is thrown away.
        """
        try:
            with self.held_open():
                if not self._open.database:
                    self._open.database = self._connect(create)
                yield self._open.database
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if _shows_damage(error):
                remove_database(self._path)
            raise CacheUnavailableError from error

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, which is committed unless the block raises."""
        with self.connected(create=True) as database, database:
            database.execute("begin immediate")
            yield database

    @contextlib.contextmanager
    def held_open(self) -> Iterator[None]:
        """Operations inside the block share one connection, if any needs it. It must not fork."""
        self._open.depth += 1
        try:
            yield
        finally:
            self._open.depth -= 1
            if self._open.depth == 0 and self._open.database:
                self._open.database.close()
                self._open.database = None

    def prepare(self) -> bool:
        """Makes the folder, which git ignores. False if the cache cannot be used."""
        if not self.enabled:
            return False
        ignore = self.folder / ".gitignore"
        try:
            if not ignore.exists() or ignore.read_bytes() != b"*\n":
                self.folder.mkdir(exist_ok=True)
                ignore.unlink(missing_ok=True)
                ignore.write_bytes(b"*\n")
        except OSError:
            return False
        return True

    def _connect(self, create: bool) -> sqlite3.Connection:
        # A link could lead a write to any file.
        if not self.enabled or os.path.islink(self._path):
            raise CacheUnavailableError
        if create and not self.prepare():
            raise CacheUnavailableError
        if not os.path.exists(self._path):
            if not create:
                raise CacheUnavailableError
            self._remove_files_of_other_versions()
        database = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            # With a write-ahead log this is enough to come through a power cut whole.
            database.execute("pragma synchronous = normal")
            database.executescript(_SCHEMA)
        except BaseException:
            database.close()
            raise
        return database

    def _remove_files_of_other_versions(self) -> None:
        """Recent ones stay, since the hook may well run another version than the command does."""
        abandoned_before = time.time() - _SECONDS_UNTIL_ABANDONED
        for path in self.folder.glob("*"):
            if code_stamp() in path.name or path.name.startswith(_OUTLIVE_AN_UPGRADE):
                continue
            with contextlib.suppress(OSError):
                if path.lstat().st_mtime < abandoned_before:
                    path.unlink()

    def _checksum(self, name: str, encoded: bytes) -> int:
        return zlib.crc32(encoded, zlib.crc32(name.encode(), self._declarations))


def remove_database(path: Path) -> None:
    for suffix in _SUFFIXES:
        with contextlib.suppress(OSError):
            os.unlink(f"{path}{suffix}")


def _shows_damage(error: Exception) -> bool:
    """An operational error is a passing one, such as a lock, a full disk or a dropped table."""
    return not isinstance(error, sqlite3.OperationalError | sqlite3.DataError)
