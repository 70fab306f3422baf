"""The time and memory of whole processes."""

import contextlib
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# In seconds. Past this in all, a step is not run again.
_LONG = 40


class Timing(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def timed(command: list[str], folder: Path, runs: int, before: Callable[[], object] = lambda: None) -> Timing:
    seconds, peaks = list[float](), []
    while len(seconds) < runs and sum(seconds) < _LONG:
        before()
        # Files that an earlier step wrote would otherwise be flushed during this one.
        os.sync()
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            environment = os.environ | {"LURIA_TREE_SITTER": "0"}
            process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, env=environment)
            peaks.append(_peak_megabytes(process))
            seconds.append(time.perf_counter() - start)
            if process.returncode:
                output.seek(0)
                raise SystemExit(f"{' '.join(command)} failed:\n{output.read()[-2000:].decode(errors='replace')}")
    return Timing(statistics.median(seconds), max(peaks))


def _peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Waits for the process. Its memory and its helpers' is sampled meanwhile, with shared pages counted for each."""
    peak, ended = 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not ended.wait(0.02):
            with contextlib.suppress(OSError):
                helpers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                pages = (int(Path(f"/proc/{one}/statm").read_text().split()[1]) for one in (process.pid, *helpers))
                peak = max(peak, sum(pages))

    threading.Thread(target=sample).start()
    try:
        process.wait()
    finally:
        ended.set()
    return peak * os.sysconf("SC_PAGE_SIZE") / 2**20


def megabytes_now(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
