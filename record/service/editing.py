"""The writes that add to entries or change what they say: new, set, correct, remove and so on.

Where an operation already holds all that a write needs, it is the request.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from record.analysis.authorship import unsigned_corrections
from record.analysis.proposals import is_proposed
from record.analysis.staleness import all_stale, stale_since
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import UsageError, argument
from record.operations.correct import Correct
from record.operations.new import New
from record.operations.remove import Remove, Removed
from record.operations.review import AddReview, Reviewed
from record.operations.set import Set
from record.operations.signoff import Signed, SignOff
from record.operations.transaction import Operation
from record.operations.values import TextOrJsonList
from record.rules.stale import advice_on
from record.service import gonestale
from record.service.core import Service
from record.service.gonestale import GoneStale
from record.service.paths import chosen_paths
from record.service.transactions import WriteOptions, Written, open_transaction, receipt_of, write
from record.store.git import Git
from record.syntax.emit import flow
from record.text.plain import as_list, as_text

if TYPE_CHECKING:
    from record.views.contract import ChangeView

# The operations that front ends make as requests, and a kind of value that they may give.
__all__ = ["AddReview", "Correct", "New", "Remove", "Set", "SignOff", "TextOrJsonList"]

T = TypeVar("T")


class Added(msgspec.Struct, frozen=True):
    id: str
    path: str
    # The challenges from which it is stale already.
    stale_since: list[str]
    # What to do about the first of those.
    advice: str
    # What it has made stale, if it is itself a challenge.
    gone_stale: list[GoneStale]
    # An agent wrote it and it would lift a challenge, so it waits for a person.
    is_proposed: bool
    # It is a new entry, which counts for nothing until it is made ready.
    is_a_draft: bool


def add_new(service: Service, request: New, options: WriteOptions) -> Written[Added]:
    written, record = write(service, request, options)
    created = written.outcome
    causes = stale_since(record, created.id)
    advice = ""
    if causes:
        advice = advice_on(record, causes[0], ids.entry_of(created.id))
    added = Added(
        id=created.id,
        path=created.path,
        stale_since=causes,
        advice=advice,
        gone_stale=gonestale.stale_from(record, created.id),
        is_proposed=is_proposed(record, created.id),
        is_a_draft=created.id in record.outlines and record.outlines[created.id].draft,
    )
    data = {"id": added.id, "path": added.path, "stale": gonestale.as_json(added.gone_stale)}
    return Written(added, written.receipt, data)


class Removal(msgspec.Struct, frozen=True):
    removed: Removed
    # Removing a withdrawal or a reinstatement brings back the challenge that it had lifted.
    gone_stale: list[GoneStale]


def remove(service: Service, request: Remove, options: WriteOptions) -> Written[Removal]:
    written, _, gone_stale = _write_watching_staleness(service, request, options)
    data = {**written.outcome._asdict(), "stale": gonestale.as_json(gone_stale)}
    return Written(Removal(written.outcome, gone_stale), written.receipt, data)


def _write_watching_staleness(
    service: Service, operation: Operation[T], options: WriteOptions
) -> tuple[Written[T], Snapshot, list[GoneStale]]:
    with open_transaction(service, options) as opened:
        stale_before = all_stale(opened.record)
        outcome = opened.run(operation)
    written = Written(outcome, receipt_of(opened, options))
    return written, opened.record, gonestale.newly_stale(opened.record, stale_before)


class FieldSet(msgspec.Struct, frozen=True):
    id: str
    field: str
    # False if the field already had that value.
    has_changed: bool


def set_field(service: Service, request: Set, options: WriteOptions) -> Written[FieldSet]:
    written, _ = write(service, request, options)
    has_changed = bool(written.receipt.files)
    outcome = FieldSet(written.outcome.id, written.outcome.field, has_changed)
    return Written(outcome, written.receipt, {"id": outcome.id, "field": outcome.field})


def set_request(target: str, value: Any, *, add: Any, remove: Any) -> Set:
    """From a program's values. `add` and `remove` take one value, several, or True for `value`."""
    is_list_change = add is True or remove is True
    if add is True:
        add = value
    if remove is True:
        remove = value
    if is_list_change:
        value = None
    return Set(target, value, as_list(add or ()), as_list(remove or ()))


def correct_request(
    target: str, *, kind: str, why: str, was: Any, now: Any, add: Any, remove: Any, source: str
) -> Correct:
    """From a program's values, which may be of any type that a field holds."""
    return Correct(
        target=target,
        kind=kind.lower(),
        why=why,
        was=_as_typed(was),
        now=_as_typed(now),
        source=source or "",
        add=as_list(add or ()),
        remove=as_list(remove or ()),
    )


def _as_typed(value: Any) -> str | None:
    """The value as a person would type it after a flag."""
    if value is None:
        return None
    if isinstance(value, list | tuple | dict):
        return flow(value)
    return as_text(value)


