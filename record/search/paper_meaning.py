"""Finding passages of papers by their meaning.

Embedding a library takes hours, so no passage's vector is kept. The likeliest works put forward
their likeliest passages, and the model weighs only as many as it can while the user waits.
"""

from collections.abc import Callable
from typing import NamedTuple

from record.search.library import Library
from record.search.meaning import LEAST_NEARNESS, SHARE_OF_THE_MODEL, Ranker, sharing
from record.search.paper_passages import PaperPassage
from record.search.paper_ranking import PaperRanker
from record.search.paper_search import PaperHit, paper_hit
from record.search.terms import any_of, terms_of, words_matching
from record.search.works import ranked_works
from record.text.plain import join_filled

# How many passages each work puts forward, unless there are too few works to fill the answer.
_PASSAGES_A_WORK = 3
# Where there are no more passages than this, as in most single papers, the model weighs them all.
_FEW_PASSAGES = 300
# Where there are more, it weighs this many. Each takes a few hundredths of a second of one core.
_MOST_WEIGHED_OF_MANY = 8


class ByMeaning(NamedTuple):
    hits: list[PaperHit]
    # What the model did not look at, if anything.
    not_searched: list[str]


class _Candidate(NamedTuple):
    work: str
    passage: PaperPassage
    # From 0 to 1, by its words and by its work.
    score: float


def by_meaning(
    ranker: Ranker, library: Library, text: str, admit: Callable[[str], bool], limit: int
) -> ByMeaning:
    works = list(filter(admit, library.paper_of))
    candidates = _likeliest(ranker, library, text, works, max(limit, _MOST_WEIGHED_OF_MANY))
    if not ranker.vectors or not works:
        return ByMeaning(_hits(ranker, text, candidates, cosines=[])[:limit], [])

    every_passage = _every_passage_if_few(library, works)
    if every_passage is None:
        weighed = candidates[:_MOST_WEIGHED_OF_MANY]
        not_searched = [
            f"Passages were chosen by their words, and at most {_MOST_WEIGHED_OF_MANY} were then "
            "weighed by meaning, so one in quite other words may be missed. A search of one work "
            f"weighs every passage, if it has no more than {_FEW_PASSAGES}."
        ]
    else:
        # What shares no word may still say the like.
        chosen = {(candidate.work, candidate.passage) for candidate in candidates}
        candidates += [
            other for other in every_passage if (other.work, other.passage) not in chosen
        ]
        weighed = candidates
        not_searched = []
    texts = [candidate.passage.text for candidate in weighed]
    cosines = ranker.vectors.nearness_of_texts(text, texts)
    return ByMeaning(_hits(ranker, text, candidates, cosines)[:limit], not_searched)


def _likeliest(
    ranker: Ranker, library: Library, text: str, works: list[str], wanted: int
) -> list[_Candidate]:
    """Best first."""
    papers = PaperRanker(library)
    if len(works) <= 1:
        best = papers.best_passages(text, works, wanted)
        by_work = dict.fromkeys(works, 1.0)
    else:
        most_works = wanted // 2
        admit = set(works).__contains__
        by_paper = papers.rank(text, admit, most_works)
        alike = ranked_works(ranker, library, by_paper, text, most_works, admit)
        by_work = {work.id: work.score for work in alike}
        most_each = max(_PASSAGES_A_WORK, wanted // max(len(alike), 1))
        best = papers.best_passages(text, by_work, most_each)

    best_score = max((scored[0].score for scored in best.values()), default=1)
    candidates = []
    for work, work_score in by_work.items():
        for number, score in best.get(work, ()):
            passage = library.passage(number)
            candidates.append(_Candidate(work, passage, work_score * score / best_score))
        if work not in best and ranker.vectors and len(works) > 1:
            # The model found this work by what the record says of it.
            opening = library.passages_of(work, most=1)
            candidates += [_Candidate(work, passage, work_score / 2) for passage in opening]
    candidates.sort(key=lambda candidate: -candidate.score)
    return candidates[:wanted]


def _every_passage_if_few(library: Library, works: list[str]) -> list[_Candidate] | None:
    candidates = []
    for work in works:
        for passage in library.passages_of(work):
            if not passage.is_reference:
                candidates.append(_Candidate(work, passage, score=0))
        if len(candidates) > _FEW_PASSAGES:
            return None
    return candidates


def _hits(
    ranker: Ranker, text: str, candidates: list[_Candidate], cosines: list[float]
) -> list[PaperHit]:
    """Best first. The cosines are of the first candidates, which stay ahead of any others."""
    texts = [candidate.passage.text for candidate in candidates]
    shared_words = words_matching(any_of(terms_of(text)), texts)
    best_cosine = max([LEAST_NEARNESS, *cosines])
    share_of_the_model = SHARE_OF_THE_MODEL if cosines else 0
    hits = []
    for position, (candidate, shared) in enumerate(zip(candidates, shared_words, strict=True)):
        score = (1 - share_of_the_model) * candidate.score
        reason = sharing(shared) if shared else ""
        if position < len(cosines):
            cosine = cosines[position]
            score += share_of_the_model * max(cosine, 0) / best_cosine
            if shared or cosine >= LEAST_NEARNESS:
                reason = join_filled("; ", reason, f"nearness in meaning {cosine:.2f}")
        if reason:
            hit = paper_hit(ranker.record, candidate.work, candidate.passage, shared, reason)
            hits.append(hit._replace(score=round(score, 3)))
    return sorted(hits, key=lambda hit: -(hit.score or 0))
