"""Ranking by meaning.

Passages are scored by the words that they share with the question, and by the model's nearness.
The best few then serve as guides: all are scored again, with the guides added to the question.
"""

import os
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from record.analysis.links import MENTIONS, links_from, links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.progress import Progress
from record.search.hits import Hit, hit_at, live_first
from record.search.index import STEMS, with_index
from record.search.passages import passage_at
from record.search.stems import Stems
from record.search.terms import terms_of
from record.store.extras import command_for_extra

if TYPE_CHECKING:
    from record.search.vectors import Nearness, Vectors

T = TypeVar("T")

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The share of a score that comes from the model. It was chosen on the tuning half of
# benchmarks/retrieval.py.
SHARE_OF_THE_MODEL = 0.6
# The most guides that a question has. It was chosen in the same way.
_MOST_GUIDES = 3
# A guide scores at least this share of the best passage's score.
_GOOD_ENOUGH_TO_GUIDE = 0.6
# Past this many terms a question says enough by itself, and the guides' words count ever less.
_TERMS_OF_A_LONG_QUESTION = 30
# With no word shared, a passage that is less near than this is no hit.
LEAST_NEARNESS = 0.25
# However far off a passage is, its shared words count as if it were this near.
_NEARNESS_FLOOR = 0.05
# The fewest passages that words, and the model, may each put forward.
_FEWEST_CANDIDATES = 300
# How many they may put forward for each result that is wanted, where that comes to more.
_CANDIDATES_A_RESULT = 5
# What the record links with a guide has its score multiplied by this. No judged collection has
# links by which to tune it.
_LIFT_OF_A_LINK = 1.1
# The most shared words that a reason names.
_MOST_WORDS_NAMED = 8

# By the id of each passage.
Scores = dict[str, float]


class Match(NamedTuple):
    hit: Hit
    score: float
    reason: str


class _Question(NamedTuple):
    terms: list[str]
    # None where there is no model.
    nearness: "Nearness | None"
    admit: Callable[[str], bool]
    limit: int
    also: Collection[str]

    @property
    def most_candidates(self) -> int:
        return max(_FEWEST_CANDIDATES, _CANDIDATES_A_RESULT * self.limit)


class Ranker:
    """With no vectors, it ranks by words alone."""

    def __init__(self, record: Snapshot, vectors: "Vectors | None") -> None:
        self.record = record
        self.vectors = vectors
        # The name of the model, if one is in use.
        self.model = model_name() if vectors else None

    def rank(self, text: str, admit: Callable[[str], bool], limit: int) -> list[Match]:
        """The admitted passages that are most like the text."""

        def best(ranking: Ranking) -> list[Match]:
            return [ranking.match(ref) for ref in live_first(self.record, ranking.scores, limit)]

        return self.with_ranking(text, admit, limit, best)

    def with_ranking(
        self,
        text: str,
        admit: Callable[[str], bool],
        limit: int,
        use: "Callable[[Ranking], T]",
        *,
        also: Collection[str] = (),
    ) -> T:
        """What `use` makes of the scores. The passages in `also` are scored however far off."""
        nearness = self.vectors.near(text) if self.vectors else None
        question = _Question(terms_of(text), nearness, admit, limit, also)
        return with_index(
            self.record,
            STEMS,
            lambda database: use(Ranking(self.record, Stems(database), question)),
        )


class Ranking:
    """The passages that may answer one question. It is good only while the index is open."""

    def __init__(self, record: Snapshot, stems: Stems, question: _Question) -> None:
        self._record = record
        self._stems = stems
        self._question = question
        by_words = _scaled(stems.scores(question.terms, question.admit, question.most_candidates))
        self._sharing_words = by_words.keys()
        candidates = sorted({*by_words, *_nearest(question), *question.also})
        word_scores = {ref: by_words.get(ref, 0) for ref in candidates}
        cosines = _cosines(candidates, question.nearness)
        # By the model alone, and before any guide. It is empty where there is no model.
        self.by_model = _scaled(cosines)
        guides = _guides(record, _blended(word_scores, cosines))
        scores = _scores_with_guides(record, stems, question, word_scores, guides)
        self._linked_guides = _linked_guides(record, guides, scores)
        # Best first.
        self.scores = _lifted(scores, self._linked_guides)

    def match(self, ref: str) -> Match:
        shared = []
        if ref in self._sharing_words:
            shared = self._stems.shared(self._question.terms, ref)
        reason = _reason(ref, shared, self._question.nearness, self._linked_guides.get(ref))
        hit = hit_at(self._record, ref, tuple(shared))
        return Match(hit, round(self.scores[ref], 3), reason)


def model_name() -> str | None:
    """None if the user wants no model."""
    name = os.environ.get("RECORD_MODEL", "").strip() or DEFAULT_MODEL
    return None if name.lower() == "none" else name


