"""Merging one file that both sides changed."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from record.engine.entryfile import read_document, read_entry
from record.history.merge.replay import Past, Pasts, as_plain_data, replay
from record.history.merge.values import Merged, agreed, mean_the_same, meaning, merged_value
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Correction, Review
from record.model.kinds import CORRECTION
from record.model.places import Place, Places
from record.model.registry import Registry
from record.model.settings import Settings
from record.model.traits import ATOMIC, FIXED
from record.syntax.weave import IdPath, reconciled, woven
from record.text.plain import as_list, collapse, shorten

# A file's bytes in the base, if it is there, on our side and on theirs.
Versions = tuple[bytes | None, bytes, bytes]

# These fields tell a review from the others, since it has no id.
_REVIEW_IDENTITY = ("date", "by", "target", "of")


class Conflict(NamedTuple):
    # The keys that lead to the value, with the identity of each element of a list.
    path: IdPath
    value: Merged
    # What our side and theirs gave as the reason for the change.
    reasons: tuple[str, str]


@dataclass
class MergedFile:
    # This has our words wherever there is a conflict.
    data: bytes
    conflicts: list[Conflict] = field(default_factory=list)


class _Outcome(NamedTuple):
    """A merged value, with each side's reason for its change if that is known."""

    value: Merged
    reasons: tuple[str, str] = ("", "")


def identity(element: Any) -> str:
    """What tells an element of a list from the others, however it is edited."""
    if isinstance(element, dict):
        if item_id := ids.item_id(str(element.get("id", ""))):
            return item_id
        is_review = "why" in element and element.keys() <= Review.fields().keys()
        if is_review:
            element = {key: element.get(key, "") for key in _REVIEW_IDENTITY}
    return json.dumps(meaning(element), sort_keys=True)


def merge_settings(path: str, versions: Versions) -> MergedFile:
    return _merge_file(path, versions, Settings, replayed={})


def merge_entry(path: str, versions: Versions, registry: Registry) -> MergedFile:
    """The three versions must already agree on ids."""
    base_data, our_data, their_data = versions
    base = read_entry(base_data, registry).entry if base_data else None
    ours = read_entry(our_data, registry).entry
    theirs = read_entry(their_data, registry).entry
    assert ours and theirs
    return _merge_file(path, versions, type(ours), _replay_corrections(base, ours, theirs))


def _merge_file(
    path: str, versions: Versions, model: type[Model], replayed: dict[IdPath, _Outcome]
) -> MergedFile:
    """Merge the values and the text separately, and then make the text say those values.

    That keeps both sides' comments and layout.
    """
    base, ours, theirs = map(_values_in, versions)
    merger = _Merger(replayed)
    values = merger.mapping((), model, base, ours, theirs)
    text = woven(versions, identity)
    return MergedFile(reconciled(path, text, values, versions, identity), merger.conflicts)


def _values_in(data: bytes | None) -> Any:
    if not data:
        return {}
    root = read_document(data).root
    if not root:
        return {}
    return root.data


def _replay_corrections(base: Entry | None, ours: Entry, theirs: Entry) -> dict[IdPath, _Outcome]:
    """For each corrected place that both sides touched, its value and each `was` and `now`."""
    base_pasts = Pasts(base) if base else None
    our_pasts = Pasts(ours)
    their_pasts = Pasts(theirs)
    places = Places(ours)
    outcomes = {}
    for place in our_pasts.corrected_places() | their_pasts.corrected_places():
        base_past = base_pasts.of(place) if base_pasts else None
        our_past = our_pasts.of(place)
        their_past = their_pasts.of(place)
        if not our_past or not their_past:
            continue
        if _is_untouched(base_past, our_past) or _is_untouched(base_past, their_past):
            continue
        merge = partial(_merged_field, places.spec(place), is_section=place.is_section)
        replayed = replay(base_past, our_past, their_past, merge)
        reasons = (_reasons(base_past, our_past), _reasons(base_past, their_past))
        outcomes[_path_of(places, place)] = _Outcome(replayed.value, reasons)
        for name, change in replayed.changes.items():
            for key in Correction.NEVER_EMPTY:
                outcomes[CORRECTION.key, name, key] = _Outcome(agreed(change.get(key, "")))
    return outcomes


def _is_untouched(base: Past | None, side: Past) -> bool:
    """Whether a side has the base's value and corrections."""
    if not base or meaning(base.last) != meaning(side.last):
        return False
    return _earlier_values(base) == _earlier_values(side)


def _earlier_values(past: Past) -> list[tuple[str, Any]]:
    return [(step.correction.id, meaning(as_plain_data(step.before))) for step in past.steps]


def _reasons(base: Past | None, side: Past) -> str:
    """A side's new corrections of a place, in words."""
    known = base.correction_ids() if base else set()
    reasons = []
    for step in side.steps:
        correction = step.correction
        if correction.id not in known:
            why = shorten(collapse(correction.why), 200)
            reasons.append(f"{correction.id}, {correction.kind}, {correction.date}: {why}")
    return "; ".join(reasons)


