"""quote-not-found."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model.entries import Note
from record.model.findings import with_command
from record.model.outline import WorkOutline
from record.model.terms import QUOTES, holding
from record.rules.fault import Fault
from record.store.files import signature
from record.syntax.decoding import UnreadableError
from record.text.plain import listing, shorten

if TYPE_CHECKING:
    from record.papers.quotation import Paper

# Each claim, what is wrong, and whether the paper could be searched.
Misses = list[tuple[str, str, bool]]


def quotes(record: Snapshot) -> Iterator[Fault]:
    by_file = quoting.whole(record)
    known = (record.cache.read("quotes", dict[str, Misses]) if by_file else None) or {}
    kept = {}
    for file, notes in by_file.items():
        mark, paper = _mark_of(path_of_paper(record, file)), None
        for note, work in notes.items():
            key = f"{record.by_id[note].digest} {record.as_of} {file} {mark}"
            misses = known.get(key) if mark else None
            if misses is None:
                paper = paper or open_paper(record, file)
                misses = list(_misses(record.get(Note, note), record.work(work), paper))
            if mark:
                kept[key] = misses
            for claim, message, was_searched in misses:
                cure = (
                    f"record set {note}.{claim}.quote TEXT"
                    if was_searched
                    else f"record set {work}.file PATH"
                )
                yield Fault(
                    "quote-not-found",
                    f"{note}.{claim}",
                    with_command(message, cure),
                    subjects=(work,),
                )
    if kept != known and not record.as_of:
        record.cache.write("quotes", kept)


@table(str, among=(holding, QUOTES))
def quoting(record: Snapshot, note: str) -> dict[str, str]:
    """A reading's work, under that work's file."""
    work = None if record.outlines[note].draft else record.work_of(note)
    return {record.work(work).file: work} if work and record.work(work).file else {}


def _mark_of(path: Path) -> int:
    return signature(path.stat(), time.time_ns()) if os.path.isfile(path) else 0


def path_of_paper(record: Snapshot, file: str) -> Path:
    return record.root / os.path.expanduser(file.replace("\0", ""))


def open_paper(record: Snapshot, file: str) -> "Paper | str":
    """The paper, or why it cannot be searched."""
    from record.papers.pages import paper_in

    try:
        paper = paper_in(path_of_paper(record, file), record.cache)
    except (UnreadableError, OSError) as error:
        return str(error) if isinstance(error, UnreadableError) else "the file cannot be opened"
    return (
        paper
        if len(paper.blank_pages) < len(paper.pages)
        else "it holds no text, and may be a scan"
    )


def _misses(note: Note, work: WorkOutline, paper: "Paper | str") -> Iterator[tuple[str, str, bool]]:
    for claim in note.claims:
        if claim.quote and isinstance(paper, str):
            yield claim.id, f"the quotation was not checked against {work.file}: {paper}", False
        elif claim.quote and not isinstance(paper, str) and not paper.holds(claim.quote):
            passage, page = paper.closest(claim.quote)
            blank = paper.blank_pages if work.file.lower().endswith(".pdf") else []
            unread = (
                f" (not checked, having no text: page {listing(map(str, blank))})" if blank else ""
            )
            closest = f"the closest passage, on page {page}, is “{shorten(passage, 320)}”"
            yield (
                claim.id,
                f"“{shorten(claim.quote, 120)}” is not in {work.file}{unread}; {closest}",
                True,
            )
