"""The fields of a query's request: how each is declared, and how a caller's value is read.

A request is a `msgspec.Struct` whose fields are annotated with an `Argument`. The command's flags,
the tool's arguments and the API's keywords all follow from those fields.
"""

import typing
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from record.model.dates import full_date
from record.model.errors import UsageError, argument
from record.text.plain import as_list, did_you_mean

RequestT = TypeVar("RequestT", bound=msgspec.Struct)


class Argument(NamedTuple):
    """What a field means, and which values it takes."""

    help: str
    # What stands for the value in the command's help.
    metavar: str | None = None
    # The command takes it with no flag.
    is_positional: bool = False
    # The command takes any number of words for it, and joins them.
    is_words: bool = False
    # It is an id, which a shell can complete.
    is_id: bool = False
    is_date: bool = False
    choices: tuple[str, ...] = ()
    minimum: int | None = None
    # The command's default when it prints text, where that differs.
    default_for_text: int | None = None


class OnTool(NamedTuple):
    """How a tool takes a field, where that is not as the `Argument` says.

    A tool's schema is a promise to the agents that were set up with it, so it cannot follow every
    change to the command.
    """

    # Its type in the schema. With None, the tool does not take it.
    type: Any
    help: str | None = None
    is_required: bool = False


# Marks a field that only the command and the API take.
NOT_ON_TOOL = OnTool(None)


class RequestField(NamedTuple):
    name: str
    # One of str, int, bool and Path, alone or in a Sequence. It may be optional.
    type: Any
    is_required: bool
    default: Any
    argument: Argument
    on_tool: OnTool

    @property
    def is_list(self) -> bool:
        return typing.get_origin(self.type) is Sequence

    @property
    def value_type(self) -> Any:
        """The type of the value, or for a list of each member."""
        inner = typing.get_args(self.type)
        return inner[0] if inner else self.type


def request_fields(request_type: type[msgspec.Struct]) -> list[RequestField]:
    fields = []
    for field in msgspec.structs.fields(request_type):
        annotations = typing.get_args(field.type)
        if len(annotations) < 2 or not isinstance(annotations[1], Argument):
            raise TypeError(
                f"the field `{field.name}` of {request_type.__name__} must be declared as "
                'Annotated[TYPE, Argument("what it means")]'
            )
        plain_type, declared, *for_tool = annotations
        on_tool = for_tool[0] if for_tool else OnTool(plain_type, declared.help)
        fields.append(
            RequestField(field.name, plain_type, field.required, field.default, declared, on_tool)
        )
    return fields


def read_request(request_type: type[RequestT], given: Mapping[str, Any]) -> RequestT:
    """A request from a caller's values, checked as the command checks its flags.

    None means that a value is not given. One value will do for a list, a number for an id, and a
    `datetime.date` for a day.
    """
    values = {}
    for field in request_fields(request_type):
        value = given.get(field.name)
        if value is None and field.is_required:
            raise UsageError(f"give {argument(field.name)}", field=field.name)
        if value is None:
            continue
        if field.is_list:
            values[field.name] = [_read_value(field, member) for member in as_list(value)]
        else:
            values[field.name] = _read_value(field, value)
    return request_type(**values)


def read_day(value: object, field: str) -> str:
    """A day as YYYY-MM-DD, from a `datetime.date` or from text."""
    try:
        return full_date(str(value))
    except ValueError as error:
        raise UsageError(str(error), field=field) from None


def _read_value(field: RequestField, value: Any) -> Any:
    if isinstance(value, Collection) and not isinstance(value, str):
        given = type(value).__name__
        message = f"{argument(field.name)} takes one value, and was given a {given}"
        raise UsageError(message, field=field.name)
    if field.value_type is Path:
        return Path(value)
    if field.value_type is bool:
        return bool(value)
    if field.value_type is int:
        return _read_number(field, value)
    if field.argument.is_date:
        return read_day(value, field.name)
    text = str(value)
    choices = field.argument.choices
    if not choices:
        return text
    if text.lower() not in choices:
        raise UsageError(f"“{text}” is not known; {did_you_mean(text, choices)}", field=field.name)
    return text.lower()


def _read_number(field: RequestField, value: Any) -> int:
    name = argument(field.name)
    if not isinstance(value, int):
        raise UsageError(f"{name} must be a whole number", field=field.name)
    minimum = field.argument.minimum
    if minimum is not None and value < minimum:
        raise UsageError(f"{name} must be at least {minimum}", field=field.name)
    return value


# What several queries say of an id: to a person, and to an agent.
ID_ARGUMENT = Argument(
    "An entry, item or section, such as NOTE-4.C1.", metavar="ID", is_positional=True, is_id=True
)
ID_ON_TOOL = OnTool(str, "An id such as NOTE-4 or NOTE-4.C1; for a work, also its key or DOI.")
WORDING_ARGUMENT = Argument("Also show corrections of kind wording.")
