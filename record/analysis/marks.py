"""The words that flag an entry, item or section wherever it is shown."""

from record.analysis.allowances import QUOTE_NOT_FOUND
from record.analysis.authorship import is_unchecked
from record.analysis.challenges import against, opposition
from record.analysis.quotations import has_failed
from record.analysis.staleness import stale_since
from record.analysis.standing import is_evidence, is_withdrawn, superseded_by
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.challenges import RAISED_BY_NOTICE


def marks(record: Snapshot, ref: str) -> list[str]:
    """Its marks, the gravest first."""
    words = []
    if not is_unchallenged(record, ids.entry_of(ref)):
        words += _reasons_it_is_no_evidence(record, ref)
        words += _marks_of_challenges(record, ref)
    if has_failed(record, ref):
        words.append(QUOTE_NOT_FOUND)
    if stale_since(record, ref):
        words.append("stale")
    if is_unchecked(record, ref):
        words.append("unchecked")
    return words


@derived
def is_unchallenged(record: Snapshot, entry: str) -> bool:
    """Whether an entry is evidence, and nothing in it is changed or opposed, as is usual."""
    if record.outlines[entry].has_changes:
        return False
    return is_evidence(record, entry) and not opposition(record, entry)


def _reasons_it_is_no_evidence(record: Snapshot, ref: str) -> list[str]:
    if is_evidence(record, ref):
        return []
    entry = ids.entry_of(ref)
    outline = record.outlines[entry]
    words = []
    if ref == entry and outline.draft:
        words.append("draft")
    if is_withdrawn(record, ref) or is_withdrawn(record, entry):
        words.append("withdrawn")
    if superseded_by(record, entry):
        words.append("superseded")
    if outline.retired:
        words.append("retired")
    return words


def _marks_of_challenges(record: Snapshot, ref: str) -> list[str]:
    """The marks of the publisher's notices come first, and then those of links."""
    words = set()
    for challenge in against(record, ref):
        for kind, targets in challenge.charges:
            if kind.mark and ref in targets:
                words.add(kind.mark)
    of_notices = [kind.mark for kind in RAISED_BY_NOTICE.values() if kind.mark in words]
    of_links = sorted(words.difference(of_notices))
    return of_notices + of_links
