"""The command line: parse arguments, call one function, print. Each command imports what it needs, to start quickly."""

import contextlib
import gc
import io
import os
import sys

from record.model.errors import RecordError, UsageError


def run(arguments: list[str]) -> int:
    """The one place where failures become exit codes."""
    # Each adds its commands.
    from record.cli import checking, editing, exchanging, merging, publishing, querying, writing  # noqa: F401
    from record.cli.app import app
    from record.cli.output import remark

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
        remark(f"record: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        return 1
    return 0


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
