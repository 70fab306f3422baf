"""Results in pieces that fit a model's context."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field

from record.engine.snapshot import Snapshot
from record.rules.soundness import errors_for_next_time
from record.text.plain import count

T = TypeVar("T")
MOST_CHARACTERS = 12_000
Offset = Annotated[int, Field(ge=0, description="Where to go on: the `next` of the last result.")]
Limit = Annotated[int, Field(ge=1, le=50)]


class Page(BaseModel):
    next: int | None = Field(description="The `offset` of the rest, if there is more.")
    remarks: list[str]


class Listing(Page):
    results: list[dict[str, Any]]


class Text(Page):
    id: str
    marks: list[str]
    text: str


def listing_of(
    record: Snapshot,
    found: Sequence[dict[str, Any]],
    offset: int,
    limit: int,
    said: Sequence[str] = (),
) -> Listing:
    end = offset + limit
    remarks = [*said, *unsoundness(record)]
    return Listing(
        results=list(found[offset:end]), next=end if end < len(found) else None, remarks=remarks
    )


def text_of(record: Snapshot, ref: str, marks: list[str], text: str, offset: int) -> Text:
    end = offset + MOST_CHARACTERS
    return Text(
        id=ref,
        marks=marks,
        text=text[offset:end],
        next=end if end < len(text) else None,
        remarks=unsoundness(record),
    )


def unsoundness(record: Snapshot) -> list[str]:
    errors = len(errors_for_next_time(record))
    return [
        f"The record has {count(errors, 'error')}, so this may be incomplete; call `validate`."
    ] * bool(errors)
