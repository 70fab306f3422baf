"""The command that follows from each query's declaration."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from record.frontends.cli import FAILED, flag_for
from record.frontends.cli.app import (
    Format,
    app,
    complete_id,
    date_option,
    open_service,
    word_option,
)
from record.frontends.cli.output import fail_if_unsound, print_json, print_text, remark
from record.service.arguments import RequestField, request_fields
from record.service.query import Query, query_named, query_names

# Is given a command's context, its request and the format that was asked for.
Respond = Callable[[typer.Context, Any, str], None]


def add_every_query() -> None:
    for name in query_names():
        add_query(name)


def add_query(name: str) -> None:
    """Gives the app the query's command, unless it has that already."""
    query = query_named(name)
    registered = {command.name for command in app.registered_commands}
    if query.has_command and query.command_name not in registered:
        add_command(query, functools.partial(_answer, query))


def add_command(query: Query[Any, Any], respond: Respond, format_option: Any = Format) -> None:
    """A query that has more formats than text and JSON is given its own way to respond."""
    fields = request_fields(query.request)

    def command(context: typer.Context, form: str, **typed: Any) -> None:
        given = {field.name: _value_given(field, typed[field.name], form) for field in fields}
        respond(context, query.request_from(given), form)

    # Typer reads a command's flags from its signature and its annotations.
    parameters = [_keyword("context", typer.Context, default=inspect.Parameter.empty)]
    parameters += [_parameter(field) for field in fields]
    parameters.append(_keyword("form", format_option, default="text"))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(query.command_name, help=query.help)(command)


def _answer(query: Query[Any, Any], context: typer.Context, request: Any, form: str) -> None:
    answer = query.ask(open_service(), request)
    if form == "json":
        print_json(answer.json())
    else:
        print_text(answer.text())
    for line in query.remarks(answer.result):
        remark(line)
    fail_if_unsound(answer.unsound_because())
    if query.is_incomplete(answer.result):
        raise typer.Exit(FAILED)


def _value_given(field: RequestField, typed: Any, form: str) -> Any:
    if field.argument.is_words:
        return " ".join(typed) if typed else None
    if typed is None and form == "text":
        return field.argument.default_for_text
    return typed


def _parameter(field: RequestField) -> inspect.Parameter:
    takes_several = field.is_list or field.argument.is_words
    python_type = field.type
    if takes_several:
        python_type = list[field.value_type] | None  # type: ignore[name-defined]
    annotation = Annotated[python_type, _typer_declaration(field)]  # type: ignore[valid-type]
    if field.is_required:
        return _keyword(field.name, annotation, default=inspect.Parameter.empty)
    return _keyword(field.name, annotation, default=None if takes_several else field.default)


def _keyword(name: str, annotation: Any, *, default: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, annotation=annotation, default=default)


def _typer_declaration(field: RequestField) -> Any:
    declared = field.argument
    flag = flag_for(field.name)
    settings: dict[str, Any] = {
        "help": declared.help,
        "metavar": declared.metavar,
        "min": declared.minimum,
        "autocompletion": complete_id if declared.is_id else None,
    }
    if declared.is_positional:
        return typer.Argument(**settings)
    if declared.choices:
        return word_option(flag, declared.choices, declared.help)
    if declared.is_date:
        return date_option(flag, declared.help)
    return typer.Option(flag, **settings)
