"""A row: its verdict, the chart of parts against works, its evidence and its history."""

from typing import Any, cast

from record.analysis.challenges import challenges_in
from record.analysis.dependencies import contents, rests_on
from record.analysis.evidence import (
    BearingLink,
    bearings_on,
    cites,
    depth_read,
    live_bearings,
    live_parts,
    verdict_of,
)
from record.analysis.marks import marks
from record.analysis.rowhistory import change_date, row_changes
from record.analysis.staleness import stale_since
from record.analysis.standing import is_evidence
from record.analysis.tocheck import unchecked_beneath
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import wholly_later
from record.model.items import Item
from record.model.kinds import CLAIM
from record.model.outline import NoteOutline
from record.model.terms import CONTESTING, contested_works
from record.model.vocabulary import READ_DEPTHS, ROLES
from record.views.answer import answer_view
from record.views.changes import history, shown_changes
from record.views.contract import (
    BacklinkView,
    CellView,
    ChartLineView,
    ChartView,
    ColumnView,
    GroundView,
    ReviewView,
    RowBearingView,
    RowSummary,
    RowView,
)
from record.views.credit import credit_view
from record.views.entry import entry_view, open_findings, review_views, standing_view
from record.views.fields import item_fields


def row_view(record: Snapshot, row: str, *, wording: bool = False) -> RowView:
    view, chart = cast(RowView, entry_view(record, row, wording=wording)), chart_view(record, row)
    columns = {column["id"]: column for column in chart["parts"]}
    for part in view["parts"]:
        column = columns.get(part["id"])
        part["owners"], part["first"] = (column["owners"], column["first"]) if column else ([], [])
    rank: dict[str | None, int] = {work["id"]: place for place, work in enumerate(chart["works"])}
    links = sorted(bearings_on(record, row), key=lambda link: rank.get(link.work, len(rank)))
    bearings = [_bearing(record, row, link) for link in links]
    return view | {
        "cites": list(dict.fromkeys([*view["cites"], *cites(record, row)])),
        "answer": answer_view(record, row, chart),
        "chart": chart,
        "bearings": bearings,
        "reviews": sorted(
            [*view["reviews"], *_reviews_of(record, bearings)], key=lambda review: review["date"]
        ),
        "history": history(record, row, wording=wording),
    }


def evidence_by_part(row: RowView) -> list[tuple[str, list[RowBearingView]]]:
    """Under a name for each part, with those that state it first. A bearing on several parts is given once."""
    groups: dict[str, list[RowBearingView]] = {part["id"]: [] for part in row["parts"]}
    for bearing in sorted(
        row["bearings"], key=lambda one: (not one["live"], one["role"] != "owns")
    ):
        groups.setdefault(bearing["under"], []).append(bearing)
    return [
        (ids.name_of(part) or "the whole row", bearings)
        for part, bearings in groups.items()
        if bearings
    ]


def row_summary(record: Snapshot, row: str) -> RowSummary:
    """A line of the map. It needs no file to be read."""
    outline, chart = record.outlines[row], chart_view(record, row)
    changes = shown_changes(record, row_changes(record, row))
    return RowSummary(
        id=row,
        title=outline.title,
        verdict=verdict_of(record, row),
        tags=list(outline.tags),
        marks=marks(record, row),
        answer=answer_view(record, row, chart),
        parts=chart["parts"],
        first=_earliest(record, [work for part in chart["parts"] for work in part["first"]]),
        cites=cites(record, row),
        readings=len({ids.entry_of(bearing.id) for bearing in live_bearings(record, row)}),
        unread=[
            work["id"]
            for work in chart["works"]
            if work["cited"] and work["depth"] not in READ_DEPTHS
        ],
        findings=len(open_findings(record, row)),
        unchecked=len(unchecked_beneath(record, row)),
        last_change=change_date(record, changes[-1]) if changes else None,
    )


