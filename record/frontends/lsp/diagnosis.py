"""The findings that an editor is shown."""

import contextlib

from record.frontends.lsp.session import Session
from record.manuscript.check import check_manuscript
from record.model.errors import RecordError
from record.model.findings import Finding, Span, finding_at
from record.rules.run import findings
from record.rules.silent import silent_edits
from record.store.files import SETTINGS, is_entry_path
from record.store.git import Git


class Diagnosis:
    """The record's own rules follow each keystroke. What needs git or a manuscript's files waits for a pause."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._at_leisure: list[Finding] = []

    def by_path(self) -> dict[str, list[Finding]]:
        found: dict[str, list[Finding]] = {}
        for finding in dict.fromkeys(
            [*findings(self._session.record, committing=True), *self._at_leisure]
        ):
            found.setdefault(finding.path, []).append(finding)
        return found

    def look_further(self) -> None:
        in_papers = (
            finding for path in self._session.manuscripts() for finding in self._of_manuscript(path)
        )
        self._at_leisure = [*self._silent_edits(), *in_papers]

    def _silent_edits(self) -> list[Finding]:
        git = Git(self._session.root)
        # Outside a repository nothing is committed, so no edit is silent.
        with contextlib.suppress(RecordError):
            git.require("the editor")
            try:
                return silent_edits(self._session.record, git, None)
            except RecordError as error:
                return [_not_checked("silent-edit", SETTINGS, error)]
        return []

    def _of_manuscript(self, path: str) -> list[Finding]:
        session = self._session
        unsaved = {
            str((session.root / one).resolve()): session.open[one] for one in session.manuscripts()
        }
        try:
            found, cited = check_manuscript(session.record, session.root / path, [], unsaved)
        except RecordError as error:
            return [_not_checked("missing-input", path, error)]
        # A chapter, or a README, is not expected to cite all prior art.
        is_a_whole_paper = cited and (
            not path.endswith(".tex") or "\\documentclass" in session.open[path]
        )
        return [
            one
            for one in found
            if one.rule != "no-citations" and (is_a_whole_paper or not is_entry_path(one.path))
        ]


def _not_checked(rule: str, path: str, error: RecordError) -> Finding:
    return finding_at(
        Span(), rule, None, path, f"this could not be checked: {error}", severity="warning"
    )
