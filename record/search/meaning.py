"""Ranking by meaning: shared words and the model's nearness together, and then again with the best hits as a guide."""

import os
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from record.analysis.links import MENTIONS, links_from, links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.search.hits import Hit, hit, live_first
from record.search.index import STEMS, with_index
from record.search.passages import passage_at
from record.search.stems import Stems, terms_of

if TYPE_CHECKING:
    from record.search.vectors import Nearness, Vectors

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# These two were chosen on the tuning half of benchmarks/retrieval.py.
_SHARE_OF_THE_MODEL, _GUIDES = 0.6, 3
# A guide scores at least this share of the best hit.
_GOOD_ENOUGH_TO_GUIDE = 0.6
# With no word shared, a passage further off than this is no hit.
_LEAST_NEARNESS = 0.25
_CANDIDATES = 300
# What the record links with a guide moves up a little, and never past it. No judged collection has links to tune by.
_LIFT_OF_A_LINK = 1.1
Scores = dict[str, float]


class Match(NamedTuple):
    hit: Hit
    score: float
    reason: str


class Ranker:
    """Without the extra or the model it ranks by words, and says so."""

    def __init__(
        self,
        record: Snapshot,
        say: Callable[[str], None],
        progress: Callable[[int, int], None],
        *,
        may_download: bool = True,
    ) -> None:
        self.record = record
        name = os.environ.get("RECORD_MODEL", "").strip() or DEFAULT_MODEL
        self.vectors = (
            None if name.lower() == "none" else _vectors(record, name, say, progress, may_download)
        )
        self.model = name if self.vectors else None

    def rank(
        self,
        text: str,
        admit: Callable[[str], bool],
        limit: int,
        group: Callable[[str], object] = str,
    ) -> list[Match]:
        """Only the best passage of each group is given."""
        near = self.vectors.near(text) if self.vectors else None
        question = _Question(terms_of(text), near, admit, max(_CANDIDATES, 5 * limit), limit, group)
        return with_index(
            self.record, STEMS, lambda database: _answer(self.record, Stems(database), question)
        )


class _Question(NamedTuple):
    terms: list[str]
    near: "Nearness | None"
    admit: Callable[[str], bool]
    candidates: int
    limit: int
    group: Callable[[str], object]


def _vectors(
    record: Snapshot,
    name: str,
    say: Callable[[str], None],
    progress: Callable[[int, int], None],
    may_download: bool,
) -> "Vectors | None":
    try:
        from record.search.model import ModelUnavailable, load_model
        from record.search.vectors import Vectors
    except ImportError:
        say(
            "Ranked by words alone. To find other wordings too, install the extra: pip install 'litrecord[meaning]'"
        )
        return None
    try:
        return Vectors(
            record, load_model(name, record.cache, say if may_download else None), progress
        )
    except ModelUnavailable as error:
        say(
            f"Ranked by words alone: {error}. Try again online, or set RECORD_MODEL to a folder that holds a model."
        )
        return None


def _answer(record: Snapshot, stems: Stems, question: _Question) -> list[Match]:
    terms, near, admit, most, limit, group = question
    by_words = _scaled(stems.scores(terms, admit, most))
    nearest = islice(filter(admit, near.nearest(_LEAST_NEARNESS)), most) if near else ()
    candidates = sorted({*by_words, *nearest})
    first = _blended(candidates, by_words, near)
    best = live_first(record, first, _GUIDES, str)
    guides = [ref for ref in best if first[ref] >= _GOOD_ENOUGH_TO_GUIDE * first[best[0]]]
    texts = [passage_at(record, ref).said(record) for ref in guides]
    by_guides = _scaled(stems.scores(stems.telling_terms(texts), admit, most))
    by_both = _scaled({ref: by_words.get(ref, 0) + by_guides.get(ref, 0) for ref in candidates})
    scores = _blended(candidates, by_both, near and near.moved_toward(guides))
    linked = {
        ref: guide
        for guide in reversed(guides)
        for ref in _linked_with(record, guide)
        if ref in scores
    }
    lifted = {
        ref: min(scores[ref] * _LIFT_OF_A_LINK, scores[guide] - 1e-9)
        for ref, guide in linked.items()
    }
    scores = _best_first(scores | {ref: max(score, scores[ref]) for ref, score in lifted.items()})

    def match(ref: str) -> Match:
        shared = stems.shared(terms, ref) if ref in by_words else []
        reasons = [f"shares {', '.join(shared[:8])}"] * bool(shared)
        reasons += [f"nearness in meaning {near.of(ref):.2f}"] if near else []
        reasons += [f"linked with {linked[ref]}"] if ref in linked else []
        return Match(hit(record, ref, tuple(shared)), round(scores[ref], 3), "; ".join(reasons))

    leaders: dict[object, str] = {}
    for ref in live_first(record, scores, len(scores), str):
        leaders.setdefault(group(ref), ref)
    return list(map(match, islice(leaders.values(), limit)))


def _blended(candidates: list[str], by_words: Scores, near: "Nearness | None") -> Scores:
    """Best first."""
    scores = {ref: by_words.get(ref, 0) for ref in candidates}
    if near:
        nearness = {ref: max(near.of(ref), 0) for ref in candidates}
        for ref, by_model in _scaled(nearness).items():
            # A word shared with a passage on quite another matter is mostly chance.
            credit = min(1, max(nearness[ref], 0.05) / _LEAST_NEARNESS)
            scores[ref] = (
                _SHARE_OF_THE_MODEL * by_model + (1 - _SHARE_OF_THE_MODEL) * credit * scores[ref]
            )
    return _best_first(scores)


def _best_first(scores: Scores) -> Scores:
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _linked_with(record: Snapshot, ref: str) -> set[str]:
    """Either way, by a citation, `rests_on`, `disputes` or the like. A mention says too little."""
    edges = [
        *(one for one in links_from(record, ids.entry_of(ref)) if one.source == ref),
        *links_to(record, ref),
    ]
    return {
        end for one in edges if one.relation != MENTIONS for end in (one.source, one.target)
    } - {ref}


def _scaled(scores: Scores) -> Scores:
    """So that the best is 1."""
    best = max([1e-12, *scores.values()])
    return {ref: max(score, 0) / best for ref, score in scores.items()}
