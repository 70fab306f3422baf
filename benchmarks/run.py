"""Times whole processes on the reference work, and prints the medians as a Markdown table."""

import argparse
import compileall
import itertools
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from benchmarks.lspclient import Client
from benchmarks.reference import bibliography, retractions, write_chain, write_doorstop, write_luria, write_record
from benchmarks.timing import Timing, megabytes_now, timed

WORK = Path(__file__).parent / ".work"
_PEERS = ("luria==1.2.0", "doorstop")
_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0")
# Longer than the time for which the cache distrusts a file that has just changed.
_SETTLE = 2.1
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
from record.workspace.cache import Cache
from record.workspace.loader import load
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
    subprocess.run([*_GIT, *arguments], cwd=folder, check=True, capture_output=True)


def _committed(name: str, write: Callable[[Path, int], None], files: int) -> Path:
    folder = WORK / f"{name}-{files}"
    shutil.rmtree(folder, ignore_errors=True)
    write(folder, files)
    for command in (["init"], ["add", "-A"], ["commit", "-m", "The reference work"]):
        _git(folder, *command)
    time.sleep(_SETTLE)
    return folder


def time_record(files: int, runs: int) -> Iterator[tuple[str, Timing]]:
    folder, turns = _committed("record", write_record, files), itertools.count()
    note = folder / "notes/readings/NOTE-7.yaml"

    def record(arguments: str, before: Callable[[], object] = lambda: None, runs: int = runs) -> Timing:
        return timed([sys.executable, "-m", "record", *arguments.split()], folder, runs, before)

    def forget(*names: str) -> None:
        for name in names:
            shutil.rmtree(folder / name, ignore_errors=True)

    def forget_index() -> None:
        for path in folder.glob(".record-cache/*.sqlite"):
            path.unlink()

    def change_note() -> None:
        note.write_text(note.read_text("utf-8").replace(" Compare ", f" Turn {next(turns)}. Compare ", 1), "utf-8")
        _git(folder, "add", str(note))

    def add_claim() -> None:
        claim = f"  - {{id: C{100 + next(turns)}, date: 2026-02-01, statement: More., strength: weak, rests_on: [C1]}}"
        note.write_text(note.read_text("utf-8").replace("\nclaims:\n", f"\nclaims:\n{claim}\n", 1), "utf-8")
        _git(folder, "add", str(note))

    def restore() -> None:
        _git(folder, "checkout", "HEAD", "--", "notes")

    def restore_all() -> None:
        restore()
        _git(folder, "clean", "-fdq", "notes")

    def make_stale() -> None:
        restore()
        record("correct ROW-1.P1.statement --now Another. --kind update --why Timing.", runs=1)
        with (folder / "notes/rows/ROW-2.yaml").open("a") as row:
            row.write("rests_on: [ROW-1]\n")

    yield "`validate`, no cache", record("validate", lambda: forget(".record-cache"))
    record("validate --staged", runs=1)
    yield "`validate --staged`, one section changed", record("validate --staged", change_note)
    yield "`validate --staged`, one claim added", record("validate --staged", add_claim)
    yield "`show NOTE-7`", record("show NOTE-7")
    yield "`render --row 12`", record("render --row 12")
    yield "`site`, from nothing", record("site", lambda: forget(".record-cache", "_site"))
    yield "`site`, one note changed", record("site", change_note)
    forget("_site")
    yield "`serve`, from a save to the new page", _time_saves(folder, note)
    yield "`new claim`", record("new claim NOTE-7 --statement Another. --strength weak", restore)
    yield "`correct`", record("correct NOTE-7.C2 --now Another. --kind error --why Timing.", restore)
    yield "`review`", record("review ROW-2 --of ROW-1.K1 --why Timing.", make_stale)
    yield "a reading of 13 items, from Python", timed([sys.executable, "-c", _READING], folder, runs, restore_all)
    yield "`merge`, 50 files changed on both sides", _time_merge(folder, runs)
    yield "`impact`", record("impact LIT-1")
    yield "`search`, no index yet", record("search twelve times", forget_index, runs=1)
    yield "`search`", record("search twelve times")
    subprocess.run([sys.executable, "-c", _ANY_VECTORS, _QUESTION], cwd=folder, check=True)
    yield "`search --meaning`", record(f"search --meaning {_QUESTION}")
    yield "`lsp`, from a keystroke to its finding", _time_keystrokes(folder, note)
    (folder / "retractions.csv").write_text(retractions(74_000), "utf-8")
    yield "`refresh --retractions`, 74,000 rows", record("refresh --retractions retractions.csv", restore)
    (folder / "more.bib").write_text(
        bibliography(2500).replace("example.", "more.").replace("title = {", "title = {On "), "utf-8"
    )
    yield "`import`, 2,500 BibTeX entries", record("import more.bib", lambda: _git(folder, "clean", "-fdq", "notes"))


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
    seconds, text, command = [], note.read_text("utf-8"), [sys.executable, "-m", "record", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr or () if (found := re.search(r"http://\S+/", line)))
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as browser:
                for turn in range(11):
                    time.sleep(1)
                    start, version = time.perf_counter(), browser.get(".version").text
                    note.write_text(text.replace(" Compare ", f" Save {turn}. Compare ", 1), "utf-8")
                    while (
                        browser.get(".version").text == version
                        or f"Save {turn}." not in browser.get(f"{note.stem}.html").text
                    ):
                        time.sleep(0.02)
                    seconds.append(time.perf_counter() - start)
            return Timing(statistics.median(seconds[1:]), megabytes_now(server.pid))
        finally:
            server.terminate()


