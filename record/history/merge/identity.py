"""Knowing an entry or item again after a merge has given it another number: by what it said when it was written."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise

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
_WORD_PAIRS = 12


def changed_entries(old: Snapshot, new: Snapshot) -> list[str]:
    """Those of the first that the second lacks, or holds with other bytes or in another file."""
    others = new.by_id
    changed = (
        name
        for name, one in old.by_id.items()
        if name not in others or (one.digest, one.path) != (others[name].digest, others[name].path)
    )
    return sorted(changed, key=ids.sort_key)


def items_of(record: Snapshot, entry: str) -> list[str]:
    return [f"{entry}.{name}" for name in record.outlines[entry].items]


def successors(old: Snapshot, new: Snapshot, *, renumbered: bool) -> dict[str, str]:
    """What each changed entry, and each item in one, has become. What is gone is left out."""
    before, after = changed_entries(old, new), changed_entries(new, old)
    # An alias of an entry that was there already marks a combination, and no renaming.
    usual = {
        name: now
        for name in before
        if (now := new.resolve(name)) and (now == name or now not in old.by_id)
    }
    entries = _assigned(old, new, before, after, usual) if renumbered else usual
    found = dict(entries)
    for name, successor in entries.items():
        items = {
            ref: now
            for ref in items_of(old, name)
            if (now := new.resolve(f"{successor}.{ids.name_of(ref)}"))
        }
        found |= (
            _assigned(old, new, items_of(old, name), items_of(new, successor), items)
            if renumbered
            else items
        )
    return found


def are_one_thing(first: Snapshot, second: Snapshot, ref: str) -> bool:
    """Whether two sides that both added this id added the same thing, as after a squash or a cherry-pick."""
    if first.date_of(ref) != second.date_of(ref) or _core(first, ref) != _core(second, ref):
        return False
    mine, theirs = features(first, ref), features(second, ref)
    if mine == theirs or CORRECTION.names(ref):
        return mine == theirs
    holder = _at_birth(first, ids.entry_of(ref)).items.get(ids.name_of(ref))
    if holder:
        return any(holder.value(spec.name) for spec in holder.fields_with(MAIN))
    shared = {_core(first, one) for one in items_of(first, ref)} & {
        _core(second, one) for one in items_of(second, ref)
    }
    return bool(shared or first.outlines[ref].title)


def likeness(first: Features, second: Features) -> float:
    """From 0 to 1, and 0 unless one holds most of the other."""
    shared = len(first & second)
    return shared / len(first | second) if shared >= ALIKE * min(len(first), len(second)) else 0


@derived
def features(record: Snapshot, ref: str) -> Features:
    """No id is among them. A link counts by what it names."""
    entry, places = ids.entry_of(ref), _at_birth(record, ids.entry_of(ref))
    holder = places.items.get(ids.name_of(ref), places.entry)
    found: set[Hashable] = {_core(record, ref), ("date", record.date_of(ref)), ("by", holder.by)}
    for field, refs in holder.references():
        named = record.resolve_all(ids.whole(one, entry) for one in refs if field != "unaware_of")
        found.update((field, _core(record, one)) for one in named)
    texts = {spec.name: as_text(holder.value(spec.name)) for spec in _own_fields(holder)}
    if isinstance(holder, Entry):
        found.update(_core(record, one) for one in items_of(record, entry))
        texts |= holder.sections
    if isinstance(holder, Correction) and (place := places.found(holder.target)):
        found.add((place.field, _core(record, ids.within(entry, place.name))))
    return frozenset(
        found.union(*(_of_text(record, name, text) for name, text in texts.items() if text))
    )


def _assigned(
    old: Snapshot, new: Snapshot, before: list[str], after: list[str], usual: dict[str, str]
) -> dict[str, str]:
    """Each keeps its id, unless something under another id is more like it."""

    def kept(ref: str, other: str) -> tuple[float, int]:
        mine, theirs = features(old, ref), features(new, other)
        return len(mine & theirs) / len(mine), -len(theirs - mine)

    found = {ref: now for ref, now in usual.items() if kept(ref, now)[0] == 1}
    taken, pairs = set(found.values()), []
    for ref in (one for one in before if one not in found):
        least = kept(ref, usual[ref])[0] if ref in usual else 0
        for other in (
            one for one in after if one not in taken and new.kind_name(one) == old.kind_name(ref)
        ):
            score = kept(ref, other)
            if other == usual.get(ref) or (score[0] > least and score[0] >= ALIKE):
                pairs.append((score, ref, other))
    for _, ref, other in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if ref not in found and other not in taken:
            found[ref] = other
            taken.add(other)
    return found


@derived
def _at_birth(record: Snapshot, entry: str) -> Places:
    present = record.entry(entry)
    return Places(undo(present, trace(present)))


@derived
def _core(record: Snapshot, ref: str) -> Hashable:
    """What the guard lets nobody change, and the title or chief text."""
    entry, name = ids.entry_of(ref), ids.name_of(ref)
    places = _at_birth(record, entry)
    holder = places.items.get(name, places.entry)
    if name and name not in places.items:
        return name
    if isinstance(holder, Correction):
        return holder.date, holder.kind, _without_ids(record, holder.why)
    fields = (
        spec for spec in _own_fields(holder) if spec.has(GUARDED | MAIN) or spec.name == "title"
    )
    values = tuple(_without_ids(record, as_text(holder.value(spec.name))) for spec in fields)
    work = record.work_of(entry) if not name else None
    return (
        record.kind_name(ref),
        record.date_of(ref),
        holder.by,
        values,
        work and _core(record, work),
    )


def _own_fields(holder: Model) -> Iterable[FieldSpec]:
    return (
        one
        for one in holder.fields().values()
        if not one.has(FIXED | PLACE) and not holder.link_field_of(one.name)
    )


def _of_text(record: Snapshot, name: str, text: str) -> Iterator[Hashable]:
    """A text weighs more than a word, and is still half known after a small edit."""
    plain = _without_ids(record, text)
    yield name, plain
    yield from ((name, pair) for pair in pairwise(plain.split(None, _WORD_PAIRS + 1)[:_WORD_PAIRS]))


def _without_ids(record: Snapshot, text: str) -> str:
    text = collapse(text)
    for start, end in reversed(mentions.spans_in_text(text, record.registry.prefixes)):
        text = f"{text[:start]}§{text[end:]}"
    return text
