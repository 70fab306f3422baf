"""Works that are like an idea, by what the record says of them and by their papers."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.search.hits import hit_at, live_first, work_behind
from record.search.library import Library
from record.search.meaning import Ranker, Ranking, Scores, sharing
from record.search.paper_passages import PaperPassage
from record.search.paper_ranking import PaperRanker, RankedPaper
from record.search.terms import any_of, terms_of, words_matching
from record.text.plain import join_filled

# The share of a work's score that comes from its paper, with the model and without. They were
# chosen on the tuning half of benchmarks/papers.py.
_SHARE_OF_THE_PAPER = 0.6
_SHARE_WITH_NO_MODEL = 0.8
# The most passages that are given for a work.
_MOST_PASSAGES = 2


class AlikeWork(NamedTuple):
    id: str
    title: str
    work: str
    label: str
    published: str
    marks: list[str]
    score: float
    reason: str
    # The passages of its paper that are most like the idea, best first.
    passages: list[PaperPassage]


def works_like(
    ranker: Ranker,
    papers: PaperRanker,
    idea: str,
    limit: int,
    admit: Callable[[str], bool] = lambda work: True,
) -> list[AlikeWork]:
    by_paper = papers.rank(idea, admit, limit)
    works = ranked_works(ranker, papers.library, by_paper, idea, limit, admit)
    return _with_passages(works, by_paper, papers, idea)


def ranked_works(
    ranker: Ranker,
    library: Library,
    by_paper: dict[str, RankedPaper],
    idea: str,
    limit: int,
    admit: Callable[[str], bool],
) -> list[AlikeWork]:
    """Best first, and as yet without their passages.

    In the record, a work is as near as the nearest passage in it, or in a reading of it.
    """
    record = ranker.record

    def is_of_an_admitted_work(ref: str) -> bool:
        work = work_behind(record, ref)
        return work is not None and admit(work)

    def best_works(ranking: Ranking) -> list[AlikeWork]:
        nearest = _nearest_in_each_work(record, ranking.scores)
        # A work must not sink for want of a paper, so it keeps its score by the record.
        scores = {work: ranking.scores[ref] for work, ref in nearest.items()}
        if by_paper:
            for work in filter(library.paper_of.__contains__, {**nearest, **by_paper}):
                paper_score = by_paper[work].score if work in by_paper else 0
                scores[work] = _score_with_paper(ranking, work, nearest.get(work), paper_score)
        works = []
        for work in _best(record, scores, nearest, by_paper, limit):
            reason = _reason(ranking, work, nearest.get(work))
            works.append(_alike_work(record, work, scores[work], reason))
        return works

    candidates = [work for work, paper in by_paper.items() if paper.passages]
    return ranker.with_ranking(idea, is_of_an_admitted_work, limit, best_works, also=candidates)


def _nearest_in_each_work(record: Snapshot, scores: Scores) -> dict[str, str]:
    nearest: dict[str, str] = {}
    for ref in live_first(record, scores, len(scores)):
        work = work_behind(record, ref)
        assert work
        nearest.setdefault(work, ref)
    return nearest


def _best(
    record: Snapshot, scores: Scores, nearest: dict[str, str], by_paper: Collection[str], limit: int
) -> list[str]:
    """A work that is like the idea only by a withdrawn claim comes last, as that claim would."""
    work_by_ground = {}
    for work in sorted(scores, key=lambda work: -scores[work]):
        ground = work if work in by_paper else nearest[work]
        work_by_ground[ground] = work
    return [work_by_ground[ground] for ground in live_first(record, work_by_ground, limit)]


def _score_with_paper(ranking: Ranking, work: str, nearest: str | None, by_paper: float) -> float:
    """`nearest` is the record's nearest passage in the work or in a reading of it."""
    by_record = ranking.scores[nearest] if nearest else 0
    if nearest and nearest != work:
        # A reader may have put the idea in words that the paper does not use.
        by_paper = max(by_paper, by_record)
    if not ranking.by_model:
        return _SHARE_WITH_NO_MODEL * by_paper + (1 - _SHARE_WITH_NO_MODEL) * by_record
    # The paper has the words of the title and abstract too, so only the model adds anything.
    by_model = ranking.by_model[nearest] if nearest else 0
    return _SHARE_OF_THE_PAPER * by_paper + (1 - _SHARE_OF_THE_PAPER) * by_model


def _reason(ranking: Ranking, work: str, nearest: str | None) -> str:
    if not nearest:
        return ""
    reason = ranking.match(nearest).reason
    if nearest == work:
        return reason
    return f"in {nearest}: {reason}"


def _alike_work(record: Snapshot, work: str, score: float, reason: str) -> AlikeWork:
    shown = hit_at(record, work)
    return AlikeWork(
        id=work,
        title=shown.title,
        work=work,
        label=record.label(work),
        published=shown.published,
        marks=shown.marks,
        score=round(score, 3),
        reason=reason,
        passages=[],
    )


def _with_passages(
    works: list[AlikeWork], by_paper: dict[str, RankedPaper], papers: PaperRanker, idea: str
) -> list[AlikeWork]:
    """Gives each work the best passages of its paper, and adds the first to its reason."""
    best = {work.id: by_paper[work.id].passages for work in works if work.id in by_paper}
    # The record may have put forward a work whose paper was not among the candidates.
    unscored = [work for work, passages in best.items() if not passages]
    best.update(papers.best_passages(idea, unscored, _MOST_PASSAGES))

    completed = []
    for work in works:
        scored = best.get(work.id, [])[:_MOST_PASSAGES]
        passages = [papers.library.passage(number) for number, _ in scored]
        if not passages:
            completed.append(work)
            continue
        (shared,) = words_matching(any_of(terms_of(idea)), [passages[0].text])
        in_the_paper = f"p. {passages[0].page} of its paper {sharing(shared)}"
        reason = join_filled("; ", work.reason, in_the_paper)
        completed.append(work._replace(reason=reason, passages=passages))
    return completed