def _path_of(places: Places, place: Place) -> IdPath:
    if place.is_section:
        return ("sections", places.headings[place.name])
    if place.name:
        return (places.items[place.name].KIND.key, place.name, place.field)
    return (place.field,)


def _merged_field(
    spec: FieldSpec | None, base: Any, ours: Any, theirs: Any, *, is_section: bool = False
) -> Merged:
    """Merge a value as its field declares. One with no declaration is merged as it looks."""
    if not spec:
        is_list = isinstance(ours, list) or isinstance(theirs, list)
        return merged_value(base, ours, theirs, is_list=is_list, is_text=True)
    is_text = is_section or not spec.has(ATOMIC | FIXED)
    return merged_value(base, ours, theirs, is_list=spec.is_list, is_text=is_text)


class _Merger:
    """Merges three trees of values, and gathers the conflicts. A missing value is ""."""

    def __init__(self, replayed: dict[IdPath, _Outcome]) -> None:
        # The values that replaying the corrections has already decided.
        self._replayed = replayed
        self.conflicts: list[Conflict] = []

    def mapping(
        self, path: IdPath, model: type[Model] | None, base: Any, ours: Any, theirs: Any
    ) -> dict[str, Any]:
        base, ours, theirs = map(_as_mapping, (base, ours, theirs))
        fields = model.fields() if model else {}
        replayed_keys = [inner[-1] for inner in self._replayed if inner[:-1] == path]
        merged = {}
        for key in dict.fromkeys([*ours, *theirs, *replayed_keys]):
            values = [side.get(key, "") for side in (base, ours, theirs)]
            value = self._value((*path, key), fields.get(key), *values)
            if value not in ("", [], {}):
                merged[key] = value
            elif key not in replayed_keys and not _was_removed(key, base, ours, theirs):
                # In the settings, a name with nothing after it declares something.
                merged[key] = value
        return merged

    def _value(
        self, path: IdPath, spec: FieldSpec | None, base: Any, ours: Any, theirs: Any
    ) -> Any:
        if path in self._replayed:
            return self._noting_a_conflict(path, self._replayed[path])
        if ours == theirs and not self._has_replayed_within(path):
            return ours
        if spec and spec.element and spec.has(FIXED):
            return self._elements(path, spec.element, base, ours, theirs)
        is_list_field = spec is not None and spec.is_list
        if not is_list_field and _are_mappings(base, ours, theirs):
            if path[-1] == "accepted":
                # An acceptance is one act, so its fields are not mixed. Ours stands.
                return ours or theirs
            return self.mapping(path, None, base, ours, theirs)
        if spec and spec.name == "origin":
            return _merged_origin(base, ours, theirs)
        return self._noting_a_conflict(path, _Outcome(_merged_field(spec, base, ours, theirs)))

    def _elements(
        self, path: IdPath, model: type[Model], base: Any, ours: Any, theirs: Any
    ) -> list[Any]:
        """Merge a list of items. What one side removed and the other changed is kept."""
        base, ours, theirs = map(_by_identity, (base, ours, theirs))
        merged = []
        for name in dict.fromkeys([*ours, *theirs]):
            in_base = base.get(name)
            in_ours = ours.get(name)
            in_theirs = theirs.get(name)
            if in_ours and in_theirs:
                merged.append(self.mapping((*path, name), model, in_base, in_ours, in_theirs))
                continue
            only = in_ours or in_theirs
            if not mean_the_same(in_base, only):
                # It is merged with itself, since replaying may have rewritten some of it.
                merged.append(self.mapping((*path, name), model, only, only, only))
        return merged

    def _has_replayed_within(self, path: IdPath) -> bool:
        return any(inner[: len(path)] == path for inner in self._replayed)

    def _noting_a_conflict(self, path: IdPath, outcome: _Outcome) -> Any:
        """Return our variant of the value, and note it if theirs differs."""
        if outcome.value.is_conflict:
            self.conflicts.append(Conflict(path, outcome.value, outcome.reasons))
        return outcome.value.ours


def _as_mapping(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    return {}


def _are_mappings(base: Any, ours: Any, theirs: Any) -> bool:
    """Whether each is a mapping or is missing, and at least one side has something."""
    if not ours and not theirs:
        return False
    return all(isinstance(value, dict) or value == "" for value in (base, ours, theirs))


def _was_removed(key: str, base: Any, ours: Any, theirs: Any) -> bool:
    return key in base and not (key in ours and key in theirs)


def _by_identity(elements: Any) -> dict[str, Any]:
    return {identity(element): element for element in as_list(elements) if element != ""}


def _merged_origin(base: Any, ours: Any, theirs: Any) -> str:
    """An origin is a list of marks with spaces between them, and is merged as a list."""
    marks = [str(origin).split() for origin in (base, ours, theirs)]
    return " ".join(merged_value(*marks, is_list=True).ours)
