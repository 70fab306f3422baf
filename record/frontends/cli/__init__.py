"""The command line. Each command makes a request of the service, and prints the result.

Loading modules is most of a short command's time, so each imports only what it needs.
"""

import contextlib
import gc
import io
import os
import sys

from record.model.errors import RecordError, UsageError

# The exit codes, besides 0.
FAILED = 1
MISUSED = 2
INTERRUPTED = 130


def run(arguments: list[str]) -> int:
    """Runs one command. This is the one place where failures become exit codes."""
    from record.frontends.cli.commands import app_for
    from record.frontends.cli.output import remark

    app = app_for(arguments)
    try:
        try:
            app(arguments, prog_name="record")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else FAILED
    except BrokenPipeError:
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    except RecordError as error:
        remark(f"record: {error.worded(flag_for)}")
        return MISUSED if isinstance(error, UsageError) else FAILED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        remark(f"record: {place}{error.strerror or error}")
        return FAILED
    return 0


def flag_for(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def main() -> None:
    # A run is short and makes few cycles, so collecting them would be wasted time.
    gc.disable()
    # Otherwise pydantic searches every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    with contextlib.suppress(OSError):
        sys.stderr.flush()
    # An ordinary exit would first free every object, one by one.
    os._exit(code)
