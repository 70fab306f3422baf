"""Ranking papers by the words of a question.

Every paper is scored as a whole, by BM25 of the question's terms and of its pairs of terms. Only
the best are then scored by their passages, of which a library has a hundred times as many. Lists of
references count for nothing. The weights were chosen on the tuning half of benchmarks/papers.py.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

from record.search.library import Library
from record.search.paper_index import PLACE_BITS, passage_numbers
from record.search.terms import any_of, counted, pairs_of, terms_of

# A word in the opening counts about three times as much as one in the body. With weights
# under 1, BM25 goes on rewarding a word's repeats for longer, as suits a long text.
_PAPERS_HOLDING = """
select rowid, -bm25(paper_words, 0.7, 0.3, 0) from paper_words where paper_words match ?
"""
# The range spares SQLite the passages of other papers, where only one is wanted.
_PASSAGES_HOLDING = f"""
select rowid, -bm25(passage_words, 1, 0) as score from passage_words
where passage_words match ? and rowid between ? and ?
and rowid >> {PLACE_BITS} in (select value from json_each(?))
order by score desc, rowid
"""
# In SQLite's BM25, what a term would score if a text repeated it without end, but for its rarity.
_SATURATED = 2.2
# The rarity that SQLite gives a term which half the texts hold, or more.
_SQLITES_LEAST_RARITY = 1e-6
# What two terms side by side count for, beside one term.
_WEIGHT_OF_A_PAIR = 0.4
# The best paper scores 1 only if it has this share of all that the question could score.
_SHARE_OF_A_GOOD_MATCH = 0.2
# Of a question with no more terms than this, one is enough for a paper to count.
_TERMS_OF_A_SHORT_QUESTION = 2
# The fewest papers that are scored by their passages.
_FEWEST_CANDIDATES = 30
# How many of a paper's best passages count.
_PASSAGES_THAT_COUNT = 3
# The share of a paper's score that comes from them.
_SHARE_OF_PASSAGES = 1 / 3


class ScoredPassage(NamedTuple):
    number: int
    score: float


class RankedPaper(NamedTuple):
    # From 0 to 1.
    score: float
    # Best first. There are none for a paper that was not among the candidates.
    passages: list[ScoredPassage]


class PaperRanker:
    def __init__(self, library: Library) -> None:
        self.library = library
        # Questions that are asked together, such as a row's parts, share many terms.
        self._by_term: dict[str, dict[int, float]] = {}

    def rank(self, text: str, admit: Callable[[str], bool], limit: int) -> dict[str, RankedPaper]:
        """Each admitted work whose paper has enough of the terms, best first."""
        as_wholes = self.scores(text)
        candidates = list(islice(filter(admit, as_wholes), max(limit, _FEWEST_CANDIDATES)))
        passages = self.best_passages(text, candidates, _PASSAGES_THAT_COUNT)
        if not passages:
            return {}
        sums = {work: sum(score for _, score in best) for work, best in passages.items()}
        # The papers that are scored highest as wholes and by their passages score the same.
        scale = as_wholes[candidates[0]] / max(sums.values())
        # Any other paper is taken to have passages no better than the candidates' worst.
        least_sum = min(sums.values())
        ranked = {}
        for work in filter(admit, as_wholes):
            by_passages = scale * sums.get(work, least_sum)
            if work not in sums:
                by_passages = min(by_passages, as_wholes[work])
            score = (1 - _SHARE_OF_PASSAGES) * as_wholes[work] + _SHARE_OF_PASSAGES * by_passages
            ranked[work] = RankedPaper(score, passages.get(work, []))
        return dict(sorted(ranked.items(), key=lambda item: -item[1].score))

    def scores(self, text: str) -> dict[str, float]:
        """The score of each work's paper as a whole, from 0 to 1, best first."""
        terms = counted(terms_of(text))
        weights: dict[str, float] = dict(terms)
        for pair, times in counted(pairs_of(text)).items():
            weights[pair] = _WEIGHT_OF_A_PAIR * times

        by_paper: dict[int, float] = defaultdict(float)
        attainable = 0.0
        for term, weight in weights.items():
            saturations = self._saturations(term)
            worth = weight * self._rarity(len(saturations))
            attainable += worth
            for paper, saturation in saturations.items():
                by_paper[paper] += worth * saturation

        full_score = max([_SHARE_OF_A_GOOD_MATCH * attainable, *by_paper.values()])
        alike = self._papers_with_enough_of(terms)
        scores = {}
        for work, paper in self.library.paper_of.items():
            if paper in alike:
                scores[work] = by_paper[paper] / full_score
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def best_passages(
        self, text: str, works: Collection[str], most: int
    ) -> dict[str, list[ScoredPassage]]:
        """For each of the works that has any, the passages most like the text, best first."""
        paper_of = self.library.paper_of
        papers = sorted({paper_of[work] for work in works if work in paper_of})
        terms = terms_of(text)
        if not papers or not terms:
            return {}
        first, _ = passage_numbers(papers[0])
        _, last = passage_numbers(papers[-1])
        arguments = [any_of(terms), first, last, json.dumps(papers)]
        by_paper: dict[int | None, list[ScoredPassage]] = {}
        for number, score in self.library.database.execute(_PASSAGES_HOLDING, arguments):
            if score <= 0:
                break
            best = by_paper.setdefault(number >> PLACE_BITS, [])
            if len(best) < most:
                best.append(ScoredPassage(number, score))
        return {work: by_paper[paper_of[work]] for work in works if paper_of.get(work) in by_paper}

    def _papers_with_enough_of(self, terms: Collection[str]) -> set[int]:
        """A whole paper has one word of almost any longer question, by chance."""
        terms_held: Counter[int] = Counter()
        for term in terms:
            terms_held.update(self._saturations(term).keys())
        enough = 1 if len(terms) <= _TERMS_OF_A_SHORT_QUESTION else 2
        return {paper for paper, held in terms_held.items() if held >= enough}

    def _saturations(self, term: str) -> dict[int, float]:
        """How much each paper makes of a term, from 0 to 1.

        SQLite's own weight for rarity is divided out. It is next to nothing for a term that half
        the papers hold, and in a library on one subject most of the telling terms are such.
        """
        if term not in self._by_term:
            rows = self.library.database.execute(_PAPERS_HOLDING, [f'"{term}"']).fetchall()
            rarity = max(math.log(self._odds_against(len(rows))), 0) or _SQLITES_LEAST_RARITY
            self._by_term[term] = {
                paper: score / rarity / _SATURATED for paper, score in rows if score > 0
            }
        return self._by_term[term]

    def _rarity(self, holding: int) -> float:
        """A term that no paper holds is taken to be as rare as one that one paper holds."""
        return math.log(1 + self._odds_against(max(holding, 1)))

    def _odds_against(self, holding: int) -> float:
        return (max(self.library.size - holding, 0) + 0.5) / (holding + 0.5)
