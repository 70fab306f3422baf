"""Taking what has changed in a source since its import, and leaving what has changed here.

This is a three-way merge. Its base is the marks at the end of the entry's `origin`, which has one
for each value as it was imported. "Ours" is the record's entry, and "theirs" is the source's.
"""

import re
from collections import Counter, defaultdict
from typing import Any

from record.analysis.namers import namers_of
from record.analysis.standing import is_withdrawn
from record.formats.citation import Fields
from record.history.merge.replay import as_plain_data
from record.history.passages import change_between
from record.history.sameness import Sameness
from record.importing.matching import Doubt, has_additions
from record.importing.slots import Slot, marks_by_slot, values_by_slot
from record.model import ids, origins
from record.model.entries import Entry
from record.model.fixes import Fix, shell_command, with_fix
from record.model.items import Correction
from record.model.places import Place, Places
from record.model.traits import ATOMIC, GUARDED, PROSE
from record.operations.assigning import assign
from record.operations.guarding import CorrectionRule
from record.operations.recording import Planned, Reason, record_corrections, whole_value
from record.operations.remove import take_out, withdrawal_of
from record.operations.transaction import Transaction
from record.operations.values import as_yaml_gives
from record.text.plain import as_text, shorten, words

# A link's address or an id. These change in a remark when its source is numbered or linked anew.
_ADDRESS_OR_ID = re.compile(r"\]\([^\s]*\)|\b[A-Z]+(?:-\w+)+")


def update_entry(
    transaction: Transaction, fields: Fields, file_name: str, rule: CorrectionRule
) -> list[str]:
    """Merges what the source says into the entry. Returns a message for each conflict.

    The source's items must bear our ids. What is in conflict is left as it is, and until the two
    sides agree, the source counts as changed.
    """
    return _Update(transaction, fields, file_name, rule).run()


def describe_doubt(entry_id: str, doubt: Doubt, rule: CorrectionRule) -> str:
    """The problem, with a call for each answer. After either, the update goes through."""
    ref = ids.within(entry_id, doubt.place.name)
    target = ids.within(entry_id, str(doubt.place))
    title = f"Reword {ref}"
    if rule.applies_to(ref):
        change = {"now": doubt.their_text, "kind": "update", "why": "Reworded in its source."}
        rewording = Fix("Correct", title, {"target": target, **change})
    else:
        rewording = Fix("Set", title, {"target": target, "value": doubt.their_text})
    return (
        f"{entry_id} is left as it is, since it is not clear whether "
        f"“{shorten(doubt.their_text, 60)}” is {ref} reworded. "
        f"If it is, run `{shell_command(rewording)}`, "
        f"and if not, `{shell_command(withdrawal_of(ref))}`; then import again"
    )


