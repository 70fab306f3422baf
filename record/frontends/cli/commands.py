"""Setting up only the command that is called. Setting up all takes a tenth of the hook's time."""

import copy
import importlib
from typing import NamedTuple

import typer

from record.frontends.cli.app import app


class _Group(NamedTuple):
    """Commands that are loaded together."""

    # The module of this package that defines them. With None, each is a query of the service.
    module: str | None
    commands: tuple[str, ...]


# In the order of `record --help`. A query needs no place here: any that is not named comes last.
_GROUPS = (
    _Group("desk", ("desk",)),
    _Group("checking", ("validate", "manuscript", "explain")),
    _Group("editing", ("init", "schema", "rename", "correct", "review")),
    _Group("exchanging", ("import", "export", "add", "refresh")),
    _Group("merging", ("merge", "combine")),
    _Group("publishing", ("render", "graph", "site", "serve")),
    _Group(None, ("search", "suggest")),
    _Group(None, ("show", "log", "impact", "next", "query")),
    _Group("serving", ("lsp", "mcp")),
    _Group("filing", ("new", "set", "signoff")),
    _Group("removing", ("remove",)),
)


def app_for(arguments: list[str]) -> typer.Typer:
    """An app with the command that these arguments call, or with every command if none is."""
    called = _first_word(arguments)
    for group in _GROUPS:
        if called in group.commands:
            _load(group)
            return _app_with_only(called)
    if called == "--version":
        return app

    from record.frontends.cli.queries import add_every_query

    for group in _GROUPS:
        _load(group)
    add_every_query()
    return app


def _first_word(arguments: list[str]) -> str:
    if arguments[:1] == ["-C"]:
        arguments = arguments[2:]
    return arguments[0] if arguments else ""


def _load(group: _Group) -> None:
    if group.module:
        importlib.import_module(f"record.frontends.cli.{group.module}")
        return
    from record.frontends.cli.queries import add_query

    for name in group.commands:
        add_query(name.replace("-", "_"))


def _app_with_only(name: str) -> typer.Typer:
    """Typer works out the options of every command that an app has, each time that it runs."""
    smaller = copy.copy(app)
    smaller.registered_commands = [
        command for command in app.registered_commands if command.name == name
    ]
    return smaller
