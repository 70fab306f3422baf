"""What the services now say of the works that a record holds."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.formats.versions import once_published
from record.lookup.client import Client, ServiceError
from record.lookup.services import ARXIV_BATCH, Found, Listed, by_arxiv, by_doi, openalex_by_doi
from record.model.identifiers import identities
from record.model.outline import NoticeOutline, WorkOutline
from record.text.plain import listing, shorten, words

_RESUMABLE_FOR = 24 * 3600
_SAME_TITLE = 80


@dataclass
class News:
    fields: dict[str, Fields] = field(default_factory=dict)
    notices: dict[str, list[Fields]] = field(default_factory=dict)
    cites: dict[str, list[str]] = field(default_factory=dict)
    reports: list[tuple[str, str]] = field(default_factory=list)
    # Checked for retraction, or else why not.
    checked: list[str] = field(default_factory=list)
    unchecked: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    interrupted: bool = False


class Holdings:
    """The record's works, by the identifiers that the services use."""

    def __init__(self, record: Snapshot) -> None:
        self.record = record
        self._held = {
            key: work.id
            for work in reversed(record.works())
            for key in identities(work.doi, work.arxiv)
        }

    def with_doi(self, doi: str) -> str | None:
        return next(filter(None, map(self._held.get, identities(doi, ""))), None)

    def in_openalex(self, client: Client, names: Iterable[str]) -> list[tuple[str, Listed]]:
        works = [self.record.work(name) for name in names]
        dois = [
            doi.lower()
            for work in works
            for doi in (work.doi, work.arxiv and f"10.48550/arXiv.{work.arxiv}")
            if doi
        ]
        return [
            (name, one) for one in openalex_by_doi(client, dois) if (name := self.with_doi(one.doi))
        ]


def fetch_news(record: Snapshot, names: list[str], progress: Callable[[int, int], None]) -> News:
    """Kept replies serve only to resume an interrupted run: an old one would hide a new retraction."""
    started = record.cache.read("refresh", float) or 0
    started = started if time.time() - started < _RESUMABLE_FOR else time.time()
    client = Client(record.cache, fresh_since=started)
    asking = _Asking(record, client, [record.work(name) for name in names])
    record.cache.write("refresh", started)
    try:
        asking.run(progress)
    except KeyboardInterrupt:
        asking.news.interrupted = True
    else:
        record.cache.write("refresh", 0)
    client.finish()
    return asking.news


