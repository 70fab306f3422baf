"""Whether a pattern's node is live, stale or unchecked.

Each state is worked out from much of an entry, and seldom changes. So a pattern reads it from a
table, which has matches worked out again only if the answer is different.
"""

from typing import Any

from record.analysis.authorship import is_unchecked, may_hold_unchecked
from record.analysis.staleness import stale_since, stale_things
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import EACH_ENTRY, Table, table
from record.model import ids


def is_in_state(record: Snapshot, ref: str, state: str) -> bool:
    if state == "stale":
        return bool(stale_since(record, ref))
    if state == "live":
        return not _is_listed(record, ref, _ended)
    return _is_listed(record, ref, _unchecked)


def tables_of_states(record: Snapshot) -> list[Table[Any]]:
    """Those that the patterns of record.yaml may read."""
    tables: dict[str, Table[Any]] = {"live": _ended, "stale": stale_things, "unchecked": _unchecked}
    return [tables[state] for state in tables if state in _fields_tested(record)]


@derived
def _fields_tested(record: Snapshot) -> set[str]:
    """Any pattern may be a link in another, so all are looked at."""
    fields: set[str] = set()
    for pattern in record.patterns.values():
        for path in (pattern.path, *pattern.absent):
            for node in path.nodes:
                fields.update(test.field for test in node.tests)
    return fields


def _is_listed(record: Snapshot, ref: str, listing: Table[list[str]]) -> bool:
    entry = ids.entry_of(ref)
    return ref in listing.at(record, entry).get(entry, ())


@table(list[str], among=EACH_ENTRY)
def _ended(record: Snapshot, entry: str) -> dict[str, list[str]]:
    refs = [ref for ref in _entry_and_items(record, entry) if not is_live(record, ref)]
    return {entry: refs} if refs else {}


@table(list[str], among=EACH_ENTRY)
def _unchecked(record: Snapshot, entry: str) -> dict[str, list[str]]:
    if not may_hold_unchecked(record):
        return {}
    refs = [ref for ref in _entry_and_items(record, entry) if is_unchecked(record, ref)]
    return {entry: refs} if refs else {}


def _entry_and_items(record: Snapshot, entry: str) -> list[str]:
    return [entry, *(f"{entry}.{name}" for name in record.outlines[entry].items)]
