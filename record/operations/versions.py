"""Refusing a write that was based on an older version of a thing."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from record.engine.snapshot import Snapshot
from record.history.merge.replay import as_plain_data
from record.history.merge.values import meaning
from record.model import ids
from record.model.errors import RecordError
from record.model.places import Place, Places
from record.operations.transaction import Transaction

# How many hexadecimal digits a version has.
_VERSION_LENGTH = 12
# These fields name a thing or remark on it. They are no part of what it says.
_UNVERSIONED_FIELDS = ("id", "aliases", "reviews", "signoffs")


class VersionConflict(RecordError):
    """A thing has changed or gone since the writer saw it. Nothing was written."""

    def __init__(self, ref: str, current: str | None) -> None:
        happened = "has changed" if current else "has gone"
        super().__init__(
            f"{ref} {happened} since you read it, so nothing was written; read it again"
        )
        self.ref = ref
        # The version that it has at present, or None if it is gone.
        self.current = current


def refuse_older_versions(transaction: Transaction, versions: Mapping[str, str]) -> None:
    """Raise VersionConflict unless each thing has the version that is given for it.

    The transaction's own changes do not count, so several writes can be based on one version.
    """
    for ref, seen in versions.items():
        current = version_of(transaction.base, ref)
        if current != seen:
            raise VersionConflict(ref, current)


def version_of(record: Snapshot, ref: str) -> str | None:
    """A short fingerprint of the values of an entry, item or section. None if there is none.

    Layout, comments and wrapping make no difference. An entry's version covers its fields and
    sections, but not its items, which have versions of their own.
    """
    spelled = ids.reference(ref, record.registry.prefixes)
    resolved = record.resolve(spelled or ref)
    if not resolved:
        return None
    places = Places(record.entry(ids.entry_of(resolved)))
    values = _values_at(places, Place(ids.name_of(resolved)))
    text = json.dumps(meaning(as_plain_data(values)), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_VERSION_LENGTH]


def _values_at(places: Places, place: Place) -> Any:
    if place.name in places.headings:
        return places.entry.sections[places.headings[place.name]]
    holder = places.holder(place)
    left_out = {*_UNVERSIONED_FIELDS, *places.entry.item_models()}
    return {name: holder.value(name) for name in holder.fields() if name not in left_out}
