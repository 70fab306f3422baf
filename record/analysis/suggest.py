"""Works in the record that a row may have missed."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from record.analysis.dependencies import dependencies_of
from record.analysis.links import all_links
from record.analysis.search import passages
from record.loading.record import Record
from record.model import ids
from record.model.entries import Row
from record.model.text import listing, words

_SPECIFIC_RELATION, _CITATION, _MENTION, _TEXT = 2.0, 1.0, 0.75, 3.0
_COMMON = frozenset(
    "about also been between both does each from have into more most only other over same some such than that their "
    "them then there these they this those through under were what when where which while with would".split()
)


class Suggestion(NamedTuple):
    id: str | None
    title: str
    score: float
    reason: str
    doi: str | None = None


def suggest(record: Record, row: str) -> list[Suggestion]:
    dependencies, links = dependencies_of(record), all_links(record)
    held = set(dependencies.works(row))
    notes = {ids.entry_of(bearing.id) for bearing in dependencies.evidence(row)}
    scores: dict[str, float] = defaultdict(float)
    reasons: dict[str, list[str]] = defaultdict(list)
    mentioned: dict[str, set[str]] = defaultdict(set)
    for name, outgoing in links.items():
        for _, relation, target in outgoing:
            other = ids.entry_of(target)
            if ids.kind_of(name) == ids.kind_of(other) == "work" and relation != "mentions" and {name, other} & held:
                candidate = other if name in held else name
                scores[candidate] += _CITATION if relation == "cites" else _SPECIFIC_RELATION
                reasons[candidate].append(f"{name} {relation} it" if name in held else f"it {relation} {other}")
            elif name in notes or name == row:
                mentioned[record.work_of(other) or other].add(name)
    for work, sources in mentioned.items():
        scores[work] += _MENTION * len(sources)
        reasons[work].append(f"mentioned in {listing(sorted(sources, key=ids.sort_key))}")
    for work, (similarity, terms) in _similar(record, row).items():
        scores[work] += _TEXT * similarity
        reasons[work].append(f"shares the row's terms: {', '.join(terms)}")
    found = [
        Suggestion(work.id, work.title, round(scores[work.id], 2), "; ".join(reasons[work.id][:6]), work.doi or None)
        for work in record.of_kind("work")
        if work.id in scores and work.id not in held and work.word != "rejected"
        if dependencies.standing.is_evidence(work.id)
    ]
    return sorted(found, key=lambda suggestion: -suggestion.score)


def _stems(text: str) -> dict[str, str]:
    return {word[:6]: word for word in dict.fromkeys(words(text)) if len(word) > 3 and word not in _COMMON}


def _similar(record: Record, row: str) -> dict[str, tuple[float, list[str]]]:
    """For each work, the share of the row's rarer terms that it and its readings hold."""
    entry, dependencies = record.get(Row, row), dependencies_of(record)
    wanted = _stems(" ".join([entry.title, entry.statement, *(part.statement for part in entry.parts)]))
    shared = {}
    for work in record.of_kind("work"):
        names = [work.id, *(note.id for note in dependencies.readings.get(work.id, ()))]
        text = " ".join(f"{one.title} {one.body}" for name in names for one in passages(record.entry(name)))
        shared[work.id] = wanted.keys() & _stems(text).keys()
    frequency = Counter(stem for stems in shared.values() for stem in stems)
    rarity = {stem: math.log(1 + len(shared) / number) for stem, number in frequency.items()}
    return {
        work: (
            math.fsum(rarity[stem] for stem in stems) / math.fsum(rarity.values()),
            [wanted[stem] for stem in sorted(stems, key=lambda stem: (-rarity[stem], stem))[:4]],
        )
        for work, stems in shared.items()
        if len(stems) > 1
    }
