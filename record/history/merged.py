"""The guard's view of a merge: it is compared with the one that `record merge` would have made."""

from collections.abc import Iterator
from dataclasses import replace

from record.analysis.challenges import challenge_named
from record.analysis.links import links_from
from record.engine.entryfile import read_entry
from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.concurrency import missed_in_a_rebase
from record.history.guard import Breach, Edit
from record.history.merge.files import Conflict
from record.history.merge.identity import changed_entries, items_of, successors
from record.history.merge.numbering import BASE, OURS, THEIRS, next_free
from record.history.merge.records import Merge, files_with_unaware_of, is_named, merge_commits
from record.history.merge.renumbering import moved, renumbered
from record.history.revision import Committed, Pair, Revision, compared, follow_what_moved
from record.history.sameness import Sameness
from record.model import ids
from record.model.errors import RecordError
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import FIXED
from record.store.git import Git

# Checking a merge takes as long as making it, so no more than this many are checked in one run.
_MOST_MERGES = 50


def faults_of_merges(
    record: Snapshot, git: Git, earlier: list[list[str]], today: str
) -> list[Revision]:
    """The faults of the merge that git has begun, if any, and of these earlier merges.

    Each of `earlier` is a commit followed by its parents.
    """
    if len(earlier) > _MOST_MERGES:
        raise RecordError(
            f"at most {_MOST_MERGES} merges can be checked at once; compare with a later commit"
        )
    faults = []
    if merge_heads := git.merge_heads():
        merge = true_merge(git, [git.existing_commit("HEAD"), *merge_heads])
        faults += faults_of_a_merge(merge, record, today)
    for commit, *parents in earlier:
        merge = true_merge(git, parents)
        as_committed = load_tree(git, git.tree(commit))
        faults += _lasting_faults(merge, as_committed, record, today)
    return faults


def faults_of_rebases(record: Snapshot, baseline: Baseline) -> list[Revision]:
    """Each entry that lacks an `unaware_of` which a merge would have given it."""
    unaware = missed_in_a_rebase(record, baseline)
    same = Sameness(record)
    faults = []
    for path, data in files_with_unaware_of(record, unaware).items():
        source = record.files[path]
        file = read_entry(data, record.registry)
        expected = Committed(path, data, file, file.readable_entry())
        names = [ids.name_of(ref) for ref in unaware if ids.entry_of(ref) == source.id]
        edits = [Edit(Breach.CREDIT_ALTERED, Place(name, "unaware_of")) for name in names]
        fault = Revision(expected, expected.entry, source, edits, same)
        faults.append(replace(fault, in_a_merge=True, merge_is_over=True))
    return faults


def faults_of_a_merge(
    merge: Merge, record: Snapshot, today: str, *, later_merges: bool = False
) -> list[Revision]:
    """Where the record departs from the true merge. With `later_merges`, it has gone on since."""
    pairs, moves = pairs_across_merges(merge.record, record)
    same = Sameness(record)
    follow_what_moved(pairs, same)
    check = _MergeCheck(merge, moves, same)
    faults = []
    for pair in pairs:
        revision = compared(pair, pair.committed.entry, same, today, merging=later_merges)
        edits = check.without_excused(pair, [*check.losses(pair), *revision.edits])
        if edits:
            faults.append(replace(revision, edits=_first_for_each_place(edits), in_a_merge=True))
    return faults


def pairs_across_merges(old: Snapshot, record: Snapshot) -> tuple[list[Pair], dict[str, str]]:
    """Pair the entries of `old` with what they became, though merges may have renumbered them.

    Each old entry is rewritten under the present ids. Those ids are returned too, by the old ones.
    """
    became = successors(old, record, renumbered=True)
    changed = changed_entries(old, record)
    taken = set(became.values())
    for entry in changed:
        became |= _spare_ids_for_lost_items(old, entry, became, taken)
    became |= _spare_ids_for_lost_entries(old, record, changed, became)
    moves = {ref: new for ref, new in became.items() if new not in (ref, record.resolve(ref))}

    pairs = []
    for entry in [*changed, *_unchanged_entries_naming(old, moves, changed)]:
        successor = became.get(entry) or record.resolve(entry)
        source = record.by_id.get(successor or "")
        if old.outlines[entry].damaged or (source and source.outline.damaged):
            continue
        path, data = renumbered(old, entry, moves)
        file = read_entry(data, record.registry)
        if file.entry:
            pairs.append(Pair(Committed(path, data, file, file.entry), source))
    return pairs, moves


