"""silent-edit."""

import shlex
from collections.abc import Iterator

from record.engine.settingsfile import span_in_settings
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline, baseline_for
from record.history.committed import additions, revisions
from record.history.credit import unattributed
from record.history.guard import Breach, Edit
from record.history.revision import Revision
from record.history.settings import settings_edits
from record.model import ids
from record.model.findings import Finding, Span, finding_at, with_command
from record.model.kinds import CORRECTION
from record.model.places import Place
from record.store.files import SETTINGS
from record.store.git import Git

_MESSAGES = {
    Breach.CHANGED: "{} was changed, and no correction says what it was",
    Breach.LEARNED: "{} says more than it did, and needs a date, or that would appear in the past",
    Breach.FINISHED: "{} is no longer a draft, and needs a date for that, or it would be evidence in the past",
    Breach.REMOVED: "{} was committed and is now removed; it can be withdrawn, but must stay",
    Breach.REDATED: "{} was committed and may not change",
    Breach.UNDATED: "{} is new and has no `date`, so it would appear in the past",
    Breach.CORRECTION_ALTERED: "the committed correction {} was altered, though only its `why` may be",
    Breach.REVIEW_ALTERED: "a committed review in {} was removed or altered, though only its `why` may be",
    Breach.ALIAS_DROPPED: "{} has lost an alias, by which earlier links name it",
    Breach.CREDIT_ALTERED: "{} was committed and may not change",
    Breach.SIGNOFF_ALTERED: "a committed sign-off in {} was removed or altered",
}
_IN_A_MERGE = "the merge loses, alters or repoints what one side wrote in {}"
_NOT_UNAWARE = (
    "{} was written without sight of the other side's changes, and its `unaware_of` does not say so"
)
_ABOUT_THE_ENTRY = (
    Breach.FINISHED,
    Breach.REVIEW_ALTERED,
    Breach.SIGNOFF_ALTERED,
    Breach.ALIAS_DROPPED,
)


def silent_edits(record: Snapshot, git: Git, since: str | None) -> list[Finding]:
    baseline = baseline_for(record, git, since)
    found = [
        (revision, edit) for revision in revisions(record, baseline) for edit in revision.edits
    ]
    in_a_merge = any(revision.in_a_merge for revision, _ in found)
    command = "record merge" if in_a_merge else _mending_command([edit for _, edit in found], since)
    unsigned = _unattributed(record, baseline, command) if record.settings.contributors else ()
    edited = (_finding(record, git, revision, edit, command) for revision, edit in found)
    return [*edited, *unsigned, *_changed_settings(record, baseline)]


def asks_for_a_date(finding: Finding) -> bool:
    return finding.message.startswith(_MESSAGES[Breach.UNDATED].format(finding.id))


def _unattributed(record: Snapshot, baseline: Baseline, command: str) -> Iterator[Finding]:
    for added in additions(record, baseline):
        for which in unattributed(added):
            place = Place(which) if isinstance(which, str) else Place("", "reviews")
            ref = ids.within(added.entry.id, place.name)
            message = f"{'a review in ' * bool(place.field)}{ref} is new, and has no `by` to say who wrote it"
            span = record.file(record.files[added.path]).span(place)
            yield finding_at(
                span,
                "silent-edit",
                ref,
                added.path,
                with_command(message, command),
                command=command,
            )


def _changed_settings(record: Snapshot, baseline: Baseline) -> Iterator[Finding]:
    for path, fault in settings_edits(record, baseline):
        message = f"{fault}, since past days depend on that; put it back"
        yield finding_at(
            span_in_settings(record.root, path), "silent-edit", None, SETTINGS, message
        )


def _mending_command(edits: list[Edit], since: str | None) -> str:
    """One command mends them all."""
    is_changed = any(edit.breach is Breach.CHANGED for edit in edits)
    is_removed = any(
        edit.breach is Breach.REMOVED and edit.place.name[:1] != CORRECTION.letter for edit in edits
    )
    flags = [
        since and f"--since {shlex.quote(since)}",
        is_changed and "--kind error",
        (is_changed or is_removed) and '--why "…"',
    ]
    return " ".join(["record correct --from-diff", *(flag for flag in flags if flag)])


def _finding(record: Snapshot, git: Git, revision: Revision, edit: Edit, command: str) -> Finding:
    source, place = revision.source, edit.place
    entry = source.id if source else revision.old.id
    subject = entry if edit.breach in _ABOUT_THE_ENTRY else ids.within(entry, str(place))
    span = (
        record.file(source).span(Place() if edit.breach is Breach.REMOVED else place)
        if source
        else Span()
    )
    path = source.path if source else revision.committed.path
    if not revision.in_a_merge:
        message = _MESSAGES[edit.breach].format(subject)
    elif place.field == "unaware_of":
        message = _NOT_UNAWARE.format(ids.within(entry, place.name))
    else:
        message = _IN_A_MERGE.format(subject)
    if revision.in_a_merge and not git.merge_heads():
        message += ". Merge again on the branch, with the other branch's name after this command"
    message = with_command(message, command)
    return finding_at(
        span, "silent-edit", ids.within(entry, place.name), path, message, command=command
    )
