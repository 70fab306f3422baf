"""Replaying both sides' corrections of one place, so that each past day is right after a merge."""

from collections.abc import Callable
from typing import Any, NamedTuple

from record.history.merge.values import Merged, agreed, mean_the_same
from record.history.passages import change_between
from record.model.base import Model
from record.model.entries import Entry
from record.model.items import Correction
from record.model.places import Place, Places
from record.model.undo import Step, replace_passage, trace

# Merges a value, given how the base, our side and their side have it.
MergeValue = Callable[[Any, Any, Any], Merged]


class Past(NamedTuple):
    """The values that a place has had on one side, and the corrections between them."""

    first: Any
    # Oldest first.
    steps: list[Step]
    last: Any

    def correction_ids(self) -> set[str]:
        return {step.correction.id for step in self.steps}


class Replayed(NamedTuple):
    value: Merged
    # The `was` and `now` of each correction, by its id. One that has become a remark has neither.
    changes: dict[str, dict[str, Any]]


class Pasts:
    """The past of each place in one version of an entry."""

    def __init__(self, entry: Entry) -> None:
        self._places = Places(entry)
        self._steps: dict[Place | None, list[Step]] = {}
        for step in reversed(trace(entry)):
            if step.changed:
                self._steps.setdefault(step.place, []).append(step)

    def corrected_places(self) -> set[Place]:
        return {place for place in self._steps if place}

    def of(self, place: Place) -> Past | None:
        """None if this version has no such place."""
        if self._places.find_or_none(str(place)) != place:
            return None
        last = as_plain_data(self._places.value(place))
        steps = self._steps.get(place, [])
        first = as_plain_data(steps[0].before) if steps else last
        return Past(first, steps, last)


def replay(base: Past | None, ours: Past, theirs: Past, merge: MergeValue) -> Replayed:
    """Make the corrections of both sides in order of date and number, and restate each."""
    base = base or Past(ours.first, [], ours.first)
    steps = _steps_in_order(base, ours, theirs)

    start = merge(base.first, ours.first, theirs.first)
    # The value before the first step, and after each.
    values = [start.ours]
    had_a_conflict = start.is_conflict
    for step in steps:
        result = merge(as_plain_data(step.before), values[-1], as_plain_data(step.after))
        values.append(result.theirs)
        if result.is_conflict:
            had_a_conflict = True

    # The present values may hold edits that no correction records, so merge those directly too.
    final = merge(base.last, ours.last, theirs.last)
    if not had_a_conflict and (final.is_conflict or mean_the_same(final.ours, values[-1])):
        final = agreed(values[-1])
    values[-1] = final.ours

    as_written = {step.correction.id: step.correction for step in theirs.steps + ours.steps}
    changes = {}
    for index, step in enumerate(steps):
        name = step.correction.id
        before = values[index]
        if final.is_conflict and step is steps[-1]:
            # With `was` alone, it records whatever value the conflict is settled on.
            changes[name] = {"was": before or None}
        else:
            changes[name] = _restated(as_written[name], before, after=values[index + 1])
    return Replayed(final, changes)


def as_plain_data(value: Any) -> Any:
    """A typed value, as YAML would give it."""
    if isinstance(value, Model):
        return as_plain_data(value.model_dump(exclude_defaults=True))
    if isinstance(value, dict):
        return {key: as_plain_data(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain_data(element) for element in value]
    if value is True:
        return "true"
    if value is False:
        return ""
    return value


def _steps_in_order(base: Past, ours: Past, theirs: Past) -> list[Step]:
    """The steps of both sides, without those of the base that either side took out."""
    on_both_sides = ours.correction_ids() & theirs.correction_ids()
    dropped = base.correction_ids() - on_both_sides
    # Of a step that several have, the base's version is taken first, and then ours.
    by_id = {step.correction.id: step for step in theirs.steps + ours.steps + base.steps}
    steps = [step for name, step in by_id.items() if name not in dropped]
    return sorted(steps, key=lambda step: step.correction.order)


def _restated(correction: Correction, before: Any, *, after: Any) -> dict[str, Any]:
    """The `was` and `now` that lead from one value to the next, as near as may be to its own."""
    if mean_the_same(before, after):
        return {}
    if not correction.has_now:
        return {"was": before or None}
    if _leads_back(correction, before, after):
        return {"was": correction.was, "now": correction.now}
    return change_between(before, after)


def _leads_back(correction: Correction, before: str, after: str) -> bool:
    try:
        undone = replace_passage(after, correction.now, correction.was)
    except ValueError:
        return False
    return mean_the_same(undone, before)
