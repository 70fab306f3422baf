"""The first step of `record refresh`: asking what the services say of the works that are held."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.formats.versions import once_published
from record.lookup.arxiv import arxiv_batches, look_up_preprints
from record.lookup.client import Client
from record.lookup.crossref import look_up_doi
from record.lookup.holdings import Holdings
from record.lookup.replies import Reply
from record.lookup.services import ServiceError
from record.model.identifiers import identities
from record.model.outline import NoticeOutline, WorkOutline
from record.model.progress import Progress
from record.text.plain import listing, shorten, words

# The cache holds the time at which an unfinished run began under this name.
_UNFINISHED_RUN = "refresh"
# An interrupted run can be resumed for this many seconds.
_RESUMABLE_FOR = 24 * 3600
# Two titles that are this alike, out of 100, are the same.
_SAME_TITLE_RATIO = 80
# A title must have this many words to be taken for the start of a longer one.
_FEWEST_WORDS_IN_A_START = 3
# A title or a comment is quoted in a report up to this length.
_LONGEST_QUOTATION = 200


class WorkReport(NamedTuple):
    """Something about a work that the user should look at, and that changes nothing."""

    id: str
    message: str


@dataclass
class News:
    """What was learnt. Each mapping is by the work's id."""

    fields: dict[str, Fields] = field(default_factory=dict)
    notices: dict[str, list[Fields]] = field(default_factory=dict)
    # The ids of the held works that it cites.
    cites: dict[str, list[str]] = field(default_factory=dict)
    reports: list[WorkReport] = field(default_factory=list)
    # The works that were checked for retraction, and for each of the others, why it was not.
    checked: list[str] = field(default_factory=list)
    unchecked: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    interrupted: bool = False

    def work_ids(self) -> list[str]:
        """The works for which there may be something to write."""
        return list(dict.fromkeys([*self.fields, *self.notices, *self.cites]))


def fetch_news(record: Snapshot, work_ids: list[str], progress: Progress) -> News:
    """After Ctrl-C it returns what it has so far.

    Cached replies serve only to resume such a run, since an old one could hide a new retraction.
    """
    started = record.cache.read(_UNFINISHED_RUN, float) or 0
    if time.time() - started >= _RESUMABLE_FOR:
        started = time.time()
    client = Client(record.cache, fresh_since=started)
    inquiry = _Inquiry(record, client, work_ids)
    record.cache.write(_UNFINISHED_RUN, started)
    try:
        inquiry.run(progress)
    except KeyboardInterrupt:
        inquiry.news.interrupted = True
    else:
        record.cache.write(_UNFINISHED_RUN, 0)
    client.finish()
    return inquiry.news


