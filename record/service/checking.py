"""Checking the record or a manuscript, and explaining the rules.

The hook runs `validate`, and loading modules is most of its time. So whatever only some requests
need is imported where it is used.
"""

import glob
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from record.engine.lines import lines_at
from record.engine.loader import load_tree
from record.engine.naming import find
from record.engine.settingsfile import read_settings, settings_bytes
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError, UsageError, argument
from record.model.findings import Finding, in_order
from record.model.kinds import ROW
from record.model.settings import Settings
from record.rules.plainfixes import PlainFixes
from record.rules.run import commit_findings, findings, other_file_findings
from record.rules.soundness import save_with_common_tables
from record.service.arguments import NOT_ON_TOOL, Argument
from record.service.core import Service, unsound_because
from record.service.paths import chosen_paths, is_under
from record.store.files import find_root, is_record_file
from record.store.git import Git
from record.text.plain import did_you_mean


class Validate(msgspec.Struct, frozen=True, kw_only=True):
    # The whole record is checked all the same.
    paths: Annotated[
        Sequence[Path],
        Argument("Report only on these files or folders.", is_positional=True),
        NOT_ON_TOOL,
    ] = ()
    strict: Annotated[bool, Argument("Fail on warnings too."), NOT_ON_TOOL] = False
    staged: Annotated[
        bool, Argument("Judge git's index, and look for silent edits."), NOT_ON_TOOL
    ] = False
    since: Annotated[
        str | None, Argument("Look for silent edits since this commit.", metavar="REV"), NOT_ON_TOOL
    ] = None

    @property
    def judges_a_commit(self) -> bool:
        return self.staged or bool(self.since)

    @property
    def folder(self) -> Path:
        """Where to look for the record. A path that is given may lie in another one."""
        if not self.paths or not self.paths[0].exists():
            return Path()
        first = self.paths[0]
        folder = first if first.is_dir() else first.parent
        return Path(os.path.abspath(folder))


class CheckManuscript(msgspec.Struct, frozen=True, kw_only=True):
    file: Path
    # Only these rows.
    rows: Sequence[str] = ()
    # Also report what has changed from this day on.
    since: str | None = None
    strict: bool = False


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """What a check found."""

    findings: list[Finding]
    # How many entries, or how many of a manuscript's citations, were checked.
    checked: int
    failed: bool
    # Errors stop a commit. The user then needs to see those alone, and how to mend them.
    refuses_commit: bool = False
    record: Snapshot

    def json(self) -> dict[str, Any]:
        return {"findings": [finding.as_json() for finding in self.findings]}

    def source_lines(self) -> Callable[[Finding], str]:
        """Gives the line of text at which each finding stands."""
        return lines_at(self.record, self.findings)

    def causes(self) -> dict[str, str]:
        """A few words on each challenge that a finding may name as its cause."""
        from record.analysis.challenges import all_challenges

        if not self.findings:
            return {}
        return {challenge.id: challenge.describe() for challenge in all_challenges(self.record)}

    def rules(self) -> dict[str, tuple[str, str]]:
        """The summary and the reason of each rule that a finding may name."""
        from record.rules.catalogue import all_rules
        from record.rules.explanations import own_rules

        rules = [*all_rules(), *own_rules(self.record.settings)]
        return {rule.name: (rule.summary, rule.why) for rule in rules}

    def repository_prefix(self) -> str:
        """The path from the top of git's repository to where the findings' paths start."""
        return Git(self.record.root).prefix

    def unsound_because(self) -> list[Finding]:
        return unsound_because(self.record)


