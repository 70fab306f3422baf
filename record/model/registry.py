"""The kinds of entry that a record has, each with its model."""

from collections.abc import Iterable

from record.model import ids
from record.model.base import FieldSpec
from record.model.entries import Entry, Note, Row, Work
from record.model.items import Item
from record.model.kinds import SECTION, EntryKind, item_kind
from record.model.places import Place
from record.model.traits import Link


class Registry:
    def __init__(self, models: Iterable[type[Entry]], declarations: str = "") -> None:
        """`declarations` spells out what record.yaml declares, so caches tell registries apart."""
        self.declarations = declarations
        self._by_prefix = {model.KIND.prefix: model for model in models}
        self.models = {model.KIND.name: model for model in self._by_prefix.values()}
        self.kinds = tuple(model.KIND for model in self.models.values())
        self.prefixes: ids.Prefixes = tuple(self._by_prefix)

        item_models: list[type[Item]] = []
        for model in self.models.values():
            item_models += model.item_models().values()
        self._item_links = {model.KIND.letter: model.link_fields() for model in item_models}

        holders: list[type[Item] | type[Entry]] = [*item_models, *self.models.values()]
        self._challengers = [model.KIND.name for model in holders if model.challenging_links()]
        self.has_links_through_readings = any(
            link.through_readings for model in holders for link in model.link_fields().values()
        )
        self._replaceable = self._find_replaceable_prefixes()

    def model_of(self, ref: str) -> type[Entry]:
        """The model of the entry that a whole id names, or lies in."""
        return self._by_prefix[ids.prefix_of(ref)]

    def links_of(self, entry: str, item: str) -> dict[str, Link]:
        """The link fields of an item, or those of the entry itself if `item` is empty."""
        if item:
            return self._item_links[item[0]]
        return self.model_of(entry).link_fields()

    def entry_kind(self, ref: str) -> EntryKind:
        return self.model_of(ref).KIND

    def kind_name(self, ref: str) -> str:
        """What a whole id names: work, note, row, claim, bearing, …, or section."""
        name = ids.name_of(ref)
        if not name:
            return self.entry_kind(ref).name
        kind = item_kind(name)
        if kind is None:
            return SECTION
        return kind.name

    def kinds_named_by(self, link: Link) -> tuple[str, ...]:
        """The names of the kinds that a link may name. With none, it may name anything."""
        if not link.or_challengers:
            return link.to
        return tuple(dict.fromkeys([*link.to, *self._challengers]))

    def fits(self, link: Link, ref: str) -> bool:
        """Whether a whole id is of a kind that the link may name."""
        if not link.to:
            return True
        if link.or_within:
            ref = ids.entry_of(ref)
        return self.kind_name(ref) in self.kinds_named_by(link)

    def can_be_replaced(self, entry: str) -> bool:
        """Whether some link is declared that could supersede an entry of this kind."""
        return entry.partition("-")[0] in self._replaceable

    def spec_of(self, entry: str, place: Place) -> FieldSpec | None:
        """The field at a place, if that is one of the entry's own fields."""
        if place.name:
            return None
        return self.model_of(entry).fields().get(place.field)

    def default_path(self, entry: str) -> str:
        """Where a new entry's file goes."""
        return f"{self.entry_kind(entry).folder}/{entry}.yaml"

    def _find_replaceable_prefixes(self) -> set[str]:
        prefixes: set[str] = set()
        for model in self.models.values():
            for link in model.link_fields().values():
                if link.challenge and link.challenge.replaces:
                    prefixes.update(
                        kind.prefix for kind in self.kinds if kind.name in link.to or not link.to
                    )
        return prefixes


BUILT_IN = Registry((Work, Note, Row))
