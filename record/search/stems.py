"""Scoring passages by any of a text's words, in any of their forms."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable
from itertools import islice

from record.text.plain import words

_MOST_TERMS, _WEIGHED_TERMS, _TELLING_TERMS = 64, 40, 15
_FUNCTION_WORDS = frozenset(
    "a about also an and any are as at be been but by can do does for from had has have how if in into is it its of on "
    "or our so such than that the their then there these they this those to was we were what when where which who why "
    "will with".split()
)


def terms_of(text: str) -> list[str]:
    return [
        word
        for word in words(text)
        if word not in _FUNCTION_WORDS and (word[1:] or not word.isascii())
    ]


class Stems:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._numbers: dict[str, int] = {}

    def scores(self, terms: list[str], admit: Callable[[str], bool], most: int) -> dict[str, float]:
        """BM25, for the best that are admitted. Of very many terms, the most repeated count."""
        if not terms:
            return {}
        # Ids are looked up after sorting, since only the best few are needed.
        rows = self._database.execute(
            "select rowid, -round(bm25(texts, 2, 1), 9) as score from texts where texts match ? order by score desc",
            [_any_of(terms)],
        )
        named = ((self._ref(number), score) for number, score in rows)
        return dict(islice(((ref, score) for ref, score in named if admit(ref)), most))

    def telling_terms(self, texts: list[str]) -> list[str]:
        """Those that are frequent in these texts, and rare in the record."""
        shares = Counter[str]()
        for terms in map(terms_of, texts):
            shares.update(
                {term: round(1e6 * times / len(terms)) for term, times in Counter(terms).items()}
            )
        (total,) = self._database.execute("select count(*) from places").fetchone()
        weights = {
            term: share * math.log(total / self._holding(term))
            for term, share in shares.most_common(_WEIGHED_TERMS)
        }
        return sorted(weights, key=weights.__getitem__, reverse=True)[:_TELLING_TERMS]

    def shared(self, terms: list[str], ref: str) -> list[str]:
        """The words that matched, as a scored passage has them."""
        marked = self._database.execute(
            "select highlight(texts, 0, char(1), char(2)) || highlight(texts, 1, char(1), char(2)) "
            "from texts where texts match ? and rowid = ?",
            [_any_of(terms), self._numbers[ref]],
        )
        return list(
            dict.fromkeys(
                word for (text,) in marked for word in re.findall("\x01([^\x01\x02]+)\x02", text)
            )
        )

    def _holding(self, term: str) -> int:
        found = self._database.execute(
            "select count(*) from texts where texts match ?", [_any_of([term])]
        )
        return max(int(found.fetchone()[0]), 1)

    def _ref(self, number: int) -> str:
        ref: str = self._database.execute(
            "select id from places where number = ?", [number]
        ).fetchone()[0]
        self._numbers[ref] = number
        return ref


def _any_of(terms: list[str]) -> str:
    return " OR ".join(f'"{term}"' for term, _ in Counter(terms).most_common(_MOST_TERMS))
