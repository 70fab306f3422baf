"""The writes that bring things in from outside: import, add and refresh.

The importers and the HTTP client are slow to load, so each write imports its own. What is looked up
online, or read from PDFs, is fetched before the transaction opens, so that no other writer waits.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from record.engine.naming import find
from record.model.errors import UsageError
from record.model.kinds import WORK
from record.service.core import Service
from record.service.transactions import WriteOptions, Written, write

if TYPE_CHECKING:
    from record.importing.sources import Sources

_LIKE_AN_IDENTIFIER = re.compile(r"\b10\.\d{4,9}/|\b\d{4}\.\d{4,5}(?:v\d+)?$")


class ImportFiles(msgspec.Struct, frozen=True, kw_only=True):
    paths: Sequence[Path]
    # The work that a note or a PDF is a reading of, where it does not say.
    work: str | None = None
    # Take what has changed in notes and in Zotero since they were imported.
    update: bool = False
    # Of Zotero's data folder, only this collection or group.
    collection: str | None = None

    def __post_init__(self) -> None:
        for path in self.paths:
            if not path.exists():
                message = f"there is no file or folder {path}"
                if _LIKE_AN_IDENTIFIER.search(path.as_posix()):
                    message += "; for a DOI or an arXiv id, use `record add`"
                raise UsageError(message, field="paths")


class AddWorks(msgspec.Struct, frozen=True):
    # DOIs, arXiv ids, or addresses that hold one.
    identifiers: Sequence[str]


class Refresh(msgspec.Struct, frozen=True, kw_only=True):
    # By default, all of them.
    works: Sequence[str] = ()
    # Retraction Watch's table, which is then the only source.
    retractions: Path | None = None


class Intake(msgspec.Struct, frozen=True, kw_only=True):
    """What was brought in. All that could be is written, even if the rest could not."""

    # The report for a person.
    lines: list[str]
    is_complete: bool
    # What went wrong in looking things up.
    problems: Sequence[str] = ()
    # The user stopped the look-ups part of the way through.
    interrupted: bool = False
    # The id of the work of each PDF that was filed, by the PDF's path.
    works: Mapping[str, str] = {}


def import_files(service: Service, request: ImportFiles, options: WriteOptions) -> Written[Intake]:
    return file_sources(service, request, read_sources(service, request), options)


def read_sources(service: Service, request: ImportFiles) -> "Sources":
    """The slow half of an import. It writes nothing, and its caller need not hold the lock."""
    from record.importing.sources import gather

    progress = service.listener.progress("import")
    return gather(request.paths, service.current(), request.collection, progress, service.lock)


def file_sources(
    service: Service, request: ImportFiles, sources: "Sources", options: WriteOptions
) -> Written[Intake]:
    from record.importing.importer import Import

    progress = service.listener.progress("import")
    operation = Import(sources, request.work, progress, request.update)
    written, _ = write(service, operation, options)
    report = written.outcome
    is_complete = not report.skipped and not report.left
    intake = Intake(lines=report.lines(), is_complete=is_complete, works=report.works_of_pdfs)
    return Written(intake, written.receipt, report.as_json())


def add_works(service: Service, request: AddWorks, options: WriteOptions) -> Written[Intake]:
    from record.lookup.add import FileWorks, fetch_works

    progress = service.listener.progress("look up")
    fetched = fetch_works(service.current(), list(request.identifiers), progress, service.lock)
    written, _ = write(service, FileWorks(fetched), options)
    report = written.outcome
    intake = Intake(
        lines=report.lines(),
        is_complete=not report.problems and not fetched.interrupted,
        problems=report.problems,
        interrupted=fetched.interrupted,
    )
    return Written(intake, written.receipt, report.as_json())


def refresh(service: Service, request: Refresh, options: WriteOptions) -> Written[Intake]:
    from record.lookup.news import fetch_news
    from record.lookup.refresh import ApplyNews
    from record.lookup.retractions import read_retractions

    record = service.current()
    if request.works:
        works = [find(record, name, WORK, field="works") for name in request.works]
    else:
        works = [work.id for work in record.works()]

    if request.retractions is None:
        news = fetch_news(record, works, service.listener.progress("refresh"))
    elif request.retractions.exists():
        news = read_retractions(record, works, request.retractions)
    else:
        raise UsageError(f"there is no file {request.retractions}", field="retractions")

    written, refreshed = write(service, ApplyNews(news), options)
    report = written.outcome
    intake = Intake(
        lines=report.lines(refreshed),
        is_complete=not news.problems and not news.interrupted,
        problems=news.problems,
        interrupted=news.interrupted,
    )
    return Written(intake, written.receipt, report.as_json())
