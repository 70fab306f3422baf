"""The time and memory of whole processes."""

import contextlib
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

# A step that has taken this long in all is not run again.
_MOST_SECONDS_A_STEP = 45
_SECONDS_BETWEEN_SAMPLES = 0.02


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    # Of the process and all that it started, where that was measured.
    cpu_seconds: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


# One run of a piece of work.
Step = Callable[[], Timing]


def timed(command: list[str], folder: Path, environment: dict[str, str]) -> Timing:
    """`environment` is added to this process's own. A command that fails ends the benchmark."""
    # Files that an earlier step wrote would otherwise be flushed during this one.
    os.sync()
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdout=output, stderr=output, env=os.environ | environment
        )
        megabytes, cpu_seconds = _wait_and_sample(process)
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            last_words = output.read()[-2000:].decode(errors="replace")
            raise SystemExit(f"{' '.join(command)} failed:\n{last_words}")
    return Timing(seconds, megabytes, cpu_seconds)


def in_turns(steps: Mapping[K, Step], runs: int) -> dict[K, Timing]:
    """The median time and the most memory of each. They take turns, as a machine's speed drifts."""
    timings: dict[K, list[Timing]] = {key: [] for key in steps}
    spent = dict.fromkeys(steps, 0.0)
    for _ in range(runs):
        for key, step in steps.items():
            if spent[key] < _MOST_SECONDS_A_STEP:
                start = time.perf_counter()
                timings[key].append(step())
                spent[key] += time.perf_counter() - start
    return {key: _summary(timings[key]) for key in steps}


def _summary(timings: list[Timing]) -> Timing:
    seconds = statistics.median(timing.seconds for timing in timings)
    megabytes = max(timing.megabytes for timing in timings)
    cpu_seconds = statistics.median(timing.cpu_seconds for timing in timings)
    return Timing(seconds, megabytes, cpu_seconds)


def _wait_and_sample(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Returns the highest sample of memory, in megabytes, and the seconds of CPU."""
    samples = [0.0]
    # A helper that outlives its parent is in no count of the system's, so each is sampled.
    cpu_by_process: dict[int, float] = {}
    ended = threading.Event()

    def sample() -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            with contextlib.suppress(OSError):
                samples.append(megabytes_now(process.pid))
                cpu_by_process.update(_cpu_seconds_now(process.pid))

    threading.Thread(target=sample).start()
    try:
        process.wait()
    finally:
        ended.set()
    return max(samples), sum(cpu_by_process.values())


def _cpu_seconds_now(process: int) -> dict[int, float]:
    """The CPU time so far of a process, and of each of its descendants."""
    _, _, after_the_name = Path(f"/proc/{process}/stat").read_text().rpartition(")")
    user, system = after_the_name.split()[11:13]
    seconds = {process: (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")}
    for child in _children_of(process):
        seconds.update(_cpu_seconds_now(child))
    return seconds


def _children_of(process: int) -> list[int]:
    """Any of its threads may have started one."""
    children: list[int] = []
    for thread in os.listdir(f"/proc/{process}/task"):
        # The thread may have ended since it was listed.
        with contextlib.suppress(OSError), open(f"/proc/{process}/task/{thread}/children") as file:
            children += map(int, file.read().split())
    return children


def megabytes_now(process: int, sizes_of_parent: str = "") -> float:
    """The memory of a process and all its descendants, with shared pages counted for each."""
    sizes = Path(f"/proc/{process}/statm").read_text()
    megabytes = 0.0
    # A program that is just being started shows its parent's memory, and has none of its own.
    if sizes != sizes_of_parent:
        resident_pages = int(sizes.split()[1])
        megabytes = resident_pages * os.sysconf("SC_PAGE_SIZE") / 2**20
    for child in _children_of(process):
        megabytes += megabytes_now(child, sizes)
    return megabytes
