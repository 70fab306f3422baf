"""The changes that an import means to make, held in memory until they go to the transaction."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from anyascii import anyascii

from record.formats.citation import KEY_ORDER, Fields
from record.importing.catalogue import Catalogue
from record.importing.recognising import Arrivals
from record.model.entries import Entry
from record.model.kinds import NOTE
from record.model.origins import without_value_marks
from record.operations.numbers import Numbers
from record.operations.skeletons import schema_line
from record.operations.transaction import Transaction
from record.syntax import emit
from record.text.plain import words

# A new file starts with these fields, in this order.
_FIRST_FIELDS = ("id", "date", "by", *KEY_ORDER)
# A new file ends with these, which are of least interest to a reader.
_LAST_FIELDS = ("origin", "extra")
# The most characters of a citation key that go into a placeholder's id.
_LONGEST_SLUG = 60


class Filing:
    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.record = transaction.record
        # The day that new entries are filed under, unless they give their own.
        self.date = transaction.date
        self.numbers = Numbers(self.record)
        self.catalogue = Catalogue(self.record.works())
        self.arrivals = Arrivals([])
        # The entries to create, by id.
        self.new: dict[str, Fields] = {}
        # Values for the empty fields of existing entries. None removes a field from its file.
        self.fills: dict[str, Fields] = defaultdict(dict)
        # What the source of an existing entry says, where it has changed since its import.
        self.updates: dict[str, Fields] = {}
        # The id that each existing entry is to be given, since its source has been numbered.
        self.renamings: dict[str, str] = {}
        # The id of the entry that came from each origin.
        self.by_origin: dict[str, str] = {}
        for outline in self.record.outlines.values():
            if outline.origin:
                self.by_origin[without_value_marks(outline.origin)] = outline.id
        self._new_aliases: dict[str, str] = {}

    def resolve(self, name: str) -> str | None:
        """The id of the entry, new or existing, that has this id or alias."""
        if name in self._new_aliases:
            return self._new_aliases[name]
        if name in self.new:
            return name
        return self.record.resolve(name)

    def is_vacant(self, name: str) -> bool:
        """Whether this id is unused, or held only by a placeholder."""
        if name in self.new:
            return self.new[name].get("draft") is True
        if name in self._new_aliases:
            return False
        outline = self.record.names.get(name)
        if not outline:
            return True
        if not outline.draft or outline.damaged:
            return False
        return self.record.entry(outline.id).is_placeholder

    def resolve_or_add_placeholder(self, name: str) -> str:
        if not self.resolve(name):
            self.add({"id": name, "draft": True})
        return self.resolve(name) or name

    def add(self, fields: Fields) -> None:
        entry_id = fields["id"]
        self.new[entry_id] = fields
        self.numbers.taken.add(entry_id)
        for alias in fields.get("aliases", ()):
            self.numbers.taken.add(alias)
            self._new_aliases[alias] = entry_id
        if "origin" in fields:
            self.by_origin.setdefault(without_value_marks(fields["origin"]), entry_id)

    def add_alias(self, entry_id: str, alias: str) -> None:
        """Gives an existing entry another id to answer to."""
        self._new_aliases[alias] = entry_id
        existing = self.record.outlines[entry_id].aliases
        aliases = self.fills[entry_id].setdefault("aliases", list(existing))
        aliases.append(alias)

    def pending(self, entry_id: str) -> Fields:
        """The fields that will be written for this entry. The caller may add to them."""
        if entry_id in self.new:
            return self.new[entry_id]
        return self.fills[entry_id]

    def stage(self) -> dict[str, str]:
        """Hands the new entries and the fills to the transaction. Returns their ids by path."""
        ids_by_path = {}
        for entry_id in sorted(self.new, key=self._writing_order):
            path = self._stage_new(entry_id)
            ids_by_path[path] = entry_id
        for entry_id, fields in self.fills.items():
            for key_path, value in _assignments(fields, self.record.entry(entry_id)):
                self._stage_value(entry_id, key_path, value)
                ids_by_path[self.record.by_id[entry_id].path] = entry_id
        return ids_by_path

    def _writing_order(self, entry_id: str) -> tuple[bool, bool]:
        """Placeholders go first and notes last, so that links resolve if the writing is stopped."""
        is_placeholder = "draft" in self.new[entry_id]
        return not is_placeholder, NOTE.names(entry_id)

    def _stage_new(self, entry_id: str) -> str:
        """Creates the entry's file, or replaces its placeholder's. Returns the path."""
        fields = self.new[entry_id]
        is_placeholder = fields.keys() <= {"id", "draft"}
        if not is_placeholder:
            fields = self.transaction.signature | fields
        kind = self.record.registry.entry_kind(entry_id)
        text = schema_line(self.record.root, kind) + emit.document(_in_file_order(fields))
        for name in (entry_id, *fields.get("aliases", ())):
            if name in self.record.by_id:
                return self.transaction.replace(self.record.by_id[name], text.encode())
        return self.transaction.create(entry_id, text.encode())

    def _stage_value(self, entry_id: str, key_path: list[str], value: Any) -> None:
        model = self.record.registry.model_of(entry_id)
        if key_path[0] in model.item_models():
            value = [self._dated_and_signed(item) for item in value]
        editor = self.transaction.edit(entry_id)
        if value is not None:
            editor.set(key_path, value)
        elif editor.root.at(key_path):
            # The file lacks a value that this same import first offered and then took back.
            editor.remove(key_path)

    def _dated_and_signed(self, item: Fields) -> Fields:
        """An item that joins an existing entry cannot inherit the entry's date and author."""
        return {"id": item["id"], "date": self.date, **self.transaction.signature, **item}


def placeholder_id(key: str) -> str:
    """The id of the placeholder that stands for a citation key until its work is imported."""
    slug = "".join(words(anyascii(key)))[:_LONGEST_SLUG]
    # A slug of digits alone would be taken for a work's number.
    if not re.search("[a-z]", slug):
        slug = f"key{slug}"
    return f"LIT-{slug}"


def _in_file_order(fields: Fields) -> Fields:
    ordered = {}
    for name in (*_FIRST_FIELDS, *fields):
        if name in fields and name not in _LAST_FIELDS:
            ordered[name] = fields[name]
    for name in _LAST_FIELDS:
        if name in fields:
            ordered[name] = fields[name]
    return ordered


def _assignments(fields: Fields, entry: Entry) -> Iterator[tuple[list[str], Any]]:
    """Each path in the entry's file to set, with its value.

    A mapping that the entry already has is added to key by key, so that its own keys stay.
    """
    for name, value in fields.items():
        if isinstance(value, dict) and entry.value(name):
            for key, inner_value in value.items():
                yield [name, key], inner_value
        elif value or value is None:
            yield [name], value
