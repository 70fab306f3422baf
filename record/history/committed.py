"""What has been revised, and what has been added, since a commit."""

from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.credit import Addition, addition, unattributed, without_what_came_along
from record.history.nopast import PastKeeper
from record.history.pairing import Pairing
from record.history.revision import Pair, Revision, compared, follow_what_moved
from record.history.sameness import Sameness
from record.model.entries import Entry


def revisions(record: Snapshot, baseline: Baseline) -> list[Revision]:
    """The entries with edits that no correction records, and those that a merge got wrong."""
    git = baseline.git
    if not baseline.since and not git.merge_heads():
        return _edited(record, baseline, merging=False)

    # Most commits are no merge, and need not wait for this module to load.
    from record.history.merged import faults_of_merges, faults_of_rebases
    from record.history.stranded import removed_but_named

    merges = []
    if baseline.since and baseline.commit:
        merges = git.merges(baseline.commit, "HEAD")
    faults = faults_of_merges(record, git, merges, baseline.today)
    if not baseline.since:
        return faults
    edited = _edited(record, baseline, merging=bool(merges or git.merge_heads()))
    reported = {fault.old.id for fault in faults}
    others = [*edited, *faults_of_rebases(record, baseline)]
    revised = faults + [revision for revision in others if revision.old.id not in reported]
    reported = {revision.old.id for revision in revised}
    stranded = removed_but_named(record, baseline)
    return revised + [revision for revision in stranded if revision.old.id not in reported]


def additions(record: Snapshot, baseline: Baseline) -> list[Addition]:
    """What is new since the commit. A merge adds nothing that its parents did not answer for."""
    if baseline.git.merge_heads():
        return []
    same = Sameness(record)
    pairing = Pairing(record, baseline, same)
    pairs = pairing.pairs()
    follow_what_moved(pairs, same)
    committed_ids = {committed.entry.id for committed in pairing.changed}
    committed_by_path = {}
    absorbed_by_path: dict[str, list[Entry]] = {}
    for committed, source in pairs:
        if not source:
            continue
        # Of two works that were combined, compare with the one that stayed.
        was_absorbed = source.id != committed.entry.id and source.id in committed_ids
        if was_absorbed:
            absorbed_by_path.setdefault(source.path, []).append(committed.entry)
        else:
            committed_by_path[source.path] = committed.entry

    added = []
    for source in pairing.fresh:
        if source.outline.damaged:
            continue
        if entry := record.file(source).entry:
            new = addition(committed_by_path.get(source.path), entry, source.path)
            added.append(without_what_came_along(new, absorbed_by_path.get(source.path, []), same))
    if not record.settings.contributors or not any(map(_lacks_an_author, added)):
        return added
    from record.history.repairs import without_what_came_back

    return without_what_came_back(record, baseline, added)


def _lacks_an_author(added: Addition) -> bool:
    return bool(list(unattributed(added)))


def _edited(record: Snapshot, baseline: Baseline, *, merging: bool) -> list[Revision]:
    """With `merging`, merges lie between the commit and the record."""
    same = Sameness(record)
    if merging:
        from record.history.merged import pairs_across_merges

        pairs, _ = pairs_across_merges(load_tree(baseline.git, baseline.tree), record)
    else:
        pairs = Pairing(record, baseline, same).pairs()
    revised = _revisions_of(pairs, baseline, same, merging=merging)
    if not revised:
        return []
    # Only a commit that would be refused waits for git's history to be read.
    from record.history.repairs import without_repairs

    return without_repairs(record, baseline, revised)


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
