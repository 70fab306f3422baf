"""What a person does to one work: mend it, combine it, file a notice on it, or drop it."""

import re
from typing import Any

import msgspec

from record.model.errors import RecordError
from record.model.names import split_name
from record.operations.combine import Combine
from record.operations.new import New
from record.service import editing
from record.service.desk.changing import Change, Drop, Reason
from record.service.desk.session import Desk
from record.service.desk.wording import name_of, quoted

# A name ends with its line, or at a semicolon that is not within an organisation's braces.
_ONE_AUTHOR = re.compile(r"(?:\{[^{}\n]*\}|[^;\n])+")


class AddByHand(msgspec.Struct, frozen=True):
    values: dict[str, str]


def add_by_hand(desk: Desk, request: AddByHand) -> str:
    """Returns its id."""
    values = _values_from(request.values)
    label = f"Add {quoted(values.get('title', ''))}"
    return desk.run(label, New("work", values=values, ready=True)).id


class Mend(msgspec.Struct, frozen=True, kw_only=True):
    work: str
    values: dict[str, str]
    based_on: dict[str, str] = {}
    reason: Reason | None = None


def mend(desk: Desk, request: Mend) -> None:
    label = f"Change the details of {name_of(desk.current(), request.work)}"
    change = Change(request.work, _values_from(request.values), request.reason)
    desk.run(label, change, request.based_on)


def _values_from(typed: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {field: text.strip() for field, text in typed.items()}
    if values.get("authors"):
        names = [name.strip() for name in _ONE_AUTHOR.findall(values["authors"])]
        values["authors"] = [_author_from(name) for name in names if name]
    return values


def _author_from(line: str) -> str | dict[str, str]:
    if line.startswith("{") and line.endswith("}"):
        return {"organization": line[1:-1].strip()}
    try:
        split_name(line)
    except ValueError:
        message = (
            f"{quoted(line)} does not read as one person; put each author on a line of their own, "
            "and an organisation in {braces}"
        )
        raise RecordError(message, field="authors") from None
    return line


class CombineWorks(msgspec.Struct, frozen=True, kw_only=True):
    # The work that stays, and the one that goes into it.
    work: str
    other: str
    based_on: dict[str, str] = {}


def combine(desk: Desk, request: CombineWorks) -> list[str]:
    """Returns the fields in which the two differed."""
    label = f"Combine two entries for {name_of(desk.current(), request.work)}"
    combined = desk.run(label, Combine(old=request.other, new=request.work), request.based_on)
    return combined.differing


class FileNotice(msgspec.Struct, frozen=True, kw_only=True):
    work: str
    kind: str
    issued: str = ""
    doi: str = ""
    text: str = ""


def file_notice(desk: Desk, request: FileNotice) -> int:
    """Returns how many things it has made stale."""
    label = f"File a publisher's notice on {name_of(desk.current(), request.work)}"
    values = msgspec.structs.asdict(request)
    del values["work"]
    with desk.act(label) as options:
        written = editing.add_new(desk.service, New("notice", request.work, values), options)
    return sum(len(group.dependents) for group in written.outcome.gone_stale)


class DropWork(msgspec.Struct, frozen=True, kw_only=True):
    work: str
    based_on: dict[str, str] = {}
    reason: Reason | None = None


def drop(desk: Desk, request: DropWork) -> str:
    """Returns whether it was removed or withdrawn."""
    label = f"Remove {name_of(desk.current(), request.work)}"
    return desk.run(label, Drop(request.work, request.reason), request.based_on)
