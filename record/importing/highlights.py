"""Filing highlights, from a PDF or from Zotero, as the claims of a draft reading.

The reading's `origin` lists a mark for each highlight, and for the comment that it had. So neither
is ever filed twice, even after the claim has been edited or deleted.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from record.importing.drafts import Reading, mark_of_highlight, place_of
from record.importing.report import Location, Report
from record.model.entries import Note
from record.model.kinds import NOTE
from record.model.limits import PAPER_BYTES
from record.operations.numbers import Numbers
from record.operations.transaction import Transaction
from record.papers.highlights import Highlight, read_highlights
from record.syntax.decoding import UnreadableError, read_bytes
from record.text.plain import count, listing

# To have marked a paper shows no more than this, and a reading needs a depth to be finished.
_DEPTH = "skim"


class HighlightFiler:
    def __init__(self, transaction: Transaction, report: Report, *, update: bool) -> None:
        self._transaction = transaction
        self._report = report
        self._update = update
        record = transaction.settle()
        self._numbers = Numbers(record)
        # The ids of each work's readings.
        self._readings: dict[str, list[str]] = defaultdict(list)
        for note in record.notes():
            if not note.damaged:
                self._readings[record.work_of(note.id) or ""].append(note.id)
        # The works whose readings have changed since the transaction was settled.
        self._unsettled: set[str] = set()

    def file_from_pdf(self, work_id: str, path: Path) -> None:
        location = Location(str(path))
        try:
            highlights = read_highlights(read_bytes(path, PAPER_BYTES))
        except UnreadableError as error:
            self._report.leave(location, f"its highlights were not read: {error}")
            return
        self._report_blank(highlights, location)
        if not highlights:
            self._report.add_outcome(location, "no highlights are saved in the file")
        elif not self.file(work_id, highlights, location):
            self._report.add_outcome(location, f"no new highlights of {work_id}")

    def file(
        self,
        work_id: str,
        highlights: list[Highlight],
        location: Location,
        *,
        from_zotero: bool = False,
    ) -> bool:
        """`highlights` are all that the source now has. Returns whether any of them is new."""
        if work_id in self._unsettled:
            self._transaction.settle()
            self._unsettled.clear()
        self._unsettled.add(work_id)
        readings = []
        for note_id in self._readings[work_id]:
            note = self._transaction.record.get(Note, note_id)
            readings.append(Reading(self._transaction, note))
        by_mark = _by_mark(highlights)
        present = set(by_mark)

        new = []
        for mark, highlight in by_mark.items():
            holders = [reading for reading in readings if reading.has(mark)]
            if holders:
                self._follow_comment(holders[0], highlight, location)
            elif not from_zotero and self._follow_words(readings, highlight, present, location):
                continue
            elif highlight.comment or not any(reading.quotes(highlight) for reading in readings):
                new.append(highlight)
        if new:
            draft_id = self._add(work_id, readings, new, from_zotero=from_zotero)
            if draft_id not in self._transaction.record.outlines:
                self._report.count_added(location)
            self._report.drafts.append(draft_id)
            outcome = f"{count(len(new), 'new highlight')} of {work_id}, in the draft {draft_id}"
            self._report.add_outcome(location, outcome)
        for reading in readings:
            if from_zotero and self._update:
                self._follow_deletions(reading, present, location)
            reading.write()
        return bool(new)

    def _report_blank(self, highlights: list[Highlight], location: Location) -> None:
        pages = []
        for highlight in highlights:
            if highlight.marks_text and not highlight.quote and highlight.page not in pages:
                pages.append(highlight.page)
        if pages:
            problem = "a highlight covers no text, and gives no quotation, on page "
            self._report.add_problem(location, problem + listing(pages))

    def _follow_words(
        self, readings: list[Reading], highlight: Highlight, present: set[str], location: Location
    ) -> bool:
        """Returns whether the highlight was filed before, in other words than it now has."""
        for reading in readings:
            claim = reading.earlier_form_of(highlight, present)
            if not claim:
                continue
            change = (
                f"{reading.id}.{claim.id} quoted “{claim.quote}”, "
                f"but its highlight reads “{highlight.quote}”"
            )
            if not self._update:
                self._report.leave(location, f"{change}; to take that, import with --update")
                return True
            reading.requote(claim, highlight)
            self._report.note_update(reading.id)
            self._report.add_outcome(location, f"{change}, and it now quotes that")
            self._follow_comment(reading, highlight, location)
            return True
        return False

    def _follow_comment(self, reading: Reading, highlight: Highlight, location: Location) -> None:
        """A new or changed comment is never lost, and never replaces the user's words."""
        if not highlight.quote or not highlight.comment or reading.has_comment_of(highlight):
            return
        if reading.restate(highlight, may_replace_a_comment=self._update):
            self._report.note_update(reading.id)
        elif self._update:
            reading.add_to_margin(highlight)
            self._report.note_update(reading.id)
        else:
            self._report.leave(
                location,
                f"a highlight in {reading.id} ({place_of(highlight) or 'no page'}) has a new "
                "comment; to take it, import with --update",
            )

    def _follow_deletions(self, reading: Reading, present: set[str], location: Location) -> None:
        for mark in reading.marks_from_zotero():
            if mark in present:
                continue
            kept = reading.drop(mark)
            if kept:
                problem = f"the highlight of {kept} is gone from Zotero, and the claim is kept"
                self._report.add_problem(location, problem)
            self._report.note_update(reading.id)

    def _add(
        self, work_id: str, readings: list[Reading], new: list[Highlight], *, from_zotero: bool
    ) -> str:
        """Adds to the draft that an earlier import started, or starts one. Returns its id."""
        for reading in readings:
            if reading.is_a_draft_of_highlights:
                self._report.note_update(reading.id)
                reading.add(new, from_zotero=from_zotero)
                return reading.id
        draft = Reading.start(self._transaction, self._numbers.next(NOTE), work_id, _DEPTH)
        draft.add(new, from_zotero=from_zotero)
        draft.write()
        self._readings[work_id].append(draft.id)
        return draft.id


def _by_mark(highlights: list[Highlight]) -> dict[str, Highlight]:
    """Those that have words. Two of the same words on one page become one, with both comments."""
    by_mark: dict[str, Highlight] = {}
    for highlight in highlights:
        if not highlight.quote and not highlight.comment:
            continue
        mark = mark_of_highlight(highlight)
        first = by_mark.setdefault(mark, highlight)
        if highlight.comment not in first.comment:
            comment = f"{first.comment}\n\n{highlight.comment}".strip()
            by_mark[mark] = replace(first, comment=comment)
    return by_mark
