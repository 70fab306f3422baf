"""A row as paragraphs of related work: who had each part, and what was not found.

Each sentence is a line of its own, so that a correction changes only the lines that it touches.
"""

from typing import NamedTuple

from record.analysis.evidence import BearingLink, depth_read, live_parts, own_cites
from record.analysis.novelty import (
    Novelty,
    State,
    in_order_of_time,
    is_unread,
    novelty_of_parts,
    works_behind,
)
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row
from record.model.vocabulary import COMPARING_ROLES
from record.text.plain import count
from record.views.article.doubts import Doubts, raised
from record.views.article.evidence import Evidence
from record.views.article.runs import (
    Kind,
    Line,
    Run,
    citing,
    from_markdown,
    idea_of,
    in_italics,
    line_of,
    with_full_stop,
)

# Ways to name a first owner, each of which allows that the record may lack an earlier work.
# A part's number picks one, so it never depends on the other parts.
_FIRST_IN = (
    "This goes back at least to ",
    "Among the works that we read, this appears first in ",
    "The earliest source that we found for this is ",
)
# Beyond this many parts, one paragraph would fill a page, so each part gets its own.
_MOST_PARTS_IN_A_PARAGRAPH = 3
# Beyond this many works, a sentence counts them and cites them in brackets.
_MOST_NAMED = 3
_SMALL_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Paragraph(NamedTuple):
    # Only the first paragraph of a row has one.
    title: Line
    lines: list[Line]


def paragraphs_of(record: Snapshot, row: str, doubts: Doubts) -> list[Paragraph]:
    title = with_full_stop(from_markdown(record, idea_of(record, row), row))
    title += raised(doubts.signs_of_idea(row))
    summary = with_full_stop(from_markdown(record, record.get(Row, row).statement, row))
    lines = [summary] if summary else []
    paragraphs = [Paragraph(title, lines)]
    evidence = Evidence(record, doubts)
    novelties = novelty_of_parts(record, row)
    parts = live_parts(record, row)
    # A work that the row itself cites qualifies every part, so it is named once, at the end.
    of_the_row = own_cites(record, row) if len(parts) > 1 else []
    unread_of_the_row = []
    for part in parts:
        if len(parts) > _MOST_PARTS_IN_A_PARAGRAPH and part != parts[0]:
            lines = []
            paragraphs.append(Paragraph([], lines))
        if part != row:
            statement = with_full_stop(from_markdown(record, idea_of(record, part), part))
            lines.append(line_of(in_italics(statement), raised(doubts.signs_of_idea(part))))
        lines += _Account(record, part, novelties[part], doubts, evidence).sentences()
        unread = _only_cited_and_unread(novelties[part])
        unread_of_the_row += [work for work in unread if work in of_the_row]
        of_the_part = [work for work in unread if work not in of_the_row]
        lines += _not_read(record, of_the_part, "this", doubts)
    lines += _not_read(record, unread_of_the_row, "some of these ideas", doubts)
    return paragraphs


def beyond_the_works_compared(
    record: Snapshot, part: str, novelty: Novelty, doubts: Doubts
) -> list[Line]:
    """The sentences without which a table's column could make the part look newer than it is."""
    account = _Account(record, part, novelty, doubts, Evidence(record, doubts))
    unread = _not_read(record, _only_cited_and_unread(novelty), "this", doubts)
    return [*account.held_without_a_source(), *account.credits(), *unread]


def _only_cited_and_unread(novelty: Novelty) -> list[str]:
    """A credited work is called unread where its credit is given."""
    return [work for work in novelty.unread if work not in novelty.credited]


def _not_read(record: Snapshot, works: list[str], idea: str, doubts: Doubts) -> list[Line]:
    """A sentence for the works that nobody opened, and one for those that were only skimmed."""
    names_by_manner: dict[str, list[Line]] = {}
    for work in in_order_of_time(record, works):
        manner = _manner_of_not_reading(record, work)
        doubts.about_work(work, f"cited, but not read{manner}")
        name = line_of(citing(work), doubts.after_work(work, is_compared=False))
        names_by_manner.setdefault(manner, []).append(name)
    lines = []
    for manner, names in names_by_manner.items():
        caveat = f"We have not{manner} read "
        lines.append(line_of(caveat, _listed(names, "or"), f", which may anticipate {idea}."))
    return lines


def _manner_of_not_reading(record: Snapshot, work: str) -> str:
    """A work counts as unread even if it was skimmed, but a reader would not call it so."""
    return " closely" if depth_read(record, work) else ""