class MakeCorrections(msgspec.Struct, frozen=True, kw_only=True):
    """Either one correction that is spelled out, or those that edits made by hand call for."""

    # The place to correct. With `from_diff`, any files and folders to which to keep.
    targets: Sequence[str] = ()
    kind: str = ""
    why: str = ""
    source: str = ""
    was: str | None = None
    now: str | None = None
    add: Sequence[str] = ()
    remove: Sequence[str] = ()
    from_diff: bool = False
    # With `from_diff`, the commit to compare with in place of the last.
    since: str | None = None

    def __post_init__(self) -> None:
        states_a_change = self.was is not None or self.now is not None or self.add or self.remove
        if self.from_diff and states_a_change:
            raise UsageError(
                f"{argument('from_diff')} finds the changes itself; leave out {argument('was')}, "
                f"{argument('now')}, {argument('add')} and {argument('remove')}",
                field="from_diff",
            )
        if not self.from_diff and (field := self._field_at_fault()):
            raise UsageError(
                'write `record correct ID.PLACE --kind KIND --why "…"`, or use --from-diff',
                field=field,
            )

    def _field_at_fault(self) -> str:
        """The field that keeps this from being one whole correction, if any does."""
        if len(self.targets) != 1:
            return "targets"
        # Whether a kind is needed depends on the target, which only the operation can see.
        if not self.why.strip():
            return "why" if self.kind else "kind"
        if self.since:
            return "since"
        return ""


class Correction(msgspec.Struct, frozen=True):
    id: str
    change: "ChangeView"


class Corrections(msgspec.Struct, frozen=True):
    made: list[Correction]
    # What was dated or put back, in words.
    mended: list[str]
    # The files whose edits could not be looked at, because they have errors.
    unread: list[str]
    gone_stale: list[GoneStale]

    def as_json(self) -> dict[str, Any]:
        return {
            "corrections": [correction.id for correction in self.made],
            "mended": self.mended,
            "stale": gonestale.as_json(self.gone_stale),
        }


def correct(
    service: Service, request: MakeCorrections, options: WriteOptions
) -> Written[Corrections]:
    if request.from_diff:
        return _record_edits(service, request, options)
    operation = Correct(
        target=request.targets[0],
        kind=request.kind,
        why=request.why,
        was=request.was,
        now=request.now,
        source=request.source,
        add=request.add,
        remove=request.remove,
    )
    written, record, gone_stale = _write_watching_staleness(service, operation, options)
    made = [_correction(record, ref) for ref in written.outcome.corrections]
    corrections = Corrections(made, written.outcome.mended, unread=[], gone_stale=gone_stale)
    return Written(corrections, written.receipt, corrections.as_json())


def _record_edits(
    service: Service, request: MakeCorrections, options: WriteOptions
) -> Written[Corrections]:
    # This brings in the whole guard, which no other write here needs.
    from record.operations.handedits import RecordEdits

    def was_committed(path: str) -> bool:
        git = Git(service.root)
        return path in git.tree(git.commit(request.since or "HEAD"))

    paths = chosen_paths(map(Path, request.targets), service.root, is_known=was_committed)
    operation = RecordEdits(request.kind, request.why, request.source, request.since, paths=paths)
    written, record, gone_stale = _write_watching_staleness(service, operation, options)
    made = [_correction(record, ref) for ref in written.outcome.corrections]
    damaged = [path for path, source in record.files.items() if source.outline.damaged]
    unread = [path for path in damaged if operation.covers(path)]
    corrections = Corrections(made, written.outcome.mended, unread, gone_stale)
    return Written(corrections, written.receipt, corrections.as_json())


def _correction(record: Snapshot, correction: str) -> Correction:
    # No other write here needs the views.
    from record.views.changes import change_view

    return Correction(correction, change_view(record, correction))


def review(service: Service, request: AddReview, options: WriteOptions) -> Written[Reviewed]:
    written, _ = write(service, request, options)
    reviewed = written.outcome
    data = {
        "id": reviewed.id,
        "of": reviewed.of,
        "stale": reviewed.stale,
        "proposed": reviewed.is_proposed,
    }
    return Written(reviewed, written.receipt, data)


class SignedOff(msgspec.Struct, frozen=True):
    by: str
    signed: Signed
    # For each thing that stays unchecked, the proposed corrections on which it still waits.
    waiting_on: dict[str, list[str]]


def sign_off(service: Service, request: SignOff, options: WriteOptions) -> Written[SignedOff]:
    with open_transaction(service, options) as opened:
        signed = opened.run(request)
    waiting_on = {ref: list(unsigned_corrections(opened.record, ref)) for ref in signed.unchecked}
    outcome = SignedOff(opened.by, signed, waiting_on)
    data = {
        "signed": signed.signed,
        "accepted": signed.accepted,
        "unchecked": list(dict.fromkeys([*signed.unchecked, *signed.passed_over])),
    }
    return Written(outcome, receipt_of(opened, options), data)
