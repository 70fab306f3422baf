"""The guard's rule for a record with contributors: all that is new says who wrote it."""

from collections.abc import Iterator
from typing import NamedTuple

from record.history.sameness import Sameness
from record.model import ids
from record.model.entries import Entry
from record.model.items import Review


class Addition(NamedTuple):
    """An entry, with what is new in it since the commit."""

    entry: Entry
    path: str
    # The entry itself is new.
    is_new: bool
    # The names of the new items.
    items: list[str]
    # The positions of the new reviews.
    reviews: list[int]

    def refs(self) -> list[str]:
        """The whole ids of all that is new."""
        items = [ids.within(self.entry.id, name) for name in self.items]
        if self.is_new:
            return [self.entry.id, *items]
        return items


def addition(old: Entry | None, new: Entry, path: str) -> Addition:
    """What `new` has and `old` lacks. A placeholder counts as nothing, since it holds no words."""
    is_new = not new.is_placeholder
    old_items = set()
    old_reviews = set()
    if old and not old.is_placeholder:
        is_new = False
        old_items = {item.id for item in old.items()}
        old_reviews = {_identity(review) for review in old.reviews}
    items = [item.id for item in new.items() if item.id not in old_items]
    reviews = [
        position
        for position, review in enumerate(new.reviews)
        if _identity(review) not in old_reviews
    ]
    return Addition(new, path, is_new, items, reviews)


def without_what_came_along(added: Addition, absorbed: list[Entry], same: Sameness) -> Addition:
    """What was in a work that is now combined into this one is not new, whatever its number."""
    entry = added.entry
    moved = set(same.renamed.values())
    earlier_reviews: set[tuple[str, str]] = set()
    for work in absorbed:
        earlier_reviews.update((review.date, review.by) for review in work.reviews)
    reviews = [
        position
        for position in added.reviews
        if (entry.reviews[position].date, entry.reviews[position].by) not in earlier_reviews
    ]
    items = [name for name in added.items if ids.within(entry.id, name) not in moved]
    return added._replace(items=items, reviews=reviews)


def unattributed(added: Addition) -> Iterator[str | int]:
    """What is new and lacks a `by`: "" for the entry, an item's name, or a review's position."""
    entry = added.entry
    if added.is_new:
        # The `by` of a new entry covers all that is in it.
        if not entry.by:
            yield ""
        return
    for item in entry.items():
        if item.id in added.items and not item.by:
            yield item.id
    for position in added.reviews:
        if not entry.reviews[position].by:
            yield position


def _identity(review: Review) -> tuple[str, str, str]:
    """What tells a review from the others. It has no entry's id, since a rename changes those."""
    challenge = review.of
    is_whole_id = "-" in challenge
    if is_whole_id:
        challenge = ids.name_of(challenge)
    return review.date, review.target, challenge