class _Account:
    """The sentences on one part."""

    def __init__(
        self, record: Snapshot, part: str, novelty: Novelty, doubts: Doubts, evidence: Evidence
    ) -> None:
        self._record = record
        self._part = part
        self._novelty = novelty
        self._doubts = doubts
        self._evidence = evidence

    def sentences(self) -> list[Line]:
        novelty = self._novelty
        owning = novelty.with_role("owns")
        later = [bearing for bearing in owning if bearing.work not in novelty.first]
        preceding = novelty.with_role("precedes")
        return [
            *self._first_owners(),
            *self.held_without_a_source(),
            *self._search(),
            *self._works_that("This idea is contradicted by ", novelty.with_role("contradicts")),
            *self._works_that("The idea appears again in ", later),
            *self._works_that("An earlier or partial form is in ", preceding),
            *self._works_that(self._absent_from(), novelty.with_role("absent")),
            *self.credits(),
        ]

    def held_without_a_source(self) -> list[Line]:
        novelty = self._novelty
        if novelty.state is State.HELD_KNOWN:
            self._doubts.about_idea(self._part, "held to be known, with no source")
            return [line_of("We take this to be known, but have no source for it.")]
        if novelty.state is State.CONTRADICTED and not novelty.with_role("contradicts"):
            self._doubts.about_idea(self._part, "held to be refuted, with no source")
            return [line_of("We take this to be refuted, but have no source against it.")]
        return []

    def credits(self) -> list[Line]:
        novelty = self._novelty
        lines = []
        for work in novelty.credited:
            crediting = [bearing for bearing in novelty.bearings if work in bearing.credits]
            line = line_of("The idea is credited to ", citing(work))
            line += self._doubts.after_work(work, is_compared=False)
            if work not in novelty.owners and work not in novelty.compared:
                omission = "compared with it"
                if is_unread(self._record, work):
                    omission = "read" + _manner_of_not_reading(self._record, work)
                line += line_of(f", which we have not {omission},")
                label = self._record.label(work)
                self._doubts.about_idea(self._part, f"credited to {label}, not yet {omission}")
            lines.append(line_of(line, " by ", self._named(crediting), "."))
        return lines

    def _first_owners(self) -> list[Line]:
        novelty = self._novelty
        finds = [bearing for bearing in novelty.with_role("owns") if bearing.work in novelty.first]
        if not finds:
            return []
        if novelty.state is State.IN_DOUBT:
            return self._works_that("Our reading, which is now in doubt, found this in ", finds)
        if len(novelty.first) > 1:
            tie = line_of("Their dates do not tell which came first.")
            return [line_of("This appears in ", self._named(finds), "."), tie, *self._each(finds)]
        number = int(ids.name_of(self._part)[1:] or 1)
        return self._works_that(_FIRST_IN[number % len(_FIRST_IN)], finds)

    def _search(self) -> list[Line]:
        """What is said of a part that no work was found to have."""
        novelty = self._novelty
        if novelty.state is State.NOT_COMPARED:
            # A comparison that has gone stale does not count, but it was made, and is shown.
            if any(bearing.role in COMPARING_ROLES for bearing in novelty.bearings):
                return [line_of("We have yet to compare this with the literature afresh.")]
            self._doubts.about_idea(self._part, "not looked into")
            return [line_of("We have yet to compare this with the literature.")]
        if novelty.state is not State.NOT_FOUND or self._names_all_as_lacking():
            return []
        return [line_of(self._not_found(), ".")]

    def _absent_from(self) -> str:
        if self._names_all_as_lacking():
            return f"{self._not_found()}, namely "
        return "The idea is absent from "

    def _not_found(self) -> str:
        compared = _counted(len(self._novelty.compared))
        return f"We did not find this in the {compared} that we compared with it"

    def _names_all_as_lacking(self) -> bool:
        """Whether one sentence can say both what was searched and which works lack the part."""
        novelty = self._novelty
        if novelty.state is not State.NOT_FOUND or novelty.with_role("precedes"):
            return False
        lacking = works_behind(self._record, novelty.with_role("absent"))
        return lacking == novelty.compared and len(lacking) <= _MOST_NAMED

    def _works_that(self, opening: str, bearings: list[BearingLink]) -> list[Line]:
        """A sentence that names the works, with their words where there is room for those."""
        works = works_behind(self._record, bearings)
        if not works:
            return []
        sentence = line_of(opening, self._named(bearings))
        # That a work lacks the part needs no detail once another is known to have it.
        is_settled = self._novelty.state is not State.NOT_FOUND
        if bearings[0].role == "absent" and is_settled:
            return [line_of(sentence, ".")]
        if len(works) > 1:
            return [line_of(sentence, "."), *self._each(bearings)]
        words = self._evidence.words_for(bearings, self._novelty)
        return [line_of(sentence, ":" if words else "."), *words]

    def _each(self, bearings: list[BearingLink]) -> list[Line]:
        """The words of the earliest few of several works."""
        lines = []
        for work in works_behind(self._record, bearings)[:_MOST_NAMED]:
            of_the_work = [bearing for bearing in bearings if bearing.work == work]
            if words := self._evidence.words_for(of_the_work, self._novelty):
                lines += [line_of("In ", self._named(of_the_work), ":"), *words]
        return lines

    def _named(self, bearings: list[BearingLink]) -> Line:
        """The works of these bearings, each with its marks."""
        marks_by_work = {}
        for work in works_behind(self._record, bearings):
            of_the_work = [bearing for bearing in bearings if bearing.work == work]
            signs = self._doubts.signs_of_bearings(of_the_work, self._novelty)
            marks_by_work[work] = self._doubts.after_work(work, signs)
        if len(marks_by_work) <= _MOST_NAMED:
            return _listed([line_of(citing(work), marks) for work, marks in marks_by_work.items()])

        # Works share a pair of brackets only if they have the same marks.
        works_by_marks: dict[tuple[Run, ...], list[str]] = {}
        for work, marks in marks_by_work.items():
            works_by_marks.setdefault(tuple(marks), []).append(work)
        line = line_of(_counted(len(marks_by_work)))
        for shared_marks, works in works_by_marks.items():
            line += line_of(" ", Run(Kind.BRACKETED_CITATION, works=tuple(works)), [*shared_marks])
        return line


def _listed(members: list[Line], conjunction: str = "and") -> Line:
    line = list(members[0])
    for member in members[1:-1]:
        line += line_of(", ", member)
    if len(members) > 1:
        line += line_of(f" {conjunction} ", members[-1])
    return line


def _counted(works: int) -> str:
    """Such as “two works” or “40 works”."""
    counted = count(works, "work")
    if works > len(_SMALL_NUMBERS):
        return counted
    return counted.replace(str(works), _SMALL_NUMBERS[works - 1])
