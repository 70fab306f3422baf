"""The pieces of work that are timed, in the order of the table.

Each prepares what it needs, so that any can run alone. Each uses only what every release has, so
that it can also time an earlier commit.
"""

import contextlib
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import httpx

from benchmarks.bench import Bench
from benchmarks.lspclient import Client
from benchmarks.reference import bibliography, retractions
from benchmarks.timing import Step, Timing, megabytes_now

Scenario = Callable[[Bench], contextlib.AbstractContextManager[Step]]

SCENARIOS: dict[str, Scenario] = {}
# The peers take turns with these two.
FIRST_CHECK = "`validate`, no cache"
FIRST_SITE = "`site`, from nothing"

_QUESTION = "moss holds twelve times its mass in water"
_FILE_A_READING = """
import record
with record.transaction() as edit:
    note = edit.new("note", work="LIT-1", depth="full", ready=True)
    claims = []
    for number in range(10):
        claims.append(edit.new("claim", note, statement=f"Finding {number}.", strength="weak"))
    for row in (1, 2, 3):
        edit.new("bearing", note, row=row, role="supports", rests_on=claims[row::3])
"""
_ADD_FIFTY_CLAIMS = """
import record, sys
with record.transaction() as edit:
    for number in range(1, 51):
        edit.new("claim", f"NOTE-{number}", statement=f"Found on {sys.argv[1]}.", strength="weak")
"""
# Embedding the reference work would take hours, so this runs a search with random vectors in place
# of the model's. They are all fairly near the question, which is the slow case.
_SEARCH_WITH_RANDOM_VECTORS = """
import functools, numpy, runpy, sys
from record.search.model import Model

chance = numpy.random.default_rng(0)

@functools.cache
def centre(model):
    return 8 * model.embed_question(sys.argv[-1])

def embed(model, texts):
    return [centre(model) + chance.standard_normal((1 + len(text) // 1000, 384)) for text in texts]

Model.embed = embed
runpy.run_module("record", run_name="__main__")
"""


def scenario(name: str) -> Callable[[Callable[[Bench], Iterator[Step]]], Scenario]:
    """Lists a function that prepares a bench, yields the step to time, and cleans up."""

    def register(prepare: Callable[[Bench], Iterator[Step]]) -> Scenario:
        SCENARIOS[name] = contextlib.contextmanager(prepare)
        return SCENARIOS[name]

    return register


@scenario(FIRST_CHECK)
def first_check(bench: Bench) -> Iterator[Step]:
    yield bench.step("validate", before=partial(bench.remove, ".record-cache"))


