"""From a PDF's highlights to the claims of a draft reading."""

import os
import re
from pathlib import Path
from typing import Any

from record.engine.arguments import work_called
from record.engine.snapshot import Snapshot
from record.importing.filing import fingerprint
from record.importing.report import Line, Report
from record.model import ids, mentions
from record.model.entries import Note
from record.model.kinds import CLAIM, NOTE
from record.model.limits import PAPER_BYTES
from record.model.outline import NoteOutline
from record.operations.new import New
from record.operations.transaction import Transaction
from record.papers.highlights import Highlight, MarkedPaper, read_highlights
from record.rules.quotes import path_of_paper
from record.syntax.decoding import UnreadableError, read_bytes
from record.syntax.offsets import spliced
from record.text.plain import count, listing, title_key

# A reading's `origin` is this word and the mark of each highlight, so that one edited or deleted is not filed again.
_ORIGIN = "highlights"
_MARGIN = "Comments in the margin"
_IDENTIFIER = re.compile(
    r"\b10\.\d{4,9}/[^\s\"<>]+|arXiv:\s?(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})", re.I
)


def import_highlights(work: Transaction, path: Path, read: str, report: Report) -> None:
    try:
        paper = read_highlights(read_bytes(path, PAPER_BYTES))
        _refuse_if_unmarked(paper)
        subject = read or _work_in(work.record, path, paper)
    except UnreadableError as error:
        return report.skip(str(path), 1, str(error))
    remarks = _link_file(work, subject, path)
    if blank := [one.page for one in paper.highlights if one.marks_text and not one.quote]:
        remarks.append(
            f"a highlight covers no text, and gives no quotation, on page {listing(dict.fromkeys(blank))}"
        )
    readings = [one for one in work.record.notes() if work.record.work_of(one.id) == subject]
    fresh = _not_yet_filed(
        work.record, readings, [one for one in paper.highlights if one.quote or one.comment]
    )
    draft = next((one.id for one in readings if one.draft and one.origin.startswith(_ORIGIN)), "")
    report.count(bool(fresh and not draft))
    if fresh:
        draft = draft or New(NOTE.name, values={"work": subject}).apply(work).id
        _file(work, draft, fresh)
    filed = f"{count(len(fresh), 'new highlight')} of {subject}"
    report.filed.append(
        Line(
            str(path),
            1,
            f"{filed}, in the draft {draft}" if fresh else f"no new highlights of {subject}",
        )
    )
    report.problems += [Line(str(path), 1, remark) for remark in remarks]
    work.settle()


def _refuse_if_unmarked(paper: MarkedPaper) -> None:
    if not paper.has_text:
        raise UnreadableError(
            "the PDF holds no text, and may be a scan; run OCR on it, and highlight it again"
        )
    if not any(one.quote or one.comment for one in paper.highlights):
        raise UnreadableError(
            "the PDF holds no highlights. Zotero keeps them outside the file: use File, Export PDF, and import that"
        )


def _work_in(record: Snapshot, path: Path, paper: MarkedPaper) -> str:
    """The work whose `file` this is, or else the one whose DOI or arXiv id is printed on its first page."""
    real = os.path.realpath(path)
    linking = [
        one.id
        for one in record.works()
        if one.file and os.path.realpath(path_of_paper(record, one.file)) == real
    ]
    if len(linking) == 1:
        return linking[0]
    printed = list(
        dict.fromkeys(one.rstrip(".,;:)]").lower() for one in _IDENTIFIER.findall(paper.front))
    )
    held = list(dict.fromkeys(filter(None, (work_called(record, one) for one in printed))))
    titled = [
        one
        for one in held
        if record.work(one).title_key and record.work(one).title_key in title_key(paper.front)
    ]
    # A first page may cite other works too.
    if len(titled) == 1 or (len(printed) == 1 and held):
        return (titled or held)[0]
    if len(printed) == 1:
        raise UnreadableError(
            f"no work here has {printed[0]}, which is printed in it; run: record add {printed[0]}"
        )
    cause = (
        f"it prints {listing(printed)}"
        if printed
        else "it prints no DOI or arXiv id on its first page"
    )
    raise UnreadableError(
        f"nothing says which work this is: {cause}; name the work, as in: record import FILE --work LIT-7"
    )


def _link_file(work: Transaction, subject: str, path: Path) -> list[str]:
    record = work.record
    linked = record.work(subject).file
    if not linked:
        work.edit(subject).set(
            ["file"], Path(os.path.relpath(os.path.abspath(path), record.root)).as_posix()
        )
    elif os.path.realpath(path_of_paper(record, linked)) != os.path.realpath(path):
        return [f"{subject} keeps its file {linked}, and the quotations are checked against that"]
    return []


def _mark(highlight: Highlight) -> str:
    return fingerprint(highlight.page, title_key(highlight.quote) or highlight.comment)[:8]


def _not_yet_filed(
    record: Snapshot, readings: list[NoteOutline], highlights: list[Highlight]
) -> list[Highlight]:
    known = {
        mark for one in readings if one.origin.startswith(_ORIGIN) for mark in one.origin.split()
    }
    typed = (record.get(Note, one.id) for one in readings if not one.origin.startswith(_ORIGIN))
    quoted = {title_key(claim.quote) for note in typed for claim in note.claims if claim.quote}
    fresh: dict[str, Highlight] = {}
    for one in (
        one
        for one in highlights
        if _mark(one) not in known and (one.comment or title_key(one.quote) not in quoted)
    ):
        first = fresh.setdefault(_mark(one), one)
        first.comment = (
            first.comment
            if one.comment in first.comment
            else f"{first.comment}\n\n{one.comment}".strip()
        )
    return list(fresh.values())


def _file(work: Transaction, draft: str, highlights: list[Highlight]) -> None:
    record = work.settle()
    note, editor = record.get(Note, draft), work.edit(draft)
    first = ids.item_number(ids.next_item_id(CLAIM, (item.id for item in note.items())))
    claims: list[dict[str, Any]] = []
    for number, one in enumerate((one for one in highlights if one.quote), first):
        statement = {"statement": _as_prose(record, one.comment)} if one.comment else {}
        head = {"id": f"{CLAIM.letter}{number}", "date": work.date, **work.signature}
        claims.append({**head, **statement, "support": f"p. {one.page}", "quote": one.quote})
    editor.set(
        ["origin"], " ".join([note.origin or _ORIGIN, *map(_mark, highlights)]), after="work"
    )
    if comments := [
        f"p. {one.page}: {_as_prose(record, one.comment)}" for one in highlights if not one.quote
    ]:
        text = (
            "\n\n".join(filter(None, [note.sections.get(_MARGIN, "").rstrip(), *comments])) + "\n"
        )
        editor.set(
            *((["sections", _MARGIN], text) if note.sections else (["sections"], {_MARGIN: text}))
        )
    editor.extend([CLAIM.key], claims)


def _as_prose(record: Snapshot, comment: str) -> str:
    """An id that names nothing here is kept as code, or it would be an error."""
    found = mentions.spans(comment, record.registry.prefixes)
    unknown = (
        (a, b) for a, b in found if "-" in comment[a:b] and not record.resolve_mention(comment[a:b])
    )
    return spliced(comment, [(start, end, f"`{comment[start:end]}`") for start, end in unknown])
