"""silent-edit, and future-date."""

import datetime
import shlex
from collections.abc import Iterator

from record.history.committed import Revision, revisions
from record.history.guard import Breach, Edit
from record.model import ids
from record.model.findings import Finding, Span, finding_at, with_command
from record.model.kinds import CORRECTION
from record.model.places import Place
from record.rules.fault import Fault
from record.workspace.git import Git
from record.workspace.snapshot import Snapshot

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
}
_ABOUT_THE_ENTRY = (Breach.FINISHED, Breach.REVIEW_ALTERED, Breach.ALIAS_DROPPED)


def silent_edits(record: Snapshot, git: Git, since: str | None) -> list[Finding]:
    found = [(revision, edit) for revision in revisions(record, git, since) for edit in revision.edits]
    command = _mending_command([edit for _, edit in found], since)
    return [_finding(record, revision, edit, command) for revision, edit in found]


def future_dates(record: Snapshot) -> Iterator[Fault]:
    """Tomorrow is today somewhere."""
    tomorrow = (datetime.date.today() + datetime.timedelta(days=1)).isoformat()
    for outline in (one for one in record.outlines.values() if one.latest > tomorrow):
        dates = {name: item.date for name, item in outline.items.items() if item.date != outline.date}
        for name, date in {"": outline.date, **dates}.items():
            if date > tomorrow:
                ref = ids.within(outline.id, name)
                message = with_command(f"{ref} is dated {date}, in the future", f"record set {ref}.date DATE")
                yield Fault("future-date", ref, message, "date")
        for date in {review.date for review in outline.reviews if review.date > tomorrow}:
            yield Fault("future-date", outline.id, f"a review is dated {date}, in the future; mend it", "reviews", date)


def _mending_command(edits: list[Edit], since: str | None) -> str:
    """One command mends them all."""
    is_changed = any(edit.breach is Breach.CHANGED for edit in edits)
    is_removed = any(edit.breach is Breach.REMOVED and edit.place.name[:1] != CORRECTION.letter for edit in edits)
    flags = [
        since and f"--since {shlex.quote(since)}",
        is_changed and "--kind error",
        (is_changed or is_removed) and '--why "…"',
    ]
    return " ".join(["record correct --from-diff", *(flag for flag in flags if flag)])


def _finding(record: Snapshot, revision: Revision, edit: Edit, command: str) -> Finding:
    source, place = revision.source, edit.place
    entry = source.outline.id if source else revision.old.id
    subject = entry if edit.breach in _ABOUT_THE_ENTRY else ids.within(entry, str(place))
    span = record.file(source).span(Place() if edit.breach is Breach.REMOVED else place) if source else Span()
    path = source.path if source else revision.committed.path
    message = with_command(_MESSAGES[edit.breach].format(subject), command)
    return finding_at(span, "silent-edit", ids.within(entry, place.name), path, message, command=command)
