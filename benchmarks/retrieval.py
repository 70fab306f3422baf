"""Scores `search --meaning` on a collection with judged questions, beside BM25 alone and the model alone."""

import argparse
import json
import math
import os
import statistics
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from record.engine.loader import load
from record.engine.snapshot import Snapshot
from record.search.index import STEMS, with_index
from record.search.meaning import Ranker
from record.search.stems import Stems, terms_of

FOLDER = Path(__file__).parent / ".work/retrieval"
_DEPTH = 10


def ndcg(found: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(_DEPTH)]
    return sum(gain for gain, one in zip(gains, found, strict=False) if one in relevant) / sum(
        gains[: len(relevant)]
    )


def as_record(documents: list[dict[str, object]]) -> Snapshot:
    """The cache is kept from run to run."""
    for old in FOLDER.glob("notes/*.yaml"):
        old.unlink()
    (FOLDER / "notes").mkdir(parents=True, exist_ok=True)
    (FOLDER / "record.yaml").write_text("format: 1\n")
    for one in documents:
        name = f"LIT-{one['id']}"
        work = {
            "id": name,
            "date": "2020-01-01",
            "title": one["title"] or "Untitled",
            "abstract": one["abstract"],
        }
        (FOLDER / f"notes/{name}.yaml").write_text(json.dumps(work))
    return load(FOLDER)


def methods(record: Snapshot) -> dict[str, Callable[[str], list[str]]]:
    def ranker() -> Ranker:
        return Ranker(record, lambda line: print(line, file=sys.stderr), lambda *_: None)

    def ranked(by: Ranker) -> Callable[[str], list[str]]:
        return lambda text: [one.hit.id for one in by.rank(text, bool, _DEPTH)]

    def bm25(text: str) -> list[str]:
        return list(
            with_index(
                record, STEMS, lambda database: Stems(database).scores(terms_of(text), bool, _DEPTH)
            )
        )

    with_model = ranker()
    if not (vectors := with_model.vectors):
        raise SystemExit("This needs the model.")
    os.environ["RECORD_MODEL"] = "none"
    return {
        "BM25 alone": bm25,
        "The model alone": lambda text: list(
            islice(dict.fromkeys(vectors.near(text).nearest(0)), _DEPTH)
        ),
        "`--meaning`, with no model": ranked(ranker()),
        "`--meaning`": ranked(with_model),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "collection",
        type=Path,
        help="JSON: documents (id, title, abstract), questions (text, relevant)",
    )
    collection = json.loads(parser.parse_args().collection.read_text("utf-8"))
    print("| nDCG@10 | Tuning half | Other half | All |\n|---|---|---|---|")
    for name, find in methods(as_record(collection["documents"])).items():
        scores = [
            ndcg(find(one["text"]), {f"LIT-{at}" for at in one["relevant"]})
            for one in collection["questions"]
        ]
        print(
            f"| {name} |",
            *(f"{statistics.mean(part):.3f} |" for part in (scores[::2], scores[1::2], scores)),
        )


if __name__ == "__main__":
    main()
