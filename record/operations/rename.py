"""Changing an entry's id everywhere."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import ClassVar, NamedTuple

from record.engine.arguments import find
from record.engine.entryfile import EntryFile, id_from_name, read_entry
from record.engine.index import Source
from record.engine.respelling import files_naming, respellings
from record.engine.snapshot import Snapshot
from record.history.sameness import Sameness
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.items import Correction
from record.model.kinds import WORK
from record.model.places import Place
from record.model.undo import trace
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.offsets import Splice, spliced
from record.syntax.yamltree import Node


class Renamed(NamedTuple):
    old: str
    new: str
    path: str
    # `path:line` of each reference that may mean either of two entries, or is in a file that cannot be read.
    unattributed: list[str]


@dataclass(frozen=True)
class Rename:
    """The entry gains its alias first and its file moves last, so the record resolves wherever this is stopped."""

    # So it needs no contributor.
    CHANGES_NO_MEANING: ClassVar[bool] = True

    # An id, or a file's path from the record's root.
    old: str
    new: str

    def apply(self, work: Transaction) -> Renamed:
        record = work.record
        source, old = _entry_meant(record, self.old)
        others = [one for one in record.files.values() if one is not source]
        new = _free_id(record, others, old, self.new)
        former = {old, source.id} - {new}
        shared = former.intersection(name for one in others for name in (one.id, *one.aliases))
        editor = work.edit_file(source)
        _set_id(editor, new, sorted(former - shared), record.registry.prefixes)
        work.settle()
        for name in former:
            editor.splice(_changes(work, editor, name, new))
        unattributed = [
            place
            for name in sorted(former)
            for place in _follow(work, others, name, new, name in shared)
        ]
        path = PurePosixPath(source.path)
        named_by_id = id_from_name(source.path, record.registry) in former
        if named_by_id and not os.path.lexists(record.root / path.with_stem(new)):
            work.moves[source.path] = str(path.with_stem(new))
        return Renamed(
            old, new, work.moves.get(source.path, source.path), list(dict.fromkeys(unattributed))
        )


def _entry_meant(record: Snapshot, given: str) -> tuple[Source, str]:
    """Its file, and the id to give up. After a stopped rename, that is already an alias."""
    is_path, source = given.lower().endswith((".yaml", ".yml")), record.files.get(given)
    name = (
        id_from_name(given, record.registry)
        if is_path
        else ids.entry_id(given, record.registry.prefixes)
    )
    if source and source.id:
        return source, name if name and name in source.outline.aliases else source.id
    entry = find(record, name or given)
    name = name or (entry if WORK.names(entry) else None)
    if not name:
        raise UsageError(
            f"{entry} is a {record.kind_name(entry)}, and only an entry can be renamed"
        )
    holders = [one for one in record.files.values() if one.id == entry]
    if len(holders) > 1:
        raise UsageError(
            f"several files hold {entry}; name one: {' or '.join(one.path for one in holders)}"
        )
    return holders[0], name


def _free_id(record: Snapshot, others: list[Source], old: str, given: str) -> str:
    kind, prefixes = record.registry.entry_kind(old), record.registry.prefixes
    new = ids.entry_id(given, prefixes) or ids.entry_id(f"{kind.prefix}-{given}", prefixes)
    if not new or not kind.names(new):
        examples = f"{kind.prefix}-7 or {kind.prefix}-vale19"
        raise UsageError(f"“{given}” is not an id for a {kind.name}; write one such as {examples}")
    if holder := next((one for one in others if new in (one.id, *one.aliases)), None):
        raise RecordError(f"{new} is taken by {holder.path}; choose another id")
    return new


def _set_id(editor: Editor, new: str, former: list[str], prefixes: ids.Prefixes) -> None:
    editor.set(["id"], new)
    listed = editor.root.child("aliases")
    typed = {
        node.data: ids.entry_id(node.data, prefixes)
        for node in (listed.elements() if listed else ())
    }
    kept = [alias for alias, name in typed.items() if name != new]
    wanted = [*kept, *(name for name in former if name not in typed.values())]
    if wanted != list(typed):
        editor.set(["aliases"], wanted, after="id")


def _follow(
    work: Transaction, sources: list[Source], old: str, new: str, is_shared: bool
) -> Iterator[str]:
    """Rewrites other files' references, and gives the places that it must leave."""
    for source in files_naming(work.record, sources, old):
        try:
            editor = work.edit_file(source)
        except RecordError:
            yield f"{source.path}:1"
            continue
        changes = _changes(work, editor, old, new)
        if not is_shared:
            editor.splice(changes)
        elif source.id != old:
            yield from (
                f"{source.path}:{editor.text.count(chr(10), 0, at) + 1}" for at, _, _ in changes
            )


def _changes(work: Transaction, editor: Editor, old: str, new: str) -> list[Splice]:
    def new_id(ref: str) -> str:
        return ids.within(new, ids.name_of(ref)) if ids.entry_of(ref) == old else ref

    file = work.reread(editor)
    found = [(written.node, splice) for written, splice in respellings(work.record, file, new_id)]
    kept = _texts_that_must_stay(work.record, file, [splice for _, splice in found], {old: new})
    return [splice for node, splice in found if not any(node is other for other in kept)]


def _texts_that_must_stay(
    record: Snapshot, file: EntryFile, changes: list[Splice], renamed: dict[str, str]
) -> list[Node | None]:
    """Those whose corrections would no longer lead back to the same words. The alias keeps their ids working."""
    entry = file.entry
    if not entry or not changes or not any(correction.has_now for correction in entry.corrections):
        return []
    same = Sameness(record)
    same.renamed |= renamed
    after = read_entry(
        spliced(file.document.text, changes).encode(), record.registry
    ).readable_entry()
    steps = list(zip(trace(entry), trace(after), strict=True))
    broken = {
        old.place
        for old, new in steps
        if old.correction.has_now and not same.of_text(old.before, new.before)
    }
    corrections = [old.correction.id for old, _ in steps if old.place in broken]
    places = [
        *filter(None, broken),
        *(Place(name, key) for name in corrections for key in Correction.NEVER_EMPTY),
    ]
    return [file.node(place) for place in places]