def load_vectors(
    record: Snapshot,
    notify: Callable[[str], None],
    progress: Progress,
    *,
    may_download: bool = True,
) -> "Vectors | None":
    """Without the extra or the model there are none, and the user is told so."""
    name = model_name()
    if not name:
        return None
    try:
        from record.search.model import ModelUnavailable, load_model
        from record.search.vectors import Vectors
    except ImportError:
        notify(
            "Ranked by words alone. To find other wordings too, install the extra `meaning`: "
            + command_for_extra("meaning")
        )
        return None
    try:
        model = load_model(name, record.cache, notify if may_download else None)
    except ModelUnavailable as error:
        notify(
            f"Ranked by words alone: {error}. "
            "Try again online, or set RECORD_MODEL to a folder that holds a model."
        )
        return None
    return Vectors(record, model, progress)


def _nearest(question: _Question) -> list[str]:
    """The admitted passages that the model puts forward."""
    if not question.nearness:
        return []
    admitted = filter(question.admit, question.nearness.nearest(LEAST_NEARNESS))
    return list(islice(admitted, question.most_candidates))


def _cosines(refs: Iterable[str], nearness: "Nearness | None") -> Scores:
    if not nearness:
        return {}
    return {ref: max(nearness.of(ref), 0) for ref in refs}


def _blended(word_scores: Scores, cosines: Scores) -> Scores:
    """Each passage's score by words and by the model together, best first."""
    if not cosines:
        return _best_first(word_scores)
    scores = {}
    for ref, model_score in _scaled(cosines).items():
        # A word that is shared with a passage on quite another matter is mostly chance.
        trust_in_words = min(1, max(cosines[ref], _NEARNESS_FLOOR) / LEAST_NEARNESS)
        from_words = (1 - SHARE_OF_THE_MODEL) * trust_in_words * word_scores[ref]
        scores[ref] = SHARE_OF_THE_MODEL * model_score + from_words
    return _best_first(scores)


def _guides(record: Snapshot, scores: Scores) -> list[str]:
    best = live_first(record, scores, _MOST_GUIDES)
    if not best or not scores[best[0]]:
        return []
    least_score = _GOOD_ENOUGH_TO_GUIDE * scores[best[0]]
    return [ref for ref in best if scores[ref] >= least_score]


def _scores_with_guides(
    record: Snapshot, stems: Stems, question: _Question, word_scores: Scores, guides: list[str]
) -> Scores:
    """The candidates scored again, as if the question also held what the guides say."""
    texts = [passage_at(record, guide).subject_text(record) for guide in guides]
    terms = stems.telling_terms(texts)
    by_guides = _scaled(stems.scores(terms, question.admit, question.most_candidates))
    weight = _TERMS_OF_A_LONG_QUESTION / max(len(question.terms), _TERMS_OF_A_LONG_QUESTION)
    by_both = _scaled(
        {ref: score + weight * by_guides.get(ref, 0) for ref, score in word_scores.items()}
    )
    nearness = question.nearness.moved_toward(guides) if question.nearness else None
    return _blended(by_both, _cosines(by_both, nearness))


def _linked_guides(record: Snapshot, guides: list[str], scores: Scores) -> dict[str, str]:
    """For each scored passage that the record links with a guide, the best such guide."""
    linked_guides: dict[str, str] = {}
    for guide in guides:
        for ref in _linked_with(record, guide) & scores.keys():
            linked_guides.setdefault(ref, guide)
    return linked_guides


def _linked_with(record: Snapshot, ref: str) -> set[str]:
    """Either way, by a citation, `rests_on`, `disputes` or the like. A mention says too little."""
    outgoing = [link for link in links_from(record, ids.entry_of(ref)) if link.source == ref]
    ends: set[str] = set()
    for link in (*outgoing, *links_to(record, ref)):
        if link.relation != MENTIONS:
            ends.update((link.source, link.target))
    return ends - {ref}


def _lifted(scores: Scores, linked_guides: dict[str, str]) -> Scores:
    """What is linked with a guide moves up a little, but never past that guide."""
    lifted = dict(scores)
    for ref, guide in linked_guides.items():
        just_under_guide = scores[guide] - 1e-9
        raised = min(scores[ref] * _LIFT_OF_A_LINK, just_under_guide)
        lifted[ref] = max(raised, scores[ref])
    return _best_first(lifted)


def _reason(ref: str, shared: list[str], nearness: "Nearness | None", guide: str | None) -> str:
    reasons = []
    if shared:
        reasons.append(sharing(shared))
    if nearness:
        reasons.append(f"nearness in meaning {nearness.of(ref):.2f}")
    if guide:
        reasons.append(f"linked with {guide}")
    return "; ".join(reasons)


def sharing(shared: list[str]) -> str:
    """The reason that shared words give."""
    return f"shares {', '.join(shared[:_MOST_WORDS_NAMED])}"


def _best_first(scores: Scores) -> Scores:
    ranked = sorted(scores, key=lambda ref: -scores[ref])
    return {ref: scores[ref] for ref in ranked}


def _scaled(scores: Scores) -> Scores:
    """The scores from 0 to 1, where 1 is the best of them."""
    # The small number keeps the divisor from being 0.
    best = max([1e-12, *scores.values()])
    return {ref: max(score, 0) / best for ref, score in scores.items()}
