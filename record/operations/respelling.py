"""Rewriting the references in a file, so that they name things by new ids."""

import re
from collections.abc import Callable, Iterator

from record.model import ids
from record.model.mentions import Reading
from record.syntax.offsets import Splice, in_source
from record.workspace.entryfile import EntryFile
from record.workspace.snapshot import Snapshot
from record.workspace.written import Written, written_references

# `12`, `row 12` or `ROW-12`, and then perhaps an item.
_ENTRY = re.compile(r"(?i:row\s+)?[\w-]+")
_LAST_WORD = re.compile(r"\w+$")


def respellings(record: Snapshot, file: EntryFile, new_id: Callable[[str], str]) -> Iterator[tuple[Written, Splice]]:
    """`new_id` maps each whole id, as written, to the one that it is to become. The splices are of the file's text."""
    for written in written_references(file, record.registry):
        reading = _meant(record, written, new_id)
        if reading and new_id(reading.ref) != reading.ref:
            changes = list(_changes(written, reading, new_id(reading.ref)))
            yield from ((written, splice) for splice in in_source(file.document.text, written.node, changes))


def _meant(record: Snapshot, written: Written, new_id: Callable[[str], str]) -> Reading | None:
    for reading in written.readings:
        ref = reading.ref
        if reading.must_exist or ids.is_remote(ref) or record.resolve(ref) or new_id(ref) != ref:
            return reading
    return None


def _changes(written: Written, reading: Reading, new: str) -> Iterator[Splice]:
    typed, start = written.typed(reading), written.start
    entry, item = _ENTRY.match(typed), _LAST_WORD.search(typed)
    names_entry = entry and not ids.item_id(entry[0])
    if entry and names_entry and ids.entry_of(new) != ids.entry_of(reading.ref):
        yield start, start + entry.end(), _spelled_like(entry[0], ids.entry_of(new))
    if item and ids.item_id(item[0]) and ids.name_of(new) != ids.name_of(reading.ref):
        yield start + item.start(), start + item.end(), ids.name_of(new)


def _spelled_like(typed: str, entry: str) -> str:
    """`12` and `row 12` keep their form, where the new id is a number too."""
    number = entry.partition("-")[2]
    keeps_form = "-" not in typed and typed[-1].isdigit() and number.isdigit()
    return re.sub(r"\d+$", number, typed) if keeps_form else entry
