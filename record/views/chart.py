"""A row's chart: its parts against the works that are cited, read or credited for them."""

from record.analysis.evidence import (
    BearingLink,
    cites,
    depth_read,
    live_bearings,
    live_parts,
    verdict_of,
)
from record.analysis.marks import marks
from record.analysis.novelty import Novelty, State, in_order_of_time
from record.analysis.staleness import stale_since
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.terms import CONTESTING, contested_works
from record.model.vocabulary import ROLES
from record.views.contract import BacklinkView, CellView, ChartLineView, ChartView, ColumnView
from record.views.credit import credit_view


def chart_view(record: Snapshot, row: str, novelties: dict[str, Novelty]) -> ChartView:
    """Works in order of appearance, each with a cell for each live part."""
    chart = _Chart(record, row, novelties)
    columns = [chart.column(part) for part in chart.parts]
    lines = [chart.line(work, columns) for work in chart.works]
    return ChartView(parts=columns, works=lines)


class _Chart:
    """A row's live evidence, sorted into the chart's cells."""

    def __init__(self, record: Snapshot, row: str, novelties: dict[str, Novelty]) -> None:
        self._record = record
        self._row = row
        self._novelties = novelties
        self._cited_by_part = {part: cites(record, part) for part in live_parts(record, row)}
        self._bearings_by_cell: dict[tuple[str, str], list[BearingLink]] = {}
        works = list(cites(record, row))
        for bearing in live_bearings(record, row):
            if not bearing.work:
                continue
            works += [bearing.work, *bearing.credits]
            for part in bearing.on:
                self._bearings_by_cell.setdefault((bearing.work, part), []).append(bearing)
        self.parts = list(self._cited_by_part)
        self.works = in_order_of_time(record, works)

    def column(self, part: str) -> ColumnView:
        novelty = self._novelties[part]
        return ColumnView(
            id=part,
            name=ids.name_of(part) or self._row,
            verdict=verdict_of(self._record, part),
            owners=novelty.owners,
            first=novelty.first,
            state=novelty.state.value,
            compared=novelty.compared,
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
            remark=_remark_on_an_owner(work, self._novelties[part]),
            cited=work in self._cited_by_part[part],
            credited=work in self._novelties[part].credited,
        )

    def _roles(self, work: str, part: str) -> list[str]:
        bearings = self._bearings_by_cell.get((work, part))
        if not bearings:
            return []
        roles = {bearing.role for bearing in bearings}
        return [role for role in ROLES if role in roles]


def _remark_on_an_owner(work: str, novelty: Novelty) -> str:
    """The words beside “owns”, which say no more than the part's answer does."""
    if work not in novelty.owners or novelty.state is State.WITHDRAWN:
        return ""
    if work not in novelty.sure_owners:
        return "in doubt"
    if work not in novelty.first:
        return ""
    return "first of those read" if novelty.may_be_earlier else "first"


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
