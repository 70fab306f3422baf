"""Sharing a long job among the processor's cores, with a pool of forked helpers."""

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")
R = TypeVar("R")

# Each process needs memory of its own.
_MOST_PROCESSES = 4
# With less work than this, a process is not worth starting.
_LEAST_BATCHES_EACH = 4

# In a helper: does the batch with a given number. It comes with the fork, so it is never pickled.
_helper_task: Callable[[int], bytes | None]


def in_parallel(
    job: Callable[[Sequence[T]], list[R]],
    items: Sequence[T],
    shape: type[list[R]],
    batch_size: int,
    progress: Callable[[int], None] = lambda _: None,
) -> list[R]:
    """Gives `job` batches of `batch_size` items, and joins their results in order.

    A batch that fails in a helper, or whose helper is killed, is done again in this process, where
    a failure can be reported. `progress` is told about how many items are done.
    """
    size = max(batch_size, 1)
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    processes = min(_cores(), _MOST_PROCESSES, len(batches) // _LEAST_BATCHES_EACH)
    done: dict[int, list[R]] = {}
    if processes > 1 and _may_fork():
        done = _in_pool(job, batches, shape, processes - 1, progress)
    results: list[R] = []
    for number, batch in enumerate(batches):
        if number not in done:
            progress(len(done) * size)
            done[number] = job(batch)
        results += done[number]
    return results


def _in_pool(
    job: Callable[[Sequence[T]], list[R]],
    batches: list[Sequence[T]],
    shape: type[list[R]],
    helpers: int,
    progress: Callable[[int], None],
) -> dict[int, list[R]]:
    """The results of the batches that succeeded, by number.

    The helpers work from the first batch on. This process works from the last until they meet,
    which saves the memory of one more helper.
    """
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    def do_in_helper(number: int) -> bytes | None:
        if not claims[number].acquire(block=False):
            return None
        return msgspec.msgpack.encode(job(batches[number]))

    done: dict[int, list[R]] = {}
    with contextlib.ExitStack() as stack:
        try:
            context = get_context("fork")
            # Whoever takes a batch's lock does that batch. Nobody waits for one or releases it.
            claims = [context.Lock() for _ in batches]
            pool = ProcessPoolExecutor(helpers, context, _start_helper, (do_in_helper,))
            stack.enter_context(pool)
            futures = [pool.submit(_run_in_helper, number) for number in range(len(batches))]
        except (OSError, ImportError, NotImplementedError, BrokenExecutor):
            # The system has no processes or semaphores to spare.
            return done
        try:
            for number in reversed(range(len(batches))):
                if not claims[number].acquire(block=False):
                    break
                finished = len(done) + sum(future.done() for future in futures)
                progress(finished * len(batches[0]))
                done[number] = job(batches[number])
        except BaseException:
            # Leave the helpers nothing more to start.
            for claim in claims:
                claim.acquire(block=False)
            raise
    for number, future in enumerate(futures):
        encoded = None if future.exception() else future.result()
        if encoded is not None:
            done[number] = msgspec.msgpack.decode(encoded, type=shape)
    return done


def _start_helper(task: Callable[[int], bytes | None]) -> None:
    global _helper_task
    _helper_task = task
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Only the parent speaks to the user.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)


def _run_in_helper(number: int) -> bytes | None:
    return _helper_task(number)


def _exit_with_parent() -> None:
    """A pool's helpers would otherwise wait for ever for a parent that was killed."""
    from multiprocessing import parent_process

    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _may_fork() -> bool:
    """A fork can deadlock if another thread is running."""
    if not hasattr(os, "fork"):
        return False
    # Python does not count the threads of a C library, but Linux does.
    if os.path.isdir("/proc/self/task"):
        return len(os.listdir("/proc/self/task")) == 1
    return threading.active_count() == 1
