"""What the guard would say of a change that is being made, in git or outside it."""

from record.analysis.authorship import is_own_and_unsigned
from record.history.baseline import baseline_for
from record.history.committed import revisions
from record.history.guard import Breach, Comparison, Edit, is_idle_alias, removal
from record.history.haspast import Past
from record.history.sameness import Sameness
from record.model.entries import Entry
from record.model.undo import trace, undo
from record.operations.transaction import Transaction
from record.store.git import Git


class CorrectionRule:
    """Decides whether a change that nobody asked to have recorded must be a correction."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._past = Past(transaction.base, transaction.today)

    def applies_to(self, ref: str) -> bool:
        """An agent's change to what is not its own needs one too, which marks it as unchecked."""
        transaction = self._transaction
        if transaction.is_by_an_agent:
            is_its_own = is_own_and_unsigned(transaction.record, ref, transaction.by)
            return not is_its_own or self._past.holds(ref)
        return self._past.holds(ref)


def refused_edits(transaction: Transaction, entry_id: str) -> list[Edit]:
    """The edits to an entry, which may be gone by now, that the guard would refuse."""
    git = Git(transaction.record.root)
    if git.exists:
        return _edits_since_the_commit(transaction, git, entry_id)
    return _edits_outside_git(transaction, entry_id)


def _edits_since_the_commit(transaction: Transaction, git: Git, entry_id: str) -> list[Edit]:
    record = transaction.settle()
    # Whether an entry may go depends on the whole record, which a sparse checkout lacks.
    is_kept = entry_id in record.outlines
    baseline = baseline_for(record, git, since=None, today=transaction.today, for_one_entry=is_kept)
    # An entry that has been removed may have been committed under an earlier id.
    former_ids = [entry_id]
    if outline := transaction.base.outlines.get(entry_id):
        former_ids += outline.aliases
    edits = []
    for revision in revisions(record, baseline):
        if revision.source:
            is_this_entry = revision.source.id == entry_id
        else:
            is_this_entry = revision.old.id in former_ids
        if is_this_entry:
            edits += revision.edits
    return edits


def _edits_outside_git(transaction: Transaction, entry_id: str) -> list[Edit]:
    """With no commits, all that is on disk and dated before today counts as committed."""
    record = transaction.settle()
    if entry_id not in transaction.base.outlines:
        return []
    on_disk = transaction.base.entry(entry_id)
    if on_disk.date >= transaction.today:
        return []
    committed = _as_of_yesterday(on_disk, transaction.today)
    if entry_id not in record.outlines:
        return removal(committed, Sameness(record))
    present = record.entry(entry_id)
    edits = Comparison(committed, present, Sameness(record), transaction.today).edits()
    return [edit for edit in edits if not _drops_an_idle_alias(transaction, entry_id, edit)]


def _drops_an_idle_alias(transaction: Transaction, entry_id: str, edit: Edit) -> bool:
    if edit.breach is not Breach.ALIAS_DROPPED:
        return False
    return is_idle_alias(transaction.base, entry_id, str(edit.which))


def _as_of_yesterday(entry: Entry, today: str) -> Entry:
    """The entry with today's corrections undone, and without what was added today."""
    rewound = undo(entry, trace(entry, lambda correction: correction.date >= today))
    lists = {}
    for key in (*entry.item_models(), "reviews", "signoffs"):
        lists[key] = tuple(member for member in rewound.value(key) if member.date < today)
    return rewound.replacing(lists)
