"""What to read next."""

from typing import NamedTuple

from record.analysis.dependencies import gather_beneath
from record.analysis.evidence import depth_read, live_bearings
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model.entries import Work
from record.model.kinds import ROW, WORK
from record.model.terms import linked_entries, prefix
from record.model.vocabulary import READ_DEPTHS
from record.text.plain import count, listing

# How the queue words each depth that falls short of having read a work.
_HOW_LITTLE_WAS_READ = {
    "": "unread",
    "abstract": "only its abstract was read",
    "skim": "only skimmed",
}


class Queued(NamedTuple):
    """A work that is yet to be read."""

    id: str
    depth: str
    # The rows that depend on it.
    rows: list[str]
    # How many works cite it.
    cited_by: int
    reason: str


class _Ranked(NamedTuple):
    # The lowest comes first.
    rank: tuple[bool, int, bool, int, int]
    queued: Queued


def reading_queue(record: Snapshot) -> list[Queued]:
    """The works to read, the most pressing first.

    Those that another work credits with an idea come first. Then they are ranked by the rows that
    depend on each, by whether it can be had, by citations from works on the map, and last by
    citations from any work.
    """
    candidates = sorted(to_read.at(record).values(), key=lambda candidate: candidate.rank)
    return [candidate.queued for candidate in candidates]


def rows_depending_on(record: Snapshot, work: str) -> list[str]:
    """The rows that depend on a work, by any path."""
    return list(works_beneath_rows.at(record, work))


@table(bool, among=(prefix, ROW.prefix))
def works_beneath_rows(record: Snapshot, row: str) -> dict[str, bool]:
    """Files each row under every work that it depends on."""
    if not is_evidence(record, row):
        return {}
    return dict.fromkeys(_works_beneath(record, [row]), True)


@table(list[str], among=(prefix, ROW.prefix))
def credited_parts(record: Snapshot, row: str) -> dict[str, list[str]]:
    """Under each work, the row's live parts that some other work credits to it."""
    if not is_evidence(record, row):
        return {}
    parts_by_work: dict[str, list[str]] = {}
    for bearing in live_bearings(record, row):
        live = [part for part in bearing.on if is_evidence(record, part)]
        if not live:
            continue
        for work in bearing.credits:
            parts_by_work[work] = list(dict.fromkeys(parts_by_work.get(work, []) + live))
    return parts_by_work


@gather_beneath
def _works_beneath(record: Snapshot, ref: str) -> bool:
    return WORK.names(ref)


@derived
def citing_works(record: Snapshot, work: str) -> list[str]:
    """The works that name this one in `cites`, `extends` or any other of a work's relations."""
    citing = []
    for other in record.naming(linked_entries, work):
        if not WORK.names(other.id):
            continue
        named: list[str] = []
        for relation in Work.relations():
            named += other.references.get(relation, ())
        if work in record.resolve_all(named):
            citing.append(other.id)
    return citing


@table(_Ranked, among=(prefix, WORK.prefix), after=[works_beneath_rows, credited_parts])
def to_read(record: Snapshot, work: str) -> dict[str, _Ranked]:
    """A work's place in the queue, unless it has been read or is not wanted."""
    status = record.work(work).status
    depth = depth_read(record, work)
    if depth in READ_DEPTHS or status == "rejected" or not is_evidence(record, work):
        return {}

    rows = rows_depending_on(record, work)
    citing = citing_works(record, work)
    on_the_map = [other for other in citing if works_beneath_rows.at(record, other)]
    is_unreachable = status == "unreachable"

    credited: list[str] = []
    for parts in credited_parts.at(record, work).values():
        credited += parts

    reasons = [_HOW_LITTLE_WAS_READ[depth]]
    if credited:
        reasons.append(f"another work credits it with {listing(credited)}")
    if rows:
        verb = "depends" if len(rows) == 1 else "depend"
        reasons.append(f"{listing(rows)} {verb} on it")
    if citing:
        reasons.append(_describe_citations(len(citing), len(on_the_map)))
    if is_unreachable:
        reasons.append("marked unreachable")

    rank = (not credited, -len(rows), is_unreachable, -len(on_the_map), -len(citing))
    queued = Queued(work, depth, rows, cited_by=len(citing), reason="; ".join(reasons))
    return {"": _Ranked(rank, queued)}


def _describe_citations(total: int, on_the_map: int) -> str:
    words = f"cited by {count(total, 'work')}"
    if on_the_map:
        words += f", {on_the_map} on the map"
    return words
