"""What to read next."""

from typing import NamedTuple

from record.analysis.dependencies import just_beneath
from record.analysis.evidence import depth_read
from record.analysis.standing import is_evidence
from record.engine.closure import Nearby, closure
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model.entries import Work
from record.model.kinds import ROW, WORK
from record.model.outline import Outline
from record.model.terms import linked_entries, prefix
from record.model.vocabulary import READ_DEPTHS
from record.text.plain import count, listing


class Queued(NamedTuple):
    id: str
    depth: str
    rows: list[str]
    cited_by: int
    reason: str


class _Ranked(NamedTuple):
    rank: tuple[int, bool, int, int]
    queued: Queued


def rows_depending_on(record: Snapshot, work: str) -> list[str]:
    """By any path."""
    return list(works_beneath_rows.at(record, work))


@table(bool, among=(prefix, ROW.prefix))
def works_beneath_rows(record: Snapshot, row: str) -> dict[str, bool]:
    return dict.fromkeys(_works_beneath(record, [row]), True) if is_evidence(record, row) else {}


@closure
def _works_beneath(record: Snapshot, ref: str) -> Nearby:
    found, onward = just_beneath(record, ref)
    return Nearby(frozenset(filter(WORK.names, found)), onward)


@derived
def citing_works(record: Snapshot, work: str) -> list[str]:
    """By any of a work's relations."""

    def cited_by(other: Outline) -> list[str]:
        return record.resolve_all(
            ref for name in Work.relations() for ref in other.references.get(name, ())
        )

    return [
        one.id
        for one in record.naming(linked_entries, work)
        if WORK.names(one.id) and work in cited_by(one)
    ]


def reading_queue(record: Snapshot) -> list[Queued]:
    """Ranked by the rows that depend on a work, then by citations from the map's works, then from any."""
    return [
        queued for _, queued in sorted(to_read.at(record).values(), key=lambda ranked: ranked.rank)
    ]


@table(_Ranked, among=(prefix, WORK.prefix), after=[works_beneath_rows])
def to_read(record: Snapshot, name: str) -> dict[str, _Ranked]:
    work, depth = record.work(name), depth_read(record, name)
    if depth in READ_DEPTHS or work.status == "rejected" or not is_evidence(record, name):
        return {}
    rows, citing = rows_depending_on(record, name), citing_works(record, name)
    near = [other for other in citing if works_beneath_rows.at(record, other)]
    reasons = [
        {"": "unread", "abstract": "only its abstract was read", "skim": "only skimmed"}[depth],
        rows and f"{listing(rows)} depend{'s' * (len(rows) == 1)} on it",
        citing
        and f"cited by {count(len(citing), 'work')}"
        + (f", {len(near)} on the map" if near else ""),
        work.status == "unreachable" and "marked unreachable",
    ]
    reason = "; ".join(str(one) for one in reasons if one)
    rank = -len(rows), work.status == "unreachable", -len(near), -len(citing)
    return {"": _Ranked(rank, Queued(name, depth, rows, len(citing), reason))}
