"""What git's history shows of two things that were written without sight of each other.

A merge knows this from its parents. A rebase, cherry-pick or squash puts the two in one line, and
leaves two kinds of trace: the commits that it copied, and the times at which they were written.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from record.analysis.authorship import unaware_of
from record.analysis.challenges import all_challenges
from record.analysis.staleness import aware_from_this_day_on, spread_of
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.merge.identity import without_ids
from record.history.merge.unseen import parts_borne_on
from record.history.versions import Versions, paths_of
from record.model import ids
from record.model.entries import Entry
from record.model.items import Correction, Item
from record.model.outline import BearingOutline
from record.model.places import Place, Places
from record.model.traits import GUARDED, MAIN
from record.model.undo import trace, undo
from record.store.gitlog import EVERY_COMMIT, FileChange, LoggedCommit
from record.text.plain import as_text

# A thing's first commit is looked for among this many of the latest that changed its file.
_MOST_COMMITS = 200


class _Trace(NamedTuple):
    """What an entry or item is known by in other commits, where it may have another number."""

    entry: str
    # It has several keys if it was reworded where no correction is needed, as in a `why`.
    keys: frozenset[Hashable]


# Picks one time, among those at which the copies of a commit were made.
_Pick = Callable[[Iterable[int]], int]


class Concurrency:
    """Every `ref` and `other` is an entry or item of the present record."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._record = versions.record
        self._changes_of = cache(self._find_changes_of)
        self._first_commits = cache(self._find_first_commits)
        self._keys_in = cache(self._find_keys_in)
        self._rewordings_in = cache(self._find_rewordings_in)

    def were_written_apart(self, ref: str, other: str) -> bool:
        """Whether the one got its present links without the other in view, and the reverse."""
        dependent = self._trace(ref, with_links=True)
        missed = self._trace(other)
        # The originals show what each writer had. The latest copies are all that a fresh clone
        # has, and what it will find must be found here too, where it can be cured.
        for pick in (min, max):
            came_without_it = self._came_without(dependent, missed, pick)
            if came_without_it and self._came_without(missed, dependent, pick):
                return True
        return False

    def was_rewritten(self, ref: str) -> bool:
        """Whether it came in a copied commit, whose original another clone may have."""
        return any(commit.was_rewritten for commit in self._first_commits(self._trace(ref)))

    def is_in(self, commit: str, ref: str) -> bool:
        entry = self._record.entry(ids.entry_of(ref))
        key = _keys(self._record, entry).get(ids.name_of(ref))
        # Most things were never reworded, and are found without reading git's log.
        as_it_reads_now = _Trace(entry.id, frozenset([key]))
        return self._has(commit, as_it_reads_now) or self._has(commit, self._trace(ref))

    def _trace(self, ref: str, *, with_links: bool = False) -> _Trace:
        entry = self._record.entry(ids.entry_of(ref))
        name = ids.name_of(ref)
        keys = self._keys_ever_of(entry, name)
        if with_links:
            links = _linked_entries(self._record, entry, name)
            keys = {(key, links) for key in keys}
        return _Trace(entry.id, frozenset(keys))

    def _keys_ever_of(self, entry: Entry, name: str) -> set[Hashable]:
        """Its present key, and each that it had before or after an edit that reworded it."""
        keys = {_keys(self._record, entry).get(name)}
        for before, after in self._rewordings_in(entry.id):
            if before in keys or after in keys:
                keys.update((before, after))
        return keys

    def _find_rewordings_in(self, entry: str) -> list[tuple[Hashable, Hashable]]:
        """The keys before and after each rewording, newest first, even one not yet committed."""
        present = self._record.entry(entry)
        versions: list[tuple[Entry | None, Entry | None]] = []
        for blob in self._blobs_in_the_last_commit(entry):
            versions.append((self._versions.entry(blob), present))
        for change in self._changes_of(entry):
            if not change.commit.is_merge:
                before = self._versions.entry(change.old_blob)
                versions.append((before, self._versions.entry(change.new_blob)))
        rewordings: list[tuple[Hashable, Hashable]] = []
        for before, after in versions:
            if before and after:
                rewordings += _rewordings(self._record, before, after)
        return rewordings

    def _blobs_in_the_last_commit(self, entry: str) -> list[str]:
        head = self._versions.git.commit("HEAD")
        if not head:
            return []
        return self._versions.blobs_in(head, self._paths_of(entry))

    def _has(self, commit: str, thing: _Trace) -> bool:
        blobs = self._versions.blobs_in(commit, self._paths_of(thing.entry))
        return any(self._is_in_file(blob, thing) for blob in blobs)

    def _is_in_file(self, blob: str, thing: _Trace) -> bool:
        return not thing.keys.isdisjoint(self._keys_in(blob))

    def _came_without(self, thing: _Trace, other: _Trace, pick: _Pick) -> bool:
        commits = self._first_commits(thing)
        if not commits:
            return False
        picked_time = pick(commit.committed_at for commit in commits)
        for commit in commits:
            if commit.committed_at != picked_time:
                continue
            if not self._has(commit.name, other) or self._was_put_on_top_of(commit, other):
                return True
        return False

    def _was_put_on_top_of(self, commit: LoggedCommit, other: _Trace) -> bool:
        """Whether a commit was written before an ancestor that brought the other thing."""
        if not commit.was_rewritten:
            return False
        for origin in self._first_commits(other):
            is_later = origin.written_at > commit.written_at
            if is_later and self._versions.git.holds(commit.name, origin.name):
                return True
        return False

    def _find_first_commits(self, thing: _Trace) -> list[LoggedCommit]:
        """The commit that added it, and each copy of that commit."""
        commits = []
        for change in self._changes_of(thing.entry):
            commit = change.commit
            if commit.is_merge or not self._is_in_file(change.new_blob, thing):
                continue
            if self._is_in_file(change.old_blob, thing):
                continue
            # A file that was only moved brings nothing new.
            if not any(self._has(parent, thing) for parent in commit.parents):
                commits.append(commit)
        return commits

    def _find_changes_of(self, entry: str) -> list[FileChange]:
        return self._versions.changes(EVERY_COMMIT, self._paths_of(entry), most=_MOST_COMMITS)

    def _paths_of(self, entry: str) -> set[str]:
        return paths_of(self._record.entry(entry), self._record.path_of(entry))

    def _find_keys_in(self, blob: str) -> set[Hashable]:
        """The key of each thing in a file, both with its links and without."""
        entry = self._versions.entry(blob)
        if not entry:
            return set()
        keys: set[Hashable] = set()
        for name, key in _keys(self._record, entry).items():
            keys.add(key)
            keys.add((key, _linked_entries(self._record, entry, name)))
        return keys


