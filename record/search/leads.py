"""Papers that are like a part, and so are worth reading for it."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

from record.analysis.novelty import Novelty, State, novelty_of_parts
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model.kinds import ROW
from record.search.alike import words_of_part
from record.search.paper_passages import PaperPassage
from record.search.paper_ranking import PaperRanker
from record.search.terms import any_of, terms_of, words_matching

# Nobody asked for a lead, so it needs more than chance to go on. Its passage shares at least this
# many words with the part, if the part has so many.
_FEWEST_SHARED_WORDS = 2
# And its paper has at least this score, where 1 is for the likest paper in a good match.
_LEAST_SCORE = 0.3
# The most works that one part puts forward for reading.
_LEADS_A_PART = 5


class Lead(NamedTuple):
    work: str
    part: str
    score: float
    passage: PaperPassage

    @property
    def reason(self) -> str:
        return f"p. {self.passage.page} of its paper is like {self.part}"


def leads_for_part(
    record: Snapshot, papers: PaperRanker, part: str, admit: Callable[[str], bool], most: int
) -> list[Lead]:
    """The admitted works whose papers are most like the part, best first."""
    text = words_of_part(record, part)
    scores = papers.scores(text)
    likely = (work for work, score in scores.items() if score >= _LEAST_SCORE and admit(work))
    best = papers.best_passages(text, list(islice(likely, most)), most=1)
    if not best:
        return []
    passages = {work: papers.library.passage(scored[0].number) for work, scored in best.items()}
    terms = terms_of(text)
    shared = words_matching(any_of(terms), [passage.text for passage in passages.values()])
    leads = []
    for (work, passage), words in zip(passages.items(), shared, strict=True):
        if len(terms_of(" ".join(words))) >= min(_FEWEST_SHARED_WORDS, len(set(terms))):
            leads.append(Lead(work, part, scores[work], passage))
    return leads


def unowned_parts(record: Snapshot) -> dict[str, Novelty]:
    """The live parts that have no owner, those of the last row first."""
    unowned = {}
    for row in reversed(record.ids_of(ROW)):
        if not is_evidence(record, row):
            continue
        for part, novelty in novelty_of_parts(record, row).items():
            if not novelty.owners and novelty.state != State.WITHDRAWN:
                unowned[part] = novelty
    return unowned


def leads_among(
    record: Snapshot, papers: PaperRanker, parts: dict[str, Novelty], works: Collection[str]
) -> dict[str, Lead]:
    """For each of the works that is like a part it is not compared with, its best lead.

    The best come first.
    """
    leads = []
    for part, novelty in parts.items():
        to_compare = set(works) - set(novelty.compared)
        leads += leads_for_part(record, papers, part, to_compare.__contains__, _LEADS_A_PART)
    best: dict[str, Lead] = {}
    for lead in sorted(leads, key=lambda lead: -lead.score):
        best.setdefault(lead.work, lead)
    return best
