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


def assign(editor: Editor, file: EntryFile, place: Place, value: Any) -> None:
    """None takes the field out."""
    if value is not None or place.is_section:
        editor.set(
            file.path_to(place),
            "" if value is None else value,
            after="id" if place.field in ("date", "by") else "",
        )
    elif file.node(place):
        editor.remove(file.path_to(place))


def adjusted_list(
    record: Snapshot, file: EntryFile, place: Place, add: Sequence[Any], remove: Sequence[Any]
) -> Any:
    """The list as typed, with some elements more or fewer. None if it is then empty."""
    places = Places(file.readable_entry())
    spec, model, owner = places.spec(place), type(places.holder(place)), places.entry.id
    if not spec.is_list:
        raise UsageError(
            f"{owner}.{place} is not a list, so give its value without {argument('add')} or {argument('remove')}"
        )

    def meaning(element: Any) -> Any:
        (typed,) = places.typed(place, [element])
        return record.resolve(ids.whole(typed, owner)) or typed if spec.link else typed

    def elements(given: Sequence[Any]) -> list[Any]:
        return [one for value in given for one in to_write(record, model, spec, value, owner) or ()]

    node = file.node(place)
    present = [one for one in as_list(node.data) if one != ""] if node else []
    # What a link names may be gone, and the link must still be removable.
    gone = [
        meaning(one)
        for value in remove
        for one in ([value] if value in present else elements([value]))
    ]
    if absent := [one for one in gone if one not in map(meaning, present)]:
        raise UsageError(
            f"{owner}.{place} does not hold {absent[0]}; it holds {listing(map(as_text, present)) or 'nothing'}"
        )
    kept = [one for one in present if meaning(one) not in gone]
    for one in elements(add):
        kept += [] if meaning(one) in map(meaning, kept) else [one]
    return kept or None
