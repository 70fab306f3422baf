"""What is still held: not withdrawn, not superseded, not retired, and no draft."""

from record.analysis.proposals import is_proposed_supersession, is_proposed_withdrawal
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import NOTE
from record.model.outline import NoteOutline
from record.model.places import Place
from record.model.terms import opposed_entries


def is_live(record: Snapshot, ref: str) -> bool:
    entry = ids.entry_of(ref)
    ended = _ended(record, entry)
    return not ended or not (ref in ended or entry in ended)


def is_evidence(record: Snapshot, ref: str) -> bool:
    return is_live(record, ref) and not record.outlines[ids.entry_of(ref)].draft


def is_withdrawn(record: Snapshot, ref: str) -> bool:
    """It is itself the target of a withdrawal that stands."""
    return ref in _withdrawn(record, ids.entry_of(ref))


def challenged_ref(entry: str, place: Place) -> str:
    """A correction of an item's field concerns the whole item."""
    return ids.within(entry, place.name or place.field)


def superseded_by(record: Snapshot, entry: str) -> str | None:
    """The note that replaces this one."""
    later = [
        one.id
        for one in record.naming(opposed_entries, entry)
        if entry in replaced_notes(record, one.id)
    ]
    later = [note for note in later if not is_proposed_supersession(record, note, entry)]
    return min(later, key=record.path_of, default=None)


def replaced_notes(record: Snapshot, entry: str) -> tuple[str, ...]:
    note = record.outlines[entry]
    if (
        not isinstance(note, NoteOutline)
        or note.draft
        or not note.work
        or is_withdrawn(record, entry)
    ):
        return ()
    return tuple(
        ref for ref in record.resolve_all(note.supersedes) if NOTE.names(ref) and ref != entry
    )


@derived
def _ended(record: Snapshot, entry: str) -> frozenset[str]:
    withdrawn = _withdrawn(record, entry)
    is_over = record.outlines[entry].retired or (NOTE.names(entry) and superseded_by(record, entry))
    return withdrawn | {entry} if is_over else withdrawn


_NOTHING = frozenset[str]()


def _withdrawn(record: Snapshot, entry: str) -> frozenset[str]:
    outline = record.outlines[entry]
    return _withdrawals(record, entry) if outline.has_changes and not outline.draft else _NOTHING


@derived
def _withdrawals(record: Snapshot, entry: str) -> frozenset[str]:
    """Newest first, since a withdrawal that is itself withdrawn counts for nothing."""
    withdrawn = set[str]()
    for name, correction in reversed(record.outlines[entry].corrections()):
        counts = f"{entry}.{name}" not in withdrawn and not is_proposed_withdrawal(
            record, f"{entry}.{name}"
        )
        if correction.kind == "withdrawal" and correction.place is not None and counts:
            withdrawn.add(challenged_ref(entry, correction.place))
    return frozenset(withdrawn)
