"""Who wrote each thing, and whether a person has checked what an agent wrote."""

from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.outline import ReviewOutline, SignoffOutline


def author(record: Snapshot, ref: str) -> str:
    """Who wrote it. An item that names nobody has its entry's author, which may be empty too."""
    entry = record.outlines[ids.entry_of(ref)]
    return record.holder(ref).by or entry.by


def unaware_of(record: Snapshot, ref: str) -> list[str]:
    """The challenges and parts that its writer had not seen, being on another branch."""
    holder = record.holder(ref)
    entry = record.outlines[ids.entry_of(ref)]
    unseen = holder.references.get("unaware_of", ())
    # The entry's list also holds for the items that were written on the same day as the entry.
    if holder.date == entry.date:
        unseen += entry.references.get("unaware_of", ())
    return record.resolve_all(unseen)


def is_by_an_agent(record: Snapshot, ref: str) -> bool:
    return record.settings.has_agents and record.settings.is_agent(author(record, ref))


def signoffs_of(record: Snapshot, ref: str) -> list[SignoffOutline]:
    """The sign-offs by people that name it. A section is signed off with its entry's fields."""
    outline = record.outlines[ids.entry_of(ref)]
    name = ids.name_of(ref)
    if name not in outline.items:
        name = ""
    return [
        signoff
        for signoff in outline.signoffs
        if name in signoff.of and not record.settings.is_agent(signoff.by)
    ]


def is_unsigned(record: Snapshot, ref: str) -> bool:
    """Whether an agent wrote it, and no person has signed it off."""
    return is_by_an_agent(record, ref) and not signoffs_of(record, ref)


def is_unchecked(record: Snapshot, ref: str) -> bool:
    """Whether it is unsigned, or has a correction that is."""
    if not record.settings.has_agents:
        return False
    return is_unsigned(record, ref) or bool(unsigned_corrections(record, ref))


def unsigned_corrections(record: Snapshot, ref: str) -> list[str]:
    """The corrections of it that an agent made and no person has signed off, oldest first."""
    entry = ids.entry_of(ref)
    if not record.outlines[entry].has_changes:
        return []
    return _unsigned_corrections_by_target(record, entry).get(ref, [])


def is_proposed_review(record: Snapshot, entry: str, review: ReviewOutline) -> bool:
    """Whether an agent wrote this review of the entry's, and no person has accepted it."""
    reviewer = review.by or record.outlines[entry].by
    if not record.settings.is_agent(reviewer):
        return False
    return not review.accepted_by or record.settings.is_agent(review.accepted_by)


@derived
def _unsigned_corrections_by_target(record: Snapshot, entry: str) -> dict[str, list[str]]:
    by_target: dict[str, list[str]] = {}
    for name, correction in record.outlines[entry].corrections():
        ref = f"{entry}.{name}"
        if correction.place is not None and is_unsigned(record, ref):
            target = ids.within(entry, correction.place.name)
            by_target.setdefault(target, []).append(ref)
    return by_target
