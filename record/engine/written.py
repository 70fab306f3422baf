"""Every reference in a file's text, with where it starts and ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from record.engine.entryfile import EntryFile
from record.model import ids, mentions
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Correction
from record.model.mentions import Reading
from record.model.places import Places
from record.model.registry import Registry
from record.model.traits import IN_WORK, PLACE, PROSE
from record.syntax.yamltree import Node


class Written(NamedTuple):
    """`start` is an offset in the node's value, and each reading has its own length."""

    node: Node
    start: int
    # Whole ids, best first. Only a mention has more than one.
    readings: tuple[Reading, ...]
    is_mention: bool = False

    def typed(self, reading: Reading) -> str:
        return str(self.node.data[self.start : self.start + reading.length])


def written_references(file: EntryFile, registry: Registry) -> Iterator[Written]:
    """Links, places, allowances and mentions, and those that corrections keep in `was` and `now`."""
    if file.entry and file.document.root:
        yield from _Finder(file.entry, registry).in_mapping(file.document.root, type(file.entry))


class _Finder:
    def __init__(self, entry: Entry, registry: Registry) -> None:
        self.entry, self.registry, self.places = entry, registry, Places(entry)

    def in_mapping(self, mapping: Node, model: type[Model]) -> Iterator[Written]:
        fields = model.fields()
        for key, node in mapping.children.items() if isinstance(mapping.children, dict) else ():
            if key not in fields:
                continue
            if element := fields[key].element:
                for inner in node.elements():
                    yield from self.in_mapping(inner, element)
            elif key in Correction.NEVER_EMPTY and issubclass(model, Correction):
                yield from self._in_former_value(node, str(mapping.data.get("target", "")))
            elif key == "allow" and isinstance(node.children, dict):
                for reason in node.children.values():
                    yield from self._allowed(reason.key)
                    yield from self._mentions(reason)
            else:
                yield from self._in_value(node, fields[key], model, mapping.data)

    def _in_value(
        self, node: Node, spec: FieldSpec, model: type[Model], beside: dict[str, object]
    ) -> Iterator[Written]:
        narrows = next(
            (name for name, link in model.link_fields().items() if link.narrowed_by == spec.name),
            None,
        )
        for scalar in _scalars(node):
            if spec.link:
                read = ids.row_id if spec.link.narrowed_by else ids.reference
                yield from self._whole_value(scalar, read(scalar.data, self.registry.prefixes))
            elif narrows:
                row, item = ids.row_id(str(beside.get(narrows, ""))), ids.item_id(scalar.data)
                yield from self._whole_value(scalar, row and item and f"{row}.{item}")
            elif spec.has(PLACE):
                yield from self._place(scalar)
            elif spec.has(PROSE):
                found = self._mentions(scalar)
                yield from (
                    one
                    for one in found
                    if not spec.has(IN_WORK) or "-" in one.typed(one.readings[0])
                )

    def _in_former_value(self, node: Node, target: str) -> Iterator[Written]:
        """It is read as the field that it was a value of."""
        place = self.places.found(target)
        if place and place.holds_value:
            holder = self.places.holder(place)
            beside = {name: holder.value(name) for name in holder.link_fields()}
            yield from self._in_value(node, self.places.spec(place), type(holder), beside)

    def _whole_value(self, node: Node, ref: str | None) -> Iterator[Written]:
        if ref:
            start = len(node.data) - len(node.data.lstrip())
            yield Written(
                node, start, (Reading(ids.whole(ref, self.entry.id), len(node.data.strip()), True),)
            )

    def _place(self, node: Node) -> Iterator[Written]:
        """The entry and the item that it starts with, without any field."""
        first, second = [*re.finditer(r"[^\s.]+", node.data), None, None][:2]
        entry = ids.entry_id(first[0], self.registry.prefixes) if first else None
        last = second if entry else first
        item = ids.item_id(last[0]) if last else None
        if first and (entry or item):
            ref, end = (
                ids.within(entry or self.entry.id, item or ""),
                (last if item and last else first).end(),
            )
            yield Written(node, first.start(), (Reading(ref, end - first.start(), True),))

    def _allowed(self, key: Node) -> Iterator[Written]:
        subject = re.match(r"\s*\S+\s+(\S.*?)\s*$", key.data)
        if subject and (ref := ids.reference(subject[1], self.registry.prefixes)):
            yield Written(
                key,
                subject.start(1),
                (Reading(ids.whole(ref, self.entry.id), len(subject[1]), True),),
            )

    def _mentions(self, node: Node) -> Iterator[Written]:
        for start, end in (
            mentions.spans(node.data, self.registry.prefixes) if isinstance(node.data, str) else ()
        ):
            if readings := tuple(mentions.readings(node.data[start:end], self.registry)):
                yield Written(node, start, readings, is_mention=True)


def _scalars(node: Node) -> list[Node]:
    inner = list(node.children.values()) if isinstance(node.children, dict) else node.elements()
    return [one for one in inner if isinstance(one.data, str)]
