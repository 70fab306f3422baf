"""Matching the works that a record holds with those that the services name."""

from collections.abc import Iterable
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.lookup.client import Client
from record.lookup.openalex import OpenAlexWork, works_with_dois
from record.model.identifiers import identities


class ListedWork(NamedTuple):
    """A work of the record, with what OpenAlex lists for it."""

    id: str
    listing: OpenAlexWork


class Holdings:
    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self._by_identity: dict[str, str] = {}
        for work in record.works():
            for identity in identities(work.doi, work.arxiv):
                self._by_identity.setdefault(identity, work.id)

    def with_doi(self, doi: str) -> str | None:
        """The id of the work with this DOI. An arXiv DOI also finds a work by its arXiv id."""
        for identity in identities(doi, ""):
            if identity in self._by_identity:
                return self._by_identity[identity]
        return None

    def in_openalex(self, client: Client, work_ids: Iterable[str]) -> list[ListedWork]:
        """A work may be listed twice: as a preprint, and as it was published."""
        dois = []
        for work_id in work_ids:
            work = self._record.work(work_id)
            if work.doi:
                dois.append(work.doi.lower())
            if work.arxiv:
                dois.append(f"10.48550/arxiv.{work.arxiv.lower()}")

        listed = []
        for listing in works_with_dois(client, dois):
            if held_id := self.with_doi(listing.doi):
                listed.append(ListedWork(held_id, listing))
        return listed
