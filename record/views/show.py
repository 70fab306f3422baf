"""Whatever an id names, with what points at it."""

from collections.abc import Callable, Mapping
from typing import Any

from record.analysis.links import links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import CLAIM, CORRECTION, NOTICE, ROW, WORK, item_kind
from record.views.checking import quotation_view, rows_resting_on
from record.views.contract import EntryView
from record.views.entry import backlink_views, entry_view
from record.views.row import row_view
from record.views.work import work_view

_OWN_VIEWS: dict[str, Callable[..., EntryView]] = {WORK.name: work_view, ROW.name: row_view}


def show_view(record: Snapshot, ref: str, *, wording: bool = False) -> dict[str, Any]:
    view_of: Callable[..., EntryView] = _OWN_VIEWS.get(record.kind_name(ref), entry_view)
    view = _place_view(record, ref) if ids.name_of(ref) else view_of(record, ref, wording=wording)
    return {
        **view,
        "path": record.path_of(ref),
        "backlinks": backlink_views(record, links_to(record, ref)),
    }


def _place_view(record: Snapshot, ref: str) -> dict[str, Any]:
    entry: Mapping[str, Any] = entry_view(record, ids.entry_of(ref), wording=True)
    kind = item_kind(ids.name_of(ref))
    key = "history" if kind in (CORRECTION, NOTICE) else kind.key if kind else "sections"
    found = next(one for one in entry[key] if one["id"] == ref)
    quotation = {"quotation": quotation_view(record, ref)} if CLAIM.names(ref) else {}
    return {
        "kind": record.kind_name(ref),
        "label": entry["label"],
        **found,
        **quotation,
        "rows": rows_resting_on(record, ref),
    }
