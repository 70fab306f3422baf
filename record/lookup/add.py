"""`record add`."""

import contextlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.importing.filing import Filing, work_outline
from record.lookup.client import Client, ServiceError
from record.lookup.notices import new_notices
from record.lookup.services import ARXIV_BATCH, Found, by_arxiv, by_doi
from record.model import identifiers
from record.model.entries import Work
from record.model.errors import UsageError
from record.operations.transaction import Transaction
from record.text.plain import shorten

# The address ends in a version, which is no part of the DOI.
_BIORXIV = re.compile(r"(?:bio|med)rxiv\.org/content/(10\.\d+/[\d.]*\d)")
_REPLIES_LAST = 3600


@dataclass
class Fetched:
    # By the identifier, in the order given.
    works: dict[str, Found] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    interrupted: bool = False


@dataclass
class Added:
    works: list[dict[str, Any]]
    problems: list[str]

    def as_json(self) -> dict[str, Any]:
        added = sum(work["new"] for work in self.works)
        return {
            "added": added,
            "matched": len(self.works) - added,
            "works": self.works,
            "problems": self.problems,
        }

    def lines(self) -> list[str]:
        return [
            f"{work['id']}  {'added' if work['new'] else 'already held'}  {work['key']}  {shorten(work['title'], 80)}"
            + "".join(f"\n  {remark}" for remark in work["remarks"])
            for work in self.works
        ]


def fetch_works(
    record: Snapshot, given: list[str], progress: Callable[[int, int], None]
) -> Fetched:
    wanted = dict(_identifier(text) for text in given)
    held = {
        key
        for work in record.works()
        if work.title
        for key in identifiers.identities(work.doi, work.arxiv)
    }
    found: dict[str, Found | None] = {
        value: Found({kind: value})
        for value, kind in wanted.items()
        if held.intersection(
            identifiers.identities(*((value, "") if kind == "doi" else ("", value)))
        )
    }
    numbers = [value for value, kind in wanted.items() if kind == "arxiv" and value not in found]
    batches = [[value] for value, kind in wanted.items() if kind == "doi" and value not in found]
    batches += [
        numbers[start : start + ARXIV_BATCH] for start in range(0, len(numbers), ARXIV_BATCH)
    ]
    client, fetched = Client(record.cache, fresh_since=time.time() - _REPLIES_LAST), Fetched()
    try:
        for batch in batches:
            progress(len(found), len(wanted))
            try:
                replies = (
                    by_arxiv(client, batch)
                    if wanted[batch[0]] == "arxiv"
                    else {batch[0]: by_doi(client, batch[0])}
                )
                found |= {value: replies.get(value) for value in batch}
            except ServiceError as error:
                fetched.problems.append(f"could not look up {', '.join(batch)}: {error}")
    except KeyboardInterrupt:
        fetched.interrupted = True
    progress(len(wanted), len(wanted))
    client.finish()
    for value in filter(found.__contains__, wanted):
        if reply := found[value]:
            fetched.works[value] = reply
        else:
            fetched.problems.append(
                f"{value} was not found at {'arXiv' if wanted[value] == 'arxiv' else 'Crossref or doi.org'}; check it"
            )
    return fetched


@dataclass(frozen=True)
class FileWorks:
    fetched: Fetched

    def apply(self, work: Transaction) -> Added:
        return _file_works(work, self.fetched)


def _file_works(work: Transaction, fetched: Fetched) -> Added:
    filing, results, notices = Filing(work), [], {}
    for given, found in fetched.works.items():
        name = filing.match(found.fields) or _other_version(filing, found.fields)
        is_new = not name
        if name:
            filing.fill(name, found.fields)
        else:
            name = filing.file_work(found.fields)[0]
        held = None if name in filing.new else work.record.get(Work, name)
        added = new_notices(held, found.notices or [], work.date)
        if held:
            notices[name] = added
        elif added:
            filing.new[name]["notices"] = added
        remarks = [
            f"{name}.{one['id']}: {one['kind']}, issued {one.get('issued', 'at an unknown date')}"
            for one in added
        ]
        remarks += [f"possibly withdrawn: arXiv says “{found.possibly_withdrawn}”"] * bool(
            found.possibly_withdrawn
        )
        remarks += [
            "not checked for retraction; `record refresh` does that for a work with a Crossref DOI"
        ] * (is_new and found.notices is None)
        outline = filing.works[name]
        results.append(
            {
                "given": given,
                "id": name,
                "new": is_new,
                "key": outline.key,
                "title": outline.title,
                "remarks": remarks,
            }
        )
    filing.stage()
    for name, added in notices.items():
        for notice in added:
            work.edit(name).insert(["notices"], notice)
    return Added(results, fetched.problems)


def _identifier(text: str) -> tuple[str, str]:
    """The standard form, and whether it is a `doi` or an `arxiv` id. A publisher's address often holds the DOI."""
    if preprint := _BIORXIV.search(text):
        return preprint[1], "doi"
    within = re.search(
        r"/(10\.\d{4,9}/[^?#]+?)(?:/(?:full|abstract|pdf|epdf|meta)|\.pdf)?/?(?:[?#]|$)",
        unquote(text),
    )
    for kind, read, typed in (
        ("arxiv", identifiers.arxiv, text),
        ("doi", identifiers.doi, text),
        ("doi", identifiers.doi, within[1] if within else ""),
    ):
        with contextlib.suppress(ValueError):
            return read(typed), kind
    raise UsageError(
        f"“{shorten(text, 80)}” is not a DOI, an arXiv id, or an address that holds one"
    )


def _other_version(filing: Filing, fields: Fields) -> str | None:
    """A preprint and its published form share a title and a first author, but seldom a year."""
    wanted = work_outline(fields)
    for name, held in filing.works.items():
        alike = wanted.title_key and (held.title_key, held.first_author) == (
            wanted.title_key,
            wanted.first_author,
        )
        if alike and not (held.doi and wanted.doi) and bool(held.arxiv) != bool(wanted.arxiv):
            return name
    return None
