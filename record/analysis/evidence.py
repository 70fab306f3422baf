"""A row's parts, the works that they cite, and the readings that bear on them.

A draft is no evidence, so its bearings are left out.
"""

from typing import NamedTuple

from record.analysis.authorship import unaware_of
from record.analysis.standing import is_live, is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import ROW, WORK
from record.model.outline import BearingOutline, NoteOutline, PartOutline, RowOutline
from record.model.terms import judged_rows, read_works
from record.model.vocabulary import DEPTHS

# The fields of a note on which all its claims and bearings stand.
FOOTING_OF_A_NOTE = ("work", "depth", "draft")


class BearingLink(NamedTuple):
    """A bearing, with what it links: the work that was read and the parts that it judges."""

    id: str
    role: str
    work: str | None
    # The parts that it judges, or the row itself if that had none.
    on: tuple[str, ...]
    # The works that the one that was read credits with the idea.
    credits: tuple[str, ...]


def live_parts(record: Snapshot, row: str) -> list[str]:
    """The parts that are not withdrawn. A row without any stands as its own only part."""
    parts = [f"{row}.{name}" for name, _ in record.outlines[row].items_of_type(PartOutline)]
    live = [part for part in parts if not is_withdrawn(record, part)]
    return live or [row]


def verdict_of(record: Snapshot, part: str) -> str:
    """The verdict of a part, or of a row that stands as its own part."""
    holder = record.holder(part)
    assert isinstance(holder, PartOutline | RowOutline)
    return holder.verdict


def own_cites(record: Snapshot, ref: str) -> list[str]:
    """The works in the `cites` of this row or part itself."""
    return _works_among(record, record.holder(ref).references.get("cites", ()))


def _works_among(record: Snapshot, written: tuple[str, ...]) -> list[str]:
    return [work for work in record.resolve_all(written) if WORK.names(work)]


def cites(record: Snapshot, ref: str) -> list[str]:
    """The works that a row or part cites. A part cites what its row does, and the reverse."""
    row = ids.entry_of(ref)
    parts = live_parts(record, row) if ref == row else [ref]
    works = own_cites(record, row)
    for part in parts:
        works += own_cites(record, part)
    return list(dict.fromkeys(works))


def works_of(record: Snapshot, row: str) -> list[str]:
    """The works that a row cites, and then those whose reading bears on it."""
    read = [bearing.work for bearing in bearings_on(record, row) if bearing.work]
    return list(dict.fromkeys(cites(record, row) + read))


def works_named_by(record: Snapshot, row: str) -> list[str]:
    """All the works that a row shows: its own, and then those that its bearings credit."""
    works = works_of(record, row)
    for bearing in bearings_on(record, row):
        works += bearing.credits
    return list(dict.fromkeys(works))


def live_bearings(record: Snapshot, row: str) -> list[BearingLink]:
    return [bearing for bearing in bearings_on(record, row) if is_live(record, bearing.id)]


@derived
def bearings_on(record: Snapshot, row: str) -> list[BearingLink]:
    """The bearings on a row or its parts, live or not, in order of note."""
    bearings: list[BearingLink] = []
    for note in record.naming(judged_rows, row):
        bearings += bearings_in(record, note.id).get(row, ())
    return bearings


@derived
def bearings_in(record: Snapshot, entry: str) -> dict[str, list[BearingLink]]:
    """The bearings that an entry holds, by row."""
    outline = record.outlines[entry]
    if outline.draft:
        return {}
    by_row: dict[str, list[BearingLink]] = {}
    for name, bearing in outline.items_of_type(BearingOutline):
        subject = record.resolve(bearing.subject)
        if not subject or not ROW.holds(subject):
            continue
        ref = f"{entry}.{name}"
        parts = judged_parts(record, subject, ref)
        credits = tuple(_works_among(record, bearing.references.get("credits", ())))
        link = BearingLink(ref, bearing.role, record.work_of(entry), on=parts, credits=credits)
        by_row.setdefault(ids.entry_of(subject), []).append(link)
    return by_row


def judged_parts(record: Snapshot, subject: str, bearing: str) -> tuple[str, ...]:
    """The parts that a bearing judges by naming `subject`, which should be a row or a part.

    One that names a whole row judges each part that the row had on that day, as far as its writer
    knew. If the row had none, it judges the row itself.
    """
    if not ROW.holds(subject):
        return ()
    if ids.name_of(subject):
        return (subject,)

    row = record.outlines[subject]
    day = max(record.date_of(bearing), row.date)
    unseen = unaware_of(record, bearing)
    parts = []
    for name, part in row.items_of_type(PartOutline):
        ref = f"{subject}.{name}"
        if part.date <= day and ref not in unseen:
            parts.append(ref)
    return tuple(parts) or (subject,)


def readings_of(record: Snapshot, work: str) -> list[NoteOutline]:
    """The notes on a work that are not drafts, live or not."""
    readings = []
    for note in record.naming(read_works, work):
        if isinstance(note, NoteOutline) and not note.draft and record.work_of(note.id) == work:
            readings.append(note)
    return readings


def depth_read(record: Snapshot, work: str) -> str:
    """The depth of the deepest reading that is still live. Empty if there is none."""
    depths = []
    for note in readings_of(record, work):
        if note.depth and is_live(record, note.id):
            depths.append(note.depth)
    return max(depths, key=DEPTHS.index, default="")
