"""The command line: parse arguments, call one function, print. Each command imports what it needs, to start quickly."""

import contextlib
import gc
import importlib
import io
import os
import sys

from record.model.errors import RecordError, UsageError

_MODULES = {
    "checking": "validate manuscript explain",
    "editing": "init schema rename correct review",
    "exchanging": "import export add refresh",
    "merging": "merge combine",
    "publishing": "render graph site serve",
    "finding": "search suggest",
    "querying": "show log impact next",
    "serving": "lsp mcp",
    "writing": "new set signoff",
}


def run(arguments: list[str]) -> int:
    """The one place where failures become exit codes."""
    _add_commands(arguments)
    from record.frontends.cli.app import app
    from record.frontends.cli.output import remark

    try:
        try:
            app(arguments, prog_name="record")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except BrokenPipeError:
        return 1
    except KeyboardInterrupt:
        return 130
    except RecordError as error:
        remark(f"record: {error.worded(_as_flag)}")
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        remark(
            f"record: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
        )
        return 1
    return 0


def _add_commands(arguments: list[str]) -> None:
    """Only the module of the command that is called, since setting up all of them takes a tenth of the hook's time."""
    words = arguments[2:] if arguments[:1] == ["-C"] else arguments
    called = [
        module for module, commands in _MODULES.items() if words and words[0] in commands.split()
    ]
    for module in called or _MODULES:
        importlib.import_module(f"record.frontends.cli.{module}")


def _as_flag(argument: str) -> str:
    return f"--{argument.replace('_', '-')}"


def main() -> None:
    # A run is short and makes few cycles, so collecting them and tearing down would be most of its cost.
    gc.disable()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    with contextlib.suppress(OSError):
        sys.stderr.flush()
    os._exit(code)
