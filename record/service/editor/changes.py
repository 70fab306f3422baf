"""Quick fixes and renaming. Each runs on the editor's text, and is never written to disk here."""

from typing import Any, NamedTuple

import msgspec

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError, UsageError
from record.model.fixes import REASON, Fix, shell_command
from record.operations.contributor import who_is_writing
from record.operations.fixing import operation_for
from record.operations.rename import Rename
from record.operations.transaction import Operation, Transaction
from record.service.live import LiveRecord
from record.syntax.decoding import decode

# An editor cannot be asked for a reason. This word is given as the reason, and then blanked in the
# new text, where the rule `schema` asks for the real one.
_REASON_TO_COME = "Reason0to0come"
# The operations that only change the text of files that are there. A sign-off is such a one too,
# but vouches for things that the editor is not showing.
_QUICK_OPERATIONS = ("Set", "Correct", "AddReview", "RecordEdits")


class Changes(NamedTuple):
    # The new text of each file that changes.
    texts: dict[str, str]
    # The new path of each file that moves.
    moves: dict[str, str]


class QuickFix(msgspec.Struct, frozen=True):
    fix: Fix
    # The contributor who makes it, where the editor's surroundings do not say.
    by: str = ""

    @property
    def title(self) -> str:
        if self.by:
            return f"{self.fix.title} (as {self.by})"
        return self.fix.title


def is_quick(fix: Fix) -> bool:
    """An editor can run it without asking anything."""
    needs_only_a_reason = all(placeholder == REASON for placeholder in fix.needs.values())
    return needs_only_a_reason and fix.operation in _QUICK_OPERATIONS


def quick_fixes(live: LiveRecord, fixes: list[Fix]) -> list[QuickFix]:
    """Where it is not known who is writing, each fix is offered in each person's name."""
    if not fixes:
        return []
    writers = _possible_writers(live.snapshot)
    return [QuickFix(fix, by) for fix in fixes for by in writers]


def _possible_writers(record: Snapshot) -> list[str]:
    """The empty name stands for whoever RECORD_BY or git's email names."""
    try:
        who_is_writing(record, given="")
    except UsageError:
        settings = record.settings
        people = [name for name in settings.contributors if not settings.is_agent(name)]
        return people or [""]
    return [""]


def by_fixing(live: LiveRecord, quick_fix: QuickFix) -> Changes:
    fix = quick_fix.fix
    answers = dict.fromkeys(fix.needs, _REASON_TO_COME)
    try:
        return _changes_by(live, operation_for(fix, answers=answers), quick_fix.by)
    except UsageError as error:
        if error.field != "by":
            raise
        raise UsageError(
            "it is not known who is writing; list yourself under `contributors` in record.yaml, "
            "with the `email` that git has, or start the editor with RECORD_BY set to your name",
            field="by",
        ) from None


def by_renaming(live: LiveRecord, old: str, new: str) -> Changes:
    return _changes_by(live, Rename(old, new))


def _changes_by(live: LiveRecord, operation: Operation[Any], by: str = "") -> Changes:
    today = live.today()
    transaction = Transaction(live.snapshot, today, by, today=today)
    transaction.run(operation)
    transaction.commit(dry_run=True)
    # The transaction took over all that the live snapshot had worked out.
    live.keep_analyses_of(transaction.record)
    texts = {}
    for path, data in transaction.files().items():
        if not live.text(path):
            command = shell_command(Fix("RecordEdits", "Record every edit"))
            raise RecordError(f"{path} would have to be put back; run `{command}`")
        texts[path] = decode(data).replace(_REASON_TO_COME, '""')
    return Changes(texts, transaction.moves)
