"""The kinds of entry that a record has, each with its model."""

from collections.abc import Iterable

from record.model import ids
from record.model.base import FieldSpec
from record.model.entries import Entry, Note, Row, Work
from record.model.kinds import SECTION, EntryKind, item_kind
from record.model.places import Place
from record.model.traits import Link


class Registry:
    def __init__(self, models: Iterable[type[Entry]], declarations: str = "") -> None:
        """`declarations` tells this registry from others, for the cache."""
        self.declarations = declarations
        self._by_prefix = {model.KIND.prefix: model for model in models}
        self.models = {model.KIND.name: model for model in self._by_prefix.values()}
        self.kinds = tuple(model.KIND for model in self.models.values())
        self.prefixes: ids.Prefixes = tuple(self._by_prefix)
        items = {item for model in self.models.values() for item in model.item_models().values()}
        self._item_links = {item.KIND.letter: item.link_fields() for item in items}

    def model_of(self, ref: str) -> type[Entry]:
        """Of the entry that a whole id names, or lies in."""
        return self._by_prefix[ids.prefix_of(ref)]

    def links_of(self, entry: str, item: str) -> dict[str, Link]:
        """The reference fields of an item, or with none of the entry."""
        return self._item_links[item[0]] if item else self.model_of(entry).link_fields()

    def entry_kind(self, ref: str) -> EntryKind:
        return self.model_of(ref).KIND

    def kind_name(self, ref: str) -> str:
        """What a whole id names: work, note, row, claim, bearing, …, or section."""
        if name := ids.name_of(ref):
            return kind.name if (kind := item_kind(name)) else SECTION
        return self.entry_kind(ref).name

    def fits(self, link: Link, ref: str) -> bool:
        return (
            not link.to or self.kind_name(ids.entry_of(ref) if link.or_within else ref) in link.to
        )

    def spec_of(self, entry: str, place: Place) -> FieldSpec | None:
        """Of a place that is one of the entry's own fields."""
        return None if place.name else self.model_of(entry).fields().get(place.field)

    def default_path(self, entry: str) -> str:
        return f"{self.entry_kind(entry).folder}/{entry}.yaml"


BUILT_IN = Registry((Work, Note, Row))
