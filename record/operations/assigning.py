"""Giving a field its new value in the file."""

from collections.abc import Sequence
from typing import Any

from record.engine.entryfile import EntryFile
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import UsageError, argument
from record.model.places import Place, Places
from record.operations.values import to_write
from record.syntax.editor import Editor
from record.text.plain import as_list, as_text, listing

# When one of these fields is added, it goes directly after the id.
_FIELDS_AFTER_THE_ID = ("date", "by")


def assign(editor: Editor, file: EntryFile, place: Place, value: Any) -> None:
    """Write a value. None takes a field out, and leaves a section empty."""
    if value is None and place.is_section:
        value = ""
    if value is not None:
        after = "id" if place.field in _FIELDS_AFTER_THE_ID else ""
        editor.set(file.path_to(place), value, after=after)
    elif file.node(place):
        editor.remove(file.path_to(place))


def adjusted_list(
    record: Snapshot, file: EntryFile, place: Place, add: Sequence[Any], remove: Sequence[Any]
) -> list[Any] | None:
    """A list as it is typed, with elements added and removed. None if it is then empty."""
    field = _ListField(record, Places(file.readable_entry()), place)
    if not field.spec.is_list:
        raise UsageError(
            f"{field.owner}.{place} is not a list, "
            f"so give its value without {argument('add')} or {argument('remove')}",
            field="add" if add else "remove",
        )
    present = _typed_elements(file, place)
    elements = _without(field, present, remove)
    for given in add:
        for element in field.elements_of(given):
            if field.meaning(element) not in map(field.meaning, elements):
                elements.append(element)
    return elements or None


class _ListField:
    """Reads and compares the elements of one list field."""

    def __init__(self, record: Snapshot, places: Places, place: Place) -> None:
        self.record = record
        self.places = places
        self.place = place
        self.spec = places.spec(place)
        self.owner = places.entry.id

    def elements_of(self, given: Any) -> list[Any]:
        """The elements to write for one argument, which may hold several."""
        model = type(self.places.holder(self.place))
        return to_write(self.record, model, self.spec, given, self.owner) or []

    def meaning(self, element: Any) -> Any:
        """A value that is equal for all spellings of one element."""
        (typed,) = self.places.typed(self.place, [element])
        if not self.spec.link:
            return typed
        return self.record.resolve(ids.whole(typed, self.owner)) or typed


def _typed_elements(file: EntryFile, place: Place) -> list[Any]:
    node = file.node(place)
    if not node:
        return []
    return [element for element in as_list(node.data) if element != ""]


def _without(field: _ListField, present: list[Any], remove: Sequence[Any]) -> list[Any]:
    unwanted = []
    for given in remove:
        if given in present:
            # Do not look it up: a link must be removable even when what it names is gone.
            unwanted.append(field.meaning(given))
        else:
            unwanted.extend(map(field.meaning, field.elements_of(given)))
    for meaning in unwanted:
        if meaning not in map(field.meaning, present):
            contents = listing(map(as_text, present)) or "nothing"
            raise UsageError(
                f"{field.owner}.{field.place} does not hold {meaning}; it holds {contents}",
                field="remove",
            )
    return [element for element in present if field.meaning(element) not in unwanted]
