"""What is uncommitted, and committing it."""

from itertools import islice

import msgspec

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.rules.run import commit_findings, findings
from record.service.desk.session import Desk
from record.service.desk.wording import name_of
from record.store.files import SETTINGS, is_entry_path
from record.store.gitcommit import CommitRefusedError, Committer

# All that `init` and the desk write. A manuscript in the same repository is the user's to commit.
_OWN_PATHS = ["notes", SETTINGS, "schemas", ".gitignore", ".vscode/settings.json"]
# In these folders the user may keep files of their own too.
_OWN_ENDINGS = {"notes": "/.gitkeep", "schemas": ".schema.json"}
_MOST_LISTED = 30
_MOST_ERRORS_LISTED = 5


class ChangedThing(msgspec.Struct, frozen=True):
    # New, changed or removed.
    how: str
    name: str


class Uncommitted(msgspec.Struct, frozen=True):
    count: int
    # The first few of those.
    things: list[ChangedThing]
    # A message to start from.
    suggestion: str


class Commit(msgspec.Struct, frozen=True):
    message: str


class Committed(msgspec.Struct, frozen=True):
    # What git printed, if it refused.
    refused_with: str | None = None


def uncommitted(desk: Desk) -> Uncommitted | None:
    """None outside a git repository. Git is asked without the lock, since it may be slow."""
    git = Committer(desk.root)
    if not git.exists or not desk.has_record:
        return None
    changes = _own_changes(git)
    entries = {path: how for path, how in changes.items() if is_entry_path(path)}
    with desk.service.lock:
        record = desk.current()
        listed = islice(entries.items(), _MOST_LISTED)
        things = [ChangedThing(how, _name_of_file(record, path)) for path, how in listed]
    count = len(entries)
    if len(changes) > len(entries):
        things.append(ChangedThing("changed", "the record's settings"))
        count += 1
    is_one_act = count == 1 and desk.acts
    suggestion = desk.acts[-1].label if is_one_act else "Update the record"
    return Uncommitted(count, things, suggestion)


def commit(desk: Desk, request: Commit) -> Committed:
    git = Committer(desk.root).require("committing")
    paths = list(_own_changes(git))
    if not paths:
        raise RecordError("there is nothing to commit")
    if not request.message.strip():
        raise RecordError("say what was done", field="message")
    _refuse_errors(desk, git)
    try:
        git.commit_only(paths, request.message.replace("\0", ""))
    except CommitRefusedError as refusal:
        return Committed(refused_with=refusal.output)
    desk.announce_change()
    return Committed()


def _own_changes(git: Committer) -> dict[str, str]:
    changes = git.uncommitted(_OWN_PATHS)
    return {path: how for path, how in changes.items() if _is_own(path)}


def _is_own(path: str) -> bool:
    """A diary or a PDF that lies among the entries must not be committed unseen."""
    folder = path.partition("/")[0]
    if folder not in _OWN_ENDINGS:
        return True
    return is_entry_path(path) or path.endswith(_OWN_ENDINGS[folder])


def _refuse_errors(desk: Desk, git: Committer) -> None:
    """These are the hook's own checks. It may not be installed, and it speaks in ids."""
    record = desk.current()
    today = desk.service.today()
    found = [*findings(record, today=today), *commit_findings(record, git, None, today=today)]
    problems = [finding.message for finding in found if finding.severity == "error"]
    if problems:
        lines = ["nothing was committed, since this must be mended first:"]
        raise RecordError("\n".join(lines + problems[:_MOST_ERRORS_LISTED]))


def _name_of_file(record: Snapshot, path: str) -> str:
    source = record.files.get(path)
    if not source or not source.id:
        return "an entry"
    return name_of(record, source.id)
