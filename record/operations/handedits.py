"""Recording the corrections for edits already made by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from record.engine.loader import with_files
from record.history.baseline import baseline_for
from record.history.committed import additions, revisions
from record.history.credit import Addition, unattributed
from record.history.guard import VALUE_BREACHES, Breach
from record.history.revision import Revision
from record.model import ids
from record.model.errors import RecordError, argument
from record.model.fixes import Fix
from record.model.places import Place
from record.operations.arguments import errors_about
from record.operations.correct import Corrected
from record.operations.mending import mend
from record.operations.recording import reason_given
from record.operations.redating import redate
from record.operations.sameday import review_what_was_seen
from record.operations.transaction import Transaction
from record.store.git import Git
from record.syntax.yamltree import Path

# A pass mends each file once, and may bring more to light. A link that is corrected away is still
# followed on past days, so what it named must come back too; a merge's faults hide an entry's own.
_MOST_PASSES = 6
# In a merge, these may be edits that someone made on purpose. Any other breach is lost work.
_DELIBERATE_BREACHES = (*VALUE_BREACHES, Breach.UNDATED)
# These may have changed a date, which is put back before any other date is judged by it.
_BREACHES_OF_DATES = (Breach.REDATED, Breach.CORRECTION_ALTERED, Breach.REVIEW_ALTERED)


@dataclass(frozen=True)
class RecordEdits:
    """Compare the files with a commit, and record or put back whatever the guard would refuse."""

    kind: str = ""
    why: str = ""
    source: str = ""
    # The commit to compare with, in place of the last.
    since: str | None = None
    # The files and folders to look at, from the record's root. With none, it is all of them.
    paths: Sequence[str] = ()

    def covers(self, file: str) -> bool:
        """Whether a file is one of `paths`, or lies under one."""
        if not self.paths:
            return True
        return any(path in (".", file) or file.startswith(f"{path}/") for path in self.paths)

    def apply(self, transaction: Transaction) -> Corrected:
        git = Git(transaction.record.root)
        # An impossible date is the one fault that needs no commit to compare with.
        if not git.exists and (moved := redate(transaction, self.covers)):
            return Corrected(corrections=[], mended=moved)
        git.require(argument("from_diff"))
        reason = reason_given(transaction, kind=self.kind, why=self.why, source=self.source)
        with errors_about("since" if self.since else ""):
            baseline = baseline_for(transaction.record, git, self.since, today=transaction.today)
        unrecorded = revisions(transaction.record, baseline)
        _refuse_a_faulty_merge(unrecorded)
        _hold_an_agent_to_the_commit(transaction, unrecorded)
        written_by_hand = self._uncommitted(transaction, git)

        result = Corrected(corrections=[], mended=[])
        for _ in range(_MOST_PASSES):
            are_dates_sound = not any(old.edits_of(*_BREACHES_OF_DATES) for old in unrecorded)
            if are_dates_sound and (moved := redate(transaction, self.covers)):
                result.mended.extend(moved)
                unrecorded = revisions(transaction.settle(), baseline)
            by_path = {revision.path: revision for revision in reversed(unrecorded)}
            paths = sorted(filter(self.covers, by_path))
            if not paths:
                break
            for path in paths:
                mend(transaction, by_path[path], reason, result, is_committed=bool(self.since))
            unrecorded = revisions(transaction.settle(), baseline)

        # What was added by hand gets the author and the reviews that `new` would have given it.
        for addition in additions(transaction.settle(), baseline):
            if transaction.by and self.covers(addition.path):
                result.mended.extend(_attribute(transaction, addition))
        new_refs = [*written_by_hand, *result.corrections]
        review_what_was_seen(transaction, dict.fromkeys(transaction.settle().resolve_all(new_refs)))
        return result

    def _uncommitted(self, transaction: Transaction, git: Git) -> list[str]:
        """What is new since the last commit. Only that was surely written with all else in view."""
        last_commit = baseline_for(transaction.record, git, None, today=transaction.today)
        refs = []
        for addition in additions(transaction.record, last_commit):
            if self.covers(addition.path):
                refs += addition.refs()
        return refs


def _refuse_a_faulty_merge(unrecorded: list[Revision]) -> None:
    for revision in unrecorded:
        is_deliberate = all(edit.breach in _DELIBERATE_BREACHES for edit in revision.edits)
        if revision.in_a_merge and not revision.merge_is_over and not is_deliberate:
            raise RecordError(
                "a merge has lost or altered one side's work, which no correction mends; "
                "run `record merge`",
                fix=Fix("Merge", "Mend the merge"),
            )


def _hold_an_agent_to_the_commit(transaction: Transaction, unrecorded: list[Revision]) -> None:
    """A hand edit may itself have lifted a challenge, so judge by the files before the edits."""
    if not transaction.limits:
        return
    as_committed = {revision.path: revision.committed.data for revision in unrecorded}
    transaction.limits.hold_to(with_files(transaction.record, as_committed))


def _attribute(transaction: Transaction, addition: Addition) -> list[str]:
    """Write `by` on all that is new and lacks it. Return a line about each."""
    lacking = list(unattributed(addition))
    if not lacking:
        return []
    editor = transaction.edit_file(transaction.record.files[addition.path])
    file = transaction.reread(editor)
    edits = []
    lines = []
    for name_or_position in lacking:
        path: Path
        if isinstance(name_or_position, str):
            path = file.path_to(Place(name_or_position))
            subject = ids.within(addition.entry.id, name_or_position)
        else:
            path = ["reviews", name_or_position]
            subject = f"a review in {addition.entry.id}"
        edits.append(partial(editor.set, [*path, "by"], transaction.by, after="date"))
        lines.append(f"{subject} is by {transaction.by}")
    editor.in_a_batch(list(edits))
    return lines
