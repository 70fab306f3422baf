"""Entries that one branch removed while another came to name them.

A merge keeps such an entry. A rebase, cherry-pick or squash leaves links that name nothing.
"""

from record.engine.entryfile import id_from_name, read_entry
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.guard import Breach, Edit
from record.history.merge.records import is_named
from record.history.revision import Committed, Revision
from record.history.sameness import Sameness
from record.model.places import WHOLE_ENTRY
from record.model.terms import linked_entries, mentioned_entries
from record.store.gitlog import GitLog

# A removal is looked for among this many of the latest commits that changed any entry.
_MOST_COMMITS = 200


def removed_but_named(record: Snapshot, baseline: Baseline) -> list[Revision]:
    """Each as it was before the commit that removed it."""
    missing = _missing_entries(record, baseline)
    if not missing or not baseline.git.commit("HEAD"):
        return []
    git = GitLog(record.root)
    revised = []
    for change in git.changes(["HEAD"], most=_MOST_COMMITS):
        entry_id = id_from_name(change.path, record.registry)
        if change.new_blob or entry_id not in missing:
            continue
        missing.remove(entry_id)
        data = git.blobs([change.old_blob])[change.old_blob]
        file = read_entry(data, record.registry)
        if file.entry and not file.is_damaged and file.entry.id == entry_id:
            committed = Committed(change.path, data, file, file.entry)
            revised.append(_as_lost_in_a_merge(record, committed))
    return revised


def _missing_entries(record: Snapshot, baseline: Baseline) -> set[str]:
    """The ids that name nothing, where the entry went or the link came since the baseline."""
    candidates: set[str] = set()
    for path in baseline.tree.keys() - record.files.keys():
        candidates.add(id_from_name(path, record.registry))
    for path, source in record.files.items():
        if source.digest != baseline.tree.get(path):
            candidates.update(linked_entries(source.outline), mentioned_entries(source.outline))
    return {name for name in candidates if name not in record.names and is_named(record, name)}


def _as_lost_in_a_merge(record: Snapshot, committed: Committed) -> Revision:
    edits = [Edit(Breach.REMOVED, WHOLE_ENTRY)]
    same = Sameness(record)
    return Revision(
        committed, committed.entry, None, edits, same, in_a_merge=True, merge_is_over=True
    )
