"""Scores `suggest --idea` on whole papers: how soon it names the one that a sentence describes."""

import argparse
import json
import lzma
import os
import statistics
import textwrap
from pathlib import Path
from typing import Any

from record.model.progress import ignore_progress
from record.search.meaning import load_vectors
from record.service.core import Service
from record.service.live import LiveRecord
from record.service.queries.suggest import QUERY, Suggest

FOLDER = Path(__file__).parent / ".work/papers"
# A paper that is not among this many works has a reciprocal rank of 0.
_DEPTH = 15
_LINES_A_PAGE = 40
_LINE_LENGTH = 90


def as_pages(paper: dict[str, Any]) -> str:
    """The paper as a text file, with a form feed between its pages."""
    paragraphs = [paper["title"], paper["abstract"]]
    for section in paper["sections"]:
        paragraphs += [section["heading"], section["text"]]
    lines = []
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, _LINE_LENGTH, break_on_hyphens=False)
    starts = range(0, len(lines), _LINES_A_PAGE)
    return "\f".join("\n".join(lines[start : start + _LINES_A_PAGE]) for start in starts)


def write_record(papers: list[dict[str, Any]], *, abstracts: bool, files: bool) -> dict[str, str]:
    """Returns the id of each paper's work. The cache stays, so that nothing is embedded twice."""
    for old in FOLDER.glob("notes/*.yaml"):
        old.unlink()
    (FOLDER / "notes").mkdir(parents=True, exist_ok=True)
    (FOLDER / "papers").mkdir(exist_ok=True)
    (FOLDER / "record.yaml").write_text("format: 1\n")
    works = {}
    for number, paper in enumerate(papers, start=1):
        name = f"LIT-{number}"
        work = {"id": name, "date": "2020-01-01", "title": paper["title"] or "Untitled"}
        if abstracts:
            work["abstract"] = paper["abstract"]
        if files:
            work["file"] = f"papers/{number}.txt"
            (FOLDER / work["file"]).write_text(as_pages(paper), "utf-8")
        (FOLDER / f"notes/{name}.yaml").write_text(json.dumps(work))
        works[paper["id"]] = name
    return works


def _service() -> Service:
    """It loads the model once, as a server does."""
    record = LiveRecord(FOLDER)
    vectors = load_vectors(record.snapshot, _refuse_to_go_on, ignore_progress)
    return Service(record, vector_source=lambda record, notify: vectors)


def _refuse_to_go_on(notice: str) -> None:
    if notice.startswith("Ranked by words alone"):
        raise SystemExit(f"This needs the model, or --no-model. {notice}")


def _reciprocal_rank(service: Service, question: str, work: str) -> float:
    answer = QUERY.ask(service, Suggest(idea=question, limit=_DEPTH))
    suggested = [suggestion["id"] for suggestion in answer.json()["works"]]
    if work not in suggested:
        return 0
    return 1 / (suggested.index(work) + 1)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "collection",
        type=Path,
        help="JSON in xz: papers (id, title, abstract, sections), questions (text, paper)",
    )
    parser.add_argument("--tuning", action="store_true", help="Ask the half that is for tuning.")
    parser.add_argument("--no-model", action="store_true", help="Rank by words alone.")
    parser.add_argument("--no-papers", action="store_true", help="Give the works no file.")
    parser.add_argument("--no-abstracts", action="store_true", help="Give the works no abstract.")
    return parser.parse_args()


def main() -> None:
    options = _options()
    if options.no_model:
        os.environ["RECORD_MODEL"] = "none"
    collection = json.loads(lzma.decompress(options.collection.read_bytes()))
    works = write_record(
        collection["papers"], abstracts=not options.no_abstracts, files=not options.no_papers
    )
    first = 0 if options.tuning else 1
    questions = collection["questions"][first::2]
    service = _service()
    ranks = [
        _reciprocal_rank(service, question["text"], works[question["paper"]])
        for question in questions
    ]
    in_the_first_ten = statistics.mean(rank >= 1 / 10 for rank in ranks)
    print("| Questions | In the first ten | Mean reciprocal rank |\n|---|---|---|")
    print(f"| {len(questions)} | {in_the_first_ten:.3f} | {statistics.mean(ranks):.3f} |")


if __name__ == "__main__":
    main()
