"""Works in the record that a row may have missed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from record.analysis.evidence import live_bearings, live_parts, readings_of, works_of
from record.analysis.links import links_from
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row, Work
from record.model.kinds import WORK
from record.search.leads import Lead, leads_for_part
from record.search.paper_passages import PaperPassage
from record.search.paper_ranking import PaperRanker
from record.search.passages import passages
from record.search.terms import as_written, is_unspaced, terms_of
from record.text.plain import listing

# What a work scores for a relation such as `extends`, either way, with one of the row's works.
_SPECIFIC_RELATION = 2.0
# What it scores for a plain citation, either way.
_CITATION = 1.0
# What it scores for each of the row and the row's notes that names it.
_MENTION = 0.75
# What it scores for holding all of the row's terms.
_ALL_TERMS = 3.0
# What it scores for having the paper that is most like one of the row's parts.
_LIKEST_PAPER = 3.0
# The most passages that a suggestion gives.
_MOST_PASSAGES = 3
# The most reasons that a suggestion gives.
_MOST_REASONS = 6
# The most shared terms that a reason names.
_MOST_TERMS_NAMED = 4
# Two words that start with the same letters, up to this many, count as one term.
_STEM_LENGTH = 6
# A word with fewer letters is no term.
_SHORTEST_TERM = 4
# Longer words that say nothing of a text's subject.
_COMMON_WORDS = frozenset(
    """
    about also been between both does each from have into more most only other over same some such
    than that their them then there these they this those through under were what when where which
    while with would
    """.split()
)


class Suggestion(NamedTuple):
    # None for a work that was found online, and is not in the record.
    id: str | None
    title: str
    score: float
    reason: str
    doi: str | None = None
    # The passages of its paper that are most like the row's parts.
    passages: Sequence[PaperPassage] = ()


class _Clue(NamedTuple):
    """One reason to think that a work bears on the row."""

    work: str
    score: float
    reason: str


def suggest(record: Snapshot, papers: PaperRanker, row: str, limit: int) -> list[Suggestion]:
    """Best first. A work that the row already uses, or that can be no evidence, is left out."""
    used = set(works_of(record, row))
    leads = _leads_by_work(record, papers, row, used, limit)
    clues = [
        *_paper_clues(leads),
        *_relation_clues(record, used),
        *_mention_clues(record, row),
        *_term_clues(record, row),
    ]
    scores: dict[str, float] = defaultdict(float)
    reasons: dict[str, list[str]] = defaultdict(list)
    for clue in clues:
        scores[clue.work] += clue.score
        reasons[clue.work].append(clue.reason)

    suggestions = []
    for work in record.works():
        if work.id not in scores or work.id in used:
            continue
        if work.status == "rejected" or not is_evidence(record, work.id):
            continue
        score = round(scores[work.id], 2)
        reason = "; ".join(reasons[work.id][:_MOST_REASONS])
        shown = list(dict.fromkeys(lead.passage for lead in leads.get(work.id, ())))
        suggestions.append(
            Suggestion(work.id, work.title, score, reason, work.doi or None, shown[:_MOST_PASSAGES])
        )
    return sorted(suggestions, key=lambda suggestion: -suggestion.score)


def _leads_by_work(
    record: Snapshot, papers: PaperRanker, row: str, used: set[str], limit: int
) -> dict[str, list[Lead]]:
    """For each work, the parts that its paper is like, the likest first."""
    leads = []
    for part in live_parts(record, row):
        leads += leads_for_part(record, papers, part, lambda work: work not in used, limit)
    by_work: dict[str, list[Lead]] = {}
    for lead in sorted(leads, key=lambda lead: -lead.score):
        by_work.setdefault(lead.work, []).append(lead)
    return by_work


def _paper_clues(leads_by_work: dict[str, list[Lead]]) -> Iterator[_Clue]:
    """A paper that has one part matters as much as one that is a little like them all."""
    for work, leads in leads_by_work.items():
        reason = ", and ".join(lead.reason for lead in leads[:_MOST_PASSAGES])
        yield _Clue(work, _LIKEST_PAPER * leads[0].score, reason)


def _relation_clues(record: Snapshot, used: set[str]) -> Iterator[_Clue]:
    """For the works that cite, extend or otherwise relate to a used work, or it to them."""
    relations = Work.relations()
    for work in record.ids_of(WORK):
        for link in links_from(record, work):
            other = ids.entry_of(link.target)
            if not WORK.names(other) or link.relation not in relations:
                continue
            score = _CITATION if link.relation == "cites" else _SPECIFIC_RELATION
            if work in used:
                yield _Clue(other, score, f"{work} {link.relation} it")
            elif other in used:
                yield _Clue(work, score, f"it {link.relation} {other}")


def _mention_clues(record: Snapshot, row: str) -> Iterator[_Clue]:
    """For the works that the row, or an entry that bears on it, names in any way."""
    bearers = {ids.entry_of(bearing.id) for bearing in live_bearings(record, row)}
    naming: dict[str, set[str]] = defaultdict(set)
    for entry in (row, *bearers):
        for link in links_from(record, entry):
            other = ids.entry_of(link.target)
            naming[record.work_of(other) or other].add(entry)
    for work, entries in naming.items():
        places = listing(sorted(entries, key=ids.sort_key))
        yield _Clue(work, _MENTION * len(entries), f"mentioned in {places}")


def _term_clues(record: Snapshot, row: str) -> Iterator[_Clue]:
    """For the works that share several of the row's terms. A rare term counts for more."""
    entry = record.get(Row, row)
    statements = [part.statement for part in entry.parts]
    row_terms = _terms_by_stem(" ".join([entry.title, entry.statement, *statements]))

    shared_by_work = {}
    works_holding: Counter[str] = Counter()
    for work in record.ids_of(WORK):
        work_terms = _terms_by_stem(_text_with_readings(record, work))
        shared_by_work[work] = row_terms.keys() & work_terms.keys()
        works_holding.update(shared_by_work[work])
    work_count = len(shared_by_work)
    rarity = {stem: math.log(1 + work_count / holding) for stem, holding in works_holding.items()}
    total_rarity = math.fsum(rarity.values())

    for work, stems in shared_by_work.items():
        if len(stems) < 2:
            continue
        share = math.fsum(rarity[stem] for stem in stems) / total_rarity
        rarest_first = sorted(stems, key=lambda stem: (-rarity[stem], stem))
        terms = ", ".join(row_terms[stem] for stem in rarest_first[:_MOST_TERMS_NAMED])
        yield _Clue(work, _ALL_TERMS * share, f"shares the row's terms: {terms}")


def _text_with_readings(record: Snapshot, work: str) -> str:
    notes = [note.id for note in readings_of(record, work)]
    texts = []
    for entry in (work, *notes):
        for passage in passages(record.entry(entry)):
            texts += [passage.title, passage.body]
    return " ".join(texts)


def _terms_by_stem(text: str) -> dict[str, str]:
    terms = {}
    for word in dict.fromkeys(terms_of(text)):
        if is_unspaced(word):
            terms[word] = as_written(word)
        elif len(word) >= _SHORTEST_TERM and word not in _COMMON_WORDS:
            terms[word[:_STEM_LENGTH]] = word
    return terms
