"""Each committed entry that has changed, paired with what it became."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from record.history.baseline import Baseline, baseline_at, fork_point, refuse_unseen_files
from record.history.credit import Addition, addition
from record.history.guard import Comparison, Edit, removal
from record.history.nopast import PastKeeper
from record.history.sameness import Sameness
from record.model.entries import Entry
from record.workspace.entryfile import EntryFile, id_from_name, read_entry
from record.workspace.files import SETTINGS, digest_of
from record.workspace.git import Git
from record.workspace.index import Source
from record.workspace.loader import load_tree
from record.workspace.snapshot import Snapshot


class Committed(NamedTuple):
    path: str
    data: bytes
    file: EntryFile
    entry: Entry


@dataclass
class Revision:
    committed: Committed
    # What of the committed entry has a past.
    old: Entry
    source: Source | None
    edits: list[Edit]
    same: Sameness


def revisions(record: Snapshot, git: Git, since: str | None) -> list[Revision]:
    """Unrecorded edits since this branch left a revision, or else since HEAD and each branch being merged."""
    refuse_unseen_files(record, git)
    if since:
        baseline = baseline_for(record, git, since)
        return against(record, baseline, merging=git.has_merged_since(baseline.commit or since))
    head, merged = git.commit("HEAD"), git.merge_heads()
    if not head or not merged:
        return against(record, baseline_at(record, git, head))
    found: dict[str, Revision] = {}
    for parent in (head, *merged):
        # What another parent had committed is not this commit's doing.
        excused = {
            (revision.old.id, edit)
            for other in {head, *merged} - {parent}
            for revision in against(
                load_tree(git, git.tree(other)), baseline_at(record, git, git.merge_base(parent, other))
            )
            for edit in revision.edits
        }
        for revision in against(record, baseline_at(record, git, parent), merging=True):
            revision.edits = [edit for edit in revision.edits if (revision.old.id, edit) not in excused]
            if revision.edits:
                found.setdefault(revision.old.id, revision)
    return list(found.values())


def baseline_for(record: Snapshot, git: Git, since: str | None) -> Baseline:
    if not since:
        return baseline_at(record, git, git.commit("HEAD"))
    commit = fork_point(git, since)
    return baseline_at(record, git, commit, git.first_day_after(commit))


def additions(record: Snapshot, baseline: Baseline) -> list[Addition]:
    """What is new since the commit. A merge brings in nothing that its parents did not answer for."""
    if baseline.git.merge_heads():
        return []
    pairing = _Pairing(record, baseline, Sameness(record))
    olds = {source.path: committed.entry for committed, source in pairing.pairs() if source}
    fresh = (one for one in record.files.values() if one.digest not in pairing.unchanged and not one.outline.damaged)
    return [addition(olds.get(one.path), new, one.path) for one in fresh if (new := record.file(one).entry)]


def against(record: Snapshot, baseline: Baseline, *, merging: bool = False) -> list[Revision]:
    same, keeper, found = Sameness(record), PastKeeper(baseline, record), []

    def edits(old: Entry, new: Entry | None) -> list[Edit]:
        return Comparison(old, new, same, baseline.today, merging=merging).edits() if new else removal(old, same)

    pairs = list(_Pairing(record, baseline, same).pairs())
    for committed, source in pairs:
        if source and committed.entry.sections and (new := record.file(source).entry):
            same.follow_headings(committed.entry, new)
    for committed, source in pairs:
        new = record.file(source).entry if source else None
        if edits(committed.entry, new):
            old = committed.entry if merging else keeper.with_a_past(committed.entry, committed.path)
            if old and (made := edits(old, new)):
                found.append(Revision(committed, old, source, made, same))
    return found


class _Pairing:
    def __init__(self, record: Snapshot, baseline: Baseline, same: Sameness) -> None:
        self.record, self.baseline, self.same = record, baseline, same
        self.unchanged = set(baseline.tree.values())
        self.changed = list(self._changed_files())
        fresh = [source for source in record.files.values() if source.digest not in self.unchanged]
        self.damaged = {
            name
            for one in fresh
            if one.outline.damaged
            for name in (one.path, one.outline.id, id_from_name(one.path, record.registry))
        }
        committed_ids = {one.entry.id for one in self.changed}
        self.unclaimed: dict[str, list[Source]] = {}
        for source in (one for one in fresh if one.outline.id not in committed_ids):
            self.unclaimed.setdefault(source.outline.date, []).append(source)

    def pairs(self) -> Iterator[tuple[Committed, Source | None]]:
        """A file with errors is left out: they are reported, and stop the commit."""
        for committed in self.changed:
            holder = self.record.names.get(committed.entry.id)
            if {committed.path, committed.entry.id, holder and holder.id} & self.damaged:
                continue
            if not holder:
                yield committed, None
                continue
            in_place = self.record.files.get(committed.path)
            source = (
                in_place if in_place and in_place.outline.id == committed.entry.id else self.record.by_id[holder.id]
            )
            source = self._renamed_twin(committed.entry, source) or source
            if source.digest not in self.unchanged or source.outline.id != committed.entry.id:
                yield committed, source

    def _changed_files(self) -> Iterator[Committed]:
        git, present = self.baseline.git, {source.digest for source in self.record.files.values()}
        changed = {path: blob for path, blob in self.baseline.tree.items() if blob not in present and path != SETTINGS}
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

        files = ((one, read_entry(one, self.record.registry)) for one in versions())
        return next(
            (Committed(path, one, file, file.entry) for one, file in files if file.entry and not file.is_damaged), None
        )

    def _renamed_twin(self, old: Entry, holder: Source) -> Source | None:
        """Where two entries shared an id and this one was renamed, the entry that it became."""

        def matches(source: Source) -> bool:
            new = self.record.file(source).entry
            if not new or type(new) is not type(old) or getattr(new, "title", "") != getattr(old, "title", ""):
                return False
            return not Comparison(old, new, self.same, self.baseline.today).edits()

        # Only a second file with that id could have stayed behind.
        others = (one for one in self.changed if one.entry.id == old.id and one.entry is not old)
        candidates = self.unclaimed.get(old.date, [])
        if not candidates or holder.outline.id != old.id or matches(holder):
            return None
        for source in candidates if holder.digest in self.unchanged or any(others) else ():
            self.same.renamed[old.id] = source.outline.id
            if matches(source):
                return source
            del self.same.renamed[old.id]
        return None
