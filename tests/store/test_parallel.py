"""Work that is shared among processes. Each test has a process of its own, with no other thread."""

import os
import subprocess
import sys

import pytest
from caching import assert_the_cache_changes_nothing, site_files, uncached
from support import WHY

from benchmarks.reference import write_record

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="helpers are forks")

PRELUDE = """
import os, signal, threading, time
from record.store import parallel

parallel._cores = lambda: 3
parent = os.getpid()

def wait_for_a_helper(name):
    "However busy the machine is, the parent then leaves some work to a helper."
    if os.getpid() != parent:
        open(name, "w").close()
    while not os.path.exists(name):
        time.sleep(0.01)

def share(job):
    return parallel.in_parallel(job, range(40), list[int], batch_size=2)
"""


def run(script, *arguments, folder=None):
    """It returns only once every process that shares its output has ended."""
    command = [sys.executable, "-c", PRELUDE + script, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_a_batch_that_fails_in_a_helper_is_done_again_and_the_results_are_in_order():
    script = """
def job(numbers):
    wait_for_a_helper("started")
    assert os.getpid() == parent or numbers[0] > 0
    return list(numbers)
print(share(job))
"""
    assert run(script).stdout == f"{list(range(40))}\n"


def test_nothing_is_forked_while_another_thread_runs():
    script = """
os.register_at_fork(before=lambda: print("forked"))
threading.Thread(target=time.sleep, args=[300], daemon=True).start()
print(len(share(list)))
"""
    assert run(script).stdout == "40\n"


def test_helpers_do_not_outlive_a_parent_that_is_killed():
    script = """
# The helpers inherit this copy of the output, and hold it open for as long as they live.
os.dup(1)
def job(numbers):
    wait_for_a_helper("started")
    if os.getpid() == parent:
        os.kill(parent, signal.SIGKILL)
    time.sleep(400)
share(job)
"""
    assert run(script).returncode == -9


SITE_WITH_HELPERS = """
import itertools, sys
from record.engine import outlines
from record.frontends import cli
from record.site.folder import Folder

helpers_die = int(sys.argv.pop(1))
outlines._FILES_A_BATCH = 4

def shared_with_helpers(work):
    calls = itertools.count()
    def call(*arguments):
        if os.getpid() == parent:
            wait_for_a_helper(work.__name__)
        elif next(calls) == 6:
            wait_for_a_helper(work.__name__)
            if helpers_die:
                os.kill(os.getpid(), signal.SIGKILL)
        return work(*arguments)
    return call

outlines.outline_with_findings = shared_with_helpers(outlines.outline_with_findings)
Folder.stage = shared_with_helpers(Folder.stage)
cli.main()
"""


@pytest.mark.parametrize("helpers_die", ["0", "1"])
def test_a_site_built_with_helpers_is_whole_and_follows_a_later_edit(empty, helpers_die):
    write_record(empty.root, 40)
    built = run(SITE_WITH_HELPERS, helpers_die, "site", folder=empty.root)
    assert built.returncode == 0, built.stderr
    assert empty.files("_site") == uncached(empty, site_files)
    empty.ok("correct", "NOTE-2.C1", "--now", "Other.", *WHY)
    assert_the_cache_changes_nothing(empty, site_files)
