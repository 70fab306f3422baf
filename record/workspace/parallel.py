"""Sharing a long job among the processor's cores."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES = 4
# Set only within a helper process, which inherits the job by forking and so needs nothing pickled.
_inherited: list[Callable[[int], list[Any]]] = []


def in_parallel(
    job: Callable[[Sequence[T]], list[R]], items: Sequence[T], shape: type[list[R]], least: int, run: int = 1
) -> list[R]:
    """`job` is given shares of at least `least` items, and their results are joined in no promised order.

    Items are dealt in runs of `run`, so that neighbours mostly stay together.
    The share of a helper that fails is done again here, where the failure can be reported.
    """
    count = min(_cores(), _MOST_PROCESSES, len(items) // least)
    if count < 2 or not _may_fork():
        return job(items)
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    run = min(run, len(items) // (4 * count)) or 1

    def do_share(number: int) -> list[R]:
        return job([item for at, item in enumerate(items) if at // run % count == number])

    others = set(active_children())
    try:
        pool = ProcessPoolExecutor(count - 1, get_context("fork"), _start_helper, (do_share,))
        shares = {number: pool.submit(_help, number) for number in range(1, count)}
    except (OSError, NotImplementedError):
        return job(items)
    with pool:
        try:
            results = do_share(0)
            for number, share in shares.items():
                results += do_share(number) if share.exception() else msgspec.msgpack.decode(share.result(), type=shape)
        except BaseException:
            for helper in set(active_children()) - others:
                helper.kill()
            raise
    return results


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _may_fork() -> bool:
    """A fork can deadlock if another thread is running, and Python does not count those of a C library."""
    threads = len(os.listdir("/proc/self/task")) if os.path.isdir("/proc/self/task") else threading.active_count()
    return hasattr(os, "fork") and threads == 1


def _start_helper(do_share: Callable[[int], list[Any]]) -> None:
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


def _help(number: int) -> bytes:
    return msgspec.msgpack.encode(_inherited[0](number))
