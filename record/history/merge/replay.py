"""Replaying both sides' corrections of one place in order of date and number, so that each past day is right."""

from collections.abc import Callable
from typing import Any, NamedTuple

from record.history.merge.values import Merged, same
from record.history.passages import change_between
from record.model.base import Model
from record.model.entries import Entry
from record.model.places import Place, Places
from record.model.undo import Step, replace_passage, trace


class Past(NamedTuple):
    """One side's story of a place."""

    first: Any
    # Oldest first.
    steps: list[Step]
    last: Any


class Replayed(NamedTuple):
    value: Merged
    # By correction: its `was` and `now`, where they must be rewritten. Empty, where it is now a remark.
    changes: dict[str, dict[str, Any]]


def pasts_in(entry: Entry | None) -> Callable[[Place], Past | None]:
    if not entry:
        return lambda _: None
    places, steps = Places(entry), dict[Place | None, list[Step]]()
    for step in reversed(trace(entry)):
        if step.changed:
            steps.setdefault(step.place, []).append(step)

    def past(place: Place) -> Past | None:
        if places.found(str(place)) != place:
            return None
        value, own = raw(places.value(place)), steps.get(place, [])
        return Past(raw(own[0].before) if own else value, own, value)

    return past


def replay(
    base: Past | None, ours: Past, theirs: Past, merge: Callable[[Any, Any, Any], Merged]
) -> Replayed:
    """In a conflict the last correction gives only `was`, and so records whatever value is settled on."""
    base = base or Past(ours.first, [], ours.first)
    dropped = {step.correction.id for step in base.steps} - _ids(ours).intersection(_ids(theirs))
    by_id = {step.correction.id: step for past in (theirs, ours, base) for step in past.steps}
    written = {
        step.correction.id: step.correction for past in (theirs, ours) for step in past.steps
    }
    steps = sorted(
        (one for name, one in by_id.items() if name not in dropped),
        key=lambda one: one.correction.order,
    )
    start = merge(base.first, ours.first, theirs.first)
    values, is_smooth = [start.ours], not start.is_conflict
    for step in steps:
        result = merge(raw(step.before), values[-1], raw(step.after))
        values.append(result.theirs)
        is_smooth &= not result.is_conflict
    final = merge(base.last, ours.last, theirs.last)
    if is_smooth and (final.is_conflict or same(final.ours, values[-1])):
        final = Merged(values[-1], values[-1])
    values[-1] = final.ours
    changes = {}
    for step, before, after in zip(steps, values, values[1:], strict=False):
        name = step.correction.id
        if step is steps[-1] and final.is_conflict:
            changes[name] = {"was": before or None}
        elif same(before, after):
            changes[name] = {}
        elif not written[name].has_now:
            changes[name] = {"was": before or None}
        elif _leads_back(after, written[name].was, written[name].now, before):
            changes[name] = {"was": written[name].was, "now": written[name].now}
        else:
            changes[name] = change_between(before, after)
    return Replayed(final, changes)


def raw(value: Any) -> Any:
    """A typed value, as YAML would give it."""
    if isinstance(value, Model):
        return raw(value.model_dump(exclude_defaults=True))
    if isinstance(value, dict):
        return {key: raw(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return list(map(raw, value))
    return "true" * value if isinstance(value, bool) else value


def _ids(past: Past) -> set[str]:
    return {step.correction.id for step in past.steps}


def _leads_back(after: str, was: str, now: str, before: str) -> bool:
    try:
        return same(replace_passage(after, now, was), before)
    except ValueError:
        return False
