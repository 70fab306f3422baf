"""The places in an entry that a correction can target, and the values that they hold."""

from typing import Any, NamedTuple

from pydantic import ValidationError

from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Correction
from record.model.kinds import item_kind
from record.model.traits import FIXED, MAIN, Trait
from record.text.plain import as_list, nearest, shorten


class Place(NamedTuple):
    """`name` is an item's id, a section's name, or empty for the entry itself."""

    name: str = ""
    field: str = ""

    @property
    def is_section(self) -> bool:
        return bool(self.name) and not item_kind(self.name)

    @property
    def holds_value(self) -> bool:
        return bool(self.field) or self.is_section

    def __str__(self) -> str:
        return ".".join(filter(None, self))


WHOLE_ENTRY = Place()
DRAFT = Place("", "draft")


class Places:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.items = {item.id: item for item in entry.items()}
        self.headings = entry.headings()

    def find(self, target: str) -> Place:
        """Raises ValueError with the cause."""
        head, _, rest = target.strip().partition(".")
        if ids.entry_id(head, self.entry.PREFIXES) in (self.entry.id, *self.entry.aliases):
            return self.find(rest) if rest else WHOLE_ENTRY
        if item := self.items.get(ids.item_id(head) or ""):
            field, fields = rest.strip().lower(), item.fields()
            if field and (field not in fields or fields[field].has(FIXED)):
                raise self._unknown(target, [f"{item.id}.{name}" for name in fields])
            if field and isinstance(item, Correction):
                raise ValueError(
                    f"a correction is corrected by a remark on all of it; write target: {item.id}"
                )
            return Place(item.id, field)
        if (
            not rest
            and head.lower() not in self.headings
            and (spec := self.entry.fields().get(head.lower()))
        ):
            if spec.has(FIXED):
                raise ValueError(
                    f"“{head}” cannot be corrected as a whole; name an item, a section or another field"
                )
            return Place("", spec.name)
        if (name := ids.heading_slug(target)) in self.headings:
            return Place(name)
        if not target.strip():
            return WHOLE_ENTRY
        raise self._unknown(target, [*self.items, *self.headings, *self.entry.fields()])

    def found(self, target: str) -> Place | None:
        try:
            return self.find(target)
        except ValueError:
            return None

    def holder(self, place: Place) -> Model:
        return self.items.get(place.name, self.entry)

    def spec(self, place: Place) -> FieldSpec:
        """Of a place that holds a value."""
        return (
            self.entry.fields()["sections"]
            if place.is_section
            else self.holder(place).fields()[place.field]
        )

    def main_field(self, place: Place) -> Place | None:
        """The place itself if it holds a value, or else its item's chief text."""
        if place.holds_value:
            return place
        return next(
            (Place(place.name, spec.name) for spec in self.holder(place).fields_with(MAIN)), None
        )

    def value(self, place: Place) -> Any:
        if place.is_section:
            return self.entry.sections[self.headings[place.name]]
        return self.holder(place).value(place.field)

    def date(self, place: Place) -> str:
        return (self.items[place.name].date if place.name in self.items else "") or self.entry.date

    def typed_as_it_was(self, place: Place, raw: Any) -> Any:
        """An earlier value need not be among today's declared `values`."""
        spec = self.spec(place)
        words = as_list(raw) if spec.is_list else [raw]
        if (
            raw
            and spec.choices
            and spec.has(Trait.DECLARED)
            and all(isinstance(word, str) for word in words)
        ):
            typed = tuple(word.strip().lower() for word in words)
            return typed if spec.is_list else typed[0]
        return self.typed(place, raw)

    def typed(self, place: Place, raw: Any) -> Any:
        """A value as read from YAML, typed as its field. Raises ValueError with the cause."""
        if place.is_section:
            if not isinstance(raw, str | None):
                raise ValueError("a section holds text")
            return raw or ""
        try:
            return self.holder(place).typed_value(place.field, raw, self.entry.PREFIXES)
        except ValidationError as error:
            raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    def _unknown(self, target: str, choices: list[str]) -> ValueError:
        spelled = {choice.lower(): choice for choice in choices if choice.lower() != target.lower()}
        best = nearest(target, list(spelled))
        cure = (
            f"did you mean {spelled[best]}?"
            if best
            else "name a field, a section, an item or an item's field"
        )
        return ValueError(
            f"“{shorten(target, 60)}” is not a place in {self.entry.id} that can be corrected; {cure}"
        )
