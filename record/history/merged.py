"""The guard's view of a merge: it is compared with the merge that `record merge` would have made."""

from collections.abc import Iterator
from dataclasses import replace

from record.analysis.challenges import challenge_named
from record.analysis.links import links_from
from record.engine.entryfile import read_entry
from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.guard import Breach, Edit
from record.history.merge.files import Conflict
from record.history.merge.identity import changed_entries, items_of, successors
from record.history.merge.numbering import BASE, OURS, THEIRS
from record.history.merge.records import Merge, merge_commits
from record.history.merge.renumbering import moved, renumbered
from record.history.revision import Committed, Pair, Revision, compared, follow_what_moved
from record.history.sameness import Sameness
from record.model import ids
from record.model.errors import RecordError
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import FIXED
from record.store.git import Git

# Checking one takes as long as making it.
_MERGES_CHECKED = 50


def pairs_across_merges(old: Snapshot, record: Snapshot) -> tuple[list[Pair], dict[str, str]]:
    """Each changed entry, under the numbers that it and all it names now have; and those numbers."""
    became, changed = successors(old, record, renumbered=True), changed_entries(old, record)
    taken = set(became.values())
    # What is gone must not be mistaken for what has taken its number.
    for name in changed:
        lost = [
            ref
            for ref in items_of(old, name)
            if ref not in became and f"{became.get(name)}.{ids.name_of(ref)}" in taken
        ]
        numbers = (
            ids.item_number(ids.name_of(ref))
            for ref in taken.union(lost)
            if ids.entry_of(ref) in (name, became.get(name)) and ids.name_of(ref)
        )
        spare = max(numbers, default=0) + 1 if lost else 0
        became |= {
            ref: f"{became[name]}.{ids.name_of(ref)[0]}{number}"
            for number, ref in enumerate(lost, spare)
        }
    moves = {ref: now for ref, now in became.items() if ref != now and record.resolve(ref) != now}
    # An entry whose bytes are the same may name something that has moved, and so may have been repointed.
    others = (
        name for name in old.by_id if moves and name not in changed and _may_name(old, name, moves)
    )
    pairs = []
    for name in [*changed, *others]:
        successor = became.get(name) or (
            record.resolve(name)
            if record.resolve(name) not in taken or name not in changed
            else None
        )
        if old.outlines[name].damaged or (successor and record.outlines[successor].damaged):
            continue
        path, data = renumbered(old, name, moves)
        file = read_entry(data, record.registry)
        if file.entry:
            pairs.append(
                Pair(
                    Committed(path, data, file, file.entry),
                    record.by_id[successor] if successor else None,
                )
            )
    return pairs, moves


def faults_of_merges(
    record: Snapshot, git: Git, committed: list[list[str]], today: str
) -> list[Revision]:
    """Of the merge that git has begun, and of these commits, each of which is followed by its parents."""
    if len(committed) > _MERGES_CHECKED:
        raise RecordError(
            f"at most {_MERGES_CHECKED} merges can be checked at once; compare with a later commit"
        )
    begun = git.merge_heads()
    found = (
        faults_of_a_merge(_merge_of(git, git.existing_commit("HEAD"), *begun), record, today)
        if begun
        else []
    )
    for commit, *parents in committed:
        found += _lasting_faults(
            _merge_of(git, *parents), load_tree(git, git.tree(commit)), record, today
        )
    return found


def _merge_of(git: Git, ours: str, theirs: str, *more: str) -> Merge:
    if more:
        raise RecordError(
            "a merge of several branches at once cannot be checked; merge them one by one, with `record merge`"
        )
    return merge_commits(git, ours, theirs)


def _lasting_faults(
    merge: Merge, as_committed: Snapshot, record: Snapshot, today: str
) -> list[Revision]:
    """Those that the merge made, and that no later commit has mended."""
    made = {
        (one.old.id, edit.breach)
        for one in faults_of_a_merge(merge, as_committed, today)
        for edit in one.edits
    }
    found = faults_of_a_merge(merge, record, today, later_merges=True) if made else []
    for revision in found:
        revision.edits = [edit for edit in revision.edits if (revision.old.id, edit.breach) in made]
    return [revision for revision in found if revision.edits]


