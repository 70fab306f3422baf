"""The record as a pattern sees it: nodes with a label and fields, and the links between them.

A node is an entry or an item that is not in a draft. A section has no label of its own, so its
links are those of its entry. Outlines answer most questions, which spares parsing a file.
"""

from collections.abc import Iterator
from typing import Any

from record.analysis.authorship import author, is_unchecked
from record.analysis.links import backlinks, links_from
from record.analysis.staleness import stale_since
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.base import FieldSpec
from record.model.items import Item, Name
from record.model.outline import BearingOutline, grade_of
from record.model.patterns import Node, Test
from record.model.relations import HOLDS, MENTIONS, REVIEWS, Relation, models_by_label
from record.model.terms import linked_entries
from record.model.traits import Trait
from record.text.plain import as_list, collapse

# The fields that every outline of an entry repeats under the same name.
_IN_EVERY_OUTLINE = ("tags", "aliases", "origin")


def label_of(record: Snapshot, ref: str) -> str:
    if "." in ref:
        return record.kind_name(ref)
    return ref.partition("-")[0]


def nodes_in(record: Snapshot, entry: str) -> list[str]:
    """The entry and its items."""
    outline = record.outlines[entry]
    if outline.draft:
        return []
    return [entry, *(f"{entry}.{name}" for name in outline.items)]


def fits(record: Snapshot, ref: str, node: Node) -> bool:
    """Whether it has the label that a pattern's node asks for, and passes the node's tests."""
    if node.label and label_of(record, ref) != node.label:
        return False
    return all(_passes(record, ref, node.label, test) for test in node.tests)


# Fields.


def _passes(record: Snapshot, ref: str, label: str, test: Test) -> bool:
    spec = models_by_label(record.registry)[label].fields().get(test.field)
    if spec is None or spec.is_flag:
        # A flag that is false is one that was left out, and so counts as null.
        is_set = _is_filled(record, ref, spec) if spec else _is_in_state(record, ref, test.field)
        return is_set != (test.is_null or test.value == "false")
    if test.value is None:
        return _is_filled(record, ref, spec) != test.is_null
    wanted = _comparable(record, ref, spec, test.value)
    return any(_comparable(record, ref, spec, text) == wanted for text in _texts(record, ref, spec))


def _is_in_state(record: Snapshot, ref: str, state: str) -> bool:
    if state == "live":
        return is_live(record, ref)
    if state == "stale":
        return bool(stale_since(record, ref))
    return is_unchecked(record, ref)


def _is_filled(record: Snapshot, ref: str, spec: FieldSpec) -> bool:
    if spec.has(Trait.DECLARED) and not spec.link:
        return spec.name in record.outlines[ref].declared
    return any(text.strip() for text in _texts(record, ref, spec))


def _comparable(record: Snapshot, ref: str, spec: FieldSpec, text: str) -> str | float:
    """A form in which two spellings of one value are equal."""
    if spec.has(Trait.NUMBER):
        return float(text)
    if spec.link or spec.name == "id":
        whole_id = ids.reference(text, record.registry.prefixes) or text
        whole_id = ids.whole(whole_id, ids.entry_of(ref))
        return record.resolve(whole_id) or whole_id
    return collapse(text).casefold()


def _texts(record: Snapshot, ref: str, spec: FieldSpec) -> tuple[str, ...]:
    """What a field holds: one text for each member of a list."""
    holder = record.holder(ref)
    name = spec.name
    if name == "id":
        return (ref,)
    if name == "date":
        return (holder.date,)
    if name == "by":
        return (author(record, ref),)
    if name == holder.GRADE:
        return (grade_of(holder),)
    if spec.link and not spec.link.narrowed_by:
        named = holder.references.get(name, ())
        if not record.as_of:
            return named
        # On a past day, a link to what was not yet filed is left out.
        return tuple(target for target in named if ids.is_remote(target) or record.resolve(target))
    if spec.has(Trait.DECLARED) and spec.has(Trait.ATOMIC):
        return record.outlines[ref].declared.get(name, ())
    if name in _IN_EVERY_OUTLINE:
        return tuple(as_list(getattr(holder, name)))
    return _texts_in_the_file(record, ref, name)


@derived
def _texts_in_the_file(record: Snapshot, ref: str, field: str) -> tuple[str, ...]:
    holder = record.full_item(Item, ref) if ids.name_of(ref) else record.entry(ref)
    texts: list[str] = []
    for member in as_list(holder.value(field)):
        if member:
            texts += _spellings(member)
    return tuple(texts)


def _spellings(member: Any) -> list[str]:
    if isinstance(member, Name):
        return [str(member), member.surname, f"{member.surname}, {member.given}"]
    return [str(member)]


# Links.


def linked(record: Snapshot, ref: str, relation: Relation, *, forwards: bool) -> list[str]:
    """The nodes that one link leads to from this one, or if not `forwards`, from which it does."""
    if forwards == relation.is_converse:
        refs = _holders(record, ref, relation)
    elif label_of(record, ref) == relation.holder:
        refs = list(_targets(record, ref, relation))
    else:
        return []
    return [other for other in refs if not record.outlines[ids.entry_of(other)].draft]


def _targets(record: Snapshot, ref: str, relation: Relation) -> Iterator[str]:
    if relation.field == HOLDS:
        yield from nodes_in(record, ref)[1:]
    elif relation.field in (MENTIONS, REVIEWS):
        for link in links_from(record, ids.entry_of(ref)):
            if link.relation == relation.field and _node_of(record, link.source) == ref:
                target = _node_of(record, link.target)
                if target != ref:
                    yield target
    else:
        holder = record.holder(ref)
        if relation.role and isinstance(holder, BearingOutline) and holder.role != relation.role:
            return
        for target in record.resolve_all(holder.references.get(relation.field, ())):
            yield _node_of(record, target)


def _holders(record: Snapshot, ref: str, relation: Relation) -> list[str]:
    if label_of(record, ref) not in relation.targets:
        return []
    entry = ids.entry_of(ref)
    if relation.field == HOLDS:
        return [entry] if label_of(record, entry) == relation.holder else []
    by_target = _holders_by_target(record, entry, relation.holder, relation.field, relation.role)
    return by_target.get(ref, [])


@derived
def _holders_by_target(
    record: Snapshot, entry: str, label: str, field: str, role: str
) -> dict[str, list[str]]:
    """For each node in an entry, the nodes with a label that name it in a field."""
    relation = Relation(label, frozenset(), field, role)
    by_target: dict[str, list[str]] = {}
    for writer in _entries_naming(record, entry, field):
        if label.isupper() and label_of(record, writer) != label:
            # Its outline is left unread, so that no change to it has this worked out again.
            continue
        for holder in nodes_in(record, writer):
            if label_of(record, holder) != label:
                continue
            for target in _targets(record, holder, relation):
                if ids.entry_of(target) == entry:
                    by_target.setdefault(target, []).append(holder)
    return by_target


def _entries_naming(record: Snapshot, entry: str, field: str) -> list[str]:
    if field in (MENTIONS, REVIEWS):
        links = [link for link in backlinks(record, entry) if link.relation == field]
        writers = [ids.entry_of(link.source) for link in links]
    else:
        writers = []
        for name in (entry, *record.outlines[entry].aliases):
            writers += record.ids_having(linked_entries, name)
    return list(dict.fromkeys(writers))


def _node_of(record: Snapshot, ref: str) -> str:
    if "." in ref and not record.item(ref):
        return ids.entry_of(ref)
    return ref
