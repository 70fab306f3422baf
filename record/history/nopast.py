"""What has no past to protect: it is dated today, is on no remote-tracking branch, and no other entry names it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from record.analysis.links import backlinks
from record.engine.entryfile import read_entry
from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.model import ids
from record.model.entries import Entry
from record.model.items import Review
from record.model.places import Places
from record.model.undo import trace, undo


class PastKeeper:
    def __init__(self, baseline: Baseline, record: Snapshot) -> None:
        self._baseline, self._registry = baseline, record.registry

    def with_a_past(self, old: Entry, path: str) -> Entry | None:
        """The committed entry without what may be edited freely. None if that is all of it."""
        today, dates = self._baseline.began, old.dates()
        if max(dates) < today:
            return old
        pushed, named = self._pushed(old, path), self._named_from_outside(old)

        def is_free(name: str, date: str) -> bool:
            is_shared = (
                any(not name or name in Places(one).items for one in pushed) or name in named
            )
            return not self._has_a_past(date, is_shared)

        if old.date > today and named:
            return old.replacing({"date": today})
        if is_free("", old.date) and not (named or min(filter(None, dates), default=today) < today):
            return None
        free = {item.id for item in old.items() if is_free(item.id, item.date or old.date)}
        rewound = undo(old, trace(old, lambda correction: correction.id in free))
        update: dict[str, Any] = {key: _without(rewound, key, free) for key in old.item_models()}
        update["reviews"] = tuple(self._kept_reviews(old, pushed))
        shared = [signoff for one in pushed for signoff in one.signoffs]
        update["signoffs"] = tuple(
            one for one in old.signoffs if self._has_a_past(one.date, one in shared)
        )
        return rewound.replacing(update)

    def _kept_reviews(self, old: Entry, pushed: list[Entry]) -> Iterator[Review]:
        shared = [review for one in pushed for review in one.reviews]
        for review in old.reviews:
            is_shared = any(
                (one.date, one.target, one.of) == (review.date, review.target, review.of)
                for one in shared
            )
            if review.accepted and not self._has_a_past(review.accepted.date, review in shared):
                review = review.replacing({"accepted": None})
            if self._has_a_past(review.date, is_shared):
                yield review

    def _has_a_past(self, date: str, is_shared: bool) -> bool:
        """A mistyped year has none, whoever has seen it."""
        return date < self._baseline.began or (date == self._baseline.began and is_shared)

    def _named_from_outside(self, old: Entry) -> set[str]:
        """The items that other committed entries name, with an empty name for the entry."""
        if old.id not in self._committed.outlines:
            return set()
        links = (
            one for one in backlinks(self._committed, old.id) if ids.entry_of(one.source) != old.id
        )
        named = {ids.name_of(link.target) for link in links}
        made_with_it = (item.id for item in old.items() if (item.date or old.date) == old.date)
        return named.union(made_with_it) if "" in named else named

    def _pushed(self, old: Entry, path: str) -> list[Entry]:
        """Its versions on remote-tracking branches, where it may have had another path."""
        blobs = {blob for tree in self._remote_trees for one, blob in tree.items() if one == path}
        versions = [*(self._read(blob) for blob in blobs), *self._only_on_remotes]
        return [one for one in versions if one and one.id in (old.id, *old.aliases)]

    @cached_property
    def _committed(self) -> Snapshot:
        return load_tree(self._baseline.git, self._baseline.tree)

    @cached_property
    def _remote_trees(self) -> list[dict[str, str]]:
        git = self._baseline.git
        return [git.tree(commit) for commit in git.branches("refs/remotes")]

    @cached_property
    def _only_on_remotes(self) -> list[Entry | None]:
        blobs = {
            blob
            for tree in self._remote_trees
            for path, blob in tree.items()
            if path not in self._baseline.tree
        }
        return [
            read_entry(data, self._registry).entry
            for data in self._baseline.git.blobs(blobs).values()
        ]

    def _read(self, blob: str) -> Entry | None:
        return read_entry(self._baseline.git.blobs([blob])[blob], self._registry).entry


def _without(entry: Entry, key: str, names: set[str]) -> tuple[Any, ...]:
    return tuple(item for item in entry.value(key) if item.id not in names)
