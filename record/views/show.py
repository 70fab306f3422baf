"""Whatever an id names, with what points at it."""

from collections.abc import Mapping
from typing import Any

from record.analysis.dependencies import impact
from record.analysis.links import links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import CLAIM, CORRECTION, NOTICE, ROW, WORK, item_kind
from record.rules.run import pattern_faults_of_entry
from record.views.checking import quotation_view
from record.views.entry import backlink_views, entry_view, finding_view
from record.views.row import row_view
from record.views.work import work_view


def show_view(record: Snapshot, ref: str, *, wording: bool = False) -> dict[str, Any]:
    if ids.name_of(ref):
        view = _item_or_section_view(record, ref)
    else:
        view = _whole_entry_view(record, ref, wording=wording)
    backlinks = backlink_views(record, links_to(record, ref))
    return {**view, "path": record.path_of(ref), "backlinks": backlinks}


def _whole_entry_view(record: Snapshot, name: str, *, wording: bool) -> dict[str, Any]:
    view: Mapping[str, Any]
    if WORK.names(name):
        view = work_view(record, name, wording=wording)
    elif ROW.names(name):
        view = row_view(record, name, wording=wording)
    else:
        view = entry_view(record, name, wording=wording)
    warnings = [finding_view(fault) for fault in pattern_faults_of_entry(record, name)]
    return {**view, "findings": view["findings"] + warnings}


def _item_or_section_view(record: Snapshot, ref: str) -> dict[str, Any]:
    entry: Mapping[str, Any] = entry_view(record, ids.entry_of(ref), wording=True)
    siblings = entry[_key_that_lists(ref)]
    own_view = next(sibling for sibling in siblings if sibling["id"] == ref)
    view = {"kind": record.kind_name(ref), "label": entry["label"], **own_view}
    if CLAIM.names(ref):
        view["quotation"] = quotation_view(record, ref)
    rows = [name for name in impact(record, ref) if ROW.names(name)]
    view["rows"] = sorted(rows, key=ids.sort_key)
    return view


def _key_that_lists(ref: str) -> str:
    """The key of an entry's view under which an item or section is found."""
    kind = item_kind(ids.name_of(ref))
    if kind is None:
        return "sections"
    if kind in (CORRECTION, NOTICE):
        return "history"
    return kind.key
