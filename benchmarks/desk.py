"""The desk's answers, in turns with the command that they are measured against."""

import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import httpx

from benchmarks.bench import PROJECT, Bench, Code
from benchmarks.reference import write_record
from benchmarks.timing import Step, Timing, megabytes_now

_COMMAND = "`new claim`, beside the desk"
_ACT = "`desk`, a claim filed"
_JUDGEMENT = "`desk`, a judgement that starts a note"
_NEW_IDEA = "`desk`, a new idea"
_PAGE = "`desk`, a page of a paper"
_LIBRARY = "`desk`, the library"
_IDEAS = "`desk`, the ideas"
_GRID = "`desk`, the grid"
ROWS_ON_THE_DESK = (_COMMAND, _ACT, _JUDGEMENT, _NEW_IDEA, _PAGE, _LIBRARY, _IDEAS, _GRID)
_REQUESTS_IN_A_RUN = 5
_LEAST_IDEAS = 50


@contextlib.contextmanager
def desk_steps(code: Code, files: int) -> Iterator[dict[str, Step]]:
    bench = Bench(code, f"desk-{files}", partial(_write_record_with_a_paper, files=files))
    bench.fill_cache()
    command = [sys.executable, "-m", "record", "desk", "--no-browser", "--port", "0"]
    environment = os.environ | bench.environment
    with subprocess.Popen(
        command, cwd=bench.folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            address = re.search(r"http://\S+/", server.stdout.readline())
            if not address:
                raise SystemExit("`record desk` ended without giving its address")
            with httpx.Client(base_url=address[0], timeout=600, trust_env=False) as browser:
                yield _steps(bench, browser, server.pid)
        finally:
            server.terminate()


def _write_record_with_a_paper(folder: Path, files: int) -> None:
    write_record(folder, files)
    shutil.copy(PROJECT / "practice/papers/okafor2021.pdf", folder / "paper.pdf")
    with (folder / "notes/works/LIT-1.yaml").open("a", encoding="utf-8") as work:
        work.write("file: paper.pdf\n")


def _steps(bench: Bench, browser: httpx.Client, server: int) -> dict[str, Step]:
    # Each picture has another width, so that none comes from a cache.
    widths = count(1200)

    def call(name: str, **request: Any) -> Any:
        answer = browser.post(f"calls/{name}", json=request).raise_for_status().json()
        if "refusal" in answer:
            raise SystemExit(f"{name} was refused: {answer['refusal']['message']}")
        return answer["result"]

    def time_judgements() -> Timing:
        unread_works = []
        for _ in range(1 + _REQUESTS_IN_A_RUN):
            unread_works.append(call("library/add-by-hand", values={"title": "Unread"}))

        def judge() -> None:
            work = unread_works.pop()
            call("compare/judge", work=work, part="ROW-1.P1", role="owns", depth="skim")

        return _time_requests(judge, server)

    add_idea = partial(call, "ideas/add", title="Another", parts="One.\nTwo.\nThree.")
    for _ in range(len(call("compare/browse")["ideas"]), _LEAST_IDEAS):
        add_idea()

    def show_a_page() -> None:
        call("viewer/page", work="LIT-1", page=1)
        picture = {"work": "LIT-1", "page": "1", "width": str(next(widths))}
        browser.get("files/viewer/picture", params=picture).raise_for_status()

    claim = {"statement": "Another.", "strength": "weak"}
    requests: dict[str, Callable[[], None]] = {
        _ACT: partial(call, "read/add-claim", work="LIT-7", values=claim),
        _NEW_IDEA: add_idea,
        _PAGE: show_a_page,
        _LIBRARY: partial(call, "library/browse"),
        _IDEAS: partial(call, "ideas/browse"),
        _GRID: partial(call, "compare/browse"),
    }
    steps = {_COMMAND: bench.step("new claim NOTE-8 --statement Another. --strength weak")}
    steps[_JUDGEMENT] = time_judgements
    for name, request in requests.items():
        steps[name] = partial(_time_requests, request, server)
    return steps


def _time_requests(request: Callable[[], None], server: int) -> Timing:
    """The first is not timed, since the desk may still be following the command's write."""
    request()
    seconds = []
    for _ in range(_REQUESTS_IN_A_RUN):
        start = time.perf_counter()
        request()
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds), megabytes_now(server))