def chart_view(record: Snapshot, row: str) -> ChartView:
    """Works in order of appearance, each with a cell for each live part."""
    evidence, cited = (
        live_bearings(record, row),
        {part: cites(record, part) for part in live_parts(record, row)},
    )
    roles = {(bearing.work, part, bearing.role) for bearing in evidence for part in bearing.on}
    in_cell: dict[tuple[str | None, str], list[str]] = {}
    for bearing in evidence:
        for judged in bearing.on:
            in_cell.setdefault((bearing.work, judged), []).append(bearing.id)
    works = _in_time(
        record, [*cites(record, row), *(bearing.work for bearing in evidence if bearing.work)]
    )

    def column(part: str) -> ColumnView:
        owners, name = (
            [work for work in works if (work, part, "owns") in roles],
            ids.name_of(part) or row,
        )
        verdict = verdict_of(record, part)
        return ColumnView(
            id=part, name=name, verdict=verdict, owners=owners, first=_earliest(record, owners)
        )

    def cell(work: str, column: ColumnView) -> CellView:
        held = [role for role in ROLES if (work, column["id"], role) in roles]
        bearings = in_cell.get((work, column["id"]), [])
        stale = ["stale"] * any(stale_since(record, bearing) for bearing in bearings)
        return CellView(
            bearings=bearings,
            marks=stale,
            roles=held,
            first=work in column["first"],
            cited=work in cited[column["id"]],
        )

    def line(work: str) -> ChartLineView:
        cells = [cell(work, one) for one in columns]
        return ChartLineView(
            **credit_view(record, work),
            id=work,
            published=record.work(work).published,
            depth=depth_read(record, work) or "unread",
            marks=marks(record, work),
            cited=any(one["cited"] for one in cells),
            cells=cells,
            contested_by=_contesting(record, work),
        )

    columns = list(map(column, cited))
    return ChartView(parts=columns, works=list(map(line, works)))


def _contesting(record: Snapshot, work: str) -> list[BacklinkView]:
    others = (one for one in record.naming(contested_works, work) if is_evidence(record, one.id))
    links = (
        (one.id, relation)
        for one in others
        for relation in CONTESTING
        if work in record.resolve_all(one.references.get(relation, ()))
    )
    return [BacklinkView(id=name, relation=relation, target=work) for name, relation in links]


def _in_time(record: Snapshot, works: list[str]) -> list[str]:
    return sorted(
        set(works), key=lambda work: (record.work(work).published or "~", ids.sort_key(work))
    )


def _earliest(record: Snapshot, works: list[str]) -> list[str]:
    """Those that no other is known to precede: several where dates are too coarse, or missing, to tell."""
    dates = {work: record.work(work).published for work in _in_time(record, works)}
    distinct = set(dates.values())
    return [
        work
        for work, date in dates.items()
        if not any(wholly_later(date, other) for other in distinct)
    ]


def _reviews_of(record: Snapshot, bearings: list[RowBearingView]) -> list[ReviewView]:
    shown = {
        ref
        for bearing in bearings
        for ref in (bearing["id"], bearing["note"], *bearing["rests_on"])
    }
    notes = dict.fromkeys(
        bearing["note"] for bearing in bearings if record.outlines[bearing["note"]].reviews
    )
    return [
        one
        for note in notes
        for one in review_views(record, record.entry(note))
        if one["target"] in shown
    ]


def _bearing(record: Snapshot, row: str, link: BearingLink) -> RowBearingView:
    ref = link.id
    grounds = dict.fromkeys(
        inner for ground in rests_on(record, ref) for inner in contents(record, ground)
    )
    view = cast(RowBearingView, _evidence(record, ref))
    return {
        **view,
        "part": f"{view['row']}.{view['part']}" if view["part"] else None,
        "claims": [_ground(record, one) for one in grounds if CLAIM.names(one)],
        "under": link.on[0] if len(link.on) == 1 else row,
        "also_rests_on": [ground for ground in view["rests_on"] if not CLAIM.names(ground)],
    }


def _ground(record: Snapshot, claim: str) -> GroundView:
    standing = challenges_in(record, ids.entry_of(claim)).values()
    days = (
        one.date for one in standing if one.kind in ("error", "update") and claim in one.targets
    )
    return cast(GroundView, _evidence(record, claim) | {"corrected": max(days, default="")})


def _evidence(record: Snapshot, ref: str) -> dict[str, Any]:
    note = record.outlines[ids.entry_of(ref)]
    return {
        **item_fields(record, record.full_item(Item, ref), note.id),
        **standing_view(record, ref),
        "note": note.id,
        "work": record.work_of(note.id),
        "depth": note.depth if isinstance(note, NoteOutline) else "",
    }
