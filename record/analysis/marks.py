"""The words that flag an entry, item or section wherever it is shown."""

from record.analysis.authorship import is_unchecked
from record.analysis.challenges import DISPUTE, against, opposition
from record.analysis.staleness import stale_since
from record.analysis.standing import is_evidence, is_withdrawn, superseded_by
from record.engine.snapshot import Snapshot, derived
from record.model import ids


def marks(record: Snapshot, ref: str) -> list[str]:
    if is_unchallenged(record, ids.entry_of(ref)):
        return ["stale"] * bool(stale_since(record, ref)) + ["unchecked"] * is_unchecked(
            record, ref
        )
    entry, kinds = ids.entry_of(ref), {challenge.kind for challenge in against(record, ref)}
    is_out = not is_evidence(record, ref)
    flags = {
        "draft": is_out and ref == entry and record.outlines[entry].draft,
        "withdrawn": is_out and (is_withdrawn(record, ref) or is_withdrawn(record, entry)),
        "superseded": is_out and superseded_by(record, entry),
        "retired": is_out and record.outlines[entry].retired,
        "retracted": "retraction" in kinds,
        "concern": "concern" in kinds,
        "disputed": DISPUTE in kinds,
        "stale": stale_since(record, ref),
        "unchecked": is_unchecked(record, ref),
    }
    return [word for word, holds in flags.items() if holds]


@derived
def is_unchallenged(record: Snapshot, entry: str) -> bool:
    """So that nothing in it can have any mark but the last two. Most entries are."""
    return (
        not record.outlines[entry].has_changes
        and is_evidence(record, entry)
        and not opposition(record, entry)
    )
