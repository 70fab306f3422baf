"""Rewriting the references in a file, so that they name things by new ids."""

import re
from collections.abc import Callable, Iterable, Iterator

from record.engine.entryfile import EntryFile
from record.engine.index import Source
from record.engine.snapshot import Snapshot
from record.engine.written import WrittenReference, written_references
from record.model import ids, mentions
from record.model.kinds import ROW
from record.model.mentions import Candidate
from record.syntax.decoding import UnreadableError, decode
from record.syntax.offsets import Splice, in_source, spliced

# Maps each whole id, as written, to the one that it is to become.
NewId = Callable[[str], str]
# What a reference starts with: `12`, `row 12` or `ROW-12`, or a bare item such as `C1`.
_FIRST_PART = re.compile(r"(?i:row\s+)?[\w-]+")
_LAST_WORD = re.compile(r"\w+$")


def respellings(
    record: Snapshot, file: EntryFile, new_id: NewId
) -> Iterator[tuple[WrittenReference, Splice]]:
    """Each change to the file's text, with the reference that it respells."""
    for written in written_references(file, record.registry):
        meant = _meant_if_it_changes(record, written.candidates, new_id)
        if not meant:
            continue
        changes = _changes(written.typed(meant), written.start, meant.ref, new_id(meant.ref))
        for splice in in_source(file.document.text, written.node, changes):
            yield written, splice


def respelled_text(record: Snapshot, new_id: NewId, text: str) -> str:
    """Prose, with its mentions changed."""
    changes: list[Splice] = []
    for start, end in mentions.spans(text, record.registry.prefixes):
        candidates = mentions.candidates(text[start:end], record.registry)
        meant = _meant_if_it_changes(record, candidates, new_id)
        if meant:
            typed = text[start : start + meant.length]
            changes += _changes(typed, start, meant.ref, new_id(meant.ref))
    return spliced(text, changes)


def files_naming(record: Snapshot, sources: list[Source], name: str) -> Iterator[Source]:
    """The files that may name an entry. Outlines would not do: they leave out `was` and `allow`."""
    prefix, _, tail = name.partition("-")
    # `ROW-12`, `row 12` or `row: 12`, perhaps with quotes and leading zeros.
    spellings = rf"""{prefix}["']?(?:-|:?[\s"']+)0*{tail}(?![^\W_])"""
    if ROW.names(name):
        # A correction of a bearing's `row` may hold the bare number.
        spellings += "|was"
    pattern = re.compile(spellings, re.I)
    for source in sources:
        try:
            text = decode(record.read(source))
        except UnreadableError:
            continue
        if tail in text.lower() and pattern.search(text):
            yield source


def _meant_if_it_changes(
    record: Snapshot, candidates: Iterable[Candidate], new_id: NewId
) -> Candidate | None:
    """What a reference means: its first candidate that names something, or is meant to."""
    for candidate in candidates:
        ref = candidate.ref
        if new_id(ref) != ref:
            return candidate
        if candidate.must_exist or ids.is_remote(ref) or record.resolve(ref):
            return None
    return None


def _changes(typed: str, start: int, old: str, new: str) -> list[Splice]:
    """The changes that make `typed`, which stands at `start` and means `old`, mean `new`."""
    changes: list[Splice] = []
    entry = _FIRST_PART.match(typed)
    if entry and not ids.item_id(entry[0]) and ids.entry_of(new) != ids.entry_of(old):
        changes.append((start, start + entry.end(), _spelled_like(entry[0], ids.entry_of(new))))
    item = _LAST_WORD.search(typed)
    if item and ids.item_id(item[0]) and ids.name_of(new) != ids.name_of(old):
        changes.append((start + item.start(), start + item.end(), ids.name_of(new)))
    return changes


def _spelled_like(typed: str, entry: str) -> str:
    """`12` and `row 12` keep their form, where the new id is a number too."""
    number = entry.partition("-")[2]
    if "-" not in typed and typed[-1].isdigit() and number.isdigit():
        return re.sub(r"\d+$", number, typed)
    return entry
