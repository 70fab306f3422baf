"""silent-edit."""

from collections.abc import Iterator

from record.history.committed import Revision, revisions
from record.history.guard import Edit
from record.model.findings import Finding, Span, finding_at
from record.model.places import Place
from record.workspace.git import Git
from record.workspace.snapshot import Snapshot

_RESTORE = "run `record correct --from-diff` to put it back"
_RECORD = 'run `record correct --from-diff --kind KIND --why "…"`'
_MESSAGES = {
    "changed": "{} was changed with no correction that undoes the change; " + _RECORD,
    "removed": "{} was committed and is now removed; to keep it as withdrawn, " + _RECORD,
    "redated": "{} was committed and may not change; " + _RESTORE,
    "rewritten": "the committed correction {} was altered, though only its `why` may be; " + _RESTORE,
    "undated": "{} is new and has no `date`, so it would appear in the past; run `record correct --from-diff`",
}


def silent_edits(record: Snapshot, git: Git, since: str | None) -> Iterator[Finding]:
    for revision in revisions(record, git, since):
        for edit in revision.edits:
            yield _finding(record, revision, edit)


def _finding(record: Snapshot, revision: Revision, edit: Edit) -> Finding:
    source, place = revision.source, edit.place
    entry = source.outline.id if source else revision.old.id
    if place.field == "reviews":
        place, subject = Place("", "reviews"), f"the date of a review in {entry}"
    else:
        subject = f"{entry}.{place}".rstrip(".")
    span = record.file(source).span(place) if source else Span()
    at_fault = f"{entry}.{place.name}".rstrip(".")
    path = source.path if source else revision.old_path
    return finding_at(span, "silent-edit", at_fault, path, _MESSAGES[edit.kind].format(subject))
