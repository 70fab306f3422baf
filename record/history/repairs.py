"""The changes to the past that the guard lets through, since they repair a committed fault.

A silent edit or a faulty merge may be committed without the hook. Its cure makes the past what it
should be, and so differs from the last commit. Each such change must be borne out by git's history.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from record.engine.loader import load_tree
from record.engine.settingsfile import read_settings
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.concurrency import Concurrency
from record.history.credit import Addition
from record.history.guard import VALUE_BREACHES, Breach, Comparison, Edit, is_idle_alias
from record.history.merge.identity import without_ids
from record.history.merged import faults_of_a_merge, true_merge
from record.history.misdated import misdated_corrections, misdated_reviews
from record.history.nopast import PastKeeper
from record.history.revision import Revision
from record.history.versions import Versions, paths_of
from record.model import ids
from record.model.entries import Entry
from record.model.items import Correction, Review
from record.model.places import Place, Places
from record.model.undo import trace
from record.store.files import SETTINGS
from record.store.gitlog import FileChange
from record.text.plain import as_text

# A fault is looked for in this many of the latest commits that changed the files in question.
_MOST_COMMITS = 50
# Checking a merge takes as long as making it, so only this many of those are checked.
_MOST_MERGES = 3


def without_repairs(
    record: Snapshot, baseline: Baseline, revised: list[Revision]
) -> list[Revision]:
    """The revisions, without the edits that only repair what was committed."""
    paths: set[str] = set()
    for revision in revised:
        paths |= paths_of(revision.committed.entry, revision.committed.path)
    history = _History(record, baseline, paths)
    remaining = []
    for revision in revised:
        edits = revision.edits
        if revision.source:
            repair = _Repair(history, revision, record.entry(revision.source.id))
            edits = [edit for edit in edits if not repair.explains(edit)]
        if edits:
            remaining.append(replace(revision, edits=edits))
    return remaining


def without_what_came_back(
    record: Snapshot, baseline: Baseline, added: list[Addition]
) -> list[Addition]:
    """The additions, without what was once committed just so, and is only put back."""
    paths: set[str] = set()
    for addition in added:
        paths |= paths_of(addition.entry, addition.path)
    history = _History(record, baseline, paths)
    remaining = []
    for addition in added:
        for _, earlier in history.versions_of(addition.entry, addition.path):
            addition = _not_in(earlier, addition)
        remaining.append(addition)
    return remaining


def _not_in(earlier: Entry, addition: Addition) -> Addition:
    entry = addition.entry
    items = Places(entry).items
    earlier_items = list(earlier.items())
    is_the_same_entry = earlier.date == entry.date and earlier.by == entry.by and not earlier.draft
    return addition._replace(
        is_new=addition.is_new and not is_the_same_entry,
        items=[name for name in addition.items if items[name] not in earlier_items],
        reviews=[at for at in addition.reviews if entry.reviews[at] not in earlier.reviews],
    )


class _History:
    """What led up to the baseline, for some files. Git is asked only when it must be."""

    def __init__(self, record: Snapshot, baseline: Baseline, paths: set[str]) -> None:
        self.record = record
        self.baseline = baseline
        self.versions = Versions(record)
        self.concurrency = Concurrency(self.versions)
        self._paths = paths

    def versions_of(self, entry: Entry, path: str) -> Iterator[tuple[FileChange, Entry]]:
        """Each change to an entry's file, with the entry as it was before."""
        for change in self.changes_of(entry, path):
            if earlier := self.versions.entry(change.old_blob):
                yield change, earlier

    def changes_of(self, entry: Entry, path: str) -> list[FileChange]:
        paths = paths_of(entry, path)
        return [change for change in self._changes if change.path in paths]

    def protected_part_of(self, earlier: Entry, change: FileChange) -> Entry | None:
        """As much of an entry as had a past when the change was made."""
        commit = change.commit
        if max(earlier.dates()) < commit.day:
            return earlier
        parent = commit.parents[0]
        then = replace(
            self.baseline, commit=parent, tree=self.versions.git.tree(parent), began=commit.day
        )
        return PastKeeper(then, self.record).protected_part_of(earlier, change.path)

    def had_contributors(self, commit: str) -> bool:
        blob = self.versions.git.tree(commit).get(SETTINGS)
        if not blob:
            return False
        settings, _, _ = read_settings(self.versions.git.blobs([blob])[blob])
        return bool(settings.contributors)

    @cached_property
    def committed(self) -> Snapshot:
        return load_tree(self.baseline.git, self.baseline.tree)

    @cached_property
    def mended_in_merges(self) -> set[tuple[str, Place]]:
        """The places at which the baseline departs from a true merge, and the record does not."""
        git = self.baseline.git
        commits = dict.fromkeys(change.commit for change in self._changes)
        merges = [commit for commit in commits if len(commit.parents) == 2]
        mended = set()
        for commit in merges[:_MOST_MERGES]:
            merge = true_merge(git, list(commit.parents))
            before = faults_of_a_merge(merge, self.committed, commit.day, later_merges=True)
            after = faults_of_a_merge(merge, self.record, commit.day, later_merges=True)
            mended |= _faulty_places(before) - _faulty_places(after)
        return mended

    @cached_property
    def _changes(self) -> list[FileChange]:
        if not self.baseline.commit:
            return []
        return self.versions.changes([self.baseline.commit], self._paths, most=_MOST_COMMITS)