def faults_of_a_merge(
    merge: Merge, record: Snapshot, today: str, *, later_merges: bool = False
) -> list[Revision]:
    """With `later_merges`, the record has gone on since."""
    pairs, moves = pairs_across_merges(merge.record, record)
    same, found = Sameness(record), []
    follow_what_moved(pairs, same)
    versions = _Versions(merge, record, moves)
    for pair in pairs:
        name, old = versions.name_in_the_merge(pair.committed.entry.id), pair.committed.entry
        open_places = {
            _place_of(one, Places(old), name, moves)
            for one in merge.conflicts.get(merge.record.path_of(name), ())
        }
        revision = compared(pair, old, same, today, merging=later_merges)
        edits = [*revision.edits, *_lost(pair, versions, same)]
        edits = [
            one
            for one in edits
            if one.place not in open_places and not _is_needless(merge, name, one)
        ]
        by_place = {one.place: one for one in reversed(edits)}
        if by_place:
            found.append(
                replace(revision, edits=list(reversed(by_place.values())), in_a_merge=True)
            )
    return found


class _Versions:
    """An entry as the base and each side had it."""

    def __init__(self, merge: Merge, record: Snapshot, moves: dict[str, str]) -> None:
        self._merge, self.record, self._moves = merge, record, moves
        self._former = {now: name for name, now in moves.items()}
        self._things = {
            one.final: one for one in (*merge.numbering.entries, *merge.numbering.items)
        }

    def name_in_the_merge(self, ref: str) -> str:
        return self._former.get(ref, ref)

    def is_new(self, ref: str) -> bool:
        thing = self._things.get(self.name_in_the_merge(ref))
        return bool(thing and not thing.ids[BASE])

    def values(self, entry: str, place: Place) -> Iterator[object]:
        """None stands for a section that a version lacks."""
        thing = self._things.get(
            self.name_in_the_merge(ids.within(entry, "" if place.is_section else place.name))
        )
        for side in (BASE, OURS, THEIRS):
            if thing and (ref := thing.ids[side]):
                places = Places(self._merge.numbering.sides[side].entry(ids.entry_of(ref)))
                there = place if place.is_section else Place(ids.name_of(ref), place.field)
                yield places.value(there) if places.found(str(there)) == there else None


def _lost(pair: Pair, versions: _Versions, same: Sameness) -> Iterator[Edit]:
    """What no correction guards may be edited in a merge, but not left as one side, or the base, had it."""
    expected = Places(pair.committed.entry)
    entry = expected.entry.id
    if not pair.source:
        yield from [Edit(Breach.REMOVED, WHOLE_ENTRY)] * (
            versions.is_new(entry) and not versions.record.resolve(entry)
        )
        return
    if pair.source.id != entry:
        return
    actual = Places(versions.record.entry(pair.source.id))
    gone = [item for item in expected.items if item not in actual.items]
    yield from (
        Edit(Breach.REMOVED, Place(item)) for item in gone if versions.is_new(f"{entry}.{item}")
    )
    holders = {
        "": expected.entry,
        **{item: one for item, one in expected.items.items() if item not in gone},
    }
    fields = (
        Place(item, spec.name)
        for item, one in holders.items()
        for spec in one.fields().values()
        if not spec.has(FIXED)
    )
    for place in (
        *map(Place, expected.headings),
        *(one for one in fields if expected.found(str(one)) == one),
    ):
        value = actual.value(place) if actual.found(str(place)) == place else None
        is_as_merged = value is not None and same.of_values(
            expected.spec(place), expected.value(place), value, entry
        )
        if not is_as_merged and value in versions.values(entry, place):
            yield Edit(Breach.LOST, place)


def _is_needless(merge: Merge, name: str, edit: Edit) -> bool:
    """What was written on the day of a challenge is stale with or without its `unaware_of`."""
    ref = ids.within(name, edit.place.name)
    if edit.place.field != "unaware_of" or ref not in merge.unaware:
        return False
    missed = (challenge_named(merge.record, one) for one in merge.unaware[ref])
    return all(one and one.date >= merge.record.date_of(ref) for one in missed)


def _place_of(conflict: Conflict, places: Places, name: str, moves: dict[str, str]) -> Place | None:
    key, *inner = conflict.path
    if key == "sections":
        return places.found(inner[0])
    if inner and (item := ids.item_id(inner[0])):
        return Place(ids.name_of(moves.get(f"{name}.{item}", f"{name}.{item}")), inner[1])
    return Place("", key)


def _may_name(record: Snapshot, entry: str, moves: dict[str, str]) -> bool:
    return any(
        moved(record, moves, link.target) != link.target for link in links_from(record, entry)
    )
