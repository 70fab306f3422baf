"""The tools that write. Each call is one transaction, by the agent that the server serves."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from record.frontends.mcp.calls import stop_if_cancelled
from record.frontends.mcp.schemas import any_value, item_list
from record.model.items import Bearing, Claim, Part
from record.model.vocabulary import CORRECTION_KINDS, DEPTHS
from record.service import agents, editing, filing
from record.service.arguments import read_day
from record.service.core import Service
from record.service.transactions import WriteOptions, wait_for_other_writers

Value = Annotated[Any, WithJsonSchema(any_value())]
Day = Annotated[str, Field(description="The day to record, if it is not today.")]
# An item's values are checked as it is added, so that all the faults of a call are named at once.
Items = Sequence[dict[str, Any]]
_CLAIM_FIELDS = ("statement", "quote", "support", "strength", "basis", "own")
_BEARING_FIELDS = ("row", "part", "role", "text", "rests_on", "credits")
Claims = Annotated[Items, WithJsonSchema(item_list(Claim, *_CLAIM_FIELDS))]
Bearings = Annotated[Items, WithJsonSchema(item_list(Bearing, *_BEARING_FIELDS))]
Parts = Annotated[Items, WithJsonSchema(item_list(Part, "statement", "cites"))]
# The most stale things that a result names.
_MOST_STALE = 50


class WriteTool(NamedTuple):
    """What a client is told of a tool. It may ask its user before a destructive call."""

    description: str
    # It can replace or take out what is there, and does not only add.
    is_destructive: bool
    # The same call, sent again, changes nothing more.
    is_idempotent: bool


# By the name of its method.
WRITE_TOOLS = {
    "file_idea": WriteTool(
        "Add a row with its `parts`, all or nothing. Its verdict is left open.",
        is_destructive=False,
        is_idempotent=False,
    ),
    "file_reading": WriteTool(
        "Add a note on a work with its `claims` and `bearings`, all or nothing. "
        "In `rests_on`, C1 is the first of these claims, C2 the second, and so on. "
        "Each `quote` must be in the paper's text; where that is garbled, quote less. "
        "A refusal names every fault by its place.",
        is_destructive=False,
        is_idempotent=False,
    ),
    "new": WriteTool(
        "Add a work, note or row, or a claim, bearing, part or erratum to one. "
        "A notice goes into a work, and records a retraction or the like, "
        "which is its `field_kind`. "
        "Each field is an argument.",
        is_destructive=False,
        is_idempotent=False,
    ),
    "set": WriteTool(
        "Set a field that has no past yet, such as NOTE-4.C1.quote; "
        "or `add` to a list, or `remove` from one.",
        is_destructive=True,
        is_idempotent=True,
    ),
    "correct": WriteTool(
        "Replace the passage `was` by `now`, or with `now` alone the whole value, "
        "and record what it said before.",
        is_destructive=True,
        is_idempotent=False,
    ),
    "review": WriteTool(
        "Propose that something stale still holds despite the challenge `of`. "
        "A person must accept it.",
        is_destructive=False,
        is_idempotent=True,
    ),
    "remove": WriteTool(
        "Remove an entry or item that you filed by a slip. It must be your own, unchecked, "
        "named by nothing, and have no past. So remove a bearing before the claim under it.",
        is_destructive=True,
        is_idempotent=True,
    ),
}


class WriteOutput(BaseModel):
    # The title that its schema was released with.
    model_config = ConfigDict(title="Written")

    id: str
    marks: list[str]
    quotation: dict[str, Any] | None = Field(
        description="Whether and where a claim's `quote` is in the paper."
    )
    stale: list[str] = Field(description=f"What has gone stale: the first {_MOST_STALE}.")


class FiledOutput(BaseModel):
    id: str
    marks: list[str]
    items: list[str] = Field(description="The ids of its items, in the order of the call.")
    quotations: dict[str, str] = Field(description="By claim, where its `quote` is in the paper.")
    stale: list[str] = Field(description=f"What has gone stale: the first {_MOST_STALE}.")


class RemoveOutput(BaseModel):
    id: str
    text: str = Field(description="All that was removed, as YAML.")
    also: list[str] = Field(description="What was only about it, and went with it.")
    stale: list[str] = Field(description=f"What has gone stale: the first {_MOST_STALE}.")


class SentToNew(BaseModel):
    """The server gathers this from a call of `new`. An agent never sees it as an argument."""

    fields: dict[str, Any]
    # `ready` and `cite`, before a text such as "yes" is read as true.
    switches: dict[str, Any]


class WriteTools:
    """Each public method is a tool, and its signature is the tool's schema."""

    def __init__(self, service: Service, agent: str) -> None:
        self._service = service
        self._agent = agent

    def file_idea(
        self,
        title: Annotated[str, Field(description="A short name for the idea.")],
        parts: Parts = (),
        statement: Annotated[str, Field(description="The idea as a whole.")] = "",
        location: Annotated[str, Field(description="Where in the researcher's draft.")] = "",
        cites: Annotated[Sequence[str], Field(description="Works cited for every part.")] = (),
    ) -> FiledOutput:
        row = {"title": title, "statement": statement, "location": location, "cites": list(cites)}
        request = filing.FileIdea(row, _items_as_sent(parts))
        with self._turn_to_write() as options:
            return _filed_output(filing.file_idea(self._service, request, options))

    def file_reading(
        self,
        work: str,
        depth: Annotated[str, Field(json_schema_extra={"enum": [*DEPTHS]})],
        claims: Claims = (),
        bearings: Bearings = (),
        summary: Annotated[str, Field(description="What you read, and what it says.")] = "",
    ) -> FiledOutput:
        note = {"work": work, "depth": depth, "summary": summary}
        request = filing.FileReading(note, _items_as_sent(claims), _items_as_sent(bearings))
        with self._turn_to_write() as options:
            return _filed_output(filing.file_reading(self._service, request, options))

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
        *,
        sent: SentToNew,
    ) -> WriteOutput:
        fields = {name: _as_sent(value) for name, value in sent.fields.items()}
        request = editing.New(
            kind,
            str(target),
            fields,
            id=str(id),
            ready=ready,
            cite=cite,
            as_given=sent.switches,
        )
        return self._write(request, date)

    def set(
        self,
        target: str,
        value: Value = None,
        add: Value = None,
        remove: Value = None,
        date: Day = "",
    ) -> WriteOutput:
        # A client that sends lists as their JSON sends no value as "null".
        if value == "null" and (add or remove):
            value = None
        request = editing.set_request(target, _as_sent(value), add=add, remove=remove)
        return self._write(request, date)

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
    ) -> WriteOutput:
        request = editing.correct_request(
            target, kind=kind, why=why, was=was, now=now, add=add, remove=remove, source=source
        )
        return self._write(request, date)

    def review(self, target: str, of: str, why: str, date: Day = "") -> WriteOutput:
        return self._write(editing.AddReview(target, of, why), date)

    def remove(self, id: str) -> RemoveOutput:
        wrote = self._as_the_agent(editing.Remove(id), date="")
        assert wrote.removed
        return RemoveOutput(**wrote.removed._asdict(), stale=wrote.stale[:_MOST_STALE])

    @contextlib.contextmanager
    def _turn_to_write(self, date: str = "") -> Iterator[WriteOptions]:
        day = read_day(date, "date") if date else None
        options = WriteOptions(date=day, by=self._agent, before_writing=stop_if_cancelled)
        wait_for_other_writers(self._service)
        with self._service.lock:
            yield options

    def _as_the_agent(self, request: agents.AgentRequest, date: str) -> agents.AgentWrote:
        with self._turn_to_write(date) as options:
            return agents.write_as_agent(self._service, request, options)

    def _write(self, request: agents.AgentRequest, date: str) -> WriteOutput:
        wrote = self._as_the_agent(request, date)
        return WriteOutput(
            id=wrote.id,
            marks=wrote.marks,
            quotation=dict(wrote.quotation) if wrote.quotation else None,
            stale=wrote.stale[:_MOST_STALE],
        )


def _filed_output(filed: filing.Filed) -> FiledOutput:
    return FiledOutput(
        id=filed.id,
        marks=filed.marks,
        items=filed.items,
        quotations=filed.quotations,
        stale=filed.stale[:_MOST_STALE],
    )


def _items_as_sent(items: Items) -> Items:
    return [{name: _as_sent(value) for name, value in item.items()} for item in items]


def _as_sent(value: Any) -> Any:
    """Only the field that a text is for can tell whether it stands for a list."""
    return editing.TextOrJsonList(value) if isinstance(value, str) else value
