"""Setting up only the command that is called. Setting up all takes a tenth of the hook's time."""

import copy
import importlib

import typer

from record.frontends.cli.app import app

# The commands in the order of `record --help`, in groups that are loaded together. Each group is a
# module of this package, or else a set of the service's queries. A query needs no place here: any
# that is not named comes last.
_GROUPS = {
    "checking": ("validate", "manuscript", "explain"),
    "editing": ("init", "schema", "rename", "correct", "review"),
    "exchanging": ("import", "export", "add", "refresh"),
    "merging": ("merge", "combine"),
    "publishing": ("render", "graph", "site", "serve"),
    "queries for prior art": ("search", "suggest"),
    "queries about the record": ("show", "log", "impact", "next"),
    "serving": ("lsp", "mcp"),
    "filing": ("new", "set", "signoff"),
}


def app_for(arguments: list[str]) -> typer.Typer:
    """An app with the command that these arguments call, or with every command if none is."""
    called = _first_word(arguments)
    for group, commands in _GROUPS.items():
        if called in commands:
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


def _load(group: str) -> None:
    if not group.startswith("queries"):
        importlib.import_module(f"record.frontends.cli.{group}")
        return
    from record.frontends.cli.queries import add_query

    for name in _GROUPS[group]:
        add_query(name)


def _app_with_only(name: str) -> typer.Typer:
    """Typer works out the options of every command that an app has, each time that it runs."""
    smaller = copy.copy(app)
    smaller.registered_commands = [
        command for command in app.registered_commands if command.name == name
    ]
    return smaller
