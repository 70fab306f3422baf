"""Ranked full text, through SQLite's FTS5."""

import contextlib
import re
import sqlite3
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from record.analysis.dependencies import contents
from record.model import ids
from record.model.entries import Entry, Work
from record.model.errors import UsageError
from record.model.outline import ClaimOutline, Outline, WorkOutline
from record.model.text import as_text, collapse, fold, words
from record.model.traits import Trait
from record.workspace.arguments import find
from record.workspace.snapshot import Snapshot

_TABLES = """
create table if not exists entries (id text primary key, digest text);
create table if not exists places (number integer primary key, entry text, id text);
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


class Filters(NamedTuple):
    kinds: list[str]
    tags: list[str]
    strengths: list[str]

    def admit(self, record: Snapshot, ref: str) -> bool:
        entry, item = ids.entry_of(ref), record.item(ref)
        return (
            (not self.kinds or record.kind_name(ref) in self.kinds or record.kind_name(entry) in self.kinds)
            and (not self.strengths or (isinstance(item, ClaimOutline) and item.strength in self.strengths))
            and set(map(fold, self.tags)) <= set(map(fold, record.outlines[entry].tags))
        )


def passages(entry: Entry) -> Iterator[Passage]:
    """An entry's text, in the pieces that a search can lead to."""
    head = [getattr(entry, "statement", ""), entry.summary, *entry.tags, *(review.why for review in entry.reviews)]
    if isinstance(entry, Work):
        people = ", ".join(map(str, (*entry.authors, *entry.editors)))
        head = [people, entry.published[:4], entry.venue, *head, entry.abstract, entry.key, entry.doi, entry.arxiv]
        head += [as_text(value) for key, value in entry.extra.items() if "keyword" in key.lower()]
    head += [as_text(entry.value(spec.name)) for spec in entry.fields_with(Trait.DECLARED) if not spec.is_flag]
    yield Passage(entry.id, getattr(entry, "title", ""), " · ".join(filter(None, head)))
    for name, heading in entry.headings().items():
        yield Passage(f"{entry.id}.{name}", heading, entry.sections[heading])
    for item in entry.items():
        texts = [*(text for _, text in item.prose()), getattr(item, "quote", "")]
        yield Passage(f"{entry.id}.{item.id}", "", " · ".join(filter(None, texts)))


def names_of_an_entry(record: Snapshot, entry: str) -> list[str]:
    """What a reader may type to mean just this entry."""
    outline = record.outlines[entry]
    of_a_work = [*outline.keys, outline.doi, outline.arxiv, outline.label] if isinstance(outline, WorkOutline) else []
    return [one for one in (entry, *outline.aliases, *of_a_work) if one]


def _meant_by_name(record: Snapshot, query: str) -> list[str]:
    """By id, alias, key, DOI or arXiv id; or by first author and year, as in "Li 2024"."""
    with contextlib.suppress(UsageError):
        return [find(record, query.strip('"'), advise=False)]
    *people, year = words(query)
    if not people or not year.isdigit():
        return []
    asked = [word for word in people if word not in ("et", "al", "and")]
    works = (work for work in record.works() if work.published[:4] == year)
    return [work.id for work in works if asked and words(work.label)[: len(asked)] == asked]


def listed(record: Snapshot, filters: Filters, limit: int) -> list[Hit]:
    """With no words: entries in order of id, or what is in them where a filter asks for that."""

    def wanted(outline: Outline) -> list[str]:
        inner = contents(record, outline.id)[1:]
        by_kind = [ref for ref in inner if record.kind_name(ref) in filters.kinds or filters.strengths]
        return [ref for ref in (outline.id, *by_kind) if filters.admit(record, ref)]

    refs = (ref for outline in record.all_entries() for ref in wanted(outline))
    return [_hit(record, ref, ()) for ref in islice(refs, limit)]


def search(record: Snapshot, query: str, filters: Filters, limit: int) -> list[Hit]:
    """Passages that hold every word of the query, or a word that starts with it. "Quotes" make a phrase."""
    phrases = [terms for piece in re.findall(r'"[^"]+"|\S+', query) if (terms := words(piece))]
    if not phrases:
        return []

    def ask(database: sqlite3.Connection) -> list[str]:
        _update(database, record)
        rows = database.execute(
            "select id from texts join places on number = texts.rowid "
            "where texts match ? order by round(bm25(texts, 4, 1), 9), id",
            [" ".join(f'"{" ".join(terms)}"*' for terms in phrases)],
        )
        return list(islice((ref for (ref,) in rows if filters.admit(record, ref)), limit))

    wanted = tuple(term for phrase in phrases for term in phrase)
    named = [ref for ref in _meant_by_name(record, query) if filters.admit(record, ref)]
    return [_hit(record, ref, wanted) for ref in list(dict.fromkeys([*named, *_with_index(record, ask)]))[:limit]]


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
            number = database.execute("insert into places values (null, ?, ?)", [name, ref]).lastrowid
            database.execute(
                "insert into texts (rowid, title, body) values (?, ?, ?)", [number, fold(title), fold(body)]
            )
    database.execute("commit")


def _hit(record: Snapshot, ref: str, terms: tuple[str, ...]) -> Hit:
    passage = next(one for one in passages(record.entry(ids.entry_of(ref))) if one.id == ref)
    text = passage.body.split()
    starts = [at for at, word in enumerate(text) if any(one.startswith(terms) for one in words(word))][:200]
    in_a_row = (at for at in starts if " ".join(terms) in " ".join(words(" ".join(text[at : at + len(terms) + 1]))))
    first = next(in_a_row, starts[0] if starts else 0)
    start = max(0, min(first - _SNIPPET_WORDS // 3, len(text) - _SNIPPET_WORDS))
    end = start + _SNIPPET_WORDS
    snippet = "…" * bool(start) + " ".join(text[start:end]) + "…" * (end < len(text))
    title = passage.title if ref == ids.entry_of(ref) else ""
    return Hit(ref, record.kind_name(ref), collapse(title) or record.label(ref), snippet)
