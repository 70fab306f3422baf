"""One editor's session with a record: all that a language server needs to ask."""

from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

import tenacity

from record.model.errors import RecordError, UsageError
from record.model.findings import Finding
from record.model.fixes import Fix
from record.rules.plainfixes import PlainFixes
from record.service.editor import changes, completion, diagnosis, navigation
from record.service.editor.changes import Changes, QuickFix
from record.service.editor.completion import Completion
from record.service.editor.cursor import Cursor, cited_at, ref_at
from record.service.editor.navigation import Location, Symbol
from record.service.editor.positions import EditorPositions
from record.service.live import LiveRecord
from record.store.files import is_entry_path

T = TypeVar("T")


class Session:
    """Paths are from the record's root."""

    def __init__(self, live: LiveRecord) -> None:
        self.live = live
        # By path, as `diagnose` last gave them.
        self.findings: dict[str, list[Finding]] = {}
        self._slow_findings: list[Finding] = []

    @classmethod
    def open(cls, root: Path) -> Self:
        live = LiveRecord(root)
        _load(live)
        return cls(live)

    def retrying(self, job: Callable[[], T]) -> T:
        """Runs a job, and again if it fails: a file may have changed on disk, unnoticed so far."""
        try:
            return job()
        except RecordError:
            self.live.follow_disk()
            return job()

    def diagnose(self) -> list[str]:
        """Updates `findings`, but for the slow ones, and gives the paths where they changed."""
        quick_findings = diagnosis.quick_findings(self.live)
        before = self.findings
        self.findings = {}
        for finding in dict.fromkeys([*quick_findings, *self._slow_findings]):
            self.findings.setdefault(finding.path, []).append(finding)
        paths = sorted(before.keys() | self.findings.keys())
        return [path for path in paths if before.get(path) != self.findings.get(path)]

    def run_slow_checks(self) -> None:
        """What they find is in `findings` after the next `diagnose`."""
        self._slow_findings = diagnosis.slow_findings(self.live)

    def complete(self, cursor: Cursor) -> Completion:
        if is_entry_path(cursor.path):
            return completion.in_an_entry(self.live.snapshot, cursor)
        return completion.in_a_manuscript(self.live.snapshot, cursor)

    def describe(self, cursor: Cursor) -> str | None:
        ref = self._ref_at(cursor)
        if not ref:
            return None
        return navigation.described(self.live.snapshot, ref)

    def definition(self, cursor: Cursor) -> Location | None:
        ref = self._ref_at(cursor)
        if not ref:
            return None
        return navigation.definition(self.live, ref)

    def references(self, cursor: Cursor, *, with_definition: bool) -> list[Location]:
        ref = self._ref_at(cursor)
        if not ref:
            return []
        uses = navigation.uses(self.live, ref)
        if with_definition:
            return [navigation.definition(self.live, ref), *uses]
        return uses

    def symbols_in(self, path: str) -> list[Symbol]:
        return navigation.symbols_in(self.live, path)

    def symbols_matching(self, query: str) -> list[Symbol]:
        refs = completion.matching(self.live.snapshot, query.strip())
        return [navigation.symbol(self.live, ref) for ref in refs]

    def rename(self, cursor: Cursor, new_id: str) -> Changes:
        ref = self._ref_at(cursor)
        if not ref:
            raise UsageError("put the cursor on the id of an entry")
        return changes.by_renaming(self.live, ref, new_id)

    def quick_fixes(self, path: str, first_line: int, last_line: int) -> list[QuickFix]:
        """Those of the findings that touch these lines, which count from 1."""
        positions = EditorPositions(path, self.live.text(path))
        plain_fixes = PlainFixes(self.live.snapshot, self.live.today())
        fixes: list[Fix] = []
        for finding in self.findings.get(path, []):
            span = positions.span(finding.span)
            if span.line <= last_line and first_line <= max(span.line, span.end_line):
                fixes += filter(changes.is_quick, plain_fixes.in_finding(finding).fixes)
        return changes.quick_fixes(self.live, list(dict.fromkeys(fixes)))

    def fix(self, quick_fix: QuickFix) -> Changes:
        return changes.by_fixing(self.live, quick_fix)

    def _ref_at(self, cursor: Cursor) -> str | None:
        if is_entry_path(cursor.path):
            return ref_at(self.live.snapshot, cursor)
        return cited_at(self.live.snapshot, cursor)


@tenacity.retry(
    retry=tenacity.retry_if_exception_type(RecordError),
    stop=tenacity.stop_after_attempt(5),
    wait=tenacity.wait_fixed(0.2),
    reraise=True,
)
def _load(live: LiveRecord) -> None:
    """Loading fails if a file changes meanwhile, as files do during a checkout."""
    live.follow_disk()
