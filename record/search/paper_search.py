"""Finding passages of papers, by their words."""

from collections.abc import Callable, Collection, Iterator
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
# A shorter word is not taken for the start of another, or “AI” would find “aim” in every paper.
_SHORTEST_START = 3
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
    pieces = pieces_of(query)
    works_of = {}
    for paper, works in library.works_of.items():
        if admitted := list(filter(admit, works)):
            works_of[paper] = admitted
    if not pieces or not works_of:
        return []
    phrases = [_as_the_start_of_a_word(piece) for piece in pieces]
    every_word = " ".join(phrases)
    # The stem of “uses” starts “usual” too, so passages that have the whole words come first.
    every_whole_word = " ".join(map(_as_it_is, pieces))
    together = _passages_with_all(library, [every_whole_word, every_word], works_of.keys(), limit)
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


def _as_it_is(piece: str) -> str:
    phrase = " ".join(indexed_words(piece))
    return f'"{phrase}"'


def _as_the_start_of_a_word(piece: str) -> str:
    """A phrase in quotation marks, a number and a very short word are still taken as they are."""
    last_word = indexed_words(piece)[-1]
    is_too_short = last_word.isascii() and len(last_word) < _SHORTEST_START
    if piece.startswith(('"', "“")) or last_word.isdigit() or is_too_short:
        return _as_it_is(piece)
    return _as_it_is(piece) + "*"


def _passages_with_all(
    library: Library, expressions: list[str], papers: Collection[int], limit: int
) -> list[int]:
    """The best passages in these papers that match the first expression, and then the next."""
    first, _ = passage_numbers(min(papers))
    _, last = passage_numbers(max(papers))
    found: dict[int, None] = {}
    for expression in expressions:
        for (number,) in library.database.execute(_PASSAGES_WITH_ALL, [expression, first, last]):
            if number >> PLACE_BITS in papers:
                found[number] = None
            if len(found) == limit:
                return list(found)
    return list(found)


def _passages_with_some(
    library: Library, query: str, every_word: str, papers: set[int]
) -> Iterator[int]:
    """The best passage of each of these papers that has all the words."""
    any_word = " OR ".join(map(_as_the_start_of_a_word, dict.fromkeys(indexed_words(query))))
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
