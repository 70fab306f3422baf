"""Merging one file that both sides changed."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from record.engine.entryfile import read_document, read_entry
from record.history.merge.replay import Past, pasts_in, raw, replay
from record.history.merge.values import Merged, meaning, merged_value, same
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Correction, Review
from record.model.kinds import CORRECTION
from record.model.places import Place, Places
from record.model.registry import Registry
from record.model.settings import Settings
from record.model.traits import ATOMIC, FIXED
from record.model.undo import trace
from record.syntax.weave import IdPath, reconciled, woven
from record.text.plain import as_list, collapse, shorten


class Conflict(NamedTuple):
    # Keys, with the identity of each element of a list.
    path: IdPath
    value: Merged
    # What each side gave as its reason.
    reasons: tuple[str, str]


@dataclass
class MergedFile:
    """`data` has our words wherever there is a conflict."""

    data: bytes
    conflicts: list[Conflict] = field(default_factory=list)


def identity(element: Any) -> str:
    """What tells an element of a list from the others, however it is edited."""
    if isinstance(element, dict) and (name := ids.item_id(str(element.get("id", "")))):
        return name
    if isinstance(element, dict) and element.keys() <= Review.fields().keys() and "why" in element:
        element = {key: element.get(key, "") for key in ("date", "by", "target", "of")}
    return json.dumps(meaning(element), sort_keys=True)


def merge_settings(path: str, versions: tuple[bytes | None, bytes, bytes]) -> MergedFile:
    merger = _Merger({})
    return merger.file(path, versions, merger.mapping((), Settings, *map(_data, versions)))


def merge_entry(
    path: str, versions: tuple[bytes | None, bytes, bytes], registry: Registry
) -> MergedFile:
    """The three versions already agree on ids."""
    base, ours, theirs = (read_entry(data, registry).entry if data else None for data in versions)
    assert ours and theirs
    merger = _Merger(_replayed(base, ours, theirs))
    return merger.file(path, versions, merger.mapping((), type(ours), *map(_data, versions)))


class _Settled(NamedTuple):
    value: Merged
    reasons: tuple[str, str] = ("", "")


def _replayed(base: Entry | None, ours: Entry, theirs: Entry) -> dict[IdPath, _Settled]:
    """The values, and the corrections' `was` and `now`, of each corrected place that both sides touched."""
    pasts, places, settled = [pasts_in(entry) for entry in (base, ours, theirs)], Places(ours), {}
    for place in {
        step.place
        for entry in (ours, theirs)
        for step in trace(entry)
        if step.changed and step.place
    }:
        before, mine, others = (past(place) for past in pasts)
        if not mine or not others or any(_story(before) == _story(one) for one in (mine, others)):
            continue
        done = replay(
            before, mine, others, partial(_merged_by_spec, places.spec(place), place.is_section)
        )
        reasons = _reasons(before, mine), _reasons(before, others)
        settled[_path_of(places, place)] = _Settled(done.value, reasons)
        for name, change in done.changes.items():
            for key in Correction.NEVER_EMPTY:
                value = change.get(key, "")
                settled[CORRECTION.key, name, key] = _Settled(Merged(value, value))
    return settled


def _story(past: Past | None) -> object:
    steps = [(step.correction.id, meaning(raw(step.before))) for step in past.steps] if past else []
    return meaning(past.last) if past else None, steps


def _reasons(base: Past | None, side: Past) -> str:
    known = {step.correction.id for step in base.steps} if base else set()
    new = (step.correction for step in side.steps if step.correction.id not in known)
    return "; ".join(
        f"{one.id}, {one.kind}, {one.date}: {shorten(collapse(one.why), 200)}" for one in new
    )


def _path_of(places: Places, place: Place) -> IdPath:
    if place.is_section:
        return "sections", places.headings[place.name]
    return (
        (places.items[place.name].KIND.key, place.name, place.field)
        if place.name
        else (place.field,)
    )


def _merged_by_spec(
    spec: FieldSpec | None, is_text: bool, base: Any, ours: Any, theirs: Any
) -> Merged:
    is_text = is_text or not spec or not spec.has(ATOMIC | FIXED)
    return merged_value(base, ours, theirs, is_list=bool(spec and spec.is_list), is_text=is_text)


class _Merger:
    def __init__(self, settled: dict[IdPath, _Settled]) -> None:
        self.settled, self.conflicts = settled, list[Conflict]()

    def file(
        self, path: str, versions: tuple[bytes | None, bytes, bytes], intended: dict[str, Any]
    ) -> MergedFile:
        return MergedFile(
            reconciled(path, woven(versions, identity), intended, versions, identity),
            self.conflicts,
        )

    def mapping(
        self, path: IdPath, model: type[Model] | None, base: Any, ours: Any, theirs: Any
    ) -> dict[str, Any]:
        base, ours, theirs = (
            side if isinstance(side, dict) else {} for side in (base, ours, theirs)
        )
        settled_here = (one[-1] for one in self.settled if one[:-1] == path)
        fields, found = model.fields() if model else {}, {}
        for key in dict.fromkeys([*ours, *theirs, *settled_here]):
            values = base.get(key, ""), ours.get(key, ""), theirs.get(key, "")
            value = self._value((*path, key), fields.get(key), *values)
            # In the settings, a name with nothing after it declares something.
            is_bare_name = key in (ours.keys() & theirs.keys()) | (
                (ours.keys() | theirs.keys()) - base.keys()
            )
            if value not in ("", [], {}) or (is_bare_name and (*path, key) not in self.settled):
                found[key] = value
        return found

    def _value(
        self, path: IdPath, spec: FieldSpec | None, base: Any, ours: Any, theirs: Any
    ) -> Any:
        if ours == theirs and not any(one[: len(path)] == path for one in self.settled):
            return ours
        if path in self.settled:
            value, reasons = self.settled[path]
        elif spec and spec.element and spec.has(FIXED):
            return self._elements(path, spec.element, base, ours, theirs)
        elif (
            not (spec and spec.is_list)
            and all(isinstance(one, dict) or one == "" for one in (base, ours, theirs))
            and (ours or theirs)
        ):
            # An acceptance is one act, and the first side's stands.
            return (
                ours or theirs
                if path[-1] == "accepted"
                else self.mapping(path, None, base, ours, theirs)
            )
        elif spec and spec.name == "origin":
            words = merged_value(
                *(str(one).split() for one in (base, ours, theirs)), is_list=True
            ).ours
            return " ".join(words)
        else:
            is_list = spec.is_list if spec else any(isinstance(one, list) for one in (ours, theirs))
            value = (
                merged_value(base, ours, theirs, is_list=True)
                if is_list
                else _merged_by_spec(spec, False, base, ours, theirs)
            )
            reasons = "", ""
        if value.is_conflict:
            self.conflicts.append(Conflict(path, value, reasons))
        return value.ours

    def _elements(self, path: IdPath, model: type[Model], *sides: Any) -> list[Any]:
        """What one side removed and the other changed is kept."""
        base, ours, theirs = (
            {identity(one): one for one in as_list(side) if one != ""} for side in sides
        )
        found = []
        for name in dict.fromkeys([*ours, *theirs]):
            mine, others = ours.get(name), theirs.get(name)
            if mine and others:
                found.append(self.mapping((*path, name), model, base.get(name), mine, others))
            elif not same(base.get(name), only := mine or others):
                found.append(self.mapping((*path, name), model, only, only, only))
        return found


def _data(data: bytes | None) -> Any:
    root = read_document(data).root if data else None
    return root.data if root else {}