def validate(service: Service, request: Validate) -> Report:
    if request.judges_a_commit:
        record, reported = _check_commit(service, request)
    else:
        record = service.current(for_a_check=True)
        reported = findings(record)
    other_files = [*record.settings.mentions_in, *_other_files_asked_for(request, service.root)]
    if other_files:
        staged_in = Git(service.root) if request.staged else None
        in_other_files = other_file_findings(record, other_files, staged_in=staged_in)
        reported = in_order([*reported, *in_other_files])
    save_with_common_tables(record)
    # What is staged is about to be committed, and may have a past by the time that a fix is run.
    if not request.staged:
        plain_fixes = PlainFixes(record, service.today())
        reported = [plain_fixes.in_finding(finding) for finding in reported]

    checked = len(record.files)
    if request.paths:
        known = {*record.files, *(finding.path for finding in reported)}
        chosen = chosen_paths(request.paths, service.root, is_known=known.__contains__)
        checked = sum(is_under(path, chosen) for path in record.files)
        reported = [finding for finding in reported if is_under(finding.path, chosen)]

    failed = _fails(reported, strict=request.strict)
    return Report(
        findings=reported,
        checked=checked,
        failed=failed,
        refuses_commit=failed and request.judges_a_commit and not request.strict,
        record=record,
    )


def _other_files_asked_for(request: Validate, root: Path) -> list[str]:
    """As globs. A file that is named is checked, even if `mentions_in` does not cover it."""
    files = [path for path in request.paths if path.is_file()]
    paths = chosen_paths(files, root, is_known=lambda _: False)
    return [glob.escape(path) for path in paths if not is_record_file(path)]


def _check_commit(service: Service, request: Validate) -> tuple[Snapshot, list[Finding]]:
    """The record that would be committed, and its findings with the silent edits among them."""
    git = Git(service.root).require(argument("staged" if request.staged else "since"))
    if request.staged:
        record = load_tree(git, git.index(), is_staged=True)
    else:
        record = service.current(for_a_check=True)
    today = service.today()
    from_rules = findings(record, today=today)
    if request.staged:
        git.refuse_filtered(_damaged_files(record, from_rules))
    from_guard = commit_findings(record, git, request.since, today=today)
    return record, in_order([*from_rules, *from_guard])


def _damaged_files(record: Snapshot, reported: list[Finding]) -> dict[str, str]:
    """The digest of each, by path."""
    damaged = {}
    for finding in reported:
        source = record.files.get(finding.path)
        if source and source.outline.damaged:
            damaged[source.path] = source.digest
    return damaged


def check_manuscript(service: Service, request: CheckManuscript) -> Report:
    from record.manuscript import check

    record = service.current()
    if not request.file.is_file():
        raise UsageError(f"there is no file {request.file}", field="file")
    rows = [find(record, row, ROW, field="rows") for row in request.rows]
    reported, cited = check.check_manuscript(record, request.file, rows, since=request.since or "")
    failed = _fails(reported, strict=request.strict)
    return Report(findings=reported, checked=cited, failed=failed, record=record)


def _fails(reported: list[Finding], *, strict: bool) -> bool:
    return any(strict or finding.severity == "error" for finding in reported)


class ExplainedRule(msgspec.Struct, frozen=True):
    name: str
    # Its severity, unless record.yaml says otherwise.
    default: str
    summary: str
    why: str
    # All that `record explain --format json` says of it.
    data: dict[str, Any]
    # In Markdown, with an example and its fix.
    explanation: str


def explain(name: str | None = None) -> list[ExplainedRule]:
    """The rule of that name, or all that are built in.

    It needs no record. If there is one here, the name may also be that of a pattern that warns.
    """
    from record.rules.catalogue import all_rules
    from record.rules.explanations import as_json, explanation, own_rules

    rules = {rule.name: rule for rule in all_rules()}
    if name and name.lower() not in rules:
        rules |= {rule.name: rule for rule in own_rules(_settings_here())}
    if not name:
        chosen = list(rules.values())
    elif name.lower() in rules:
        chosen = [rules[name.lower()]]
    else:
        advice = did_you_mean(name, list(rules))
        raise UsageError(f"“{name}” is not a rule; {advice}", field="rule")
    return [
        ExplainedRule(
            name=rule.name,
            default=rule.severity,
            summary=rule.summary,
            why=rule.why,
            data=as_json(rule),
            explanation=explanation(rule),
        )
        for rule in chosen
    ]


def _settings_here() -> Settings:
    try:
        root = find_root(Path())
    except RecordError:
        return Settings()
    settings, _, _ = read_settings(settings_bytes(root))
    return settings
