"""The rule that a claim's quotation is in its work's paper."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model.entries import Note
from record.model.fixes import PATH, TEXT, Fix, with_fix
from record.model.terms import QUOTES, holding
from record.papers.paths import path_of_paper
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import Example, claim, files, note, work
from record.rules.fault import Fault
from record.store.files import signature
from record.text.plain import listing, shorten

if TYPE_CHECKING:
    from record.papers.quotation import Paper

# The name under which the misses are cached between runs.
_CACHE_NAME = "quotes"

QUOTE_NOT_FOUND = declare(
    Rule(
        name="quote-not-found",
        number=210,
        summary="A claim's `quote` is not in its work's `file`, or could not be checked.",
        why="A misquotation is easy to make, and hard to see later. In the example, moss.txt says "
        "“held twelve times their mass”.",
        example=Example(
            files(work("title: Moss", "file: moss.txt"), note(claim("quote: held twenty times"))),
            wrong="held twenty",
            right="held twelve",
        ),
    )
)


class _Miss(NamedTuple):
    """A quotation that was not found."""

    # The claim's id within its note.
    claim: str
    problem: str
    # False if the paper could not be read.
    was_searched: bool


@check(Scope.RECORD, QUOTE_NOT_FOUND)
def _missed_quotations(record: Snapshot, _: None) -> Iterator[Fault]:
    """A paper lies outside the snapshot, so no table would notice that it has changed.

    The misses are cached instead under the checksum of the note and the signature of the paper.
    """
    notes_by_file = quoting.whole(record)
    if not notes_by_file:
        return
    cached = record.cache.read(_CACHE_NAME, dict[str, list[_Miss]]) or {}
    to_cache = {}
    for file, notes in notes_by_file.items():
        path = path_of_paper(record.root, file)
        paper_signature = _signature_of(path)
        paper = None
        for note_id, work_id in notes.items():
            key = f"{record.by_id[note_id].digest} {record.as_of} {file} {paper_signature}"
            misses = cached.get(key)
            if misses is None:
                paper = paper or _open(record, path)
                misses = _misses(record.get(Note, note_id), file, paper)
            if paper_signature:
                to_cache[key] = misses
            for miss in misses:
                yield _fault(note_id, work_id, miss)
    if to_cache != cached and not record.as_of:
        record.cache.write(_CACHE_NAME, to_cache)


@table(str, among=(holding, QUOTES))
def quoting(record: Snapshot, note_id: str) -> dict[str, str]:
    """For each note that has a quotation: its work, filed under the path of that work's paper."""
    if record.outlines[note_id].draft:
        return {}
    work_id = record.work_of(note_id)
    if not work_id or not record.work(work_id).file:
        return {}
    return {record.work(work_id).file: work_id}


def _open(record: Snapshot, path: Path) -> "Paper | str":
    """The paper, or why it cannot be searched."""
    # The hook usually finds every result cached, and need not load the matching of quotations.
    from record.papers.pages import open_paper

    return open_paper(path, record.cache)


def _signature_of(path: Path) -> int:
    """0 if there is no such file, or it is too new for its signature to be trusted."""
    if not os.path.isfile(path):
        return 0
    return signature(path.stat(), time.time_ns())


def _misses(reading: Note, file: str, paper: "Paper | str") -> list[_Miss]:
    misses = []
    for item in reading.claims:
        if not item.quote:
            continue
        if isinstance(paper, str):
            problem = f"the quotation was not checked against {file}: {paper}"
            misses.append(_Miss(item.id, problem, was_searched=False))
        elif not paper.holds(item.quote):
            misses.append(_Miss(item.id, _not_in(paper, file, item.quote), was_searched=True))
    return misses


def _not_in(paper: "Paper", file: str, quote: str) -> str:
    problem = f"“{shorten(quote, 120)}” is not in {file}"
    if paper.blank_pages and file.lower().endswith(".pdf"):
        problem += f" (not checked, having no text: page {listing(map(str, paper.blank_pages))})"
    passage, page = paper.closest(quote)
    return f"{problem}; the closest passage, on page {page}, is “{shorten(passage, 320)}”"


def _fault(note_id: str, work_id: str, miss: _Miss) -> Fault:
    ref = f"{note_id}.{miss.claim}"
    if miss.was_searched:
        title = f"Change the quotation of {ref}"
        fix = Fix("Set", title, {"target": f"{ref}.quote"}, needs={"value": TEXT})
    else:
        title = f"Give {work_id} another file"
        fix = Fix("Set", title, {"target": f"{work_id}.file"}, needs={"value": PATH})
    message = with_fix(miss.problem, fix)
    return Fault(QUOTE_NOT_FOUND.name, ref, message, subjects=(work_id,), fixes=(fix,))