def missed_in_a_rebase(record: Snapshot, baseline: Baseline) -> dict[str, list[str]]:
    """For each entry or item, what its `unaware_of` has come to lack since the baseline."""
    base = baseline.commit
    changed = set()
    for path, source in record.files.items():
        if source.digest != baseline.tree.get(path):
            changed.add(source.id)
    if not base or not changed:
        return {}
    concurrency = Concurrency(Versions(record))
    unaware: dict[str, list[str]] = {}
    for ref, other in [*_spared_by_date(record), *_judging_by_date(record, changed)]:
        if changed.isdisjoint(map(ids.entry_of, (ref, other))) or other in unaware_of(record, ref):
            continue
        if any(record.outlines[ids.entry_of(name)].damaged for name in (ref, other)):
            continue
        if concurrency.is_in(base, ref) and concurrency.is_in(base, other):
            continue
        if concurrency.were_written_apart(ref, other):
            unaware.setdefault(ref, []).append(other)
    return unaware


def _spared_by_date(record: Snapshot) -> Iterator[tuple[str, str]]:
    """Each thing that passes as written with a challenge in view, and that challenge."""
    for challenge in all_challenges(record):
        for ref in aware_from_this_day_on(record, challenge):
            is_later = record.date_of(ref) > challenge.date
            if is_later and ref not in spread_of(record, challenge.id):
                yield ref, challenge.id


def _judging_by_date(record: Snapshot, changed: set[str]) -> Iterator[tuple[str, str]]:
    """Each bearing on a whole row, with each part that it judges, where either has changed."""
    for note in record.notes():
        for name, bearing in note.items.items():
            if not isinstance(bearing, BearingOutline) or ids.name_of(bearing.subject):
                continue
            if note.id in changed or record.resolve(bearing.subject) in changed:
                ref = ids.within(note.id, name)
                yield from ((ref, part) for part in parts_borne_on(record, ref))


def _keys(record: Snapshot, present: Entry) -> dict[str, Hashable]:
    """What each item, and under "" the entry, said at first. No key holds an id."""
    places = Places(undo(present, trace(present)))
    keys: dict[str, Hashable] = {}
    holders: dict[str, Entry | Item] = {"": places.entry, **places.items}
    for name, holder in holders.items():
        if isinstance(holder, Correction):
            keys[name] = (holder.date, holder.kind, without_ids(record, holder.why))
            continue
        words = [
            without_ids(record, as_text(holder.value(spec.name)))
            for spec in holder.fields().values()
            if spec.has(GUARDED | MAIN) and not holder.link_field_of(spec.name)
        ]
        keys[name] = (name[:1], holder.date or present.date, holder.by, *words)
    return keys


def _rewordings(record: Snapshot, old: Entry, new: Entry) -> Iterator[tuple[Hashable, Hashable]]:
    """The keys of each thing that kept its number and its date, but says something else."""
    old_keys = _keys(record, old)
    new_keys = _keys(record, new)
    old_places = Places(old)
    new_places = Places(new)
    for name in old_keys.keys() & new_keys.keys():
        before = old_keys[name]
        after = new_keys[name]
        # A key that is on both sides belongs to something unchanged, or only renumbered.
        if before == after or before in new_keys.values() or after in old_keys.values():
            continue
        if old_places.date(Place(name)) == new_places.date(Place(name)):
            yield before, after


def _linked_entries(record: Snapshot, entry: Entry, name: str) -> frozenset[str]:
    """The entries that a thing's guarded links lead to, by their present ids."""
    holder = Places(entry).holder(Place(name))
    linked: set[str] = set()
    for field, refs in holder.references():
        if holder.fields()[field].has(GUARDED):
            linked.update(ids.entry_of(ids.whole(ref, entry.id)) for ref in refs)
    return frozenset(record.resolve(target) or target for target in linked)
