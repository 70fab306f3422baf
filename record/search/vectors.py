"""Every passage's vectors. They are cached by model and text, so that nothing is embedded twice."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy

from record.model.text import collapse
from record.search.index import with_database
from record.search.model import Matrix, Model, unit
from record.search.passages import passages
from record.workspace.snapshot import Snapshot

Progress = Callable[[int, int], None]
# `entries` repeats what is in `texts`, entry by entry, so that a query reads no file.
_TABLES = """
pragma synchronous = off;
create table if not exists texts (hash blob primary key, vectors blob);
create table if not exists entries (id text primary key, digest text, refs text, vectors blob);
"""
_ENTRIES_A_COMMIT = 8


class Vectors:
    def __init__(self, record: Snapshot, model: Model, progress: Progress) -> None:
        self._model = model
        name = f"vectors-{model.identity}.sqlite"
        held = with_database(record, name, lambda database: _in_step(database, record, model, progress), patience=30)
        # A long passage has several rows.
        self._refs = " ".join(refs for refs, _ in held).split()
        packed = numpy.frombuffer(b"".join(vectors for _, vectors in held), dtype=numpy.int8)
        self._rows = unit(packed.reshape(-1, model.width).astype(numpy.float32))
        self._first_row = dict(zip(reversed(self._refs), range(len(self._refs) - 1, -1, -1), strict=True))

    def near(self, text: str) -> "Nearness":
        return Nearness(self, unit(self._model.embed(collapse(text)).mean(axis=0, keepdims=True))[0])


class Nearness:
    """How near each passage is to one point: the cosine of its nearest piece."""

    def __init__(self, vectors: Vectors, point: Matrix) -> None:
        self._vectors, self._point = vectors, point
        self._cosines = vectors._rows @ point

    def of(self, ref: str) -> float:
        return max((float(self._cosines[row]) for row in self._rows_of(ref)), default=0.0)

    def nearest(self, least: float) -> Iterator[str]:
        rows = numpy.flatnonzero(self._cosines >= least)
        return (self._vectors._refs[row] for row in rows[numpy.argsort(-self._cosines[rows], kind="stable")])

    def moved_toward(self, refs: list[str]) -> "Nearness":
        """Halfway to the middle of these passages."""
        rows = [max(own, key=self._cosines.__getitem__) for ref in refs if (own := list(self._rows_of(ref)))]
        if not rows:
            return self
        return Nearness(self._vectors, unit(self._point + self._vectors._rows[rows].mean(axis=0, keepdims=True))[0])

    def _rows_of(self, ref: str) -> Iterator[int]:
        refs = self._vectors._refs
        row = self._vectors._first_row.get(ref, len(refs))
        while row < len(refs) and refs[row] == ref:
            yield row
            row += 1


def _in_step(
    database: sqlite3.Connection, record: Snapshot, model: Model, progress: Progress
) -> list[tuple[str, bytes]]:
    database.executescript(_TABLES)
    digests = {name: record.cache.stamp + source.digest for name, source in record.by_id.items()}
    stored = database.execute("select id, digest, refs, vectors from entries")
    held = {name: (refs, vectors) for name, digest, refs, vectors in stored if digests.get(name) == digest}
    due = sorted(digests.keys() - held.keys())
    for done in range(0, len(due), _ENTRIES_A_COMMIT):
        progress(done, len(due))
        texts = {name: _texts(record, name) for name in due[done : done + _ENTRIES_A_COMMIT]}
        packed = _embedded(database, model, {text for own in texts.values() for text in own.values()})
        for name, own in texts.items():
            refs = (ref for ref, text in own.items() for _ in range(len(packed[text]) // model.width))
            held[name] = (" ".join(refs), b"".join(packed[text] for text in own.values()))
        rows = [(name, digests[name], *held[name]) for name in texts]
        _store(database, "insert or replace into entries values (?, ?, ?, ?)", rows)
    progress(len(due), len(due))
    return [held[name] for name in sorted(held)]


def _texts(record: Snapshot, name: str) -> dict[str, str]:
    entry = record.file(record.by_id[name]).entry
    said = {one.id: collapse(f"{one.title} {one.said(record)}") for one in passages(entry)} if entry else {}
    return {ref: text for ref, text in said.items() if text}


def _embedded(database: sqlite3.Connection, model: Model, texts: set[str]) -> dict[str, bytes]:
    hashes = {text: hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest() for text in texts}
    packed = {
        text: vectors
        for text, key in hashes.items()
        for (vectors,) in database.execute("select vectors from texts where hash = ?", [key])
    }
    new = sorted(texts - packed.keys())
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        packed.update(zip(new, map(_packed, threads.map(model.embed, new)), strict=True))
    _store(database, "insert or replace into texts values (?, ?)", [(hashes[text], packed[text]) for text in new])
    return packed


def _packed(rows: Matrix) -> bytes:
    """A byte for each number keeps the direction, which is all that counts."""
    return bytes(numpy.rint(rows * 127 / numpy.abs(rows).max(axis=1, keepdims=True)).astype(numpy.int8).tobytes())


def _store(database: sqlite3.Connection, statement: str, rows: Sequence[tuple[object, ...]]) -> None:
    with database:
        database.execute("begin immediate")
        database.executemany(statement, rows)
