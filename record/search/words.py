"""Finding the passages that hold given words."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator
from itertools import chain, islice

from record.analysis.edges import contents
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import identifiers, ids
from record.model.entries import Work
from record.model.errors import UsageError
from record.search.hits import Hit, hit_at, live_first
from record.search.index import WORDS, with_index
from record.search.passages import Filters
from record.search.terms import indexed_words
from record.text.plain import words

# A phrase in quotation marks, or else one word.
_PHRASE = re.compile(r'["“][^"“”]+["”]|\S+')
# An id that ends in a number, which is not the start of a longer number.
_NUMBERED_ID = re.compile(r"[A-Za-z]+-\d+(?:\.[A-Za-z]\d+)?")
_LEADING_ZEROS = re.compile(r"(?<=[A-Za-z-])0+(?=\d)")
# These words of a citation are not among a work's authors.
_ET_AL = re.compile(r"\bet\.? al\b\.?", re.IGNORECASE)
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
    pieces = pieces_of(_without_et_al(query))
    pieces = [_as_the_record_spells(record, piece) for piece in pieces]
    if not pieces:
        return []
    expression = " ".join(map(_fts_phrase, pieces))

    def best_matches(database: sqlite3.Connection) -> list[str]:
        rows = database.execute(_BEST_MATCHES, [expression])
        admitted = (ref for (ref,) in rows if filters.admit(record, ref))
        return live_first(record, admitted, limit)

    named = [ref for ref in _named_by(record, query) if filters.admit(record, ref)]
    matching = with_index(record, WORDS, best_matches)
    refs = list(dict.fromkeys(named + matching))
    terms = tuple(chain.from_iterable(map(indexed_words, pieces)))
    return [hit_at(record, ref, terms) for ref in refs[:limit]]


def pieces_of(query: str) -> list[str]:
    """Each word of a query, and each phrase in quotation marks."""
    return [piece for piece in _PHRASE.findall(query) if indexed_words(piece)]


def _without_et_al(query: str) -> str:
    if '"' in query or "“" in query:
        return query
    return _ET_AL.sub(" ", query).strip() or query


def _as_the_record_spells(record: Snapshot, piece: str) -> str:
    """An id, a DOI or an arXiv id is sought as the record spells it."""
    if _NUMBERED_ID.fullmatch(piece) and ids.reference(piece, record.registry.prefixes):
        return _LEADING_ZEROS.sub("", piece)
    with contextlib.suppress(ValueError):
        return identifiers.arxiv_in(piece) or identifiers.doi(piece)
    return piece


def _fts_phrase(piece: str) -> str:
    phrase = " ".join(indexed_words(piece))
    if _NUMBERED_ID.fullmatch(piece):
        return f'"{phrase}"'
    return f'"{phrase}"*'


def _named_by(record: Snapshot, query: str) -> list[str]:
    """By id, alias, key, DOI or arXiv id; or by first author, as in "Li 2024" and "Li et al"."""
    with contextlib.suppress(UsageError):
        return [find(record, query.strip(' "“”'), advise=False)]
    names = [word for word in words(query) if word not in _NOT_NAMES]
    year = names.pop() if names and names[-1].isdigit() else ""
    if not names or not (year or _ET_AL.search(query)):
        return []
    by_them = [work for work in record.works() if words(work.label)[: len(names)] == names]
    if not year:
        return [work.id for work in by_them if _ET_AL.search(work.label)]
    works = [record.get(Work, work.id) for work in by_them]
    return [work.id for work in works if year in (work.published[:4], work.venue_date[:4])]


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


def citations_of(work: Work) -> list[str]:
    """How prose may cite it: “Li et al.”, “Li et al. 2024” or “Li 2024”, with either year."""
    people = work.authors or work.editors
    if not people:
        return []
    short_names = work.label.removesuffix(work.published[:4]).strip()
    citations = [short_names] if len(people) > 1 else []
    for date in filter(None, (work.published, work.venue_date)):
        citations += [f"{short_names} {date[:4]}", f"{people[0].surname} {date[:4]}"]
    return citations
