"""Who wrote each thing, and whether a person has checked what an agent wrote."""

from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.outline import ReviewOutline, SignoffOutline


def author(record: Snapshot, ref: str) -> str:
    """An item's is its entry's unless it gives one. Nothing, for what is older than the contributors."""
    return record.holder(ref).by or record.outlines[ids.entry_of(ref)].by


def unaware_of(record: Snapshot, ref: str) -> list[str]:
    """What its writer had not seen. An entry's list holds for the items that were written with it."""
    holder, entry = record.holder(ref), record.outlines[ids.entry_of(ref)]
    holders = (holder, entry) if holder.date == entry.date else (holder,)
    return record.resolve_all(
        one for holder in holders for one in holder.references.get("unaware_of", ())
    )


def is_by_an_agent(record: Snapshot, ref: str) -> bool:
    return record.settings.has_agents and record.settings.is_agent(author(record, ref))


def signoffs_of(record: Snapshot, ref: str) -> list[SignoffOutline]:
    """Those of people. A section counts among its entry's fields."""
    outline, name = record.outlines[ids.entry_of(ref)], ids.name_of(ref)
    signed = name if name in outline.items else ""
    return [
        one for one in outline.signoffs if signed in one.of and not record.settings.is_agent(one.by)
    ]


def is_unsigned(record: Snapshot, ref: str) -> bool:
    """An agent wrote it, and no person's sign-off names it."""
    return is_by_an_agent(record, ref) and not signoffs_of(record, ref)


def is_unchecked(record: Snapshot, ref: str) -> bool:
    """It is unsigned, or a correction of it is."""
    return record.settings.has_agents and (
        is_unsigned(record, ref) or bool(unsigned_corrections(record, ref))
    )


def unsigned_corrections(record: Snapshot, ref: str) -> list[str]:
    entry = ids.entry_of(ref)
    return (
        _unsigned_by_target(record, entry).get(ref, [])
        if record.outlines[entry].has_changes
        else []
    )


def is_proposed_review(record: Snapshot, entry: str, review: ReviewOutline) -> bool:
    is_agent = record.settings.is_agent
    return is_agent(review.by or record.outlines[entry].by) and (
        not review.accepted_by or is_agent(review.accepted_by)
    )


@derived
def _unsigned_by_target(record: Snapshot, entry: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, correction in record.outlines[entry].corrections():
        if correction.place is not None and is_unsigned(record, f"{entry}.{name}"):
            found.setdefault(ids.within(entry, correction.place.name), []).append(f"{entry}.{name}")
    return found
