"""Knowing a held work again when its title, first author and year do not all agree."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from record.formats.citation import Fields
from record.importing.catalogue import Catalogue, identifiers_agree, is_a_stand_in, work_outline
from record.model.entries import Work
from record.model.outline import WorkOutline
from record.text.plain import title_key

# Two editions of a book, or two issues of a yearly report, differ in one of these.
_PLACE_FIELDS = ("venue", "volume", "issue", "pages", "isbn")


class Arrivals:
    """All the citations of one import. What one of them may be depends on the others."""

    def __init__(self, citations: Sequence[Fields]) -> None:
        self._citations = citations

    def has(self, work: WorkOutline) -> bool:
        """Whether one of them has this work's title and year."""
        return (work.title_key, work.published[:4]) in self._titles_and_years

    def count_alike(self, work: WorkOutline) -> int:
        """How many different titles have this work's first author and year."""
        titles = set()
        for fields in self._citations:
            if fields.get("published", "")[:4] == work.published[:4]:
                outline = work_outline(fields)
                if outline.first_author == work.first_author:
                    titles.add(outline.title_key)
        return len(titles)

    @cached_property
    def _titles_and_years(self) -> set[tuple[str, str]]:
        return {
            (title_key(fields.get("title", "")), fields.get("published", "")[:4])
            for fields in self._citations
        }


def find_stand_in(catalogue: Catalogue, arrivals: Arrivals, offered: WorkOutline) -> str | None:
    """The work that stands in for this one, unless either could be another."""
    fitting = catalogue.stand_ins.get((offered.first_author, offered.published[:4]), [])
    if len(fitting) != 1 or is_a_stand_in(offered) or arrivals.count_alike(offered) > 1:
        return None
    return fitting[0]


def is_mended(held: Work, held_outline: WorkOutline, offered: Fields) -> bool:
    """Whether a citation with the held work's title is that work, with a year or name mended."""
    outline = work_outline(offered)
    if not identifiers_agree(held_outline, outline):
        return False
    has_the_author = outline.first_author == held_outline.first_author
    if outline.key and outline.key in (held.key, *held.other_keys):
        return has_the_author or outline.published[:4] == held.published[:4]
    if not has_the_author or _place_of(vars(held)) != _place_of(offered):
        return False
    # A reference manager may make its keys from the year.
    has_a_like_key = re.sub(r"\d", "", outline.key) == re.sub(r"\d", "", held.key)
    return bool(held.venue) or has_a_like_key or not outline.key


def _place_of(fields: dict[str, Any]) -> list[str]:
    edition = fields.get("extra", {}).get("edition", "")
    return [edition, *(fields.get(name, "") for name in _PLACE_FIELDS)]
