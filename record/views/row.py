"""A row: its verdict, answer and chart, its evidence and its history."""

from typing import Any, cast

from record.analysis.caveats import caveats
from record.analysis.challenges import challenges_in
from record.analysis.checking_queue import unchecked_beneath
from record.analysis.evidence import (
    BearingLink,
    bearings_on,
    cites,
    live_bearings,
    live_parts,
    verdict_of,
)
from record.analysis.marks import marks
from record.analysis.novelty import Novelty, claims_beneath, earliest_works, novelty_of_parts
from record.analysis.rowhistory import change_date, row_changes
from record.analysis.staleness import stale_since
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Item
from record.model.kinds import CLAIM
from record.model.outline import NoteOutline
from record.model.vocabulary import READ_DEPTHS
from record.text.plain import listing
from record.views.answer import answer_view
from record.views.changes import history, shown_changes
from record.views.chart import chart_view
from record.views.contract import (
    ChartView,
    GroundView,
    PartView,
    ReviewView,
    RowBearingView,
    RowSummary,
    RowView,
)
from record.views.entry import entry_view, open_findings, review_views, standing_view
from record.views.fields import item_fields


def row_view(record: Snapshot, row: str, *, wording: bool = False) -> RowView:
    """Unlike other entries' views, its `history` and `reviews` take in those of its evidence."""
    view = cast(RowView, entry_view(record, row, wording=wording))
    novelties = novelty_of_parts(record, row)
    chart = chart_view(record, row, novelties)
    _add_owners(view["parts"], chart)
    _add_states(view, novelties)
    bearings = _bearing_views(record, row, chart)
    reviews = view["reviews"] + _reviews_of_evidence(record, bearings)
    return view | {
        "cites": list(dict.fromkeys([*view["cites"], *cites(record, row)])),
        "answer": answer_view(record, row, novelties),
        "chart": chart,
        "bearings": bearings,
        "reviews": sorted(reviews, key=lambda review: review["date"]),
        "history": history(record, row, wording=wording),
    }


def row_summary(record: Snapshot, row: str) -> RowSummary:
    """A line of the map."""
    outline = record.outlines[row]
    novelties = novelty_of_parts(record, row)
    chart = chart_view(record, row, novelties)
    first_owners = []
    for column in chart["parts"]:
        first_owners.extend(column["first"])
    cited = [line for line in chart["works"] if line["cited"]]
    bearings = [bearing.id for bearing in live_bearings(record, row)]
    notes = set(map(ids.entry_of, bearings))
    changes = shown_changes(record, row_changes(record, row))
    return RowSummary(
        id=row,
        title=outline.title,
        verdict=verdict_of(record, row),
        tags=list(outline.tags),
        marks=marks(record, row),
        caveats=caveats(record, row),
        has_stale=any(stale_since(record, ref) for ref in (row, *bearings)),
        answer=answer_view(record, row, novelties),
        parts=chart["parts"],
        first=earliest_works(record, first_owners),
        cites=cites(record, row),
        readings=len(notes),
        unread=[line["id"] for line in cited if line["depth"] not in READ_DEPTHS],
        findings=len(open_findings(record, row)),
        unchecked=len(unchecked_beneath(record, row)),
        last_change=change_date(record, changes[-1]) if changes else None,
    )


def evidence_by_part(row: RowView) -> list[tuple[str, list[RowBearingView]]]:
    """Each part's name with its bearings. A bearing on several parts is under the whole row."""
    by_part: dict[str, list[RowBearingView]] = {part["id"]: [] for part in row["parts"]}
    for bearing in sorted(row["bearings"], key=_live_owners_first):
        by_part.setdefault(bearing["under"], []).append(bearing)
    groups = []
    for part, bearings in by_part.items():
        if bearings:
            groups.append((ids.name_of(part) or "the whole row", bearings))
    return groups


def _live_owners_first(bearing: RowBearingView) -> tuple[bool, bool]:
    return not bearing["live"], bearing["role"] != "owns"


def _add_owners(parts: list[PartView], chart: ChartView) -> None:
    """A withdrawn part has no column in the chart, and so no owners."""
    columns = {column["id"]: column for column in chart["parts"]}
    for part in parts:
        column = columns.get(part["id"])
        part["owners"] = column["owners"] if column else []
        part["first"] = column["first"] if column else []


def _add_states(row: RowView, novelties: dict[str, Novelty]) -> None:
    for part in row["parts"]:
        part["state"] = novelties[part["id"]].state.value
        part["compared"] = novelties[part["id"]].compared
    if row["id"] in novelties:
        row["state"] = novelties[row["id"]].state.value
        row["compared"] = novelties[row["id"]].compared


def _bearing_views(record: Snapshot, row: str, chart: ChartView) -> list[RowBearingView]:
    """In the order of the chart's works, and then those on works that the chart lacks."""
    ranks: dict[str | None, int] = {line["id"]: rank for rank, line in enumerate(chart["works"])}
    bearings = sorted(bearings_on(record, row), key=lambda link: ranks.get(link.work, len(ranks)))
    return [_bearing_view(record, row, bearing) for bearing in bearings]


def _bearing_view(record: Snapshot, row: str, bearing: BearingLink) -> RowBearingView:
    view = cast(RowBearingView, _evidence_view(record, bearing.id))
    if view["part"]:
        view["part"] = f"{view['row']}.{view['part']}"
        view["subject"] = ids.name_of(view["part"])
    else:
        view["part"] = None
        view["subject"] = _subject_in_words(record, row, bearing)
    view["claims"] = [_ground_view(record, claim) for claim in claims_beneath(record, bearing.id)]
    view["under"] = bearing.on[0] if len(bearing.on) == 1 else row
    view["also_rests_on"] = [ref for ref in view["rests_on"] if not CLAIM.names(ref)]
    return view


def _subject_in_words(record: Snapshot, row: str, bearing: BearingLink) -> str:
    """A bearing that names a whole row says nothing of the parts that were added after it."""
    parts = live_parts(record, row)
    if bearing.on == (row,) and parts != [row]:
        return "the row as it was before it had parts"
    if set(parts) <= set(bearing.on):
        return "the whole row"
    return listing(map(ids.name_of, bearing.on))


def _ground_view(record: Snapshot, claim: str) -> GroundView:
    days_corrected = []
    for challenge in challenges_in(record, ids.entry_of(claim)).values():
        if challenge.rewrites and claim in challenge.targets:
            days_corrected.append(challenge.date)
    view = cast(GroundView, _evidence_view(record, claim))
    view["corrected"] = max(days_corrected, default="")
    return view


def _evidence_view(record: Snapshot, ref: str) -> dict[str, Any]:
    """An item as a row shows it, with where it was found."""
    note = record.outlines[ids.entry_of(ref)]
    return {
        **item_fields(record, record.full_item(Item, ref), note.id),
        **standing_view(record, ref),
        "note": note.id,
        "work": record.work_of(note.id),
        "depth": note.depth if isinstance(note, NoteOutline) else "",
    }


def _reviews_of_evidence(record: Snapshot, bearings: list[RowBearingView]) -> list[ReviewView]:
    """The reviews, in the bearings' notes, of things that the row shows."""
    shown: set[str] = set()
    for bearing in bearings:
        shown.update((bearing["id"], bearing["note"], *bearing["rests_on"]))
    reviews = []
    for note in dict.fromkeys(bearing["note"] for bearing in bearings):
        if record.outlines[note].reviews:
            reviews.extend(review_views(record, record.entry(note)))
    return [review for review in reviews if review["target"] in shown]
