"""Changing an entry's id everywhere."""

import os
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import ClassVar, NamedTuple

from record.engine.entryfile import EntryFile, id_from_name, read_entry
from record.engine.index import Source
from record.engine.naming import find
from record.engine.respelling import files_naming, respellings
from record.engine.snapshot import Snapshot
from record.history.sameness import Sameness
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.items import Correction
from record.model.kinds import WORK
from record.model.places import Place
from record.model.undo import trace
from record.operations.agents import refuse_renaming
from record.operations.transaction import Transaction
from record.operations.values import entry_id_given
from record.syntax.editor import Editor
from record.syntax.offsets import Splice, spliced
from record.syntax.yamltree import Node


class Renamed(NamedTuple):
    old: str
    new: str
    path: str
    # `path:line` of each reference that was left alone, because it may mean either of two entries
    # or is in a file that cannot be read.
    unattributed: list[str]


@dataclass(frozen=True)
class Rename:
    """Give an entry another id, and keep the old one as an alias.

    The entry gains its alias first and its file moves last, so every reference resolves wherever
    the writing is interrupted.
    """

    CHANGES_NO_MEANING: ClassVar[bool] = True

    # An id, or a file's path from the record's root.
    old: str
    new: str

    def apply(self, transaction: Transaction) -> Renamed:
        record = transaction.record
        source, old = _entry_meant(record, self.old)
        others = [other for other in record.files.values() if other is not source]
        new = _free_id(record, others, old, self.new)
        refuse_renaming(transaction, source.id, new)
        former_ids = {old, source.id} - {new}
        # An id that another file has too stays with that file, and so cannot become an alias.
        shared_ids = {name for name in former_ids if _file_answering_to(others, name)}

        editor = transaction.edit_file(source)
        _set_id(editor, new, sorted(former_ids - shared_ids), record.registry.prefixes)
        transaction.settle()
        for name in former_ids:
            editor.splice(_respelling_splices(transaction, editor, name, new))
        left_alone = []
        for name in sorted(former_ids):
            left_alone += _follow(transaction, others, name, new, is_shared=name in shared_ids)

        if id_from_name(source.path, record.registry) in former_ids:
            _move_file(transaction, source, new)
        path = transaction.moves.get(source.path, source.path)
        return Renamed(old, new, path, list(dict.fromkeys(left_alone)))


def _entry_meant(record: Snapshot, given: str) -> tuple[Source, str]:
    """The entry's file, and the id to give up. After an interrupted rename that is an alias."""
    name: str | None
    if given.lower().endswith((".yaml", ".yml")):
        name = id_from_name(given, record.registry)
    else:
        name = ids.entry_id(given, record.registry.prefixes)

    source = record.files.get(given)
    if source and source.id:
        if name and name in source.outline.aliases:
            return source, name
        return source, source.id

    entry = find(record, name or given, field="old")
    # A work may also be named by its key or DOI.
    if not name and not WORK.names(entry):
        message = f"{entry} is a {record.kind_name(entry)}, and only an entry can be renamed"
        raise UsageError(message, field="old")
    holders = [source for source in record.files.values() if source.id == entry]
    if len(holders) > 1:
        paths = " or ".join(holder.path for holder in holders)
        raise UsageError(f"several files hold {entry}; name one: {paths}", field="old")
    return holders[0], name or entry


def _free_id(record: Snapshot, others: list[Source], old: str, given: str) -> str:
    kind = record.registry.entry_kind(old)
    new = entry_id_given(given, kind, record.registry.prefixes)
    if not new:
        examples = f"{kind.prefix}-7 or {kind.prefix}-vale19"
        message = f"“{given}” is not an id for a {kind.name}; write one such as {examples}"
        raise UsageError(message, field="new")
    holder = _file_answering_to(others, new)
    if holder:
        raise RecordError(f"{new} is taken by {holder.path}; choose another id", field="new")
    return new


def _file_answering_to(sources: list[Source], name: str) -> Source | None:
    for source in sources:
        if name == source.id or name in source.aliases:
            return source
    return None


def _set_id(editor: Editor, new: str, former_ids: list[str], prefixes: ids.Prefixes) -> None:
    """Write the id, and bring the aliases up to date. Those that stay keep their spelling."""
    editor.set(["id"], new)
    id_of_alias = {}
    if aliases_node := editor.root.child("aliases"):
        for node in aliases_node.elements():
            id_of_alias[node.data] = ids.entry_id(node.data, prefixes)
    aliases = [alias for alias, name in id_of_alias.items() if name != new]
    aliases += [name for name in former_ids if name not in id_of_alias.values()]
    if aliases != list(id_of_alias):
        editor.set(["aliases"], aliases, after="id")


def _move_file(transaction: Transaction, source: Source, new: str) -> None:
    new_path = PurePosixPath(source.path).with_stem(new)
    if not os.path.lexists(transaction.record.root / new_path):
        transaction.moves[source.path] = str(new_path)


def _follow(
    transaction: Transaction, sources: list[Source], old: str, new: str, *, is_shared: bool
) -> list[str]:
    """Rewrite the references in other files. Return the `path:line` of those that must be left."""
    left_alone = []
    for source in files_naming(transaction.record, sources, old):
        try:
            editor = transaction.edit_file(source)
        except RecordError:
            left_alone.append(f"{source.path}:1")
            continue
        splices = _respelling_splices(transaction, editor, old, new)
        if not is_shared:
            editor.splice(splices)
        elif source.id != old:
            for start, _, _ in splices:
                line = editor.text.count("\n", 0, start) + 1
                left_alone.append(f"{source.path}:{line}")
    return left_alone


def _respelling_splices(
    transaction: Transaction, editor: Editor, old: str, new: str
) -> list[Splice]:
    """The changes that put the new id for the old one in a file."""

    def new_ref(ref: str) -> str:
        if ids.entry_of(ref) != old:
            return ref
        return ids.within(new, ids.name_of(ref))

    file = transaction.reread(editor)
    candidates = list(respellings(transaction.record, file, new_ref))
    all_splices = [splice for _, splice in candidates]
    staying = _texts_that_must_stay(transaction.record, file, all_splices, {old: new})
    staying_ids = {id(node) for node in staying}
    return [splice for written, splice in candidates if id(written.node) not in staying_ids]


def _texts_that_must_stay(
    record: Snapshot, file: EntryFile, splices: list[Splice], renamed: dict[str, str]
) -> list[Node | None]:
    """The texts whose corrections would no longer lead back to the same words if respelled.

    They stay as they are, with those corrections' passages. The alias keeps their ids working.
    """
    entry = file.entry
    if not entry or not splices:
        return []
    if not any(correction.has_now for correction in entry.corrections):
        return []
    same = Sameness(record)
    same.renamed |= renamed
    respelled_data = spliced(file.document.text, splices).encode()
    respelled = read_entry(respelled_data, record.registry).readable_entry()

    steps = trace(entry)
    broken = set()
    for step, respelled_step in zip(steps, trace(respelled), strict=True):
        if step.correction.has_now and not same.of_text(step.before, respelled_step.before):
            broken.add(step.place)
    places = [place for place in broken if place]
    for step in steps:
        if step.place in broken:
            places += [Place(step.correction.id, key) for key in Correction.NEVER_EMPTY]
    return [file.node(place) for place in places]