class _Update:
    def __init__(
        self, transaction: Transaction, fields: Fields, file_name: str, rule: CorrectionRule
    ) -> None:
        self._transaction = transaction
        self._entry_id: str = fields["id"]
        self._their_fields = fields
        self._rule = rule
        self._editor = transaction.edit(self._entry_id)
        our_entry = transaction.record.entry(self._entry_id)
        their_entry = type(our_entry).read(as_yaml_gives(fields))
        self._ours = Places(our_entry)
        self._theirs = Places(their_entry)
        self._their_values = values_by_slot(their_entry)
        self._our_marks = marks_by_slot(values_by_slot(our_entry))
        self._their_marks = marks_by_slot(self._their_values)
        self._base_marks = origins.read_value_marks(our_entry.origin)
        self._why = f"Changed in `{file_name}`."
        # The file says what it did, but its configuration or the files that link to it do not.
        self._is_read_again = origins.without_value_marks(our_entry.origin) == fields["origin"]
        if self._is_read_again:
            self._why = f"Read again from `{file_name}`."
        self._remarks = [] if self._is_read_again else self._remarks_gained()
        self._corrections: list[Planned] = []

    def run(self) -> list[str]:
        dropped = self._dropped_by_the_source()
        changes, conflicts = self._compare(dropped)
        if self._is_read_again:
            # The owner changed nothing in this file, so all that is here stands.
            dropped = []
            conflicts = []
        self._add_new_items()
        for place, slots in changes.items():
            self._take_change(place, slots)
        unwithdrawn = self._withdraw(dropped)

        entry = self._edited_entry()
        planned = self._new_remarks(entry) + self._corrections
        record_corrections(self._editor, entry, planned, today=self._transaction.today)
        kept = self._remove(unwithdrawn)

        origin = entry.origin if conflicts or kept else self._their_fields["origin"]
        marks = self._next_marks(conflicts, kept)
        self._editor.set(["origin"], origins.with_value_marks(origin, marks))
        messages = [self._conflict_message(slot.place) for slot in conflicts]
        return messages + [self._kept_message(name) for name in kept]

    def _dropped_by_the_source(self) -> list[str]:
        """The names of our items and sections that the source had, and has no longer."""
        their_names = {"", *self._theirs.items, *self._theirs.headings}
        names = []
        for slot in self._our_marks:
            if slot.mark in self._base_marks and slot.place.name not in their_names:
                names.append(slot.place.name)
        return list(dict.fromkeys(names))

    def _compare(self, dropped: list[str]) -> tuple[dict[Place, list[Slot]], list[Slot]]:
        """The slots that only the source changed, by place, and those that both sides changed.

        An item that only one side has is dealt with as a whole, and not here.
        """
        changes = defaultdict(list)
        conflicts = []
        for slot in self._their_marks | self._our_marks:
            name = slot.place.name
            if name in dropped or (name in self._theirs.items and name not in self._ours.items):
                continue
            base = self._base_marks.get(slot.mark)
            ours = self._our_marks.get(slot)
            if self._their_marks.get(slot) in (base, ours):
                continue
            if self._is_read_again and slot not in self._their_marks and not self._is_a_link(slot):
                # It may have come from a bibliography that was imported along with the file.
                continue
            if ours == base:
                changes[slot.place].append(slot)
            else:
                conflicts.append(slot)
        return changes, conflicts

    def _is_a_link(self, slot: Slot) -> bool:
        return self._ours.spec(slot.place).link is not None

    def _next_marks(self, conflicts: list[Slot], kept: list[str]) -> list[tuple[str, str]]:
        """The base for the next update: what the source says, in its order, if that was taken."""
        marks = []
        for slot in self._their_marks | self._our_marks:
            if slot in conflicts or slot.place.name in kept:
                mark = self._base_marks.get(slot.mark)
            else:
                mark = self._their_marks.get(slot)
            if mark:
                marks.append((slot.mark, mark))
        return marks

    def _conflict_message(self, place: Place) -> str:
        ref = self._ref(str(place))
        if self._base_marks:
            return f"{ref} was changed both here and there, and is left as it is"
        return f"{ref} differs, and it is not known which side changed it, and is left as it is"

    def _kept_message(self, name: str) -> str:
        ref = self._ref(name)
        problem = f"{ref} is gone from its source, and is left for what was changed or added here"
        return with_fix(f"{problem}. You may withdraw it", withdrawal_of(ref))

    def _ref(self, name: str) -> str:
        return ids.within(self._entry_id, name)

    def _add_new_items(self) -> None:
        """One that was imported before, and that we lack, was removed here on purpose."""
        imported = {slot.place.name for slot in self._their_marks if slot.mark in self._base_marks}
        head = {"date": self._transaction.date, **self._transaction.signature}
        for key, model in self._theirs.entry.item_models().items():
            if model is Correction:
                continue
            new_items = []
            for item in self._their_fields.get(key, ()):
                if item["id"] not in self._ours.items and item["id"] not in imported:
                    new_items.append({"id": item["id"], **head} | item)
            self._editor.extend([key], new_items)

    def _take_change(self, place: Place, slots: list[Slot]) -> None:
        if place.is_section and place.name not in self._ours.headings:
            self._add_section(place)
        else:
            self._replace_value(place, slots)

    def _withdraw(self, dropped: list[str]) -> list[str]:
        """Withdraws what has a past and was not changed here. Returns those that still stand."""
        unwithdrawn = []
        for name in dropped:
            ref = self._ref(name)
            if is_withdrawn(self._transaction.record, ref):
                continue
            if self._rule.applies_to(ref) and not self._was_changed_here(name):
                reason = self._reason("withdrawal", Place(name))
                self._corrections.append(Planned(Place(name), {}, reason))
            else:
                unwithdrawn.append(name)
        return unwithdrawn

    def _was_changed_here(self, name: str) -> bool:
        for slot, mark in self._our_marks.items():
            if slot.place.name == name and self._base_marks.get(slot.mark, mark) != mark:
                return True
        return False

    def _remove(self, names: list[str]) -> list[str]:
        """Takes out those that hold nothing but the source's own words. Returns the others."""
        kept = list(names)
        # Taking one out may free another, which only the first named.
        while name := next(filter(self._can_be_removed, kept), None):
            file = self._transaction.reread(self._editor)
            take_out(self._editor, file.path_to(Place(name)))
            kept.remove(name)
        return kept

    def _can_be_removed(self, name: str) -> bool:
        if self._was_changed_here(name):
            return False
        return not has_additions(self._transaction.settle(), self._ref(name))

    def _add_section(self, place: Place) -> None:
        heading = self._theirs.headings[place.name]
        text = self._theirs.value(place)
        if self._edited_entry().sections:
            self._editor.set(["sections", heading], text)
        else:
            self._editor.set(["sections"], {heading: text})

    def _replace_value(self, place: Place, slots: list[Slot]) -> None:
        file = self._transaction.reread(self._editor)
        old = as_plain_data(self._ours.value(place))
        if slots[0].element:
            new = self._merged_list(old, slots)
        elif not place.name and self._ours.spec(place).element:
            # A list of names is written as the source spells it, and not part by part.
            new = self._their_fields.get(place.field)
        else:
            new = self._their_values.get(slots[0])

        is_running_text = isinstance(old, str) and not self._ours.spec(place).has(ATOMIC)
        if is_running_text and old.strip() and new:
            change = change_between(old, str(new))
        else:
            change = {"was": whole_value(file, place)}
        assign(self._editor, file, place, new or None)
        if self._only_renames(place, old, new) and not self._was_corrected_before(place):
            return
        if self._needs_correction(place):
            kind = "clarification" if self._is_read_again else "update"
        elif self._loses_words(place, old):
            # It is not known that the new words mean anything new, so nothing is challenged.
            kind = "clarification"
        else:
            return
        self._corrections.append(Planned(place, change, self._reason(kind, place)))

    def _only_renames(self, place: Place, old: Any, new: Any) -> bool:
        sameness = Sameness(self._transaction.record)
        return sameness.of_values(self._ours.spec(place), old, new or "", self._entry_id)

    def _loses_words(self, place: Place, old: Any) -> bool:
        """Whether prose that has a past is replaced, which no guard would notice."""
        if self._is_read_again or not old or not self._ours.spec(place).has(PROSE):
            return False
        return self._rule.applies_to(self._ref(place.name))

    def _merged_list(self, old: list[Any], slots: list[Slot]) -> Any:
        """Our list, without the elements that the source removed and with those that it added."""
        changed = {slot.element for slot in slots}
        unchanged = [element for element in old if as_text(element) not in changed]
        added = [self._their_values[slot] for slot in slots if slot in self._their_values]
        return unchanged + added

    def _needs_correction(self, place: Place) -> bool:
        """A guarded value with a past does. So does one whose earlier corrections must undo."""
        has_a_past = self._rule.applies_to(self._ref(place.name))
        if has_a_past and self._ours.spec(place).has(GUARDED):
            return True
        return self._was_corrected_before(place)

    def _was_corrected_before(self, place: Place) -> bool:
        has_a_past = self._rule.applies_to(self._ref(place.name))
        for correction in self._ours.entry.corrections:
            if not correction.has_was or self._ours.find_or_none(correction.target) != place:
                continue
            # A correction of a passage can be undone only while that passage stands.
            if has_a_past or correction.has_now:
                return True
        return False

    def _remarks_gained(self) -> list[Correction]:
        """The dated remarks that the source has gained. Ours may have been given a later day."""
        known = Counter(_gist(correction) for correction in self._ours.entry.corrections)
        gained = []
        for remark in self._theirs.entry.corrections:
            known[_gist(remark)] -= 1
            if known[_gist(remark)] < 0:
                gained.append(remark)
        return gained

    def _new_remarks(self, entry: Entry) -> list[Planned]:
        last_corrected = {}
        for correction in sorted(entry.corrections, key=lambda correction: correction.order):
            last_corrected[correction.target] = correction.date

        planned = []
        for remark in self._remarks:
            # A correction may not be older than its entry, or than another of the same target.
            date = max(remark.date, entry.date, last_corrected.get(remark.target, ""))
            reason = Reason(date, remark.kind, remark.why, remark.source, by=self._transaction.by)
            planned.append(Planned(self._theirs.find(remark.target), {}, reason))
        return planned

    def _reason(self, kind: str, place: Place) -> Reason:
        return Reason(self._day_of_change(place), kind, self._why, by=self._transaction.by)

    def _day_of_change(self, place: Place) -> str:
        """The day of the source's newest remark, if it has gained one.

        What was written here since then saw the old words, so the change is dated no earlier.
        """
        today = self._transaction.date
        if not self._remarks:
            return today
        days = [remark.date for remark in self._remarks]
        days += self._ours.entry.dates()
        before = self._transaction.base
        for ref in {self._entry_id, self._ref(place.name)}:
            for namer in namers_of(before, ref):
                if ids.entry_of(namer) in before.outlines:
                    days += before.entry(ids.entry_of(namer)).dates()
        return min(max(days), today)

    def _edited_entry(self) -> Entry:
        return self._transaction.reread(self._editor).readable_entry()


def _gist(remark: Correction) -> tuple[str, ...]:
    return tuple(words(_ADDRESS_OR_ID.sub(" ", remark.why)))
