"""The guard's rule for a record with contributors: all that is new says who wrote it."""

from collections.abc import Iterator
from typing import NamedTuple

from record.model import ids
from record.model.entries import Entry
from record.model.items import Review


class Addition(NamedTuple):
    """An entry with what is new in it since the commit."""

    entry: Entry
    path: str
    is_new: bool
    items: list[str]
    # Their positions.
    reviews: list[int]

    def refs(self) -> list[str]:
        return [ids.within(self.entry.id, name) for name in [""] * self.is_new + self.items]


def addition(old: Entry | None, new: Entry, path: str) -> Addition:
    """A placeholder holds nobody's words, so what takes its place is new."""
    old = None if old and old.is_placeholder else old
    known = {item.id for item in old.items()} if old else set()
    reviewed = [_told_apart(review) for review in old.reviews] if old else []
    reviews = [
        index for index, review in enumerate(new.reviews) if _told_apart(review) not in reviewed
    ]
    items = [item.id for item in new.items() if item.id not in known]
    return Addition(new, path, not old and not new.is_placeholder, items, reviews)


def unattributed(added: Addition) -> Iterator[str | int]:
    """An empty name for the entry, items' names and reviews' positions. In a new entry, its own `by` covers all."""
    if added.is_new:
        yield from [] if added.entry.by else [""]
    else:
        yield from (
            item.id for item in added.entry.items() if item.id in added.items and not item.by
        )
        yield from (index for index in added.reviews if not added.entry.reviews[index].by)


def _told_apart(review: Review) -> tuple[str, str, str]:
    """By nothing that a rename changes."""
    return review.date, review.target, ids.name_of(review.of) if "-" in review.of else review.of
