"""Running PDFium in worker processes.

PDFium is not thread-safe, and a damaged PDF can crash it or make it hang. So it never runs in the
caller's process. A worker does one job at a time, and is kept for the next.
"""

import atexit
import contextlib
import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, BinaryIO

from record.model.errors import RecordError
from record.papers.values import PaperError

# A worker that spends this long on one page is taken to hang.
SECONDS_FOR_A_PAGE = 30.0
# Each process needs memory of its own.
MOST_WORKERS = 4

_START = "from record.papers.workers import serve; serve()"
# On Windows, a worker of a program that has no console would otherwise open one of its own.
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)

# A job's name, its arguments, and the seconds that it may spend on a page.
_Request = tuple[str, tuple[object, ...], float]


class _CrashError(Exception):
    """A worker ended in the middle of a job, before its time was up."""


class _Worker:
    def __init__(self) -> None:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        # With -P, no module is imported from the current folder, which may be anyone's record.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            creationflags=_NO_WINDOW,
        )
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        self._replies = self._process.stdout
        # A worker that cannot start must not be mistaken for a damaged paper.
        if not self._replies.read(1):
            self.stop()
            raise RecordError("the reader of PDFs could not start; reinstall pypdfium2")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: _Request) -> Any:
        self._requests.write(pickle.dumps(request))
        self._requests.flush()
        return pickle.load(self._replies)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.close_pipes()

    def close_pipes(self) -> None:
        self._replies.close()
        with contextlib.suppress(OSError):
            self._requests.close()


_idle: list[_Worker] = []
_places = threading.Semaphore(MOST_WORKERS)
# In a worker: the time limit of the job in hand.
_seconds_allowed = 0.0


def in_worker(job: str, *arguments: object) -> Any:
    """Calls the function that `job` names as "module:function". Any thread may call this.

    It raises any RecordError that the function raises. Every other failure, a crash and a hang
    among them, is a PaperError.
    """
    # A worker may also be killed from outside, so a paper is blamed only for a second crash.
    for _ in range(2):
        with contextlib.suppress(_CrashError):
            return _run(job, arguments)
    raise PaperError("damaged")


def _run(job: str, arguments: tuple[object, ...]) -> Any:
    with _places:
        worker = _take_worker()
        started = time.monotonic()
        try:
            result = worker.ask((job, arguments, SECONDS_FOR_A_PAGE))
        except (EOFError, OSError, pickle.UnpicklingError):
            worker.stop()
            if time.monotonic() - started >= SECONDS_FOR_A_PAGE:
                raise PaperError("too-slow") from None
            raise _CrashError from None
        except BaseException:
            worker.stop()
            raise
        _idle.append(worker)
    if isinstance(result, Exception):
        raise result
    return result


def _take_worker() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.is_alive():
            return worker
        worker.stop()


@atexit.register
def stop_idle_workers() -> None:
    while _idle:
        _idle.pop().stop()


def _forget_the_parents_workers() -> None:
    global _places
    _places = threading.Semaphore(MOST_WORKERS)
    while _idle:
        _idle.pop().close_pipes()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_the_parents_workers)


def serve() -> None:
    """The worker's own loop. It ends as soon as the parent closes the pipe, or dies."""
    global _seconds_allowed
    from pkgutil import resolve_name

    import pypdfium2  # noqa: F401

    # Ctrl-C reaches every process of the terminal, and is for the parent to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    # Nothing that a library prints may get among the replies.
    os.dup2(2, 1)
    pipe = os.fdopen(os.dup(0), "rb")
    # On Windows, loading a library hangs for as long as a thread waits on standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests = queue.SimpleQueue[_Request]()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    replies.write(b"\n")
    replies.flush()
    while True:
        job, arguments, _seconds_allowed = requests.get()
        function = resolve_name(job)
        restart_the_clock()
        result = _result_of(function, arguments)
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickle.dumps(result))
        replies.flush()


def _listen(pipe: BinaryIO, requests: queue.SimpleQueue[_Request]) -> None:
    """In a thread of its own, this sees the parent go even while a job is inside PDFium."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _result_of(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except RecordError as error:
        return error
    except Exception as error:
        # A PDF can hold anything, and one that trips the reader must not stop the others.
        return PaperError("unreadable", f"the reader failed on it, with {error!r}")


def restart_the_clock() -> None:
    """A job calls this for each page. The clock ends the worker even while it is inside PDFium."""
    if _seconds_allowed:
        faulthandler.dump_traceback_later(_seconds_allowed, exit=True)
