"""Filing a PDF's highlights as the claims of a draft reading.

The reading's `origin` lists a mark for each highlight. So a highlight is never filed twice, even
after its claim has been edited or deleted.
"""

import os
import re
from pathlib import Path

from record.engine.naming import work_called
from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.importing.report import Location, Message, Report
from record.model import ids, mentions, origins
from record.model.entries import Note
from record.model.kinds import CLAIM, NOTE
from record.model.limits import PAPER_BYTES
from record.model.outline import NoteOutline
from record.operations.new import New
from record.operations.quoting import with_defaults
from record.operations.transaction import Transaction
from record.papers.highlights import Highlight, MarkedPaper, read_highlights
from record.papers.paths import path_of_paper
from record.store.portable import posix_path_from
from record.syntax.decoding import UnreadableError, read_bytes
from record.syntax.editor import Editor
from record.syntax.offsets import spliced
from record.text.plain import count, listing, title_key

# The heading of the section for comments that mark no words.
_MARGIN_HEADING = "Comments in the margin"
# A DOI or an arXiv id, as a paper prints it.
_PRINTED_IDENTIFIER = re.compile(
    r"\b10\.\d{4,9}/[^\s\"<>]+|arXiv:\s?(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})", re.I
)


def import_highlights(transaction: Transaction, path: Path, work_id: str, report: Report) -> None:
    """If `work_id` is empty, the work is recognised from the PDF."""
    location = Location(str(path))
    try:
        paper = read_highlights(read_bytes(path, PAPER_BYTES))
        _refuse_if_unmarked(paper)
        work_id = work_id or _recognise_work(transaction.record, path, paper)
    except UnreadableError as error:
        report.skip(location, str(error))
        return

    _link_paper(transaction, work_id, path, report)
    _report_blank_highlights(paper, location, report)

    record = transaction.record
    readings = [note for note in record.notes() if record.work_of(note.id) == work_id]
    highlights = _not_yet_filed(record, readings, paper.highlights)
    if highlights:
        draft_id = _draft_from_highlights(readings)
        report.count(is_new=not draft_id)
        if not draft_id:
            draft_id = New(NOTE.name, values={"work": work_id}).apply(transaction).id
        _add_to_draft(transaction, draft_id, highlights)
        number = count(len(highlights), "new highlight")
        outcome = f"{number} of {work_id}, in the draft {draft_id}"
    else:
        report.count(is_new=False)
        outcome = f"no new highlights of {work_id}"
    report.filed.append(Message(*location, outcome))
    transaction.settle()


def _refuse_if_unmarked(paper: MarkedPaper) -> None:
    if not paper.has_text:
        raise UnreadableError(
            "the PDF holds no text, and may be a scan; run OCR on it, and highlight it again"
        )
    if not any(_has_words(highlight) for highlight in paper.highlights):
        raise UnreadableError(
            "the PDF holds no highlights. Zotero keeps them outside the file: "
            "use File, Export PDF, and import that"
        )


def _has_words(highlight: Highlight) -> bool:
    return bool(highlight.quote or highlight.comment)


def _recognise_work(record: Snapshot, path: Path, paper: MarkedPaper) -> str:
    """The work whose `file` this is, or else the one whose identifier is on the first page."""
    linked = []
    for work in record.works():
        if work.file and _is_same_file(record, work.file, path):
            linked.append(work.id)
    if len(linked) == 1:
        return linked[0]

    printed = _printed_identifiers(paper)
    held = []
    for identifier in printed:
        work_id = work_called(record, identifier)
        if work_id and work_id not in held:
            held.append(work_id)
    # A first page may cite other works too. The paper itself is the one whose title is there.
    titled = [work_id for work_id in held if _prints_title(paper, record.work(work_id).title_key)]
    if len(titled) == 1:
        return titled[0]
    if len(printed) == 1 and held:
        return held[0]
    raise UnreadableError(_why_unrecognised(printed))


def _printed_identifiers(paper: MarkedPaper) -> list[str]:
    matches = _PRINTED_IDENTIFIER.findall(paper.front)
    identifiers = [match.rstrip(".,;:)]").lower() for match in matches]
    return list(dict.fromkeys(identifiers))


def _prints_title(paper: MarkedPaper, title: str) -> bool:
    return title != "" and title in title_key(paper.front)


def _why_unrecognised(printed: list[str]) -> str:
    if len(printed) == 1:
        identifier = printed[0]
        return (
            f"no work here has {identifier}, which is printed in it; run: record add {identifier}"
        )
    if printed:
        cause = f"it prints {listing(printed)}"
    else:
        cause = "it prints no DOI or arXiv id on its first page"
    return (
        f"nothing says which work this is: {cause}; "
        "name the work, as in: record import FILE --work LIT-7"
    )


