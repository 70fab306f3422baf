"""What to read next."""

from collections import defaultdict
from typing import NamedTuple

from record.analysis.dependencies import dependencies_of
from record.loading.record import Record, per_record
from record.model import ids
from record.model.text import count, listing
from record.model.vocabulary import READ_DEPTHS


class Queued(NamedTuple):
    id: str
    depth: str
    rows: list[str]
    cited_by: int
    reason: str


@per_record
def rows_by_work(record: Record) -> dict[str, list[str]]:
    """The rows that depend on each work, by any path."""
    dependencies = dependencies_of(record)
    direct: dict[str, list[str]] = defaultdict(list)
    for row in record.of_kind("row"):
        if dependencies.standing.is_evidence(row.id):
            grounds = dependencies.grounds([row.id, *(one.id for one in dependencies.evidence(row.id))], within=row.id)
            entries = set(map(ids.entry_of, grounds)) - {row.id}
            for name in {*dependencies.cites(row.id), *filter(None, map(record.work_of, entries)), *entries}:
                direct[name].append(row.id)
    found = {}
    for work in (name for name in direct if name.startswith("LIT-")):
        rows, pending = set(direct[work]), list(direct[work])
        while pending:
            further = set(direct.get(pending.pop(), ())) - rows
            rows |= further
            pending += further
        found[work] = sorted(rows, key=ids.sort_key)
    return found


@per_record
def citing_works(record: Record) -> dict[str, list[str]]:
    found = defaultdict(list)
    for work in record.of_kind("work"):
        for cited in record.resolve_all(ref for refs in work.links.values() for ref in refs):
            found[cited].append(work.id)
    return dict(found)


def reading_queue(record: Record) -> list[Queued]:
    """Ranked by the rows that depend on a work, then by citations from the map's works, then from any."""
    dependencies, on_map = dependencies_of(record), rows_by_work(record)
    ranked = []
    for work in record.of_kind("work"):
        depth = dependencies.depth(work.id)
        if depth in READ_DEPTHS or work.word == "rejected" or not dependencies.standing.is_evidence(work.id):
            continue
        rows, citing = on_map.get(work.id, []), citing_works(record).get(work.id, [])
        near = [other for other in citing if other in on_map]
        reasons = [
            {"": "unread", "abstract": "only its abstract was read", "skim": "only skimmed"}[depth],
            rows and f"{listing(rows)} depend{'s' * (len(rows) == 1)} on it",
            citing and f"cited by {count(len(citing), 'work')}" + (f", {len(near)} on the map" if near else ""),
            work.word == "unreachable" and "marked unreachable",
        ]
        reason = "; ".join(str(one) for one in reasons if one)
        rank = -len(rows), work.word == "unreachable", -len(near), -len(citing)
        ranked.append((rank, Queued(work.id, depth, rows, len(citing), reason)))
    return [queued for _, queued in sorted(ranked, key=lambda pair: pair[0])]