def _spare_ids_for_lost_entries(
    old: Snapshot, record: Snapshot, changed: list[str], became: dict[str, str]
) -> dict[str, str]:
    """An entry that is gone gets an unused id, if another has taken its own."""
    taken = set(became.values())
    used = [*old.names, *record.names]
    spare_ids = {}
    for entry in changed:
        if entry not in became and entry in taken:
            spare_ids[entry] = next_free(entry, used)
            used.append(spare_ids[entry])
    return spare_ids


def _spare_ids_for_lost_items(
    old: Snapshot, entry: str, became: dict[str, str], taken: set[str]
) -> dict[str, str]:
    """An item that is gone gets an unused id, lest it be mistaken for what took its number."""
    successor = became.get(entry)
    gone = [ref for ref in items_of(old, entry) if ref not in became]
    lost = [ref for ref in gone if f"{successor}.{ids.name_of(ref)}" in taken]
    if not lost:
        return {}
    highest = 0
    for ref in taken.union(lost):
        if ids.name_of(ref) and ids.entry_of(ref) in (entry, successor):
            highest = max(highest, ids.item_number(ids.name_of(ref)))
    spare_ids = {}
    for number, ref in enumerate(lost, highest + 1):
        letter = ids.name_of(ref)[0]
        spare_ids[ref] = f"{successor}.{letter}{number}"
    return spare_ids


def _unchanged_entries_naming(
    record: Snapshot, moves: dict[str, str], changed: list[str]
) -> list[str]:
    """An entry that kept its bytes, but names something that moved, may point at another thing."""
    if not moves:
        return []
    entries = []
    for entry in record.by_id:
        if entry in changed:
            continue
        targets = (link.target for link in links_from(record, entry))
        if any(moved(record, moves, target) != target for target in targets):
            entries.append(entry)
    return entries


def true_merge(git: Git, parents: list[str]) -> Merge:
    if len(parents) > 2:
        raise RecordError(
            "a merge of several branches at once cannot be checked; "
            "merge them one by one, with `record merge`"
        )
    ours, theirs = parents
    return merge_commits(git, ours, theirs)


def _lasting_faults(
    merge: Merge, as_committed: Snapshot, record: Snapshot, today: str
) -> list[Revision]:
    """The faults that an earlier merge was committed with, and that nothing has mended since."""
    made: set[tuple[str, Breach]] = set()
    for revision in faults_of_a_merge(merge, as_committed, today):
        made.update((revision.old.id, edit.breach) for edit in revision.edits)
    if not made:
        return []
    lasting = []
    for revision in faults_of_a_merge(merge, record, today, later_merges=True):
        edits = [edit for edit in revision.edits if (revision.old.id, edit.breach) in made]
        if edits:
            lasting.append(replace(revision, edits=edits, merge_is_over=True))
    return lasting


def _first_for_each_place(edits: list[Edit]) -> list[Edit]:
    """One edit for a place is enough. The places come in the order of their last edits."""
    by_place = {edit.place: edit for edit in reversed(edits)}
    return list(reversed(by_place.values()))


