"""The servers for editors and for agents. They speak on standard input and output, and open no port."""

import gc
import os
import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from record.frontends.cli.app import app, opened
from record.model.errors import RecordError, UsageError
from record.text.plain import listing


@app.command()
def lsp(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Serve an editor: findings as you type, completion, and quick fixes."""
    _prepare("pygls", extra="editor")
    from record.frontends.lsp.features import server

    # A copy, since the server closes what it is given.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))


@app.command()
def mcp(
    by: Annotated[
        str, typer.Option("--by", metavar="AGENT", help="The contributor who writes.")
    ] = "",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Offer no tool that writes.")
    ] = False,
) -> None:
    """Serve an AI agent: tools that read the record, and write to it."""
    _prepare("mcp", extra="agent")
    from record.frontends.mcp.server import serve

    record, _ = opened()
    settings = record.settings
    if not read_only and not settings.is_agent(by):
        agents = (
            listing(filter(settings.is_agent, settings.contributors), "or") or "there is none yet"
        )
        raise UsageError(
            f"--by must name a contributor with `agent: true` in record.yaml ({agents}); or give --read-only"
        )
    serve(record.root, None if read_only else settings.contributor_named(by))


def _prepare(package: str, extra: str) -> None:
    if not find_spec(package):
        raise RecordError(f"this needs an extra; run: pip install 'litrecord[{extra}]'")
    # Other commands end too soon to need it.
    gc.enable()