def time_chain(files: int, runs: int) -> Iterator[tuple[str, Timing]]:
    for rows in (files // 8, files // 2):
        folder = _committed("chain", write_chain, rows)
        yield f"`site`, a chain of {rows:,} rows", timed([sys.executable, "-m", "record", "site"], folder, 1)


def _time_merge(folder: Path, runs: int) -> Timing:
    """Each side adds a claim to the same fifty notes, so that every id collides."""
    _git(folder, "clean", "-fdq", "notes")
    _git(folder, "checkout", "-f", "-B", "main")
    for branch in ("theirs", "ours"):
        _git(folder, "checkout", "-B", branch, "main")
        subprocess.run([sys.executable, "-c", _BRANCH, branch], cwd=folder, check=True)
        _git(folder, "commit", "-am", branch)
    command = [sys.executable, "-m", "record", "merge", "theirs"]
    timing = timed(command, folder, runs, lambda: _git(folder, "reset", "--hard"))
    _git(folder, "checkout", "-f", "main")
    _git(folder, "branch", "-D", "ours", "theirs")
    return timing


def time_peers(files: int, runs: int) -> Iterator[tuple[str, Timing]]:
    programs = WORK / "peers/bin"
    if not (programs / "luria").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "-q", *_PEERS], check=True)
    folder = _committed("luria", write_luria, files)
    yield "`luria index`", timed([str(programs / "luria"), "index"], folder, runs)
    _git(folder, "add", "-A")
    _git(folder, "commit", "-m", "The index")
    yield "`luria lint`", timed([str(programs / "luria"), "lint"], folder, runs)
    folder = _committed("doorstop", write_doorstop, files)
    yield "`doorstop -F -W -S -C`", timed([str(programs / "doorstop"), "-F", "-W", "-S", "-C"], folder, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[2000, 20_000], help="Peers run at the first size.")
    parser.add_argument("--runs", type=int, default=5, help="Steps that take long run fewer times.")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    # As pip does for an installed package, and has done for the peers.
    compileall.compile_dir(Path(__file__).parent.parent / "record", quiet=1)
    table: dict[str, dict[int, Timing]] = {}
    first, *others = options.files
    jobs = [(first, time_record), *[(first, time_peers)] * (not options.no_peers), (first, time_chain)]
    jobs += [(files, time_record) for files in others]
    for files, job in jobs:
        for name, timing in job(files, options.runs):
            table.setdefault(name, {})[files] = timing
            print(f"{files:>7,} files  {name}: {timing}", file=sys.stderr)
    print("| Work |", *(f"{files:,} files |" for files in options.files))
    print("|---|" + "---|" * len(options.files))
    for name, timings in table.items():
        print(f"| {name} |", *(f"{timings.get(files, '')} |" for files in options.files))


if __name__ == "__main__":
    main()