@scenario("`validate --staged`, one section changed")
def hook_after_rewording(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield bench.step("validate --staged", before=bench.reword_a_section)


@scenario("`validate --staged`, one claim added")
def hook_after_a_new_claim(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield bench.step("validate --staged", before=bench.add_a_claim)


@scenario("`show NOTE-7`")
def show(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield bench.step("show NOTE-7")


@scenario("`render --row 12`")
def render_a_row(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield bench.step("render --row 12")


@scenario(FIRST_SITE)
def first_site(bench: Bench) -> Iterator[Step]:
    yield bench.step("site", before=partial(bench.remove, ".record-cache", "_site"))


@scenario("`site`, one note changed")
def site_after_rewording(bench: Bench) -> Iterator[Step]:
    bench.record("site")
    yield bench.step("site", before=bench.reword_a_section)
    bench.remove("_site")


@scenario("`serve`, from a save to the new page")
def serve(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield partial(_time_saves, bench)


@scenario("`new claim`")
def new_claim(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield bench.step("new claim NOTE-7 --statement Another. --strength weak", before=bench.restore)


@scenario("`correct`")
def correct(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    command = "correct NOTE-7.C2 --now Another. --kind error --why Timing."
    yield bench.step(command, before=bench.restore)


@scenario("`review`")
def review(bench: Bench) -> Iterator[Step]:
    def make_a_row_stale() -> None:
        bench.restore()
        bench.record("correct ROW-1.P1.statement --now Another. --kind update --why Timing.")
        with (bench.folder / "notes/rows/ROW-2.yaml").open("a") as row:
            row.write("rests_on: [ROW-1]\n")

    bench.fill_cache()
    yield bench.step("review ROW-2 --of ROW-1.K1 --why Timing.", before=make_a_row_stale)


@scenario("a reading of 13 items, from Python")
def reading_from_python(bench: Bench) -> Iterator[Step]:
    def file_a_reading() -> Timing:
        bench.restore()
        return bench.python("-c", _FILE_A_READING)

    bench.fill_cache()
    yield file_a_reading


@scenario("`merge`, 50 files changed on both sides")
def merge(bench: Bench) -> Iterator[Step]:
    """Each side adds a claim to the same fifty notes, so that every id collides."""
    bench.fill_cache()
    for branch in ("theirs", "ours"):
        bench.git("checkout", "-B", branch, "main")
        bench.python("-c", _ADD_FIFTY_CLAIMS, branch)
        bench.git("commit", "-am", branch)
    yield bench.step("merge theirs", before=partial(bench.git, "reset", "--hard"))
    bench.git("checkout", "-f", "main")
    bench.git("branch", "-D", "ours", "theirs")


@scenario("`impact`")
def impact(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield bench.step("impact LIT-1")


@scenario("`search`, no index yet")
def first_search(bench: Bench) -> Iterator[Step]:
    def remove_the_index() -> None:
        for path in bench.folder.glob(".record-cache/search-*"):
            path.unlink()

    bench.fill_cache()
    yield bench.step("search twelve times", before=remove_the_index)


@scenario("`search`")
def search(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    bench.record("search twelve times")
    yield bench.step("search twelve times")


@scenario("`search --meaning`")
def search_by_meaning(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    bench.python("-c", _SEARCH_WITH_RANDOM_VECTORS, "search", "--meaning", _QUESTION)
    yield bench.step(f"search --meaning {_QUESTION}")


@scenario("`lsp`, from a keystroke to its finding")
def keystrokes(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    yield partial(_time_keystrokes, bench)


@scenario("`refresh --retractions`, 74,000 rows")
def refresh(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    (bench.folder / "retractions.csv").write_text(retractions(74_000), "utf-8")
    yield bench.step("refresh --retractions retractions.csv", before=bench.restore)


@scenario("`import`, 2,500 BibTeX entries")
def import_bibtex(bench: Bench) -> Iterator[Step]:
    bench.fill_cache()
    # Other DOIs and titles make them new to the record.
    entries = bibliography(2500).replace("example.", "more.").replace("title = {", "title = {On ")
    (bench.folder / "more.bib").write_text(entries, "utf-8")
    yield bench.step("import more.bib", before=bench.restore)


def _time_keystrokes(bench: Bench) -> Timing:
    """Each of twenty changes a mention, to another work that is not there."""
    text = bench.note.read_text("utf-8")
    seconds = []
    with Client(bench.folder, bench.environment) as editor:
        editor.open(bench.note, text)
        for turn in range(21):
            missing_work = f"LIT-9999{turn}"
            start = time.perf_counter()
            editor.change(bench.note, text.replace(" Compare ", f" {missing_work}. Compare ", 1))
            editor.findings(bench.note, having=missing_work)
            seconds.append(time.perf_counter() - start)
        return _once_warm(seconds, editor.process.pid)


def _time_saves(bench: Bench) -> Timing:
    """Ten, a second apart, while the other pages are still being made."""
    bench.restore()
    text = bench.note.read_text("utf-8")
    command = [sys.executable, "-m", "record", "serve", "--port", "0"]
    environment = os.environ | bench.environment
    seconds = []
    with subprocess.Popen(
        command, cwd=bench.folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = _announced_address(server.stderr or [])
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as browser:
                for turn in range(11):
                    time.sleep(1)
                    seconds.append(_time_a_save(bench, browser, text, f"Save {turn}."))
            return _once_warm(seconds, server.pid)
        finally:
            server.terminate()


def _time_a_save(bench: Bench, browser: httpx.Client, text: str, words: str) -> float:
    start = time.perf_counter()
    version = browser.get(".version").text
    bench.note.write_text(text.replace(" Compare ", f" {words} Compare ", 1), "utf-8")
    page = f"{bench.note.stem}.html"
    while browser.get(".version").text == version or words not in browser.get(page).text:
        time.sleep(0.02)
    return time.perf_counter() - start


def _announced_address(lines: Iterable[str]) -> str:
    for line in lines:
        address = re.search(r"http://\S+/", line)
        if address:
            return address[0]
    raise SystemExit("`record serve` ended without giving its address")


def _once_warm(seconds: list[float], server: int) -> Timing:
    """The first time is left out, since it includes starting the server."""
    return Timing(statistics.median(seconds[1:]), megabytes_now(server))
