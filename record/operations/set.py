"""Changing a field that needs no correction."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from record.analysis.authorship import author, is_unsigned
from record.engine.arguments import find_place
from record.engine.entryfile import EntryFile
from record.history.baseline import baseline_for
from record.history.committed import revisions
from record.history.guard import Breach, Comparison, Edit
from record.history.sameness import Sameness
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.findings import with_command
from record.model.items import Correction
from record.model.places import Place, Places
from record.model.traits import FIXED, GUARDED
from record.operations.assigning import adjusted_list, assign
from record.operations.correct import refuse_what_is_for_people
from record.operations.transaction import Transaction
from record.operations.values import to_write
from record.store.git import Git
from record.syntax.editor import Editor
from record.text.plain import as_text, did_you_mean


class Changed(NamedTuple):
    id: str
    field: str


@dataclass(frozen=True)
class Set:
    """An empty value takes the field out. `ID.sections.Heading`, and the like, reach one key of a mapping."""

    target: str
    value: Any = None
    add: Sequence[Any] = ()
    remove: Sequence[Any] = ()

    def apply(self, work: Transaction) -> Changed:
        if (self.value is None) != bool(self.add or self.remove):
            raise UsageError(
                f"give either the value, or {argument('add')} or {argument('remove')} for a list"
            )
        name, rest = find_place(work.record, self.target)
        editor = work.edit(name)
        file = work.reread(editor)
        place, key = _place(Places(file.readable_entry()), rest)
        ref = ids.within(name, place.name)
        _refuse_an_agent(work, ref, place)
        with editor.exactly():
            self._write(work, editor, file, place, key)
        if edits := _guarded_edits(work, file.readable_entry(), place):
            raise RecordError(self._refusal(ids.within(name, str(place)), edits[0]))
        return Changed(ref, place.field)

    def _write(
        self, work: Transaction, editor: Editor, file: EntryFile, place: Place, key: str
    ) -> None:
        places = Places(file.readable_entry())
        spec, model, owner = places.spec(place), type(places.holder(place)), places.entry.id
        if self.add or self.remove:
            assign(
                editor, file, place, adjusted_list(work.record, file, place, self.add, self.remove)
            )
        elif key or place.is_section:
            key = key or places.headings[place.name]
            value = (
                None
                if self.value == ""
                else to_write(work.record, model, spec, {key: self.value}, owner)
            )
            listed = editor.root.child(spec.name)
            if not listed or not listed.data:
                assign(editor, file, Place("", spec.name), value)
            elif value:
                editor.set([spec.name, key], value[key])
            elif typed_key := next(
                (one for one in listed.data if one.casefold() == key.casefold()), None
            ):
                editor.remove([spec.name, typed_key] if len(listed.data) > 1 else [spec.name])
        else:
            assign(editor, file, place, to_write(work.record, model, spec, self.value, owner))

    def _refusal(self, target: str, edit: Edit) -> str:
        if edit.breach not in (Breach.CHANGED, Breach.LEARNED, Breach.FINISHED):
            return f"{target} has a past, and may not change; withdraw it, and write a new one"
        flags = [("--now", as_text(self.value))] if self.value is not None else []
        flags += [("--add", as_text(one)) for one in self.add] + [
            ("--remove", as_text(one)) for one in self.remove
        ]
        kind = "error" if edit.breach is Breach.CHANGED else "clarification"
        call = shlex.join(
            [
                "record",
                "correct",
                target,
                *(word for flag in flags for word in flag),
                "--kind",
                kind,
            ]
        )
        return with_command(
            f"{target} has a past, so it changes only with a correction", f'{call} --why "…"'
        )


def _place(places: Places, target: str) -> tuple[Place, str]:
    """And the key within a mapping, if one is named."""
    head, _, rest = target.strip().partition(".")
    item = places.items.get(ids.item_id(head) or "")
    if item:
        head, _, rest = rest.partition(".")
    elif (section := places.found(target)) and section.is_section:
        return section, ""
    fields = {
        name: spec
        for name, spec in (item or places.entry).fields().items()
        if name != "id"
        and not (spec.element and spec.has(FIXED))
        and name not in Correction.NEVER_EMPTY
    }
    spec, holder = (
        fields.get(head.lower().replace("-", "_")),
        ids.within(places.entry.id, item.id if item else ""),
    )
    if head.lower() == "id" and not item:
        raise UsageError(
            with_command("an id changes everywhere at once", f"record rename {holder} NEW")
        )
    if not spec or (rest and not spec.is_mapping):
        cure = did_you_mean(head, [*fields, *(() if item else places.headings)])
        raise UsageError(
            f"“{target}” is not a field of {holder} that can be set; {cure}"
            if head
            else f"name a field of {holder}: {cure}"
        )
    return Place(item.id if item else "", spec.name), rest


def _refuse_an_agent(work: Transaction, ref: str, place: Place) -> None:
    record = work.record
    if not work.is_by_an_agent:
        return
    refuse_what_is_for_people(work, place)
    if author(record, ref).casefold() != work.by.casefold() or not is_unsigned(record, ref):
        command = f'record correct {ids.within(ids.entry_of(ref), str(place))} --now TEXT --kind error --why "…"'
        raise RecordError(
            with_command(
                f"an agent sets only its own unchecked work, and {ref} is not that", command
            )
        )


def _guarded_edits(work: Transaction, before: Entry, place: Place) -> list[Edit]:
    """Outside git, all that is dated before today counts as committed."""
    places = Places(before)
    if not (places.spec(place).has(GUARDED | FIXED) or before.corrections):
        return []
    record, git = work.settle(), Git(work.record.root)
    if git.exists:
        found = [
            one
            for one in revisions(record, baseline_for(record, git, None, today=work.today))
            if one.source and one.source.id == before.id
        ]
        edits = [edit for revision in found for edit in revision.edits]
    elif places.date(place) < work.date and work.base.resolve(ids.within(before.id, place.name)):
        edits = Comparison(before, record.entry(before.id), Sameness(record), work.date).edits()
    else:
        edits = []
    return [
        edit
        for edit in edits
        if edit.place in (place, Place(place.name)) and edit.breach is not Breach.UNDATED
    ]
