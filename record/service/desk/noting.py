"""Adding to a person's notes on a work, for one who need not know that a note must come first."""

import re
from dataclasses import dataclass

from record.analysis.authorship import author
from record.analysis.evidence import readings_of
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model.entries import Note
from record.model.errors import RecordError, UsageError
from record.operations.contributor import who_is_writing
from record.operations.new import New
from record.operations.transaction import Transaction
from record.service.desk.session import Desk
from record.text.plain import collapse

# Two selections of one passage may differ in the punctuation at their ends.
_PUNCTUATION_AT_THE_ENDS = re.compile(r"""^[\s“‘"(]+|[\s.,;:”’")]+$""")


def writer_at(desk: Desk, record: Snapshot) -> str:
    """Empty if the desk has yet to ask who is writing."""
    try:
        return who_is_writing(record, desk.by)
    except RecordError:
        return ""


def live_notes(record: Snapshot, work: str) -> list[str]:
    return [note.id for note in readings_of(record, work) if is_live(record, note.id)]


def own_note(record: Snapshot, work: str, writer: str) -> str | None:
    """The writer's latest live note on a work. One that names no author is anybody's.

    Another's note will not do, since its depth says how much that reader read.
    """
    notes = [note for note in live_notes(record, work) if author(record, note) in ("", writer)]
    return notes[-1] if notes else None


def note_to_write_in(transaction: Transaction, work: str, depth: str) -> str:
    """The writer's own note, which is started with this depth if there is none."""
    if note := own_note(transaction.record, work, transaction.by):
        return note
    if not depth:
        raise UsageError("say how much of it you have read", field="depth")
    return transaction.run(New("note", values={"work": work, "depth": depth}, ready=True)).id


def claim_quoting(record: Snapshot, note: str, quote: str) -> str | None:
    """A live claim of the note that quotes just these words."""
    for claim in record.get(Note, note).claims:
        ref = f"{note}.{claim.id}"
        if _bare(claim.quote) == _bare(quote) and is_live(record, ref):
            return ref
    return None


def _bare(quote: str) -> str:
    return _PUNCTUATION_AT_THE_ENDS.sub("", collapse(quote))


@dataclass(frozen=True)
class FileClaim:
    """File a claim on a work, in the writer's own note."""

    work: str
    values: dict[str, str]
    # How much was read. It counts only if the note must be started.
    depth: str = ""

    def apply(self, transaction: Transaction) -> str:
        values = {field: value for field, value in self.values.items() if value.strip()}
        if "statement" not in values and "quote" not in values:
            raise UsageError("say what the paper claims, or quote its words", field="statement")
        note = note_to_write_in(transaction, self.work, self.depth)
        return transaction.run(New("claim", note, values)).id
