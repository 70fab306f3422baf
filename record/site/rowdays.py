"""The days on which a row's page changed, which a reader can step through."""

from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.evidence import cites, readings_of
from record.analysis.rowhistory import change_date, row_changes
from record.engine.snapshot import Snapshot
from record.model.outline import FOR_GOOD
from record.site.pasts import Pasts
from record.site.privacy import public_entry
from record.views.changes import shown_changes
from record.views.contract import RowView
from record.views.row import row_view
from record.views.work import identifier_of

# The most days that are tried for one row: that of its filing, and the latest others.
MOST_DATES = 60


class Step(NamedTuple):
    """A row as it stood from the end of one day until the next step."""

    day: str
    record: Snapshot
    row: RowView
    # The first day on which it may have stood otherwise, whether or not that day is a step.
    holds_before: str


def steps_of(record: Snapshot, pasts: Pasts, row: RowView) -> list[Step]:
    """Oldest first. A day on which something changed only near the row is no step."""
    name = row["id"]
    row_past = pasts.of(name)
    own_days = _own_days(record, row)
    all_days = _days_from_filing(record, row, own_days | row_past.days)
    days = all_days if len(all_days) <= MOST_DATES else _most_telling(all_days, own_days)
    next_days = dict(zip(all_days, [*all_days[1:], FOR_GOOD], strict=False))

    steps: list[Step] = []
    for day in days:
        past = row_past.on(day)
        if name not in past.outlines:
            continue
        step = Step(day, past, public_entry(past, row_view(past, name)), next_days[day])
        if steps and day not in own_days and shows_the_same(steps[-1], step.record, step.row):
            steps[-1] = steps[-1]._replace(holds_before=step.holds_before)
        else:
            steps.append(step)
    return steps


def shows_the_same(step: Step, record: Snapshot, row: RowView) -> bool:
    """A page also gives the names of works, which the view does not hold."""
    return step.row == row and _names_of_works(step.record, row) == _names_of_works(record, row)


def _names_of_works(record: Snapshot, row: RowView) -> list[str]:
    identifiers = [identifier_of(record, line["id"]) for line in row["chart"]["works"]]
    return identifiers + [record.label(work) for work in _works_named(row)]


def _works_named(row: RowView) -> Iterator[str]:
    for line in row["chart"]["works"]:
        yield line["id"]
        yield from (link["id"] for link in line["contested_by"])
    for bearing in row["bearings"]:
        for evidence in (bearing, *bearing["claims"]):
            yield evidence["note"]


def _days_from_filing(record: Snapshot, row: RowView, days: set[str]) -> list[str]:
    last_day = record.as_of or FOR_GOOD
    return sorted(day for day in days if day and row["date"] <= day <= last_day)


def _most_telling(days: list[str], own_days: set[str]) -> list[str]:
    """The first day and the last, then the latest of the row's own, then the latest others."""
    first, *between, last = days
    by_worth = sorted(between, key=lambda day: (day in own_days, day), reverse=True)
    return [first, *sorted(by_worth[: MOST_DATES - 2]), last]


def _own_days(record: Snapshot, row: RowView) -> set[str]:
    """The days on which anything that the row's page shows was written, checked or corrected."""
    days = {row["date"]}
    days.update(part["date"] for part in row["parts"])
    days.update(review["date"] for review in row["reviews"])
    for bearing in row["bearings"]:
        for evidence in (bearing, *bearing["claims"]):
            days.add(evidence["date"])
            days.update(check["date"] for check in evidence["checked"])
    # A reading changes how much of a cited work counts as read, even if it has no bearing.
    for work in cites(record, row["id"]):
        days.update(record.date_of(note.id) for note in readings_of(record, work))
    for ref in shown_changes(record, row_changes(record, row["id"])):
        days.add(change_date(record, ref))
    return days
