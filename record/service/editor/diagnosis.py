"""The findings that an editor is shown."""

from record.manuscript.check import check_manuscript
from record.manuscript.citations import MANUSCRIPTS
from record.model.errors import RecordError
from record.model.findings import Finding, Span, finding_at
from record.rules.catalogue import Rule
from record.rules.citing import MISSING_INPUT, NO_CITATIONS
from record.rules.run import commit_findings, findings
from record.rules.silent import SILENT_EDIT
from record.service.live import LiveRecord
from record.store.files import SETTINGS, is_entry_path
from record.store.git import Git


def quick_findings(live: LiveRecord) -> list[Finding]:
    """Those of the record's own rules, which are quick enough to follow each keystroke."""
    return findings(live.snapshot, today=live.today())


def slow_findings(live: LiveRecord) -> list[Finding]:
    """Those that need git, or the files of an open manuscript."""
    slow = _silent_edits(live)
    manuscripts = [path for path in live.unsaved if path.lower().endswith(MANUSCRIPTS)]
    unsaved = {str((live.root / path).resolve()): live.unsaved[path] for path in manuscripts}
    for path in manuscripts:
        slow += _of_manuscript(live, path, unsaved)
    return slow


def _silent_edits(live: LiveRecord) -> list[Finding]:
    git = Git(live.root)
    if not git.seems_to_exist:
        # Outside a repository nothing is committed, so no edit is silent.
        return []
    try:
        git.require("the editor")
        return commit_findings(live.snapshot, git, since=None, today=live.today())
    except RecordError as error:
        return [_not_checked(SILENT_EDIT, SETTINGS, error)]


def _of_manuscript(live: LiveRecord, path: str, unsaved: dict[str, str]) -> list[Finding]:
    try:
        reported, keys_cited = check_manuscript(live.snapshot, live.root / path, [], unsaved)
    except RecordError as error:
        return [_not_checked(MISSING_INPUT, path, error)]
    # An open file may be a README or one chapter, which need cite nothing, let alone all prior art.
    reported = [finding for finding in reported if finding.rule != NO_CITATIONS.name]
    is_a_chapter = path.endswith(".tex") and "\\documentclass" not in live.unsaved[path]
    if is_a_chapter or not keys_cited:
        return [finding for finding in reported if not is_entry_path(finding.path)]
    return reported


def _not_checked(rule: Rule, path: str, error: RecordError) -> Finding:
    message = f"this could not be checked: {error}"
    return finding_at(Span(), rule.name, None, path, message, severity="warning")
