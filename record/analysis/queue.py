"""What to read next."""

from collections import defaultdict
from typing import NamedTuple

from record.analysis.dependencies import all_grounds
from record.analysis.evidence import cites, depth_read, live_bearings
from record.analysis.standing import is_evidence
from record.model import ids
from record.model.entries import Work
from record.model.kinds import WORK
from record.model.text import count, listing
from record.model.vocabulary import READ_DEPTHS
from record.workspace.snapshot import Snapshot, derived


class Queued(NamedTuple):
    id: str
    depth: str
    rows: list[str]
    cited_by: int
    reason: str


@derived
def rows_by_work(record: Snapshot) -> dict[str, list[str]]:
    """The rows that depend on each work, by any path."""
    direct: dict[str, list[str]] = defaultdict(list)
    for row in record.rows():
        if is_evidence(record, row.id):
            grounds = all_grounds(record, [row.id, *(one.id for one in live_bearings(record, row.id))], row.id)
            entries = set(map(ids.entry_of, grounds)) - {row.id}
            for name in {*cites(record, row.id), *filter(None, map(record.work_of, entries)), *entries}:
                direct[name].append(row.id)
    found = {}
    for work in filter(WORK.names, direct):
        rows, pending = set(direct[work]), list(direct[work])
        while pending:
            further = set(direct.get(pending.pop(), ())) - rows
            rows |= further
            pending += further
        found[work] = sorted(rows, key=ids.sort_key)
    return found


@derived
def citing_works(record: Snapshot) -> dict[str, list[str]]:
    found = defaultdict(list)
    for work in record.works():
        for cited in record.resolve_all(ref for name in Work.relations() for ref in work.references.get(name, ())):
            found[cited].append(work.id)
    return dict(found)


def reading_queue(record: Snapshot) -> list[Queued]:
    """Ranked by the rows that depend on a work, then by citations from the map's works, then from any."""
    on_map = rows_by_work(record)
    ranked = []
    for work in record.works():
        depth = depth_read(record, work.id)
        if depth in READ_DEPTHS or work.status == "rejected" or not is_evidence(record, work.id):
            continue
        rows, citing = on_map.get(work.id, []), citing_works(record).get(work.id, [])
        near = [other for other in citing if other in on_map]
        reasons = [
            {"": "unread", "abstract": "only its abstract was read", "skim": "only skimmed"}[depth],
            rows and f"{listing(rows)} depend{'s' * (len(rows) == 1)} on it",
            citing and f"cited by {count(len(citing), 'work')}" + (f", {len(near)} on the map" if near else ""),
            work.status == "unreachable" and "marked unreachable",
        ]
        reason = "; ".join(str(one) for one in reasons if one)
        rank = -len(rows), work.status == "unreachable", -len(near), -len(citing)
        ranked.append((rank, Queued(work.id, depth, rows, len(citing), reason)))
    return [queued for _, queued in sorted(ranked, key=lambda pair: pair[0])]
