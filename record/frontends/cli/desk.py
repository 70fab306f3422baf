"""The command desk."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from record.frontends.cli.app import app


@app.command("desk")
def desk(
    port: Annotated[
        int | None,
        typer.Option(
            "--port",
            metavar="N",
            min=0,
            max=65535,
            help="The port. By default the one that it had last time, or any that is free.",
        ),
    ] = None,
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="The person who writes.")] = "",
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the record in a browser, to read, compare and check. Start here."""
    from record.frontends.desk.server import run

    # The collector is off for the sake of short commands, but a server needs it.
    gc.enable()
    run(Path(), port=port, by=by, opens_browser=not no_browser)
