"""Pages for addresses that name no entry: former ids, and anything else."""

from collections.abc import Iterator
from functools import partial

from record.site.pages import Pages, Unit


def address_units(pages: Pages) -> Iterator[Unit]:
    yield Unit("404", "", lambda: pages.page("404", "missing", "No such page"))
    for outline in pages.record.all_entries():
        for alias in outline.aliases:
            yield Unit(alias, outline.id, partial(pages.page, alias, "moved", alias, old=alias, new=outline.id))
