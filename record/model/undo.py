"""Undoing an entry's corrections."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from record.model.entries import Entry
from record.model.findings import with_command
from record.model.items import Correction
from record.model.places import WHOLE_ENTRY, Place, Places
from record.text.plain import collapse, shorten

AnyEntry = TypeVar("AnyEntry", bound=Entry)


@dataclass(frozen=True)
class Step:
    """One correction, with the target's whole value on each side of it where it changed one."""

    correction: Correction
    place: Place | None
    before: Any = None
    after: Any = None
    changed: bool = False
    problem: str = ""
    unplaced: bool = False


def occurrences(text: str, passage: str, most: int = 2) -> list[tuple[int, int]]:
    """Where a passage stands in a text, comparing with runs of white space collapsed."""
    flat, wanted = collapse(text), collapse(passage)

    def original(offset: int) -> int:
        word = flat.count(" ", 0, offset)
        return (
            len(text)
            - len(text.split(None, word)[word])
            + offset
            - (flat.rfind(" ", 0, offset) + 1)
        )

    found: list[tuple[int, int]] = []
    at = flat.find(wanted) if wanted else -1
    while at >= 0 and len(found) < most:
        found.append((original(at), original(at + len(wanted) - 1) + 1))
        at = flat.find(wanted, at + 1)
    return found


def replace_passage(text: str, old: str, new: str) -> str:
    """Raises ValueError unless `old` stands there exactly once."""
    found = occurrences(text, old)
    if len(found) != 1:
        cure = (
            "occurs more than once; add neighbouring words"
            if found
            else "is not there; copy it from the text"
        )
        raise ValueError(f"“{shorten(old, 60)}” {cure}")
    return text[: found[0][0]] + new.strip() + text[found[0][1] :]


def trace(entry: Entry, wanted: Callable[[Correction], bool] = lambda _: True) -> list[Step]:
    """Undo the wanted corrections on paper. The steps come newest first."""
    if not entry.corrections:
        return []
    places = Places(entry)
    values: dict[Place, Any] = {}
    broken: set[Place | None] = set()
    steps = []
    for correction in sorted(
        filter(wanted, entry.corrections), key=lambda one: one.order, reverse=True
    ):
        step = _step(correction, places, values)
        if step.problem and step.place in broken:
            # It may be sound once the later one is mended.
            step = Step(correction, step.place)
        elif step.problem and step.place and correction.has_was and not step.unplaced:
            broken.add(step.place)
        if step.changed and step.place:
            values[step.place] = step.before
        steps.append(step)
    return steps


def undo(entry: AnyEntry, steps: Iterable[Step]) -> AnyEntry:
    """The entry with the values that it had before those steps."""
    changes: dict[str, dict[str, Any]] = {}
    for step in steps:
        if step.changed and step.place:
            changes.setdefault(step.place.name, {})[step.place.field] = step.before
    if not changes:
        return entry
    update = changes.get("", {})
    sections = {
        heading: changes[name][""] for name, heading in entry.headings().items() if name in changes
    }
    update["sections"] = entry.sections | sections
    for key in entry.item_models():
        items = entry.value(key)
        update[key] = tuple(
            item.replacing(changes[item.id]) if item.id in changes else item for item in items
        )
    return entry.replacing(update)


def _step(correction: Correction, places: Places, values: dict[Place, Any]) -> Step:
    try:
        place = places.find(correction.target)
    except ValueError as error:
        return Step(correction, None, problem=str(error))
    if problem := _misformed(correction, place, places):
        return Step(correction, place, problem=problem)
    if not correction.has_was:
        return Step(correction, place)
    after = values[place] if place in values else places.value(place)
    if correction.has_now and not isinstance(after, str):
        return Step(
            correction,
            place,
            problem=f"{place} is not text; give its whole earlier value as `was` alone",
        )
    try:
        raw = (
            replace_passage(after, correction.now, correction.was)
            if correction.has_now
            else correction.was
        )
    except ValueError as error:
        loose = place.is_section or place.field == "summary"
        accept = (
            f"record set {places.entry.id}.allow.unplaced-correction 'The passage was rewritten.'"
        )
        lost = with_command(
            f"“{shorten(correction.now, 60)}” no longer stands once in {place}; put it back, or to accept that",
            accept,
        )
        return Step(
            correction, place, problem=lost if loose else f"in {place}, {error}", unplaced=loose
        )
    try:
        return Step(correction, place, places.typed_as_it_was(place, raw), after, changed=True)
    except ValueError as error:
        return Step(
            correction, place, problem=f"`was` is not a value that {place} can hold: {error}"
        )


def _misformed(correction: Correction, place: Place, places: Places) -> str:
    was, target_date = correction.was, places.date(place)
    if place == WHOLE_ENTRY and correction.kind not in ("withdrawal", ""):
        return "`target` is missing; only a withdrawal of the whole entry leaves it out"
    if correction.date and correction.date < target_date:
        return f"it is dated {correction.date}, before its target ({target_date}); mend one of the dates"
    earlier = places.items.get(place.name)
    if isinstance(earlier, Correction) and correction.date and earlier.order >= correction.order:
        return f"its target {place} is not an earlier correction; name one that comes before it"
    if correction.has_now and not correction.has_was:
        return "it has `now` but no `was`; give the earlier passage, with its neighbouring words for an insertion"
    if correction.has_was and not place.holds_value:
        return "`was` needs a field or a section as target, such as C1.statement; or leave `was` out for a remark"
    if correction.has_now and not (isinstance(was, str) and was.strip() and correction.now.strip()):
        return "`was` and `now` must both hold words; record an insertion or deletion with its neighbouring words"
    if isinstance(was, str) and not was.strip():
        return "`was` is empty; write the earlier value, or null if there was none"
    return ""
