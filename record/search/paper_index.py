"""The full-text index of papers: a database of its own beside the cache's.

It has a write-ahead log, so a query is answered from what is there while another thread or process
adds more. Papers are added a few at a time, so an interrupted run goes on where it stopped.
"""

import hashlib
import sqlite3
import threading
from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from record.engine.snapshot import Snapshot
from record.model.progress import Progress
from record.papers.paths import path_of_paper, version_of_paper
from record.papers.values import PaperError, PaperText
from record.search.index import with_database
from record.search.paper_passages import PaperPassage, passages_of, words_across_the_break
from record.search.terms import STEMMING_TOKENIZER, as_indexed
from record.store.cache import Cache
from record.store.stamps import code_stamp
from record.text.plain import join_filled

T = TypeVar("T")

# A passage's number is its paper's number, followed by this many bits for its place in the paper.
PLACE_BITS = 24
# The two full-text tables keep no text, since `passages` has it as it is to be shown.
_TABLES = f"""
pragma journal_mode = wal;
pragma synchronous = normal;
create table if not exists papers (
    number integer primary key, file text unique, version text, checksum text, problem text
);
create table if not exists passages (
    number integer primary key, page integer, start integer, text text, is_reference integer
);
create virtual table if not exists paper_words using fts5 (
    opening, body, refs, content = '', tokenize = "{STEMMING_TOKENIZER}"
);
create virtual table if not exists passage_words using fts5 (
    body, refs, content = '', tokenize = "{STEMMING_TOKENIZER}"
);
"""
# How many passages make a paper's opening, which mostly holds its title and abstract.
_OPENING_PASSAGES = 3
# An interrupted run loses the work on at most this many papers.
_PAPERS_A_COMMIT = 16
_BUSY_SECONDS = 60
# Of two connections that start the write-ahead log at once, SQLite refuses one without waiting.
_PREPARING = threading.Lock()


class Wanted(NamedTuple):
    """What the index should hold. It needs no snapshot, so another thread can see to it."""

    root: Path
    cache: Cache
    # The version of each `file`.
    versions: dict[str, str]
    # Whether these are all the record's papers, so that any other can be dropped.
    is_complete: bool


class IndexedPaper(NamedTuple):
    number: int
    version: str
    # Of its text. It is empty if the paper could not be read.
    checksum: str
    # Why it, or most of it, has no text.
    problem: str


def wanted_papers(record: Snapshot, work: str | None = None) -> Wanted:
    """The papers of all the works, or of one."""
    works = [record.work(work)] if work else record.works()
    files = [outline.file for outline in works if outline.file]
    # A snapshot would remember each paper that it was asked about, and the hook would look at all.
    versions = {file: version_of_paper(path_of_paper(record.root, file)) for file in files}
    return Wanted(record.root, record.cache, versions, is_complete=not work and not record.as_of)


def with_paper_index(cache: Cache, use: Callable[[sqlite3.Connection], T]) -> T:
    def prepare_and_use(database: sqlite3.Connection) -> T:
        with _PREPARING:
            database.executescript(_TABLES)
        return use(database)

    name = f"papers-{code_stamp()}.sqlite"
    return with_database(cache, name, prepare_and_use, busy_seconds=_BUSY_SECONDS)


def indexed_papers(database: sqlite3.Connection) -> dict[str, IndexedPaper]:
    """By `file`."""
    rows = database.execute("select file, number, version, checksum, problem from papers")
    return {file: IndexedPaper(*paper) for file, *paper in rows}


def due_files(indexed: dict[str, IndexedPaper], wanted: Wanted) -> list[str]:
    """Those that are new to the index, or have changed."""
    due = []
    for file, version in wanted.versions.items():
        if file not in indexed or indexed[file].version != version:
            due.append(file)
    return due


def passage_numbers(paper: int) -> tuple[int, int]:
    """The first and last number that a passage of this paper can have."""
    return paper << PLACE_BITS, ((paper + 1) << PLACE_BITS) - 1


def passages_between(database: sqlite3.Connection, first: int, last: int) -> list[PaperPassage]:
    statement = "select page, start, text, is_reference from passages where number between ? and ?"
    rows = database.execute(statement, [first, last])
    return [PaperPassage(page, start, text, bool(flag)) for page, start, text, flag in rows]


