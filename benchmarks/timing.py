"""The time and memory of whole processes."""

import contextlib
import itertools
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

K = TypeVar("K")
# In seconds. Past this in all, a step is not run again.
_LONG = 45


class Timing(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


# One run of a piece of work.
Step = Callable[[], Timing]


def timed(command: list[str], folder: Path, before: Callable[[], object] = lambda: None) -> Timing:
    before()
    # Files that an earlier step wrote would otherwise be flushed during this one.
    os.sync()
    with tempfile.TemporaryFile() as output:
        start, environment = time.perf_counter(), os.environ | {"LURIA_TREE_SITTER": "0"}
        process = subprocess.Popen(
            command, cwd=folder, stdout=output, stderr=output, env=environment
        )
        peak = _peak_megabytes(process)
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            raise SystemExit(
                f"{' '.join(command)} failed:\n{output.read()[-2000:].decode(errors='replace')}"
            )
    return Timing(seconds, peak)


def in_turns(steps: Mapping[K, Step], runs: int) -> dict[K, Timing]:
    """The median time and the most memory of each. They take turns, since the machine's speed drifts."""
    taken: dict[K, list[Timing]] = {key: [] for key in steps}
    spent = dict.fromkeys(steps, 0.0)
    for _, (key, step) in itertools.product(range(runs), steps.items()):
        if spent[key] < _LONG:
            start = time.perf_counter()
            taken[key].append(step())
            spent[key] += time.perf_counter() - start
    return {
        key: Timing(
            statistics.median(one.seconds for one in timings), max(one.megabytes for one in timings)
        )
        for key, timings in taken.items()
    }


def _peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Waits for the process. Its memory and its helpers' is sampled meanwhile, with shared pages counted for each."""
    peak, ended = 0.0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not ended.wait(0.02):
            with contextlib.suppress(OSError):
                peak = max(peak, megabytes_now(process.pid))

    threading.Thread(target=sample).start()
    try:
        process.wait()
    finally:
        ended.set()
    return peak


def megabytes_now(process: int, sizes_of_parent: str = "") -> float:
    """With its helpers, and theirs. A program that is just being started shows its parent's memory, and has none."""
    sizes = Path(f"/proc/{process}/statm").read_text()
    pages = 0 if sizes == sizes_of_parent else int(sizes.split()[1])
    helpers = map(int, Path(f"/proc/{process}/task/{process}/children").read_text().split())
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + sum(
        megabytes_now(helper, sizes) for helper in helpers
    )