def _faulty_places(revised: list[Revision]) -> set[tuple[str, Place]]:
    places: set[tuple[str, Place]] = set()
    for revision in revised:
        places.update((revision.old.id, edit.place) for edit in revision.edits)
    return places


class _Repair:
    """Judges the edits of one entry."""

    def __init__(self, history: _History, revision: Revision, new: Entry) -> None:
        self._history = history
        self._revision = revision
        self._old = revision.committed.entry
        self._new = new
        self._old_places = Places(self._old)
        self._new_places = Places(new)

    def explains(self, edit: Edit) -> bool:
        if edit.place.field == "unaware_of" and self._tells_what_was_not_seen(edit.place):
            return True
        if edit.place.field == "by" and self._supplies_a_missing_author(edit.place):
            return True
        if edit.place.field == "by" and self._is_a_mistyped_name(
            self._old_places.value(edit.place)
        ):
            return bool(self._new_places.value(edit.place))
        if edit.breach is Breach.CORRECTION_ALTERED and self._redates_a_correction(edit.place.name):
            return True
        if edit.breach is Breach.REVIEW_ALTERED and self._mends_a_review(int(edit.which)):
            return True
        if edit.breach is Breach.ALIAS_DROPPED:
            return is_idle_alias(self._history.committed, self._old.id, str(edit.which))
        if self._undoes_a_silent_edit(edit):
            return True
        if not self._may_follow_a_renumbering(edit):
            return False
        return (self._old.id, edit.place) in self._history.mended_in_merges

    def _is_a_mistyped_name(self, by: str) -> bool:
        """Whether it names no contributor, which was an error already when it was committed."""
        settings = self._history.baseline.settings
        return bool(by and settings.contributors) and not settings.contributor_named(by)

    def _redates_a_correction(self, name: str) -> bool:
        """Whether it was dated before its target, and only that has changed."""
        old = self._old_places.items.get(name)
        new = self._new_places.items.get(name)
        if not isinstance(old, Correction) or not isinstance(new, Correction):
            return False
        if name not in misdated_corrections(self._old):
            return False
        redated = old.replacing({"date": new.date})
        return self._revision.same.of_corrections(redated, new, self._new_places)

    def _mends_a_review(self, position: int) -> bool:
        """Whether it is still there, and only an impossible date or name has changed."""
        old = self._revision.old.reviews[position]
        is_misdated = position in misdated_reviews(self._history.record, self._revision.old)
        for new in self._new.reviews:
            keeps_its_date = is_misdated or new.date == old.date
            keeps_its_author = self._is_a_mistyped_name(old.by) or new.by == old.by
            if keeps_its_date and keeps_its_author and self._is_the_same_review(old, new):
                return True
        return False

    def _is_the_same_review(self, old: Review, new: Review) -> bool:
        subject_of = self._revision.same.subject_of
        if subject_of(old, self._new.id) != subject_of(new, self._new.id):
            return False
        return old.accepted in (None, new.accepted)

    def _tells_what_was_not_seen(self, place: Place) -> bool:
        same = self._revision.same
        before = same.named(self._old_places.value(place), self._new.id)
        after = same.named(self._new_places.value(place), self._new.id)
        ref = ids.within(self._new.id, place.name)
        return before < after and all(self._may_have_missed(ref, other) for other in after - before)

    def _may_have_missed(self, ref: str, other: str) -> bool:
        """Nobody can have seen what comes only now, as it does in a squash."""
        concurrency = self._history.concurrency
        commit = self._history.baseline.commit
        if not commit or not self._history.record.resolve(other):
            return False
        if not concurrency.is_in(commit, other) or concurrency.were_written_apart(ref, other):
            return True
        return concurrency.was_rewritten(ref) or concurrency.was_rewritten(other)

    def _supplies_a_missing_author(self, place: Place) -> bool:
        """Whether it was committed with no `by` when the record already asked for one."""
        if self._old_places.value(place):
            return False
        for change in self._history.changes_of(self._old, self._revision.committed.path):
            if change.commit.is_merge or not change.commit.parents:
                continue
            if self._holds(change.new_blob, place) and not self._holds(change.old_blob, place):
                return self._history.had_contributors(change.commit.parents[0])
        return False

    def _holds(self, blob: str, place: Place) -> bool:
        entry = self._history.versions.entry(blob)
        if not entry or entry.is_placeholder:
            return False
        return not place.name or place.name in Places(entry).items

    def _undoes_a_silent_edit(self, edit: Edit) -> bool:
        """Whether an earlier version was silently edited here, and now leads to the new one."""
        if edit.breach is Breach.REMOVED or not self._keeps_each_review_and_signoff():
            return False
        if edit.breach in VALUE_BREACHES and not self._answers_to_a_correction(edit.place):
            return False
        for change, earlier in self._history.versions_of(self._old, self._revision.committed.path):
            repaired = self._repaired_since(change, earlier)
            if not self._accounts_for(edit, earlier, repaired):
                continue
            # In a merge, one id may stand for two things, which only the true merge tells apart.
            if not change.commit.is_merge or self._is_mended_in_a_merge(edit, repaired):
                return True
        return False

    def _repaired_since(self, change: FileChange, earlier: Entry) -> set[Place]:
        """The places that a commit edited silently, that stayed so, and that are now sound."""
        protected = self._history.protected_part_of(earlier, change)
        if not protected:
            return set()
        day = change.commit.day
        # A file that the commit took away was renamed.
        result = self._history.versions.entry(change.new_blob) or self._old
        made = self._places_edited(protected, result, day)
        lasting = made & self._places_edited(protected, self._old, day)
        return lasting - self._places_edited(protected, self._new, day)

    def _accounts_for(self, edit: Edit, earlier: Entry, repaired: set[Place]) -> bool:
        if _subject_of(edit) in repaired or self._takes_in_an_edit(edit, earlier, repaired):
            return True
        # A correction that is put back brings back the earlier value that it gives.
        restored = trace(self._new, lambda correction: Place(correction.id) in repaired)
        return any(step.place == edit.place for step in restored)

    def _is_mended_in_a_merge(self, edit: Edit, repaired: set[Place]) -> bool:
        mended = self._history.mended_in_merges
        return any((self._old.id, place) in mended for place in (edit.place, *repaired))

    def _answers_to_a_correction(self, place: Place) -> bool:
        """Whether a new correction records the value, or a committed one did not fit it."""
        if any(step.place == place and step.problem for step in trace(self._old)):
            return True
        new_steps = trace(self._new, lambda correction: correction.id not in self._old_places.items)
        return any(step.place == place for step in new_steps)

    def _keeps_each_review_and_signoff(self) -> bool:
        """They have no ids, so one that is put back must not stand for another that goes."""
        if len(self._new.reviews) < len(self._old.reviews):
            return False
        return len(self._new.signoffs) >= len(self._old.signoffs)

    def _places_edited(self, earlier: Entry, later: Entry, day: str) -> set[Place]:
        comparison = Comparison(earlier, later, self._revision.same, day, merging=True)
        return {_subject_of(edit) for edit in comparison.edits()}

    def _takes_in_an_edit(self, edit: Edit, earlier: Entry, repaired: set[Place]) -> bool:
        """The correction that followed a silent edit may be made to start from before it."""
        old = self._old_places.items.get(edit.place.name)
        new = self._new_places.items.get(edit.place.name)
        if not isinstance(old, Correction) or not isinstance(new, Correction):
            return False
        if old.id in Places(earlier).items:
            return False
        same = self._revision.same
        if not same.of_corrections(old, new, self._new_places, with_passages=False):
            return False
        return self._new_places.find_or_none(new.target) in repaired

    def _may_follow_a_renumbering(self, edit: Edit) -> bool:
        """Whether it changes only ids. No other edit is worth checking a merge for."""
        if edit.place.field == "unaware_of":
            return True
        if edit.breach is not Breach.CHANGED:
            return edit.breach in (Breach.REVIEW_ALTERED, Breach.CORRECTION_ALTERED)
        if self._old_places.spec(edit.place).link:
            return True
        record = self._history.record
        old = without_ids(record, as_text(self._old_places.value(edit.place)))
        new = without_ids(record, as_text(self._new_places.value(edit.place)))
        return old == new


def _subject_of(edit: Edit) -> Place:
    """An item that is given its missing date, or is put back without one, is the same matter."""
    if edit.breach is Breach.REDATED and edit.place.name:
        return Place(edit.place.name)
    return edit.place
