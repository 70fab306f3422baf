"""Knowing an entry or item again after a merge has given it another number.

It is known by what it said when it was written, so no file needs a hidden id. Its *core* is what
the guard lets nobody change. Its *features* are the core and everything else that it said.
"""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived
from record.model import ids, mentions
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Correction
from record.model.kinds import CORRECTION
from record.model.places import Places
from record.model.traits import FIXED, GUARDED, MAIN, PLACE
from record.model.undo import trace, undo
from record.text.plain import as_text, collapse

Features = frozenset[Hashable]

# The share of its features that a thing must keep, to be known under another number.
ALIKE = 0.7
# The pairs of neighbouring words among this many first words of a text are features.
_OPENING_WORDS = 12


class _Score(NamedTuple):
    """How well a new thing matches an old one. A greater score is a better match."""

    # The share of the old features that the new thing has.
    share_kept: float
    # Minus the number of features that only the new thing has.
    closeness: int


class _Match(NamedTuple):
    score: _Score
    old: str
    new: str


def changed_entries(old: Snapshot, new: Snapshot) -> list[str]:
    """The entries of `old` that `new` lacks, or holds with other bytes or in another file."""
    changed = []
    for name, source in old.by_id.items():
        other = new.by_id.get(name)
        if not other or other.digest != source.digest or other.path != source.path:
            changed.append(name)
    return sorted(changed, key=ids.sort_key)


def items_of(record: Snapshot, entry: str) -> list[str]:
    return [f"{entry}.{name}" for name in record.outlines[entry].items]


def successors(old: Snapshot, new: Snapshot, *, renumbered: bool) -> dict[str, str]:
    """What each changed entry, and each item in one, has become. What is gone is left out.

    With `renumbered`, a merge may lie between the two, so an id proves nothing.
    """
    changed = changed_entries(old, new)
    entries = _entries_by_id(old, new, changed)
    if renumbered:
        entries = _matched(old, new, changed, changed_entries(new, old), by_id=entries)
    became = dict(entries)
    for entry, successor in entries.items():
        old_items = items_of(old, entry)
        items = _items_by_id(new, old_items, successor)
        if renumbered:
            items = _matched(old, new, old_items, items_of(new, successor), by_id=items)
        became |= items
    return became


def are_one_thing(first: Snapshot, second: Snapshot, ref: str) -> bool:
    """Whether two sides that both added this id added the same thing, as by a cherry-pick."""
    if first.date_of(ref) != second.date_of(ref) or _core(first, ref) != _core(second, ref):
        return False
    if features(first, ref) == features(second, ref):
        return True
    if CORRECTION.names(ref):
        return False
    # They differ in something that may be edited, so equal cores count only if they say enough.
    item = _as_first_written(first, ids.entry_of(ref)).items.get(ids.name_of(ref))
    if item:
        return any(item.value(spec.name) for spec in item.fields_with(MAIN))
    if first.outlines[ref].title:
        return True
    return not _cores_of_items(first, ref).isdisjoint(_cores_of_items(second, ref))


def likeness(first: Features, second: Features) -> float:
    """From 0 to 1. It is 0 unless one holds most of the other."""
    shared = len(first & second)
    if shared < ALIKE * min(len(first), len(second)):
        return 0
    return shared / len(first | second)


@derived
def features(record: Snapshot, ref: str) -> Features:
    """No id is among them. A link counts by the core of what it names."""
    entry = ids.entry_of(ref)
    places = _as_first_written(record, entry)
    holder = places.items.get(ids.name_of(ref), places.entry)
    gathered: set[Hashable] = {_core(record, ref), ("date", record.date_of(ref)), ("by", holder.by)}
    gathered.update(_link_features(record, entry, holder))

    texts = {spec.name: as_text(holder.value(spec.name)) for spec in _fields_without_ids(holder)}
    if isinstance(holder, Entry):
        gathered |= _cores_of_items(record, entry)
        texts |= holder.sections
    for name, text in texts.items():
        if text:
            gathered.update(_text_features(record, name, text))

    if isinstance(holder, Correction):
        target = places.find_or_none(holder.target)
        if target:
            gathered.add((target.field, _core(record, ids.within(entry, target.name))))
    return frozenset(gathered)


def _entries_by_id(old: Snapshot, new: Snapshot, entries: list[str]) -> dict[str, str]:
    """What answers to each entry's id in `new`."""
    became = {}
    for entry in entries:
        successor = new.resolve(entry)
        # An alias of an entry that was there already marks a combination, and not a rename.
        was_combined = successor != entry and successor in old.by_id
        if successor and not was_combined:
            became[entry] = successor
    return became


