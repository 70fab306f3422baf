"""Runs a command on copies of a record, and kills it one step later on each copy.

    python kill_at_each_step.py RECORD COPIES ARGUMENT...

In COPIES/finished the command runs to its end. In COPIES/0 it is killed at its first change to
notes/, in COPIES/1 at its second, and so on, up to the first run that ends before it is killed.
"""

import contextlib
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from record.frontends.cli import run

MOST_STEPS = 40


def changes_an_entry(event, details):
    creates_a_file = event == "open" and "x" in str(details[1])
    is_a_change = creates_a_file or event in ("os.rename", "os.chmod")
    return is_a_change and "notes" in str(details[0])


def die_at(step):
    steps = itertools.count()

    def watch(event, details):
        if changes_an_entry(event, details) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def run_until(step, arguments):
    """Runs the command in a child process, and gives that child's exit code."""
    child = os.fork()
    if child == 0:
        code = 1
        try:
            die_at(step)
            code = run(arguments)
        finally:
            os._exit(code)
    _, status = os.waitpid(child, 0)
    return os.waitstatus_to_exitcode(status)


def main(record, copies, *arguments):
    def in_a_copy(name):
        return contextlib.chdir(shutil.copytree(record, Path(copies, name)))

    # This also loads the command's modules, so that each child starts at once.
    with in_a_copy("finished"):
        assert run(list(arguments)) == 0
    for step in range(MOST_STEPS):
        with in_a_copy(str(step)):
            code = run_until(step, list(arguments))
        if code != -signal.SIGKILL:
            return code
    return "the command was still writing at the last step"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
