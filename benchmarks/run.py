"""Times whole processes on the reference work, and prints the medians as a Markdown table."""

import argparse
import compileall
import contextlib
import itertools
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx

from benchmarks.lspclient import Client
from benchmarks.reference import (
    bibliography,
    retractions,
    write_chain,
    write_doorstop,
    write_luria,
    write_record,
)
from benchmarks.timing import Step, Timing, in_turns, megabytes_now, timed

WORK = Path(__file__).parent / ".work"
_PEERS = ("luria==1.2.0", "doorstop")
# Longer than the time for which the cache distrusts a file that has just changed.
_SETTLE = 2.1
_BUILT = (".record-cache", "_site")
# The peers run in turns with these.
_FIRST_CHECK, _FIRST_SITE = "`validate`, no cache", "`site`, from nothing"
_READING = """
import record
with record.transaction() as edit:
    note = edit.new("note", work="LIT-1", depth="full", ready=True)
    claims = [edit.new("claim", note, statement=f"Finding {number}.", strength="weak") for number in range(10)]
    for row in (1, 2, 3):
        edit.new("bearing", note, row=row, role="supports", rests_on=claims[row::3])
"""
# Embedding the reference work would take hours. These vectors are all fairly near the question, which is the slow case.
_ANY_VECTORS = """
import numpy, pathlib, sys
from record.search import meaning, model
from record.store.cache import Cache
from record.engine.loader import load
chance, here = numpy.random.default_rng(0), pathlib.Path.cwd()
near = 8 * model.load_model(meaning.DEFAULT_MODEL, Cache(here), print).embed_question(sys.argv[1])
model.Model.embed = lambda _, texts: [near + chance.standard_normal((1 + len(one) // 1000, 384)) for one in texts]
meaning.Ranker(load(here), print, lambda *_: None).rank("twelve", bool, 1)
"""
_QUESTION = "moss holds twelve times its mass in water"
_BRANCH = """
import record, sys
with record.transaction() as edit:
    for number in range(1, 51):
        edit.new("claim", f"NOTE-{number}", statement=f"Found on {sys.argv[1]}.", strength="weak")
"""


def _git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def _forget(folder: Path, *names: str) -> None:
    for name in names:
        shutil.rmtree(folder / name, ignore_errors=True)


def _committed(name: str, write: Callable[[Path, int], None], files: int) -> Path:
    folder = WORK / f"{name}-{files}"
    shutil.rmtree(folder, ignore_errors=True)
    write(folder, files)
    identity = (["config", "user.name", "bench"], ["config", "user.email", "bench@example.org"])
    for command in (
        ["init"],
        *identity,
        ["config", "gc.auto", "0"],
        ["add", "-A"],
        ["commit", "-m", "The reference work"],
    ):
        _git(folder, *command)
    time.sleep(_SETTLE)
    return folder