def _items_by_id(new: Snapshot, old_items: list[str], entry: str) -> dict[str, str]:
    """The item with the same name as each old one, in this entry of `new`."""
    became = {}
    for ref in old_items:
        if successor := new.resolve(f"{entry}.{ids.name_of(ref)}"):
            became[ref] = successor
    return became


def _matched(
    old: Snapshot, new: Snapshot, old_refs: list[str], new_refs: list[str], *, by_id: dict[str, str]
) -> dict[str, str]:
    """Each thing goes with the one that has its id, unless another is more like it."""
    became = {}
    for ref, namesake in by_id.items():
        if _score(old, ref, new, namesake).share_kept == 1:
            became[ref] = namesake
    taken = set(became.values())

    free = [ref for ref in new_refs if ref not in taken]
    matches = []
    for ref in old_refs:
        if ref not in became:
            matches += _possible_matches(old, ref, new, free, namesake=by_id.get(ref))
    for match in sorted(matches, key=lambda match: match.score, reverse=True):
        if match.old not in became and match.new not in taken:
            became[match.old] = match.new
            taken.add(match.new)
    return became


def _possible_matches(
    old: Snapshot, ref: str, new: Snapshot, candidates: list[str], *, namesake: str | None
) -> list[_Match]:
    """The candidate with the same id, and those that are alike enough and better than it."""
    to_beat = 0.0
    if namesake:
        to_beat = _score(old, ref, new, namesake).share_kept
    matches = []
    for candidate in candidates:
        if new.kind_name(candidate) != old.kind_name(ref):
            continue
        score = _score(old, ref, new, candidate)
        is_better = score.share_kept > to_beat and score.share_kept >= ALIKE
        if is_better or candidate == namesake:
            matches.append(_Match(score, ref, candidate))
    return matches


def _score(old: Snapshot, old_ref: str, new: Snapshot, new_ref: str) -> _Score:
    old_features = features(old, old_ref)
    new_features = features(new, new_ref)
    share_kept = len(old_features & new_features) / len(old_features)
    return _Score(share_kept, closeness=-len(new_features - old_features))


@derived
def _as_first_written(record: Snapshot, entry: str) -> Places:
    present = record.entry(entry)
    return Places(undo(present, trace(present)))


@derived
def _core(record: Snapshot, ref: str) -> Hashable:
    """What the guard lets nobody change, with the title or chief text. A section's is its name."""
    entry = ids.entry_of(ref)
    name = ids.name_of(ref)
    places = _as_first_written(record, entry)
    if name and name not in places.items:
        return name
    holder = places.items.get(name, places.entry)
    if isinstance(holder, Correction):
        return holder.date, holder.kind, without_ids(record, holder.why)

    values = []
    for spec in _fields_without_ids(holder):
        if spec.has(GUARDED | MAIN) or spec.name == "title":
            values.append(without_ids(record, as_text(holder.value(spec.name))))
    # A note has no title, and is known by the work that it is about.
    work = None if name else record.work_of(entry)
    work_core = _core(record, work) if work else None
    return record.kind_name(ref), record.date_of(ref), holder.by, tuple(values), work_core


def _cores_of_items(record: Snapshot, entry: str) -> set[Hashable]:
    return {_core(record, ref) for ref in items_of(record, entry)}


def _fields_without_ids(holder: Model) -> Iterator[FieldSpec]:
    for spec in holder.fields().values():
        if not spec.has(FIXED | PLACE) and not holder.link_field_of(spec.name):
            yield spec


def _link_features(record: Snapshot, entry: str, holder: Model) -> Iterator[Hashable]:
    for field, refs in holder.references():
        # Merges write this field, so it says nothing of how the thing began.
        if field == "unaware_of":
            continue
        for target in record.resolve_all(ids.whole(ref, entry) for ref in refs):
            yield field, _core(record, target)


def _text_features(record: Snapshot, field: str, text: str) -> Iterator[Hashable]:
    """A text gives several, so it weighs more than a word and is half known after a small edit."""
    plain = without_ids(record, text)
    yield field, plain
    opening = plain.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS]
    for neighbours in pairwise(opening):
        yield field, neighbours


def without_ids(record: Snapshot, text: str) -> str:
    """The text on one line, with the same sign for every id that it mentions."""
    text = collapse(text)
    for start, end in reversed(mentions.spans_in_text(text, record.registry.prefixes)):
        text = f"{text[:start]}§{text[end:]}"
    return text
