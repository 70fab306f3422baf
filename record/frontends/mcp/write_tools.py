"""The tools that write. Each call is one transaction, by the agent that the server serves."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from record.model.base import FieldSpec
from record.model.vocabulary import CORRECTION_KINDS
from record.service import agents, editing
from record.service.arguments import read_day
from record.service.core import Service
from record.service.setup import kinds_to_add
from record.service.transactions import WriteOptions

Value = str | int | float | bool | list[Any] | dict[str, Any] | None
Day = Annotated[str, Field(description="The day to record, if it is not today.")]
# The most stale things that a result names.
_MOST_STALE = 50

# What an agent is told of each tool.
DESCRIPTIONS = {
    "new": (
        "Add a work, note or row, or a claim, bearing, part or erratum to one. "
        "Each field is an argument."
    ),
    "set": (
        "Set a field that has no past yet, such as NOTE-4.C1.quote; "
        "or `add` to a list, or `remove` from one."
    ),
    "correct": (
        "Replace the passage `was` by `now`, or with `now` alone the whole value, "
        "and record what it said before."
    ),
    "review": (
        "Propose that something stale still holds despite the challenge `of`. "
        "A person must accept it."
    ),
}


class Written(BaseModel):
    id: str
    marks: list[str]
    quotation: dict[str, Any] | None = Field(
        description="Whether and where a claim's `quote` is in the paper."
    )
    stale: list[str] = Field(
        description=f"What a correction has made stale: the first {_MOST_STALE}."
    )


class WriteTools:
    """Each public method is a tool, and its signature is the tool's schema."""

    def __init__(self, service: Service, agent: str) -> None:
        self._service = service
        self._agent = agent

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
        request = editing.New(kind, str(target), fields or {}, id=str(id), ready=ready, cite=cite)
        return self._write(request, date)

    def set(
        self,
        target: str,
        value: Value = None,
        add: Value = None,
        remove: Value = None,
        date: Day = "",
    ) -> Written:
        return self._write(editing.set_request(target, value, add=add, remove=remove), date)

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
        request = editing.correct_request(
            target, kind=kind, why=why, was=was, now=now, add=add, remove=remove, source=source
        )
        return self._write(request, date)

    def review(self, target: str, of: str, why: str, date: Day = "") -> Written:
        return self._write(editing.AddReview(target, of, why), date)

    def _write(self, request: agents.AgentRequest, date: str) -> Written:
        day = read_day(date, "date") if date else None
        options = WriteOptions(date=day, by=self._agent)
        wrote = agents.write_as_agent(self._service, request, options)
        return Written(
            id=wrote.id,
            marks=wrote.marks,
            quotation=dict(wrote.quotation) if wrote.quotation else None,
            stale=wrote.stale[:_MOST_STALE],
        )


def field_schemas(root: Path) -> dict[str, dict[str, Any]]:
    """The JSON Schema of each field that an agent may give to `new`, in this record."""
    specs: dict[str, dict[str, FieldSpec]] = {}
    for kind in kinds_to_add(root):
        for field, spec in kind.fields.items():
            specs.setdefault(field, {})[kind.name] = spec
    specs.pop(agents.FIELD_FOR_PEOPLE_ONLY, None)
    return {field: _field_schema(by_kind) for field, by_kind in specs.items()}


def _field_schema(spec_by_kind: dict[str, FieldSpec]) -> dict[str, Any]:
    """Several kinds may have a field of one name. The first of them gives its type."""
    description = _field_description(spec_by_kind)
    spec = next(iter(spec_by_kind.values()))
    if spec.is_list:
        member_type = "object" if spec.element else "string"
        return {"type": "array", "items": {"type": member_type}, "description": description}
    if spec.is_flag:
        return {"type": "boolean", "description": description}
    if spec.is_mapping:
        return {"type": "object", "description": description}
    return {"type": "string", "description": description}


def _field_description(spec_by_kind: dict[str, FieldSpec]) -> str:
    """Each meaning of the field, after the kinds in which it has that meaning."""
    kinds_by_meaning: dict[str, list[str]] = {}
    for kind, spec in spec_by_kind.items():
        meaning = spec.description
        if spec.choices:
            meaning += f" One of: {', '.join(spec.choices)}."
        kinds_by_meaning.setdefault(meaning, []).append(kind)
    return " ".join(
        f"({', '.join(kinds)}) {meaning}" for meaning, kinds in kinds_by_meaning.items()
    )
