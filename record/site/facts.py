"""For each entry, a digest of all that other pages may show of it."""

from collections import defaultdict

from record.analysis.queue import citing_works, rows_by_work
from record.analysis.staleness import staleness_of
from record.analysis.standing import standing_of
from record.checks.stale import stale_in
from record.loading.record import Record, per_record
from record.site.pages import digest


@per_record
def facts(record: Record) -> dict[str, str]:
    standing, on_map, citing = standing_of(record), rows_by_work(record), citing_works(record)
    derived: dict[str, list[object]] = defaultdict(list)
    for held in (standing.against, standing.superseded, staleness_of(record).causes):
        for ref, value in held.items():
            derived[ref.partition(".")[0]].append((ref, value))
    found = {}
    for name, source in record.by_id.items():
        if name.startswith("LIT-"):
            other: object = on_map.get(name), len(citing.get(name, ()))
        else:
            other = (work := record.work_of(name)) and record.by_id[work].digest
        found[name] = digest(
            (source.digest, derived.get(name), other, name in derived and list(stale_in(record, name)))
        )
    return found
