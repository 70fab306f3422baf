"""The record as a pattern sees it: nodes with a label and fields, and the links between them.

A node is an entry or an item that is not in a draft. A section has no label of its own, so its
links are those of its entry. Facets of outlines answer most questions, which spares parsing a file,
and leaves a match alone when its nodes change in other ways.
"""

from collections.abc import Iterator
from typing import Any

from record.analysis.authorship import author
from record.analysis.links import backlinks, links_from
from record.analysis.states import is_in_state
from record.engine.snapshot import Snapshot, derived
from record.model import facets, ids
from record.model.base import FieldSpec
from record.model.items import Item, Name
from record.model.patterns import Node, Test
from record.model.relations import HOLDS, MENTIONS, REVIEWS, Relation, models_by_label
from record.model.terms import linked_entries
from record.model.traits import Trait
from record.text.plain import as_list, collapse

# The lists that every entry has, by field.
_LISTS_OF_EVERY_ENTRY = {"tags": facets.tags, "aliases": facets.aliases}


def label_of(record: Snapshot, ref: str) -> str:
    if "." in ref:
        return record.kind_name(ref)
    return ref.partition("-")[0]


def nodes_in(record: Snapshot, entry: str) -> list[str]:
    """The entry and its items."""
    if _is_in_a_draft(record, entry):
        return []
    return [entry, *(f"{entry}.{name}" for name in record.facet(facets.item_names, entry))]


def nodes_labelled(record: Snapshot, entry: str, label: str) -> list[str]:
    """Those of them that have this label. With an empty one, all do."""
    if label.isupper():
        # The items are left unread, so that a new one changes nothing here.
        is_wanted = label_of(record, entry) == label and not _is_in_a_draft(record, entry)
        return [entry] if is_wanted else []
    return [ref for ref in nodes_in(record, entry) if label in ("", label_of(record, ref))]


def _is_in_a_draft(record: Snapshot, ref: str) -> bool:
    return record.facet(facets.is_draft, ids.entry_of(ref))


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
        is_set = _is_filled(record, ref, spec) if spec else is_in_state(record, ref, test.field)
        return is_set != (test.is_null or test.value == "false")
    if test.value is None:
        return _is_filled(record, ref, spec) != test.is_null
    wanted = _comparable(record, ref, spec, test.value)
    return any(_comparable(record, ref, spec, text) == wanted for text in _texts(record, ref, spec))


def _is_filled(record: Snapshot, ref: str, spec: FieldSpec) -> bool:
    if spec.has(Trait.DECLARED) and not spec.link:
        return spec.name in record.facet(facets.declared, ref)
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
    name = spec.name
    if name == "id":
        return (ref,)
    if name == "date":
        return (record.facet(facets.date, ref),)
    if name == "by":
        return (author(record, ref),)
    if spec.link and not spec.link.narrowed_by:
        named = record.facet(facets.references, ref).get(name, ())
        if not record.as_of:
            return named
        # On a past day, a link to what was not yet filed is left out.
        return tuple(target for target in named if ids.is_remote(target) or record.resolve(target))
    grade = record.facet(facets.grade, ref)
    if name in grade:
        return (grade[name],)
    if spec.has(Trait.DECLARED) and spec.has(Trait.ATOMIC):
        return record.facet(facets.declared, ref).get(name, ())
    if name in _LISTS_OF_EVERY_ENTRY:
        return record.facet(_LISTS_OF_EVERY_ENTRY[name], ref)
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
    return [other for other in refs if not _is_in_a_draft(record, other)]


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
        if relation.role and record.facet(facets.grade, ref) != {"role": relation.role}:
            return
        named = record.facet(facets.references, ref).get(relation.field, ())
        for target in record.resolve_all(named):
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
        for holder in nodes_labelled(record, writer, label):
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
        for name in (entry, *record.facet(facets.aliases, entry)):
            writers += record.ids_having(linked_entries, name)
    return list(dict.fromkeys(writers))


def _node_of(record: Snapshot, ref: str) -> str:
    if "." in ref and not record.item(ref):
        return ids.entry_of(ref)
    return ref
