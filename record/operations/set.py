"""Changing a field that needs no correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from record.engine.entryfile import EntryFile
from record.engine.naming import find_place
from record.engine.snapshot import Snapshot
from record.history.guard import VALUE_BREACHES, Breach, Edit
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.fixes import NEW_ID, REASON, Fix, with_fix
from record.model.items import Correction
from record.model.kinds import BEARING, CLAIM, ERRATUM, NOTICE, PART
from record.model.places import Place, Places
from record.model.synonyms import name_meant
from record.model.traits import FIXED, GUARDED
from record.operations.agents import refuse_setting
from record.operations.arguments import errors_about
from record.operations.assigning import adjusted_list, assign
from record.operations.guarding import refused_edits
from record.operations.recording import (
    Planned,
    Reason,
    finishing,
    record_corrections,
    whole_value,
)
from record.operations.transaction import Transaction
from record.operations.values import to_write
from record.syntax.editor import Editor
from record.text.plain import as_text, did_you_mean


class Changed(NamedTuple):
    id: str
    field: str


@dataclass(frozen=True)
class Set:
    """Give a field a value, or add to and remove from a list. An empty value takes a field out.

    A target such as `ID.sections.Heading` reaches one key of a mapping.
    """

    SHOWS_ITS_CHANGES: ClassVar[bool] = True

    target: str
    value: Any = None
    add: Sequence[Any] = ()
    remove: Sequence[Any] = ()

    def apply(self, transaction: Transaction) -> Changed:
        gives_a_value = self.value is not None
        adjusts_a_list = bool(self.add or self.remove)
        if gives_a_value == adjusts_a_list:
            raise UsageError(
                f"give either the value, or {argument('add')} or {argument('remove')} for a list",
                field="value",
            )
        with errors_about("target"):
            entry_id, target_within = find_place(transaction.record, self.target)
            editor = transaction.edit(entry_id)
            file = transaction.reread(editor)
            entry = file.readable_entry()
            place, key = _place_and_key(Places(entry), target_within)
        if transaction.is_by_an_agent:
            refuse_setting(transaction, entry_id, place)

        with editor.exactly():
            self._write(transaction.record, editor, file, place, key)
        edits = _guarded_edits(transaction, entry, place)
        if reason := _reason_that_goes_without_saying(transaction, entry, edits):
            planned = [Planned(place, {"was": whole_value(file, place)}, reason)]
            record_corrections(editor, entry, planned, today=transaction.today)
        elif edits:
            raise self._refusal(ids.within(entry_id, str(place)), edits[0])
        return Changed(ids.within(entry_id, place.name), place.field)

    def _write(
        self, record: Snapshot, editor: Editor, file: EntryFile, place: Place, key: str
    ) -> None:
        if self.add or self.remove:
            assign(editor, file, place, adjusted_list(record, file, place, self.add, self.remove))
            return
        places = Places(file.readable_entry())
        spec = places.spec(place)
        model = type(places.holder(place))
        owner = places.entry.id
        if not key and not place.is_section:
            assign(editor, file, place, to_write(record, model, spec, self.value, owner))
            return
        key = key or places.headings[place.name]
        pair = None
        if self.value != "":
            pair = to_write(record, model, spec, {key: self.value}, owner)
        _write_key(editor, file, spec.name, key, pair)

    def _refusal(self, target: str, edit: Edit) -> RecordError:
        """The error for a change that the guard refuses, with the correction that would do it."""
        if edit.breach not in VALUE_BREACHES:
            message = f"{target} has a past, and may not change; withdraw it, and write a new one"
            return RecordError(message, field="target")
        arguments: dict[str, Any] = {"target": target}
        if self.value is not None:
            arguments["now"] = as_text(self.value)
        if self.add:
            arguments["add"] = [as_text(element) for element in self.add]
        if self.remove:
            arguments["remove"] = [as_text(element) for element in self.remove]
        arguments["kind"] = "error" if edit.breach is Breach.CHANGED else "clarification"
        fix = Fix("Correct", f"Correct {target}", arguments, needs={"why": REASON})
        message = f"{target} has a past, so it changes only with a correction"
        return RecordError(with_fix(message, fix), field="target", fix=fix)


def _reason_that_goes_without_saying(
    transaction: Transaction, before: Entry, edits: list[Edit]
) -> Reason | None:
    """Finishing a draft and giving a first grade take nothing back, so they are only dated."""
    if len(edits) != 1:
        return None
    [edit] = edits
    if edit.breach is Breach.FINISHED:
        return finishing(transaction.date, transaction.by)
    if edit.place.field == "strength" and Places(before).is_vague(edit.place):
        return Reason(transaction.date, "clarification", "Added on this day.", by=transaction.by)
    return None


def _write_key(
    editor: Editor, file: EntryFile, field: str, key: str, pair: dict[str, Any] | None
) -> None:
    """Put a key and its value into a mapping. With no pair, take the key out."""
    mapping = editor.root.child(field)
    if not mapping or not mapping.data:
        assign(editor, file, Place("", field), pair)
    elif pair:
        editor.set([field, key], pair[key])
    else:
        spellings = [typed for typed in mapping.data if typed.casefold() == key.casefold()]
        if spellings and len(mapping.data) == 1:
            editor.remove([field])
        elif spellings:
            editor.remove([field, spellings[0]])


def _place_and_key(places: Places, target: str) -> tuple[Place, str]:
    """The place that a target within an entry names, and the key if it names one of a mapping."""
    field_name, _, key = target.strip().partition(".")
    item = places.items.get(ids.item_id(field_name) or "")
    if item:
        item_id = item.id
        field_name, _, key = key.partition(".")
    else:
        item_id = ""
        section = places.find_or_none(target)
        if section and section.is_section:
            return section, ""
        if field_name.lower() == "id":
            raise _refusal_to_set_an_id(places.entry.id)

    fields = _settable_fields(item or places.entry)
    spec = fields.get(field_name.lower().replace("-", "_"))
    if spec and (spec.is_mapping or not key):
        return Place(item_id, spec.name), key

    if not item:
        _refuse_a_list_of_items(places.entry, field_name.lower())
    choices = list(fields)
    if not item:
        choices.extend(places.headings)
    advice = did_you_mean(name_meant(field_name, choices) or field_name, choices)
    holder = ids.within(places.entry.id, item_id)
    if not field_name:
        raise UsageError(f"name a field after a dot, as {holder}.FIELD; for FIELD {advice}")
    raise UsageError(f"“{target}” is not a field of {holder} that can be set; {advice}")


def _refuse_a_list_of_items(entry: Entry, field_name: str) -> None:
    """Parts, claims and the like have ids of their own, and commands that go by those."""
    for kind in (CLAIM, BEARING, ERRATUM, PART, NOTICE):
        if kind.key == field_name and kind.key in entry.item_models():
            raise UsageError(
                f"{entry.id}'s {kind.key} are changed one by one: add one with "
                f"`record new {kind.name} {entry.id}`, or take one out with `record remove ID`"
            )


def _settable_fields(holder: Model) -> dict[str, FieldSpec]:
    fields = {}
    for name, spec in holder.fields().items():
        is_list_of_items = spec.element and spec.has(FIXED)
        if name != "id" and not is_list_of_items and name not in Correction.NEVER_EMPTY:
            fields[name] = spec
    return fields


def _refusal_to_set_an_id(entry_id: str) -> UsageError:
    fix = Fix("Rename", f"Rename {entry_id}", {"old": entry_id}, needs={"new": NEW_ID})
    return UsageError(with_fix("an id changes everywhere at once", fix), fix=fix)


def _guarded_edits(transaction: Transaction, before: Entry, place: Place) -> list[Edit]:
    """What the guard would refuse of the change to this place."""
    may_be_guarded = Places(before).spec(place).has(GUARDED | FIXED) or before.corrections
    if not may_be_guarded:
        return []
    edits = refused_edits(transaction, before.id)
    affected = (place, Place(place.name))
    return [edit for edit in edits if edit.place in affected and edit.breach is not Breach.UNDATED]
