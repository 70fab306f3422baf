"""What is still held: what is not withdrawn, superseded, retired or a draft."""

from record.analysis.proposals import is_proposed_replacement, is_proposed_withdrawal
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.outline import NoteOutline
from record.model.places import Place
from record.model.terms import challenged_entries

_NOTHING = frozenset[str]()


def is_live(record: Snapshot, ref: str) -> bool:
    """Whether neither it nor its entry is withdrawn, superseded or retired."""
    entry = ids.entry_of(ref)
    ended = _ended_in(record, entry)
    return ref not in ended and entry not in ended


def is_evidence(record: Snapshot, ref: str) -> bool:
    """Whether it is live, and is not in a draft."""
    return is_live(record, ref) and not record.outlines[ids.entry_of(ref)].draft


def is_withdrawn(record: Snapshot, ref: str) -> bool:
    """Whether it is itself the target of a withdrawal that stands."""
    return ref in _withdrawn_in(record, ids.entry_of(ref))


def challenged_ref(entry: str, place: Place) -> str:
    """What a correction of a place challenges. For an item's field, that is the whole item."""
    return ids.within(entry, place.name or place.field)


def superseded_by(record: Snapshot, entry: str) -> str | None:
    """The entry that replaces this one. Of several, it is the one whose file sorts first."""
    successors = []
    for challenger in record.naming(challenged_entries, entry):
        for field in _replacing_fields(record, challenger.id):
            if entry not in standing_targets(record, challenger.id, field):
                continue
            if not is_proposed_replacement(record, challenger.id, field, entry):
                successors.append(challenger.id)
    return min(successors, key=record.path_of, default=None)


def standing_targets(record: Snapshot, holder: str, field: str) -> list[str]:
    """What a challenging link of an entry or item challenges today."""
    entry, _, item = holder.partition(".")
    link = record.registry.links_of(entry, item)[field]
    if link.challenge and link.challenge.replaces:
        stands = _can_replace(record, entry)
    else:
        stands = is_evidence(record, holder)
    if not stands:
        return []
    named = record.resolve_all(record.holder(holder).references.get(field, ()))
    return [ref for ref in named if ref != holder and record.registry.fits(link, ref)]


def _replacing_fields(record: Snapshot, entry: str) -> list[str]:
    links = record.registry.model_of(entry).challenging_links()
    return [field for field, kind in links.items() if kind.replaces]


def _can_replace(record: Snapshot, entry: str) -> bool:
    """An entry need not be live for this: superseding it does not revive what it had replaced."""
    outline = record.outlines[entry]
    if isinstance(outline, NoteOutline) and not outline.work:
        return False
    return not outline.draft and not is_withdrawn(record, entry)


@derived
def _ended_in(record: Snapshot, entry: str) -> frozenset[str]:
    """What is withdrawn in an entry, and the entry itself if it is retired or superseded."""
    withdrawn = _withdrawn_in(record, entry)
    if record.outlines[entry].retired:
        return withdrawn | {entry}
    if record.registry.can_be_replaced(entry) and superseded_by(record, entry):
        return withdrawn | {entry}
    return withdrawn


def _withdrawn_in(record: Snapshot, entry: str) -> frozenset[str]:
    outline = record.outlines[entry]
    if outline.draft or not outline.has_changes:
        return _NOTHING
    return _targets_of_withdrawals(record, entry)


@derived
def _targets_of_withdrawals(record: Snapshot, entry: str) -> frozenset[str]:
    withdrawn: set[str] = set()
    # Go from the newest, since a withdrawal that is itself withdrawn counts for nothing.
    for name, correction in reversed(record.outlines[entry].corrections()):
        if correction.kind != "withdrawal" or correction.place is None:
            continue
        ref = f"{entry}.{name}"
        if ref not in withdrawn and not is_proposed_withdrawal(record, ref):
            withdrawn.add(challenged_ref(entry, correction.place))
    return frozenset(withdrawn)
