"""A row's parts, the works that they cite, and the readings that bear on them. Drafts are no evidence."""

from typing import NamedTuple

from record.analysis.authorship import unaware_of
from record.analysis.standing import is_live, is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import NOTE, ROW, WORK
from record.model.outline import (
    BearingOutline,
    CorrectionOutline,
    NoteOutline,
    PartOutline,
    RowOutline,
)
from record.model.terms import judged_rows, named_by_rows, read_works
from record.model.vocabulary import DEPTHS

# The fields of a note on which all that it found stands.
FOOTING_OF_A_NOTE = ("work", "depth", "draft")


class BearingLink(NamedTuple):
    id: str
    role: str
    work: str | None
    # The parts that it judges, or the row itself if that had none.
    on: tuple[str, ...]


def names_its_works(entry: str, field: str) -> bool:
    """A declared link may have either name, on another kind."""
    return (NOTE.names(entry) and field == "work") or (ROW.names(entry) and field == "cites")


def live_parts(record: Snapshot, row: str) -> list[str]:
    """A row without any stands as its own."""
    parts = (f"{row}.{name}" for name, _ in record.outlines[row].each(PartOutline))
    return [part for part in parts if not is_withdrawn(record, part)] or [row]


def verdict_of(record: Snapshot, part: str) -> str:
    holder = record.holder(part)
    assert isinstance(holder, PartOutline | RowOutline)
    return holder.verdict


def own_cites(record: Snapshot, part: str) -> list[str]:
    return [
        ref
        for ref in record.resolve_all(record.holder(part).references.get("cites", ()))
        if WORK.names(ref)
    ]


def cites(record: Snapshot, ref: str) -> list[str]:
    """A part cites what its row does, and a row what its parts do."""
    row = ids.entry_of(ref)
    holders = [row, *(live_parts(record, row) if ref == row else [ref])]
    return list(dict.fromkeys(work for holder in holders for work in own_cites(record, holder)))


def works_of(record: Snapshot, row: str) -> list[str]:
    """The works that a row cites, or whose reading bears on it."""
    read = (bearing.work for bearing in bearings_on(record, row) if bearing.work)
    return list(dict.fromkeys([*cites(record, row), *read]))


def live_bearings(record: Snapshot, row: str) -> list[BearingLink]:
    return [bearing for bearing in bearings_on(record, row) if is_live(record, bearing.id)]


@derived
def bearings_on(record: Snapshot, row: str) -> list[BearingLink]:
    return [
        one
        for note in record.naming(judged_rows, row)
        for one in bearings_in(record, note.id).get(row, ())
    ]


@derived
def bearings_in(record: Snapshot, entry: str) -> dict[str, list[BearingLink]]:
    """By row."""
    outline, found = record.outlines[entry], dict[str, list[BearingLink]]()
    for name, bearing in outline.each(BearingOutline) if not outline.draft else ():
        if (subject := record.resolve(bearing.subject)) and ROW.holds(subject):
            link = BearingLink(
                f"{entry}.{name}",
                bearing.role,
                record.work_of(entry),
                judged_parts(record, subject, f"{entry}.{name}"),
            )
            found.setdefault(ids.entry_of(subject), []).append(link)
    return found


def former_parts(record: Snapshot, correction: str) -> tuple[str, ...]:
    """What a bearing judged before this correction moved it."""
    moved = record.item(correction)
    if not isinstance(moved, CorrectionOutline) or not moved.place or not moved.place.name:
        return ()
    bearing = ids.within(ids.entry_of(correction), moved.place.name)
    subjects = filter(ROW.holds, record.resolve_all(moved.former.get("row", ())))
    return tuple(part for subject in subjects for part in judged_parts(record, subject, bearing))


def judged_parts(record: Snapshot, subject: str, bearing: str) -> tuple[str, ...]:
    """A bearing that names no part judges each part that its row had on that day, as far as its writer knew."""
    if ids.name_of(subject):
        return (subject,)
    row, day, unseen = (
        record.outlines[subject],
        record.date_of(bearing),
        unaware_of(record, bearing),
    )
    had = (
        f"{subject}.{name}"
        for name, part in row.each(PartOutline)
        if part.date <= max(day, row.date)
    )
    return tuple(part for part in had if part not in unseen) or (subject,)


def readings_of(record: Snapshot, work: str) -> list[NoteOutline]:
    notes = (one for one in record.naming(read_works, work) if isinstance(one, NoteOutline))
    return [note for note in notes if not note.draft and record.work_of(note.id) == work]


def depth_read(record: Snapshot, work: str) -> str:
    """The deepest reading that still counts, or nothing."""
    depths = (
        note.depth for note in readings_of(record, work) if note.depth and is_live(record, note.id)
    )
    return max(depths, key=DEPTHS.index, default="")


def citing_parts(record: Snapshot, work: str) -> list[str]:
    rows = (row for row in record.naming(named_by_rows, work) if not row.draft)
    return [part for row in rows for part in _parts_by_work(record, row.id).get(work, ())]


@derived
def _parts_by_work(record: Snapshot, row: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for part in live_parts(record, row):
        for work in cites(record, part):
            found.setdefault(work, []).append(part)
    return found
