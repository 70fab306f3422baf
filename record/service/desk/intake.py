"""Bringing works into the library: dropped files, a folder such as Zotero's, and DOIs.

Reading PDFs and asking the network take a while, so the service's lock is held only to write.
"""

from collections import defaultdict
from pathlib import Path

import msgspec

from record.engine.naming import find
from record.lookup.add import Fetched, FileWorks, fetch_works
from record.model.errors import RecordError
from record.model.kinds import WORK
from record.model.limits import MEGABYTE, UPLOAD_BYTES
from record.model.progress import ignore_progress
from record.operations.set import Set
from record.papers.paths import path_of_paper
from record.papers.values import PaperError
from record.service.desk.session import Desk
from record.service.desk.uploads import put_among_papers
from record.service.desk.wording import in_plain_words, name_of, quoted
from record.service.intake import ImportFiles, Intake, file_sources, read_sources
from record.service.transactions import Written, write
from record.text.plain import count, listing

_MOST_REMARKS = 200
_MOST_PLACES_NAMED = 3
_HOW_TO_ADD_A_SCAN = "To add it, press “Type one in”, and then attach the PDF to that work."


class Sources(msgspec.Struct, frozen=True):
    upload_megabytes: int
    # Zotero's folder, if it is in its usual place.
    zotero: str


class Remark(msgspec.Struct, frozen=True):
    # The files that it is about, with their lines.
    where: str
    text: str


class Report(msgspec.Struct, frozen=True, kw_only=True):
    added: int
    # Those that the record held already.
    matched: int
    skipped: int = 0
    problems: list[Remark] = []
    guesses: list[Remark] = []
    # What became of each PDF.
    filed: list[Remark] = []


