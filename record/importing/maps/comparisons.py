"""Filing a grid: a row for each idea, and for each paper a reading with a bearing for each tick."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from record.formats.citation import Fields
from record.formats.columns import meaning_of
from record.importing.bibliography import CitationFiler
from record.importing.filing import Filing
from record.importing.maps.citations import citation_after_a_name, looks_like_a_citation
from record.importing.maps.grids import IDEA_WORDS, PAPER_WORDS, Grid
from record.importing.maps.lines import TOO_MANY_CELLS, MapLine, RawLine, heading_at, idea_line
from record.importing.maps.papers import cells_by_heading, meanings_among
from record.importing.maps.rows import file_row
from record.importing.maps.subjects import Subjects, plain_label, works_called
from record.importing.maps.ticks import Legend, read_cell
from record.importing.report import Location, Report
from record.model import ids
from record.model.entries import Note
from record.model.fixes import Fix, with_fix
from record.model.kinds import NOTE, ROW
from record.model.outline import BearingOutline
from record.operations.correct import Correct
from record.operations.guarding import CorrectionRule
from record.operations.set import Set
from record.rules.plainfixes import PlainFixes
from record.text.plain import collapse, listing, shorten, words

# A tick shows that somebody has looked at the paper, and no more.
_DEPTH = "skim"
# A table in a paper's draft has a line or a column for that paper itself.
_WORDS_FOR_OWN_WORK = (
    r"(?:ours?|mine|proposed|(?:our|my|this|(?:the )?(?:proposed|present|current))"
    r" (?:work|paper|study|thesis|method|approach|model|system|survey|review))"
)
# As in "Ours", "This work (2025)" or "SpongeNet (ours)".
_OWN_WORK = re.compile(
    rf"(?i)\W*{_WORDS_FOR_OWN_WORK}(?:[\W\d]*|\s*\(.*)|.*\({_WORDS_FOR_OWN_WORK}\)\W*"
)
_WHY_CHANGED = "In the table."


class _Paper(NamedTuple):
    location: Location
    label: str
    # Returns the work's id. It raises ValueError, with the cause, if that cannot be told.
    find_work: Callable[[], str]
    # Its cell for each idea, in the order of the ideas.
    cells: list[str]
    # What else its line says, by heading.
    remarks: dict[str, str]


class GridFiler:
    def __init__(
        self, filing: Filing, report: Report, citations: CitationFiler, *, update: bool
    ) -> None:
        self._filing = filing
        self._report = report
        self._update = update
        self._changes: dict[str, Correct | Set] = {}
        self._subjects = Subjects(filing, report, citations)
        # The id and role of each bearing that is held or has been added, by its work and its row.
        self._bearings: dict[tuple[str | None, str], dict[str, str]] = defaultdict(dict)
        self._works_read: set[str | None] = set()
        self._has_read_the_record = False

    def file(self, grid: Grid) -> None:
        location = Location(grid.path, grid.line)
        try:
            _refuse_if_misshapen(grid)
            legend = Legend(line.cells[index] for line in grid.lines for index in grid.tick_columns)
            has_papers_down = self._has_papers_down(grid)
        except ValueError as error:
            self._report.skip(location, str(error))
            return
        self._read_held_bearings()
        if has_papers_down:
            ideas, papers = self._read_papers_down(grid)
            titles = [f"“{shorten(idea.cells['title'], 30)}”" for idea in ideas]
            guess = f"the columns {listing(titles, most=6)} are taken as ideas"
            self._report.add_guesses(location, [guess])
        else:
            ideas, papers = self._read_papers_across(grid)
        self._report.add_guesses(location, legend.guesses)
        row_ids = [self._row_id(idea) for idea in ideas]
        for work_id, paper in self._works_of(papers).items():
            self._file_reading(work_id, paper, row_ids, legend)

    def record_changes(self) -> None:
        """Call this once the filing has been staged."""
        for change in self._changes.values():
            self._filing.transaction.settle()
            change.apply(self._filing.transaction)

    def _has_papers_down(self, grid: Grid) -> bool:
        """The names on the two sides say most, and then the heading in the corner."""
        down = self._share_of_papers([line.cells[grid.label_column] for line in grid.lines])
        across = self._share_of_papers([grid.headings[index] for index in grid.tick_columns])
        if down != across and max(down, across) >= 1 / 2:
            return down > across
        corner = set(words(grid.headings[grid.label_column]))
        has_details = meanings_among(grid.other_headings) & {"authors", "doi", "year", "venue"}
        says_papers = bool(corner & PAPER_WORDS or has_details)
        if says_papers == bool(corner & IDEA_WORDS):
            raise ValueError(
                "nothing says which side of this table has the papers; head the column of names "
                "“Paper” or “Idea”, or name each paper by its first author and year"
            )
        return says_papers

    def _share_of_papers(self, labels: list[str]) -> float:
        papers = [
            label
            for label in labels
            if looks_like_a_citation(plain_label(label)) or works_called(self._filing, label)
        ]
        return len(papers) / len(labels)

    def _read_papers_down(self, grid: Grid) -> tuple[list[MapLine], list[_Paper]]:
        ideas = []
        for index in grid.tick_columns:
            title = collapse(grid.headings[index])
            ideas.append(MapLine(grid.path, grid.line, {"title": title}, {}))
        label_heading = heading_at(grid.label_column, grid.headings)
        papers = []
        for line in grid.lines:
            location = Location(grid.path, line.number)
            untaken = [
                "" if at in grid.tick_columns else cell for at, cell in enumerate(line.cells)
            ]
            others = cells_by_heading(grid.headings, untaken)
            described = {}
            remarks = {}
            for heading, cell in others.items():
                if heading == label_heading or meaning_of(heading):
                    described[heading] = cell
                else:
                    remarks[heading] = cell
            label = line.cells[grid.label_column]
            # The name of a paper's method has no place in the work, so its reading keeps it.
            if citation_after_a_name(label):
                remarks[label_heading] = label
            find_work = partial(self._subjects.of_line, location, label_heading, described)
            cells = [line.cells[index] for index in grid.tick_columns]
            papers.append(_Paper(location, label, find_work, cells, remarks))
        return ideas, papers

    def _read_papers_across(self, grid: Grid) -> tuple[list[MapLine], list[_Paper]]:
        ideas = []
        label_position = grid.label_column - sum(at < grid.label_column for at in grid.tick_columns)
        for line in grid.lines:
            others = RawLine(line.number, grid.without_ticks(line.cells))
            ideas.append(idea_line(grid.path, grid.other_headings, others, label_position))
        location = Location(grid.path, grid.line)
        papers = []
        for index in grid.tick_columns:
            label = grid.headings[index]
            find_work = partial(self._subjects.of_label, location, label)
            cells = [line.cells[index] for line in grid.lines]
            papers.append(_Paper(location, label, find_work, cells, {}))
        return ideas, papers

    def _row_id(self, idea: MapLine) -> str:
        """Empty if the idea was skipped."""
        title = idea.cells.get("title", "")
        if re.match(r"(?i)row[- ]\S+$", title):
            row_id = self._filing.resolve(ids.row_id(title) or "")
            if row_id and ROW.names(row_id):
                return row_id
        return file_row(self._filing, self._report, idea)

    def _works_of(self, papers: list[_Paper]) -> dict[str, _Paper]:
        """Two papers that come to one work, as 2019a and 2019b may, are both skipped."""
        found = []
        for paper in papers:
            if _OWN_WORK.fullmatch(paper.label):
                guess = f"“{paper.label}” is taken for your own work, and is passed over"
                self._report.add_guesses(paper.location, [guess])
                continue
            try:
                found.append((paper.find_work(), paper))
            except ValueError as error:
                self._report.skip(paper.location, str(error))
        uses = Counter(work_id for work_id, _ in found)
        for work_id, paper in found:
            if uses[work_id] > 1:
                cause = f"“{shorten(paper.label, 60)}” is {work_id}, which the table has twice"
                self._report.skip(paper.location, f"{cause}; give each its own key or DOI")
        return {work_id: paper for work_id, paper in found if uses[work_id] == 1}

    def _file_reading(
        self, work_id: str, paper: _Paper, row_ids: list[str], legend: Legend
    ) -> None:
        """Only a tick that no reading of the work has yet is added."""
        note_id = ""
        bearings: list[Fields] = []
        has_held_ticks = False
        for row_id, text in zip(row_ids, paper.cells, strict=True):
            cell = read_cell(text)
            role = legend.role_of(cell)
            if not row_id:
                continue
            if not role:
                self._report_if_cleared(paper.location, work_id, row_id)
                continue
            if held := self._bearings[work_id, row_id]:
                has_held_ticks = True
                self._follow_tick(paper.location, held, row_id, role)
                continue
            note_id = note_id or self._filing.numbers.next(NOTE)
            bearing_id = f"B{len(bearings) + 1}"
            held[f"{note_id}.{bearing_id}"] = role
            bearing = {"id": bearing_id, "row": _as_typed(row_id), "role": role}
            # The tick stays with its remark, which may carry on from it, as in "yes, but only…".
            if cell.remark:
                bearing["text"] = text
            bearings.append(bearing)
        if any(bearing["role"] == "related" for bearing in bearings):
            guess = "a remark with no yes or no is a `related` bearing; sharpen its role"
            self._report.add_guesses(paper.location, [guess])
        if bearings or (paper.remarks and work_id not in self._works_read):
            self._add_reading(note_id or self._filing.numbers.next(NOTE), work_id, paper, bearings)
        elif has_held_ticks:
            self._report.count(is_new=False)

    def _add_reading(
        self, note_id: str, work_id: str, paper: _Paper, bearings: list[Fields]
    ) -> None:
        note = {"id": note_id, "date": self._filing.date, "work": work_id, "depth": _DEPTH}
        summary = _summary(paper.location)
        self._filing.add(note | {"summary": summary, "bearings": bearings, "extra": paper.remarks})
        self._works_read.add(work_id)
        self._report.count(is_new=True)
        guess = f"the depth of reading is not given, and is taken as {_DEPTH}"
        self._report.add_guesses(paper.location, [guess])

    def _read_held_bearings(self) -> None:
        if self._has_read_the_record:
            return
        self._has_read_the_record = True
        record = self._filing.record
        for note in record.notes():
            work_id = record.work_of(note.id)
            self._works_read.add(work_id)
            for name, bearing in note.items_of_type(BearingOutline):
                row_id = record.resolve(ids.entry_of(bearing.subject)) or ""
                self._bearings[work_id, row_id][f"{note.id}.{name}"] = bearing.role

    def _follow_tick(
        self, location: Location, held: dict[str, str], row_id: str, role: str
    ) -> None:
        if role in held.values() or role == "related":
            return
        ref, held_role = next(iter(held.items()))
        if ids.entry_of(ref) in self._filing.new:
            self._report.leave(location, f"it is ticked twice for {row_id}; the first tick is kept")
            return
        difference = f"for {row_id} the table has `{role}`, but {ref} has `{held_role}`"
        target = f"{ref}.role"
        arguments = {"target": target, "now": role, "kind": "update", "why": _WHY_CHANGED}
        fix = Fix("Correct", f"Take the tick for {ref}", arguments)
        fix = PlainFixes(self._filing.record, self._filing.transaction.today).in_place_of(fix)
        if len(held) > 1 or not self._is_a_bare_tick(ref, location):
            self._report.leave(location, with_fix(f"{difference}. To take it", fix))
            return
        if not self._update:
            self._report.leave(location, f"{difference}; to take that, import it with --update")
            return
        if fix.operation == "Set" and not CorrectionRule(self._filing.transaction).applies_to(ref):
            self._changes[target] = Set(target, role)
        else:
            self._changes[target] = Correct(target, "update", _WHY_CHANGED, now=role)
        self._report.note_update(ids.entry_of(ref))

    def _report_if_cleared(self, location: Location, work_id: str, row_id: str) -> None:
        """A tick that was taken out of the table would otherwise go on counting unnoticed."""
        for ref, role in self._bearings[work_id, row_id].items():
            if ids.entry_of(ref) not in self._filing.new and self._is_a_bare_tick(ref, location):
                problem = f"for {row_id} the table has no tick now, but {ref} still has `{role}`"
                self._report.add_problem(location, f"{problem}; to drop it: record remove {ref}")

    def _is_a_bare_tick(self, ref: str, location: Location) -> bool:
        """Whether this table gave the bearing, and nobody has since given it grounds or words."""
        record = self._filing.record
        if record.outlines[ids.entry_of(ref)].damaged:
            return False
        note = record.get(Note, ids.entry_of(ref))
        if note.summary.strip() != _summary(location):
            return False
        bearing = next(bearing for bearing in note.bearings if ref == f"{note.id}.{bearing.id}")
        reasons = {correction.why for correction in note.corrections}
        return not bearing.text and not bearing.rests_on and reasons <= {_WHY_CHANGED}


def _summary(location: Location) -> str:
    file_name = PurePath(location.path).name.replace("`", "")
    return f"Ticked in the table `{file_name}`."


def _refuse_if_misshapen(grid: Grid) -> None:
    """A tick under the wrong heading would give an idea to the wrong paper."""
    for index in grid.tick_columns:
        if not grid.headings[index]:
            raise ValueError(f"column {index + 1} has ticks but no heading")
    for line in grid.lines:
        if any(line.cells[len(grid.headings) :]):
            raise ValueError(f"on line {line.number}, {TOO_MANY_CELLS}")


def _as_typed(row_id: str) -> int | str:
    number = row_id.removeprefix("ROW-")
    return int(number) if number.isdigit() else number