class _MergeCheck:
    """What the guard asks of a merge beyond its usual rules, and what it excuses."""

    def __init__(self, merge: Merge, moves: dict[str, str], same: Sameness) -> None:
        """`moves` gives the record's id for each id of the true merge, where they differ."""
        self._merge = merge
        self._moves = moves
        self._same = same
        self._record = same.record
        self._ids_in_the_merge = {present: ref for ref, present in moves.items()}
        numbering = merge.numbering
        self._things = {thing.final: thing for thing in (*numbering.entries, *numbering.items)}

    def losses(self, pair: Pair) -> Iterator[Edit]:
        """What one side added or changed, and the record lacks.

        What no correction guards may be edited in a merge, but not left as one side had it.
        """
        expected = Places(pair.committed.entry)
        entry = expected.entry.id
        if not pair.source:
            is_needed = self._is_new(entry) or is_named(self._record, entry)
            if is_needed and not self._record.resolve(entry):
                yield Edit(Breach.REMOVED, WHOLE_ENTRY)
            return
        if pair.source.id != entry:
            return
        actual = Places(self._record.entry(entry))
        for item in expected.items:
            if item not in actual.items and self._is_new(f"{entry}.{item}"):
                yield Edit(Breach.REMOVED, Place(item))
        for place in _editable_places(expected, actual):
            if self._is_lost(place, expected, actual):
                yield Edit(Breach.LOST, place)

    def without_excused(self, pair: Pair, edits: list[Edit]) -> list[Edit]:
        """A conflict may be settled in any way, and a needless `unaware_of` may be left out."""
        places = Places(pair.committed.entry)
        entry = self._id_in_the_merge(places.entry.id)
        conflicts = self._merge.conflicts.get(self._merge.record.path_of(entry), [])
        in_conflict = {self._place_of(conflict, places, entry) for conflict in conflicts}
        return [
            edit
            for edit in edits
            if edit.place not in in_conflict and not self._is_needless_unaware_of(entry, edit.place)
        ]

    def _id_in_the_merge(self, ref: str) -> str:
        return self._ids_in_the_merge.get(ref, ref)

    def _is_new(self, ref: str) -> bool:
        """Whether one of the two sides added it."""
        thing = self._things.get(self._id_in_the_merge(ref))
        return thing is not None and not thing.ids[BASE]

    def _is_lost(self, place: Place, expected: Places, actual: Places) -> bool:
        entry = expected.entry.id
        value = _value_or_none(actual, place)
        if value is not None:
            spec = expected.spec(place)
            if self._same.of_values(spec, expected.value(place), value, entry):
                return False
        return value in self._values_before_the_merge(entry, place)

    def _values_before_the_merge(self, entry: str, place: Place) -> Iterator[object]:
        """The value in the base and on each side. None stands for a section that one lacks."""
        holder = entry if place.is_section else ids.within(entry, place.name)
        thing = self._things.get(self._id_in_the_merge(holder))
        if not thing:
            return
        for side in (BASE, OURS, THEIRS):
            ref = thing.ids[side]
            if not ref:
                continue
            places = Places(self._merge.numbering.sides[side].entry(ids.entry_of(ref)))
            if place.is_section:
                yield _value_or_none(places, place)
            else:
                yield _value_or_none(places, Place(ids.name_of(ref), place.field))

    def _is_needless_unaware_of(self, entry: str, place: Place) -> bool:
        """What was written by the day of a challenge is stale with or without `unaware_of`."""
        record = self._merge.record
        ref = ids.within(entry, place.name)
        if place.field != "unaware_of" or ref not in self._merge.unaware:
            return False
        for missed in self._merge.unaware[ref]:
            challenge = challenge_named(record, missed)
            if not challenge or challenge.date < record.date_of(ref):
                return False
        return True

    def _place_of(self, conflict: Conflict, places: Places, entry: str) -> Place | None:
        key, *inner = conflict.path
        if key == "sections":
            return places.find_or_none(inner[0])
        item = ids.item_id(inner[0]) if inner else None
        if not item:
            return Place("", key)
        ref = f"{entry}.{item}"
        return Place(ids.name_of(self._moves.get(ref, ref)), inner[1])


def _editable_places(expected: Places, actual: Places) -> list[Place]:
    """The expected entry's sections and plain fields, but not those of items that are gone."""
    places = [Place(name) for name in expected.headings]
    kept_items = [name for name in expected.items if name in actual.items]
    for name in ["", *kept_items]:
        for spec in expected.holder(Place(name)).fields().values():
            place = Place(name, spec.name)
            if not spec.has(FIXED) and expected.find_or_none(str(place)) == place:
                places.append(place)
    return places


def _value_or_none(places: Places, place: Place) -> object:
    if places.find_or_none(str(place)) != place:
        return None
    return places.value(place)
