"""`record add`: fetching works by their identifiers, and then filing them."""

import contextlib
import re
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote

from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.importing.catalogue import work_outline
from record.importing.filing import Filing
from record.importing.works import file_work, fill_work, find_held_work
from record.lookup import wording
from record.lookup.arxiv import arxiv_batches, look_up_preprints
from record.lookup.client import Client
from record.lookup.crossref import look_up_doi
from record.lookup.notices import new_notices
from record.lookup.replies import Reply
from record.lookup.services import ServiceError
from record.model import identifiers
from record.model.entries import Work
from record.model.errors import UsageError
from record.model.progress import Progress
from record.operations.transaction import Transaction
from record.text.plain import shorten

# A bioRxiv address ends in a version, which is no part of the DOI.
_DOI_IN_BIORXIV_ADDRESS = re.compile(r"(?:bio|med)rxiv\.org/content/(10\.\d+/[\d.]*\d)")
# A publisher's address often holds the DOI, with the name of a view after it.
_DOI_IN_ADDRESS = re.compile(
    r"/(10\.\d{4,9}/[^?#]+?)(?:/(?:full|abstract|pdf|epdf|meta)|\.pdf)?/?(?:[?#]|$)"
)
# A cached reply is used for this many seconds.
_REPLY_LIFETIME = 3600


class _Identifier(NamedTuple):
    # The field of a work that holds it: `doi` or `arxiv`.
    field: str
    value: str


@dataclass
class Fetched:
    # The reply for each identifier, in the order in which they were given.
    works: dict[str, Reply] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    interrupted: bool = False


class AddedWork(NamedTuple):
    # The identifier that it was asked for by.
    given: str
    id: str
    new: bool
    key: str
    title: str
    remarks: list[str]


@dataclass
class Added:
    works: list[AddedWork]
    problems: list[str]

    def as_json(self) -> dict[str, Any]:
        new_works = [work for work in self.works if work.new]
        return {
            "added": len(new_works),
            "matched": len(self.works) - len(new_works),
            "works": [work._asdict() for work in self.works],
            "problems": self.problems,
        }

    def lines(self) -> list[str]:
        return wording.added_lines(self)


def fetch_works(
    record: Snapshot,
    given: list[str],
    progress: Progress,
    lock: contextlib.AbstractContextManager[object],
) -> Fetched:
    """Looks up each DOI, arXiv id or address. After Ctrl-C it returns what it has so far.

    The record's lock is held only to look at its works, so a server goes on answering.
    """
    wanted = list(dict.fromkeys(_read_identifier(text) for text in given))
    # The reply for each identifier that has been settled, or None if no service knows it.
    with lock:
        replies = _replies_for_held_works(record, wanted)
    unsettled = [identifier for identifier in wanted if identifier not in replies]

    client = Client(record.cache, fresh_since=time.time() - _REPLY_LIFETIME)
    fetched = Fetched()
    try:
        for batch in _batches(unsettled):
            progress(len(replies), len(wanted))
            try:
                replies |= _look_up(client, batch)
            except ServiceError as error:
                values = ", ".join(identifier.value for identifier in batch)
                fetched.problems.append(f"could not look up {values}: {error}")
    except KeyboardInterrupt:
        fetched.interrupted = True
    progress(len(wanted), len(wanted))
    client.finish()

    for identifier in wanted:
        if reply := replies.get(identifier):
            fetched.works[identifier.value] = reply
        elif identifier in replies:
            service = "arXiv" if identifier.field == "arxiv" else "Crossref or doi.org"
            fetched.problems.append(f"{identifier.value} was not found at {service}; check it")
    return fetched


@dataclass(frozen=True)
class FileWorks:
    """The operation that files what `fetch_works` fetched."""

    fetched: Fetched

    def apply(self, transaction: Transaction) -> Added:
        filing = Filing(transaction)
        works = []
        notices_of_held_works = {}
        for given, reply in self.fetched.works.items():
            work_id, is_new = _file_or_fill(filing, reply.fields)
            reported = reply.notices or []
            if work_id in filing.new:
                doi = reply.fields.get("doi", "")
                notices = new_notices(None, reported, transaction.date, doi)
                if notices:
                    filing.new[work_id]["notices"] = notices
            else:
                held = transaction.record.get(Work, work_id)
                notices = new_notices(held, reported, transaction.date)
                notices_of_held_works[work_id] = notices

            outline = filing.catalogue.outlines[work_id]
            remarks = _remarks(work_id, reply, notices, is_new=is_new)
            works.append(AddedWork(given, work_id, is_new, outline.key, outline.title, remarks))

        filing.stage()
        for work_id, notices in notices_of_held_works.items():
            for notice in notices:
                transaction.edit(work_id).insert(["notices"], notice | transaction.signature)
        return Added(works, self.fetched.problems)


