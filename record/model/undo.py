"""Undoing an entry's corrections.

A file holds today's values, and each correction holds what its target was before. Undoing them
from the newest back validates them, gives the entry on a past day, and tells whether an edit has
been recorded.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from record.model.entries import Entry
from record.model.fixes import Fix, with_fix
from record.model.items import Correction
from record.model.places import WHOLE_ENTRY, Place, Places
from record.text.plain import collapse, has_words, shorten

AnyEntry = TypeVar("AnyEntry", bound=Entry)

# A committed correction may not be altered, so its passage cannot follow a later edit.
_IF_EDITED_SINCE = (
    "If the correction is committed and the text was edited since, record that edit with "
    "`record correct --from-diff`, adding `--since` if the edit is committed too"
)


class Step(msgspec.Struct, frozen=True):
    """The result of undoing one correction."""

    correction: Correction
    # Its target. None if the entry has no such place.
    place: Place | None
    # The target's whole value on each side of the correction, if it changed one.
    before: Any = None
    after: Any = None
    # False for a remark or a withdrawal, and for a correction that could not be undone.
    changed: bool = False
    # Why it could not be undone.
    problem: str = ""
    # The problem is only that its passage is gone, from text that may be rewritten freely.
    unplaced: bool = False
    # The operation that settles the problem, if there is one.
    fix: Fix | None = None


def occurrences(text: str, passage: str, most: int = 2) -> list[tuple[int, int]]:
    """The start and end of the first few places where a passage stands, however it is wrapped."""
    flat_text = collapse(text)
    flat_passage = collapse(passage)
    if not flat_passage:
        return []
    spans: list[tuple[int, int]] = []
    first = flat_text.find(flat_passage)
    while first >= 0 and len(spans) < most:
        last = first + len(flat_passage) - 1
        start = _offset_in_original(text, flat_text, first)
        end = _offset_in_original(text, flat_text, last) + 1
        spans.append((start, end))
        first = flat_text.find(flat_passage, first + 1)
    return spans


def _offset_in_original(text: str, flat_text: str, flat_offset: int) -> int:
    """Where a character of the text, with its white space collapsed, stands in the text itself."""
    words_before = flat_text.count(" ", 0, flat_offset)
    from_that_word_on = text.split(maxsplit=words_before)[words_before]
    word_start = len(text) - len(from_that_word_on)
    flat_word_start = flat_text.rfind(" ", 0, flat_offset) + 1
    return word_start + flat_offset - flat_word_start


def replace_passage(text: str, old: str, new: str) -> str:
    """The text with `new` in place of `old`. Raises ValueError unless `old` stands there once."""
    spans = occurrences(text, old)
    if not spans:
        raise ValueError(f"“{shorten(old, 60)}” is not there; copy it from the text")
    if len(spans) > 1:
        raise ValueError(f"“{shorten(old, 60)}” occurs more than once; add neighbouring words")
    start, end = spans[0]
    return text[:start] + new.strip() + text[end:]


def trace(entry: Entry, wanted: Callable[[Correction], bool] | None = None) -> list[Step]:
    """Work out what undoing each correction, or each wanted one, would give. Newest first."""
    corrections = list(entry.corrections)
    if wanted:
        corrections = [correction for correction in corrections if wanted(correction)]
    if not corrections:
        return []
    corrections.sort(key=lambda correction: correction.order, reverse=True)

    places = Places(entry)
    # The value of each place once the corrections so far are undone.
    rewound: dict[Place, Any] = {}
    # The places whose earlier values are unknown, since a correction could not be undone.
    broken: set[Place] = set()
    steps = []
    for correction in corrections:
        step = _undo_correction(correction, places, rewound)
        place = step.place
        if place and step.changed:
            rewound[place] = step.before
        elif place and step.problem:
            if place in broken:
                # Report only the newest. This one may prove sound once that is mended.
                step = Step(correction, place)
            elif correction.has_was and not step.unplaced:
                broken.add(place)
        steps.append(step)
    return steps


def undo(entry: AnyEntry, steps: Iterable[Step]) -> AnyEntry:
    """The entry with the values that it had before these steps, which come newest first."""
    # By item or section, and then by field. The entry's name and a section's field are empty.
    earlier: dict[str, dict[str, Any]] = {}
    for step in steps:
        if step.changed and step.place:
            earlier.setdefault(step.place.name, {})[step.place.field] = step.before
    if not earlier:
        return entry

    sections = dict(entry.sections)
    for name, heading in entry.headings().items():
        if name in earlier:
            sections[heading] = earlier[name][""]

    values = earlier.get("", {})
    values["sections"] = sections
    for key in entry.item_models():
        items = []
        for item in entry.value(key):
            if item.id in earlier:
                items.append(item.replacing(earlier[item.id]))
            else:
                items.append(item)
        values[key] = tuple(items)
    return entry.replacing(values)


def _undo_correction(correction: Correction, places: Places, rewound: dict[Place, Any]) -> Step:
    try:
        place = places.find(correction.target)
    except ValueError as error:
        return Step(correction, None, problem=str(error))
    problem = _problem_of_target(correction, place, places) or _problem_of_values(correction, place)
    if problem or not correction.has_was:
        return Step(correction, place, problem=problem)

    after = rewound[place] if place in rewound else places.value(place)
    raw_before = correction.was
    if correction.has_now:
        if not isinstance(after, str):
            problem = f"{place} is not text; give its whole earlier value as `was` alone"
            return Step(correction, place, problem=problem)
        try:
            raw_before = replace_passage(after, correction.now, correction.was)
        except ValueError as error:
            if _may_be_rewritten_freely(place):
                return _unplaced(correction, place, places.entry.id)
            return Step(correction, place, problem=f"in {place}, {error}. {_IF_EDITED_SINCE}")

    try:
        before = places.typed_as_it_was(place, raw_before)
    except ValueError as error:
        problem = f"`was` is not a value that {place} can hold: {error}"
        return Step(correction, place, problem=problem)
    return Step(correction, place, before=before, after=after, changed=True)


def _may_be_rewritten_freely(place: Place) -> bool:
    """Sections and the summary are not guarded, so a corrected passage in one may be lost."""
    return place.is_section or place.field == "summary"


def _unplaced(correction: Correction, place: Place, entry: str) -> Step:
    fix = Fix(
        "Set",
        "Accept that the passage was rewritten",
        {"target": f"{entry}.allow.unplaced-correction", "value": "The passage was rewritten."},
    )
    passage = shorten(correction.now, 60)
    message = f"“{passage}” no longer stands once in {place}; put it back, or to accept that"
    return Step(correction, place, problem=with_fix(message, fix), unplaced=True, fix=fix)


def _problem_of_target(correction: Correction, place: Place, places: Places) -> str:
    """What is wrong with its target or its date. Empty if nothing is."""
    # An empty kind or date is reported by the schema, or is allowed in a draft.
    if place == WHOLE_ENTRY and correction.kind not in ("withdrawal", ""):
        return "`target` is missing; only a withdrawal of the whole entry leaves it out"
    if not correction.date:
        return ""
    written = places.date(place)
    if correction.date < written:
        cure = "mend one of the dates"
        return f"it is dated {correction.date}, before its target ({written}); {cure}"
    target = places.items.get(place.name)
    if isinstance(target, Correction) and target.order >= correction.order:
        return f"its target {place} is not an earlier correction; name one that comes before it"
    return ""


def _problem_of_values(correction: Correction, place: Place) -> str:
    """What is wrong with its `was` and `now`. Empty if nothing is."""
    if correction.has_now and not correction.has_was:
        cure = "give the earlier passage, with its neighbouring words for an insertion"
        return f"it has `now` but no `was`; {cure}"
    if correction.has_was and not place.holds_value:
        cure = "or leave `was` out for a remark"
        return f"`was` needs a field or a section as target, such as C1.statement; {cure}"
    if correction.has_now and not (has_words(correction.was) and has_words(correction.now)):
        cure = "record an insertion or deletion with its neighbouring words"
        return f"`was` and `now` must both hold words; {cure}"
    if isinstance(correction.was, str) and not has_words(correction.was):
        return "`was` is empty; write the earlier value, or null if there was none"
    return ""
