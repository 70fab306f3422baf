"""Pages for addresses that name no entry: former ids, and anything else."""

from collections.abc import Iterator
from functools import partial

from record.model.terms import ALIASES, holding
from record.site.pages import Pages, Unit


def address_units(pages: Pages) -> Iterator[Unit]:
    yield Unit("404", partial(pages.page, "404", "missing", "No such page"))
    for outline in pages.record.having(holding, ALIASES):
        for alias in outline.aliases:
            make = partial(pages.page, alias, "moved", title=alias, old=alias, new=outline.id)
            yield Unit(alias, make, given=outline.id)
