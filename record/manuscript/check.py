"""Reads a manuscript, and hands what it cites to the rules in `rules.citing`."""

import functools
from collections.abc import Mapping
from pathlib import Path

from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.manuscript.citations import Occurrence, citations_in
from record.manuscript.marks import MarkKind
from record.manuscript.news import news_since
from record.model.findings import Finding, Span
from record.model.kinds import WORK
from record.rules.citing import Citation, Gap, Manuscript, Passage, works_by_key
from record.rules.run import manuscript_findings
from record.store.portable import posix_path_from
from record.views.work import citation_key


def check_manuscript(
    record: Snapshot,
    file: Path,
    rows: list[str],
    unsaved: Mapping[str, str] | None = None,
    since: str = "",
) -> tuple[list[Finding], int]:
    """The findings, and how many keys are cited. Each key is reported where it is first cited.

    With no `rows`, the manuscript is set against all of them. `unsaved` holds, by real path, text
    that stands in for a file's. With `since`, what has changed from that day on is reported too.
    """
    citations, gaps = _read(record, file, unsaved or {})
    name = Passage(file.name, _path_from_root(record, file), Span())
    if not rows:
        rows = [row.id for row in record.rows() if is_evidence(record, row.id)]
    changes = []
    if since:
        changes = news_since(record, since, rows, citations, start=name)
    key_of = functools.partial(citation_key, record)
    manuscript = Manuscript(name, citations, gaps, rows, changes, key_of)
    return manuscript_findings(record, manuscript), len(citations)


def _read(
    record: Snapshot, file: Path, unsaved: Mapping[str, str]
) -> tuple[list[Citation], list[Gap]]:
    works = works_by_key(record)

    def work_called(key: str) -> str | None:
        """A work may also be cited by its id."""
        ref = works.get(key) or record.resolve(key)
        if ref and WORK.names(ref):
            return ref
        return None

    citations: dict[str, Citation] = {}
    gaps: dict[str, Gap] = {}
    for occurrence in citations_in(file, unsaved, lambda key: work_called(key) is not None):
        text = occurrence.text
        if occurrence.kind is MarkKind.KEY:
            if text not in citations:
                citations[text] = Citation(_as_passage(record, occurrence), work_called(text))
        elif text not in gaps:
            is_missing = occurrence.kind is MarkKind.INCLUDE
            gaps[text] = Gap(_as_passage(record, occurrence), is_missing)
    return list(citations.values()), list(gaps.values())


def _as_passage(record: Snapshot, occurrence: Occurrence) -> Passage:
    end_column = occurrence.column + len(occurrence.text)
    span = Span(occurrence.line, occurrence.column, occurrence.line, end_column)
    return Passage(occurrence.text, _path_from_root(record, occurrence.file), span)


def _path_from_root(record: Snapshot, file: Path) -> str:
    return posix_path_from(record.root, file.resolve())
