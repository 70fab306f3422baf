"""A long list as a series of pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from record.site.pages import Files, Pages, Unit


class _PageLink(NamedTuple):
    file: str
    text: str
    is_current: bool


def _unchanged(key: object) -> object:
    return key


@dataclass(frozen=True, kw_only=True)
class PagedList:
    # The name of its first page, without the ending.
    stem: str
    template: str
    # The small words above the title.
    kicker: str
    title: str
    # One for each line. A page is made again when its own keys change.
    keys: Sequence[Any]
    page_size: int
    # Turns a key into what the template gets.
    line_view: Callable[[Any], object] = _unchanged
    # New lines come first. The first page then takes the odd lines, and the others are numbered
    # from the end, so that a new line changes no older page.
    grows_at_start: bool = False
    # More values for the template.
    values: dict[str, object] = field(default_factory=dict)

    def units(self, pages: Pages) -> list[Unit]:
        """One for each page. Even an empty list has a page."""
        batches = self._batches()
        numbers = range(2, len(batches) + 1)
        if self.grows_at_start:
            numbers = range(len(batches) - 1, 0, -1)
        stems = [self.stem]
        stems += [f"{self.stem}-{number}" for number in numbers]

        units = []
        for index, (stem, keys) in enumerate(zip(stems, batches, strict=True)):
            links = _page_links(stems, index)
            make = partial(self._page, pages, stem, links, keys)
            units.append(Unit(stem, make, given=(self.title, links, keys)))
        return units

    def _batches(self) -> list[Sequence[Any]]:
        total = len(self.keys)
        first_size = self.page_size
        if self.grows_at_start:
            first_size += total % self.page_size
        borders = [0, *range(first_size, total, self.page_size), total]
        return [self.keys[start:end] for start, end in pairwise(borders)]

    def _page(self, pages: Pages, stem: str, links: list[_PageLink], keys: Sequence[Any]) -> Files:
        return pages.page(
            stem,
            self.template,
            self.title,
            kicker=self.kicker,
            pages=links,
            lines=[self.line_view(key) for key in keys],
            **self.values,
        )


def _page_links(stems: list[str], current: int) -> list[_PageLink]:
    """Only the first page names all the others, so that a longer list changes few files."""
    if current == 0:
        targets = [(index, str(index + 1)) for index in range(len(stems))]
    else:
        targets = [(0, "first"), (current - 1, "← previous")]
        if current + 1 < len(stems):
            targets.append((current + 1, "next →"))
    return [_PageLink(f"{stems[index]}.html", text, index == current) for index, text in targets]
