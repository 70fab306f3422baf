"""The labels and links that a pattern may name, as they follow from a record's kinds."""

import functools
from typing import NamedTuple

from record.model.entries import Entry
from record.model.items import Item, Review
from record.model.registry import Registry
from record.model.traits import Link
from record.model.vocabulary import ROLES

# What stands for the field in those relations of the graph that no link field makes.
HOLDS = "<holds>"
MENTIONS = "mentions"
REVIEWS = "reviews"


class Relation(NamedTuple):
    """One meaning of a link's name. A name has one for each kind that holds such a link."""

    # The label of what holds the link, and the labels of what it may name.
    holder: str
    targets: frozenset[str]
    # The link field, or one of the three constants above.
    field: str
    # For a bearing's link to its row, the role that the bearing must have.
    role: str = ""
    # The name is that of the converse, and so leads from the target to the holder.
    is_converse: bool = False


@functools.lru_cache(maxsize=8)
def models_by_label(registry: Registry) -> dict[str, type[Entry] | type[Item]]:
    """An entry's label is its prefix, and an item's is the name of its kind."""
    entry_models = list(registry.models.values())
    models: dict[str, type[Entry] | type[Item]] = {}
    models.update((model.KIND.prefix, model) for model in entry_models)
    for model in entry_models:
        models.update((item.KIND.name, item) for item in model.item_models().values())
    return models


@functools.lru_cache(maxsize=8)
def relations_by_name(registry: Registry) -> dict[str, list[Relation]]:
    """Every relation of the citation graph, and every declared converse."""
    relations: dict[str, list[Relation]] = {}

    def add(name: str, relation: Relation) -> None:
        relations.setdefault(name, []).append(relation)

    models = models_by_label(registry)
    for label, model in models.items():
        for field, link in model.link_fields().items():
            relation = Relation(label, _labels_named_by(registry, link), field)
            if link.narrowed_by:
                for role in ROLES:
                    add(role, relation._replace(role=role))
            else:
                add(link.relation or field, relation)
            if link.converse:
                add(link.converse, relation._replace(is_converse=True))
        add(MENTIONS, Relation(label, frozenset(models), MENTIONS))

    challenges = _labels_named_by(registry, Review.link_fields()["of"])
    for entry_model in registry.models.values():
        prefix = entry_model.KIND.prefix
        add("holds", Relation(prefix, _labels_of_items(entry_model), HOLDS))
        add(REVIEWS, Relation(prefix, challenges, REVIEWS))
    return relations


def _labels_named_by(registry: Registry, link: Link) -> frozenset[str]:
    if not link.to:
        return frozenset(models_by_label(registry))
    labels = set()
    for kind_name in registry.kinds_named_by(link):
        entry_model = registry.models.get(kind_name)
        if entry_model is None:
            labels.add(kind_name)
            continue
        labels.add(entry_model.KIND.prefix)
        if link.or_within:
            labels |= _labels_of_items(entry_model)
    return frozenset(labels)


def _labels_of_items(model: type[Entry]) -> frozenset[str]:
    return frozenset(item.KIND.name for item in model.item_models().values())
