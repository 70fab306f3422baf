"""The values of an imported entry, cut into the units that an update compares."""

from typing import Any, NamedTuple

from record.formats.citation import Fields
from record.history.merge.replay import as_plain_data
from record.history.merge.values import meaning
from record.model import origins
from record.model.base import Model
from record.model.entries import Entry
from record.model.items import Correction
from record.model.places import Place
from record.model.traits import FIXED
from record.operations.values import as_yaml_gives
from record.text.plain import as_text


class Slot(NamedTuple):
    """A place, or one element of a list of words at that place.

    Such a list is merged element by element, so that both sides can add to it.
    """

    place: Place
    element: str = ""

    @property
    def mark(self) -> str:
        return origins.place_mark(self.place, self.element)


def origin_with_marks(model: type[Entry], fields: Fields) -> str:
    """The origin of a new entry from a page, with the mark of each of its values added."""
    origin: str = fields["origin"]
    try:
        values = values_by_slot(model.read(as_yaml_gives(fields)))
    except ValueError:
        # The entry is invalid, and will be refused when the transaction is checked.
        return origin
    marks = [(slot.mark, mark_of(value)) for slot, value in values.items()]
    return origins.with_value_marks(origin, marks)


def values_by_slot(entry: Entry) -> dict[Slot, Any]:
    """All that an update may change. The marks in an origin are stored in this order."""
    values = {}
    for name, heading in entry.headings().items():
        values[Slot(Place(name))] = entry.sections[heading]
    values |= field_values(entry, item_id="")
    for item in entry.items():
        if not isinstance(item, Correction):
            values |= field_values(item, item_id=item.id)
    return values


def field_values(holder: Model, *, item_id: str) -> dict[Slot, Any]:
    values = {}
    for spec in holder.fields().values():
        if spec.has(FIXED) or spec.name == "origin":
            continue
        place = Place(item_id, spec.name)
        value = as_plain_data(holder.value(spec.name))
        is_list_of_words = spec.is_list and not spec.element
        if is_list_of_words:
            for element in value:
                values[Slot(place, as_text(element))] = element
        elif value:
            values[Slot(place)] = value
    return values


def marks_by_slot(values: dict[Slot, Any]) -> dict[Slot, str]:
    return {slot: mark_of(value) for slot, value in values.items()}


def mark_of(value: Any) -> str:
    return origins.value_mark(meaning(value))