class _Inquiry:
    def __init__(self, record: Snapshot, client: Client, work_ids: list[str]) -> None:
        self.news = News()
        self._record = record
        self._client = client
        self._holdings = Holdings(record)
        self._works: list[WorkOutline] = []
        # Every work starts as unchecked, so that the news is true wherever the run stops.
        for work_id in work_ids:
            work = record.work(work_id)
            if work.doi or work.arxiv:
                self.news.unchecked[work.id] = "the run was stopped"
            elif work.title:
                self.news.unchecked[work.id] = "no DOI"
            else:
                # It is only a placeholder.
                continue
            self._works.append(work)
        # The works that have an identifier which seems to be another work's.
        self._misidentified: set[str] = set()
        self._works_by_failure: dict[str, list[str]] = defaultdict(list)

    def run(self, progress: Progress) -> None:
        total = len(self._works)
        # arXiv goes first, since it may give a DOI to ask Crossref about.
        preprints = [work for work in self._works if work.arxiv]
        for batch in arxiv_batches(preprints):
            progress(0, total)
            self._ask_arxiv(batch)
        for done, work in enumerate(self._works):
            progress(done, total)
            self._ask_crossref(work)
        self._ask_openalex()
        progress(total, total)
        for failure, work_ids in self._works_by_failure.items():
            self.news.problems.append(f"could not check {listing(work_ids)}: {failure}")

    def _ask_arxiv(self, batch: list[WorkOutline]) -> None:
        try:
            replies = look_up_preprints(self._client, [work.arxiv for work in batch])
        except ServiceError as error:
            self._works_by_failure[str(error)] += [work.id for work in batch]
            return
        for work in batch:
            if work.arxiv in replies:
                self._take_arxiv_reply(work, replies[work.arxiv])
            else:
                self._report(work.id, f"arXiv does not know {work.arxiv}; check it")

    def _take_arxiv_reply(self, work: WorkOutline, reply: Reply) -> None:
        if reply.withdrawal_comment:
            comment = shorten(reply.withdrawal_comment, _LONGEST_QUOTATION)
            self._report(work.id, f"possibly withdrawn: arXiv says “{comment}”")
        if not _describes(reply, work):
            self._report_other_title(work, f"arXiv id {work.arxiv}", reply)
            return
        self._take_fields(work, reply)
        # If the published version is held as another work, the two must not share its DOI.
        published_id = self._holdings.with_doi(reply.published_as)
        if published_id and published_id != work.id:
            self._discard_doi(work)

    def _ask_crossref(self, work: WorkOutline) -> None:
        news = self.news
        doi = work.doi or news.fields.get(work.id, {}).get("doi", "")
        if not _is_a_publishers_doi(doi):
            news.unchecked[work.id] = "no DOI"
            return
        try:
            reply = look_up_doi(self._client, doi)
        except ServiceError as error:
            news.unchecked[work.id] = str(error)
            self._works_by_failure[str(error)].append(work.id)
            return

        if not reply:
            news.unchecked[work.id] = "the DOI is unknown"
            self._report(work.id, f"neither Crossref nor doi.org knows {doi}; check it")
        elif not _describes(reply, work):
            news.unchecked[work.id] = "the DOI may name another work"
            self._report_other_title(work, f"DOI {doi}", reply)
            self._discard_doi(work)
        else:
            self._take_fields(work, reply)
            self._take_notices_and_references(work, reply)

    def _take_notices_and_references(self, work: WorkOutline, reply: Reply) -> None:
        news = self.news
        if reply.notices is None:
            news.unchecked[work.id] = "the DOI is not Crossref's"
            return
        news.notices[work.id] = reply.notices
        cited_ids = [self._holdings.with_doi(doi) for doi in reply.references]
        news.cites[work.id] = [cited_id for cited_id in cited_ids if cited_id]
        news.checked.append(work.id)
        del news.unchecked[work.id]

    def _ask_openalex(self) -> None:
        # OpenAlex gives references by its own ids, so it is asked for those of all held works.
        held_ids = [work.id for work in self._record.works() if work.id not in self._misidentified]
        try:
            listed = self._holdings.in_openalex(self._client, held_ids)
        except ServiceError as error:
            self.news.problems.append(f"could not fetch citation links: {error}")
            return

        by_openalex_id = {work.listing.id: work.id for work in listed}
        asked_ids = {work.id for work in self._works}
        for work in listed:
            if work.id not in asked_ids:
                continue
            cited_ids = self.news.cites.setdefault(work.id, [])
            for reference in work.listing.references:
                if reference in by_openalex_id:
                    cited_ids.append(by_openalex_id[reference])
            if work.listing.is_retracted and not self._has_retraction_notice(work.id):
                message = "OpenAlex lists it as retracted, but no notice was found; check it"
                self._report(work.id, message)

    def _has_retraction_notice(self, work_id: str) -> bool:
        fetched = self.news.notices.get(work_id, [])
        if any(notice["kind"] == "retraction" for notice in fetched):
            return True
        held = self._record.work(work_id).items_of_type(NoticeOutline)
        return any(notice.kind == "retraction" for _, notice in held)

    def _take_fields(self, work: WorkOutline, reply: Reply) -> None:
        """Adds a reply's fields to any that arXiv gave, and keeps the date of first appearance."""
        earlier = self.news.fields.get(work.id, {})
        fields = earlier | reply.fields
        if "published" in earlier:
            fields["published"] = earlier["published"]
        self.news.fields[work.id] = fields | once_published(earlier, reply.fields)

        doi = reply.published_as
        if doi and doi.lower() != work.doi.lower():
            message = f"this preprint has since been published, as {doi}"
            if published_id := self._holdings.with_doi(doi):
                message += f" ({published_id})"
            self._report(work.id, message)

    def _discard_doi(self, work: WorkOutline) -> None:
        """Keeps a DOI that arXiv gave from being written."""
        self.news.fields.get(work.id, {}).pop("doi", None)

    def _report_other_title(self, work: WorkOutline, identifier: str, reply: Reply) -> None:
        title = shorten(reply.fields["title"], _LONGEST_QUOTATION)
        self._report(work.id, f"the title does not match: {identifier} is “{title}”")
        self._misidentified.add(work.id)

    def _report(self, work_id: str, message: str) -> None:
        self.news.reports.append(WorkReport(work_id, message))


def _is_a_publishers_doi(doi: str) -> bool:
    """Whether there is a DOI, and it is not merely an arXiv id in the form of one."""
    return any(identity.startswith("DOI") for identity in identities(doi, ""))


def _describes(reply: Reply, work: WorkOutline) -> bool:
    """Nothing is taken from a reply about another work. Only a differing title can show that."""
    title = reply.fields.get("title", "")
    if not work.title or not title or title.startswith("[Untitled"):
        return True
    return _is_same_title(work.title, title)


def _is_same_title(first: str, second: str) -> bool:
    """Either title may have a few slips, or lack the other's subtitle."""
    shorter, longer = sorted([_normalised(first), _normalised(second)], key=len)
    if fuzz.ratio(shorter, longer) >= _SAME_TITLE_RATIO:
        return True
    if _main_title(first) == shorter and _main_title(second) == shorter:
        return True
    return len(shorter.split()) >= _FEWEST_WORDS_IN_A_START and longer.startswith(shorter)


def _main_title(title: str) -> str:
    return _normalised(title.partition(":")[0])


def _normalised(title: str) -> str:
    return " ".join(words(title))
