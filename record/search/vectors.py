"""Every passage's vectors. They are cached by model and text, so that nothing is embedded twice."""

import hashlib
import itertools
import sqlite3
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

import numpy

from record.engine.snapshot import Snapshot
from record.model import ids
from record.search.index import with_database
from record.search.model import Matrix, Model, unit
from record.search.passages import passages
from record.text.plain import collapse

Progress = Callable[[int, int], None]
# `entries` repeats what is in `texts`, entry by entry, so that a query reads no file.
_TABLES = """
pragma synchronous = off;
create table if not exists texts (hash blob primary key, vectors blob);
create table if not exists entries (id text primary key, digest text, refs text, vectors blob);
"""
_ENTRIES_A_COMMIT, _ENTRIES_AT_ONCE = 8, 20


class Vectors:
    def __init__(self, record: Snapshot, model: Model, progress: Progress) -> None:
        self._model = model
        name = f"vectors-{model.identity}.sqlite"
        held = with_database(
            record, name, lambda database: _in_step(database, record, model, progress), patience=30
        )
        # For each entry: the passage of each row, and the rows. A long passage has several.
        self._held = held

    def near(self, text: str) -> "Nearness":
        return Nearness(self, self._model.embed_question(collapse(text)))

    def rows_of(self, ref: str) -> Matrix:
        refs, packed = self._held.get(ids.entry_of(ref), ("", b""))
        return self._unpacked(packed)[[at for at, one in enumerate(refs.split()) if one == ref]]

    def nearest_to(self, point: Matrix, least: float) -> Iterator[str]:
        """A little at a time, since all the rows as numbers would take half a gigabyte at 20,000 files."""
        held, cosines = list(self._held.values()), [numpy.zeros(0, numpy.float32)]
        for start in range(0, len(held), _ENTRIES_AT_ONCE):
            rows = self._as_numbers(
                b"".join(packed for _, packed in held[start : start + _ENTRIES_AT_ONCE])
            )
            cosines.append(
                numpy.einsum("ij,j->i", rows, point)
                / numpy.sqrt(numpy.einsum("ij,ij->i", rows, rows))
            )
        every = numpy.concatenate(cosines)
        starts = [0, *itertools.accumulate(len(packed) // self._model.width for _, packed in held)]
        near = numpy.flatnonzero(every >= least)
        for row in near[numpy.argsort(-every[near], kind="stable")]:
            entry = bisect_right(starts, row) - 1
            yield held[entry][0].split()[row - starts[entry]]

    def _unpacked(self, packed: bytes) -> Matrix:
        return unit(self._as_numbers(packed))

    def _as_numbers(self, packed: bytes) -> Matrix:
        return (
            numpy.frombuffer(packed, dtype=numpy.int8)
            .reshape(-1, self._model.width)
            .astype(numpy.float32)
        )


class Nearness:
    """How near each passage is to one point: the cosine of its nearest piece."""

    def __init__(self, vectors: Vectors, point: Matrix) -> None:
        self._vectors, self._point = vectors, point

    def of(self, ref: str) -> float:
        return float(max(self._vectors.rows_of(ref) @ self._point, default=0))

    def nearest(self, least: float) -> Iterator[str]:
        return self._vectors.nearest_to(self._point, least)

    def moved_toward(self, refs: list[str]) -> "Nearness":
        """Halfway to the middle of these passages."""
        rows = [
            own[numpy.argmax(own @ self._point)]
            for own in map(self._vectors.rows_of, refs)
            if len(own)
        ]
        if not rows:
            return self
        return Nearness(
            self._vectors, unit(self._point + numpy.stack(rows).mean(axis=0, keepdims=True))[0]
        )


def _in_step(
    database: sqlite3.Connection, record: Snapshot, model: Model, progress: Progress
) -> dict[str, tuple[str, bytes]]:
    database.executescript(_TABLES)
    digests = {name: record.cache.stamp + source.digest for name, source in record.by_id.items()}
    stored = database.execute("select id, digest, refs, vectors from entries")
    held = {
        name: (refs, vectors)
        for name, digest, refs, vectors in stored
        if digests.get(name) == digest
    }
    due = sorted(digests.keys() - held.keys())
    for done in range(0, len(due), _ENTRIES_A_COMMIT):
        progress(done, len(due))
        texts = {name: _texts(record, name) for name in due[done : done + _ENTRIES_A_COMMIT]}
        packed = _embedded(
            database, model, {text for own in texts.values() for text in own.values()}
        )
        for name, own in texts.items():
            refs = (
                ref for ref, text in own.items() for _ in range(len(packed[text]) // model.width)
            )
            held[name] = (" ".join(refs), b"".join(packed[text] for text in own.values()))
        rows = [(name, digests[name], *held[name]) for name in texts]
        _store(database, "insert or replace into entries values (?, ?, ?, ?)", rows)
    progress(len(due), len(due))
    return {name: held[name] for name in sorted(held)}


def _texts(record: Snapshot, name: str) -> dict[str, str]:
    said = {one.id: one.said(record) for one in passages(record.entry(name))}
    return {ref: text for ref, text in said.items() if text}


def _embedded(database: sqlite3.Connection, model: Model, texts: set[str]) -> dict[str, bytes]:
    hashes = {
        text: hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
        for text in texts
    }
    packed = {
        text: vectors
        for text, key in hashes.items()
        for (vectors,) in database.execute("select vectors from texts where hash = ?", [key])
    }
    new = sorted(texts - packed.keys())
    packed.update(zip(new, map(_packed, model.embed(new)), strict=True))
    _store(
        database,
        "insert or replace into texts values (?, ?)",
        [(hashes[text], packed[text]) for text in new],
    )
    return packed


def _packed(rows: Matrix) -> bytes:
    """A byte for each number keeps the direction, which is all that counts."""
    return bytes(
        numpy.rint(rows * 127 / numpy.abs(rows).max(axis=1, keepdims=True))
        .astype(numpy.int8)
        .tobytes()
    )


def _store(
    database: sqlite3.Connection, statement: str, rows: Sequence[tuple[object, ...]]
) -> None:
    with database:
        database.execute("begin immediate")
        database.executemany(statement, rows)
