"""Finding passages of papers, by their words or by their meaning."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.search.hits import marks_shown
from record.search.library import Library
from record.search.meaning import LEAST_NEARNESS, SHARE_OF_THE_MODEL, Ranker, sharing
from record.search.paper_index import PLACE_BITS, passage_numbers, passages_between
from record.search.paper_passages import PaperPassage
from record.search.paper_ranking import PaperRanker
from record.search.snippets import snippet
from record.search.terms import any_of, indexed_words, terms_of, words_matching
from record.search.words import pieces_of
from record.search.works import works_like
from record.text.plain import collapse, join_filled

# How many words a snippet of a paper has.
_SNIPPET_LENGTH = 45
# A match in a list of references is found, and comes after those in prose.
_PASSAGES_WITH_ALL = """
select rowid from passage_words where passage_words match ? and rowid between ? and ?
order by bm25(passage_words, 1, 0), rowid
"""
_PAPERS_WITH_ALL = """
select rowid from paper_words where paper_words match ? order by bm25(paper_words, 2, 1, 0), rowid
"""
# A search by meaning takes this many passages from each work, unless there are few works.
_PASSAGES_A_WORK = 3
# The fewest passages that it gives the model to weigh. Each takes about a hundredth of a second.
_FEWEST_WEIGHED = 30
# In a search of one paper, the model also weighs all its passages, up to this many.
_MOST_WEIGHED_IN_ONE_PAPER = 250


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
            hits.append(_hit(record, work, passage, shown, "; ".join(reasons)))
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


def by_meaning(
    ranker: Ranker, library: Library, text: str, admit: Callable[[str], bool], limit: int
) -> list[PaperHit]:
    """The best passages of the likeliest works. The model weighs only those, so none is kept."""
    candidates = _candidates(ranker, library, text, admit, limit)
    texts = [passage.text for _, passage in candidates]
    terms = terms_of(text)
    shared_words: list[list[str]] = [[] for _ in texts]
    if terms:
        shared_words = words_matching(any_of(terms), texts)
    cosines = ranker.vectors.nearness_of_texts(text, texts) if ranker.vectors else []
    best_cosine = max([LEAST_NEARNESS, *cosines])

    hits = []
    for position, ((work, passage), score) in enumerate(candidates.items()):
        shared = shared_words[position]
        reason = sharing(shared) if shared else ""
        if cosines:
            cosine = cosines[position]
            if not shared and cosine < LEAST_NEARNESS:
                continue
            from_the_model = SHARE_OF_THE_MODEL * max(cosine, 0) / best_cosine
            score = from_the_model + (1 - SHARE_OF_THE_MODEL) * score
            reason = join_filled("; ", reason, f"nearness in meaning {cosine:.2f}")
        if reason:
            hit = _hit(ranker.record, work, passage, shared, reason)
            hits.append(hit._replace(score=round(score, 3)))
    hits.sort(key=lambda hit: -(hit.score or 0))
    return hits[:limit]


def _candidates(
    ranker: Ranker, library: Library, text: str, admit: Callable[[str], bool], limit: int
) -> dict[tuple[str, PaperPassage], float]:
    """Passages with their works, each scored from 0 to 1 by its words and by its work."""
    papers = PaperRanker(library)
    wanted = max(limit, _FEWEST_WEIGHED)

    def can_be_searched(work: str) -> bool:
        return work in library.paper_of and admit(work)

    work_scores = dict.fromkeys(filter(admit, library.paper_of), 1.0)
    is_one_paper = len(work_scores) == 1
    if len(work_scores) > 1:
        likeliest = works_like(
            ranker, papers, text, wanted // _PASSAGES_A_WORK + 1, can_be_searched
        )
        work_scores = {work.id: work.score for work in likeliest}
    if not work_scores:
        return {}

    most_each = max(_PASSAGES_A_WORK, wanted // len(work_scores))
    best = papers.best_passages(text, work_scores, most_each)
    best_score = max((scored[0].score for scored in best.values()), default=1)
    candidates = {}
    for work, work_score in work_scores.items():
        for number, score in best.get(work, ()):
            candidates[work, library.passage(number)] = work_score * score / best_score
        if ranker.vectors and (is_one_paper or work not in best):
            # What shares no word may still say the like.
            most = _MOST_WEIGHED_IN_ONE_PAPER if is_one_paper else most_each
            first, _ = passage_numbers(library.paper_of[work])
            for passage in passages_between(library.database, first, first + most - 1):
                if not passage.is_reference:
                    candidates.setdefault((work, passage), 0)
    return candidates


def _hit(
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
