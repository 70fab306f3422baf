"""Times indexing papers against PDFium alone, and queries with papers against the same with none.

The records stay under .work from run to run, so their works are embedded by the real model once.
"""

import json
import os
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import generated_papers
from benchmarks.bench import PROJECT, SETTLE_SECONDS, WORK
from benchmarks.timing import Timing, in_turns, timed
from record.store.stamps import code_stamp

_INDEXING = "papers: indexing"
_LIBRARY_SIZES = (1000, 10_000)
_GENERATED_PDFS = 100
# A larger library has these texts and titles again, under other names. Each text is indexed all
# the same, and each work has its vector, but a title is embedded only once.
_DISTINCT_PAPERS = 1000
# The ranks of a question's words in the vocabulary. Half of them are in nearly every paper.
_RANKS_IN_THE_IDEA = (1, 30, 60, 120, 2, 250, 400, 700, 4, 1200, 2000, 3500, 6000, 12_000)
_RANKS_IN_THE_SEARCH = (120, 1200)
_BARE_EXTRACTION = """
import sys, pypdfium2
for path in sys.argv[1:]:
    try:
        with pypdfium2.PdfDocument(path) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError:
        pass
"""
_HEAD = ["| Work | Time and memory | CPU | Against | Ratio | Ratio of CPU |", "|" + "---|" * 6]


def time_papers(is_chosen: Callable[[str], bool], runs: int, pdfs: Path | None) -> list[str]:
    """The lines of a Markdown table, or none if no step is chosen."""
    lines = []
    if is_chosen(_INDEXING):
        lines.append(_time_indexing(runs, pdfs))
    for size in _LIBRARY_SIZES:
        name = f"papers: {size:,}"
        if is_chosen(name):
            lines += _time_queries(name, size, runs)
    if not lines:
        return []
    return _HEAD + lines


def _time_indexing(runs: int, pdfs: Path | None) -> str:
    folder = WORK / "library-of-pdfs"
    shutil.rmtree(folder, ignore_errors=True)
    paths = sorted(pdfs.resolve().rglob("*.pdf")) if pdfs else list(_write_pdfs(folder))
    _write_works(folder, [str(path) for path in paths])

    def index_from_nothing() -> Timing:
        shutil.rmtree(folder / ".record-cache", ignore_errors=True)
        return _record(folder, "search", "--papers", "moss")

    bare = partial(timed, [sys.executable, "-c", _BARE_EXTRACTION, *map(str, paths)], folder, {})
    timings = in_turns({"index": index_from_nothing, "bare": bare}, runs)
    return _line(f"{_INDEXING} {len(paths):,} PDFs", timings["index"], timings["bare"], "PDFium")


def _time_queries(name: str, size: int, runs: int) -> Iterator[str]:
    with_papers = WORK / f"library-{size}"
    with_none = WORK / f"library-{size}-no-papers"
    if not (with_none / "record.yaml").exists():
        _write_works(with_papers, list(_write_texts(with_papers, size)))
        _write_works(with_none, [""] * size)

    _remove_outdated_indexes(with_papers)
    idea = _words_of(_RANKS_IN_THE_IDEA)
    words = _words_of(_RANKS_IN_THE_SEARCH)
    _record(with_papers, "suggest", "--idea", idea)
    vectors = list(with_papers.glob(".record-cache/vectors-*.sqlite"))
    if not vectors:
        raise SystemExit("This needs the model.")
    # The two records say the same of their works, so one embedding serves both.
    (with_none / ".record-cache").mkdir(exist_ok=True)
    for path in vectors:
        shutil.copy(path, with_none / ".record-cache")

    for label, arguments, arguments_with_none in (
        ("suggest --idea", ["suggest", "--idea", idea], ["suggest", "--idea", idea]),
        ("search --papers", ["search", "--papers", words], ["search", words]),
        (
            "search --papers --meaning",
            ["search", "--papers", "--meaning", idea],
            ["search", "--meaning", idea],
        ),
    ):
        steps = {
            "papers": partial(_record, with_papers, *arguments),
            "none": partial(_record, with_none, *arguments_with_none),
        }
        # The first run of each fills its indexes, and is not counted.
        in_turns(steps, runs=1)
        timings = in_turns(steps, runs)
        yield _line(f"{name}, `{label}`", timings["papers"], timings["none"], "No papers")


def _remove_outdated_indexes(folder: Path) -> None:
    """Each version of the code makes its own, and that of 10,000 papers is over a gigabyte."""
    for path in folder.glob(".record-cache/papers-*"):
        if code_stamp() not in path.name:
            path.unlink()


def _words_of(ranks: tuple[int, ...]) -> str:
    return " ".join(generated_papers.vocabulary()[rank] for rank in ranks)


def _record(folder: Path, *arguments: str) -> Timing:
    return timed([sys.executable, "-m", "record", *arguments], folder, {"PYTHONPATH": str(PROJECT)})


def _line(work: str, timing: Timing, baseline: Timing, against: str) -> str:
    cells = [
        work,
        str(timing),
        f"{timing.cpu_seconds:.2f} s",
        f"{against}: {baseline}",
        f"{timing.seconds / baseline.seconds:.2f}",
        f"{timing.cpu_seconds / baseline.cpu_seconds:.2f}",
    ]
    return "| " + " | ".join(cells) + " |"


def _write_pdfs(folder: Path) -> Iterator[Path]:
    (folder / "papers").mkdir(parents=True)
    for number in range(_GENERATED_PDFS):
        path = folder / f"papers/{number}.pdf"
        path.write_bytes(generated_papers.as_pdf(generated_papers.pages(number)))
        yield path


def _write_texts(folder: Path, size: int) -> Iterator[str]:
    """A query reads only the index, so papers of plain text serve as well as PDFs."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "papers").mkdir(parents=True)
    for number in range(size):
        file = f"papers/{number}.txt"
        if number < _DISTINCT_PAPERS:
            (folder / file).write_text("\f".join(generated_papers.pages(number)), "utf-8")
        else:
            os.link(folder / f"papers/{number % _DISTINCT_PAPERS}.txt", folder / file)
        yield file


def _write_works(folder: Path, files: list[str]) -> None:
    """A work for each file. It has a title and no abstract, as one that is made from a PDF has."""
    (folder / "notes").mkdir(parents=True, exist_ok=True)
    for number, file in enumerate(files, start=1):
        chance = random.Random(number % _DISTINCT_PAPERS)
        title = generated_papers.sentence(chance, length=10)
        work = {"id": f"LIT-{number}", "date": "2020-01-01", "title": title}
        if file:
            work["file"] = file
        (folder / f"notes/LIT-{number}.yaml").write_text(json.dumps(work))
    (folder / "record.yaml").write_text("format: 1\n")
    time.sleep(SETTLE_SECONDS)
