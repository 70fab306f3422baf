"""Who wrote each thing, and whether a person has checked what an agent wrote."""

from collections.abc import Sequence

from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.outline import ReviewOutline, SignoffOutline
from record.model.terms import EDITS_AFTER_SIGNING, holding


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


def all_signoffs_of(record: Snapshot, ref: str) -> list[SignoffOutline]:
    """The sign-offs by people that name it, whatever has become of it since."""
    outline = record.outlines[ids.entry_of(ref)]
    if not outline.signoffs:
        return []
    name = _signed_as(record, ref)
    return [
        signoff
        for signoff in outline.signoffs
        if name in signoff.of and not record.settings.is_agent(signoff.by)
    ]


def signoffs_of(record: Snapshot, ref: str) -> list[SignoffOutline]:
    """The sign-offs that vouch for the words that it has now.

    On a past day all do, since an edit that needs no correction leaves no trace of its date.
    """
    signoffs = all_signoffs_of(record, ref)
    if not signoffs or record.as_of:
        return signoffs
    name = _signed_as(record, ref)
    vouching: list[SignoffOutline] = []
    for signoff in signoffs:
        if _saw_the_present_words(record, signoff, name):
            vouching.append(signoff)
        else:
            # The words have changed since this one, and so since any earlier one without `seen`.
            vouching = [
                other for other in vouching if other.has_fingerprints or other.date > signoff.date
            ]
    return vouching


def is_unsigned(record: Snapshot, ref: str) -> bool:
    """Whether an agent wrote it, and no person has ever signed it off.

    Whether an agent's act takes effect depends on this, so what a sign-off lifted stays lifted.
    """
    return is_by_an_agent(record, ref) and not all_signoffs_of(record, ref)


def is_own_and_unsigned(record: Snapshot, ref: str, agent: str) -> bool:
    """Whether this agent wrote it, and may still change it freely."""
    return author(record, ref).casefold() == agent.casefold() and is_unsigned(record, ref)


def has_changed_since_signed(record: Snapshot, ref: str) -> bool:
    return bool(all_signoffs_of(record, ref)) and not signoffs_of(record, ref)


def is_unchecked(record: Snapshot, ref: str) -> bool:
    """Whether it is unsigned, has a correction that is, or has changed since it was signed."""
    if has_changed_since_signed(record, ref):
        return True
    if not record.settings.has_agents:
        return False
    return is_unsigned(record, ref) or bool(unsigned_corrections(record, ref))


@derived
def may_hold_unchecked(record: Snapshot) -> bool:
    """False for most records without agents, in which nothing need be looked for."""
    return record.settings.has_agents or bool(record.ids_having(holding, EDITS_AFTER_SIGNING))


def name_the_same(record: Snapshot, seen: Sequence[str], present: Sequence[str]) -> bool:
    """Whether the ids of two fingerprints differ in no more than their spelling."""
    if seen == present:
        return True
    meant_then = [_meaning(record, mention) for mention in seen]
    meant_now = [_meaning(record, mention) for mention in present]
    return meant_then == meant_now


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


def _signed_as(record: Snapshot, ref: str) -> str:
    """Its name in a sign-off. A section is signed off with its entry's fields, which have none."""
    name = ids.name_of(ref)
    if name not in record.outlines[ids.entry_of(ref)].items:
        return ""
    return name


def _saw_the_present_words(record: Snapshot, signoff: SignoffOutline, name: str) -> bool:
    if name in signoff.respelled:
        return name_the_same(record, *signoff.respelled[name])
    return name not in signoff.reworded


def _meaning(record: Snapshot, mention: str) -> str:
    """The mention with the present id of what it names."""
    resolved = record.resolve_mention(mention)
    if not resolved:
        return mention
    ref, length = resolved
    return ref + mention[length:]
