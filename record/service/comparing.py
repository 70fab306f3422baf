"""What to compare with a part next, and where in a paper to look. Both rank by words alone."""

from typing import NamedTuple

from record.analysis.novelty import novelty_of_parts
from record.analysis.standing import is_evidence
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import UsageError
from record.model.kinds import ROW, WORK
from record.search.alike import words_of_part
from record.search.library import Library
from record.search.meaning import Ranker
from record.search.paper_passages import PaperPassage
from record.search.paper_ranking import PaperRanker
from record.search.works import AlikeWork, works_like
from record.service.core import Service
from record.service.indexing import with_library


class LikeliestWorks(NamedTuple):
    works: list[AlikeWork]
    # Sentences that say which papers were not looked in.
    not_searched: list[str]


class LikeliestPassages(NamedTuple):
    passages: list[PaperPassage]
    # Why the paper could not be looked in, if it could not.
    not_searched: list[str]


def likeliest_works(
    service: Service, part: str, limit: int = 10, *, waits: bool = True
) -> LikeliestWorks:
    """The works most like a part that are not yet compared with it, with or without a paper.

    Unless it `waits`, a server answers at once from the papers that it has indexed so far.
    """
    with service.lock:
        record = service.current()
        part = _part_named(record, part)
        novelty = novelty_of_parts(record, ids.entry_of(part)).get(part)
        compared = set(novelty.compared if novelty else ())

        def is_to_compare(work: str) -> bool:
            if work in compared or record.work(work).status == "rejected":
                return False
            return is_evidence(record, work)

        def ask(library: Library) -> LikeliestWorks:
            ranker = Ranker(record, vectors=None)
            text = words_of_part(record, part)
            works = works_like(ranker, PaperRanker(library), text, limit, is_to_compare)
            return LikeliestWorks(works, library.unsearched.sentences())

        return with_library(service, record, ask, waits=waits)


def likeliest_passages(service: Service, work: str, part: str, limit: int = 5) -> LikeliestPassages:
    """The passages of one work's paper that are most like a part, best first."""
    with service.lock:
        record = service.current()
        work = find(record, work, WORK, field="work")
        text = words_of_part(record, _part_named(record, part))

        def ask(library: Library) -> LikeliestPassages:
            best = PaperRanker(library).best_passages(text, [work], limit)
            passages = [library.passage(number) for number, _ in best.get(work, ())]
            return LikeliestPassages(passages, library.unsearched.sentences())

        return with_library(service, record, ask, work=work)


def _part_named(record: Snapshot, name: str) -> str:
    """A row stands as its own part."""
    ref = find(record, name, field="part")
    if not ROW.names(ref) and record.kind_name(ref) != "part":
        raise UsageError(f"{ref} is a {record.kind_name(ref)}, and not a part", field="part")
    return ref
