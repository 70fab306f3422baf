"""Recording what an agent's operation changed in passing, such as a field that an import filled."""

from typing import NamedTuple

from record.analysis.authorship import author, is_by_an_agent, is_own_and_unsigned, is_unchecked
from record.analysis.evidence import FOOTING_OF_A_NOTE
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Entry
from record.model.fingerprints import signed_fields
from record.model.items import Correction
from record.model.places import Place, Places
from record.model.traits import FIXED, GUARDED
from record.model.undo import trace
from record.operations.difference import Difference, things_in
from record.operations.recording import Planned, Reason, record_corrections, whole_value
from record.operations.transaction import Transaction

# The reasons of the corrections that the tool writes, only so that a change is unchecked.
_WHY_CHANGED = "Changed by an agent's command."
_WHY_TAKEN_IN = "Holds values from an agent's entry for this work."


class Unmarked(NamedTuple):
    """A value that has changed with no correction, and is not the agent's own to change."""

    entry: str
    place: Place


def unmarked_changes(difference: Difference, agent: str) -> list[Unmarked]:
    unmarked = []
    for entry in difference.entries:
        reworded = difference.reworded_in(entry)
        if not reworded:
            continue
        old = Places(difference.before.entry(difference.old(entry) or entry))
        new = Places(difference.after.entry(entry))
        recorded = _newly_corrected(old, new)
        for ref in reworded:
            for place in _changed_places(old, new, ids.name_of(ref)):
                is_its_own = is_own_place(difference.before, old.entry.id, place, agent)
                if not is_its_own and place not in recorded:
                    unmarked.append(Unmarked(entry, place))
    return unmarked


def mark_changes(transaction: Transaction, before: Snapshot, changes: list[Unmarked]) -> None:
    """Write a correction by the agent for each. It challenges nothing."""
    planned: dict[str, list[Planned]] = {}
    for entry, place in changes:
        file = before.file(before.by_id[before.resolve(entry) or entry])
        old = Places(file.readable_entry())
        change = {}
        if _needs_its_old_value(old, place):
            change["was"] = whole_value(file, place)
        date = max(transaction.date, old.date(place))
        reason = Reason(date, "clarification", _WHY_CHANGED, by=transaction.by)
        planned.setdefault(entry, []).append(Planned(place, change, reason))
    record = transaction.record
    for entry, plans in planned.items():
        editor = transaction.edit(entry)
        record_corrections(editor, record.entry(entry), plans, today=transaction.today)


def mark_what_was_taken_in(transaction: Transaction, before: Snapshot, old: str, new: str) -> None:
    """An agent's unchecked values stay unchecked when a person combines its work into another."""
    if not is_by_an_agent(before, old) or not is_unchecked(before, old):
        return
    # What an agent's own command changes is marked field by field.
    if transaction.is_by_an_agent:
        return
    record = transaction.settle()
    if is_unchecked(record, new) or new not in Difference(before, record).reworded_in(new):
        return
    date = max(transaction.date, record.date_of(new))
    reason = Reason(date, "clarification", _WHY_TAKEN_IN, by=author(before, old))
    remark = Planned(Place("", "title"), {}, reason)
    record_corrections(transaction.edit(new), record.entry(new), [remark], today=transaction.today)


def stands_for_a_change(correction: Correction) -> bool:
    """False for a remark or a withdrawal, which changed no value."""
    return correction.has_was or _only_marks(correction)


def _only_marks(correction: Correction) -> bool:
    return correction.why.strip() in (_WHY_CHANGED, _WHY_TAKEN_IN)


def targets_corrected_on_purpose(entry: Entry) -> set[str]:
    """In lower case. A remark that only marks what an agent filled in is nobody's decision."""
    return {
        correction.target.lower()
        for correction in entry.corrections
        if correction.has_was or not _only_marks(correction)
    }


def _needs_its_old_value(old: Places, place: Place) -> bool:
    """A remark does for what was only filled in or added to. A `was` would guard it for good."""
    if place.is_section:
        return place.name in old.headings
    if any(step.changed and step.place == place for step in trace(old.entry)):
        return True
    spec = old.spec(place)
    if spec.has(GUARDED):
        return True
    return bool(old.value(place)) and not spec.is_list and not spec.is_mapping


def _newly_corrected(old: Places, new: Places) -> set[Place | None]:
    return {
        new.find_or_none(correction.target)
        for correction in new.entry.corrections
        if correction.has_was and correction.id not in old.items
    }


def _changed_places(old: Places, new: Places, name: str) -> list[Place]:
    """The fields of an item, or the fields and sections of the entry, whose values differ."""
    fields = [Place(name, spec.name) for spec in signed_fields(new, name) if not spec.has(FIXED)]
    changed = [place for place in fields if old.value(place) != new.value(place)]
    if name:
        return changed
    for section in map(Place, new.headings):
        if section.name not in old.headings or old.value(section) != new.value(section):
            changed.append(section)
    return changed


def is_own_place(record: Snapshot, entry: str, place: Place, agent: str) -> bool:
    """All of a note stands on its `work`, so that is the agent's own only if all of the note is."""
    refs = [ids.within(entry, place.name)]
    if place.is_section:
        refs = [entry]
    elif not place.name and place.field in FOOTING_OF_A_NOTE:
        refs = things_in(record, entry)
    return all(is_own_and_unsigned(record, ref, agent) for ref in refs)
