"""Full-text indexes in the cache, through SQLite's FTS5. Each is kept in step with the record as it is used."""

import contextlib
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.search.passages import passages
from record.text.plain import fold

T = TypeVar("T")
_TABLES = """
create table if not exists entries (id text primary key, digest text);
create table if not exists places (number integer primary key, entry text, id text);
create index if not exists places_by_entry on places (entry);
create virtual table if not exists texts using fts5 (title, body, tokenize = '{tokenizer}');
"""


class TextIndex(NamedTuple):
    name: str
    tokenizer: str


WORDS, STEMS = TextIndex("search", "unicode61"), TextIndex("stems", "porter unicode61")


def with_index(record: Snapshot, index: TextIndex, ask: Callable[[sqlite3.Connection], T]) -> T:
    def updated(database: sqlite3.Connection) -> T:
        _update(database, record, index)
        return ask(database)

    name = f"{index.name}-{record.cache.stamp}.sqlite"
    with contextlib.suppress(OSError):
        for outdated in (
            record.cache.folder.glob(f"{index.name}-*.sqlite") if record.cache.enabled else ()
        ):
            if outdated.name != name:
                outdated.unlink()
    return with_database(record, name, updated, patience=1)


def with_database(
    record: Snapshot, name: str, use: Callable[[sqlite3.Connection], T], *, patience: float
) -> T:
    """One that is damaged is thrown away. Then, or if it is still in use after `patience`, memory stands in."""
    path = record.cache.folder / name
    if record.cache.prepare() and not path.is_symlink():
        try:
            return _using(path, use, patience)
        except (sqlite3.Error, KeyError) as error:
            if not _is_in_use(error):
                with contextlib.suppress(OSError):
                    path.unlink()
    return _using(":memory:", use, patience)


def _using(path: Path | str, use: Callable[[sqlite3.Connection], T], patience: float) -> T:
    with contextlib.closing(
        sqlite3.connect(path, timeout=patience, isolation_level=None)
    ) as database:
        return use(database)


def _is_in_use(error: Exception) -> bool:
    return (
        isinstance(error, sqlite3.OperationalError)
        and error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    )


def _update(database: sqlite3.Connection, record: Snapshot, index: TextIndex) -> None:
    """Bring the index in step with the record. The lock is kept, so that no other process changes it meanwhile."""
    database.executescript(
        "pragma locking_mode = exclusive; begin exclusive;"
        + _TABLES.format(tokenizer=index.tokenizer)
    )
    indexed = set(database.execute("select id, digest from entries"))
    present = {(name, source.digest) for name, source in record.by_id.items()}
    for name, _ in indexed - present:
        database.execute(
            "delete from texts where rowid in (select number from places where entry = ?)", [name]
        )
        database.execute("delete from places where entry = ?", [name])
        database.execute("delete from entries where id = ?", [name])
    for name, digest in sorted(present - indexed):
        database.execute("insert into entries values (?, ?)", [name, digest])
        entry = read_entry(record.read(record.by_id[name]), record.registry, once=True).entry
        for ref, title, body in passages(entry) if entry else ():
            number = database.execute(
                "insert into places values (null, ?, ?)", [name, ref]
            ).lastrowid
            database.execute(
                "insert into texts (rowid, title, body) values (?, ?, ?)",
                [number, fold(title), fold(body)],
            )
    database.execute("commit")
