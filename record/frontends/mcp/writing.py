"""The tools that write. Each is one transaction, by the agent that the server was started for."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from record.analysis.staleness import spread_of
from record.engine.snapshot import Snapshot
from record.frontends.api.writing import Edit
from record.model import ids
from record.model.dates import today
from record.model.errors import RecordError
from record.model.kinds import CLAIM, CORRECTION
from record.model.vocabulary import CORRECTION_KINDS
from record.operations.transaction import transaction
from record.search.hits import marks_shown
from record.views.checking import quotation_view

Value = str | int | float | bool | list[Any] | dict[str, Any] | None
Day = Annotated[str, Field(description="The day to record, if it is not today.")]
_MOST_STALE = 50


class Written(BaseModel):
    id: str
    marks: list[str]
    quotation: dict[str, Any] | None = Field(
        description="Whether and where a claim's `quote` is in the paper."
    )
    stale: list[str] = Field(
        description=f"What a correction has made stale: the first {_MOST_STALE}."
    )


class Writing:
    def __init__(self, root: Path, agent: str) -> None:
        self.root, self.agent = root, agent

    def new(
        self,
        kind: str,
        target: Annotated[
            str | int, Field(description="For an item: the entry that it goes into.")
        ] = "",
        id: Annotated[
            str | int, Field(description="For an entry: a slug, instead of the next number.")
        ] = "",
        ready: Annotated[
            bool, Field(description="For an entry: it is complete, and no draft.")
        ] = False,
        cite: Annotated[
            bool, Field(description="For a bearing: the part cites the work from now on.")
        ] = False,
        date: Day = "",
        fields: dict[str, Any] | None = None,
    ) -> Written:
        """Add a work, note or row, or a claim, bearing, part or erratum to one. Each field is an argument."""
        return self._write(
            lambda edit: edit.new(
                kind, target, id=id, ready=ready, cite=cite, date=date, **fields or {}
            )
        )

    def set(
        self,
        target: str,
        value: Value = None,
        add: Value = None,
        remove: Value = None,
        date: Day = "",
    ) -> Written:
        """Set a field that has no past yet, such as NOTE-4.C1.quote; or `add` to a list, or `remove` from one."""
        return self._write(lambda edit: edit.set(target, value, add=add, remove=remove, date=date))

    def correct(
        self,
        target: str,
        kind: Annotated[str, Field(json_schema_extra={"enum": [*CORRECTION_KINDS]})],
        why: str,
        was: Value = None,
        now: Value = None,
        add: Value = None,
        remove: Value = None,
        source: str = "",
        date: Day = "",
    ) -> Written:
        """Replace the passage `was` by `now`, or with `now` alone the whole value, and record what it said before."""
        given: dict[str, Any] = {"was": was, "now": now, "add": add, "remove": remove}
        return self._write(
            lambda edit: edit.correct(target, kind=kind, why=why, source=source, date=date, **given)
        )

    def review(self, target: str, of: str, why: str, date: Day = "") -> Written:
        """Propose that something stale still holds despite the challenge `of`. A person must accept it."""
        return self._write(lambda edit: edit.review(target, of=of, why=why, date=date))

    def _write(self, change: Callable[[Edit], str]) -> Written:
        with transaction(self.root, today(), self.agent) as work:
            if not work.is_by_an_agent:
                raise RecordError(
                    f"{self.agent} is no longer an agent in record.yaml, so nothing is written"
                )
            ref = change(Edit(work))
            if _papers(work.record) != _papers(work.base):
                raise RecordError(
                    "only a person may change a work's `file`; send the same without it"
                )
        record, place = work.record, ref
        is_a_correction = CORRECTION.names(ref)
        if is_a_correction and (corrected := getattr(record.item(ref), "place", None)):
            place = ids.within(ids.entry_of(ref), corrected.name)
        quotation = quotation_view(record, place) if CLAIM.names(place) else None
        return Written(
            id=ref,
            marks=marks_shown(record, ref),
            quotation=dict(quotation) if quotation else None,
            stale=list(spread_of(record, ref))[:_MOST_STALE] if is_a_correction else [],
        )


def _papers(record: Snapshot) -> dict[str, str]:
    """An agent that chose these could read any file, through `read_source` or the check of a quotation."""
    return {work.id: work.file for work in record.works() if work.file}
