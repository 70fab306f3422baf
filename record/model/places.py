"""The places in an entry that a correction can target, and the values that they hold."""

from typing import Any, NamedTuple

from pydantic import ValidationError

from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Bearing, Claim, Correction, Item
from record.model.kinds import item_kind
from record.model.traits import FIXED, MAIN, Trait
from record.model.vocabulary import UNGRADED
from record.text.plain import as_list, nearest, shorten


class Place(NamedTuple):
    """An entry, one of its sections or items, or one field of the entry or of an item."""

    # An item's id or a section's name. Empty for the entry itself.
    name: str = ""
    # Empty for a whole entry or item, and for a section.
    field: str = ""

    @property
    def is_section(self) -> bool:
        return bool(self.name) and not item_kind(self.name)

    @property
    def holds_value(self) -> bool:
        """Whether it is a field or a section, and not a whole entry or item."""
        return bool(self.field) or self.is_section

    def __str__(self) -> str:
        if self.name and self.field:
            return f"{self.name}.{self.field}"
        return self.name or self.field


# The target of a withdrawal of all of an entry.
WHOLE_ENTRY = Place()
# The target of a correction that makes an entry a draft again, or finishes it again.
DRAFT = Place(field="draft")


class Places:
    """The places in one entry."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.items = {item.id: item for item in entry.items()}
        self.headings = entry.headings()

    def find(self, target: str) -> Place:
        """The place that a target names, such as `C1.statement`, `summary` or `Key insight`.

        It may start with the entry's own id. Raises ValueError with the cause.
        """
        head, _, rest = target.strip().partition(".")
        if self._is_own_id(head):
            return self.find(rest) if rest else WHOLE_ENTRY

        item = self.items.get(ids.item_id(head) or "")
        if item:
            return self._place_in_item(item, field=rest.strip().lower(), target=target)

        # A section keeps its name against a field that was added to the format later.
        spec = self.entry.fields().get(head.lower())
        if spec and not rest and spec.name not in self.headings:
            if spec.has(FIXED):
                cure = "name an item, a section or another field"
                raise ValueError(f"“{head}” cannot be corrected as a whole; {cure}")
            return Place(field=spec.name)

        section = ids.heading_slug(target)
        if section in self.headings:
            return Place(section)
        if not target.strip():
            return WHOLE_ENTRY
        raise self._no_such_place(target, [*self.items, *self.headings, *self.entry.fields()])

    def find_or_none(self, target: str) -> Place | None:
        """Like `find`, but gives None where there is no such place."""
        try:
            return self.find(target)
        except ValueError:
            return None

    def holder(self, place: Place) -> Model:
        """The item that a place is in, or otherwise the entry."""
        return self.items.get(place.name, self.entry)

    def is_vague(self, place: Place) -> bool:
        """Whether it judges nothing yet, so that to sharpen it takes nothing back.

        That is so of an ungraded claim's strength, and of a `related` bearing's role and missing
        part.
        """
        item = self.items.get(place.name)
        if isinstance(item, Claim):
            return place.field == "strength" and item.strength == UNGRADED
        if not isinstance(item, Bearing) or item.role != "related":
            return False
        return place.field == "role" or (place.field == "part" and not item.part)

    def spec(self, place: Place) -> FieldSpec:
        """The field of a place that holds a value. For a section, that is `sections`."""
        if place.is_section:
            return self.entry.fields()["sections"]
        return self.holder(place).fields()[place.field]

    def main_field(self, place: Place) -> Place | None:
        """The place itself if it holds a value, or else its item's chief text if there is one."""
        if place.holds_value:
            return place
        main_fields = self.holder(place).fields_with(MAIN)
        if not main_fields:
            return None
        return Place(place.name, main_fields[0].name)

    def value(self, place: Place) -> Any:
        if place.is_section:
            heading = self.headings[place.name]
            return self.entry.sections[heading]
        return self.holder(place).value(place.field)

    def date(self, place: Place) -> str:
        """The day on which a place was written: its item's date, or failing that the entry's."""
        item = self.items.get(place.name)
        if item and item.date:
            return item.date
        return self.entry.date

    def typed(self, place: Place, raw: Any) -> Any:
        """Convert a value read from YAML to the place's type. Raises ValueError with the cause."""
        if place.is_section:
            if not isinstance(raw, str | None):
                raise ValueError("a section holds text")
            return raw or ""
        try:
            return self.holder(place).typed_value(place.field, raw, self.entry.PREFIXES)
        except ValidationError as error:
            message = error.errors()[0]["msg"]
            raise ValueError(message.removeprefix("Value error, ")) from None

    def typed_as_it_was(self, place: Place, raw: Any) -> Any:
        """Like `typed`, but an earlier value need not be among the `values` declared today."""
        spec = self.spec(place)
        if not raw or not spec.choices or not spec.has(Trait.DECLARED):
            return self.typed(place, raw)
        words = as_list(raw) if spec.is_list else [raw]
        if not all(isinstance(word, str) for word in words):
            return self.typed(place, raw)
        if spec.is_list:
            return tuple(word.strip().lower() for word in words)
        return raw.strip().lower()

    def _is_own_id(self, text: str) -> bool:
        name = ids.entry_id(text, self.entry.PREFIXES)
        return name == self.entry.id or name in self.entry.aliases

    def _place_in_item(self, item: Item, field: str, target: str) -> Place:
        if not field:
            return Place(item.id)
        spec = item.fields().get(field)
        if spec is None or spec.has(FIXED):
            raise self._no_such_place(target, [f"{item.id}.{name}" for name in item.fields()])
        if isinstance(item, Correction):
            raise ValueError(
                f"a correction is corrected by a remark on all of it; write target: {item.id}"
            )
        return Place(item.id, field)

    def _no_such_place(self, target: str, choices: list[str]) -> ValueError:
        by_lower_case = {choice.lower(): choice for choice in choices}
        # A fixed field is among the choices, and must not be offered as the cure for itself.
        by_lower_case.pop(target.lower(), None)
        best = nearest(target, list(by_lower_case))
        if best:
            cure = f"did you mean {by_lower_case[best]}?"
        else:
            cure = "name a field, a section, an item or an item's field"
        problem = f"“{shorten(target, 60)}” is not a place in {self.entry.id} that can be corrected"
        return ValueError(f"{problem}; {cure}")
