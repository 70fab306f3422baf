"""Showing a long list a page at a time."""

import math
from collections.abc import Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")


class Paging(msgspec.Struct, frozen=True):
    # Counted from 1.
    page: int
    pages: int
    total: int


def page_of(members: Sequence[T], page: int, size: int) -> tuple[Sequence[T], Paging]:
    """A page past the end gives the last, since the list may have shrunk."""
    pages = max(math.ceil(len(members) / size), 1)
    page = min(max(page, 1), pages)
    start = (page - 1) * size
    return members[start : start + size], Paging(page, pages, len(members))