def record_steps(files: int) -> Iterator[tuple[str, Step]]:
    """Each is timed before the next is asked for."""
    folder, turns = _committed("record", write_record, files), itertools.count()
    note = folder / "notes/readings/NOTE-7.yaml"

    def record(arguments: str, before: Callable[[], object] = lambda: None) -> Step:
        return partial(timed, [sys.executable, "-m", "record", *arguments.split()], folder, before)

    def forget_index() -> None:
        for path in folder.glob(".record-cache/*.sqlite"):
            path.unlink()

    def change_note() -> None:
        note.write_text(
            note.read_text("utf-8").replace(" Compare ", f" Turn {next(turns)}. Compare ", 1),
            "utf-8",
        )
        _git(folder, "add", str(note))

    def add_claim() -> None:
        claim = f"  - {{id: C{100 + next(turns)}, date: 2026-02-01, statement: More., strength: weak, rests_on: [C1]}}"
        note.write_text(
            note.read_text("utf-8").replace("\nclaims:\n", f"\nclaims:\n{claim}\n", 1), "utf-8"
        )
        _git(folder, "add", str(note))

    def restore() -> None:
        _git(folder, "checkout", "HEAD", "--", "notes")

    def restore_all() -> None:
        restore()
        _git(folder, "clean", "-fdq", "notes")

    def make_stale() -> None:
        restore()
        record("correct ROW-1.P1.statement --now Another. --kind update --why Timing.")()
        with (folder / "notes/rows/ROW-2.yaml").open("a") as row:
            row.write("rests_on: [ROW-1]\n")

    def fill_cache() -> None:
        time.sleep(_SETTLE)
        record("validate")()
        record("validate --staged")()

    yield _FIRST_CHECK, record("validate", partial(_forget, folder, ".record-cache"))
    fill_cache()
    yield "`validate --staged`, one section changed", record("validate --staged", change_note)
    yield "`validate --staged`, one claim added", record("validate --staged", add_claim)
    restore()
    yield "`show NOTE-7`", record("show NOTE-7")
    yield "`render --row 12`", record("render --row 12")
    yield _FIRST_SITE, record("site", partial(_forget, folder, *_BUILT))
    yield "`site`, one note changed", record("site", change_note)
    _forget(folder, "_site")
    yield "`serve`, from a save to the new page", partial(_time_saves, folder, note)
    restore()
    fill_cache()
    yield "`new claim`", record("new claim NOTE-7 --statement Another. --strength weak", restore)
    yield (
        "`correct`",
        record("correct NOTE-7.C2 --now Another. --kind error --why Timing.", restore),
    )
    yield "`review`", record("review ROW-2 --of ROW-1.K1 --why Timing.", make_stale)
    yield (
        "a reading of 13 items, from Python",
        partial(timed, [sys.executable, "-c", _READING], folder, restore_all),
    )
    with _two_branches(folder):
        yield (
            "`merge`, 50 files changed on both sides",
            record("merge theirs", lambda: _git(folder, "reset", "--hard")),
        )
    fill_cache()
    yield "`impact`", record("impact LIT-1")
    yield "`search`, no index yet", record("search twelve times", forget_index)
    yield "`search`", record("search twelve times")
    subprocess.run([sys.executable, "-c", _ANY_VECTORS, _QUESTION], cwd=folder, check=True)
    yield "`search --meaning`", record(f"search --meaning {_QUESTION}")
    yield "`lsp`, from a keystroke to its finding", partial(_time_keystrokes, folder, note)
    (folder / "retractions.csv").write_text(retractions(74_000), "utf-8")
    yield (
        "`refresh --retractions`, 74,000 rows",
        record("refresh --retractions retractions.csv", restore),
    )
    (folder / "more.bib").write_text(
        bibliography(2500).replace("example.", "more.").replace("title = {", "title = {On "),
        "utf-8",
    )
    restore()
    yield (
        "`import`, 2,500 BibTeX entries",
        record("import more.bib", lambda: _git(folder, "clean", "-fdq", "notes")),
    )


def _time_keystrokes(folder: Path, note: Path) -> Timing:
    """Each of twenty changes a mention, to another work that is not there."""
    seconds, text = [], note.read_text("utf-8")
    with Client(folder) as editor:
        editor.open(note, text)
        for turn in range(21):
            start = time.perf_counter()
            editor.change(note, text.replace(" Compare ", f" LIT-9999{turn}. Compare ", 1))
            editor.findings(note, having=f"LIT-9999{turn}")
            seconds.append(time.perf_counter() - start)
        return Timing(statistics.median(seconds[1:]), megabytes_now(editor.process.pid))