def sources(desk: Desk) -> Sources:
    usual_place = Path.home() / "Zotero"
    zotero = str(usual_place) if (usual_place / "zotero.sqlite").is_file() else ""
    return Sources(UPLOAD_BYTES // MEGABYTE, zotero)


class TakeUploads(msgspec.Struct, frozen=True, kw_only=True):
    # Their tokens.
    uploads: list[str]
    # The work whose paper the one upload is.
    work: str | None = None


def take_uploads(desk: Desk, request: TakeUploads) -> Report:
    new_papers = []
    with desk.importing:
        try:
            paths = [desk.uploads.path_of(token) for token in request.uploads]
            label = _label_for(desk, paths, request.work)
            for position, path in enumerate(paths):
                if path.suffix == ".pdf":
                    paths[position], is_new = put_among_papers(desk.root, path)
                    if is_new:
                        new_papers.append(paths[position])
            return _import(desk, label, ImportFiles(paths=paths, work=request.work))
        finally:
            for token in request.uploads:
                desk.uploads.discard(token)
            _remove_unused(desk, new_papers)


def _label_for(desk: Desk, paths: list[Path], work: str | None) -> str:
    if not paths:
        raise RecordError("no file arrived; drop it again")
    if not work:
        return f"Add {quoted(paths[0].name) if len(paths) == 1 else count(len(paths), 'file')}"
    if [path.suffix for path in paths] != [".pdf"]:
        raise RecordError("a work's paper is one PDF; choose that")
    with desk.service.lock:
        record = desk.current()
        return f"Attach a paper to {name_of(record, find(record, work, WORK, field='work'))}"


def _import(desk: Desk, label: str, wanted: ImportFiles) -> Report:
    sources = read_sources(desk.service, wanted)
    with desk.service.lock:
        with desk.act(label) as options:
            written = file_sources(desk.service, wanted, sources, options)
            # An import never replaces a work's paper, but here the person has asked for just that.
            if wanted.work and written.outcome.works:
                file = wanted.paths[0].relative_to(desk.root).as_posix()
                write(desk.service, Set(f"{wanted.work}.file", file), options)
        desk.indexer.start(desk.service)
        return _report_of(desk, written)


def _remove_unused(desk: Desk, new_papers: list[Path]) -> None:
    """These are the desk's own copies, made a moment ago. The person still has the originals."""
    if not new_papers:
        return
    with desk.service.lock:
        files = [work.file for work in desk.current().works() if work.file]
    used = {path_of_paper(desk.root, file) for file in files}
    for paper in new_papers:
        if paper not in used:
            paper.unlink(missing_ok=True)


class TakeFolder(msgspec.Struct, frozen=True, kw_only=True):
    folder: str
    # One of Zotero's collections.
    collection: str = ""


def take_folder(desk: Desk, request: TakeFolder) -> Report:
    # A file manager may copy a path with quotation marks around it.
    typed = request.folder.strip().strip("\"'")
    folder = path_of_paper(desk.root, typed)
    if folder.name == "zotero.sqlite":
        folder = folder.parent
    if not typed or not folder.is_dir():
        raise RecordError(f"there is no folder “{typed}” on this computer", field="folder")
    # To name a folder a second time is to ask for what has changed in it.
    wanted = ImportFiles(paths=[folder], collection=request.collection.strip() or None, update=True)
    try:
        with desk.importing:
            report = _import(desk, f"Add from the folder {quoted(folder.name)}", wanted)
    except RecordError as error:
        if error.field != "collection":
            error.field = "folder"
        raise
    # To name the folder is to say that its papers may be shown.
    with desk.service.lock:
        desk.folders.allow(folder)
    return report


class LookUp(msgspec.Struct, frozen=True):
    # DOIs, arXiv ids or addresses, with spaces or line ends between them.
    identifiers: str


def look_up(desk: Desk, request: LookUp) -> Report:
    """A refusal keeps what was typed, so it is one if any work could not be had."""
    identifiers = [typed.strip(",;") for typed in request.identifiers.split()]
    identifiers = [identifier for identifier in identifiers if identifier]
    try:
        fetched = fetch_works(desk.current(), identifiers, ignore_progress, desk.service.lock)
    except RecordError as error:
        error.field = "identifiers"
        raise
    with desk.service.lock:
        return _file_works(desk, fetched)


def _file_works(desk: Desk, fetched: Fetched) -> Report:
    added = desk.run(f"Add {count(len(fetched.works), 'work')} by DOI", FileWorks(fetched))
    if added.problems:
        lines = list(added.problems)
        if added.works:
            lines.append("The others are now in your library")
        raise RecordError(".\n".join(lines), field="identifiers")
    new_count = sum(work.new for work in added.works)
    record = desk.current()
    remarks = []
    for work in added.works:
        remarks += [Remark(work.given, in_plain_words(record, text)) for text in work.remarks]
    return Report(added=new_count, matched=len(added.works) - new_count, problems=remarks)


def _report_of(desk: Desk, written: Written[Intake]) -> Report:
    data = written.data
    return Report(
        added=data["added"],
        matched=data["matched"],
        skipped=data["skipped"],
        problems=_remarks(desk, data["problems"]),
        guesses=_remarks(desk, data["guessed"]),
        filed=_remarks(desk, data["filed"]),
    )


def _remarks(desk: Desk, messages: list[dict[str, str | int]]) -> list[Remark]:
    """What was said of several places is said once."""
    places_by_text = defaultdict(list)
    for message in messages:
        place = Path(str(message["path"])).name
        if message["line"] != 1:
            place += f", line {message['line']}"
        places_by_text[str(message["message"])].append(place)
    record = desk.current()
    remarks = []
    for text, places in list(places_by_text.items())[:_MOST_REMARKS]:
        where = listing(places, most=_MOST_PLACES_NAMED)
        plain_text = in_plain_words(record, text)
        if text.lower().startswith("skipped") and str(PaperError("scan")) in text:
            plain_text += f" {_HOW_TO_ADD_A_SCAN}"
        remarks.append(Remark(where, plain_text))
    if len(places_by_text) > _MOST_REMARKS:
        remarks.append(Remark("", f"And {len(places_by_text) - _MOST_REMARKS:,} more."))
    return remarks
