"""Finding the passages that hold given words."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator
from itertools import chain, islice

from record.analysis.edges import contents
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError
from record.model.outline import WorkOutline
from record.search.hits import Hit, hit_at, live_first
from record.search.index import WORDS, with_index
from record.search.passages import Filters
from record.text.plain import words

# A phrase in quotation marks, or else one word.
_PHRASE = re.compile(r'"[^"]+"|\S+')
# These may stand among the names in a citation such as "Li et al. 2024".
_NOT_NAMES = ("et", "al", "and")
# A title counts four times as much as a body. Rounding lets equal scores fall back on the id.
_BEST_MATCHES = """
select id from texts join places on number = texts.rowid
where texts match ? order by round(bm25(texts, 4, 1), 9), id
"""


def search(record: Snapshot, query: str, filters: Filters, limit: int) -> list[Hit]:
    """Passages that hold every word of the query, or a word that starts with it.

    "Quotes" make a phrase. An entry that the query names comes first.
    """
    phrases = [words(piece) for piece in _PHRASE.findall(query)]
    phrases = [phrase for phrase in phrases if phrase]
    if not phrases:
        return []
    expression = " ".join(f'"{" ".join(phrase)}"*' for phrase in phrases)

    def best_matches(database: sqlite3.Connection) -> list[str]:
        rows = database.execute(_BEST_MATCHES, [expression])
        admitted = (ref for (ref,) in rows if filters.admit(record, ref))
        return live_first(record, admitted, limit)

    named = [ref for ref in _named_by(record, query) if filters.admit(record, ref)]
    matching = with_index(record, WORDS, best_matches)
    refs = list(dict.fromkeys(named + matching))
    terms = tuple(chain.from_iterable(phrases))
    return [hit_at(record, ref, terms) for ref in refs[:limit]]


def _named_by(record: Snapshot, query: str) -> list[str]:
    """By id, alias, key, DOI or arXiv id; or by first author and year, as in "Li 2024"."""
    with contextlib.suppress(UsageError):
        return [find(record, query.strip('"'), advise=False)]
    *leading, year = words(query)
    names = [word for word in leading if word not in _NOT_NAMES]
    if not names or not year.isdigit():
        return []
    of_that_year = [work for work in record.works() if work.published[:4] == year]
    return [work.id for work in of_that_year if words(work.label)[: len(names)] == names]


def listed(record: Snapshot, filters: Filters, limit: int) -> list[Hit]:
    """A search with no words: all that the filters admit, in order of id."""
    admitted = (ref for ref in _listable(record, filters) if filters.admit(record, ref))
    return [hit_at(record, ref) for ref in islice(admitted, limit)]


def _listable(record: Snapshot, filters: Filters) -> Iterator[str]:
    """Every entry, and what is in one only where a filter asks for such things."""
    for outline in record.all_entries():
        entry, *inside = contents(record, outline.id)
        yield entry
        for ref in inside:
            if filters.strengths or record.kind_name(ref) in filters.kinds:
                yield ref


def names_of_an_entry(record: Snapshot, entry: str) -> list[str]:
    """What a reader may type to mean just this entry."""
    outline = record.outlines[entry]
    names = [entry, *outline.aliases]
    if isinstance(outline, WorkOutline):
        names += [*outline.keys, outline.doi, outline.arxiv, outline.label]
    return [name for name in names if name]
