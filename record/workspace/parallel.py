"""Sharing a long job among the processor's cores."""

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES, _LEAST_RUNS_EACH = 4, 4
# A run's number is one byte.
_MOST_RUNS = 255
# Set only within a helper process, which inherits the job by forking and so needs nothing pickled.
_inherited: list[Callable[[], Any]] = []


def in_parallel(job: Callable[[Sequence[T]], list[R]], items: Sequence[T], shape: type[list[R]], run: int) -> list[R]:
    """`job` is given runs of about `run` items, and their results are joined in order.

    Each process takes the next run when it is free, since cores seldom work at one speed. The runs of a helper that
    fails are done again here, where the failure can be reported.
    """
    run = max(run, len(items) // _MOST_RUNS + 1)
    runs = [items[start : start + run] for start in range(0, len(items), run)]
    count, done = min(_cores(), _MOST_PROCESSES, len(runs) // _LEAST_RUNS_EACH), dict[int, list[R]]()
    if count > 1 and _may_fork():
        done = _shared(lambda number: job(runs[number]), len(runs), count - 1, shape)
    return [result for number, one in enumerate(runs) for result in (done[number] if number in done else job(one))]


def apart(job: Callable[[], object]) -> None:
    """For a job that only fills the cache. Its memory goes with its process, and any failure is met again later."""
    from multiprocessing import get_context

    def quietly() -> None:
        with contextlib.suppress(BaseException):
            job()

    if _may_fork():
        helper = get_context("fork").Process(target=quietly)
        with contextlib.suppress(OSError):
            helper.start()
            helper.join()


def _shared(do_run: Callable[[int], list[R]], runs: int, helpers: int, shape: type[list[R]]) -> dict[int, list[R]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    # A pipe gives each byte to just one reader, and unlike a lock it is not left held by a process that is killed.
    reading, writing = os.pipe()
    with open(writing, "wb") as numbers:
        numbers.write(bytes(range(runs)))

    def do_share() -> dict[int, list[R]]:
        return {number[0]: do_run(number[0]) for number in iter(lambda: os.read(reading, 1), b"")}

    others = set(active_children())
    with open(reading, "rb"):
        try:
            pool = ProcessPoolExecutor(helpers, get_context("fork"), _start_helper, (do_share,))
            shares = [pool.submit(_help) for _ in range(helpers)]
        except (OSError, NotImplementedError):
            return {}
        with pool:
            try:
                done = do_share()
                for share in (one for one in shares if not one.exception()):
                    done |= msgspec.msgpack.decode(share.result(), type=dict[int, shape])  # type: ignore[valid-type]
            except BaseException:
                for helper in set(active_children()) - others:
                    helper.kill()
                raise
    return done


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _may_fork() -> bool:
    """A fork can deadlock if another thread is running, and Python does not count those of a C library."""
    threads = len(os.listdir("/proc/self/task")) if os.path.isdir("/proc/self/task") else threading.active_count()
    return hasattr(os, "fork") and threads == 1


def _start_helper(do_share: Callable[[], Any]) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    _inherited.append(do_share)
    threading.Thread(target=end_with_parent, daemon=True).start()
    # The parent alone speaks to the user.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)


def _help() -> bytes:
    return msgspec.msgpack.encode(_inherited[0]())
