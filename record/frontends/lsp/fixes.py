"""Quick fixes and renaming. Each is an operation, run on the editor's text and never written to disk from here."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from record.frontends.lsp.session import Session
from record.model import ids
from record.model.dates import today
from record.model.findings import Finding
from record.operations.fromdiff import RecordEdits
from record.operations.review import AddReview
from record.operations.set import Set
from record.operations.transaction import Operation, Transaction
from record.rules.silent import asks_for_a_date
from record.syntax.decoding import decode

# An editor cannot be asked for the reason. This stands for it, and is then blanked, so that `why` is found missing.
_REASON_TO_COME = "Reason0to0come"
_KINDS = {
    "error": "it was wrong",
    "update": "more is known now",
    "clarification": "it is clearer",
    "wording": "a slip of the pen",
}


class Fix(NamedTuple):
    title: str
    # What `operation_for` takes.
    request: tuple[str, str, str]


class Changes(NamedTuple):
    texts: dict[str, str]
    moves: dict[str, str]


def fixes_for(finding: Finding) -> Iterator[Fix]:
    ref = finding.id or ""
    if finding.rule == "silent-edit" and "--from-diff" in finding.command:
        if asks_for_a_date(finding):
            yield Fix(f"Date {ids.name_of(ref)} today", ("date", ref, ""))
        elif "--why" in finding.command:
            for kind, meaning in _KINDS.items():
                yield Fix(
                    f"Record this edit as a correction: {meaning}", ("correct", finding.path, kind)
                )
        else:
            yield Fix("Record this as added today", ("correct", finding.path, ""))
    elif finding.rule in ("stale", "retracted-source") and finding.cause:
        yield Fix(
            f"Review: {ref} still holds despite {finding.cause}", ("review", ref, finding.cause)
        )
    elif finding.rule == "uncited-prior-art":
        yield Fix(f"Cite {finding.items[0]} in {ref}", ("cite", ref, finding.items[0]))


def operation_for(action: str, subject: str, detail: str) -> Operation[Any]:
    operations: dict[str, Operation[Any]] = {
        "date": Set(f"{subject}.date", today(), (), ()),
        "correct": RecordEdits(
            detail, _REASON_TO_COME * bool(detail), chosen=lambda path: path == subject
        ),
        "review": AddReview(subject, detail, _REASON_TO_COME),
        "cite": Set(f"{subject}.cites", None, [detail], ()),
    }
    return operations[action]


def changes_by(session: Session, operation: Operation[Any]) -> Changes:
    work = Transaction(session.record, today())
    work.run(operation)
    work.commit(dry_run=True)
    texts = {path: decode(data) for path, data in work.files().items()}
    # All that the session had worked out has moved to the changed record.
    session.record = work.record.caught_up_with(session.record, {})
    return Changes(
        {path: text.replace(_REASON_TO_COME, '""') for path, text in texts.items()}, work.moves
    )
