"""Every reference in a file's text, with where it starts and ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from record.engine.entryfile import EntryFile
from record.model import ids, mentions
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Correction, Signoff
from record.model.mentions import Candidate
from record.model.places import Places
from record.model.registry import Registry
from record.model.traits import IN_WORK, PLACE, PROSE
from record.syntax.yamltree import Node

# One step of a place such as `NOTE-4.C1.statement`.
_STEP = re.compile(r"[^\s.]+")
# A key of `allow` that has an id after the rule's name.
_ALLOWANCE = re.compile(r"\s*\S+\s+(?P<subject>\S.*?)\s*$")


class WrittenReference(NamedTuple):
    """One reference. `start` is an offset in the node's value."""

    node: Node
    start: int
    # The whole ids that it may mean, best first, each with its length in the text. Only a mention
    # has more than one.
    candidates: tuple[Candidate, ...]
    is_mention: bool = False

    def typed(self, candidate: Candidate) -> str:
        """The text that stands for this candidate."""
        return str(self.node.data[self.start : self.start + candidate.length])


def written_references(file: EntryFile, registry: Registry) -> Iterator[WrittenReference]:
    """Links, places, allowances and mentions, also in the `was` and `now` of corrections."""
    if file.entry and file.document.root:
        finder = _Finder(file.entry, registry)
        yield from finder.in_mapping(file.document.root, type(file.entry))


class _Finder:
    def __init__(self, entry: Entry, registry: Registry) -> None:
        self._entry = entry
        self._registry = registry
        self._places = Places(entry)

    def in_mapping(self, mapping: Node, model: type[Model]) -> Iterator[WrittenReference]:
        if not isinstance(mapping.children, dict):
            return
        fields = model.fields()
        for key, node in mapping.children.items():
            if key not in fields:
                continue
            spec = fields[key]
            if spec.element:
                for element in node.elements():
                    yield from self.in_mapping(element, spec.element)
            elif issubclass(model, Correction) and key in Correction.NEVER_EMPTY:
                yield from self._in_corrected_value(node, str(mapping.data.get("target", "")))
            elif issubclass(model, Signoff) and key == "seen":
                yield from self._in_fingerprints(node)
            elif key == "allow" and isinstance(node.children, dict):
                for reason in node.children.values():
                    yield from self._in_allowance(reason.key)
                    yield from self._mentions(reason)
            else:
                yield from self._in_value(node, spec, model, siblings=mapping.data)

    def _in_fingerprints(self, seen: Node) -> Iterator[WrittenReference]:
        """Each has its thing as its key, and lists the ids that this named when it was signed."""
        if not isinstance(seen.children, dict):
            return
        for fingerprint in seen.children.values():
            yield from self._in_place(fingerprint.key)
            for element in _scalars(fingerprint):
                yield from self._mentions(element)

    def _in_corrected_value(self, node: Node, target: str) -> Iterator[WrittenReference]:
        """A correction's `was` or `now` is read as a value of the field that was corrected."""
        place = self._places.find_or_none(target)
        if not place or not place.holds_value:
            return
        holder = self._places.holder(place)
        siblings = {name: holder.value(name) for name in holder.link_fields()}
        yield from self._in_value(node, self._places.spec(place), type(holder), siblings)

    def _in_value(
        self, node: Node, spec: FieldSpec, model: type[Model], siblings: dict[str, object]
    ) -> Iterator[WrittenReference]:
        """`siblings` are the other values of the mapping that holds this one."""
        narrowed_field = _field_narrowed_by(spec.name, model)
        for scalar in _scalars(node):
            if spec.link:
                read_id = ids.row_id if spec.link.narrowed_by else ids.reference
                yield from self._whole_value(scalar, read_id(scalar.data, self._registry.prefixes))
            elif narrowed_field:
                row = ids.row_id(str(siblings.get(narrowed_field, "")))
                part = ids.item_id(scalar.data)
                if row and part:
                    yield from self._whole_value(scalar, f"{row}.{part}")
            elif spec.has(PLACE):
                yield from self._in_place(scalar)
            elif spec.has(PROSE):
                for mention in self._mentions(scalar):
                    # In words that are the paper's own, a bare `C1` is not one of our items.
                    has_a_prefix = "-" in mention.typed(mention.candidates[0])
                    if has_a_prefix or not spec.has(IN_WORK):
                        yield mention

    def _whole_value(self, node: Node, ref: str | None) -> Iterator[WrittenReference]:
        if ref:
            start = len(node.data) - len(node.data.lstrip())
            yield self._certain(node, ref, start, length=len(node.data.strip()))

    def _in_place(self, node: Node) -> Iterator[WrittenReference]:
        """The entry and the item that a place starts with, without any field."""
        steps = list(_STEP.finditer(node.data))
        if not steps:
            return
        start = steps[0].start()
        end = steps[0].end()
        entry = ids.entry_id(steps[0][0], self._registry.prefixes)
        if entry:
            steps.pop(0)
        item = ids.item_id(steps[0][0]) if steps else None
        if item:
            end = steps[0].end()
        if entry or item:
            ref = ids.within(entry or self._entry.id, item or "")
            yield self._certain(node, ref, start, length=end - start)

    def _in_allowance(self, key: Node) -> Iterator[WrittenReference]:
        match = _ALLOWANCE.match(key.data)
        if not match:
            return
        ref = ids.reference(match["subject"], self._registry.prefixes)
        if ref:
            yield self._certain(key, ref, match.start("subject"), length=len(match["subject"]))

    def _mentions(self, node: Node) -> Iterator[WrittenReference]:
        if not isinstance(node.data, str):
            return
        for start, end in mentions.spans(node.data, self._registry.prefixes):
            candidates = tuple(mentions.candidates(node.data[start:end], self._registry))
            if candidates:
                yield WrittenReference(node, start, candidates, is_mention=True)

    def _certain(self, node: Node, ref: str, start: int, length: int) -> WrittenReference:
        """A reference that can mean only one thing."""
        candidate = Candidate(ids.whole(ref, self._entry.id), length, must_exist=True)
        return WrittenReference(node, start, (candidate,))


def _field_narrowed_by(name: str, model: type[Model]) -> str | None:
    """For a bearing's `part`, that is `row`."""
    for link_name, link in model.link_fields().items():
        if link.narrowed_by == name:
            return link_name
    return None


def _scalars(node: Node) -> list[Node]:
    """The texts of a value, be it one text, a list or a mapping."""
    children = node.elements()
    if isinstance(node.children, dict):
        children = list(node.children.values())
    return [child for child in children if isinstance(child.data, str)]
