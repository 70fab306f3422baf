"""For each entry, a digest of all that other pages may show of it."""

from record.analysis.challenges import opposition
from record.analysis.queue import citing_works, rows_by_work
from record.analysis.staleness import challenges_reaching, stale_by_entry
from record.analysis.standing import superseded_by
from record.model.kinds import WORK
from record.rules.ownkinds import retired_sources_of
from record.rules.stale import stale_in
from record.site.pages import digest
from record.workspace.snapshot import Snapshot, derived


@derived
def facts(record: Snapshot) -> dict[str, str]:
    on_map, citing, found = rows_by_work(record), citing_works(record), {}
    for name, source in record.by_id.items():
        if WORK.names(name):
            other: object = on_map.get(name), len(citing.get(name, ()))
        else:
            other = (work := record.work_of(name)) and record.by_id[work].digest
        stale = [(one, stale_by_entry(record, one)[name]) for one in challenges_reaching(record, name)]
        standing = (
            opposition(record, name),
            superseded_by(record, name),
            stale,
            [*stale_in(record, name), *retired_sources_of(record, name)],
        )
        found[name] = digest((source.digest, other, standing))
    return found
