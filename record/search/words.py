"""Ranked full text, through SQLite's FTS5."""

import contextlib
import re
import sqlite3
from collections.abc import Callable, Iterator
from typing import NamedTuple

from record.model import ids
from record.model.entries import Entry, Work
from record.model.outline import ClaimOutline
from record.model.text import collapse, fold, words
from record.workspace.snapshot import Snapshot

_TABLES = """
create table if not exists entries (id text primary key, digest text);
create table if not exists places (number integer primary key, entry text, id text, kind text, strength text);
create index if not exists places_by_entry on places (entry);
create virtual table if not exists texts using fts5 (title, body);
"""
_SNIPPET_WORDS = 28


class Passage(NamedTuple):
    id: str
    title: str
    body: str


class Hit(NamedTuple):
    id: str
    kind: str
    title: str
    snippet: str


def passages(entry: Entry) -> Iterator[Passage]:
    """An entry's text, in the pieces that a search can lead to."""
    head = [getattr(entry, "statement", ""), entry.summary, *entry.tags, *(review.why for review in entry.reviews)]
    if isinstance(entry, Work):
        people = ", ".join(map(str, (*entry.authors, *entry.editors)))
        head = [people, entry.published[:4], entry.venue, *head, entry.abstract, entry.key, entry.doi, entry.arxiv]
    yield Passage(entry.id, getattr(entry, "title", ""), " · ".join(filter(None, head)))
    for name, heading in entry.headings().items():
        yield Passage(f"{entry.id}.{name}", heading, entry.sections[heading])
    for item in entry.items():
        texts = [*(text for _, text in item.prose()), getattr(item, "quote", "")]
        yield Passage(f"{entry.id}.{item.id}", "", " · ".join(filter(None, texts)))


def search(
    record: Snapshot, query: str, kinds: list[str], tags: list[str], strengths: list[str], limit: int
) -> list[Hit]:
    """Passages that hold every word of the query, or a word that starts with it. "Quotes" make a phrase."""
    phrases = [terms for piece in re.findall(r'"[^"]+"|\S+', query) if (terms := words(piece))]
    if not phrases:
        return []
    wanted_tags = set(map(fold, tags))

    def ask(database: sqlite3.Connection) -> list[str]:
        _update(database, record)
        rows = database.execute(
            "select id, entry, kind, strength from texts join places on number = texts.rowid "
            "where texts match ? order by round(bm25(texts, 4, 1), 9), id",
            [" ".join(f'"{" ".join(terms)}"*' for terms in phrases)],
        )
        found: list[str] = []
        for ref, entry, kind, strength in rows:
            if (
                (not kinds or kind in kinds or record.kind_name(entry) in kinds)
                and (not strengths or strength in strengths)
                and wanted_tags <= set(map(fold, record.outlines[entry].tags))
            ):
                found.append(ref)
                if len(found) == limit:
                    break
        return found

    wanted = tuple(term for phrase in phrases for term in phrase)
    return [_hit(record, ref, wanted) for ref in _with_index(record, ask)]


def _with_index(record: Snapshot, ask: Callable[[sqlite3.Connection], list[str]]) -> list[str]:
    cache = record.cache
    path = cache.folder / f"search-{cache.stamp}.sqlite"
    if cache.prepare() and not path.is_symlink():
        try:
            for outdated in set(cache.folder.glob("search-*.sqlite")) - {path}:
                outdated.unlink()
            with contextlib.closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
                return ask(database)
        except (sqlite3.Error, OSError, KeyError) as error:
            if not _is_in_use(error):
                with contextlib.suppress(OSError):
                    path.unlink()
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        return ask(database)


def _is_in_use(error: Exception) -> bool:
    return isinstance(error, sqlite3.OperationalError) and error.sqlite_errorcode == sqlite3.SQLITE_BUSY


def _update(database: sqlite3.Connection, record: Snapshot) -> None:
    """Bring the index in step with the record. The lock is kept, so that no other process changes it meanwhile."""
    database.executescript("pragma locking_mode = exclusive; begin exclusive;" + _TABLES)
    indexed = set(database.execute("select id, digest from entries"))
    present = {(name, source.digest) for name, source in record.by_id.items()}
    for name, _ in indexed - present:
        database.execute("delete from texts where rowid in (select number from places where entry = ?)", [name])
        database.execute("delete from places where entry = ?", [name])
        database.execute("delete from entries where id = ?", [name])
    for name, digest in sorted(present - indexed):
        database.execute("insert into entries values (?, ?)", [name, digest])
        entry = record.file(record.by_id[name]).entry
        for ref, title, body in passages(entry) if entry else ():
            kind, item = record.kind_name(ref), record.item(ref)
            facts = [name, ref, kind, item.strength if isinstance(item, ClaimOutline) else ""]
            number = database.execute("insert into places values (null, ?, ?, ?, ?)", facts).lastrowid
            database.execute(
                "insert into texts (rowid, title, body) values (?, ?, ?)", [number, fold(title), fold(body)]
            )
    database.execute("commit")


def _hit(record: Snapshot, ref: str, terms: tuple[str, ...]) -> Hit:
    passage = next(one for one in passages(record.entry(ids.entry_of(ref))) if one.id == ref)
    text = passage.body.split()
    first = next((at for at, word in enumerate(text) if any(one.startswith(terms) for one in words(word))), 0)
    start = max(0, min(first - _SNIPPET_WORDS // 3, len(text) - _SNIPPET_WORDS))
    end = start + _SNIPPET_WORDS
    snippet = "…" * bool(start) + " ".join(text[start:end]) + "…" * (end < len(text))
    title = passage.title if ref == ids.entry_of(ref) else ""
    return Hit(ref, record.kind_name(ref), collapse(title) or record.label(ref), snippet)
