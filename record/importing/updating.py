"""Taking what has changed in a source since its import, and leaving what has changed here.

This is a three-way merge. Its base is the marks at the end of the entry's `origin`, which has one
for each value as it was imported. "Ours" is the record's entry, and "theirs" is the source's.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from record.formats.citation import Fields
from record.history.merge.replay import as_plain_data
from record.history.merge.values import meaning
from record.history.passages import change_between
from record.importing import origins
from record.model import ids
from record.model.base import Model
from record.model.entries import Entry
from record.model.items import Correction
from record.model.places import Place, Places
from record.model.traits import ATOMIC, FIXED, GUARDED
from record.operations.assigning import assign
from record.operations.recording import Planned, Reason, record_corrections, whole_value
from record.operations.transaction import Transaction
from record.operations.values import as_yaml_gives
from record.text.plain import as_text


class _Slot(NamedTuple):
    """The unit that is merged: a place, or one element of a list of words at that place.

    Such a list is merged element by element, so that both sides can add to it.
    """

    place: Place
    element: str = ""

    @property
    def mark(self) -> str:
        return origins.place_mark(self.place, self.element)


def origin_with_marks(model: type[Entry], fields: Fields) -> str:
    """The origin of a new entry from a page, with the mark of each of its values added."""
    origin: str = fields["origin"]
    try:
        values = _values_by_slot(model.read(as_yaml_gives(fields)))
    except ValueError:
        # The entry is invalid, and will be refused when the transaction is checked.
        return origin
    marks = [(slot.mark, _value_mark(value)) for slot, value in values.items()]
    return origins.with_value_marks(origin, marks)


def update_entry(
    transaction: Transaction, entry_id: str, fields: Fields, file_name: str
) -> list[str]:
    """Merges what the source says into the entry. Returns a message for each conflict.

    A value in conflict is left as it is. Until the two sides agree, the source counts as changed.
    """
    return _Update(transaction, entry_id, fields, file_name).run()


class _Update:
    def __init__(
        self, transaction: Transaction, entry_id: str, fields: Fields, file_name: str
    ) -> None:
        self._transaction = transaction
        self._entry_id = entry_id
        self._their_fields = fields
        self._editor = transaction.edit(entry_id)
        our_entry = transaction.record.entry(entry_id)
        their_entry = type(our_entry).read(as_yaml_gives(fields))
        self._ours = Places(our_entry)
        self._theirs = Places(their_entry)
        self._their_values = _values_by_slot(their_entry)
        self._why = f"Changed in `{file_name}`."
        self._base_marks = origins.read_value_marks(our_entry.origin)
        # The base for the next update.
        self._next_marks = dict(self._base_marks)
        self._corrections: list[Planned] = []

    def run(self) -> list[str]:
        changes, conflicts = self._compare()
        whole_items = self._items_on_one_side(list(changes))
        for item_id in whole_items:
            self._add_or_withdraw_item(item_id)
        for place, slots in changes.items():
            if place.name not in whole_items:
                self._take_change(place, slots)

        entry = self._edited_entry()
        planned = self._new_remarks(entry) + self._corrections
        record_corrections(self._editor, entry, planned, today=self._transaction.today)
        origin = entry.origin if conflicts else self._their_fields["origin"]
        self._editor.set(["origin"], origins.with_value_marks(origin, self._next_marks.items()))
        return [self._conflict_message(place) for place in conflicts]

    def _compare(self) -> tuple[dict[Place, list[_Slot]], list[Place]]:
        """The slots that only the source changed, by place, and the places that both changed."""
        our_marks = _marks_by_slot(_values_by_slot(self._ours.entry))
        their_marks = _marks_by_slot(self._their_values)
        changes = defaultdict(list)
        conflicts = []
        for slot in their_marks | our_marks:
            base = self._base_marks.get(slot.mark)
            ours = our_marks.get(slot)
            theirs = their_marks.get(slot)
            if theirs != base and theirs != ours:
                if ours != base:
                    conflicts.append(slot.place)
                    continue
                changes[slot.place].append(slot)
            if theirs:
                self._next_marks[slot.mark] = theirs
            else:
                self._next_marks.pop(slot.mark, None)
        return changes, conflicts

    def _conflict_message(self, place: Place) -> str:
        ref = ids.within(self._entry_id, str(place))
        if self._base_marks:
            return f"{ref} was changed both here and there, and is left as it is"
        return f"{ref} differs, and it is not known which side changed it, and is left as it is"

    def _items_on_one_side(self, places: list[Place]) -> list[str]:
        """The ids of the items at these places that the source has added or removed."""
        item_ids = []
        for place in places:
            if not place.name or place.is_section or place.name in item_ids:
                continue
            if place.name not in self._ours.items or place.name not in self._theirs.items:
                item_ids.append(place.name)
        return item_ids

    def _add_or_withdraw_item(self, item_id: str) -> None:
        if item_id not in self._theirs.items:
            self._withdraw(Place(item_id))
            return
        key = self._theirs.items[item_id].KIND.key
        given = next(item for item in self._their_fields[key] if item["id"] == item_id)
        head = {"id": item_id, "date": self._transaction.date, **self._transaction.signature}
        self._editor.insert([key], head | given)

    def _take_change(self, place: Place, slots: list[_Slot]) -> None:
        if place.is_section and place.name not in self._theirs.headings:
            self._withdraw(place)
        elif place.is_section and place.name not in self._ours.headings:
            self._add_section(place)
        else:
            self._replace_value(place, slots)

    def _withdraw(self, place: Place) -> None:
        self._corrections.append(Planned(place, {}, self._reason("withdrawal")))

    def _add_section(self, place: Place) -> None:
        heading = self._theirs.headings[place.name]
        text = self._theirs.value(place)
        if self._edited_entry().sections:
            self._editor.set(["sections", heading], text)
        else:
            self._editor.set(["sections"], {heading: text})

    def _replace_value(self, place: Place, slots: list[_Slot]) -> None:
        file = self._transaction.reread(self._editor)
        old = as_plain_data(self._ours.value(place))
        if slots[0].element:
            new = self._merged_list(old, slots)
        else:
            new = self._their_values.get(slots[0])

        is_running_text = isinstance(old, str) and not self._ours.spec(place).has(ATOMIC)
        if is_running_text and old.strip() and new:
            change = change_between(old, str(new))
        else:
            change = {"was": whole_value(file, place)}
        assign(self._editor, file, place, new or None)
        if self._needs_correction(place):
            self._corrections.append(Planned(place, change, self._reason("update")))

    def _merged_list(self, old: list[Any], slots: list[_Slot]) -> Any:
        """Our list, without the elements that the source removed and with those that it added."""
        changed = {slot.element for slot in slots}
        unchanged = [element for element in old if as_text(element) not in changed]
        added = [self._their_values[slot] for slot in slots if slot in self._their_values]
        return unchanged + added

    def _needs_correction(self, place: Place) -> bool:
        """A guarded value does. So does one with an earlier correction, which must still undo."""
        if self._ours.spec(place).has(GUARDED):
            return True
        for correction in self._ours.entry.corrections:
            if correction.has_was and self._ours.find_or_none(correction.target) == place:
                return True
        return False

    def _new_remarks(self, entry: Entry) -> list[Planned]:
        """The dated remarks that the source has gained."""
        known = {
            (correction.date, meaning(correction.why))
            for correction in self._ours.entry.corrections
        }
        last_corrected = {}
        for correction in sorted(entry.corrections, key=lambda correction: correction.order):
            last_corrected[correction.target] = correction.date

        planned = []
        for remark in self._theirs.entry.corrections:
            if (remark.date, meaning(remark.why)) in known:
                continue
            # A correction may not be older than its entry, or than another of the same target.
            date = max(remark.date, entry.date, last_corrected.get(remark.target, ""))
            reason = Reason(date, remark.kind, remark.why, remark.source, by=self._transaction.by)
            planned.append(Planned(self._theirs.find(remark.target), {}, reason))
        return planned

    def _reason(self, kind: str) -> Reason:
        return Reason(self._transaction.date, kind, self._why, by=self._transaction.by)

    def _edited_entry(self) -> Entry:
        return self._transaction.reread(self._editor).readable_entry()


def _values_by_slot(entry: Entry) -> dict[_Slot, Any]:
    """All that an update may change. The marks in an origin are stored in this order."""
    values = {}
    for name, heading in entry.headings().items():
        values[_Slot(Place(name))] = entry.sections[heading]
    values |= _field_values(entry, item_id="")
    for item in entry.items():
        if not isinstance(item, Correction):
            values |= _field_values(item, item_id=item.id)
    return values


def _field_values(holder: Model, *, item_id: str) -> dict[_Slot, Any]:
    values = {}
    for spec in holder.fields().values():
        if spec.has(FIXED) or spec.name == "origin":
            continue
        place = Place(item_id, spec.name)
        value = as_plain_data(holder.value(spec.name))
        is_list_of_words = spec.is_list and not spec.element
        if is_list_of_words:
            for element in value:
                values[_Slot(place, as_text(element))] = element
        elif value:
            values[_Slot(place)] = value
    return values


def _marks_by_slot(values: dict[_Slot, Any]) -> dict[_Slot, str]:
    return {slot: _value_mark(value) for slot, value in values.items()}


def _value_mark(value: Any) -> str:
    return origins.value_mark(meaning(value))