def _time_saves(folder: Path, note: Path) -> Timing:
    """Ten, a second apart, while the other pages are still being made."""
    seconds, text, command = (
        [],
        note.read_text("utf-8"),
        [sys.executable, "-m", "record", "serve", "--port", "0"],
    )
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0]
                for line in server.stderr or ()
                if (found := re.search(r"http://\S+/", line))
            )
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as browser:
                for turn in range(11):
                    time.sleep(1)
                    start, version = time.perf_counter(), browser.get(".version").text
                    note.write_text(
                        text.replace(" Compare ", f" Save {turn}. Compare ", 1), "utf-8"
                    )
                    while (
                        browser.get(".version").text == version
                        or f"Save {turn}." not in browser.get(f"{note.stem}.html").text
                    ):
                        time.sleep(0.02)
                    seconds.append(time.perf_counter() - start)
            return Timing(statistics.median(seconds[1:]), megabytes_now(server.pid))
        finally:
            server.terminate()


def _chain_step(rows: int) -> Step:
    folder = _committed("chain", write_chain, rows)
    return partial(
        timed, [sys.executable, "-m", "record", "site"], folder, partial(_forget, folder, *_BUILT)
    )


@contextlib.contextmanager
def _two_branches(folder: Path) -> Iterator[None]:
    """Each side adds a claim to the same fifty notes, so that every id collides."""
    _git(folder, "clean", "-fdq", "notes")
    _git(folder, "checkout", "-f", "-B", "main")
    for branch in ("theirs", "ours"):
        _git(folder, "checkout", "-B", branch, "main")
        subprocess.run([sys.executable, "-c", _BRANCH, branch], cwd=folder, check=True)
        _git(folder, "commit", "-am", branch)
    yield
    _git(folder, "checkout", "-f", "main")
    _git(folder, "branch", "-D", "ours", "theirs")


def peer_steps(files: int) -> dict[str, dict[str, Step]]:
    """Under the work of `record` that they are compared with."""
    programs = WORK / "peers/bin"
    if not (programs / "luria").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "-q", *_PEERS], check=True)
    luria, doorstop = (
        _committed("luria", write_luria, files),
        _committed("doorstop", write_doorstop, files),
    )
    index = partial(timed, [str(programs / "luria"), "index"], luria)
    index()
    _git(luria, "add", "-A")
    _git(luria, "commit", "-m", "The index")
    checks: dict[str, Step] = {
        "`luria lint`": partial(timed, [str(programs / "luria"), "lint"], luria),
        "`doorstop -F -W -S -C`": partial(
            timed, [str(programs / "doorstop"), "-F", "-W", "-S", "-C"], doorstop
        ),
    }
    return {_FIRST_CHECK: checks, _FIRST_SITE: {"`luria index`": index}}


def _rounds(
    sizes: list[int], peers: dict[str, dict[str, Step]]
) -> Iterator[dict[tuple[str, int], Step]]:
    """The steps that are compared with each other, by name and size."""
    for alike in zip(*map(record_steps, sizes), strict=True):
        beside = peers.get(alike[0][0], {})
        ours = {(name, files): step for files, (name, step) in zip(sizes, alike, strict=True)}
        yield ours | {(name, sizes[0]): step for name, step in beside.items()}
    chains = (sizes[0] // 8, sizes[0] // 2)
    yield {(f"`site`, a chain of {rows:,} rows", sizes[0]): _chain_step(rows) for rows in chains}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--files", type=int, nargs="+", default=[2000, 20_000], help="Peers run at the first size."
    )
    parser.add_argument("--runs", type=int, default=7, help="Steps that take long run fewer times.")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    # As pip does for an installed package, and has done for the peers.
    compileall.compile_dir(Path(__file__).parent.parent / "record", quiet=1)
    table: dict[str, dict[int, Timing]] = {}
    for steps in _rounds(options.files, {} if options.no_peers else peer_steps(options.files[0])):
        for (name, files), timing in in_turns(steps, options.runs).items():
            table.setdefault(name, {})[files] = timing
            print(f"{files:>7,} files  {name}: {timing}", file=sys.stderr)
    print("| Work |", *(f"{files:,} files |" for files in options.files))
    print("|---|" + "---|" * len(options.files))
    for name, timings in table.items():
        print(f"| {name} |", *(f"{timings.get(files, '')} |" for files in options.files))


if __name__ == "__main__":
    main()
