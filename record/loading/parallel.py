"""Sharing a long job among the processor's cores."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

import msgspec

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES = 4


def in_parallel(job: Callable[[Sequence[T]], list[R]], items: Sequence[T], shape: type[list[R]], least: int) -> list[R]:
    """`job` is given shares of at least `least` items, and their results are joined in no promised order.

    A forked helper inherits the record for nothing, and unlike a pool's worker it ends when its parent is killed.
    The share of one that fails is done again here, where the failure can be reported.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(1, min(cores, _MOST_PROCESSES, len(items) // least)) if _may_fork() else 1
    helpers: dict[int, tuple[int, BinaryIO]] = {}
    try:
        for share in range(1, count):
            with contextlib.suppress(OSError):
                helpers[share] = _fork(job, items[share::count])
        results = job(items[::count])
        for share in range(1, count):
            try:
                results += msgspec.msgpack.decode(helpers[share][1].read(), type=shape)
            except (KeyError, msgspec.DecodeError):
                results += job(items[share::count])
        return results
    finally:
        for process, pipe in helpers.values():
            pipe.close()
            with contextlib.suppress(OSError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)


def _may_fork() -> bool:
    """A fork can deadlock if another thread is running, and Python does not count those of a C library."""
    threads = len(os.listdir("/proc/self/task")) if os.path.isdir("/proc/self/task") else threading.active_count()
    return hasattr(os, "fork") and threads == 1


def _fork(job: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return process, open(reading, "rb")
    try:
        os.close(reading)
        # The parent alone speaks to the user.
        silence = os.open(os.devnull, os.O_WRONLY)
        os.dup2(silence, 1)
        os.dup2(silence, 2)
        with open(writing, "wb") as pipe:
            pipe.write(msgspec.msgpack.encode(job(items)))
    finally:
        os._exit(0)
