"""Finding passages of papers, by their words."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.search.hits import marks_shown
from record.search.library import Library
from record.search.paper_index import PLACE_BITS, passage_numbers
from record.search.paper_passages import PaperPassage
from record.search.snippets import snippet
from record.search.terms import indexed_words, words_matching
from record.search.words import pieces_of
from record.text.plain import collapse

# How many words a snippet of a paper has.
_SNIPPET_LENGTH = 45
# A match in a list of references is found, and comes after those in prose.
_PASSAGES_WITH_ALL = """
select rowid from passage_words where passage_words match ? and rowid between ? and ?
order by bm25(passage_words, 1, 0), rowid
"""
_PAPERS_WITH_ALL = """
select rowid from paper_words where paper_words match ? order by bm25(paper_words, 1, 1, 0), rowid
"""


class PaperHit(NamedTuple):
    # The work's.
    id: str
    title: str
    published: str
    marks: list[str]
    passage: PaperPassage
    snippet: str
    # What there is to say of the match. It is empty for a passage of prose with all the words.
    reason: str
    # Only a search by meaning gives one.
    score: float | None = None


def by_words(
    record: Snapshot, library: Library, query: str, admit: Callable[[str], bool], limit: int
) -> list[PaperHit]:
    """Passages that hold every word, in any of its forms. "Quotes" make a phrase.

    Then comes the best passage of each other paper that holds them all, since a phrase may run
    from one passage into the next, and nothing found is taken to mean that no paper has the words.
    """
    phrases = [_fts_phrase(piece) for piece in pieces_of(query)]
    if not phrases or not library.works_of:
        return []
    works_of = {
        paper: admitted
        for paper, works in library.works_of.items()
        if (admitted := list(filter(admit, works)))
    }
    if not works_of:
        return []
    every_word = " ".join(phrases)
    first, _ = passage_numbers(min(works_of))
    _, last = passage_numbers(max(works_of))
    rows = library.database.execute(_PASSAGES_WITH_ALL, [every_word, first, last])
    together = list(islice((row for (row,) in rows if row >> PLACE_BITS in works_of), limit))
    papers_left = works_of.keys() - {number >> PLACE_BITS for number in together}
    apart = _passages_with_some(library, query, every_word, papers_left)

    hits = []
    for number in islice(chain(together, apart), limit):
        passage = library.passage(number)
        reasons = []
        if passage.is_reference:
            reasons.append("in a list of references")
        if number not in together:
            reasons.append("the paper has all the words, but not within this passage")
        (matching,) = words_matching(" OR ".join(phrases), [passage.text])
        for work in works_of[number >> PLACE_BITS]:
            shown = matching or indexed_words(query)
            hits.append(paper_hit(record, work, passage, shown, "; ".join(reasons)))
    return hits[:limit]


def _fts_phrase(piece: str) -> str:
    """A word is also taken as the start of a longer one, but a phrase is taken as it is."""
    words = indexed_words(piece)
    phrase = " ".join(words)
    if piece.startswith(('"', "“")) or words[-1].isdigit():
        return f'"{phrase}"'
    return f'"{phrase}"*'


def _passages_with_some(
    library: Library, query: str, every_word: str, papers: set[int]
) -> Iterator[int]:
    """The best passage of each of these papers that has all the words."""
    any_word = " OR ".join(_fts_phrase(word) for word in dict.fromkeys(indexed_words(query)))
    for (paper,) in library.database.execute(_PAPERS_WITH_ALL, [every_word]).fetchall():
        if paper in papers:
            rows = library.database.execute(_PASSAGES_WITH_ALL, [any_word, *passage_numbers(paper)])
            yield from rows.fetchone() or ()


def paper_hit(
    record: Snapshot, work: str, passage: PaperPassage, matching: list[str], reason: str
) -> PaperHit:
    outline = record.work(work)
    return PaperHit(
        id=work,
        title=collapse(outline.title),
        published=outline.published,
        marks=marks_shown(record, work),
        passage=passage,
        snippet=snippet(passage.text, tuple(matching), _SNIPPET_LENGTH),
        reason=reason,
    )
