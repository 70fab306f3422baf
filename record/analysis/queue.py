"""What to read next."""

from collections import defaultdict
from typing import NamedTuple

from record.analysis.dependencies import all_beneath
from record.analysis.evidence import depth_read
from record.analysis.standing import is_evidence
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
    found: dict[str, list[str]] = {}
    for row in (one.id for one in record.rows() if is_evidence(record, one.id)):
        for work in filter(WORK.names, all_beneath(record, row)):
            found.setdefault(work, []).append(row)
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
