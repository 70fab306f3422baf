"""The commands lsp and mcp. Each speaks on standard input and output, and opens no port."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from record.frontends.cli.app import app


@app.command("lsp")
def lsp(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Serve an editor: findings as you type, completion, and quick fixes."""
    _prepare_to_serve("pygls", extra="editor")
    from record.frontends.lsp.features import server

    # The server closes the stream that it is given, so it gets a copy.
    stdout = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    server.start_io(stdout=stdout)


@app.command("mcp")
def mcp(
    by: Annotated[
        str, typer.Option("--by", metavar="AGENT", help="The contributor who writes.")
    ] = "",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Offer no tool that writes.")
    ] = False,
) -> None:
    """Serve an AI agent: tools that read the record, and write to it."""
    _prepare_to_serve("mcp", extra="agent")
    from record.frontends.mcp.server import open_server

    open_server(Path(), by, read_only=read_only).run("stdio")


def _prepare_to_serve(package: str, extra: str) -> None:
    from record.service.setup import require_extra

    require_extra(extra, package)
    # The collector is off for the sake of short commands, but a server needs it.
    gc.enable()
