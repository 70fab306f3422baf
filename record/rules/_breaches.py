"""The words and the fixes for each kind of silent edit."""

from collections.abc import Iterator
from typing import Any

from record.engine.settingsfile import span_in_settings
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline, baseline_for
from record.history.committed import additions, revisions
from record.history.credit import unattributed
from record.history.guard import Breach, Edit
from record.history.revision import Revision
from record.history.settings import settings_edits
from record.model import ids
from record.model.findings import BulkFix, Span
from record.model.fixes import REASON, Fix, with_fix
from record.model.kinds import CORRECTION
from record.model.places import WHOLE_ENTRY, Place
from record.rules.fault import Fault
from record.rules.silent import SILENT_EDIT, Commit
from record.store.files import SETTINGS

# In each, {} stands for what was edited.
_MESSAGES = {
    Breach.CHANGED: "{} was changed, and no correction says what it was",
    Breach.LEARNED: "{} says more than it did, and needs a date, or that would appear in the past",
    Breach.FINISHED: (
        "{} is no longer a draft, and needs a date for that, or it would be evidence in the past"
    ),
    Breach.REMOVED: "{} was committed and is now removed; it can be withdrawn, but must stay",
    Breach.REDATED: "{} was committed and may not change",
    Breach.UNDATED: "{} is new and has no `date`, so it would appear in the past",
    Breach.CORRECTION_ALTERED: (
        "the committed correction {} was altered, though only its `why` may be"
    ),
    Breach.REVIEW_ALTERED: (
        "a committed review in {} was removed or altered, though only its `why` may be"
    ),
    Breach.ALIAS_DROPPED: "{} has lost an alias, by which earlier links name it",
    Breach.CREDIT_ALTERED: "{} was committed and may not change",
    Breach.SIGNOFF_ALTERED: "a committed sign-off in {} was removed or altered",
}
# The messages of these name the entry, and not the field that was edited.
_ABOUT_THE_ENTRY = (
    Breach.FINISHED,
    Breach.REVIEW_ALTERED,
    Breach.SIGNOFF_ALTERED,
    Breach.ALIAS_DROPPED,
)
# The kinds of correction that can record an edit, and what each means.
_CORRECTION_KINDS = {
    "error": "it was wrong",
    "update": "more is known now",
    "clarification": "it is clearer",
    "wording": "a slip of the pen",
}


def breaches(record: Snapshot, commit: Commit) -> Iterator[Fault]:
    baseline = baseline_for(record, commit.git, commit.since, today=commit.today)
    edited = [revision for revision in revisions(record, baseline) if revision.edits]
    fix_for_all = _fix_for_all(edited, commit.since)
    for revision in edited:
        for edit in revision.edits:
            fault = _fault_of_edit(record, revision, edit)
            if edit.breach is Breach.UNDATED and fix_for_all.operation != "Merge":
                fixes = [_dating(fault.id, commit.today)]
            else:
                fixes = _fixes_for_file(fault.path, fix_for_all)
            yield _in_batch(fault, fix_for_all, fixes)
    if record.settings.contributors:
        for fault in _unattributed(record, baseline):
            yield _in_batch(fault, fix_for_all, _fixes_for_file(fault.path, fix_for_all))
    yield from _changed_settings(record, baseline)


def _fault_of_edit(record: Snapshot, revision: Revision, edit: Edit) -> Fault:
    source = revision.source
    if source:
        entry = source.id
        path = source.path
        # What is removed has no position, so the finding points at its entry.
        shown = Place() if edit.breach is Breach.REMOVED else edit.place
        span = record.file(source).span(shown)
    else:
        entry = revision.old.id
        path = revision.committed.path
        span = Span()
    if revision.in_a_merge:
        message = _told_of_a_merge(entry, edit)
    else:
        message = _MESSAGES[edit.breach].format(_what_was_edited(entry, edit))
    ref = ids.within(entry, edit.place.name)
    return Fault(SILENT_EDIT.name, ref, message, field=edit.place.field, path=path, span=span)


