"""A table in the cache that says, for each thing that was read, which values read it.

It is too large to load whole, so it is asked one key at a time, perhaps long after it was opened
and while other processes write to it. That is safe because rows are only ever added: a reader too
many makes a value be worked out again for nothing, but never leaves it stale. A table that has been
dropped raises `CacheUnavailableError`, as does one that is damaged.
"""

import os
import sqlite3
import zlib
from collections.abc import Collection, Mapping
from typing import Any

from record.store.cache import Cache, CacheDamagedError

# A key has a row for each batch of readers that was added to it.
_COLUMNS = "(key blob, checksum integer, readers blob)"

# Keys are UTF-8, in which this byte never occurs.
_AFTER_EVERY_KEY = b"\xff"


class ReadersTable:
    def __init__(self, cache: Cache, name: str, *, is_indexed: bool = True) -> None:
        self.cache = cache
        self.name = name
        self._is_indexed = is_indexed

    @classmethod
    def create(cls, cache: Cache, owner: str, copy_of: "ReadersTable | None") -> "ReadersTable":
        """A table that replaces the owner's earlier one. Its name is never used again."""
        name = f"readers {owner} {os.urandom(8).hex()}"
        listing = "select name from sqlite_master where type = 'table' and name glob ?"
        with cache.writing() as database:
            for (earlier,) in database.execute(listing, [f"readers {owner} *"]).fetchall():
                database.execute(f"drop table {_quoted(earlier)}")
            database.execute(f"create table {_quoted(name)} {_COLUMNS}")
            if copy_of:
                all_rows = f"select * from {_quoted(copy_of.name)}"
                database.execute(f"insert into {_quoted(name)} {all_rows}")
        return cls(cache, name, is_indexed=False)

    def build_index(self) -> None:
        """A new table is filled first, since each batch would rewrite most pages of an index."""
        if self._is_indexed:
            return
        index = _quoted(f"index of {self.name}")
        with self.cache.writing() as database:
            database.execute(f"create index if not exists {index} on {_quoted(self.name)} (key)")
        self._is_indexed = True

    def belongs_to(self, owner: str) -> bool:
        return self.name.startswith(f"readers {owner} ")

    def readers_of(self, keys: Collection[str]) -> set[str]:
        """All that read any of these."""
        self.build_index()
        readers: set[str] = set()
        with self.cache.connected() as database:
            next_key = b""
            for key in sorted(map(_encoded, keys)):
                # An import asks for thousands of keys, and most fall between two that have rows.
                if key >= next_key:
                    its_readers, next_key = self._look_up(database, key)
                    readers.update(its_readers)
        return readers

    def add(self, readers_by_key: Mapping[str, Collection[str]]) -> None:
        rows = []
        with self.cache.connected() as database:
            for key, readers in readers_by_key.items():
                encoded_key = _encoded(key)
                if self._is_indexed:
                    # A value that is worked out again mostly reads what it read before.
                    known, _ = self._look_up(database, encoded_key)
                    readers = set(readers).difference(known)
                if readers:
                    joined = _encoded("\0".join(readers))
                    rows.append((encoded_key, _checksum(encoded_key, joined), joined))
            with self.cache.writing():
                insert = f"insert into {_quoted(self.name)} values (?, ?, ?)"
                database.executemany(insert, rows)

    def _look_up(self, database: sqlite3.Connection, key: bytes) -> tuple[list[str], bytes]:
        """A key's readers, and the next key that has any.

        The rows on either side are checked too, since damage to a key would hide its row.
        """
        select = f"select key, checksum, readers from {_quoted(self.name)}"
        for row in database.execute(f"{select} where key < ? order by key desc limit 1", [key]):
            _verify(*row)
        readers: list[str] = []
        for row in database.execute(f"{select} where key >= ? order by key", [key]):
            _verify(*row)
            row_key, _, joined = row
            if row_key != key:
                return readers, row_key
            readers += joined.decode(errors="surrogatepass").split("\0")
        return readers, _AFTER_EVERY_KEY


def _verify(key: Any, checksum: Any, readers: Any) -> None:
    has_its_types = isinstance(key, bytes) and isinstance(readers, bytes)
    if not has_its_types or checksum != _checksum(key, readers):
        raise CacheDamagedError


def _checksum(key: bytes, readers: bytes) -> int:
    return zlib.crc32(readers, zlib.crc32(key))


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
