"""Taking what has changed in a source since it was imported, and leaving what has changed here.

An imported entry's `origin` ends with a short mark of each value as it came, so that both changes can be told.
"""

import base64
import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from record.formats.citation import Fields
from record.history.merge.replay import raw
from record.history.merge.values import meaning
from record.history.passages import change_between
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

_MARK = 4


class _Key(NamedTuple):
    """A value, or one element of a list of words, so that both sides can add to it."""

    place: Place
    element: str = ""


def with_value_marks(model: type[Entry], fields: Fields) -> Fields:
    try:
        values = _values(model.read(as_yaml_gives(fields)))
    except ValueError:
        return fields
    marks = "".join(_mark(key) + _mark(meaning(value)) for key, value in values.items())
    return fields | {"origin": f"{fields['origin']}-{marks}"}


def update(work: Transaction, name: str, fields: Fields, source: str) -> Iterator[str]:
    """Gives a line on each value that is left as it is. Until those agree, the source still counts as changed."""
    updater = _Updater(work, name, fields, source)
    left = list(updater.take_changes())
    updater.finish(is_complete=not left)
    return (
        f"{ids.within(name, str(place))} {cause}, and is left as it is" for place, cause in left
    )


class _Updater:
    def __init__(self, work: Transaction, name: str, fields: Fields, source: str) -> None:
        self.work, self.fields, self.editor = work, fields, work.edit(name)
        self.here = Places(work.record.entry(name))
        self.there = Places(type(self.here.entry).read(as_yaml_gives(fields)))
        self.reason = Reason(work.date, "update", f"Changed in `{source}`.", by=work.by)
        marks = [*self.here.entry.origin.split("-"), "", ""][2]
        self.then = {
            marks[at : at + _MARK]: marks[at + _MARK : at + 2 * _MARK]
            for at in range(0, len(marks), 2 * _MARK)
        }
        self.marks, self.planned = dict(self.then), list[Planned]()

    def take_changes(self) -> Iterator[tuple[Place, str]]:
        ours, theirs = _values(self.here.entry), _values(self.there.entry)
        taken: dict[Place, list[_Key]] = {}
        for key in dict.fromkeys([*theirs, *ours]):
            mine, new = (
                _mark(meaning(side[key])) if key in side else None for side in (ours, theirs)
            )
            then = self.then.get(_mark(key))
            if new not in (then, mine) and mine != then:
                yield (
                    key.place,
                    "was changed both here and there"
                    if self.then
                    else "differs, and it is not known which side changed it",
                )
                continue
            if new not in (then, mine):
                taken.setdefault(key.place, []).append(key)
            self.marks = {
                one: mark for one, mark in (self.marks | {_mark(key): new or ""}).items() if mark
            }
        for item in dict.fromkeys(
            place.name for place in taken if place.name and not place.is_section
        ):
            if item not in self.here.items or item not in self.there.items:
                self._add_or_withdraw(item)
                taken = {place: keys for place, keys in taken.items() if place.name != item}
        for place, keys in taken.items():
            self._take(place, keys, theirs)

    def finish(self, *, is_complete: bool) -> None:
        known = {(one.date, meaning(one.why)) for one in self.here.entry.corrections}
        remarks = (
            one for one in self.there.entry.corrections if (one.date, meaning(one.why)) not in known
        )
        entry = self.work.reread(self.editor).readable_entry()
        last = {
            one.target: one.date for one in sorted(entry.corrections, key=lambda one: one.order)
        }
        dated = [
            Planned(
                self.there.find(one.target),
                {},
                Reason(
                    max(one.date, entry.date, last.get(one.target, "")),
                    one.kind,
                    one.why,
                    one.source,
                    self.work.by,
                ),
            )
            for one in remarks
        ]
        record_corrections(self.editor, entry, [*dated, *self.planned])
        head = (self.fields["origin"] if is_complete else entry.origin).split("-")[:2]
        self.editor.set(
            ["origin"], "-".join([*head, "".join(key + mark for key, mark in self.marks.items())])
        )

    def _add_or_withdraw(self, name: str) -> None:
        if item := self.there.items.get(name):
            given = next(one for one in self.fields[item.KIND.key] if one["id"] == name)
            self.editor.insert(
                [item.KIND.key],
                {"id": name, "date": self.work.date, **self.work.signature, **given},
            )
        else:
            self._withdraw(Place(name))

    def _withdraw(self, place: Place) -> None:
        self.planned.append(
            Planned(
                place, {}, Reason(self.work.date, "withdrawal", self.reason.why, by=self.work.by)
            )
        )

    def _take(self, place: Place, keys: list[_Key], theirs: dict[_Key, Any]) -> None:
        if place.is_section and place.name not in self.there.headings:
            return self._withdraw(place)
        if place.is_section and place.name not in self.here.headings:
            section = {self.there.headings[place.name]: self.there.value(place)}
            has_any = self.work.reread(self.editor).readable_entry().sections
            return self.editor.set(
                *(
                    (["sections", *section], *section.values())
                    if has_any
                    else (["sections"], section)
                )
            )
        file, spec, old = (
            self.work.reread(self.editor),
            self.here.spec(place),
            raw(self.here.value(place)),
        )
        new = theirs.get(keys[0])
        if keys[0].element:
            changed = {key.element for key in keys}
            new = [
                *(one for one in old if as_text(one) not in changed),
                *(theirs[key] for key in keys if key in theirs),
            ]
        is_text = isinstance(old, str) and not spec.has(ATOMIC) and old.strip() and new
        change = change_between(old, str(new)) if is_text else {"was": whole_value(file, place)}
        assign(self.editor, file, place, new or None)
        if spec.has(GUARDED) or any(
            self.here.found(one.target) == place and one.has_was
            for one in self.here.entry.corrections
        ):
            self.planned.append(Planned(place, change, self.reason))


def _values(entry: Entry) -> dict[_Key, Any]:
    found = {
        _Key(Place(name)): entry.sections[heading] for name, heading in entry.headings().items()
    }
    holders: list[tuple[str, Model]] = [
        ("", entry),
        *((one.id, one) for one in entry.items() if not isinstance(one, Correction)),
    ]
    for name, holder in holders:
        for spec in (
            one for one in holder.fields().values() if not one.has(FIXED) and one.name != "origin"
        ):
            value, place = raw(holder.value(spec.name)), Place(name, spec.name)
            if spec.is_list and not spec.element:
                found |= {_Key(place, as_text(one)): one for one in value}
            elif value:
                found[_Key(place)] = value
    return found


def _mark(value: object) -> str:
    """Letters, digits and two signs, none of which is a hyphen."""
    return base64.b64encode(
        hashlib.blake2b(ascii(value).encode(), digest_size=3).digest(), b"_+"
    ).decode()