def _what_was_edited(entry: str, edit: Edit) -> str:
    if edit.breach in _ABOUT_THE_ENTRY:
        return entry
    return ids.within(entry, str(edit.place))


def _told_of_a_merge(entry: str, edit: Edit) -> str:
    if edit.place.field == "unaware_of":
        return (
            f"{ids.within(entry, edit.place.name)} was written without sight of the other side's "
            "changes, and its `unaware_of` does not say so"
        )
    if edit.breach is Breach.REMOVED and edit.place == WHOLE_ENTRY:
        return f"{entry} is lost, though one side wrote it or names it"
    edited = _what_was_edited(entry, edit)
    return f"the merge loses, alters or repoints what one side wrote in {edited}"


def _unattributed(record: Snapshot, baseline: Baseline) -> Iterator[Fault]:
    for addition in additions(record, baseline):
        for name_or_review in unattributed(addition):
            if isinstance(name_or_review, str):
                place = Place(name_or_review)
                ref = ids.within(addition.entry.id, place.name)
                what = ref
            else:
                place = Place("", "reviews")
                ref = addition.entry.id
                what = f"a review in {ref}"
            message = f"{what} is new, and has no `by` to say who wrote it"
            span = record.file(record.files[addition.path]).span(place)
            yield Fault(SILENT_EDIT.name, ref, message, field="by", path=addition.path, span=span)


def _changed_settings(record: Snapshot, baseline: Baseline) -> Iterator[Fault]:
    for keys, what_changed in settings_edits(record, baseline):
        message = f"{what_changed}, since past days depend on that; put it back"
        span = span_in_settings(record.root, keys)
        yield Fault(SILENT_EDIT.name, "", message, path=SETTINGS, span=span)


def _in_batch(fault: Fault, fix_for_all: Fix, own_fixes: list[Fix]) -> Fault:
    return fault._replace(
        message=with_fix(fault.message, fix_for_all),
        batch=BulkFix(fix_for_all, problem=fault.message),
        fixes=tuple(own_fixes),
    )


def _fix_for_all(edited: list[Revision], since: str | None) -> Fix:
    """The one operation that mends every silent edit."""
    if any(revision.in_a_merge and not revision.merge_is_over for revision in edited):
        return Fix("Merge", "Merge again, keeping what each side wrote")
    arguments: dict[str, Any] = {}
    needs = {}
    if since:
        arguments["since"] = since
    for revision in edited:
        for edit in revision.edits:
            if edit.breach is Breach.CHANGED:
                arguments["kind"] = "error"
            if _needs_a_reason(revision, edit):
                needs["why"] = REASON
    return Fix("RecordEdits", "Record every edit", arguments, needs)


def _needs_a_reason(revision: Revision, edit: Edit) -> bool:
    """A change becomes a correction, and a removal a withdrawal.

    A correction is just put back, and so is whatever a merge lost.
    """
    if edit.breach is Breach.REMOVED:
        return not (revision.in_a_merge or edit.place.name.startswith(CORRECTION.letter))
    return edit.breach is Breach.CHANGED


def _fixes_for_file(path: str, fix_for_all: Fix) -> list[Fix]:
    """The fix for all, narrowed to one file, once for each kind of correction that it may make."""
    if fix_for_all.operation == "Merge":
        return [fix_for_all]
    arguments = {**fix_for_all.arguments, "paths": [path]}
    if not fix_for_all.needs:
        return [Fix("RecordEdits", "Record this as added today", arguments)]
    fixes = []
    for kind, meaning in _CORRECTION_KINDS.items():
        title = f"Record this edit as a correction: {meaning}"
        fixes.append(Fix("RecordEdits", title, {**arguments, "kind": kind}, fix_for_all.needs))
    return fixes


def _dating(ref: str, today: str) -> Fix:
    return Fix("Set", f"Date {ids.name_of(ref)} today", {"target": f"{ref}.date", "value": today})
