"""Every passage's vectors. They are cached by model and text, so that nothing is embedded twice.

They have a database of their own beside the cache's, which is thrown away at each upgrade, because
embedding a large record takes hours.
"""

import hashlib
import itertools
import sqlite3
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.progress import Progress
from record.search.index import with_database
from record.search.model import Matrix, Model, unit
from record.search.passages import passages
from record.text.plain import collapse

# `entries` repeats what is in `texts`, entry by entry, so that a query reads no file.
_TABLES = """
pragma synchronous = off;
create table if not exists texts (hash blob primary key, vectors blob);
create table if not exists entries (id text primary key, digest text, refs text, vectors blob);
"""
# An interrupted run loses the work on at most this many entries.
_ENTRIES_A_COMMIT = 8
# All the vectors of 20,000 files would take half a gigabyte as floats, so few are so at a time.
_ENTRIES_AS_FLOATS = 20
# Up to this many texts are embedded sooner than the model is optimised for a long run.
_TOO_FEW_TO_OPTIMISE_FOR = 20


class _EntryVectors(NamedTuple):
    # The passage of each vector, joined by spaces. A long passage has several vectors.
    refs: str
    # The vectors, with one byte for each number.
    quantised: bytes


class Vectors:
    def __init__(self, record: Snapshot, model: Model, progress: Progress) -> None:
        """Embeds whatever has not been embedded before."""
        self._model = model
        self._by_entry = with_database(
            record.cache,
            f"vectors-{model.identity}.sqlite",
            lambda database: _vectors_by_entry(database, record, model, progress),
            busy_seconds=30,
        )

    def near(self, text: str) -> "Nearness":
        return Nearness(self, self._model.embed_question(collapse(text)))

    def nearness_of_texts(self, question: str, texts: list[str]) -> list[float]:
        """The cosine of each of a few texts from outside the record, which are embedded now."""
        point = self._model.embed_question(collapse(question))
        texts = [collapse(text) for text in texts]
        if len(texts) <= _TOO_FEW_TO_OPTIMISE_FOR:
            by_text = self._model.embed_few(texts)
        else:
            by_text = self._model.embed(texts)
        return [float(max(rows @ point)) for rows in by_text]

    def rows_of(self, ref: str) -> Matrix:
        """A passage's vectors, each of unit length."""
        entry = self._by_entry.get(ids.entry_of(ref), _EntryVectors("", b""))
        own_rows = [row for row, passage in enumerate(entry.refs.split()) if passage == ref]
        return unit(self._as_floats(entry.quantised))[own_rows]

    def nearest_to(self, point: Matrix, least: float) -> Iterator[str]:
        """The passage of each vector whose cosine with the point is at least so, nearest first."""
        entries = list(self._by_entry.values())
        cosines = self._cosines(entries, point)
        row_counts = [len(entry.quantised) // self._model.width for entry in entries]
        first_rows = list(itertools.accumulate(row_counts, initial=0))
        near_rows = numpy.flatnonzero(cosines >= least)
        for row in near_rows[numpy.argsort(-cosines[near_rows], kind="stable")]:
            position = bisect_right(first_rows, row) - 1
            refs = entries[position].refs.split()
            yield refs[row - first_rows[position]]

    def _cosines(self, entries: list[_EntryVectors], point: Matrix) -> Matrix:
        cosines = [numpy.zeros(0, numpy.float32)]
        for start in range(0, len(entries), _ENTRIES_AS_FLOATS):
            some = entries[start : start + _ENTRIES_AS_FLOATS]
            rows = self._as_floats(b"".join(entry.quantised for entry in some))
            lengths = numpy.sqrt(numpy.einsum("ij,ij->i", rows, rows))
            cosines.append(numpy.einsum("ij,j->i", rows, point) / lengths)
        return numpy.concatenate(cosines)

    def _as_floats(self, quantised: bytes) -> Matrix:
        numbers = numpy.frombuffer(quantised, dtype=numpy.int8)
        return numbers.reshape(-1, self._model.width).astype(numpy.float32)


class Nearness:
    """How near each passage is to one point: the cosine of its nearest vector."""

    def __init__(self, vectors: Vectors, point: Matrix) -> None:
        self._vectors = vectors
        self._point = point

    def of(self, ref: str) -> float:
        cosines = self._vectors.rows_of(ref) @ self._point
        return float(max(cosines, default=0))

    def nearest(self, least: float) -> Iterator[str]:
        return self._vectors.nearest_to(self._point, least)

    def moved_toward(self, refs: list[str]) -> "Nearness":
        """Nearness to the point that lies halfway to the middle of these passages."""
        nearest_rows = []
        for ref in refs:
            rows = self._vectors.rows_of(ref)
            if len(rows):
                nearest_rows.append(rows[numpy.argmax(rows @ self._point)])
        if not nearest_rows:
            return self
        middle = numpy.stack(nearest_rows).mean(axis=0, keepdims=True)
        return Nearness(self._vectors, unit(self._point + middle)[0])


def _vectors_by_entry(
    database: sqlite3.Connection, record: Snapshot, model: Model, progress: Progress
) -> dict[str, _EntryVectors]:
    database.executescript(_TABLES)
    # Which passages a file has depends on the code too.
    digests = {name: record.cache.stamp + source.digest for name, source in record.by_id.items()}
    # A past day has today's digests with other words, so only its texts may use the cache.
    is_today = not record.as_of
    by_entry = {}
    if is_today:
        for name, digest, refs, quantised in database.execute("select * from entries"):
            if digests.get(name) == digest:
                by_entry[name] = _EntryVectors(refs, quantised)
    due = sorted(digests.keys() - by_entry.keys())
    for done in range(0, len(due), _ENTRIES_A_COMMIT):
        progress(done, len(due))
        embedded = _embed_entries(database, record, model, due[done : done + _ENTRIES_A_COMMIT])
        by_entry.update(embedded)
        if is_today:
            rows = [(name, digests[name], *vectors) for name, vectors in embedded.items()]
            _commit_rows(database, "insert or replace into entries values (?, ?, ?, ?)", rows)
    progress(len(due), len(due))
    return dict(sorted(by_entry.items()))


def _embed_entries(
    database: sqlite3.Connection, record: Snapshot, model: Model, names: list[str]
) -> dict[str, _EntryVectors]:
    texts_by_entry = {name: _texts_of(record, name) for name in names}
    all_texts: set[str] = set()
    for texts in texts_by_entry.values():
        all_texts.update(texts.values())
    by_text = _embed_texts(database, model, all_texts)
    by_entry = {}
    for name, texts in texts_by_entry.items():
        refs = []
        for ref, text in texts.items():
            vector_count = len(by_text[text]) // model.width
            refs += [ref] * vector_count
        quantised = b"".join(by_text[text] for text in texts.values())
        by_entry[name] = _EntryVectors(" ".join(refs), quantised)
    return by_entry


def _texts_of(record: Snapshot, name: str) -> dict[str, str]:
    """The text of each of an entry's passages that has any."""
    texts = {passage.id: passage.subject_text(record) for passage in passages(record.entry(name))}
    return {ref: text for ref, text in texts.items() if text}


def _embed_texts(database: sqlite3.Connection, model: Model, texts: set[str]) -> dict[str, bytes]:
    by_text = {}
    for text in texts:
        row = database.execute("select vectors from texts where hash = ?", [_hash(text)]).fetchone()
        if row:
            by_text[text] = row[0]
    new_texts = sorted(texts - by_text.keys())
    for text, vectors in zip(new_texts, model.embed(new_texts), strict=True):
        by_text[text] = _quantise(vectors)
    rows = [(_hash(text), by_text[text]) for text in new_texts]
    _commit_rows(database, "insert or replace into texts values (?, ?)", rows)
    return by_text


def _hash(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def _quantise(vectors: Matrix) -> bytes:
    """One byte for each number keeps the direction, which is all that counts."""
    scaled = vectors * 127 / numpy.abs(vectors).max(axis=1, keepdims=True)
    return bytes(numpy.rint(scaled).astype(numpy.int8).tobytes())


def _commit_rows(
    database: sqlite3.Connection, statement: str, rows: Sequence[tuple[object, ...]]
) -> None:
    with database:
        database.execute("begin immediate")
        database.executemany(statement, rows)
