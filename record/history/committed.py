"""What has been revised, and what has been added, since a commit."""

from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.credit import Addition, addition
from record.history.nopast import PastKeeper
from record.history.pairing import Pairing
from record.history.revision import Pair, Revision, compared, follow_what_moved
from record.history.sameness import Sameness


def revisions(record: Snapshot, baseline: Baseline) -> list[Revision]:
    """The entries with edits that no correction records, and those that a merge got wrong."""
    git = baseline.git
    merges = []
    if baseline.since and baseline.commit:
        merges = git.merges(baseline.commit, "HEAD")
    if merges or git.merge_heads():
        return _revisions_across_merges(record, baseline, merges)
    same = Sameness(record)
    pairs = Pairing(record, baseline, same).pairs()
    return _revisions_of(pairs, baseline, same, merging=False)


def additions(record: Snapshot, baseline: Baseline) -> list[Addition]:
    """What is new since the commit. A merge adds nothing that its parents did not answer for."""
    if baseline.git.merge_heads():
        return []
    pairing = Pairing(record, baseline, Sameness(record))
    committed_ids = {committed.entry.id for committed in pairing.changed}
    committed_by_path = {}
    for committed, source in pairing.pairs():
        if not source:
            continue
        # Of two works that were combined, compare with the one that stayed.
        was_absorbed = source.id != committed.entry.id and source.id in committed_ids
        if not was_absorbed:
            committed_by_path[source.path] = committed.entry

    added = []
    for source in pairing.fresh:
        if source.outline.damaged:
            continue
        if entry := record.file(source).entry:
            added.append(addition(committed_by_path.get(source.path), entry, source.path))
    return added


def _revisions_across_merges(
    record: Snapshot, baseline: Baseline, merges: list[list[str]]
) -> list[Revision]:
    # Most commits are no merge, and need not wait for this module to load.
    from record.history.merged import faults_of_merges, pairs_across_merges

    faults = faults_of_merges(record, baseline.git, merges, baseline.today)
    if not baseline.since:
        return faults
    pairs, _ = pairs_across_merges(load_tree(baseline.git, baseline.tree), record)
    edited = _revisions_of(pairs, baseline, Sameness(record), merging=True)
    reported = {fault.old.id for fault in faults}
    return faults + [revision for revision in edited if revision.old.id not in reported]


def _revisions_of(
    pairs: list[Pair], baseline: Baseline, same: Sameness, *, merging: bool
) -> list[Revision]:
    follow_what_moved(pairs, same)
    keeper = PastKeeper(baseline, same.record)
    revised = []
    for pair in pairs:
        committed = pair.committed
        # Finding what has no past is slow, so first see whether there is any edit at all.
        if not compared(pair, committed.entry, same, baseline.began, merging=merging).edits:
            continue
        protected = keeper.protected_part_of(committed.entry, committed.path)
        if not protected:
            continue
        revision = compared(pair, protected, same, baseline.began, merging=merging)
        if revision.edits:
            revised.append(revision)
    return revised
