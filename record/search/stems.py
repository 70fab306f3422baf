"""Scoring passages by any of a text's words, in any of their forms."""

import math
import sqlite3
from collections import Counter
from collections.abc import Callable

from record.search.terms import any_of, highlights_in, terms_of

# How many of a text's commonest terms are weighed by their rarity in the record.
_WEIGHED_TERMS = 40
# How many of those are taken as telling what the text is about.
_TELLING_TERMS = 15
# A term's share of a text is counted in millionths, so that sums of shares are exact.
_WHOLE_TEXT = 1e6
# A title counts twice as much as a body.
_BEST_SCORES = """
select rowid, -round(bm25(texts, 2, 1), 9) as score from texts
where texts match ? order by score desc
"""
# One passage's title and body, with each word that matched between the characters 1 and 2.
_HIGHLIGHTED = """
select highlight(texts, 0, char(1), char(2)) || highlight(texts, 1, char(1), char(2)) from texts
where texts match ? and rowid = ?
"""


class Stems:
    """The full-text index in which all the forms of a word are one."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        # The row of each passage that has been scored.
        self._rowids: dict[str, int] = {}

    def scores(self, terms: list[str], admit: Callable[[str], bool], most: int) -> dict[str, float]:
        """The BM25 score of each of the best passages that are admitted, best first."""
        scores: dict[str, float] = {}
        if not terms:
            return scores
        # Ids are looked up after sorting, since only the best few are needed.
        for rowid, score in self._database.execute(_BEST_SCORES, [any_of(terms)]):
            if len(scores) == most:
                break
            ref = self._passage_in(rowid)
            if admit(ref):
                scores[ref] = score
        return scores

    def telling_terms(self, texts: list[str]) -> list[str]:
        """The terms that are frequent in these texts, and rare in the record."""
        shares: Counter[str] = Counter()
        for text in texts:
            terms = terms_of(text)
            for term, times in Counter(terms).items():
                shares[term] += round(_WHOLE_TEXT * times / len(terms))
        (passage_count,) = self._database.execute("select count(*) from places").fetchone()
        weights = {}
        for term, share in shares.most_common(_WEIGHED_TERMS):
            rarity = math.log(passage_count / self._passages_holding(term))
            weights[term] = share * rarity
        heaviest_first = sorted(weights, key=lambda term: weights[term], reverse=True)
        return heaviest_first[:_TELLING_TERMS]

    def shared(self, terms: list[str], ref: str) -> list[str]:
        """The words that match the terms, as a passage that has been scored spells them."""
        rows = self._database.execute(_HIGHLIGHTED, [any_of(terms), self._rowids[ref]])
        return highlights_in(" ".join(text for (text,) in rows))

    def _passages_holding(self, term: str) -> int:
        """It is at least 1, so that it can divide."""
        statement = "select count(*) from texts where texts match ?"
        (holding,) = self._database.execute(statement, [any_of([term])]).fetchone()
        return max(int(holding), 1)

    def _passage_in(self, rowid: int) -> str:
        row = self._database.execute("select id from places where number = ?", [rowid]).fetchone()
        ref: str = row[0]
        self._rowids[ref] = rowid
        return ref
