"""Finding the work that a citation means."""

from functools import cached_property
from typing import Any

from record.engine.snapshot import Snapshot
from record.importing.catalogue import (
    TELLING_TITLE_WORDS,
    Catalogue,
    identifiers_agree,
    work_outline,
)
from record.manuscript.marks import Mark
from record.manuscript.wordfields import addresses_of, fields_of
from record.model.kinds import WORK
from record.model.origins import read_zotero_items
from record.rules.citing import works_by_key


class WorkFinder:
    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self._by_key = works_by_key(record)
        # An old file describes an item only where it is first cited, and then gives its address.
        self._by_address: dict[str, str] = {}

    def cited_by(self, mark: Mark) -> str | None:
        if mark.item is None:
            return self.called(mark.text)
        addresses = addresses_of(mark.item)
        work = self._at(addresses) or self._described_by(mark.item)
        if work:
            self._by_address.update(dict.fromkeys(addresses, work))
        return work

    def called(self, key: str) -> str | None:
        """A work may also be cited by its id or, as in MyST, by its DOI."""
        ref = self._by_key.get(key) or self._record.resolve(key)
        if ref and WORK.names(ref):
            return ref
        if key.startswith("10.") and "/" in key:
            return self._described_by({"itemData": {"DOI": key}})
        return None

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self._record.works())

    @cached_property
    def _by_zotero_key(self) -> dict[str, str]:
        works = {}
        for work in self._record.works():
            works.update(dict.fromkeys(read_zotero_items(work.origin), work.id))
        return works

    def _at(self, addresses: list[str]) -> str | None:
        """Zotero's addresses end with the item's key: http://zotero.org/users/1/items/3GKMD43T."""
        for address in addresses:
            zotero_key = address.rpartition("/items/")[2]
            if work := self._by_zotero_key.get(zotero_key) or self._by_address.get(address):
                return work
        return None

    def _described_by(self, item: dict[str, Any]) -> str | None:
        """A co-author's key may be that of another work, so identifiers count for more."""
        wanted = work_outline(fields_of(item))
        if work := self._catalogue.find_same(wanted):
            return work
        candidates = [self._by_key.get(wanted.key)]
        titled = self._catalogue.titled(wanted.title_key)
        if len(titled) == 1 and len(wanted.title.split()) >= TELLING_TITLE_WORDS:
            candidates += titled
        for candidate in candidates:
            if candidate and identifiers_agree(wanted, self._catalogue.outlines[candidate]):
                return candidate
        return None
