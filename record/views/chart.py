"""A row's chart: its parts against the works that are cited or read for them."""

from record.analysis.evidence import (
    BearingLink,
    cites,
    depth_read,
    live_bearings,
    live_parts,
    verdict_of,
)
from record.analysis.marks import marks
from record.analysis.staleness import stale_since
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import wholly_later
from record.model.terms import CONTESTING, contested_works
from record.model.vocabulary import ROLES
from record.views.contract import BacklinkView, CellView, ChartLineView, ChartView, ColumnView
from record.views.credit import credit_view

# This sorts after every date, so that undated works come last.
_UNDATED = "~"


def chart_view(record: Snapshot, row: str) -> ChartView:
    """Works in order of appearance, each with a cell for each live part."""
    chart = _Chart(record, row)
    columns = [chart.column(part) for part in chart.parts]
    lines = [chart.line(work, columns) for work in chart.works]
    return ChartView(parts=columns, works=lines)


def earliest_works(record: Snapshot, works: list[str]) -> list[str]:
    """Those that no other is known to precede: several, if dates are too coarse or are missing."""
    dates = {work: record.work(work).published for work in _in_order_of_time(record, works)}
    distinct_dates = set(dates.values())
    earliest = []
    for work, date in dates.items():
        if not any(wholly_later(date, other) for other in distinct_dates):
            earliest.append(work)
    return earliest


class _Chart:
    """A row's live evidence, sorted into the chart's cells."""

    def __init__(self, record: Snapshot, row: str) -> None:
        self._record = record
        self._row = row
        self._cited_by_part = {part: cites(record, part) for part in live_parts(record, row)}
        self._bearings_by_cell: dict[tuple[str, str], list[BearingLink]] = {}
        works = list(cites(record, row))
        for bearing in live_bearings(record, row):
            if not bearing.work:
                continue
            works.append(bearing.work)
            for part in bearing.on:
                self._bearings_by_cell.setdefault((bearing.work, part), []).append(bearing)
        self.parts = list(self._cited_by_part)
        self.works = _in_order_of_time(record, works)

    def column(self, part: str) -> ColumnView:
        owners = [work for work in self.works if "owns" in self._roles(work, part)]
        return ColumnView(
            id=part,
            name=ids.name_of(part) or self._row,
            verdict=verdict_of(self._record, part),
            owners=owners,
            first=earliest_works(self._record, owners),
        )

    def line(self, work: str, columns: list[ColumnView]) -> ChartLineView:
        record = self._record
        cells = [self._cell(work, column) for column in columns]
        return ChartLineView(
            **credit_view(record, work),
            id=work,
            published=record.work(work).published,
            depth=depth_read(record, work) or "unread",
            marks=marks(record, work),
            cited=any(cell["cited"] for cell in cells),
            cells=cells,
            contested_by=_contested_by(record, work),
        )

    def _cell(self, work: str, column: ColumnView) -> CellView:
        part = column["id"]
        bearings = self._bearings_by_cell.get((work, part), [])
        is_stale = any(stale_since(self._record, bearing.id) for bearing in bearings)
        return CellView(
            bearings=[bearing.id for bearing in bearings],
            marks=["stale"] if is_stale else [],
            roles=self._roles(work, part),
            first=work in column["first"],
            cited=work in self._cited_by_part[part],
        )

    def _roles(self, work: str, part: str) -> list[str]:
        bearings = self._bearings_by_cell.get((work, part))
        if not bearings:
            return []
        roles = {bearing.role for bearing in bearings}
        return [role for role in ROLES if role in roles]


def _contested_by(record: Snapshot, work: str) -> list[BacklinkView]:
    """The other works that correct or dispute this one."""
    links = []
    for other in record.naming(contested_works, work):
        if not is_evidence(record, other.id):
            continue
        for relation in CONTESTING:
            if work in record.resolve_all(other.references.get(relation, ())):
                links.append(BacklinkView(id=other.id, relation=relation, target=work))
    return links


def _in_order_of_time(record: Snapshot, works: list[str]) -> list[str]:
    """Each work once, the earliest first."""

    def order(work: str) -> tuple[object, ...]:
        return record.work(work).published or _UNDATED, ids.sort_key(work)

    return sorted(set(works), key=order)
