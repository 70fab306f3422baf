"""An agent files an entry with all its items in one transaction.

Nothing is written if anything is wrong. The refusal then names every fault by its place in the
request, so that one more request can mend them all.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from record.analysis.allowances import QUOTE_NOT_FOUND
from record.analysis.quotations import has_failed, misses_in
from record.analysis.staleness import all_stale
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError
from record.model.kinds import BEARING, CLAIM, NOTE, PART, ROW, ItemKind
from record.operations.new import New
from record.operations.transaction import Transaction
from record.search.hits import marks_shown
from record.service.agents import gone_stale_since, open_as_agent
from record.service.core import Service
from record.service.transactions import WriteOptions
from record.views.checking import quotation_view

Values = Mapping[str, Any]

# By kind, what takes the place of a wrong value so that the rest can be checked. A request that
# needed one is always refused, so none is ever written.
_STAND_INS: dict[str, Values] = {
    NOTE.name: {"depth": "skim"},
    CLAIM.name: {"statement": "A stand-in."},
    BEARING.name: {"role": "related"},
    ROW.name: {"title": "A stand-in", "verdict": "open"},
    PART.name: {"statement": "A stand-in."},
}
# A required field that may be left out, and the field that then supplies it.
_SUPPLIED_BY = {"statement": "quote", "row": "part"}


class FileReading(msgspec.Struct, frozen=True):
    note: Values
    # They are numbered in order, so a bearing names the first as C1.
    claims: Sequence[Values]
    bearings: Sequence[Values]


class FileIdea(msgspec.Struct, frozen=True):
    row: Values
    parts: Sequence[Values]


class Filed(msgspec.Struct, frozen=True):
    id: str
    marks: list[str]
    # In the order of the request.
    items: list[str]
    # By claim, what came of seeking its quotation in the paper.
    quotations: dict[str, str]
    # What has gone stale by it.
    stale: list[str]


class _Fault(NamedTuple):
    # Such as `claims[0].quote`. It is empty for the request as a whole.
    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


def file_reading(service: Service, request: FileReading, options: WriteOptions) -> Filed:
    items = {CLAIM: request.claims, BEARING: request.bearings}
    return _file(service, New(NOTE.name, values=request.note, ready=True), items, options)


def file_idea(service: Service, request: FileIdea, options: WriteOptions) -> Filed:
    """The verdict is left open, since that is the researcher's to give."""
    row = New(ROW.name, values={**request.row, "verdict": "open"}, ready=True)
    return _file(service, row, {PART: request.parts}, options)


def _file(
    service: Service, head: New, items: Mapping[ItemKind, Sequence[Values]], options: WriteOptions
) -> Filed:
    with open_as_agent(service, options) as opened:
        stale_before = all_stale(opened.record)
        filing = _Filing(opened)
        entry = filing.add(head, place="")
        if not entry:
            raise _refusal(filing.faults)
        for kind, all_values in items.items():
            for index, values in enumerate(all_values):
                filing.add(New(kind.name, entry, values), place=f"{kind.key}[{index}]")
        filing.check(entry)
        if filing.faults:
            raise _refusal(filing.faults)
    record = opened.record
    item_ids = [ref for ref in filing.places if ref != entry]
    return Filed(
        id=entry,
        marks=marks_shown(record, entry),
        items=item_ids,
        quotations=_quotations(record, item_ids),
        stale=gone_stale_since(record, stale_before),
    )


class _Filing:
    """Adds things to a transaction, and gathers their faults in place of stopping at the first."""

    def __init__(self, opened: Transaction) -> None:
        self._transaction = opened
        self.faults: list[_Fault] = []
        # By the id of each thing that was added, its place in the request.
        self.places: dict[str, str] = {}

    def add(self, request: New, place: str) -> str | None:
        """The new id. A thing with faults is added without them, so later ids are as expected."""
        stand_ins = _STAND_INS[request.kind]
        values = dict(request.values)
        wrong_fields: set[str] = set()
        while True:
            try:
                return self._run(request, values, place)
            except RecordError as error:
                field = error.field
                if field in wrong_fields:
                    break
                # A field that is missing only because its supplier was wrong is no second fault.
                if field in values or _SUPPLIED_BY.get(field) not in wrong_fields:
                    self.faults.append(_Fault(_within(place, field), str(error)))
                wrong_fields.add(field)
                values.pop(field, None)
                if field in stand_ins:
                    values[field] = stand_ins[field]
        try:
            return self._run(request, stand_ins, place)
        except RecordError:
            # Nothing can stand in for a note's work, or for a bearing's row.
            return None

    def _run(self, request: New, values: Values, place: str) -> str:
        operation = New(request.kind, request.target, values, ready=request.ready)
        ref = self._transaction.run(operation).id
        self.places[ref] = place
        return ref

    def check(self, entry: str) -> None:
        """Gathers the quotations that have failed, and the errors that the record would gain."""
        record = self._transaction.record
        failed = [ref for ref in self.places if has_failed(record, ref)]
        for claim in failed:
            problem = misses_in(record, entry)[ids.name_of(claim)].problem
            self.faults.append(_Fault(_within(self.places[claim], "quote"), problem))
        for error in self._transaction.gained_errors():
            if error.id in failed and error.rule == QUOTE_NOT_FOUND:
                continue
            if error.id in self.places:
                place = _within(self.places[error.id], error.field)
            else:
                place = error.id or error.path
            self.faults.append(_Fault(place, error.message))


def _within(place: str, field: str) -> str:
    return ".".join(filter(None, (place, field)))


def _refusal(faults: list[_Fault]) -> RecordError:
    lines = ["nothing was written. Mend these, and send the whole call again (lists count from 0):"]
    lines += map(str, faults)
    return RecordError("\n".join(lines))


def _quotations(record: Snapshot, item_ids: list[str]) -> dict[str, str]:
    remarks = {}
    for claim in filter(CLAIM.names, item_ids):
        if quotation := quotation_view(record, claim):
            # The file is the same for all, and its name may be longer than the rest.
            remarks[claim] = quotation["remark"].replace(f" of {quotation['file']}.", ".", 1)
    return remarks
