"""The works that the Compare screen offers next for an idea.

Ranking a large library takes a while, so the service's lock is held for one part at a time.
"""

import itertools

import msgspec

from record.analysis.standing import is_evidence
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.kinds import ROW, WORK
from record.service.comparing import LikeliestWorks, likeliest_works
from record.service.desk.compare import Line, line_of, live_novelties, works_in_the_grid
from record.service.desk.session import Desk
from record.service.desk.wording import in_plain_words

_MOST_WORKS = 15
# A cell is pointed out if its work is among so many for the part, with such a score out of 1.
_MOST_LIKELY_FOR_A_PART = 3
_LEAST_LIKELY_SCORE = 0.5
# After this long, the works are ranked by the papers that are indexed so far.
_SECONDS_TO_WAIT_FOR_THE_INDEX = 2.0


class OfIdea(msgspec.Struct, frozen=True):
    row: str


class Suggested(msgspec.Struct, frozen=True, kw_only=True):
    line: Line
    # The parts that it is among the likeliest works for.
    likely_for: list[str]


class Suggestions(msgspec.Struct, frozen=True, kw_only=True):
    works: list[Suggested]
    # Whether there may be further works, beyond these and those in the grid.
    is_cut_short: bool
    # Sentences that say which papers were not looked in.
    not_searched: list[str]
    is_indexing: bool


def suggest(desk: Desk, request: OfIdea) -> Suggestions:
    """The works that are not yet in the grid, each ranked by the part that it is most like."""
    with desk.service.lock:
        record = desk.current()
        row = find(record, request.row, ROW)
        novelties = live_novelties(record, row)
        in_the_grid = set(works_in_the_grid(record, row, novelties))
    desk.indexer.start(desk.service)
    desk.indexer.wait(_SECONDS_TO_WAIT_FOR_THE_INDEX)
    is_indexing = desk.indexer.state.is_running

    limit = _MOST_WORKS + len(in_the_grid)
    by_part = {part: likeliest_works(desk.service, part, limit, waits=False) for part in novelties}
    ranked = _ranked(by_part, in_the_grid)
    with desk.service.lock:
        record = desk.current()
        suggested = []
        for work in _filled_up(record, list(ranked), in_the_grid):
            line = line_of(record, work, novelties)
            suggested.append(Suggested(line=line, likely_for=ranked.get(work, [])))
        # The same papers are searched for every part.
        not_searched = next(iter(by_part.values())).not_searched
        return Suggestions(
            works=suggested,
            is_cut_short=len(suggested) == _MOST_WORKS,
            not_searched=[in_plain_words(record, sentence) for sentence in not_searched],
            is_indexing=is_indexing,
        )


def _ranked(by_part: dict[str, LikeliestWorks], left_out: set[str]) -> dict[str, list[str]]:
    """The parts that each work is likely for, with the likeliest work first."""
    best_scores: dict[str, float] = {}
    likely_for: dict[str, list[str]] = {}
    for part, likeliest in by_part.items():
        works = [work for work in likeliest.works if work.id not in left_out]
        for rank, work in enumerate(works):
            best_scores[work.id] = max(work.score, best_scores.get(work.id, 0))
            if rank < _MOST_LIKELY_FOR_A_PART and work.score >= _LEAST_LIKELY_SCORE:
                likely_for.setdefault(work.id, []).append(part)
    in_order = sorted(best_scores, key=lambda work: (work not in likely_for, -best_scores[work]))
    return {work: likely_for.get(work, []) for work in in_order}


def _filled_up(record: Snapshot, ranked: list[str], left_out: set[str]) -> list[str]:
    """A work that shares no word with the idea may still have it, so the newest follow."""
    newest_first = reversed(record.ids_of(WORK))
    candidates = dict.fromkeys([*ranked, *newest_first])
    in_use = (work for work in candidates if work not in left_out and _is_in_use(record, work))
    return list(itertools.islice(in_use, _MOST_WORKS))


def _is_in_use(record: Snapshot, work: str) -> bool:
    """A work may have been removed since it was ranked."""
    if work not in record.outlines:
        return False
    return record.work(work).status != "rejected" and is_evidence(record, work)
