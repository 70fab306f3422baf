"""Works in the record that a row may have missed."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from record.analysis.evidence import live_bearings, readings_of, works_of
from record.analysis.links import links_from
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row, Work
from record.model.kinds import WORK
from record.search.passages import passages
from record.text.plain import listing, words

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


def suggest(record: Snapshot, row: str) -> list[Suggestion]:
    held = set(works_of(record, row))
    notes = {ids.entry_of(bearing.id) for bearing in live_bearings(record, row)}
    scores: dict[str, float] = defaultdict(float)
    reasons: dict[str, list[str]] = defaultdict(list)
    mentioned: dict[str, set[str]] = defaultdict(set)
    for name in (outline.id for outline in record.all_entries()):
        for _, relation, target in links_from(record, name):
            other = ids.entry_of(target)
            if (
                WORK.names(name)
                and WORK.names(other)
                and relation in Work.relations()
                and {name, other} & held
            ):
                candidate = other if name in held else name
                scores[candidate] += _CITATION if relation == "cites" else _SPECIFIC_RELATION
                reasons[candidate].append(
                    f"{name} {relation} it" if name in held else f"it {relation} {other}"
                )
            elif name in notes or name == row:
                mentioned[record.work_of(other) or other].add(name)
    for work, sources in mentioned.items():
        scores[work] += _MENTION * len(sources)
        reasons[work].append(f"mentioned in {listing(sorted(sources, key=ids.sort_key))}")
    for work, (similarity, terms) in _similar(record, row).items():
        scores[work] += _TEXT * similarity
        reasons[work].append(f"shares the row's terms: {', '.join(terms)}")
    found = [
        Suggestion(
            work.id,
            work.title,
            round(scores[work.id], 2),
            "; ".join(reasons[work.id][:6]),
            work.doi or None,
        )
        for work in record.works()
        if work.id in scores and work.id not in held and work.status != "rejected"
        if is_evidence(record, work.id)
    ]
    return sorted(found, key=lambda suggestion: -suggestion.score)


def _stems(text: str) -> dict[str, str]:
    return {
        word[:6]: word
        for word in dict.fromkeys(words(text))
        if len(word) > 3 and word not in _COMMON
    }


def _similar(record: Snapshot, row: str) -> dict[str, tuple[float, list[str]]]:
    """For each work, the share of the row's rarer terms that it and its readings hold."""
    entry = record.get(Row, row)
    wanted = _stems(
        " ".join([entry.title, entry.statement, *(part.statement for part in entry.parts)])
    )
    shared = {}
    for work in record.works():
        names = [work.id, *(note.id for note in readings_of(record, work.id))]
        text = " ".join(
            f"{one.title} {one.body}" for name in names for one in passages(record.entry(name))
        )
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
