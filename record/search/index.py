"""Full-text indexes, through SQLite's FTS5. Each is brought in step with the record as it is used.

Each is a database of its own beside the cache's. SQLite allows one writer to a file, and indexing a
large record would otherwise keep every other command from saving anything until it is done.
"""

import contextlib
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.model.entries import Entry
from record.search.passages import passages
from record.search.terms import EXACT_TOKENIZER, STEMMING_TOKENIZER, as_indexed
from record.store.cache import Cache, remove_database
from record.store.stamps import code_stamp

T = TypeVar("T")

# The lock is held until the connection closes, so that no other process changes the index between
# its update and the query.
_OPEN = """
pragma locking_mode = exclusive;
begin exclusive;
create table if not exists entries (id text primary key, digest text);
create table if not exists places (number integer primary key, entry text, id text);
create index if not exists places_by_entry on places (entry);
create virtual table if not exists texts using fts5 (title, body, tokenize = "{tokenizer}");
"""
_IN_MEMORY = ":memory:"


class TextIndex(NamedTuple):
    name: str
    tokenizer: str


WORDS = TextIndex("search", tokenizer=EXACT_TOKENIZER)
STEMS = TextIndex("stems", tokenizer=STEMMING_TOKENIZER)


def with_index(record: Snapshot, index: TextIndex, ask: Callable[[sqlite3.Connection], T]) -> T:
    """What `ask` makes of an index that is in step with the record."""

    def update_and_ask(database: sqlite3.Connection) -> T:
        _update(database, record, index)
        return ask(database)

    if record.as_of:
        # A past day has today's digests with other words, so it must not share today's index.
        return _use_database(_IN_MEMORY, update_and_ask)
    name = f"{index.name}-{record.cache.stamp}.sqlite"
    if record.cache.enabled:
        # An index that was made under other declarations of kinds is of no more use.
        for path in record.cache.folder.glob(f"{index.name}-{code_stamp()}*.sqlite"):
            if path.name != name:
                remove_database(path)
    return with_database(record.cache, name, update_and_ask, busy_seconds=1)


def with_database(
    cache: Cache, name: str, use: Callable[[sqlite3.Connection], T], *, busy_seconds: float
) -> T:
    """Calls `use` on a database in the cache's folder.

    If that is damaged it is thrown away. Then, or if it stays busy, one in memory stands in.
    """
    path = cache.folder / name
    if cache.prepare() and not path.is_symlink():
        try:
            return _use_database(path, use, busy_seconds)
        # A damaged index may name an entry that the record does not have.
        except (sqlite3.Error, KeyError) as error:
            if not _is_busy(error):
                remove_database(path)
    return _use_database(_IN_MEMORY, use)


def _use_database(
    path: Path | str, use: Callable[[sqlite3.Connection], T], busy_seconds: float = 0
) -> T:
    database = sqlite3.connect(path, timeout=busy_seconds, isolation_level=None)
    with contextlib.closing(database):
        return use(database)


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY


def _update(database: sqlite3.Connection, record: Snapshot, index: TextIndex) -> None:
    database.executescript(_OPEN.format(tokenizer=index.tokenizer))
    indexed = set(database.execute("select id, digest from entries"))
    present = {(name, source.digest) for name, source in record.by_id.items()}
    for name, _ in indexed - present:
        _remove_entry(database, name)
    for name, digest in sorted(present - indexed):
        database.execute("insert into entries values (?, ?)", [name, digest])
        entry = _entry_to_index(record, name)
        if entry:
            _add_passages(database, name, entry)
    database.execute("commit")


def _entry_to_index(record: Snapshot, name: str) -> Entry | None:
    if record.as_of:
        return record.entry(name)
    # The file is parsed here, so that the snapshot does not hold on to every entry.
    return read_entry(record.read(record.by_id[name]), record.registry, once=True).entry


def _remove_entry(database: sqlite3.Connection, name: str) -> None:
    its_rows = "select number from places where entry = ?"
    database.execute(f"delete from texts where rowid in ({its_rows})", [name])
    database.execute("delete from places where entry = ?", [name])
    database.execute("delete from entries where id = ?", [name])


def _add_passages(database: sqlite3.Connection, name: str, entry: Entry) -> None:
    for ref, title, body in passages(entry):
        place = database.execute("insert into places values (null, ?, ?)", [name, ref])
        database.execute(
            "insert into texts (rowid, title, body) values (?, ?, ?)",
            [place.lastrowid, as_indexed(title), as_indexed(body)],
        )