def update(database: sqlite3.Connection, wanted: Wanted, progress: Progress) -> None:
    """Reads and indexes the papers that are due, and drops those that no work has any more."""
    indexed = indexed_papers(database)
    if wanted.is_complete:
        for file in indexed.keys() - wanted.versions.keys():
            with database:
                database.execute("begin immediate")
                _remove(database, file)
    due = due_files(indexed, wanted)
    if not due:
        return
    # A query of an index that is up to date has no use for the reader.
    from record.papers.reader import read_papers

    outcomes = read_papers([path_of_paper(wanted.root, file) for file in due], wanted.cache)
    texts = zip(due, (text for _, text in outcomes), strict=True)
    for done in range(0, len(due), _PAPERS_A_COMMIT):
        progress(done, len(due))
        # The papers are read first, so that no other writer waits for a slow PDF.
        batch = list(islice(texts, _PAPERS_A_COMMIT))
        with database:
            database.execute("begin immediate")
            for file, text in batch:
                _store(database, file, wanted.versions[file], text)
    progress(len(due), len(due))


def _store(
    database: sqlite3.Connection, file: str, version: str, text: PaperText | PaperError
) -> None:
    add = "insert into papers values (null, ?, ?, ?, ?)"
    if isinstance(text, PaperError):
        _remove(database, file)
        database.execute(add, [file, version, "", str(text)])
        return
    checksum = hashlib.sha256("\f".join(text.pages).encode()).hexdigest()
    # A file that was only touched or copied back has the same text.
    renew = "update papers set version = ? where file = ? and checksum = ?"
    if database.execute(renew, [version, file, checksum]).rowcount:
        return
    _remove(database, file)
    paper = database.execute(add, [file, version, checksum, _lack_of_text(text)]).lastrowid
    assert paper
    passages = passages_of(text.pages)
    first, _ = passage_numbers(paper)
    rows = [(number, *passage) for number, passage in enumerate(passages, start=first)]
    database.executemany("insert into passages values (?, ?, ?, ?, ?)", rows)
    _index_words(database, paper, passages, command=None)


def _lack_of_text(text: PaperText) -> str:
    """A scan often has a cover sheet with text, and must not pass for searched."""
    blank = sum(not page.strip() for page in text.pages)
    if text.is_pdf and blank >= len(text.pages) / 2:
        return f"it has no text on {blank} of its {len(text.pages)} pages"
    return ""


def _remove(database: sqlite3.Connection, file: str) -> None:
    row = database.execute("select number, checksum from papers where file = ?", [file]).fetchone()
    if not row:
        return
    paper, checksum = row
    if checksum:
        numbers = passage_numbers(paper)
        _index_words(database, paper, passages_between(database, *numbers), command="delete")
        database.execute("delete from passages where number between ? and ?", numbers)
    database.execute("delete from papers where number = ?", [paper])


def _index_words(
    database: sqlite3.Connection, paper: int, passages: list[PaperPassage], command: str | None
) -> None:
    """A table that keeps no text deletes a row by being given it again, with that command."""
    prose = []
    references = []
    rows = []
    first, _ = passage_numbers(paper)
    # A word that a page break parts is indexed both in its halves and whole.
    mended = {}
    for passage, following in pairwise(passages):
        if across := words_across_the_break(passage, following):
            mended[passage] = as_indexed(across)
    for number, passage in enumerate(passages, start=first):
        words = as_indexed(passage.text)
        with_mended = join_filled(" ", words, mended.get(passage, ""))
        if passage.is_reference:
            references.append(words)
            rows.append((command, number, "", with_mended))
        else:
            prose.append(words)
            rows.append((command, number, with_mended, ""))
    database.executemany(
        "insert into passage_words (passage_words, rowid, body, refs) values (?, ?, ?, ?)", rows
    )
    opening = " ".join(prose[:_OPENING_PASSAGES])
    # The body has the opening too, since a phrase is never found across two columns.
    body = " ".join(prose)
    # The last column counts for nothing in ranking, so no word there is weighed twice.
    unweighed = " ".join([*references, *mended.values()])
    database.execute(
        "insert into paper_words (paper_words, rowid, opening, body, refs) values (?, ?, ?, ?, ?)",
        [command, paper, opening, body, unweighed],
    )
