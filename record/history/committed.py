"""Each committed entry that has changed, paired with what it became."""

from collections.abc import Iterator

from record.engine.entryfile import id_from_name, read_entry
from record.engine.index import Source
from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.credit import Addition, addition
from record.history.guard import Comparison
from record.history.nopast import PastKeeper
from record.history.revision import Committed, Pair, Revision, compared, follow_what_moved
from record.history.sameness import Sameness
from record.model.entries import Entry
from record.store.files import SETTINGS, digest_of


def revisions(record: Snapshot, baseline: Baseline) -> list[Revision]:
    """Unrecorded edits since this branch left a revision, or else since HEAD; and the faults of merges."""
    git, since = baseline.git, baseline.since
    begun = git.merge_heads()
    merges = git.merges(baseline.commit, "HEAD") if since and baseline.commit else []
    if not begun and not merges:
        return _against(record, baseline)
    # Most commits are no merge, and need not wait for this to load.
    from record.history.merged import faults_of_merges, pairs_across_merges

    found = faults_of_merges(record, git, merges, baseline.today)
    if since:
        reported, pairs = (
            {one.old.id for one in found},
            pairs_across_merges(load_tree(git, baseline.tree), record)[0],
        )
        found += [one for one in _against(record, baseline, pairs) if one.old.id not in reported]
    return found


def additions(record: Snapshot, baseline: Baseline) -> list[Addition]:
    """What is new since the commit. A merge brings in nothing that its parents did not answer for."""
    if baseline.git.merge_heads():
        return []
    pairing = _Pairing(record, baseline, Sameness(record))
    ids_kept = {one.entry.id for one in pairing.changed}
    olds = {
        source.path: committed.entry
        for committed, source in pairing.pairs()
        if source and (committed.entry.id == source.id or source.id not in ids_kept)
    }
    fresh = (one for one in pairing.fresh if not one.outline.damaged)
    return [
        addition(olds.get(one.path), new, one.path)
        for one in fresh
        if (new := record.file(one).entry)
    ]


def _against(
    record: Snapshot, baseline: Baseline, across_merges: list[Pair] | None = None
) -> list[Revision]:
    same, keeper, found = Sameness(record), PastKeeper(baseline, record), []
    merging = across_merges is not None
    pairs = (
        list(_Pairing(record, baseline, same).pairs()) if across_merges is None else across_merges
    )
    follow_what_moved(pairs, same)
    for pair in pairs:
        committed = pair.committed
        if compared(pair, committed.entry, same, baseline.began, merging=merging).edits:
            old = keeper.with_a_past(committed.entry, committed.path)
            if (
                old
                and (revision := compared(pair, old, same, baseline.began, merging=merging)).edits
            ):
                found.append(revision)
    return found


class _Pairing:
    def __init__(self, record: Snapshot, baseline: Baseline, same: Sameness) -> None:
        self.record, self.baseline, self.same = record, baseline, same
        tree = baseline.tree
        moved = [source for path, source in record.files.items() if tree.get(path) != source.digest]
        self.unchanged = set(tree.values())
        self.changed = list(
            self._changed_files(
                [*(one.path for one in moved), *(tree.keys() - record.files.keys())]
            )
        )
        self.fresh = fresh = [source for source in moved if source.digest not in self.unchanged]
        self.damaged = {
            name
            for one in fresh
            if one.outline.damaged
            for name in (one.path, one.id, id_from_name(one.path, record.registry))
        }
        committed_ids = {one.entry.id for one in self.changed}
        self.unclaimed: dict[str, list[Source]] = {}
        for source in (one for one in fresh if one.id not in committed_ids):
            self.unclaimed.setdefault(source.outline.date, []).append(source)

    def pairs(self) -> Iterator[Pair]:
        """A file with errors is left out: they are reported, and stop the commit."""
        for committed in self.changed:
            holder = self.record.names.get(committed.entry.id)
            if {committed.path, committed.entry.id, holder and holder.id} & self.damaged:
                continue
            if not holder:
                yield Pair(committed, None)
                continue
            in_place = self.record.files.get(committed.path)
            source = (
                in_place
                if in_place and in_place.id == committed.entry.id
                else self.record.by_id[holder.id]
            )
            source = self._renamed_twin(committed.entry, source) or source
            if source.digest not in self.unchanged or source.id != committed.entry.id:
                yield Pair(committed, source)

    def _changed_files(self, paths: list[str]) -> Iterator[Committed]:
        git, tree = self.baseline.git, self.baseline.tree
        present = {source.digest for source in self.record.files.values()}
        changed = {
            path: tree[path]
            for path in sorted(paths)
            if path in tree and tree[path] not in present and path != SETTINGS
        }
        blobs = git.blobs(changed.values())
        for path, blob in changed.items():
            # Under autocrlf every file differs from its commit, by its line ends alone.
            if (checked_out := digest_of(blobs[blob].replace(b"\n", b"\r\n"))) in present:
                self.unchanged.add(checked_out)
            elif committed := self._readable(path, blobs[blob]):
                yield committed

    def _readable(self, path: str, data: bytes) -> Committed | None:
        """Where a file was committed with errors, its last version that had none."""

        def versions() -> Iterator[bytes]:
            yield data
            yield from self.baseline.git.earlier_versions(self.baseline.commit or "HEAD", path)

        # A file that today's declarations refuse is read as it was when it was committed.
        registries = dict.fromkeys([self.record.registry, self.baseline.registry])
        files = ((one, read_entry(one, registry)) for one in versions() for registry in registries)
        return next(
            (
                Committed(path, one, file, file.entry)
                for one, file in files
                if file.entry and not file.is_damaged
            ),
            None,
        )

    def _renamed_twin(self, old: Entry, holder: Source) -> Source | None:
        """Where two entries shared an id and this one was renamed, the entry that it became."""

        def matches(source: Source) -> bool:
            new = self.record.file(source).entry
            if (
                not new
                or new.KIND != old.KIND
                or getattr(new, "title", "") != getattr(old, "title", "")
            ):
                return False
            return not Comparison(old, new, self.same, self.baseline.began).edits()

        # Only a second file with that id could have stayed behind.
        others = (one for one in self.changed if one.entry.id == old.id and one.entry is not old)
        candidates = self.unclaimed.get(old.date, [])
        if not candidates or holder.id != old.id or matches(holder):
            return None
        for source in candidates if holder.digest in self.unchanged or any(others) else ():
            self.same.renamed[old.id] = source.id
            if matches(source):
                return source
            del self.same.renamed[old.id]
        return None
