"""Changing an entry's id everywhere."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from record.edit.editor import Editor
from record.edit.offsets import Splice, in_source
from record.edit.transaction import Transaction
from record.loading.decoding import UnreadableError, decode
from record.loading.entryfile import id_from_name
from record.loading.record import Record, Source
from record.loading.yamltree import Node
from record.model import ids, mentions
from record.model.errors import RecordError, UsageError
from record.model.vocabulary import RELATIONS

_REFERENCES = frozenset((*RELATIONS, "rests_on", "work", "row", "source", "of", "target"))
_PROSE = frozenset(("summary", "statement", "text", "basis", "support", "why", "where", "title"))
_HEAD = re.compile(r"\s*((?i:row\s+)?[\w-]+)")


class Renamed(NamedTuple):
    old: str
    new: str
    path: str
    # `path:line` of each reference that may mean either of two entries, or is in a file that cannot be read.
    unattributed: list[str]


def find_entry(record: Record, given: str, as_path: str) -> tuple[Source, str]:
    """The file that an id or a path means, and the id to give up. After a stopped rename, that is already an alias."""
    source = next((one for one in record.sources if one.path in (as_path, given)), None)
    name = ids.entry_id(given) or id_from_name(given)
    if source and source.outline.id:
        return source, name if name in source.outline.aliases else source.outline.id
    entry = record.lookup(name or given)
    holders = [one for one in record.sources if one.outline.id == entry]
    if len(holders) != 1:
        paths = " or ".join(one.path for one in holders)
        raise UsageError(
            f"several files hold {entry}; name one: {paths}" if holders else "only an entry can be renamed"
        )
    return holders[0], name


def rename(work: Transaction, source: Source, old: str, given: str) -> Renamed:
    """The entry gains its alias first and its file moves last, so the record resolves wherever this is stopped."""
    record, prefix = work.record, old.partition("-")[0]
    new = ids.entry_id(given) or ids.entry_id(f"{prefix}-{given}")
    if not new or not new.startswith(f"{prefix}-"):
        raise UsageError(
            f"“{given}” is not an id for a {ids.kind_of(old)}; write one such as {prefix}-7 or {prefix}-vale19"
        )
    others = [one for one in record.sources if one is not source]
    if holder := next((one for one in others if new in (one.outline.id, *one.outline.aliases)), None):
        raise RecordError(f"{new} is taken by {holder.path}; choose another id")
    former = {old, source.outline.id} - {new}
    shared = {name for name in former if any(name in (one.outline.id, *one.outline.aliases) for one in others)}
    editor = work.edit_file(source)
    editor.splice([change for name in former for change in _Renamer(record, name, new).changes(editor)])
    editor.set(["id"], new)
    aliases = [node.data for node in editor.root.children["aliases"].elements()] if editor.root.child("aliases") else []
    kept = [alias for alias in aliases if ids.entry_id(alias) != new]
    wanted = [*kept, *sorted(former - shared - set(map(ids.entry_id, kept)))]
    if wanted != aliases:
        editor.set(["aliases"], wanted, after="id")
    unattributed = []
    for name in sorted(former):
        for other in _naming(record, others, name):
            try:
                editor = work.edit_file(other)
            except RecordError:
                unattributed.append(f"{other.path}:1")
                continue
            changes = _Renamer(record, name, new).changes(editor)
            if name not in shared:
                editor.splice(changes)
            elif other.outline.id != name:
                unattributed += [f"{other.path}:{editor.text.count(chr(10), 0, at) + 1}" for at, _, _ in changes]
    path = PurePosixPath(source.path)
    if id_from_name(source.path) in former and not os.path.lexists(record.root / path.with_stem(new)):
        work.moves[source.path] = str(path.with_stem(new))
    return Renamed(old, new, work.moves.get(source.path, source.path), list(dict.fromkeys(unattributed)))


def _naming(record: Record, sources: list[Source], name: str) -> Iterator[Source]:
    """The files that may name an entry. Outlines are not enough: they leave out `was` and `allow`."""
    prefix, _, tail = name.partition("-")
    pattern = re.compile(rf"""{prefix}["']?(?:-|:?[\s"']+)0*{tail}(?![^\W_])""" + "|was" * (prefix == "ROW"), re.I)
    for source in sources:
        try:
            text = decode(record.read(source))
        except UnreadableError:
            continue
        if tail in text.lower() and pattern.search(text):
            yield source


class _Renamer:
    def __init__(self, record: Record, old: str, new: str) -> None:
        self.record, self.old, self.new = record, old, new

    def changes(self, editor: Editor) -> list[Splice]:
        is_row = str(editor.root.data.get("id")).upper().startswith("ROW-")
        found = []
        for node, key in self._scalars(editor.root, "", is_row):
            changes = list(self._in_reference(node.data, key) if key in _REFERENCES else self._in_prose(node.data, key))
            found += in_source(editor.text, node, changes) if changes else []
        return found

    def _scalars(self, node: Node, key: str, is_row: bool) -> Iterator[tuple[Node, str]]:
        """Each value that may hold an id, with the name of the field that says how to read it."""
        if isinstance(node.data, str):
            if key in _REFERENCES or (key in _PROSE and (key != "title" or is_row)):
                yield node, key
        elif isinstance(node.children, list):
            for child in node.children:
                yield from self._scalars(child, key, is_row)
        elif isinstance(node.children, dict) and key not in ("extra", "checks"):
            for name, child in node.children.items():
                if key == "allow":
                    yield child.key, "allow"
                if name in ("was", "now"):
                    field = str(node.data.get("target", "")).rpartition(".")[2].strip().lower()
                    unread = field in ("quote", "abstract", "url", "file", "key", "tags", "version", "location")
                    name = "" if unread else field if field in _REFERENCES or field == "title" else "text"
                yield from self._scalars(child, "text" if key in ("sections", "allow") else name, is_row)

    def _in_reference(self, text: str, key: str) -> Iterator[Splice]:
        head = _HEAD.match(text)
        if head and (ids.row_id(head[1]) if key == "row" else ids.entry_id(head[1])) == self.old:
            yield *head.span(1), self._spelled_like(head[1])

    def _in_prose(self, text: str, key: str) -> Iterator[Splice]:
        if key == "allow":
            subject = re.search(r"\s([\w-]+)", text.strip())
            if subject and ids.entry_id(subject[1]) == self.old:
                yield *subject.span(1), self.new
            return
        for start, end in mentions.spans(text):
            for ref, length, must_exist in mentions.readings(text[start:end]):
                if ids.entry_of(ref) == self.old and (head := _HEAD.match(text, start, start + length)):
                    yield *head.span(1), self._spelled_like(head[1])
                    break
                if must_exist or ids.is_remote(ref) or self.record.resolve(ref):
                    break

    def _spelled_like(self, typed: str) -> str:
        """`12` and `row 12` keep their form, where the new id is a number too."""
        number = self.new.partition("-")[2]
        return (
            re.sub(r"\d+$", number, typed)
            if "-" not in typed and typed[-1].isdigit() and number.isdigit()
            else self.new
        )
