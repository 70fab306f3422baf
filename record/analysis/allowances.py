"""What `rules` in record.yaml, and a key of an entry's `allow`, accept."""

from collections.abc import Collection

from record.engine.snapshot import Snapshot
from record.model import ids

# The one rule whose allowance also takes a mark off.
QUOTE_NOT_FOUND = "quote-not-found"


def is_on(record: Snapshot, rule: str) -> bool:
    return record.settings.rules.get(rule) != "off"


def accepts(record: Snapshot, entry: str, key: str, rule: str, subjects: Collection[str]) -> bool:
    """Whether this key of the entry's `allow` accepts a warning that is about these ids."""
    allowed_rule, _, subject = key.partition(" ")
    if allowed_rule != rule:
        return False
    if not subject:
        return True
    ref = ids.whole(subject, entry)
    return (record.resolve(ref) or ref) in subjects
