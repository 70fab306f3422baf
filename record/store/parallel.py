"""Sharing a long job among the processor's cores."""

import contextlib
import marshal
import os
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING, TypeVar

import msgspec

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES, _LEAST_RUNS_EACH = 4, 4
# A run's number is one byte.
_MOST_RUNS = 255
_WATCHER = "watcher"


def in_parallel(
    job: Callable[[Sequence[T]], list[R]], items: Sequence[T], shape: type[list[R]], run: int
) -> list[R]:
    """`job` is given runs of about `run` items, and their results are joined in order.

    Each process takes the next run when it is free, since cores seldom work at one speed. The runs of a helper that
    fails are done again here, where the failure can be reported.
    """
    run = max(run, len(items) // _MOST_RUNS + 1)
    runs = [items[start : start + run] for start in range(0, len(items), run)]
    count, done = (
        min(_cores(), _MOST_PROCESSES, len(runs) // _LEAST_RUNS_EACH),
        dict[int, list[R]](),
    )
    if count > 1 and _may_fork():
        done = _shared(lambda number: job(runs[number]), len(runs), count - 1, shape)
    return [
        result
        for number, one in enumerate(runs)
        for result in (done[number] if number in done else job(one))
    ]


def apart(job: Callable[[], object]) -> None:
    """For a job that only fills the cache. Its memory goes with its process, and any failure is met again later."""
    if _may_fork():
        with contextlib.suppress(OSError), _helping(job) as helper:
            helper.join()


def _shared(
    do_run: Callable[[int], list[R]], runs: int, helpers: int, shape: type[list[R]]
) -> dict[int, list[R]]:
    # A pipe gives each byte to just one reader, and unlike a lock it is not left held by a process that is killed.
    reading, writing = os.pipe()
    with open(writing, "wb") as numbers:
        numbers.write(bytes(range(runs)))

    def do_share() -> Iterator[tuple[int, list[R]]]:
        return ((number[0], do_run(number[0])) for number in iter(lambda: os.read(reading, 1), b""))

    def write_share(file: IO[bytes]) -> None:
        """As each run ends, so that a helper's memory does not grow with its results."""
        for number, results in do_share():
            marshal.dump((number, msgspec.msgpack.encode(results)), file)
        file.flush()

    with open(reading, "rb"), contextlib.ExitStack() as held:
        try:
            files = [held.enter_context(tempfile.TemporaryFile()) for _ in range(helpers)]
            started = {
                held.enter_context(_helping(partial(write_share, file))): file for file in files
            }
        except OSError:
            return {}
        done = dict(do_share())
        for helper, file in started.items():
            helper.join()
            done |= {
                number: msgspec.msgpack.decode(results, type=shape)
                for number, results in _written(file)
            }
    return done


def _written(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """As far as it is whole."""
    file.seek(0)
    with contextlib.suppress(EOFError):
        while True:
            yield marshal.load(file)


@contextlib.contextmanager
def _helping(job: Callable[[], object]) -> Iterator["BaseProcess"]:
    """A fork that does the job, and so needs nothing pickled. It outlives neither this block nor this process."""
    from multiprocessing import get_context

    helper = get_context("fork").Process(target=_help, args=[job])
    helper.start()
    try:
        yield helper
    finally:
        helper.kill()
        helper.join()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _may_fork() -> bool:
    """A fork can deadlock if another thread is running, and Python does not count those of a C library.

    A helper's watcher only waits, and holds no lock.
    """
    threads = (
        len(os.listdir("/proc/self/task"))
        if os.path.isdir("/proc/self/task")
        else threading.active_count()
    )
    return (
        hasattr(os, "fork")
        and threads - sum(one.name == _WATCHER for one in threading.enumerate()) == 1
    )


def _help(job: Callable[[], object]) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            os.read(parent.sentinel, 1)
            os._exit(1)

    threading.Thread(target=end_with_parent, name=_WATCHER, daemon=True).start()
    # The parent alone speaks to the user.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    with contextlib.suppress(BaseException):
        job()
