"""Scores `search --meaning` on judged questions, beside BM25 alone and the model alone."""

import argparse
import json
import math
import os
import sqlite3
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from record.engine.loader import load
from record.engine.snapshot import Snapshot
from record.model.progress import ignore_progress
from record.search.index import STEMS, with_index
from record.search.meaning import Ranker, load_vectors
from record.search.stems import Stems
from record.search.terms import terms_of
from record.search.vectors import Vectors

FOLDER = Path(__file__).parent / ".work/retrieval"
# How many results are judged.
_DEPTH = 10
# A long question finds the work that it was taken from, which does not count.
_ASKED_FOR = _DEPTH + 1


def ndcg(results: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(_DEPTH)]
    gained = sum(gain for gain, work in zip(gains, results, strict=False) if work in relevant)
    best_possible = sum(gains[: len(relevant)])
    return gained / best_possible


def as_record(documents: list[dict[str, object]]) -> Snapshot:
    """The folder's cache stays from run to run, so that nothing is embedded twice."""
    for old in FOLDER.glob("notes/*.yaml"):
        old.unlink()
    (FOLDER / "notes").mkdir(parents=True, exist_ok=True)
    (FOLDER / "record.yaml").write_text("format: 1\n")
    for document in documents:
        name = f"LIT-{document['id']}"
        work = {
            "id": name,
            "date": "2020-01-01",
            "title": document["title"] or "Untitled",
            "abstract": document["abstract"],
        }
        (FOLDER / f"notes/{name}.yaml").write_text(json.dumps(work))
    return load(FOLDER)


def methods(record: Snapshot) -> dict[str, Callable[[str], list[str]]]:
    """Each gives the best works for a question."""
    with_model = _ranker(record)
    if not with_model.vectors:
        raise SystemExit("This needs the model.")
    os.environ["RECORD_MODEL"] = "none"
    without_model = _ranker(record)
    return {
        "BM25 alone": partial(_by_bm25, record),
        "The model alone": partial(_by_model, with_model.vectors),
        "`--meaning`, with no model": partial(_by_ranker, without_model),
        "`--meaning`": partial(_by_ranker, with_model),
    }


def _ranker(record: Snapshot) -> Ranker:
    vectors = load_vectors(record, partial(print, file=sys.stderr), ignore_progress)
    return Ranker(record, vectors)


def _by_ranker(ranker: Ranker, question: str) -> list[str]:
    return [match.hit.id for match in ranker.rank(question, bool, _ASKED_FOR)]


def _by_model(vectors: Vectors, question: str) -> list[str]:
    works = list(dict.fromkeys(vectors.near(question).nearest(0)))
    return works[:_ASKED_FOR]


def _by_bm25(record: Snapshot, question: str) -> list[str]:
    def ask(database: sqlite3.Connection) -> list[str]:
        return list(Stems(database).scores(terms_of(question), bool, _ASKED_FOR))

    return with_index(record, STEMS, ask)


def _relevant(question: dict[str, Any]) -> set[str]:
    return {f"LIT-{number}" for number in question["relevant"]}


def _scores_of_long_questions(
    find: Callable[[str], list[str]], questions: list[dict[str, Any]], abstracts: dict[str, str]
) -> list[float]:
    """The abstract of a question's first answer is asked in its place, to find the others."""
    scores = []
    for question in questions:
        asked = f"LIT-{question['relevant'][0]}"
        others = _relevant(question) - {asked}
        if others:
            results = [work for work in find(abstracts[asked]) if work != asked]
            scores.append(ndcg(results, others))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "collection",
        type=Path,
        help="JSON: documents (id, title, abstract), questions (text, relevant)",
    )
    collection = json.loads(parser.parse_args().collection.read_text("utf-8"))
    record = as_record(collection["documents"])
    print("| nDCG@10 | Tuning half | Other half | All | Long questions |\n|---|---|---|---|---|")
    questions = collection["questions"]
    abstracts = {f"LIT-{work['id']}": work["abstract"] for work in collection["documents"]}
    for name, find in methods(record).items():
        scores = [ndcg(find(question["text"]), _relevant(question)) for question in questions]
        long_scores = _scores_of_long_questions(find, questions[1::2], abstracts)
        parts = (scores[::2], scores[1::2], scores, long_scores)
        print(f"| {name} |", *(f"{statistics.mean(part):.3f} |" for part in parts))


if __name__ == "__main__":
    main()
