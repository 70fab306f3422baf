"""Rewriting the references in a file, so that they name things by new ids."""

import re
from collections.abc import Callable, Iterable, Iterator

from record.engine.entryfile import EntryFile
from record.engine.index import Source
from record.engine.snapshot import Snapshot
from record.engine.written import Written, written_references
from record.model import ids, mentions
from record.model.kinds import ROW
from record.model.mentions import Reading
from record.syntax.decoding import UnreadableError, decode
from record.syntax.offsets import Splice, in_source, spliced

# `12`, `row 12` or `ROW-12`, and then perhaps an item.
_ENTRY = re.compile(r"(?i:row\s+)?[\w-]+")
_LAST_WORD = re.compile(r"\w+$")


def respellings(
    record: Snapshot, file: EntryFile, new_id: Callable[[str], str]
) -> Iterator[tuple[Written, Splice]]:
    """`new_id` maps each whole id, as written, to the one that it is to become. The splices are of the file's text."""
    for written in written_references(file, record.registry):
        reading = _meant(record, written.readings, new_id)
        if reading and new_id(reading.ref) != reading.ref:
            changes = list(
                _changes(written.typed(reading), written.start, reading, new_id(reading.ref))
            )
            yield from (
                (written, splice) for splice in in_source(file.document.text, written.node, changes)
            )


def respelled_text(record: Snapshot, new_id: Callable[[str], str], text: str) -> str:
    """Prose, with its mentions changed."""
    changes: list[Splice] = []
    for start, end in mentions.spans(text, record.registry.prefixes):
        reading = _meant(record, mentions.readings(text[start:end], record.registry), new_id)
        if reading and new_id(reading.ref) != reading.ref:
            changes += _changes(
                text[start : start + reading.length], start, reading, new_id(reading.ref)
            )
    return spliced(text, changes)


def files_naming(record: Snapshot, sources: list[Source], name: str) -> Iterator[Source]:
    """The files that may name an entry. Outlines are not enough: they leave out `was` and `allow`."""
    prefix, _, tail = name.partition("-")
    pattern = re.compile(
        rf"""{prefix}["']?(?:-|:?[\s"']+)0*{tail}(?![^\W_])""" + "|was" * ROW.names(name), re.I
    )
    for source in sources:
        try:
            text = decode(record.read(source))
        except UnreadableError:
            continue
        if tail in text.lower() and pattern.search(text):
            yield source


def _meant(
    record: Snapshot, readings: Iterable[Reading], new_id: Callable[[str], str]
) -> Reading | None:
    for reading in readings:
        ref = reading.ref
        if reading.must_exist or ids.is_remote(ref) or record.resolve(ref) or new_id(ref) != ref:
            return reading
    return None


def _changes(typed: str, start: int, reading: Reading, new: str) -> Iterator[Splice]:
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