def _read_identifier(text: str) -> _Identifier:
    if match := _DOI_IN_BIORXIV_ADDRESS.search(text):
        return _Identifier("doi", match[1])
    with contextlib.suppress(ValueError):
        return _Identifier("arxiv", identifiers.arxiv(text))
    with contextlib.suppress(ValueError):
        return _Identifier("doi", identifiers.doi(text))
    if match := _DOI_IN_ADDRESS.search(unquote(text)):
        with contextlib.suppress(ValueError):
            return _Identifier("doi", identifiers.doi(match[1]))
    raise UsageError(
        f"“{shorten(text, 80)}” is not a DOI, an arXiv id, or an address that holds one; "
        "bring in a file with `record import`, or type a work in with `record new work`",
        field="identifiers",
    )


def _replies_for_held_works(
    record: Snapshot, wanted: list[_Identifier]
) -> dict[_Identifier, Reply | None]:
    """A work that is held with its title needs no request. Its identifier alone will find it."""
    held: set[str] = set()
    for work in record.works():
        if work.title:
            held.update(identifiers.identities(work.doi, work.arxiv))

    replies: dict[_Identifier, Reply | None] = {}
    for identifier in wanted:
        fields = {identifier.field: identifier.value}
        identities = identifiers.identities(fields.get("doi", ""), fields.get("arxiv", ""))
        if held.intersection(identities):
            replies[identifier] = Reply(fields)
    return replies


def _batches(wanted: list[_Identifier]) -> list[list[_Identifier]]:
    """The identifiers for each request. A DOI goes alone, and arXiv ids go together."""
    doi_batches = [[identifier] for identifier in wanted if identifier.field == "doi"]
    arxiv_ids = [identifier for identifier in wanted if identifier.field == "arxiv"]
    return doi_batches + arxiv_batches(arxiv_ids)


def _look_up(client: Client, batch: list[_Identifier]) -> dict[_Identifier, Reply | None]:
    first = batch[0]
    if first.field == "doi":
        return {first: look_up_doi(client, first.value)}
    replies = look_up_preprints(client, [identifier.value for identifier in batch])
    return {identifier: replies.get(identifier.value) for identifier in batch}


def _file_or_fill(filing: Filing, fields: Fields) -> tuple[str, bool]:
    """Returns the work's id, and whether it is new."""
    held_id = find_held_work(filing, fields) or _find_other_version(filing, fields)
    if not held_id:
        return file_work(filing, fields).id, True
    fill_work(filing, held_id, fields)
    return held_id, False


def _find_other_version(filing: Filing, fields: Fields) -> str | None:
    """A preprint and its published version share a title and a first author, but seldom a year."""
    wanted = work_outline(fields)
    if not wanted.title_key:
        return None
    for work_id, held in filing.catalogue.outlines.items():
        if held.title_key != wanted.title_key or held.first_author != wanted.first_author:
            continue
        both_have_dois = bool(held.doi and wanted.doi)
        only_one_is_on_arxiv = bool(held.arxiv) != bool(wanted.arxiv)
        if only_one_is_on_arxiv and not both_have_dois:
            return work_id
    return None


def _remarks(work_id: str, reply: Reply, notices: list[Fields], *, is_new: bool) -> list[str]:
    """What the user should know about the work's standing."""
    remarks = [wording.describe_notice(f"{work_id}.{notice['id']}", notice) for notice in notices]
    if reply.withdrawal_comment:
        remarks.append(f"possibly withdrawn: arXiv says “{reply.withdrawal_comment}”")
    if is_new and reply.notices is None:
        remarks.append(
            "not checked for retraction; `record refresh` does that for a work with a Crossref DOI"
        )
    return remarks