class _Asking:
    def __init__(self, record: Snapshot, client: Client, works: list[WorkOutline]) -> None:
        self.client, self.holdings, self.news = client, Holdings(record), News()
        self.works = [work for work in works if work.title or work.doi or work.arxiv]
        self.news.unchecked = {
            work.id: "the run was stopped" if work.doi or work.arxiv else "no DOI"
            for work in self.works
        }
        self._mistitled: set[str] = set()
        self._failures: dict[str, list[str]] = {}

    def run(self, progress: Callable[[int, int], None]) -> None:
        preprints = [work for work in self.works if work.arxiv]
        for start in range(0, len(preprints), ARXIV_BATCH):
            progress(0, len(self.works))
            self._ask_arxiv(preprints[start : start + ARXIV_BATCH])
        for done, work in enumerate(self.works):
            progress(done, len(self.works))
            doi = work.doi or self.news.fields.get(work.id, {}).get("doi", "")
            if any(key.startswith("DOI") for key in identities(doi, "")):
                self._ask_crossref(work, doi)
            else:
                self.news.unchecked[work.id] = "no DOI"
        self._ask_openalex()
        progress(len(self.works), len(self.works))
        self.news.problems += [
            f"could not check {listing(names)}: {cause}" for cause, names in self._failures.items()
        ]

    def _ask_arxiv(self, batch: list[WorkOutline]) -> None:
        try:
            replies = by_arxiv(self.client, [work.arxiv for work in batch])
        except ServiceError as error:
            self._failures.setdefault(str(error), []).extend(work.id for work in batch)
            return
        for work in batch:
            found = replies.get(work.arxiv)
            if not found:
                self.news.reports.append((work.id, f"arXiv does not know {work.arxiv}; check it"))
            elif found.possibly_withdrawn:
                self.news.reports.append(
                    (
                        work.id,
                        f"possibly withdrawn: arXiv says “{shorten(found.possibly_withdrawn, 200)}”",
                    )
                )
            if found and self._accept(work, f"arXiv id {work.arxiv}", found):
                twin = self.holdings.with_doi(found.published_as)
                if twin not in (None, work.id):
                    del self.news.fields[work.id]["doi"]

    def _ask_crossref(self, work: WorkOutline, doi: str) -> None:
        news = self.news
        try:
            found = by_doi(self.client, doi)
        except ServiceError as error:
            news.unchecked[work.id] = str(error)
            self._failures.setdefault(str(error), []).append(work.id)
            return
        if not found:
            news.unchecked[work.id] = "the DOI is unknown"
            news.reports.append((work.id, f"neither Crossref nor doi.org knows {doi}; check it"))
        elif not self._accept(work, f"DOI {doi}", found):
            news.unchecked[work.id] = "the DOI may name another work"
            news.fields.get(work.id, {}).pop("doi", None)
        elif found.notices is None:
            news.unchecked[work.id] = "the DOI is not Crossref's"
        else:
            news.notices[work.id] = found.notices
            news.cites[work.id] = list(filter(None, map(self.holdings.with_doi, found.references)))
            news.checked.append(work.id)
            del news.unchecked[work.id]

    def _ask_openalex(self) -> None:
        asked = {work.id for work in self.works}
        try:
            listed = self.holdings.in_openalex(
                self.client,
                (one.id for one in self.holdings.record.works() if one.id not in self._mistitled),
            )
        except ServiceError as error:
            self.news.problems.append(f"could not fetch citation links: {error}")
            return
        held = {one.id: name for name, one in listed}
        for name, one in listed:
            if name in asked:
                self.news.cites.setdefault(name, []).extend(
                    filter(None, map(held.get, one.references))
                )
                kinds = [notice["kind"] for notice in self.news.notices.get(name, ())]
                kinds += [
                    item.kind for _, item in self.holdings.record.work(name).each(NoticeOutline)
                ]
                if one.is_retracted and "retraction" not in kinds:
                    self.news.reports.append(
                        (name, "OpenAlex lists it as retracted, but no notice was found; check it")
                    )

    def _accept(self, work: WorkOutline, identifier: str, found: Found) -> bool:
        """Nothing is taken from a reply about another work."""
        title = found.fields.get("title", "")
        if (
            work.title
            and title
            and not title.startswith("[Untitled")
            and not _is_same_title(work.title, title)
        ):
            self.news.reports.append(
                (work.id, f"the title does not match: {identifier} is “{shorten(title, 200)}”")
            )
            self._mistitled.add(work.id)
            return False
        known = self.news.fields.get(work.id, {})
        first = {"published": known["published"]} if "published" in known else {}
        self.news.fields[work.id] = (
            known | found.fields | first | once_published(known, found.fields)
        )
        if found.published_as and found.published_as.lower() != work.doi.lower():
            twin = self.holdings.with_doi(found.published_as)
            self.news.reports.append(
                (
                    work.id,
                    f"this preprint has since been published, as {found.published_as}"
                    + f" ({twin})" * bool(twin),
                )
            )
        return True


def _is_same_title(held: str, found: str) -> bool:
    """Either may lack the other's subtitle."""
    one, other = sorted((" ".join(words(title)) for title in (held, found)), key=len)
    mains = [" ".join(words(title.partition(":")[0])) for title in (held, found)]
    return (
        fuzz.ratio(one, other) >= _SAME_TITLE
        or mains.count(one) == 2
        or (one.count(" ") > 1 and other.startswith(one))
    )
