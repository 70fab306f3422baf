"""An agent cannot lift a challenge. An act that would is only proposed, until it is signed off."""

from record.analysis.authorship import is_unsigned
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.challenges import RAISED_BY_CORRECTION, RAISED_BY_NOTICE
from record.model.outline import CorrectionOutline, NoticeOutline
from record.model.places import WHOLE_ENTRY


def is_proposed(record: Snapshot, ref: str) -> bool:
    """Whether a correction, a notice, or an entry's replacing of another waits for a sign-off."""
    if not is_unsigned(record, ref):
        return False
    if not ids.name_of(ref):
        return _proposes_a_replacement(record, ref)
    item = record.item(ref)
    if isinstance(item, CorrectionOutline):
        return is_proposed_withdrawal(record, ref) or _serves_as_a_review(record, item)
    return isinstance(item, NoticeOutline) and item.kind == "reinstatement"


def is_proposed_withdrawal(record: Snapshot, ref: str) -> bool:
    """Whether this is an agent's unsigned withdrawal of something that raises a challenge."""
    correction = record.item(ref)
    if not isinstance(correction, CorrectionOutline) or correction.kind != "withdrawal":
        return False
    place = correction.place
    if place is None:
        return False
    is_of_an_entrys_field = not place.name and place != WHOLE_ENTRY
    if is_of_an_entrys_field or not is_unsigned(record, ref):
        return False
    withdrawn = ids.within(ids.entry_of(ref), place.name)
    return _raises_a_challenge(record, withdrawn)


def is_proposed_replacement(record: Snapshot, entry: str, field: str, replaced: str) -> bool:
    """Whether an agent's unsigned link, in this field of an entry, would end some challenge."""
    if not record.settings.has_agents or not _raises_a_challenge(record, replaced):
        return False
    # The link was made by the last correction that added it, or failing that with the entry.
    made_by = entry
    for name, correction in record.outlines[entry].corrections():
        former = correction.former.get(field)
        if former is not None and replaced not in record.resolve_all(former):
            made_by = f"{entry}.{name}"
    return is_unsigned(record, made_by)


def _proposes_a_replacement(record: Snapshot, entry: str) -> bool:
    references = record.outlines[entry].references
    for field, kind in record.registry.model_of(entry).challenging_links().items():
        if not kind.replaces:
            continue
        for replaced in record.resolve_all(references.get(field, ())):
            if is_proposed_replacement(record, entry, field, replaced):
                return True
    return False


def _serves_as_a_review(record: Snapshot, correction: CorrectionOutline) -> bool:
    source = record.resolve(correction.source)
    return source is not None and _raises_a_challenge(record, source)


def _raises_a_challenge(record: Snapshot, ref: str) -> bool:
    """Whether it is written as a challenge, or is an entry with a challenging link anywhere in it.

    It makes no difference whether the challenge still stands.
    """
    item = record.item(ref)
    if isinstance(item, CorrectionOutline):
        return item.kind in RAISED_BY_CORRECTION
    if isinstance(item, NoticeOutline):
        return item.kind in RAISED_BY_NOTICE

    entry, _, name = ref.partition(".")
    for holder, references in record.outlines[entry].holders():
        if name and holder != name:
            continue
        links = record.registry.links_of(entry, holder)
        if any(links[field].challenge for field in references):
            return True
    return False