def _is_same_file(record: Snapshot, file_field: str, path: Path) -> bool:
    return os.path.realpath(path_of_paper(record.root, file_field)) == os.path.realpath(path)


def _link_paper(transaction: Transaction, work_id: str, path: Path, report: Report) -> None:
    """Makes the PDF the work's `file`, unless the work has one."""
    record = transaction.record
    linked = record.work(work_id).file
    if not linked:
        transaction.edit(work_id).set(["file"], posix_path_from(record.root, path))
    elif not _is_same_file(record, linked, path):
        problem = f"{work_id} keeps its file {linked}, and the quotations are checked against that"
        report.add_problem(Location(str(path)), problem)


def _report_blank_highlights(paper: MarkedPaper, location: Location, report: Report) -> None:
    pages = []
    for highlight in paper.highlights:
        if highlight.marks_text and not highlight.quote and highlight.page not in pages:
            pages.append(highlight.page)
    if pages:
        problem = f"a highlight covers no text, and gives no quotation, on page {listing(pages)}"
        report.add_problem(location, problem)


def _mark(highlight: Highlight) -> str:
    return origins.highlight_mark(highlight.page, highlight.quote, highlight.comment)


def _not_yet_filed(
    record: Snapshot, readings: list[NoteOutline], highlights: list[Highlight]
) -> list[Highlight]:
    """The highlights that add something to the readings. Two of the same words become one."""
    filed_marks: set[str] = set()
    typed_quotes: set[str] = set()
    for reading in readings:
        if origins.is_from_highlights(reading.origin):
            filed_marks.update(reading.origin.split())
        else:
            claims = record.get(Note, reading.id).claims
            typed_quotes.update(title_key(claim.quote) for claim in claims if claim.quote)

    by_mark: dict[str, Highlight] = {}
    for highlight in highlights:
        mark = _mark(highlight)
        if not _has_words(highlight) or mark in filed_marks:
            continue
        if not highlight.comment and title_key(highlight.quote) in typed_quotes:
            continue
        first = by_mark.setdefault(mark, highlight)
        if highlight.comment not in first.comment:
            first.comment = f"{first.comment}\n\n{highlight.comment}".strip()
    return list(by_mark.values())


def _draft_from_highlights(readings: list[NoteOutline]) -> str:
    """The id of the unfinished reading that an earlier import of highlights started, if any."""
    for reading in readings:
        if reading.draft and origins.is_from_highlights(reading.origin):
            return reading.id
    return ""


def _add_to_draft(transaction: Transaction, draft_id: str, highlights: list[Highlight]) -> None:
    record = transaction.settle()
    note = record.get(Note, draft_id)
    next_claim_id = ids.next_item_id(CLAIM, (item.id for item in note.items()))
    first_number = ids.item_number(next_claim_id)

    claims: list[Fields] = []
    margin_comments = []
    for highlight in highlights:
        if highlight.quote:
            claims.append(_claim(transaction, highlight, number=first_number + len(claims)))
        else:
            margin_comments.append(f"p. {highlight.page}: {_as_prose(record, highlight.comment)}")

    editor = transaction.edit(draft_id)
    marks = [_mark(highlight) for highlight in highlights]
    origin = " ".join([note.origin or origins.HIGHLIGHTS, *marks])
    editor.set(["origin"], origin, after="work")
    if margin_comments:
        _add_margin_comments(editor, note, margin_comments)
    editor.extend([CLAIM.key], claims)


def _claim(transaction: Transaction, highlight: Highlight, *, number: int) -> Fields:
    record = transaction.record
    head = {"id": f"{CLAIM.letter}{number}", "date": transaction.date, **transaction.signature}
    values = {
        "statement": _as_prose(record, highlight.comment),
        "support": f"p. {highlight.page}",
        "quote": highlight.quote,
    }
    return head | with_defaults(values, record.registry.prefixes)


def _add_margin_comments(editor: Editor, note: Note, comments: list[str]) -> None:
    text = "\n\n".join(comments) + "\n"
    if earlier := note.sections.get(_MARGIN_HEADING, "").rstrip():
        text = f"{earlier}\n\n{text}"
    if note.sections:
        editor.set(["sections", _MARGIN_HEADING], text)
    else:
        editor.set(["sections"], {_MARGIN_HEADING: text})


def _as_prose(record: Snapshot, comment: str) -> str:
    """Marks as code each id that names nothing here, since such a mention would be an error."""
    replacements = []
    for start, end in mentions.spans(comment, record.registry.prefixes):
        mention = comment[start:end]
        if "-" in mention and not record.resolve_mention(mention):
            replacements.append((start, end, f"`{mention}`"))
    return spliced(comment, replacements)
