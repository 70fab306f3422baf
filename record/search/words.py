"""Finding the passages that hold given words."""

import contextlib
import re
import sqlite3
from itertools import islice

from record.analysis.dependencies import contents
from record.engine.arguments import find
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError
from record.model.outline import Outline, WorkOutline
from record.search.hits import Hit, hit, live_first
from record.search.index import WORDS, with_index
from record.search.passages import Filters
from record.text.plain import words


def names_of_an_entry(record: Snapshot, entry: str) -> list[str]:
    """What a reader may type to mean just this entry."""
    outline = record.outlines[entry]
    of_a_work = (
        [*outline.keys, outline.doi, outline.arxiv, outline.label]
        if isinstance(outline, WorkOutline)
        else []
    )
    return [one for one in (entry, *outline.aliases, *of_a_work) if one]


def _meant_by_name(record: Snapshot, query: str) -> list[str]:
    """By id, alias, key, DOI or arXiv id; or by first author and year, as in "Li 2024"."""
    with contextlib.suppress(UsageError):
        return [find(record, query.strip('"'), advise=False)]
    *people, year = words(query)
    if not people or not year.isdigit():
        return []
    asked = [word for word in people if word not in ("et", "al", "and")]
    works = (work for work in record.works() if work.published[:4] == year)
    return [work.id for work in works if asked and words(work.label)[: len(asked)] == asked]


def listed(record: Snapshot, filters: Filters, limit: int) -> list[Hit]:
    """With no words: entries in order of id, or what is in them where a filter asks for that."""

    def wanted(outline: Outline) -> list[str]:
        inner = contents(record, outline.id)[1:]
        by_kind = [
            ref for ref in inner if record.kind_name(ref) in filters.kinds or filters.strengths
        ]
        return [ref for ref in (outline.id, *by_kind) if filters.admit(record, ref)]

    refs = (ref for outline in record.all_entries() for ref in wanted(outline))
    return [hit(record, ref, ()) for ref in islice(refs, limit)]


def search(record: Snapshot, query: str, filters: Filters, limit: int) -> list[Hit]:
    """Passages that hold every word of the query, or a word that starts with it. "Quotes" make a phrase."""
    phrases = [terms for piece in re.findall(r'"[^"]+"|\S+', query) if (terms := words(piece))]
    if not phrases:
        return []

    def ask(database: sqlite3.Connection) -> list[str]:
        rows = database.execute(
            "select id from texts join places on number = texts.rowid "
            "where texts match ? order by round(bm25(texts, 4, 1), 9), id",
            [" ".join(f'"{" ".join(terms)}"*' for terms in phrases)],
        )
        return live_first(
            record, (ref for (ref,) in rows if filters.admit(record, ref)), limit, str
        )

    wanted = tuple(term for phrase in phrases for term in phrase)
    named = [ref for ref in _meant_by_name(record, query) if filters.admit(record, ref)]
    return [
        hit(record, ref, wanted)
        for ref in list(dict.fromkeys([*named, *with_index(record, WORDS, ask)]))[:limit]
    ]
