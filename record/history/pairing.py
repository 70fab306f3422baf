"""Pairing each committed entry that has changed with the file that it became."""

from collections.abc import Iterator

from record.engine.entryfile import id_from_name, read_entry
from record.engine.index import Source
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.history.guard import Comparison
from record.history.revision import Committed, Pair
from record.history.sameness import Sameness
from record.model.entries import Entry
from record.store.files import SETTINGS, digest_of


class Pairing:
    """Files are told apart by their bytes, so one that only moved has not changed."""

    def __init__(self, record: Snapshot, baseline: Baseline, same: Sameness) -> None:
        self._record = record
        self._baseline = baseline
        self._same = same
        tree = baseline.tree
        # The digests of all that the commit holds.
        self._committed_digests = set(tree.values())
        differing = [
            source for path, source in record.files.items() if tree.get(path) != source.digest
        ]
        paths = [source.path for source in differing]
        paths.extend(tree.keys() - record.files.keys())
        # The committed files whose bytes the record no longer has.
        self.changed = self._read_changed_files(paths)
        # The record's files whose bytes the commit does not have.
        self.fresh = [
            source for source in differing if source.digest not in self._committed_digests
        ]
        self._damaged_names = self._names_of_damaged_files()
        self._new_ids_by_date = self._files_with_new_ids_by_date()

    def pairs(self) -> list[Pair]:
        """A file with errors is left out, since those are reported and stop the commit anyway."""
        pairs = []
        for committed in self.changed:
            old_id = committed.entry.id
            holder = self._record.names.get(old_id)
            names = {committed.path, old_id}
            if holder:
                names.add(holder.id)
            if names & self._damaged_names:
                continue
            if not holder:
                pairs.append(Pair(committed, None))
                continue
            source = self._successor(committed, holder.id)
            if source.digest not in self._committed_digests or source.id != old_id:
                pairs.append(Pair(committed, source))
        return pairs

    def _read_changed_files(self, paths: list[str]) -> list[Committed]:
        tree = self._baseline.tree
        present = {source.digest for source in self._record.files.values()}
        blob_by_path = {}
        for path in sorted(paths):
            if path in tree and path != SETTINGS and tree[path] not in present:
                blob_by_path[path] = tree[path]
        contents = self._baseline.git.blobs(blob_by_path.values())

        changed = []
        for path, blob in blob_by_path.items():
            # Under git's autocrlf every file differs from its commit, by its line ends alone.
            as_checked_out = digest_of(contents[blob].replace(b"\n", b"\r\n"))
            if as_checked_out in present:
                self._committed_digests.add(as_checked_out)
            elif committed := self._last_sound_version(path, contents[blob]):
                changed.append(committed)
            else:
                self._baseline.git.refuse_filtered({path: blob})
        return changed

    def _last_sound_version(self, path: str, data: bytes) -> Committed | None:
        """The file as committed, or if that has errors, its last version that had none."""
        # A file that the present declarations refuse is read under the committed ones.
        registries = dict.fromkeys([self._record.registry, self._baseline.registry])
        for version in self._versions(path, data):
            for registry in registries:
                file = read_entry(version, registry)
                if file.entry and not file.is_damaged:
                    return Committed(path, version, file, file.entry)
        return None

    def _versions(self, path: str, data: bytes) -> Iterator[bytes]:
        """Newest first. Git is asked for the earlier ones only if they are needed."""
        yield data
        yield from self._baseline.git.earlier_versions(self._baseline.commit or "HEAD", path)

    def _names_of_damaged_files(self) -> set[str]:
        """Their paths, and the ids that they have or are named for."""
        names = set()
        for source in self.fresh:
            if source.outline.damaged:
                names.add(source.path)
                names.add(source.id)
                names.add(id_from_name(source.path, self._record.registry))
        return names

    def _files_with_new_ids_by_date(self) -> dict[str, list[Source]]:
        committed_ids = {committed.entry.id for committed in self.changed}
        by_date: dict[str, list[Source]] = {}
        for source in self.fresh:
            if source.id not in committed_ids:
                by_date.setdefault(source.outline.date, []).append(source)
        return by_date

    def _successor(self, committed: Committed, holder_id: str) -> Source:
        """The file that a committed entry became, given the entry that answers to its id."""
        source = self._record.files.get(committed.path)
        if not source or source.id != committed.entry.id:
            source = self._record.by_id[holder_id]
        return self._renamed_twin(committed.entry, source) or source

    def _renamed_twin(self, old: Entry, holder: Source) -> Source | None:
        """Where two entries shared an id and this one was renamed, the file that it became."""
        candidates = self._new_ids_by_date.get(old.date, [])
        if not candidates or holder.id != old.id or self._is_unedited(old, holder):
            return None
        if not self._shared_its_id(old, holder):
            return None
        for candidate in candidates:
            self._same.renamed[old.id] = candidate.id
            if self._is_unedited(old, candidate):
                return candidate
            del self._same.renamed[old.id]
        return None

    def _shared_its_id(self, old: Entry, holder: Source) -> bool:
        """Whether the commit has a second file with that id, which could have stayed behind."""
        if holder.digest in self._committed_digests:
            return True
        entries = [committed.entry for committed in self.changed]
        return any(entry.id == old.id and entry is not old for entry in entries)

    def _is_unedited(self, old: Entry, source: Source) -> bool:
        """Whether the file has the old entry's kind and title, and the guard sees no edit."""
        new = self._record.file(source).entry
        if not new or new.KIND != old.KIND:
            return False
        if getattr(new, "title", "") != getattr(old, "title", ""):
            return False
        return not Comparison(old, new, self._same, self._baseline.began).edits()
