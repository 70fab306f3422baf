"""Which dated changes concern a row."""

from collections.abc import Iterable, Iterator

from record.analysis.challenges import all_challenges, entries_with_changes
from record.analysis.dependencies import all_grounds
from record.analysis.evidence import bearings_on, works_of
from record.analysis.staleness import unreviewed_spread
from record.model import ids
from record.model.kinds import ROW
from record.model.outline import CorrectionOutline, NoticeOutline, Outline
from record.model.places import WHOLE_ENTRY
from record.workspace.snapshot import Snapshot, derived


def chronological(record: Snapshot, changes: Iterable[str]) -> list[str]:
    return sorted(changes, key=lambda ref: (record.date_of(ref), ids.sort_key(ref)))


def corrections_and_notices(outline: Outline) -> list[str]:
    changes = (name for name, item in outline.items.items() if isinstance(item, CorrectionOutline | NoticeOutline))
    return [f"{outline.id}.{name}" for name in changes]


def all_changes(record: Snapshot) -> list[str]:
    """Every correction, notice, dispute and supersession, oldest first."""
    found = {challenge.id for challenge in all_challenges(record)}
    return chronological(record, found.union(*map(corrections_and_notices, entries_with_changes(record))))


@derived
def row_changes(record: Snapshot, row: str) -> list[str]:
    bearings = [bearing.id for bearing in bearings_on(record, row)]
    grounds, notes = all_grounds(record, bearings), set(map(ids.entry_of, bearings))
    wholly = {row, *works_of(record, row)}
    found = set(_reaching(record).get(row, ()))
    for outline in (record.outlines[name] for name in wholly.union(map(ids.entry_of, grounds))):
        if outline.draft and outline.id != row:
            continue
        if outline.id in wholly:
            found.update(corrections_and_notices(outline))
        else:
            found.update(_corrections_of(outline, grounds, found, bears=outline.id in notes))
    return chronological(record, found)


def _corrections_of(outline: Outline, grounds: set[str], found: set[str], *, bears: bool) -> Iterator[str]:
    """Those of the grounds, of the whole entry, and of the fields and sections of a note that bears on the row."""
    # Oldest first, so that a correction is found before those that correct it.
    for name, correction in outline.corrections():
        if (place := correction.place) is not None:
            target = ids.within(outline.id, place.name)
            is_of_the_note = bears and place.name not in outline.items
            if is_of_the_note or place == WHOLE_ENTRY or target in grounds or target in found:
                yield f"{outline.id}.{name}"


@derived
def _reaching(record: Snapshot) -> dict[str, set[str]]:
    rows: dict[str, set[str]] = {}
    for challenge in all_challenges(record):
        for ref in filter(ROW.holds, unreviewed_spread(record, challenge.id)):
            rows.setdefault(ids.entry_of(ref), set()).add(challenge.id)
    return rows
