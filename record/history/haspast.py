"""Whether a thing has a past, asked before it is changed and not afterwards as the guard does."""

from functools import cached_property

from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline, baseline_for
from record.history.guard import has_been_ready
from record.history.nopast import PastKeeper
from record.history.pairing import Pairing
from record.history.revision import Committed
from record.history.sameness import Sameness
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.kinds import WORK, item_kind
from record.store.git import Git


class Past:
    """What the guard protects of a record. Git is not asked until a question needs it."""

    def __init__(self, record: Snapshot, today: str) -> None:
        self._record = record
        self._today = today

    def holds(self, ref: str) -> bool:
        """Whether this entry or item has a past. A section has that of its entry."""
        resolved = self._record.resolve(ref)
        if not resolved:
            return False
        if not self._baseline:
            return self._is_dated_before_today(resolved)
        source = self._record.by_id[ids.entry_of(resolved)]
        is_as_committed = self._baseline.tree.get(source.path) == source.digest
        if is_as_committed and source.outline.latest < self._today:
            return self._is_dated_before_today(resolved)

        protected = self._protected_part_of(source.id, self._baseline)
        if not protected or not (has_been_ready(protected) or WORK.names(resolved)):
            return False
        name = ids.name_of(resolved)
        return not item_kind(name) or any(item.id == name for item in protected.items())

    def _is_dated_before_today(self, ref: str) -> bool:
        """A draft has no past, except that others may rely on the facts of a work."""
        outline = self._record.outlines[ids.entry_of(ref)]
        if not (outline.has_been_ready or WORK.names(ref)):
            return False
        return self._record.date_of(ref) < self._today

    @cached_property
    def _baseline(self) -> Baseline | None:
        """None where git cannot tell. All that is dated before today then counts as committed."""
        git = Git(self._record.root)
        if not git.exists:
            return None
        try:
            return baseline_for(self._record, git, since=None, today=self._today)
        except RecordError:
            return None

    def _protected_part_of(self, entry_id: str, baseline: Baseline) -> Entry | None:
        source = self._record.by_id[entry_id]
        if self._is_merging or source.outline.damaged:
            # It cannot be told what was committed, and a needless correction does less harm.
            return self._record.entry(entry_id)
        if committed := self._committed_by_path.get(source.path):
            return self._keeper.protected_part_of(committed.entry, committed.path)
        if source.path in self._new_or_changed_paths:
            return None
        return self._keeper.protected_part_of(self._record.entry(entry_id), source.path)

    @cached_property
    def _is_merging(self) -> bool:
        assert self._baseline
        return bool(self._baseline.git.merge_heads())

    @cached_property
    def _keeper(self) -> PastKeeper:
        assert self._baseline
        return PastKeeper(self._baseline, self._record)

    @cached_property
    def _pairing(self) -> Pairing:
        assert self._baseline
        return Pairing(self._record, self._baseline, Sameness(self._record))

    @cached_property
    def _new_or_changed_paths(self) -> set[str]:
        return {source.path for source in self._pairing.fresh}

    @cached_property
    def _committed_by_path(self) -> dict[str, Committed]:
        """What each changed file was. Of two works that were combined, the one that stayed."""
        by_path: dict[str, Committed] = {}
        for committed, source in self._pairing.pairs():
            if source and (source.path not in by_path or committed.entry.id == source.id):
                by_path[source.path] = committed
        return by_path
