"""Reads a manuscript, and hands what it cites to the rules in `rules.citing`."""

import functools
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.manuscript.marks import Contents, MarkKind, Occurrence, Sentence
from record.manuscript.misquotes import objections_to_quotations
from record.manuscript.misreadings import objections_to_wording
from record.manuscript.news import news_since
from record.manuscript.reading import read_manuscript
from record.manuscript.works import WorkFinder
from record.model.findings import Finding, Span
from record.rules.citing import Citation, CitingSentence, Gap, Manuscript, Passage
from record.rules.run import manuscript_findings
from record.store.portable import posix_path_from
from record.views.work import citation_key

_GAPS = {
    MarkKind.INCLUDE: "is not there, so its citations are not checked",
    MarkKind.UNFOLLOWED: "cannot be followed, so what it cites is not checked",
}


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
    works = WorkFinder(record)
    contents = read_manuscript(file, unsaved or {}, lambda key: works.called(key) is not None)
    citations = _citations(record, contents, works)
    sentences = [_citing_sentence(record, sentence, works) for sentence in contents.sentences]
    name = Passage(file.name, _path_from_root(record.root, file), Span())
    if not rows:
        rows = [row.id for row in record.rows() if is_evidence(record, row.id)]
    changes = []
    if since:
        changes = news_since(record, since, rows, citations, start=name)
    manuscript = Manuscript(
        name=name,
        citations=citations,
        gaps=_gaps(record, contents),
        unreadable=_unreadable(record, contents),
        objections=[
            *objections_to_quotations(record, sentences),
            *objections_to_wording(record, sentences),
        ],
        rows=rows,
        changes=changes,
        key_of=functools.partial(citation_key, record),
    )
    return manuscript_findings(record, manuscript), len(citations)


def _citations(record: Snapshot, contents: Contents, works: WorkFinder) -> list[Citation]:
    """The first of each key. In a Word file, which has no keys, the first of each work."""
    citations: dict[str, Citation] = {}
    for occurrence in contents.occurrences:
        mark = occurrence.mark
        if mark.kind is not MarkKind.KEY:
            continue
        work = works.cited_by(mark)
        name = work if work and mark.item else mark.text
        if name not in citations:
            citations[name] = Citation(_as_passage(record, occurrence), work)
    return list(citations.values())


def _gaps(record: Snapshot, contents: Contents) -> list[Gap]:
    gaps: dict[str, Gap] = {}
    for occurrence in contents.occurrences:
        mark = occurrence.mark
        if mark.kind in _GAPS and mark.text not in gaps:
            gaps[mark.text] = Gap(
                name=_as_passage(record, occurrence),
                problem=mark.reason or _GAPS[mark.kind],
                is_a_missing_file=mark.kind is MarkKind.INCLUDE,
            )
    return list(gaps.values())


def _unreadable(record: Snapshot, contents: Contents) -> dict[str, list[Passage]]:
    by_reason = defaultdict(list)
    for occurrence in contents.occurrences:
        if occurrence.mark.kind is MarkKind.UNREADABLE:
            by_reason[occurrence.mark.reason].append(_as_passage(record, occurrence))
    return by_reason


def _citing_sentence(record: Snapshot, sentence: Sentence, works: WorkFinder) -> CitingSentence:
    cited = []
    for occurrence in sentence.citations:
        is_read = occurrence.mark.kind is MarkKind.KEY
        cited.append(works.cited_by(occurrence.mark) if is_read else None)
    return CitingSentence(
        whole=_as_passage(record, sentence.whole),
        works=[work for work in dict.fromkeys(cited) if work],
        cites_others=None in cited,
        quotations=[_as_passage(record, quotation) for quotation in sentence.quotations],
        sequel=[_as_passage(record, following) for following in sentence.sequel],
    )


def _as_passage(record: Snapshot, occurrence: Occurrence) -> Passage:
    text = occurrence.mark.text
    span = Span(occurrence.line, occurrence.column, occurrence.line, occurrence.column + len(text))
    return Passage(text, _path_from_root(record.root, occurrence.file), span, occurrence.where)


def _path_from_root(root: Path, file: Path) -> str:
    return posix_path_from(root, file.resolve())
