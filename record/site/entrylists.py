"""What the lists of entries share: a line for each entry, the pages, and the order."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from record.analysis.caveats import caveats
from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.site.pages import Pages, Unit, label_beside
from record.site.paging import PagedList
from record.text.plain import shorten
from record.views.log import gist

# A title in a list is cut to this many characters.
LONGEST_TITLE = 300


def entry_list(
    pages: Pages,
    keys: Sequence[Any],
    line_view: Callable[[Any], object],
    *,
    stem: str,
    kicker: str,
    title: str,
) -> list[Unit]:
    entries = PagedList(
        stem=stem,
        template="entries",
        kicker=kicker,
        title=title,
        keys=keys,
        page_size=300,
        line_view=line_view,
        values={"list_name": stem},
    )
    return entries.units(pages)


def entry_line(pages: Pages, name: str, *, remark: str) -> dict[str, object]:
    """A note is listed under the title of its work, and an item under its own words."""
    record = pages.record
    if record.item(name):
        title = gist(record, name)
    else:
        title = pages.writer.title_of(record.work_of(name) or name)
    return {
        "id": name,
        "title": shorten(title, LONGEST_TITLE),
        "label": label_beside(title, record.label(name)),
        "marks": marks(record, name),
        "caveats": caveats(record, name),
        "remark": remark,
    }


def in_order_of_kind(record: Snapshot, names: Iterable[str], *, reverse: bool = False) -> list[str]:
    """Works, notes, rows and then declared kinds, or the reverse. A kind keeps its own order."""
    ranks = {kind.prefix: rank for rank, kind in enumerate(record.registry.kinds)}
    return sorted(names, key=lambda name: ranks[name.partition("-")[0]], reverse=reverse)
