"""What has no past to protect, and so may be edited freely even though it is committed.

That is whatever is dated today, is on no remote-tracking branch, and is named by no other entry.
"""

from functools import cached_property
from typing import Any

from record.analysis.links import backlinks
from record.engine.entryfile import read_entry
from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.model import ids
from record.model.entries import Entry
from record.model.items import Review, Signoff
from record.model.undo import trace, undo


class PastKeeper:
    """Cuts committed entries down to what has a past."""

    def __init__(self, baseline: Baseline, record: Snapshot) -> None:
        self._baseline = baseline
        self._registry = record.registry
        self._today = baseline.began

    def protected_part_of(self, old: Entry, path: str) -> Entry | None:
        """The committed entry without what may be edited freely. None if that is all of it."""
        dates = old.dates()
        if max(dates) < self._today:
            return old
        pushed = self._pushed_versions(old, path)
        named = self._named_from_outside(old)
        if named and old.date > self._today:
            # Its date is mistyped, but others rely on it, so protect it as if it were today's.
            return old.replacing({"date": self._today})
        has_an_earlier_date = any(date and date < self._today for date in dates)
        entry_has_a_past = self._has_a_past(old.date, is_shared=bool(pushed))
        if not (entry_has_a_past or named or has_an_earlier_date):
            return None

        free = self._items_with_no_past(old, pushed, named)
        rewound = undo(old, trace(old, lambda correction: correction.id in free))
        lists: dict[str, Any] = {}
        for key in old.item_models():
            lists[key] = tuple(item for item in rewound.value(key) if item.id not in free)
        lists["reviews"] = self._reviews_with_a_past(old, pushed)
        lists["signoffs"] = self._signoffs_with_a_past(old, pushed)
        return rewound.replacing(lists)

    def _has_a_past(self, date: str, *, is_shared: bool) -> bool:
        """A date in the future is a slip, and has no past whoever has seen it."""
        if date == self._today:
            return is_shared
        return date < self._today

    def _items_with_no_past(self, old: Entry, pushed: list[Entry], named: set[str]) -> set[str]:
        shared = set(named)
        for version in pushed:
            shared.update(item.id for item in version.items())
        free = set()
        for item in old.items():
            if not self._has_a_past(item.date or old.date, is_shared=item.id in shared):
                free.add(item.id)
        return free

    def _reviews_with_a_past(self, old: Entry, pushed: list[Entry]) -> tuple[Review, ...]:
        """A review may have a past while its acceptance has none."""
        shared: list[Review] = []
        for version in pushed:
            shared.extend(version.reviews)
        shared_subjects = {(review.date, review.target, review.of) for review in shared}
        reviews = []
        for review in old.reviews:
            is_shared = (review.date, review.target, review.of) in shared_subjects
            if not self._has_a_past(review.date, is_shared=is_shared):
                continue
            accepted = review.accepted
            if accepted and not self._has_a_past(accepted.date, is_shared=review in shared):
                review = review.replacing({"accepted": None})
            reviews.append(review)
        return tuple(reviews)

    def _signoffs_with_a_past(self, old: Entry, pushed: list[Entry]) -> tuple[Signoff, ...]:
        signoffs = []
        for signoff in old.signoffs:
            is_shared = any(signoff in version.signoffs for version in pushed)
            if self._has_a_past(signoff.date, is_shared=is_shared):
                signoffs.append(signoff)
        return tuple(signoffs)

    def _named_from_outside(self, old: Entry) -> set[str]:
        """The items that other committed entries name, with an empty name for the entry."""
        if old.id not in self._committed.outlines:
            return set()
        named = set()
        for link in backlinks(self._committed, old.id):
            if ids.entry_of(link.source) != old.id:
                named.add(ids.name_of(link.target))
        if "" in named:
            # Whoever names the entry relies on the items that it was filed with.
            named.update(item.id for item in old.items() if item.date in ("", old.date))
        return named

    def _pushed_versions(self, old: Entry, path: str) -> list[Entry]:
        """The entry as remote-tracking branches have it, perhaps under another path or id."""
        blobs = self._remote_versions.get(path, set())
        candidates = self._read(blobs) + self._entries_only_on_remotes
        names = (old.id, *old.aliases)
        return [entry for entry in candidates if entry.id in names]

    @cached_property
    def _committed(self) -> Snapshot:
        return load_tree(self._baseline.git, self._baseline.tree)

    @cached_property
    def _remote_versions(self) -> dict[str, set[str]]:
        git = self._baseline.git
        return git.versions(git.branches("refs/remotes"))

    @cached_property
    def _entries_only_on_remotes(self) -> list[Entry]:
        """Those at paths that the commit lacks."""
        blobs: set[str] = set()
        for path, versions in self._remote_versions.items():
            if path not in self._baseline.tree:
                blobs.update(versions)
        return self._read(blobs)

    def _read(self, blobs: set[str]) -> list[Entry]:
        entries = []
        for data in self._baseline.git.blobs(blobs).values():
            if entry := read_entry(data, self._registry).entry:
                entries.append(entry)
        return entries
